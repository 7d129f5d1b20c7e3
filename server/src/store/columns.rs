//! Reading checked types from rows.

use race2048_shared::protocol::{Name, Player, PlayerId, RatingChange};
use race2048_shared::rules::{Caveat, Outcome, Rules, Seat};
use rusqlite::Row;

pub fn rules(row: &Row<'_>) -> anyhow::Result<Rules> {
    Ok(serde_json::from_str(row.get_ref("rules")?.as_str()?)?)
}

pub fn outcome(row: &Row<'_>) -> anyhow::Result<Outcome> {
    Ok(Outcome {
        winner: row.get::<_, Option<u8>>("winner")?.map(Seat::try_from).transpose().map_err(anyhow::Error::msg)?,
        reason: row.get_ref("reason")?.as_str()?.parse()?,
        elapsed_ms: row.get::<_, u32>("elapsed_ms")?.into(),
    })
}

pub fn player(row: &Row<'_>) -> anyhow::Result<Player> {
    let person = Player::person(PlayerId(row.get("player_id")?), name(row)?);
    Ok(Player { bot: row.get("bot")?, ghost: row.get("ghost")?, ..person })
}

pub fn name(row: &Row<'_>) -> anyhow::Result<Name> {
    Ok(Name::stored(row.get_ref("name")?.as_str()?)?)
}

pub fn rating_change(row: &Row<'_>) -> anyhow::Result<Option<RatingChange>> {
    let (before, after): (Option<i32>, Option<i32>) = (row.get("rating_before")?, row.get("rating_after")?);
    Ok(before.zip(after).map(|(before, after)| RatingChange { before, after }))
}

pub fn caveats(row: &Row<'_>) -> anyhow::Result<Vec<Caveat>> {
    Ok(serde_json::from_str(row.get_ref("caveats")?.as_str_or_null()?.unwrap_or("[]"))?)
}
