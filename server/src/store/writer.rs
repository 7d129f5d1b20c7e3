//! The thread that writes. Whatever is waiting goes into one transaction, and a failed one is kept and tried again.

use super::folder_lock::FolderLock;
use super::journal::Journal;
use super::{Database, Finished, Review, Settlement, database, matches, players, reviews, rooms};
use crate::host::room_host::RoomHost;
use crate::ops::metrics::Metrics;
use crate::records;
use crate::room::{Milestone, SavedRoom};
use race2048_shared::protocol::{MatchId, Name, PlayerId, RoomCode};
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use tokio::sync::{Notify, oneshot};

/// How often moves are collected. With the time to commit, it must stay under the promised half second.
const SWEEP_INTERVAL: Duration = Duration::from_millis(300);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const MATCHES_FOR_EACH_MS_OF_REST: u64 = 100;
const LONGEST_REST: Duration = Duration::from_millis(50);

pub enum Job {
    Save(Box<Save>),
    /// The live matches that came back from the disk.
    Follow(Vec<(MatchId, Arc<RoomHost>)>),
    /// The room has closed. Its match is gone with it, if it was unfinished.
    Forget(RoomCode, Option<MatchId>),
    Rename(PlayerId, Name),
    Import(Box<Finished>, oneshot::Sender<()>),
    Review(Review, oneshot::Sender<()>),
    Stop(oneshot::Sender<anyhow::Result<()>>),
}

pub struct Save {
    pub host: Arc<RoomHost>,
    pub milestone: Milestone,
    pub room: SavedRoom,
    pub result: Option<Finished>,
    /// Filled in as the result is stored.
    pub settlement: Option<Settlement>,
    /// Whether the room's match is under way, or about to be.
    pub is_live: bool,
    pub asked_at: Instant,
}

pub struct Writer {
    database: Database,
    journal: Journal,
    folder_lock: FolderLock,
    failing: Arc<AtomicBool>,
    review_requests: Arc<Notify>,
    metrics: Metrics,
    jobs: Vec<Job>,
}

impl Writer {
    pub fn new(
        connection: Connection,
        journal: Journal,
        folder_lock: FolderLock,
        failing: Arc<AtomicBool>,
        review_requests: Arc<Notify>,
        metrics: Metrics,
    ) -> Self {
        Self {
            database: Database(connection),
            journal,
            folder_lock,
            failing,
            review_requests,
            metrics,
            jobs: Vec::new(),
        }
    }

    pub fn run(mut self, inbox: &Receiver<Job>) {
        let mut due = Instant::now();
        loop {
            let first = if self.journal.live_matches() == 0 && !self.is_failing() {
                let Ok(job) = inbox.recv() else { return };
                Some(job)
            } else {
                inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok()
            };
            for job in first.into_iter().chain(inbox.try_iter()) {
                match job {
                    Job::Stop(done) => return drop(done.send(self.finish())),
                    job => self.take(job),
                }
            }
            let is_due = Instant::now() >= due;
            // While saving fails, new moves stay in their rooms and do not pile up here.
            if is_due && !self.is_failing() {
                due = Instant::now() + SWEEP_INTERVAL;
                self.journal.sweep();
            }
            if (is_due || !self.is_failing()) && !self.write() {
                due = Instant::now() + RETRY_INTERVAL;
            }
            std::thread::sleep(self.rest().min(due.saturating_duration_since(Instant::now())));
        }
    }

    /// A commit costs as much CPU as dozens of moves. So the more matches are live, the longer the thread rests after
    /// one, and the more starts and results share the next.
    fn rest(&self) -> Duration {
        Duration::from_millis(self.journal.live_matches() as u64 / MATCHES_FOR_EACH_MS_OF_REST).min(LONGEST_REST)
    }

    fn is_failing(&self) -> bool {
        self.failing.load(Ordering::Relaxed)
    }

    fn take(&mut self, job: Job) {
        match &job {
            Job::Follow(live) => return live.iter().for_each(|(id, host)| self.journal.resume(*id, host.clone())),
            Job::Save(save) => match &save.room.terms {
                Some(terms) if save.is_live => self.journal.follow(terms.id, &save.host),
                Some(terms) => self.journal.forget(terms.id),
                None => {}
            },
            Job::Forget(_, Some(id)) => self.journal.forget(*id),
            _ => {}
        }
        self.jobs.push(job);
    }

    /// Commits what is waiting and tells the rooms. Returns whether that worked.
    fn write(&mut self) -> bool {
        let outcome = self.commit();
        let was_failing = self.failing.swap(outcome.is_err(), Ordering::Relaxed);
        if let Err(error) = outcome {
            self.metrics.store_failures.inc();
            if !was_failing {
                tracing::error!("cannot save ({error}); matches play on, and starts and results wait until it works");
            }
            self.saves().for_each(|save| save.host.report_storage_failure());
            // These can be asked for again, and must not pile up.
            self.jobs.retain(|job| !matches!(job, Job::Rename(..) | Job::Import(..) | Job::Review(..)));
            return false;
        }
        if was_failing {
            tracing::info!("saving works again, and nothing was lost");
        }
        for job in self.jobs.drain(..) {
            match job {
                Job::Save(save) => {
                    self.metrics.store_delay.observe(save.asked_at.elapsed().as_secs_f64());
                    if save.settlement.as_ref().is_some_and(|settlement| settlement.needs_review) {
                        self.review_requests.notify_one();
                    }
                    save.host.saved(save.milestone, save.settlement.map(|settlement| settlement.consequences));
                }
                Job::Import(_, done) | Job::Review(_, done) => drop(done.send(())),
                _ => {}
            }
        }
        true
    }

    fn saves(&self) -> impl Iterator<Item = &Save> {
        self.jobs.iter().filter_map(|job| if let Job::Save(save) = job { Some(&**save) } else { None })
    }

    fn commit(&mut self) -> anyhow::Result<()> {
        if self.jobs.is_empty() && self.journal.is_written() {
            return Ok(());
        }
        let transaction = Transaction::new_unchecked(&self.database.0, TransactionBehavior::Immediate)?;
        for job in &mut self.jobs {
            match job {
                Job::Save(save) => {
                    rooms::put(&transaction, &save.room)?;
                    if let Some(finished) = &save.result {
                        let settlement = save.settlement.insert(records::settle(&self.database, finished)?);
                        matches::insert(&transaction, finished, settlement)?;
                    }
                }
                Job::Import(finished, _) => matches::insert(&transaction, finished, &Settlement::default())?,
                Job::Review(review, _) => reviews::put(&transaction, review)?,
                Job::Rename(player, name) => drop(players::rename(&transaction, *player, name)?),
                Job::Forget(code, _) => rooms::delete(&transaction, *code)?,
                Job::Follow(..) | Job::Stop(_) => {}
            }
        }
        self.journal.write(&transaction)?;
        transaction.commit()?;
        self.journal.note_committed();
        if self.saves().any(|save| save.result.is_some()) {
            // Only a cross-check, so its failure must not undo the commit.
            let _ = matches::stored(&self.database.0).map(|count| self.folder_lock.note_results_stored(count));
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<()> {
        self.journal.sweep();
        self.commit()?;
        database::close(self.database.0)?;
        Ok(self.folder_lock.release()?)
    }
}
