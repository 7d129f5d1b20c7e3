//! Gathers what rooms want stored into batches, and tells them what was committed.
//!
//! Whatever is waiting goes into one batch, and one that fails is kept and tried again.

use super::journal::Journal;
use super::{RoomHost, stored};
use crate::ops::Metrics;
use crate::records;
use crate::room::{Milestone, Room, SavedRoom};
use crate::store::{Batch, Database, NewResult, Store};
use anyhow::Context;
use dashmap::DashMap;
use race2048_shared::protocol::{MatchId, Name, PlayerId, RoomCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until, timeout_at};

/// How often moves are collected. With the time to commit, it must stay under the promised half second.
const SWEEP_INTERVAL: Duration = Duration::from_millis(300);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const MATCHES_FOR_EACH_MS_OF_REST: u64 = 100;
const LONGEST_REST: Duration = Duration::from_millis(50);

pub struct Recorder {
    requests: mpsc::UnboundedSender<Request>,
    is_failing: Arc<AtomicBool>,
    unsaved_names: Arc<DashMap<PlayerId, Name>>,
}

enum Request {
    Save(Box<Save>),
    Resume(Vec<(MatchId, Arc<RoomHost>)>),
    Close(RoomCode, Option<MatchId>),
    Rename(PlayerId, Name),
    Stop(oneshot::Sender<anyhow::Result<()>>),
}

/// A room's request. All but the result stays until the batch is committed and the room is told.
struct Save {
    host: Arc<RoomHost>,
    milestone: Milestone,
    room: SavedRoom,
    live_match: Option<MatchId>,
    result: Option<NewResult>,
    asked_at: Instant,
}

impl Recorder {
    pub(super) fn new(store: Arc<Store>, metrics: Metrics) -> anyhow::Result<(Self, impl Future<Output = ()>)> {
        let ((requests, inbox), is_failing) = (mpsc::unbounded_channel(), Arc::<AtomicBool>::default());
        let journal = Journal::new(store.read_at_start(Database::next_journal_row)?);
        let (unsaved_names, batch) = (Arc::<DashMap<_, _>>::default(), Batch::default());
        let recorder = Self { requests, is_failing: is_failing.clone(), unsaved_names: unsaved_names.clone() };
        Ok((
            recorder,
            Recording { store, metrics, is_failing, unsaved_names, journal, batch, saves: vec![] }.run(inbox),
        ))
    }

    pub(super) fn save(&self, host: Arc<RoomHost>, room: &Room, milestone: Milestone) {
        let (live_match, result, room) = (room.live_match(), stored::new_result(room), room.snapshot());
        self.send(Request::Save(Box::new(Save {
            host,
            milestone,
            room,
            live_match,
            result,
            asked_at: Instant::now(),
        })));
    }

    /// The room's match goes with it, if that was unfinished.
    pub(super) fn close(&self, room: &Room) {
        self.send(Request::Close(room.setup().code, room.latest_match()));
    }

    /// It must hear of every restored room before any runs, or it could drop the moves of their matches.
    pub fn resume(&self, hosts: &[Arc<RoomHost>]) {
        let live = hosts.iter().filter_map(|host| Some((host.read(Room::live_match)?, host.clone())));
        self.send(Request::Resume(live.collect()));
    }

    pub fn rename(&self, player: PlayerId, name: Name) {
        self.unsaved_names.insert(player, name.clone());
        self.send(Request::Rename(player, name));
    }

    /// A name that is newer than the database's.
    pub fn unsaved_name(&self, player: PlayerId) -> Option<Name> {
        self.unsaved_names.get(&player).map(|name| name.clone())
    }

    /// Saves everything and closes the store. The future says how that went.
    pub fn stop(&self) -> impl Future<Output = anyhow::Result<()>> + use<> {
        let (done, outcome) = oneshot::channel();
        self.send(Request::Stop(done));
        async { outcome.await.context("the store had already stopped")? }
    }

    /// Whether the last attempt to write failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    fn send(&self, request: Request) {
        // It fails only after a stop, and every room has halted by then.
        let _ = self.requests.send(request);
    }
}

