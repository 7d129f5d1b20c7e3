//! Settings, limits, metrics and the process.

mod chance;
mod config;
mod dodges;
mod limits;
mod metrics;
pub mod process;

pub use chance::Chance;
pub use config::Config;
pub use dodges::{Dodge, Dodges};
pub use limits::{Address, Full, Limiter, Permit, Throttle, client_ip, is_among};
pub use metrics::{Count, Metrics};
