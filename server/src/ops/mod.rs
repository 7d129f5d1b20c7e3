//! Settings, limits, metrics and the process.

mod chance;
mod clock;
mod config;
mod dodges;
mod limits;
mod metrics;
pub mod process;
mod sockets;
pub mod spelling;
mod turns;

pub use chance::Chance;
pub use clock::PlayClock;
pub use config::Config;
pub use dodges::{Dodge, Dodges};
pub use limits::{Address, Full, Limiter, Permit, Throttle, client_ip, is_among};
pub use metrics::{Count, Metrics};
pub use sockets::OpenSocket;
pub use turns::Turn;
