//! Sockets in, frames out.

pub mod addresses;
mod connection;
mod http;
pub(crate) mod listener;
mod session;

pub use session::Session;

use crate::host::Services;
use crate::lobby::Lobby;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::task::TaskTracker;

/// An address that is over a limit waits this long for its answer, or a loop of refusals would fill a core.
const PENALTY_TIME: Duration = Duration::from_secs(1);

/// What a request or a connection can reach.
pub struct Site {
    pub services: Arc<Services>,
    pub lobby: Arc<Lobby>,
    pub connections: TaskTracker,
}

impl Site {
    pub fn open(services: Arc<Services>) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self { lobby: Lobby::open(&services)?, services, connections: TaskTracker::new() }))
    }
}
