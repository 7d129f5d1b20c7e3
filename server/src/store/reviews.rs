//! Matches that await review, flagged games, and suspects.

use super::{Database, columns};
use race2048_shared::protocol::{MatchId, Player, PlayerId};
use rusqlite::{Connection, OptionalExtension};

/// A stretch of one game that agreed too well with the search at one depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub depth: u8,
    /// Of its unforced moves.
    pub agreed: u32,
    pub compared: u32,
    /// Counted from 1.
    pub first_move: u32,
    /// Forced ones too, and the time that they took.
    pub moves: u32,
    pub span_ms: u32,
}

#[derive(Clone, Debug)]
pub struct Review {
    pub id: MatchId,
    pub flags: Vec<Flag>,
}

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub player: PlayerId,
    pub evidence: Evidence,
    pub makes_suspect: bool,
}

impl Database {
    /// The newest, so that a backlog does not hide today's games.
    pub fn next_unreviewed(&self) -> anyhow::Result<Option<MatchId>> {
        let mut statement =
            self.0.prepare_cached("SELECT id FROM matches WHERE number = (SELECT max(match) FROM unreviewed)")?;
        Ok(statement.query_one([], |row| row.get(0).map(MatchId)).optional()?)
    }

    /// The newest first.
    pub fn flagged_games(&self, id: PlayerId) -> anyhow::Result<Vec<(MatchId, Evidence)>> {
        let mut statement = self.0.prepare_cached(
            "SELECT id, depth, agreed, compared, first_move, moves, span_ms FROM flags JOIN matches ON number = match
             WHERE player = (SELECT number FROM players WHERE id = ?) ORDER BY match DESC",
        )?;
        let rows = statement.query_and_then([id.0], |row| {
            let (id, depth, agreed, compared, first_move, moves, span_ms) = row.try_into()?;
            Ok((MatchId(id), Evidence { depth, agreed, compared, first_move, moves, span_ms }))
        })?;
        rows.collect()
    }

    pub fn is_suspect(&self, id: PlayerId) -> anyhow::Result<bool> {
        Ok(self
            .0
            .prepare_cached("SELECT 1 FROM players JOIN suspects ON player = number WHERE id = ?")?
            .exists([id.0])?)
    }

    pub fn suspects(&self) -> anyhow::Result<Vec<Player>> {
        let mut statement = self.0.prepare(
            "SELECT id AS player_id, name, 0 AS bot, 0 AS ghost FROM suspects CROSS JOIN players ON number = player
             WHERE player NOT IN (SELECT player FROM barred WHERE is_banned)",
        )?;
        statement.query_and_then([], columns::player)?.collect()
    }
}

pub fn request(connection: &Connection, number: i64) -> rusqlite::Result<usize> {
    connection.prepare_cached("INSERT INTO unreviewed VALUES (?)")?.execute([number])
}

pub fn put(connection: &Connection, review: &Review) -> rusqlite::Result<()> {
    connection
        .execute("DELETE FROM unreviewed WHERE match = (SELECT number FROM matches WHERE id = ?)", [review.id.0])?;
    for &Flag { player, evidence, makes_suspect } in &review.flags {
        let Evidence { depth, agreed, compared, first_move, moves, span_ms } = evidence;
        connection.execute(
            "INSERT OR IGNORE INTO flags SELECT players.number, matches.number, ?3, ?4, ?5, ?6, ?7, ?8
             FROM players, matches WHERE players.id = ?1 AND matches.id = ?2",
            (player.0, review.id.0, depth, agreed, compared, first_move, moves, span_ms),
        )?;
        if makes_suspect {
            connection.execute("INSERT OR IGNORE INTO suspects SELECT number FROM players WHERE id = ?", [player.0])?;
        }
    }
    Ok(())
}

/// Forgets the player's flags. Returns whether they were a suspect.
pub fn clear(connection: &Connection, id: PlayerId) -> rusqlite::Result<bool> {
    let delete_from = |table| {
        connection
            .execute(&format!("DELETE FROM {table} WHERE player = (SELECT number FROM players WHERE id = ?)"), [id.0])
    };
    delete_from("flags")?;
    Ok(delete_from("suspects")? > 0)
}
