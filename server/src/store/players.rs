//! Everyone who has finished a match or changed their name, and what they are called.

use super::{Database, columns};
use anyhow::Context;
use race2048_shared::protocol::{Name, Player, PlayerId};
use rusqlite::Connection;

/// What decides whether someone may connect, and as whom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// `None` for someone who is not stored.
    pub name: Option<Name>,
    pub is_name_imposed: bool,
    pub is_banned: bool,
    pub is_forgotten: bool,
}

impl Database {
    pub fn standing(&self, id: PlayerId) -> anyhow::Result<Standing> {
        let mut statement = self.0.prepare_cached(
            "SELECT name, is_name_imposed, is_banned IS 1, is_forgotten IS 1
             FROM players LEFT JOIN barred ON player = number WHERE id = ?",
        )?;
        let mut rows = statement.query_and_then([id.0], |row| {
            let (is_name_imposed, is_banned, is_forgotten) = (row.get(1)?, row.get(2)?, row.get(3)?);
            anyhow::Ok(Standing { name: Some(columns::name(row)?), is_name_imposed, is_banned, is_forgotten })
        })?;
        Ok(rows.next().transpose()?.unwrap_or_default())
    }

    /// `wanted`, or what the operator has put in its place.
    pub fn allowed_name(&self, id: PlayerId, wanted: Name) -> anyhow::Result<Name> {
        Ok(look_up(&self.0, id, &wanted)?.map_or(wanted, |(_, allowed)| allowed))
    }
}

/// Returns the player's number, and the name to store for them.
pub fn register(connection: &Connection, Player { id, name, ghost, .. }: &Player) -> anyhow::Result<(i64, Name)> {
    // All ghosts share one row, which must not keep the name of the first.
    let first_name = if *ghost { &Name::erased() } else { name };
    connection
        .prepare_cached("INSERT OR IGNORE INTO players (id, name) VALUES (?, ?)")?
        .execute((id.0, first_name.as_str()))?;
    look_up(connection, *id, name)?.context("a player was not stored")
}

pub fn rename(connection: &Connection, id: PlayerId, name: &Name) -> rusqlite::Result<usize> {
    connection
        .prepare_cached(
            "INSERT INTO players (name, id, renamed_at) VALUES (?1, ?2, unixepoch())
             ON CONFLICT (id) DO UPDATE SET name = ?1, renamed_at = unixepoch() WHERE NOT is_name_imposed",
        )?
        .execute((name.as_str(), id.0))
}

fn look_up(connection: &Connection, id: PlayerId, wanted: &Name) -> anyhow::Result<Option<(i64, Name)>> {
    let mut statement = connection.prepare_cached(
        "SELECT number, iif(is_name_imposed, name, coalesce((SELECT new FROM renames WHERE player = number AND old = ?2), ?2))
         AS name FROM players WHERE id = ?1",
    )?;
    statement.query_and_then((id.0, wanted.as_str()), |row| Ok((row.get(0)?, columns::name(row)?)))?.next().transpose()
}
