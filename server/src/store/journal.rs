//! The moves of live matches. One row holds many matches, so a write's cost hardly grows with their number.

use super::Database;
use super::database::decode;
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Progress;
use rusqlite::Connection;
use std::collections::HashMap;

#[derive(Debug)]
pub struct JournalRow {
    pub number: i64,
    /// Whether it holds its matches from the end of their openings, in place of what earlier rows say of them.
    pub is_whole: bool,
    pub matches: Vec<([u8; 16], Progress)>,
}

impl Database {
    pub fn next_journal_row(&self) -> anyhow::Result<i64> {
        Ok(self.0.query_one("SELECT coalesce(max(number), 0) + 1 FROM journal", [], |row| row.get(0))?)
    }

    /// What the journal says of each match. Of one that has finished, it may have only a part.
    pub fn journal(&self) -> anyhow::Result<HashMap<MatchId, Progress>> {
        let mut all = HashMap::<_, Progress>::new();
        let mut statement = self.0.prepare("SELECT batch, is_whole FROM journal ORDER BY number")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let is_whole: bool = row.get(1)?;
            for (id, progress) in decode::<Vec<_>>(row.get_ref(0)?.as_blob()?)? {
                let known = all.entry(MatchId(id)).or_default();
                if is_whole { *known = progress } else { known.extend(progress) }
            }
        }
        for (id, mut whole) in self.openings()? {
            whole.extend(all.remove(&id).unwrap_or_default());
            all.insert(id, whole);
        }
        Ok(all)
    }

    /// The part of each live match that is no longer in the journal's rows.
    pub fn openings(&self) -> anyhow::Result<HashMap<MatchId, Progress>> {
        let mut all = HashMap::<_, Progress>::new();
        let mut statement = self.0.prepare("SELECT match, progress FROM openings ORDER BY number")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            all.entry(MatchId(row.get(0)?)).or_default().extend(decode(row.get_ref(1)?.as_blob()?)?);
        }
        Ok(all)
    }
}

pub fn write(connection: &Connection, rows: &[JournalRow], first_needed: i64) -> anyhow::Result<()> {
    // First, so that the new rows can have these pages.
    connection.prepare_cached("DELETE FROM journal WHERE number < ?")?.execute([first_needed])?;
    for JournalRow { number, is_whole, matches } in rows {
        let row = (number, postcard::to_stdvec(matches)?, is_whole);
        connection.prepare_cached("INSERT OR REPLACE INTO journal VALUES (?, ?, ?)")?.execute(row)?;
    }
    Ok(())
}

/// Adds to a match's opening, or with `None` deletes it.
pub fn write_opening(connection: &Connection, id: MatchId, more: Option<&Progress>) -> anyhow::Result<usize> {
    Ok(match more {
        Some(progress) => connection
            .prepare_cached("INSERT INTO openings (match, progress) VALUES (?, ?)")?
            .execute((id.0, postcard::to_stdvec(progress)?))?,
        None => connection.prepare_cached("DELETE FROM openings WHERE match = ?")?.execute([id.0])?,
    })
}
