//! Batches in, rows out. It holds plain data, and knows no room and no rule.

mod backups;
mod batch;
mod columns;
mod database;
mod folder_lock;
mod history;
mod journal;
mod matches;
mod players;
mod ratings;
mod reviews;
#[cfg(test)]
mod tests;
mod upkeep;

pub use backups::{backup, restore};
pub use batch::{Batch, NewResult, Settlement};
pub use database::Damage;
pub use journal::JournalRow;
pub use matches::FinishedMatch;
pub use ratings::{NewRating, StoredRating, Tier};
pub use reviews::{Evidence, Flag, Review};
pub use upkeep::Upkeep;

use folder_lock::FolderLock;
use parking_lot::Mutex;
use race2048_shared::protocol::{Consequences, Origin};
use rusqlite::Connection;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::sync::{Notify, Semaphore};

/// Works out what follows from a result, inside the transaction that stores it.
pub type Settle = fn(&Database, &NewResult) -> anyhow::Result<Settlement>;

/// One connection, whose methods are the queries.
pub struct Database(Connection);

pub struct Store {
    writer: Arc<Mutex<Database>>,
    reader: Arc<Mutex<Database>>,
    /// Waiting here, and not in a thread of its own each, is what lets thousands ask at once.
    turn_to_read: Semaphore,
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
            anyhow::Ok([writer, database::open_existing(folder)?])
        };
        let connections = connect().map_err(|error| database::explain(&error, folder))?;
        Ok(Self::new(connections.map(|each| Arc::new(Mutex::new(Database(each)))), folder.to_owned(), Some(lock)))
    }

    pub fn in_memory() -> anyhow::Result<Arc<Self>> {
        let mut connection = Connection::open_in_memory()?;
        database::prepare(&mut connection)?;
        let database = Arc::new(Mutex::new(Database(connection)));
        Ok(Self::new([database.clone(), database], PathBuf::new(), None))
    }

    fn new([writer, reader]: [Arc<Mutex<Database>>; 2], folder: PathBuf, lock: Option<FolderLock>) -> Arc<Self> {
        Arc::new(Self { writer, reader, turn_to_read: Semaphore::new(1), folder, lock, review_requests: Notify::new() })
    }

    /// Stores all of the batch or none, and returns what came of each of its results. It waits for the disk.
    pub fn commit(&self, batch: &Batch, settle: Settle) -> anyhow::Result<Vec<Consequences>> {
        let database = self.writer.lock();
        let settlements = database.commit(batch, settle)?;
        if let Some(lock) = self.lock.as_ref().filter(|_| !settlements.is_empty()) {
            // Only a cross-check, so its failure must not undo the commit.
            let _ = matches::stored(&database.0).map(|count| lock.note_results_stored(count));
        }
        if settlements.iter().any(|settlement| settlement.needs_review) {
            self.review_requests.notify_one();
        }
        Ok(settlements.into_iter().map(|settlement| settlement.consequences).collect())
    }

    /// Runs `query` where waiting for the disk holds nobody up. All that it asks is answered as of one moment.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Database) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (_turn, reader) = (self.turn_to_read.acquire().await?, self.reader.clone());
        let ask = move || {
            let database = reader.lock();
            let _moment = database.0.unchecked_transaction()?;
            query(&database)
        };
        let is_on_disk = self.lock.is_some();
        if is_on_disk { tokio::task::spawn_blocking(ask).await? } else { ask() }
    }

    /// For what a server cannot start without. An error says what the operator should do.
    pub fn read_at_start<T>(&self, query: impl FnOnce(&Database) -> anyhow::Result<T>) -> anyhow::Result<T> {
        query(&self.reader.lock()).map_err(|error| database::explain(&error, &self.folder))
    }

    /// Returns once a match awaits review that did not before.
    pub async fn review_requested(&self) {
        self.review_requests.notified().await;
    }

    /// Leaves everything in the one file, and lets go of the folder.
    pub fn close(&self) -> anyhow::Result<()> {
        self.writer.lock().0.pragma_update(None, "wal_checkpoint", "truncate")?;
        Ok(self.lock.iter().try_for_each(FolderLock::release)?)
    }
}
