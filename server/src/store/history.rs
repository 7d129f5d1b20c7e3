//! One player's past matches and best times.

use super::{Database, columns};
use race2048_shared::protocol::{BestTime, MatchId, Name, PastMatch, Player, PlayerId};
use race2048_shared::rules::Seat;

impl Database {
    /// `None` until they have finished a match or changed their name.
    pub fn player(&self, id: PlayerId) -> anyhow::Result<Option<Player>> {
        let mut statement =
            self.0.prepare_cached("SELECT id AS player_id, name, 0 AS bot, 0 AS ghost FROM players WHERE id = ?")?;
        statement.query_and_then([id.0], columns::player)?.next().transpose()
    }

    pub fn best_times(&self, id: PlayerId) -> anyhow::Result<Vec<BestTime>> {
        let mut statement = self.0.prepare_cached(
            "SELECT id, rules, bests.elapsed_ms FROM bests JOIN matches ON number = match
             WHERE player = (SELECT number FROM players WHERE id = ?) ORDER BY size, target",
        )?;
        let rows = statement.query_and_then([id.0], |row| {
            let elapsed_ms = row.get::<_, u32>("elapsed_ms")?.into();
            Ok(BestTime { id: MatchId(row.get("id")?), rules: columns::rules(row)?, elapsed_ms })
        })?;
        rows.collect()
    }

    /// Every name that their matches have.
    pub fn past_names(&self, id: PlayerId) -> anyhow::Result<Vec<Name>> {
        let mut statement = self.0.prepare_cached(
            "SELECT DISTINCT name FROM seats WHERE player = (SELECT number FROM players WHERE id = ?)",
        )?;
        statement.query_and_then([id.0], columns::name)?.collect()
    }

    /// One for each of their latest rated matches, as far as those lie in the last so many seconds.
    pub fn rated_opponents(&self, id: PlayerId, most: u32, within_s: u32) -> anyhow::Result<Vec<PlayerId>> {
        let mut statement = self.0.prepare_cached(
            "SELECT players.id, ended_at > unixepoch() - ?3 FROM seats AS own INDEXED BY rated_seats
             JOIN matches ON matches.number = own.number / 2
             JOIN seats AS other ON other.number = own.number + 1 - own.number % 2 * 2
             JOIN players ON players.number = other.player
             WHERE own.player = (SELECT number FROM players WHERE id = ?1) AND own.rating_before IS NOT NULL
             ORDER BY own.number DESC LIMIT ?2",
        )?;
        let rows = statement.query_and_then((id.0, most, within_s), |row| {
            Ok(row.get::<_, bool>(1)?.then_some(PlayerId(row.get(0)?)))
        })?;
        rows.map_while(Result::transpose).collect()
    }

    /// Newest first, and at most so many. Each has a number, to give as `before` for the older ones.
    pub fn past_matches(&self, id: PlayerId, before: i64, most: u32) -> anyhow::Result<Vec<(i64, PastMatch)>> {
        let mut statement = self.0.prepare_cached(
            "SELECT own.number, own.rating_before, own.rating_after, matches.id, rules, winner, reason, elapsed_ms, caveats,
                    max(0, unixepoch() - ended_at) AS age_s, players.id AS player_id, other.name, other.bot, other.ghost
             FROM seats AS own
             JOIN matches ON matches.number = own.number / 2
             JOIN seats AS other ON other.number = own.number + 1 - own.number % 2 * 2
             JOIN players ON players.number = other.player
             WHERE own.player = (SELECT number FROM players WHERE id = ?) AND own.number < ?
             ORDER BY own.number DESC LIMIT ?",
        )?;
        let rows = statement.query_and_then((id.0, before, most), |row| {
            let number: i64 = row.get("number")?;
            let past = PastMatch {
                id: MatchId(row.get("id")?),
                rules: columns::rules(row)?,
                seat: Seat::BOTH[number as usize % 2],
                opponent: columns::player(row)?,
                outcome: columns::outcome(row)?,
                rating: columns::rating_change(row)?,
                caveats: columns::caveats(row)?,
                age_s: row.get::<_, u32>("age_s")?.into(),
            };
            Ok((number, past))
        })?;
        rows.collect()
    }
}
