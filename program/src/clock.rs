//! The time, as rooms count it.

use race2048_shared::Millis;
use std::time::Duration;
use tokio::time::Instant;

/// Milliseconds since it was started.
#[derive(Clone, Copy, Debug)]
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn now(self) -> Millis {
        self.0.elapsed().as_millis() as Millis
    }

    pub fn instant(self, at: Millis) -> Instant {
        self.0 + Duration::from_millis(at)
    }

    /// Waits for `at`, or for ever.
    pub async fn sleep_until(self, at: Option<Millis>) {
        match at {
            Some(at) => tokio::time::sleep_until(self.instant(at)).await,
            None => std::future::pending().await,
        }
    }
}
