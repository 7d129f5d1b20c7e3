//! SQLite in the data folder. One thread writes, and no move waits for it.

mod backups;
mod columns;
mod database;
mod folder_lock;
mod history;
mod journal;
mod matches;
mod players;
mod ratings;
mod reviews;
mod rooms;
mod upkeep;
mod writer;

pub use backups::{backup, restore};
pub(crate) use matches::{Finished, Settlement};
pub(crate) use ratings::{NewRating, StoredRating, Tier};
pub(crate) use reviews::{Evidence, Flag, Review};
pub(crate) use upkeep::inspect;
pub use upkeep::{clear, prune, rename};
pub(crate) use writer::{Job, Save};

use crate::ops::metrics::Metrics;
use crate::room::{Record, SavedRoom};
use anyhow::Context;
use folder_lock::FolderLock;
use journal::Journal;
use race2048_shared::protocol::{ErrorCode, MatchId, Name, Origin, PlayerId, Refusal};
use race2048_shared::record::Replay;
use rusqlite::Connection;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use tokio::sync::{Mutex, Notify, oneshot};
use writer::Writer;

pub(crate) struct Store {
    jobs: mpsc::Sender<Job>,
    reader: Arc<Mutex<Database>>,
    failing: Arc<AtomicBool>,
    review_requests: Arc<Notify>,
}

/// One connection to the database.
pub(crate) struct Database(Connection);

impl Database {
    /// Every query in `read` sees the same moment.
    fn at_one_moment<T>(&self, read: impl FnOnce(&Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let _moment = self.0.unchecked_transaction()?;
        read(self)
    }
}

/// What the folder held when it was opened.
pub(crate) struct Contents {
    pub token_key: [u8; 32],
    pub rooms: Vec<(SavedRoom, Record)>,
}

impl Store {
    pub fn open(folder: &Path, origin: &Origin, metrics: Metrics) -> anyhow::Result<(Self, Contents)> {
        let folder_lock = FolderLock::take(folder)?;
        let read = || {
            let connection = database::open(folder, &folder_lock)?;
            database::note_origin(&connection, origin)?;
            let contents = Contents { token_key: database::token_key(&connection)?, rooms: rooms::load(&connection)? };
            anyhow::Ok((Journal::open(&connection)?, connection, database::open_existing(folder)?, contents))
        };
        let (journal, connection, reader, contents) = read().map_err(|error| database::explain(&error, folder))?;
        let (jobs, inbox) = mpsc::channel();
        let (failing, review_requests) = (Arc::<AtomicBool>::default(), Arc::<Notify>::default());
        let writer = Writer::new(connection, journal, folder_lock, failing.clone(), review_requests.clone(), metrics);
        std::thread::Builder::new().name("store".to_owned()).spawn(move || {
            // Without its writer a server would look alive and never announce another result.
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| writer.run(&inbox))).is_err() {
                std::process::abort();
            }
        })?;
        Ok((Self { jobs, reader: Arc::new(Mutex::new(Database(reader))), failing, review_requests }, contents))
    }

    pub fn send(&self, job: Job) {
        // It fails only once the writer has stopped, and every room has halted by then.
        let _ = self.jobs.send(job);
    }

    /// Whether the last attempt to write failed.
    pub fn is_failing(&self) -> bool {
        self.failing.load(Ordering::Relaxed)
    }

    /// Asks the writer to save everything and let go of the folder. The future says how that went.
    pub fn close(&self) -> impl Future<Output = anyhow::Result<()>> + use<> {
        let (done, outcome) = oneshot::channel();
        self.send(Job::Stop(done));
        async { outcome.await.context("the store had already stopped")? }
    }

    pub async fn finished(&self, id: MatchId) -> anyhow::Result<Option<Finished>> {
        self.read(move |reader| reader.finished(id)).await
    }

    pub async fn replay(&self, id: MatchId) -> anyhow::Result<Option<Replay>> {
        self.read(move |reader| reader.finished(id)?.as_ref().map(Finished::replay).transpose()).await
    }

    /// The name that a player goes by when they ask for `wanted`, which is stored as their latest.
    pub async fn take_name(&self, player: PlayerId, wanted: Name) -> Name {
        let asked = wanted.clone();
        // A database that cannot be read must not keep anyone from their match.
        let names = self.read(move |reader| players::names(&reader.0, player, &asked)).await.unwrap_or_default();
        let Some((stored, allowed)) = names else { return wanted };
        if stored != allowed {
            self.send(Job::Rename(player, allowed.clone()));
        }
        allowed
    }

    /// Returns once a match awaits review that did not before.
    pub async fn review_requested(&self) {
        self.review_requests.notified().await;
    }

    pub async fn put_review(&self, review: Review) -> anyhow::Result<()> {
        let (done, stored) = oneshot::channel();
        self.send(Job::Review(review, done));
        stored.await.context("the review could not be stored")
    }

    /// Returns the match's id here, once it is stored.
    pub async fn import(&self, replay: &Replay) -> anyhow::Result<MatchId> {
        let ((done, stored), finished) = (oneshot::channel(), Box::new(Finished::imported(replay)?));
        let id = finished.terms.id;
        self.send(Job::Import(finished, done));
        stored.await.map(|()| id).context("the replay could not be stored")
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Database) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        // Waiting here, and not in a thread of its own each, is what lets thousands ask at once.
        let reader = self.reader.clone().lock_owned().await;
        tokio::task::spawn_blocking(move || reader.at_one_moment(query)).await?
    }
}

/// Logs the cause, which is not for strangers.
#[expect(clippy::needless_pass_by_value, reason = "it is made for `map_err`")]
pub(crate) fn unreadable(error: anyhow::Error) -> Refusal {
    tracing::error!("cannot read the database: {error}");
    ErrorCode::StorageFailed.because("The server cannot read its database.")
}
