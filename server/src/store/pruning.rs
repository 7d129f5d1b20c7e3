//! Deleting what is old. Each transaction is short, so that the server's own never waits long.

use super::{Upkeep, matches};
use race2048_shared::protocol::MatchId;
use rusqlite::{Connection, TransactionBehavior, named_params};
use std::collections::HashSet;
use std::time::Instant;

const BATCH: i64 = 500;
/// A best time for a smaller tile takes seconds to set, so it is no reason to keep a passer-by.
const LEAST_LASTING_TARGET: u32 = 512;

#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    pub older_than_days: u32,
    /// Rated matches, ratings, best times and names go too, of those who have not played since.
    pub departed: bool,
}

impl Upkeep {
    /// Spares the matches `in_use`. Returns how many were deleted.
    pub fn prune(&mut self, pruning: Pruning, in_use: &HashSet<MatchId>) -> anyhow::Result<usize> {
        let connection = &mut self.database.0;
        let cut_off =
            connection.query_one("SELECT unixepoch() - ? * 86400", [pruning.older_than_days], |row| row.get(0))?;
        // Matches that end from here on belong to open rooms, so they are left alone too.
        let (last, mut deleted) = (matches::stored(connection)?, 0);
        in_batches(connection, "matches", last, |connection, numbers| {
            let mut old = old_matches(connection, numbers, cut_off, pruning.departed)?;
            old.retain(|&(_, id)| !in_use.contains(&MatchId(id)));
            deleted += old.len();
            old.into_iter().try_for_each(|(number, _)| delete_match(connection, number))
        })?;
        let last = connection.query_one("SELECT coalesce(max(number), 0) FROM players", [], |row| row.get(0))?;
        in_batches(connection, "players", last, |connection, numbers| {
            delete_players(connection, numbers, cut_off, pruning.departed)
        })?;
        Ok(deleted)
    }
}

fn in_batches(
    connection: &mut Connection,
    table: &str,
    last: i64,
    mut work: impl FnMut(&Connection, [i64; 2]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let first: i64 =
        connection.query_one(&format!("SELECT coalesce(min(number), 1) FROM {table}"), [], |row| row.get(0))?;
    for from in (first..=last).step_by(BATCH as usize) {
        let start = Instant::now();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        work(&transaction, [from, last.min(from + BATCH - 1)])?;
        transaction.commit()?;
        std::thread::sleep(start.elapsed());
    }
    Ok(())
}

fn old_matches(
    connection: &Connection,
    [from, to]: [i64; 2],
    cut_off: i64,
    departed: bool,
) -> anyhow::Result<Vec<(i64, [u8; 16])>> {
    const HAS_PLAYED_SINCE: &str = "(SELECT ended_at FROM matches AS latest
        WHERE latest.number = (SELECT max(number) / 2 FROM seats AS later WHERE later.player = own.player)) > :cut_off";
    let mut statement = connection.prepare_cached(&format!(
        "SELECT number, id FROM matches WHERE number BETWEEN :from AND :to AND ended_at <= :cut_off AND NOT EXISTS (
            SELECT 1 FROM seats AS own LEFT JOIN bests ON bests.player = own.player AND bests.match = matches.number
            WHERE own.number IN (matches.number * 2, matches.number * 2 + 1) AND (rating_after NOTNULL OR target NOTNULL)
            AND ({HAS_PLAYED_SINCE} OR NOT :departed AND (
                target >= :least OR EXISTS (SELECT 1 FROM ratings WHERE player = own.player) OR rating_after NOTNULL
            ))
         )"
    ))?;
    let values = named_params! {":from": from, ":to": to, ":cut_off": cut_off, ":departed": departed, ":least": LEAST_LASTING_TARGET};
    Ok(statement.query_map(values, |row| row.try_into())?.collect::<Result<_, _>>()?)
}

fn delete_match(connection: &Connection, number: i64) -> anyhow::Result<()> {
    const ITS_PLAYERS: &str = "player IN (SELECT player FROM seats WHERE number IN (?1 * 2, ?1 * 2 + 1))";
    for change in [
        &format!("DELETE FROM bests WHERE {ITS_PLAYERS} AND match = ?1"),
        &format!("DELETE FROM flags WHERE {ITS_PLAYERS} AND match = ?1"),
        "DELETE FROM unreviewed WHERE match = ?1",
        "DELETE FROM refunds WHERE seat IN (?1 * 2, ?1 * 2 + 1)",
        "DELETE FROM recalled WHERE seat IN (?1 * 2, ?1 * 2 + 1)",
        "DELETE FROM seats WHERE number IN (?1 * 2, ?1 * 2 + 1)",
        "DELETE FROM matches WHERE number = ?1",
    ] {
        connection.prepare_cached(change)?.execute([number])?;
    }
    Ok(())
}

/// Those with no match left. A ban, an erasure and the operator's choice of name last for good.
fn delete_players(connection: &Connection, [from, to]: [i64; 2], cut_off: i64, departed: bool) -> anyhow::Result<()> {
    let mut statement = connection.prepare_cached(
        "SELECT number FROM players WHERE number BETWEEN ?1 AND ?2
         AND NOT EXISTS (SELECT 1 FROM seats WHERE player = players.number)
         AND NOT EXISTS (SELECT 1 FROM renames WHERE player = players.number)
         AND NOT EXISTS (SELECT 1 FROM recalled WHERE player = players.number)
         AND number NOT IN (SELECT player FROM barred) AND NOT is_name_imposed AND renamed_at <= iif(?4, ?3, 0)",
    )?;
    for number in
        statement.query_map((from, to, cut_off, departed), |row| row.get(0))?.collect::<Result<Vec<i64>, _>>()?
    {
        for table in ["ratings", "suspects"] {
            connection.prepare_cached(&format!("DELETE FROM {table} WHERE player = ?"))?.execute([number])?;
        }
        connection.prepare_cached("DELETE FROM players WHERE number = ?")?.execute([number])?;
    }
    Ok(())
}
