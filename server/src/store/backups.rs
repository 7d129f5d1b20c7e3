//! Copies of the database.

use super::database::{self, FILE, LOG_FILE};
use super::folder_lock::FolderLock;
use anyhow::{Context, ensure};
use rusqlite::Connection;
use std::fs;
use std::path::Path;
use tempfile::NamedTempFile;

/// Writes a consistent copy of the database to a new file. The server may be running.
pub fn backup(folder: &Path, copy: &Path) -> anyhow::Result<()> {
    ensure!(!copy.exists(), "{} already exists; name a new file", copy.display());
    let source = database::open_existing(folder).map_err(|error| database::explain(&error, folder))?;
    let write = || {
        checked_copy(&source, std::path::absolute(copy)?.parent().context("it is not a file")?)?
            .persist_noclobber(copy)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", copy.display()))
}

/// Puts `copy` in place of the database. What was there moves to a new subfolder, log and all: a log left beside
/// another database would corrupt it.
pub fn restore(folder: &Path, copy: &Path) -> anyhow::Result<()> {
    let folder_lock = FolderLock::take(folder)?;
    let read = || {
        let source = database::open_file(copy)?;
        source.prepare("SELECT * FROM secrets").context("it is not a race2048 database")?;
        checked_copy(&source, folder)
    };
    let fresh = read().with_context(|| format!("cannot restore {}", copy.display()))?;
    let aside = tempfile::Builder::new().prefix("replaced-").tempdir_in(folder)?.keep();
    for name in [LOG_FILE, "race2048.db-shm", FILE].into_iter().filter(|name| folder.join(name).exists()) {
        fs::rename(folder.join(name), aside.join(name))?;
    }
    fresh.persist(folder.join(FILE))?;
    Ok(folder_lock.release()?)
}

/// It has a temporary name until it is known to be whole.
fn checked_copy(source: &Connection, folder: &Path) -> anyhow::Result<NamedTempFile> {
    let copy = NamedTempFile::new_in(folder)?;
    source.execute("VACUUM INTO ?", [copy.path().to_str().context("its path is not UTF-8")?])?;
    database::check(&Connection::open(copy.path())?)?;
    copy.as_file().sync_all()?;
    Ok(copy)
}
