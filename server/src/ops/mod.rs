//! Settings, limits, metrics and the process.

pub mod batching;
pub(crate) mod chance;
pub mod config;
pub(crate) mod dodges;
pub(crate) mod limits;
pub(crate) mod metrics;
pub mod process;
