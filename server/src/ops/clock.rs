//! The time, less any for which the server was frozen. Nobody could play then, so it counts against nobody.

use race2048_program::Clock;
use race2048_shared::Millis;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tokio::time::Instant;

const BEAT: Duration = Duration::from_secs(1);
/// A longer gap between two beats is a stall.
const LONGEST_GAP: Millis = 2500;

#[derive(Debug)]
pub struct PlayClock {
    real: Clock,
    stalled: AtomicU64,
    /// It stands here until the next beat, so it does not matter who wakes first after a stall.
    horizon: AtomicU64,
}

impl PlayClock {
    pub fn start() -> Self {
        Self { real: Clock::start(), stalled: 0.into(), horizon: Millis::MAX.into() }
    }

    pub fn now(&self) -> Millis {
        // In this order, a beat in between can only make it read the old horizon.
        let (horizon, stalled) = (self.horizon.load(Ordering::Acquire), self.stalled.load(Ordering::Acquire));
        horizon.min(self.real.now() - stalled)
    }

    /// After a stall it is too early, so whoever waits for it must look at the time again.
    pub fn instant(&self, at: Millis) -> Instant {
        self.real.instant(at + self.stalled.load(Ordering::Acquire))
    }

    /// Waits for `at`, or for ever.
    pub async fn sleep_until(&self, at: Option<Millis>) {
        self.real.sleep_until(at.map(|at| at + self.stalled.load(Ordering::Acquire))).await;
    }

    /// Stalls are noticed only while this is awaited.
    pub async fn watch_for_stalls(&self) {
        loop {
            let unchecked = self.real.now() - self.stalled.load(Ordering::Acquire);
            let stall = unchecked.saturating_sub(self.horizon.load(Ordering::Acquire));
            self.stalled.fetch_add(stall, Ordering::Release);
            self.horizon.store(unchecked - stall + LONGEST_GAP, Ordering::Release);
            if stall > 0 {
                tracing::warn!(ms = stall, "the server was stalled, and no clock counts that time");
            }
            tokio::time::sleep(BEAT).await;
        }
    }
}
