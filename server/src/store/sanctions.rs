//! Renaming, banning and forgetting a player. Each leaves an order, which the running server picks up.

use super::database::BUSY_TIME;
use super::{Database, players};
use race2048_shared::protocol::{Name, Player, PlayerId};
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::time::Duration;

const REFUND_DAYS: u32 = 30;

/// What a ban gave back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refund {
    pub matches: usize,
    pub points: i64,
}

impl Database {
    /// Replaces `player.name` in histories and replays too.
    pub fn impose_name(&self, player: &Player, new: &Name) -> anyhow::Result<()> {
        self.sanction(player, |connection, number| replace_names(connection, number, Some(&player.name), new))
    }

    /// Returns whether a name was imposed on them.
    pub fn release_name(&self, player: &Player) -> anyhow::Result<bool> {
        self.sanction(player, |connection, number| {
            let blocked = connection.execute("DELETE FROM renames WHERE player = ?", [number])?;
            let release = "UPDATE players SET is_name_imposed = 0 WHERE number = ? AND is_name_imposed";
            Ok(blocked + connection.execute(release, [number])? > 0)
        })
    }

    pub fn ban(&self, player: &Player) -> anyhow::Result<Refund> {
        self.sanction(player, |connection, number| {
            let ban = "INSERT INTO barred (player, is_banned) VALUES (?, 1) ON CONFLICT DO UPDATE SET is_banned = 1";
            connection.execute(ban, [number])?;
            refund(connection, number)
        })
    }

    /// Returns whether they were banned.
    pub fn unban(&self, player: &Player) -> anyhow::Result<bool> {
        self.sanction(player, |connection, number| {
            let changed =
                connection.execute("UPDATE barred SET is_banned = 0 WHERE player = ? AND is_banned", [number])?;
            connection.execute("DELETE FROM barred WHERE player = ? AND NOT is_forgotten", [number])?;
            Ok(changed > 0)
        })
    }

    /// Their results stay, and so does any evidence against them.
    pub fn forget(&self, id: PlayerId) -> anyhow::Result<()> {
        self.sanction(&Player::person(id, Name::erased()), |connection, number| {
            for change in [
                "INSERT INTO barred (player, is_forgotten) VALUES (?, 1) ON CONFLICT DO UPDATE SET is_forgotten = 1",
                "DELETE FROM renames WHERE player = ?",
                "DELETE FROM bests WHERE player = ?",
            ] {
                connection.execute(change, [number])?;
            }
            replace_names(connection, number, None, &Name::erased())
        })
    }

    /// Each with its number.
    pub fn orders(&self) -> anyhow::Result<Vec<(i64, PlayerId)>> {
        let mut statement = self.0.prepare_cached("SELECT number, player FROM orders ORDER BY number")?;
        Ok(statement.query_map([], |row| Ok((row.get(0)?, PlayerId(row.get(1)?))))?.collect::<Result<_, _>>()?)
    }

    pub fn finish_orders(&self, last: i64) -> anyhow::Result<()> {
        Ok(self.0.execute("DELETE FROM orders WHERE number <= ?", [last]).map(drop)?)
    }

    /// Its old pages still hold what was replaced. Returns false if a reader is in the way, since results would wait too.
    pub fn empty_log(&self) -> anyhow::Result<bool> {
        self.0.busy_timeout(Duration::ZERO)?;
        let is_busy = self.0.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
        self.0.busy_timeout(BUSY_TIME)?;
        Ok(!is_busy?)
    }

    fn sanction<T>(
        &self,
        player: &Player,
        change: impl FnOnce(&Connection, i64) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let transaction = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
        let outcome = change(&transaction, players::register(&transaction, player)?.0)?;
        transaction.execute("INSERT INTO orders (player) VALUES (?)", [player.id.0])?;
        transaction.commit()?;
        Ok(outcome)
    }
}

/// With no `old` name, every one that they ever had.
fn replace_names(connection: &Connection, player: i64, old: Option<&Name>, new: &Name) -> anyhow::Result<()> {
    for change in [
        "UPDATE seats SET name = ?3 WHERE name = coalesce(?2, name) COLLATE NOCASE AND number IN (
            SELECT number FROM seats WHERE player = ?1 UNION ALL SELECT seat FROM recalled WHERE player = ?1
         )",
        "UPDATE players SET name = ?3, is_name_imposed = 1, renamed_at = unixepoch() WHERE number = ?1",
    ] {
        connection.execute(change, (player, old.map(Name::as_str), new.as_str()))?;
    }
    Ok(())
}

fn refund(connection: &Connection, cheat: i64) -> anyhow::Result<Refund> {
    let mut statement = connection.prepare(
        "SELECT other.number, other.player, preset, other.rating_before - other.rating_after FROM seats AS own
         JOIN matches ON matches.number = own.number / 2
         JOIN seats AS other ON other.number = own.number + 1 - own.number % 2 * 2
         WHERE own.player = ? AND own.rating_before IS NOT NULL AND ended_at > unixepoch() - ? * 86400
         AND other.rating_after < other.rating_before AND other.number NOT IN refunds",
    )?;
    let losses: Vec<(i64, i64, String, i64)> =
        statement.query_map((cheat, REFUND_DAYS), |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (seat, player, preset, points) in &losses {
        connection.execute("INSERT INTO refunds VALUES (?)", [seat])?;
        let give = "UPDATE ratings SET rating = rating + ? WHERE player = ? AND preset = ?";
        connection.execute(give, (points, player, preset))?;
    }
    Ok(Refund { matches: losses.len(), points: losses.iter().map(|&(.., points)| points).sum() })
}
