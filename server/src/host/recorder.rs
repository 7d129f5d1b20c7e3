//! Gathers what rooms want stored into batches, and tells them what was committed.
//!
//! Whatever is waiting goes into one batch, and one that fails is kept and tried again, less any job that never can work.

use super::journal::Journal;
use super::{RoomHost, stored};
use crate::ops::Metrics;
use crate::records;
use crate::room::{Event, Milestone, Room, SavedRoom};
use crate::store::{Batch, NewResult, Store, is_disk_fault};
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
    Flush(oneshot::Sender<()>),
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
        let journal = store.read_at_start(Journal::open)?;
        let (unsaved_names, batch) = (Arc::<DashMap<_, _>>::default(), Batch::default());
        let recorder = Self { requests, is_failing: is_failing.clone(), unsaved_names: unsaved_names.clone() };
        Ok((
            recorder,
            Recording { store, metrics, is_failing, unsaved_names, journal, batch, saves: vec![], flushes: vec![] }
                .run(inbox),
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

    /// Returns once all that was asked for so far is stored.
    pub async fn flush(&self) -> anyhow::Result<()> {
        let (done, outcome) = oneshot::channel();
        self.send(Request::Flush(done));
        outcome.await.context("the store has stopped")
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
    flushes: Vec<oneshot::Sender<()>>,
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
            if self.batch.is_empty() {
                for done in self.flushes.drain(..) {
                    let _ = done.send(());
                }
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
                    self.journal.forget(result.finished.id, &mut self.batch);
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
                    self.journal.forget(id, &mut self.batch);
                }
                self.batch.rooms.push((code, None));
            }
            Request::Rename(player, name) => drop(self.batch.names.insert(player, name)),
            Request::Flush(done) => self.flushes.push(done),
            Request::Stop(done) => return Some(done),
        }
        None
    }

    /// Tells the rooms how it went.
    fn commit(&mut self) -> anyhow::Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let mut committed = self.store.commit(&self.batch, records::settle);
        if committed.as_ref().is_err_and(|error| !is_disk_fault(error)) {
            self.drop_flawed_jobs();
            committed = self.store.commit(&self.batch, records::settle);
        }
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
            let consequences = result_number.map(|number| consequences[number].clone()).unwrap_or_default();
            save.host.intervene(Event::Saved(save.milestone, consequences));
        }
        Ok(())
    }

    /// Tries each job alone. A room whose job fails is closed, since nothing may be announced that is not stored.
    fn drop_flawed_jobs(&mut self) {
        let is_flawed = |job: Batch| {
            let flaw = self.store.flaw_in(&job, records::settle).inspect(|flaw| {
                tracing::error!("something can never be saved, and is dropped: {flaw}");
                self.metrics.store_failures.inc();
            });
            flaw.is_some()
        };
        self.batch.names.retain(|&player, name| {
            let is_sound = !is_flawed(Batch { names: [(player, name.clone())].into(), ..Batch::default() });
            self.unsaved_names.remove_if(&player, |_, latest| !is_sound && latest == name);
            is_sound
        });
        let (results, mut lost) = (std::mem::take(&mut self.batch.results), Vec::new());
        self.batch.rooms.retain(|room| {
            let is_sound = !is_flawed(Batch { rooms: vec![room.clone()], ..Batch::default() });
            lost.extend((!is_sound).then_some(room.0));
            is_sound
        });
        for (save, number) in &self.saves {
            let job = number.map(|number| Batch { results: vec![results[number].clone()], ..Batch::default() });
            lost.extend(job.is_some_and(is_flawed).then_some(save.room.setup.code));
        }
        self.saves.retain_mut(|(save, number)| {
            if lost.contains(&save.room.setup.code) {
                save.host.intervene(Event::Unstorable);
                return false;
            }
            self.batch.results.extend(number.map(|number| results[number].clone()));
            *number = number.map(|_| self.batch.results.len() - 1);
            true
        });
        self.batch.rooms.extend(lost.into_iter().map(|code| (code, None)));
    }

    fn report_failure(&self, error: &anyhow::Error, was_failing: bool) {
        self.metrics.store_failures.inc();
        if !was_failing {
            tracing::error!("cannot save ({error}); matches play on, and starts and results wait until it works");
        }
        self.saves.iter().for_each(|(save, _)| save.host.report_storage_failure());
    }
}
