//! What every part of the server shares.

use crate::clock::Clock;
use crate::config::Config;
use crate::dodges::Dodges;
use crate::limits::Gates;
use crate::metrics::Metrics;
use crate::store::Store;

pub struct Services {
    pub config: Config,
    pub clock: Clock,
    pub gates: Gates,
    pub dodges: Dodges,
    pub metrics: Metrics,
    pub store: Store,
}
