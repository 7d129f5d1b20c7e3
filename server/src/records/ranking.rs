//! The leaderboard: settled players first, and equal ratings, as shown, on one rank.

use super::strength::Strength;
use crate::store::{Database, Tier};
use race2048_shared::protocol::{Leaderboard, Ranked};
use race2048_shared::rules::Preset;

const PAGE: u32 = 100;

pub fn leaderboard(database: &Database, preset: Preset, offset: u32) -> anyhow::Result<Leaderboard> {
    // One more than a page tells whether there is another.
    let mut players = ranked(database, preset, Tier::Settled, 0, offset, PAGE + 1)?;
    let unfilled = PAGE + 1 - players.len() as u32;
    if unfilled > 0 {
        let settled = database.count_in_tier(preset, Tier::Settled, f64::MIN)?;
        players.extend(ranked(database, preset, Tier::Provisional, settled, offset.saturating_sub(settled), unfilled)?);
    }
    let next = (players.len() > PAGE as usize).then(|| offset + PAGE);
    players.truncate(PAGE as usize);
    Ok(Leaderboard { preset, players, next })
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
        let rank = match players.last() {
            Some(last) if last.rating.rating == rating.rating => last.rank,
            Some(_) => higher_tiers + skip + players.len() as u32 + 1,
            // Its equals may have begun on an earlier page.
            None => higher_tiers + database.count_in_tier(preset, tier, f64::from(rating.rating) + 0.5)? + 1,
        };
        players.push(Ranked { rank, player, rating, games: stored.games });
    }
    Ok(players)
}
