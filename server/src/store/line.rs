//! A connection, and those who wait for it.

use super::{Database, Job};
use parking_lot::Mutex;
use rusqlite::Connection;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use tokio::sync::{Semaphore, oneshot};

type Errand = Box<dyn FnOnce() + Send>;

pub struct Line {
    pub database: Arc<Mutex<Database>>,
    /// Whoever gives up while waiting here leaves no work behind.
    turn: Arc<Semaphore>,
    /// Always the same one, since each thread of a pool would keep the memory of the largest replay that it had read.
    thread: Option<mpsc::Sender<Errand>>,
}

impl Line {
    pub fn on_disk(connection: Connection) -> Self {
        let (thread, errands) = mpsc::channel::<Errand>();
        std::thread::spawn(|| errands.into_iter().for_each(|errand| drop(catch_unwind(AssertUnwindSafe(errand)))));
        Self { thread: Some(thread), ..Self::in_memory(Arc::new(Mutex::new(Database(connection)))) }
    }

    pub fn in_memory(database: Arc<Mutex<Database>>) -> Self {
        Self { database, turn: Arc::new(Semaphore::new(1)), thread: None }
    }

    pub async fn run<T: Send + 'static>(&self, job: impl Job<T>) -> anyhow::Result<T> {
        let (turn, database) = (self.turn.clone().acquire_owned().await?, self.database.clone());
        // The turn goes with the job, which runs on even if whoever asked has gone.
        let run = move || (job(&database.lock()), turn).0;
        let Some(thread) = &self.thread else { return run() };
        let (answer, answered) = oneshot::channel();
        let _ = thread.send(Box::new(move || drop(answer.send(run()))));
        answered.await?
    }
}
