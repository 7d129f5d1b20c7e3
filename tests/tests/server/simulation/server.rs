//! One life of the real server, short of its sockets, in virtual time. Dropping it is a crash.

use race2048_server::Config;
use race2048_server::host::Services;
use race2048_server::net::{Session, Site};
use race2048_server::ops::Chance;
use race2048_server::store::Store;
use race2048_shared::protocol::ClientMessage;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::net::{IpAddr, Ipv4Addr};
use std::pin::pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

/// Rates are counted in real time, so they are lifted. All else is the default.
static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::from_flags(&["--unlimited"]).unwrap());

pub struct Server {
    site: Arc<Site>,
    /// By link.
    sessions: BTreeMap<usize, Session>,
    started_at: u64,
    runtime: Runtime,
}

/// A frame for a link, or `None` when the server closes it.
pub type Output = (usize, Option<String>);

impl Server {
    pub fn start(store: Arc<Store>, seed: u64, now: u64) -> Self {
        let runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        let _inside = runtime.enter();
        let chance = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (services, recording) = Services::new(CONFIG.clone(), store, Chance::new(chance.clone())).unwrap();
        tokio::spawn(on_a_slow_disk(recording, chance));
        Self { site: Site::open(services).unwrap(), sessions: BTreeMap::new(), started_at: now, runtime }
    }

    pub fn accept(&mut self, link: usize) {
        self.sessions.insert(link, Session::new(self.site.clone(), IpAddr::from(Ipv4Addr::LOCALHOST).into()));
    }

    pub fn receive(&mut self, link: usize, text: &str) {
        if let Some(session) = self.sessions.get_mut(&link) {
            self.runtime.block_on(session.receive(ClientMessage::decode(text))).unwrap();
        }
    }

    pub fn hang_up(&mut self, link: usize) {
        let _inside = self.runtime.enter();
        self.sessions.remove(&link);
    }

    /// Runs until it has something to send, or until `latest`. Returns the time then.
    pub fn run(&self, latest: u64) -> (u64, Vec<Output>) {
        let clock = &self.site.services.clock;
        self.runtime.block_on(async {
            let output = tokio::select! {
                biased;
                output = poll_fn(|context| self.take_output(context)) => output,
                () = clock.sleep_until(Some(latest - self.started_at)) => vec![],
            };
            (self.started_at + clock.now(), output)
        })
    }

    fn take_output(&self, context: &Context<'_>) -> Poll<Vec<Output>> {
        let mut output = Vec::new();
        for (&link, Session { peer, .. }) in &self.sessions {
            let is_closed = peer.outbox.poll(context).is_err();
            output.extend(std::iter::from_fn(|| peer.outbox.pop()).map(|text| (link, Some(text.to_string()))));
            output.extend(is_closed.then_some((link, None)));
        }
        if output.is_empty() { Poll::Pending } else { Poll::Ready(output) }
    }

    pub fn panics(&self) -> u64 {
        self.site.services.metrics.panics.get()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This only freezes the rooms. The recorder never runs again.
        let _inside = self.runtime.enter();
        self.site.lobby.stop();
        self.sessions.clear();
    }
}

/// Holds `work` up whenever it is woken, so that things happen between asking to save and hearing back.
async fn on_a_slow_disk(work: impl Future<Output = ()>, mut chance: Xoshiro256PlusPlus) {
    let mut work = pin!(work);
    loop {
        let mut has_run = false;
        let run_and_wait = |context: &mut Context<'_>| {
            if std::mem::replace(&mut has_run, true) { Poll::Ready(()) } else { work.as_mut().poll(context) }
        };
        poll_fn(run_and_wait).await;
        tokio::time::sleep(Duration::from_millis(chance.random_range(0..200))).await;
    }
}
