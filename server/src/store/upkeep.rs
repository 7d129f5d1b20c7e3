//! What an operator does to the database while the server runs. Each transaction is short, so that the server's
//! own never waits long.

use super::{Database, database, matches, reviews};
use anyhow::{bail, ensure};
use race2048_shared::protocol::{MatchId, Name, PlayerId};
use rusqlite::{Connection, TransactionBehavior};
use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

const BATCH: i64 = 500;

pub struct Upkeep {
    pub database: Database,
}

impl Upkeep {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let connection = database::open_existing(folder).map_err(|error| database::explain(&error, folder))?;
        ensure!(database::is_current(&connection)?, "start the server on {} once first", folder.display());
        connection.busy_timeout(Duration::from_secs(30))?;
        // Checking that no seat refers to a player is an index look-up that the queries make themselves.
        connection.pragma_update(None, "foreign_keys", false)?;
        Ok(Self { database: Database(connection) })
    }

    /// Puts a suspect back on the leaderboards, and forgets their flagged games. Returns who it was.
    pub fn clear(&mut self, who: &str) -> anyhow::Result<String> {
        let (number, id, name) = find_one(&self.database.0, who.trim())?;
        let transaction = self.database.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        ensure!(reviews::clear(&transaction, number)?, "{name} ({id}) is not among the suspects");
        transaction.commit()?;
        Ok(format!("{name} ({id})"))
    }

    /// Deletes old unrated matches, except best times and those `in_use`. Returns how many.
    pub fn prune(&mut self, older_than_days: u32, in_use: &HashSet<MatchId>) -> anyhow::Result<usize> {
        let connection = &mut self.database.0;
        // Matches that end from here on belong to open rooms, so they are left alone too.
        let last = matches::stored(connection)?;
        let first: i64 = connection.query_one("SELECT coalesce(min(number), 1) FROM matches", [], |row| row.get(0))?;
        let mut deleted = 0;
        for from in (first..=last).step_by(BATCH as usize) {
            let start = Instant::now();
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            deleted += prune_batch(&transaction, [from, last.min(from + BATCH - 1)], older_than_days, in_use)?;
            transaction.commit()?;
            std::thread::sleep(start.elapsed());
        }
        Ok(deleted)
    }

    /// Replaces a name in the leaderboard, histories and replays, and whenever its player asks for it again.
    /// Returns who it was.
    pub fn rename(&mut self, who: &str, new: &Name) -> anyhow::Result<String> {
        let connection = &mut self.database.0;
        let (number, id, old) = find_one(connection, who.trim())?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for change in [
            "UPDATE renames SET new = ?3 WHERE player = ?1 AND new = ?2",
            "INSERT OR REPLACE INTO renames VALUES (?1, ?2, ?3)",
            "UPDATE players SET name = ?3 WHERE number = ?1 AND name = ?2",
            "UPDATE seats SET name = ?3 WHERE player = ?1 AND name = ?2",
            // Ghosts share the id of all zeroes. One that recalls this player has their name and one of their seeds.
            "UPDATE seats AS ghost SET name = ?3
         WHERE player = (SELECT number FROM players WHERE id = zeroblob(16)) AND name = ?2
         AND (SELECT seed FROM matches WHERE number = ghost.number / 2)
             IN (SELECT seed FROM seats JOIN matches ON matches.number = seats.number / 2 WHERE player = ?1)",
        ] {
            transaction.execute(change, (number, &old, new.as_str()))?;
        }
        transaction.commit()?;
        Ok(format!("{old} ({id})"))
    }
}

fn prune_batch(
    connection: &Connection,
    [from, to]: [i64; 2],
    days: u32,
    in_use: &HashSet<MatchId>,
) -> anyhow::Result<usize> {
    let mut statement = connection.prepare_cached(
        "SELECT matches.number, id FROM matches JOIN seats ON seats.number = matches.number * 2 + coalesce(winner, 0)
         WHERE matches.number BETWEEN ? AND ? AND ended_at <= unixepoch() - ? * 86400 AND rating_after IS NULL
         AND NOT EXISTS (SELECT 1 FROM bests WHERE bests.player = seats.player AND match = matches.number)",
    )?;
    let mut old: Vec<(i64, [u8; 16])> =
        statement.query_map((from, to, days), |row| row.try_into())?.collect::<Result<_, _>>()?;
    old.retain(|&(_, id)| !in_use.contains(&MatchId(id)));
    for &(number, _) in &old {
        connection.prepare_cached("DELETE FROM matches WHERE number = ?")?.execute([number])?;
        let mut seats =
            connection.prepare_cached("DELETE FROM seats WHERE number IN (?1 * 2, ?1 * 2 + 1) RETURNING player")?;
        for player in seats.query_map([number], |row| row.get(0))?.collect::<Result<Vec<i64>, _>>()? {
            connection
                .prepare_cached(
                    "DELETE FROM players WHERE number = ?1 AND NOT EXISTS (SELECT 1 FROM seats WHERE player = ?1)
                     AND NOT EXISTS (SELECT 1 FROM renames WHERE player = ?1)",
                )?
                .execute([player])?;
        }
    }
    Ok(old.len())
}

fn find_one(connection: &Connection, who: &str) -> anyhow::Result<(i64, PlayerId, String)> {
    // A player may have changed their name since, and left the old one in their replays.
    let mut statement = connection.prepare(
        "SELECT number, id, name FROM players
         WHERE ?1 COLLATE NOCASE IN (name, name || '#' || substr(hex(id), 1, 4), hex(id)) AND id != zeroblob(16)
         UNION SELECT player, id, seats.name FROM seats CROSS JOIN players ON players.number = player
         WHERE NOT ghost AND seats.name = substr(?1, 1, length(seats.name)) COLLATE NOCASE
         AND ?1 COLLATE NOCASE IN (seats.name, seats.name || '#' || substr(hex(id), 1, 4)) LIMIT 20",
    )?;
    let rows = statement.query_map([who], |row| Ok((row.get(0)?, PlayerId(row.get(1)?), row.get(2)?)))?;
    let mut found: Vec<(i64, PlayerId, String)> = rows.collect::<Result<_, _>>()?;
    if found.len() > 1 {
        let ids: Vec<_> = found.iter().map(|(_, id, _)| id.to_string()).collect();
        bail!("several players are called {who:?}; name one by tag or id: {}", ids.join(", "));
    }
    found.pop().ok_or_else(|| anyhow::anyhow!("nobody called {who:?} has finished a match here"))
}
