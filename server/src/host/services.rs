//! What every part of the server shares.

use crate::ops::config::Config;
use crate::ops::dodges::Dodges;
use crate::ops::limits::Limiter;
use crate::ops::metrics::Metrics;
use crate::store::Store;
use race2048_program::Clock;

pub struct Services {
    pub config: Config,
    pub clock: Clock,
    pub limiter: Limiter,
    pub dodges: Dodges,
    pub metrics: Metrics,
    pub store: Store,
}
