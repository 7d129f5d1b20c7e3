//! Batches in, rows out. It holds plain data, and knows no room and no rule.

mod backups;
mod batch;
mod columns;
mod database;
mod folder_lock;
mod history;
mod journal;
mod line;
mod matches;
mod players;
mod pruning;
mod ratings;
mod reviews;
mod sanctions;
#[cfg(test)]
mod tests;
mod upkeep;

pub use backups::{backup, restore};
pub use batch::{Batch, NewResult, Settlement};
pub use database::{Damage, is_disk_fault};
pub use folder_lock::FolderInUse;
pub use journal::JournalRow;
pub use matches::FinishedMatch;
pub use players::Standing;
pub use pruning::Pruning;
pub use ratings::{NewRating, StoredRating, Tier};
pub use reviews::{Evidence, Flag, Review};
pub use sanctions::Refund;
pub use upkeep::Upkeep;

use folder_lock::FolderLock;
use line::Line;
use parking_lot::Mutex;
use race2048_shared::protocol::{Consequences, Origin};
use rusqlite::Connection;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::sync::Notify;

/// Works out what follows from a result, inside the transaction that stores it.
pub type Settle = fn(&Database, &NewResult) -> anyhow::Result<Settlement>;

pub trait Job<T>: FnOnce(&Database) -> anyhow::Result<T> + Send + 'static {}

impl<T, F: FnOnce(&Database) -> anyhow::Result<T> + Send + 'static> Job<T> for F {}

/// One connection, whose methods are the queries.
pub struct Database(Connection);

pub struct Store {
    writer: Line,
    reader: Line,
    /// For single rows alone, so that a `hello` waits for nobody's replay.
    greeter: Line,
    folder: PathBuf,
    lock: Option<FolderLock>,
    review_requests: Notify,
}

impl Store {
    /// `origin` is kept for the links that the operator's commands print.
    pub fn open(folder: &Path, origin: &Origin) -> anyhow::Result<Arc<Self>> {
        let lock = FolderLock::take(folder)?;
        let connect = || {
            let writer = database::open(folder, &lock)?;
            writer.execute("INSERT OR REPLACE INTO site VALUES (1, ?)", [origin.to_string()])?;
            anyhow::Ok([writer, database::open_existing(folder)?, database::open_existing(folder)?])
        };
        let connections = connect().map_err(|error| database::explain(&error, folder))?;
        Ok(Self::new(connections.map(Line::on_disk), folder.to_owned(), Some(lock)))
    }

    pub fn in_memory() -> anyhow::Result<Arc<Self>> {
        let mut connection = Connection::open_in_memory()?;
        database::prepare(&mut connection)?;
        let database = Arc::new(Mutex::new(Database(connection)));
        Ok(Self::new([database.clone(), database.clone(), database].map(Line::in_memory), PathBuf::new(), None))
    }

    fn new([writer, reader, greeter]: [Line; 3], folder: PathBuf, lock: Option<FolderLock>) -> Arc<Self> {
        Arc::new(Self { writer, reader, greeter, folder, lock, review_requests: Notify::new() })
    }

    /// Stores all of the batch or none, and returns what came of each of its results. It waits for the disk.
    pub fn commit(&self, batch: &Batch, settle: Settle) -> anyhow::Result<Vec<Consequences>> {
        let database = self.writer.database.lock();
        let (transaction, settlements) = database.write(batch, settle)?;
        transaction.commit()?;
        if let Some(lock) = self.lock.as_ref().filter(|_| !settlements.is_empty()) {
            // Only a cross-check, so its failure must not undo the commit.
            let _ = matches::stored(&database.0).map(|count| lock.note_results_stored(count));
        }
        if settlements.iter().any(|settlement| settlement.needs_review) {
            self.review_requests.notify_one();
        }
        Ok(settlements.into_iter().map(|settlement| settlement.consequences).collect())
    }

    /// Why the batch could not be stored even on a sound disk, if that is so. It changes nothing.
    pub fn flaw_in(&self, batch: &Batch, settle: Settle) -> Option<anyhow::Error> {
        self.writer.database.lock().write(batch, settle).err().filter(|error| !is_disk_fault(error))
    }

    /// Runs `query` where waiting for the disk holds nobody up. All that it asks is answered as of one moment.
    pub async fn read<T: Send + 'static>(&self, query: impl Job<T>) -> anyhow::Result<T> {
        self.reader
            .run(|database| {
                let _moment = database.0.unchecked_transaction()?;
                query(database)
            })
            .await
    }

    /// For a query that finds a row or two by their key.
    pub async fn look_up<T: Send + 'static>(&self, query: impl Job<T>) -> anyhow::Result<T> {
        self.greeter.run(query).await
    }

    /// For a write that makes its own transaction, between two batches.
    pub async fn change<T: Send + 'static>(&self, change: impl Job<T>) -> anyhow::Result<T> {
        self.writer.run(change).await
    }

    /// Of the database and its log.
    pub fn bytes_on_disk(&self) -> u64 {
        [database::FILE, database::LOG_FILE]
            .iter()
            .flat_map(|name| self.folder.join(name).metadata())
            .map(|file| file.len())
            .sum()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// For what a server cannot start without. An error says what the operator should do.
    pub fn read_at_start<T>(&self, query: impl FnOnce(&Database) -> anyhow::Result<T>) -> anyhow::Result<T> {
        query(&self.reader.database.lock()).map_err(|error| database::explain(&error, &self.folder))
    }

    /// Returns once a match awaits review that did not before.
    pub async fn review_requested(&self) {
        self.review_requests.notified().await;
    }

    /// Leaves everything in the one file, and lets go of the folder.
    pub fn close(&self) -> anyhow::Result<()> {
        self.writer.database.lock().0.pragma_update(None, "wal_checkpoint", "truncate")?;
        Ok(self.lock.iter().try_for_each(FolderLock::release)?)
    }
}
