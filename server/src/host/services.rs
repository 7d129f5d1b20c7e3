//! What every room and connection of one server shares.

use super::recorder::Recorder;
use crate::ops::{
    Address, Chance, Config, Dodges, Full, Limiter, Metrics, OpenSocket, Permit, PlayClock, Turn, process,
};
use crate::room::Dealer;
use crate::store::{Job, Store};
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{ErrorCode, MatchId, Refusal};
use std::sync::Arc;

pub struct Services {
    pub config: Config,
    pub clock: PlayClock,
    pub chance: Chance,
    pub limiter: Limiter,
    pub dodges: Dodges,
    pub metrics: Metrics,
    pub store: Arc<Store>,
    pub recorder: Recorder,
}

impl Services {
    /// Nothing is stored unless the future is run. It waits for the disk, so it should have a thread to itself.
    pub fn new(
        config: Config,
        store: Arc<Store>,
        chance: Chance,
    ) -> anyhow::Result<(Arc<Self>, impl Future<Output = ()>)> {
        let (limiter, metrics) = (Limiter::new(&config, process::claim_files()), Metrics::default());
        let (recorder, recording) = Recorder::new(store.clone(), metrics.clone())?;
        let (clock, dodges) = (PlayClock::start(), Dodges::default());
        Ok((Arc::new(Self { config, clock, chance, limiter, dodges, metrics, store, recorder }), recording))
    }

    /// Reads for a visitor, in their address's turn.
    pub async fn read_for<T: Send + 'static>(&self, address: Address, query: impl Job<T>) -> Result<T, Refusal> {
        let turn = self.turn(address).await?;
        self.store.read(|database| turn.spend(|| query(database))).await.map_err(unreadable)
    }

    pub async fn turn(&self, address: Address) -> Result<Turn, Refusal> {
        self.limiter.turns.take(address).await.ok_or_else(too_many_requests)
    }

    /// With no address, it counts toward the total alone.
    pub fn admit_socket(&self, address: Option<Address>) -> Option<Arc<OpenSocket>> {
        let socket = self.limiter.sockets.admit(address).ok();
        if socket.is_none() {
            self.metrics.count_refusal("too_many_sockets");
            tracing::debug!(address = address.map(tracing::field::display), code = "too_many_sockets", "refused");
        }
        socket
    }

    pub fn hold(&self, address: Address, bytes: usize) -> Result<Option<Permit>, Refusal> {
        self.limiter.hold(address, bytes).map_err(|full| {
            ErrorCode::RateLimited.because(match full {
                Full::Server => "The server is busy with other long replays. Try again in a minute.",
                Full::Address => "Your address has several long replays or ghosts open already. Finish with one first.",
            })
        })
    }

    pub fn bot_permit(&self, address: Address) -> Result<Permit, Refusal> {
        self.limiter.bots.take(Some(address)).map_err(|full| {
            ErrorCode::RateLimited.because(match full {
                Full::Server => "Every bot on this server is busy. Try again in a minute.",
                Full::Address => "Your address is racing as many bots as it may. Try again in a minute.",
            })
        })
    }

    pub fn dealer(self: &Arc<Self>) -> Dealer {
        let services = self.clone();
        Box::new(move || (MatchId(services.chance.bytes()), Seed(services.chance.bytes())))
    }
}

pub fn too_many_requests() -> Refusal {
    ErrorCode::RateLimited.because("Too many requests from your address. Wait a moment.")
}

pub fn storage_failure() -> Refusal {
    ErrorCode::StorageFailed.because("The server cannot save just now; its disk may be full. Try again later.")
}

/// Passes on a query's own refusal. Any other cause is logged, and is not for strangers.
pub fn unreadable(error: anyhow::Error) -> Refusal {
    error.downcast().unwrap_or_else(|error| {
        tracing::error!("cannot read the database: {error}");
        ErrorCode::StorageFailed.because("The server cannot read its database.")
    })
}
