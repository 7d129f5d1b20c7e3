//! Open rooms.

use super::database::Damage;
use super::{journal, matches};
use crate::room::{Record, SavedRoom};
use race2048_shared::protocol::RoomCode;
use rusqlite::Connection;

pub fn put(connection: &Connection, room: &SavedRoom) -> anyhow::Result<()> {
    connection
        .prepare_cached("INSERT INTO rooms VALUES (?1, ?2) ON CONFLICT DO UPDATE SET room = ?2")?
        .execute((room.setup.code.to_string(), serde_json::to_string(room)?))?;
    Ok(())
}

pub fn delete(connection: &Connection, code: RoomCode) -> anyhow::Result<()> {
    connection.prepare_cached("DELETE FROM rooms WHERE code = ?")?.execute([code.to_string()])?;
    Ok(())
}

pub fn all(connection: &Connection) -> anyhow::Result<Vec<SavedRoom>> {
    let mut statement = connection.prepare("SELECT room FROM rooms")?;
    let damage = |_| Damage("a stored room cannot be read".to_owned()).into();
    statement.query_and_then([], |row| serde_json::from_str(row.get_ref(0)?.as_str()?).map_err(damage))?.collect()
}

/// Every room, with the record of its latest match.
pub fn load(connection: &Connection) -> anyhow::Result<Vec<(SavedRoom, Record)>> {
    let mut live = journal::load(connection)?;
    let with_record = |room: SavedRoom| {
        let record = match &room.terms {
            None => Record::default(),
            Some(terms) => match matches::find(connection, terms.id)? {
                Some(finished) => finished.record,
                None => Record { progress: live.remove(&terms.id).unwrap_or_default(), ..Record::default() },
            },
        };
        Ok((room, record))
    };
    all(connection)?.into_iter().map(with_record).collect()
}
