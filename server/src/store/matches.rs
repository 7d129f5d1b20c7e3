//! Finished matches, and their players.

use super::database::{Damage, decode};
use super::{Database, Settlement, columns, players, ratings, reviews};
use crate::ops::spelling;
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{Consequences, MatchId, Name, Player};
use race2048_shared::record::{Progress, Replay, pack, unpack};
use race2048_shared::rules::{Outcome, Preset, Rules, Seat};
use rusqlite::Connection;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FinishedMatch {
    pub id: MatchId,
    pub seed: Seed,
    pub known_seed: bool,
    pub rules: Rules,
    pub preset: Option<Preset>,
    pub players: [Player; 2],
    pub progress: Progress,
    pub outcome: Outcome,
}

impl FinishedMatch {
    pub fn replay(&self) -> Replay {
        let (terms, moves) =
            ((self.rules, self.seed, self.known_seed), self.progress.moves.each_ref().map(Vec::as_slice));
        Replay::new(self.id, terms, &self.players, moves, self.outcome)
    }
}

/// How many matches have ever been stored.
pub fn stored(connection: &Connection) -> rusqlite::Result<i64> {
    connection
        .prepare_cached("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'matches'")?
        .query_one([], |row| row.get(0))
}

/// Returns the match's number.
pub fn insert(connection: &Connection, finished: &FinishedMatch, settlement: &Settlement) -> anyhow::Result<i64> {
    let Consequences { ratings: changes, caveats } = &settlement.consequences;
    let FinishedMatch { id, seed, known_seed, rules, preset, progress, outcome, .. } = finished;
    connection
        .prepare_cached(
            "INSERT INTO matches (id, rules, seed, known_seed, preset, winner, reason, elapsed_ms, caveats)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, '[]'))",
        )?
        .execute((
            id.0,
            serde_json::to_string(rules)?,
            seed.0,
            known_seed,
            preset.map(|preset| preset.to_string()),
            outcome.winner.map(u8::from),
            outcome.reason.to_string(),
            outcome.elapsed_ms as u32,
            serde_json::to_string(caveats)?,
        ))?;
    let number = connection.last_insert_rowid();
    let [first, second] = finished.players.each_ref().map(|player| players::register(connection, player));
    let [(first, first_name), (second, second_name)] = [first?, second?];
    let (players, names) = ([first, second], [first_name, second_name]);
    for seat in Seat::BOTH {
        let (player, change) = (&finished.players[seat], changes.map(|changes| changes[seat]));
        connection.prepare_cached("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute((
            number * 2 + seat as i64,
            players[seat],
            names[seat].as_str(),
            player.bot,
            player.ghost,
            change.map(|change| change.before),
            change.map(|change| change.after),
            progress.seqs[seat],
            postcard::to_stdvec(&pack(&progress.moves[seat]))?,
        ))?;
        if let Some((preset, new)) = preset.zip(settlement.new_ratings[seat]) {
            ratings::put(connection, players[seat], preset, new)?;
        }
    }
    if let Some(seat) = settlement.best_time_of {
        let target = rules.target.unwrap_or_default().value() as u32;
        let row = (players[seat], rules.size.side() as u8, target, outcome.elapsed_ms as u32, number);
        connection.prepare_cached("INSERT OR REPLACE INTO bests VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
    }
    if settlement.needs_review {
        reviews::request(connection, number)?;
    }
    Ok(number)
}

/// Notes whom the ghost in a match recalls, and calls it what its source calls them by now.
pub fn link_ghost(connection: &Connection, number: i64, source: MatchId, seat: Seat) -> rusqlite::Result<()> {
    const SOURCE: &str = "seats AS source WHERE source.number = (SELECT number * 2 + ?3 FROM matches WHERE id = ?2)";
    for change in [
        format!(
            "INSERT INTO recalled SELECT ?1, player FROM {SOURCE} AND NOT ghost
             UNION SELECT ?1, player FROM recalled WHERE seat = (SELECT number FROM {SOURCE})"
        ),
        format!("UPDATE seats SET name = coalesce((SELECT name FROM {SOURCE}), name) WHERE number = ?1"),
    ] {
        connection.prepare_cached(&change)?.execute((number * 2 + 1, source.0, u8::from(seat)))?;
    }
    Ok(())
}

impl Database {
    /// What the player in one seat of a match is called there now.
    pub fn name_in(&self, id: MatchId, seat: Seat) -> anyhow::Result<Option<Name>> {
        let mut statement = self.0.prepare_cached(
            "SELECT name FROM matches JOIN seats ON seats.number = matches.number * 2 + ? WHERE id = ?",
        )?;
        statement.query_and_then((u8::from(seat), id.0), columns::name)?.next().transpose()
    }

    pub fn finished(&self, id: MatchId) -> anyhow::Result<Option<(FinishedMatch, Consequences)>> {
        let mut statement = self.0.prepare_cached(
            "SELECT matches.*, seats.*, players.id AS player_id FROM matches
             JOIN seats ON seats.number IN (matches.number * 2, matches.number * 2 + 1)
             JOIN players ON players.number = player
             WHERE matches.id = ? ORDER BY seats.number",
        )?;
        let mut rows = statement.query([id.0])?;
        let seat = |row: &rusqlite::Row<'_>| {
            let moves = unpack(&decode::<Vec<u32>>(row.get_ref("moves")?.as_blob()?)?);
            anyhow::Ok((columns::player(row)?, columns::rating_change(row)?, row.get("seq")?, moves))
        };
        let Some(first) = rows.next()?.map(seat).transpose()? else { return Ok(None) };
        let row = rows.next()?.ok_or_else(|| Damage("a stored match lacks a player".to_owned()))?;
        let (second, outcome) = (seat(row)?, columns::outcome(row)?);
        let mut players = [first.0, second.0];
        spelling::mark_namesakes(&mut players);
        let finished = FinishedMatch {
            id,
            seed: Seed(row.get("seed")?),
            known_seed: row.get("known_seed")?,
            rules: columns::rules(row)?,
            preset: row.get_ref("preset")?.as_str_or_null()?.map(str::parse).transpose()?,
            players,
            progress: Progress {
                elapsed_ms: outcome.elapsed_ms,
                seqs: [first.2, second.2],
                moves: [first.3, second.3],
            },
            outcome,
        };
        let caveats = columns::caveats(row)?;
        Ok(Some((finished, Consequences { ratings: first.1.zip(second.1).map(Into::into), caveats })))
    }
}
