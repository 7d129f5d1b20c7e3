//! What every room and connection of one server shares.

use super::recorder::Recorder;
use crate::ops::{Chance, Config, Dodges, Limiter, Metrics, process};
use crate::room::Dealer;
use crate::store::Store;
use race2048_program::Clock;
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{ErrorCode, MatchId, Refusal};
use std::sync::Arc;

pub struct Services {
    pub config: Config,
    pub clock: Clock,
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
        let (clock, dodges) = (Clock::start(), Dodges::default());
        Ok((Arc::new(Self { config, clock, chance, limiter, dodges, metrics, store, recorder }), recording))
    }

    pub fn dealer(self: &Arc<Self>) -> Dealer {
        let services = self.clone();
        Box::new(move || (MatchId(services.chance.bytes()), Seed(services.chance.bytes())))
    }
}

pub fn storage_failure() -> Refusal {
    ErrorCode::StorageFailed.because("The server cannot save just now; its disk may be full. Try again later.")
}

/// Logs the cause, which is not for strangers.
#[expect(clippy::needless_pass_by_value, reason = "it is made for `map_err`")]
pub fn unreadable(error: anyhow::Error) -> Refusal {
    tracing::error!("cannot read the database: {error}");
    ErrorCode::StorageFailed.because("The server cannot read its database.")
}
