//! The leaderboard: settled players first, and equal ratings, as shown, on one rank.

use super::strength::Strength;
use crate::store::{Database, Tier};
use race2048_shared::protocol::{Leaderboard, PlayerId, Ranked, Rating};
use race2048_shared::rules::Preset;

const PAGE: u32 = 100;

pub fn leaderboard(
    database: &Database,
    preset: Preset,
    offset: u32,
    viewer: Option<PlayerId>,
) -> anyhow::Result<Leaderboard> {
    let settled = database.count_settled(preset)?;
    // One more than a page tells whether there is another.
    let from_settled = settled.saturating_sub(offset).min(PAGE + 1);
    let mut players = ranked(database, preset, Tier::Settled, 0, offset, from_settled)?;
    let (skip, take) = (offset.saturating_sub(settled), PAGE + 1 - from_settled);
    players.extend(ranked(database, preset, Tier::Provisional, settled, skip, take)?);
    let next = (players.len() > PAGE as usize).then(|| offset + PAGE);
    players.truncate(PAGE as usize);
    let previous = (offset > 0).then(|| if players.is_empty() { 0 } else { offset.saturating_sub(PAGE) });
    let own = viewer.map(|id| row_of(database, preset, id, settled)).transpose()?.flatten();
    Ok(Leaderboard { preset, players, next, previous, own })
}

/// `None` for a player who is not on the leaderboard.
fn row_of(database: &Database, preset: Preset, id: PlayerId, settled: u32) -> anyhow::Result<Option<Ranked>> {
    let Some((tier, player, stored)) = database.listing(preset, id)? else { return Ok(None) };
    let rating = Strength::from(stored).shown();
    let higher_tiers = if tier == Tier::Settled { 0 } else { settled };
    let rank = higher_tiers + database.count_from(preset, tier, shown_higher(rating))? + 1;
    Ok(Some(Ranked { rank, player, rating, games: stored.games }))
}

/// The least that is shown as more than `rating`.
fn shown_higher(rating: Rating) -> f64 {
    f64::from(rating.rating) + 0.5
}

/// A stretch of one tier, above which there are `higher_tiers` players.
fn ranked(
    database: &Database,
    preset: Preset,
    tier: Tier,
    higher_tiers: u32,
    skip: u32,
    take: u32,
) -> anyhow::Result<Vec<Ranked>> {
    let mut players = Vec::<Ranked>::new();
    for (player, stored) in database.tier(preset, tier, skip, take)? {
        let rating = Strength::from(stored).shown();
        let place = higher_tiers + skip + players.len() as u32 + 1;
        let rank = match players.last() {
            Some(last) if last.rating.rating == rating.rating => last.rank,
            Some(_) => place,
            // Its equals may have begun on an earlier page.
            None => place.saturating_sub(database.count_ahead(preset, tier, player.id, shown_higher(rating))?),
        };
        players.push(Ranked { rank, player, rating, games: stored.games });
    }
    Ok(players)
}