struct Recording {
    store: Arc<Store>,
    metrics: Metrics,
    is_failing: Arc<AtomicBool>,
    unsaved_names: Arc<DashMap<PlayerId, Name>>,
    journal: Journal,
    batch: Batch,
    /// Each with the place of its result in the batch.
    saves: Vec<(Box<Save>, Option<usize>)>,
}

impl Recording {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Request>) {
        // For the next sweep, or the next try.
        let mut due = Instant::now();
        loop {
            let first = if self.journal.live_matches() == 0 && self.batch.is_empty() {
                let Some(request) = inbox.recv().await else { return };
                Some(request)
            } else {
                timeout_at(due, inbox.recv()).await.ok().flatten()
            };
            for request in first.into_iter().chain(std::iter::from_fn(|| inbox.try_recv().ok())) {
                if let Some(done) = self.take(request) {
                    self.journal.sweep(&mut self.batch);
                    return drop(done.send(self.commit().and_then(|()| self.store.close())));
                }
            }
            let (is_due, is_failing) = (Instant::now() >= due, self.is_failing.load(Ordering::Relaxed));
            // While saving fails, new moves stay in their rooms and do not pile up here.
            if is_due && !is_failing {
                due = Instant::now() + SWEEP_INTERVAL;
                self.journal.sweep(&mut self.batch);
            }
            if (is_due || !is_failing) && self.commit().is_err() {
                due = Instant::now() + RETRY_INTERVAL;
            }
            if !self.rest().is_zero() {
                sleep_until(due.min(Instant::now() + self.rest())).await;
            }
        }
    }

    /// A commit costs as much CPU as dozens of moves. So the more matches are live, the longer the rest after one,
    /// and the more starts and results share the next.
    fn rest(&self) -> Duration {
        Duration::from_millis(self.journal.live_matches() as u64 / MATCHES_FOR_EACH_MS_OF_REST).min(LONGEST_REST)
    }

    /// Adds to the batch. A request to stop comes back.
    fn take(&mut self, request: Request) -> Option<oneshot::Sender<anyhow::Result<()>>> {
        match request {
            Request::Save(mut save) => {
                if let Some(id) = save.live_match {
                    self.journal.follow(id, &save.host, &mut self.batch);
                }
                let result_number = save.result.take().map(|result| {
                    self.journal.forget(result.finished.id);
                    self.batch.results.push(result);
                    self.batch.results.len() - 1
                });
                let text = serde_json::to_string(&save.room).expect("a room has only string keys");
                self.batch.rooms.push((save.room.setup.code, Some(text)));
                self.saves.push((save, result_number));
            }
            Request::Resume(live) => live.into_iter().for_each(|(id, host)| self.journal.resume(id, host)),
            Request::Close(code, latest) => {
                if let Some(id) = latest {
                    self.journal.forget(id);
                }
                self.batch.rooms.push((code, None));
            }
            Request::Rename(player, name) => drop(self.batch.names.insert(player, name)),
            Request::Stop(done) => return Some(done),
        }
        None
    }

    /// Tells the rooms how it went.
    fn commit(&mut self) -> anyhow::Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let committed = self.store.commit(&self.batch, records::settle);
        let was_failing = self.is_failing.swap(committed.is_err(), Ordering::Relaxed);
        let consequences = committed.inspect_err(|error| self.report_failure(error, was_failing))?;
        if was_failing {
            tracing::info!("saving works again, and nothing was lost");
        }
        for (player, saved) in std::mem::take(&mut self.batch).names {
            self.unsaved_names.remove_if(&player, |_, latest| *latest == saved);
        }
        for (save, result_number) in self.saves.drain(..) {
            self.metrics.store_delay.observe(save.asked_at.elapsed().as_secs_f64());
            save.host
                .saved(save.milestone, result_number.map(|number| consequences[number].clone()).unwrap_or_default());
        }
        Ok(())
    }

    fn report_failure(&self, error: &anyhow::Error, was_failing: bool) {
        self.metrics.store_failures.inc();
        if !was_failing {
            tracing::error!("cannot save ({error}); matches play on, and starts and results wait until it works");
        }
        self.saves.iter().for_each(|(save, _)| save.host.report_storage_failure());
    }
}
