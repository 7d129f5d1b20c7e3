//! Everyone who has finished a match or changed their name, and what they are called.

use super::Database;
use anyhow::Context;
use race2048_shared::protocol::{Name, Player, PlayerId};
use rusqlite::Connection;

/// Returns the player's number, and the name to store for them.
pub fn register(connection: &Connection, Player { id, name, .. }: &Player) -> anyhow::Result<(i64, Name)> {
    connection
        .prepare_cached("INSERT OR IGNORE INTO players (id, name) VALUES (?, ?)")?
        .execute((id.0, name.as_str()))?;
    look_up(connection, *id, name)?.context("a player was not stored")
}

impl Database {
    /// `wanted`, or what the operator has put in its place.
    pub fn allowed_name(&self, id: PlayerId, wanted: Name) -> anyhow::Result<Name> {
        Ok(look_up(&self.0, id, &wanted)?.map_or(wanted, |(_, allowed)| allowed))
    }
}

pub fn rename(connection: &Connection, id: PlayerId, name: &Name) -> rusqlite::Result<usize> {
    connection
        .prepare_cached("INSERT INTO players (name, id) VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET name = ?1")?
        .execute((name.as_str(), id.0))
}

fn look_up(connection: &Connection, id: PlayerId, wanted: &Name) -> anyhow::Result<Option<(i64, Name)>> {
    let mut statement = connection.prepare_cached(
        "SELECT number, coalesce((SELECT new FROM renames WHERE player = number AND old = ?2), ?2)
         FROM players WHERE id = ?1",
    )?;
    statement
        .query_and_then((id.0, wanted.as_str()), |row| Ok((row.get(0)?, row.get_ref(1)?.as_str()?.parse()?)))?
        .next()
        .transpose()
}
