//! Opening the database without ever harming it.

use super::folder_lock::FolderLock;
use super::{Database, matches};
use crate::ops::Chance;
use anyhow::{anyhow, ensure};
use race2048_shared::protocol::Origin;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};
use std::fs;
use std::path::Path;
use std::time::Duration;

pub const FILE: &str = "race2048.db";
pub const LOG_FILE: &str = "race2048.db-wal";
/// Never edit one that has been released: add the next.
const MIGRATIONS: &[M<'_>] = &[
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")),
    M::up(include_str!("migrations/3.sql")),
    M::up(include_str!("migrations/4.sql")),
];
/// A larger file is not read through at start-up, which would delay the return of live matches.
const MOST_CHECKED_BYTES: u64 = 128 << 20;
/// Enough to keep every query prepared.
const STATEMENTS: usize = 64;
pub const BUSY_TIME: Duration = Duration::from_secs(1);

/// Stored data that makes no sense.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Damage(pub String);

pub fn decode<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Damage> {
    postcard::from_bytes(bytes).map_err(|_| Damage("stored moves cannot be read".to_owned()))
}

/// Opens the database as it is, and refuses one that this release does not understand.
pub fn open_existing(folder: &Path) -> anyhow::Result<Connection> {
    let length = |name| fs::metadata(folder.join(name)).map_or(0, |file| file.len());
    // SQLite would take this for a new database, and delete the log.
    ensure!(length(FILE) > 0 || length(LOG_FILE) == 0, Damage(format!("it is empty, but {LOG_FILE} is not")));
    open_file(&folder.join(FILE))
}

pub fn open_file(file: &Path) -> anyhow::Result<Connection> {
    let connection = Connection::open_with_flags(file, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
    // Closing would otherwise write to a file that may turn out to be damaged, or not ours.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(BUSY_TIME)?;
    connection.set_prepared_statement_cache_capacity(STATEMENTS);
    // No temporary files, so that running out of file descriptors cannot stop a save.
    connection.pragma_update(None, "temp_store", "memory")?;
    // A forgotten name must not linger in the space that its rows once had.
    connection.pragma_update(None, "secure_delete", true)?;
    let version = version(&connection)?;
    let known = MIGRATIONS.len() as i64;
    ensure!(
        version <= known,
        "it has format {version}, from a newer release, and this one reads up to {known}; upgrade race2048"
    );
    let tables: i64 = connection.query_one("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    ensure!(version > 0 || tables == 0, "it belongs to another program; choose another folder with --data");
    Ok(connection)
}

fn version(connection: &Connection) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

pub fn is_current(connection: &Connection) -> rusqlite::Result<bool> {
    Ok(version(connection)? == MIGRATIONS.len() as i64)
}

/// Opens the database for the server, and brings it up to the current format.
pub fn open(folder: &Path, folder_lock: &FolderLock) -> anyhow::Result<Connection> {
    let mut connection = open_existing(folder)?;
    if fs::metadata(folder.join(FILE))?.len() <= MOST_CHECKED_BYTES {
        check(&connection)?;
    }
    // SQLite takes a damaged log for one that a crash cut short, and drops the rest without a word.
    let lost = folder_lock.results_stored() - matches::stored(&connection).unwrap_or(0);
    ensure!(lost <= 0, Damage(format!("it lacks {lost} announced results; to accept that, delete the file `lock`")));
    connection.pragma_update(None, "journal_mode", "wal")?;
    connection.pragma_update(None, "synchronous", "full")?;
    // Without this, macOS leaves a commit in the drive's cache.
    connection.pragma_update(None, "fullfsync", true)?;
    prepare(&mut connection)?;
    Ok(connection)
}

/// Brings it up to the current format, with a key for tokens.
pub fn prepare(connection: &mut Connection) -> anyhow::Result<()> {
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => anyhow!(err),
        other => anyhow!(other),
    })?;
    connection.execute("INSERT OR IGNORE INTO secrets VALUES ('token key', ?)", [Chance::system().bytes::<32>()])?;
    Ok(())
}

pub fn check(connection: &Connection) -> anyhow::Result<()> {
    let finding: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(finding == "ok", Damage(finding.replace('\n', " ")));
    Ok(())
}

impl Database {
    pub fn token_key(&self) -> anyhow::Result<[u8; 32]> {
        Ok(self.0.query_one("SELECT value FROM secrets WHERE name = 'token key'", [], |row| row.get(0))?)
    }

    pub fn origin(&self) -> anyhow::Result<Origin> {
        Ok(self.0.query_one("SELECT origin FROM site", [], |row| row.get::<_, String>(0))?.parse()?)
    }
}

/// Whether trying the same write again could ever work, unlike when the fault is in what is written.
pub fn is_disk_fault(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    code.is_some_and(|code| {
        !matches!(
            code,
            ErrorCode::ConstraintViolation | ErrorCode::TooBig | ErrorCode::TypeMismatch | ErrorCode::Unknown
        )
    })
}

/// Names the file, and what to do about it.
pub fn explain(error: &anyhow::Error, folder: &Path) -> anyhow::Error {
    let file = folder.join(FILE);
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    // SQLite's errors repeat themselves in their causes.
    if error.is::<Damage>() || matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) {
        anyhow!(
            "{} is damaged ({error}); run `race2048-server restore BACKUP`, or move the folder away to start afresh",
            file.display()
        )
    } else if matches!(code, Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::ReadOnly)) {
        anyhow!("cannot write to {} ({error}); check that its disk has space and is writable", file.display())
    } else {
        anyhow!("cannot use {}: {error}", file.display())
    }
}
