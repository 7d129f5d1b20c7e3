//! The database as an operator's commands open it, beside a server that may be running.

use super::{Database, columns, database, reviews};
use anyhow::{bail, ensure};
use race2048_shared::protocol::{Player, PlayerId};
use rusqlite::{Transaction, TransactionBehavior};
use std::path::Path;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Upkeep {
    pub database: Database,
}

impl Upkeep {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let connection = database::open_existing(folder).map_err(|error| database::explain(&error, folder))?;
        ensure!(database::is_current(&connection)?, "start the server on {} once first", folder.display());
        connection.busy_timeout(PATIENCE)?;
        // Checking that no seat refers to a player is an index look-up that the queries make themselves.
        connection.pragma_update(None, "foreign_keys", false)?;
        Ok(Self { database: Database(connection) })
    }

    /// The one player with this name, tagged name or id, under the name that was matched. `others` may not be stored.
    pub fn find(&self, who: &str, others: impl IntoIterator<Item = Player>) -> anyhow::Result<Player> {
        let who = who.trim();
        // A player may have changed their name since, and left the old one in their replays.
        let mut statement = self.database.0.prepare(
            "SELECT id AS player_id, name, 0 AS bot, 0 AS ghost FROM players
             WHERE ?1 COLLATE NOCASE IN (name, name || '#' || substr(hex(id), 1, 4), hex(id))
             UNION SELECT id, seats.name, 0, 0 FROM seats CROSS JOIN players ON players.number = player
             WHERE NOT ghost AND seats.name = substr(?1, 1, length(seats.name)) COLLATE NOCASE
             AND ?1 COLLATE NOCASE IN (seats.name, seats.name || '#' || substr(hex(id), 1, 4)) LIMIT 50",
        )?;
        let mut found: Vec<_> = statement.query_and_then([who], columns::player)?.collect::<Result<_, _>>()?;
        found.extend(others.into_iter().filter(|Player { id, name, .. }| {
            let forms = [name.to_string(), format!("{name}#{:.4}", id.to_string()), id.to_string()];
            forms.iter().any(|form| form.eq_ignore_ascii_case(who))
        }));
        found.retain(|player| !is_stand_in(player.id));
        found.sort_by_key(|player| player.id.0);
        found.dedup_by_key(|player| player.id);
        if found.len() > 1 {
            let ids: Vec<_> = found.iter().map(|player| player.id.to_string()).collect();
            bail!("several players are called {who:?}; name one by tag or id: {}", ids.join(", "));
        }
        found.pop().ok_or_else(|| anyhow::anyhow!("nobody called {who:?} has had a seat here"))
    }

    /// Forgets the player's flagged games. Returns whether they were a suspect.
    pub fn clear(&self, player: &Player) -> anyhow::Result<bool> {
        let transaction = Transaction::new_unchecked(&self.database.0, TransactionBehavior::Immediate)?;
        let was_suspect = reviews::clear(&transaction, player.id)?;
        if was_suspect {
            transaction.commit()?;
        }
        Ok(was_suspect)
    }

    /// Writes the file afresh, so that nothing that was deleted is left in a corner of a page. Other writes wait.
    pub fn rewrite(&self) -> anyhow::Result<()> {
        self.database.0.execute_batch("PRAGMA temp_store = file; VACUUM")?;
        let start = Instant::now();
        while !self.database.empty_log()? {
            ensure!(start.elapsed() < PATIENCE, "another program is reading the database");
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }
}

/// The ids of ghosts and of the server's bots are small numbers.
fn is_stand_in(id: PlayerId) -> bool {
    u128::from_be_bytes(id.0) <= u8::MAX.into()
}
