//! Stored ratings, and their order.

use super::{Database, columns};
use race2048_shared::protocol::{Player, PlayerId};
use race2048_shared::rules::Preset;
use rusqlite::{Connection, OptionalExtension, Row};
use skillratings::glicko2::Glicko2Rating;

const RATING: &str = "rating, deviation, volatility, games, max(0, unixepoch() - played_at) / 86400 AS idle_days";

/// As it stood after the player's latest rated game.
#[derive(Clone, Copy, Debug, Default)]
pub struct StoredRating {
    pub glicko: Glicko2Rating,
    pub idle_days: u32,
    pub games: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct NewRating {
    pub glicko: Glicko2Rating,
    /// The days without a game after which it is provisional.
    pub settled_days: u32,
}

/// One of the two parts of a leaderboard. Suspects and the barred are in neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Settled,
    Provisional,
}

impl Tier {
    fn rows(self) -> String {
        let source = match self {
            Self::Settled => "ratings INDEXED BY once_settled WHERE settled_until > 0 AND settled_until > unixepoch()",
            Self::Provisional => "ratings INDEXED BY leaderboard WHERE settled_until <= unixepoch()",
        };
        format!("{source} AND preset = ?1 AND player NOT IN suspects AND player NOT IN (SELECT player FROM barred)")
    }
}

fn stored_rating(row: &Row<'_>) -> rusqlite::Result<StoredRating> {
    let (rating, deviation, volatility) = (row.get("rating")?, row.get("deviation")?, row.get("volatility")?);
    let glicko = Glicko2Rating { rating, deviation, volatility };
    Ok(StoredRating { glicko, idle_days: row.get("idle_days")?, games: row.get("games")? })
}

impl Database {
    pub fn rating(&self, id: PlayerId, preset: Preset) -> anyhow::Result<Option<StoredRating>> {
        let mut statement = self.0.prepare_cached(&format!(
            "SELECT {RATING} FROM players JOIN ratings ON player = number WHERE id = ? AND preset = ?"
        ))?;
        Ok(statement.query_one((id.0, preset.to_string()), stored_rating).optional()?)
    }

    /// The highest first.
    pub fn tier(
        &self,
        preset: Preset,
        tier: Tier,
        skip: u32,
        take: u32,
    ) -> anyhow::Result<Vec<(Player, StoredRating)>> {
        // The inner query skips to the page on the index alone.
        let mut statement = self.0.prepare_cached(&format!(
            "SELECT id AS player_id, name, 0 AS bot, 0 AS ghost, {RATING}
             FROM (SELECT player FROM {} ORDER BY rating DESC, player LIMIT ?2 OFFSET ?3)
             CROSS JOIN ratings USING (player) JOIN players ON number = player
             WHERE preset = ?1 ORDER BY rating DESC, player",
            tier.rows()
        ))?;
        let rows = statement
            .query_and_then((preset.to_string(), take, skip), |row| Ok((columns::player(row)?, stored_rating(row)?)))?;
        rows.collect()
    }

    /// One player's entry, unless they are unrated or in neither tier.
    pub fn listing(&self, preset: Preset, id: PlayerId) -> anyhow::Result<Option<(Tier, Player, StoredRating)>> {
        let mut statement = self.0.prepare_cached(&format!(
            "SELECT settled_until > unixepoch() AS is_settled, id AS player_id, name, 0 AS bot, 0 AS ghost, {RATING}
             FROM players JOIN ratings ON player = number WHERE id = ? AND preset = ? AND player NOT IN suspects AND player NOT IN (SELECT player FROM barred)"
        ))?;
        let mut rows = statement.query_and_then((id.0, preset.to_string()), |row| {
            let tier = if row.get("is_settled")? { Tier::Settled } else { Tier::Provisional };
            Ok((tier, columns::player(row)?, stored_rating(row)?))
        })?;
        rows.next().transpose()
    }

    /// How many in the tier have a rating of `floor` or more.
    pub fn count_from(&self, preset: Preset, tier: Tier, floor: f64) -> anyhow::Result<u32> {
        let mut statement = self.0.prepare_cached(&format!("SELECT count(*) FROM {} AND rating >= ?2", tier.rows()))?;
        Ok(statement.query_one((preset.to_string(), floor), |row| row.get(0))?)
    }

    pub fn count_settled(&self, preset: Preset) -> anyhow::Result<u32> {
        let mut statement = self.0.prepare_cached(
            // SQLite searches by the first bound on a column, and needs the second to see that the index will do.
            "SELECT count(*) FROM ratings INDEXED BY settled
             WHERE preset = ? AND settled_until > unixepoch() AND settled_until > 0 AND player NOT IN suspects AND player NOT IN (SELECT player FROM barred)",
        )?;
        Ok(statement.query_one([preset.to_string()], |row| row.get(0))?)
    }

    /// How many come before this player in their tier, with a rating under `ceiling`.
    pub fn count_ahead(&self, preset: Preset, tier: Tier, id: PlayerId, ceiling: f64) -> anyhow::Result<u32> {
        let mut statement = self.0.prepare_cached(&format!(
            "SELECT count(*) FROM (
                SELECT number, rating AS own FROM players JOIN ratings ON player = number WHERE id = ?2 AND preset = ?1
             ) CROSS JOIN {} AND rating >= own AND rating < ?3 AND (rating > own OR player < number)",
            tier.rows()
        ))?;
        Ok(statement.query_one((preset.to_string(), id.0, ceiling), |row| row.get(0))?)
    }
}

pub fn put(connection: &Connection, player: i64, preset: Preset, new: NewRating) -> rusqlite::Result<usize> {
    let Glicko2Rating { rating, deviation, volatility } = new.glicko;
    connection
        .prepare_cached(
            "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, ?5, 1, unixepoch(), iif(?6, unixepoch() + ?6 * 86400, 0))
             ON CONFLICT DO UPDATE SET rating = ?3, deviation = ?4, volatility = ?5, games = games + 1,
             played_at = excluded.played_at, settled_until = excluded.settled_until",
        )?
        .execute((player, preset.to_string(), rating, deviation, volatility, new.settled_days))
}
