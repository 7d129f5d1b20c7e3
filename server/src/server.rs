//! Starting and stopping.

use crate::host::services::Services;
use crate::lobby::Lobby;
use crate::net::{addresses, listener};
use crate::ops::config::Config;
use crate::ops::dodges::Dodges;
use crate::ops::limits::Limiter;
use crate::ops::metrics::Metrics;
use crate::ops::process;
use crate::records;
use crate::store::Store;
use anyhow::Context;
use race2048_program::Clock;
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Replay;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// How long connections have to take their last frames.
const PARTING_TIME: Duration = Duration::from_millis(200);

/// A running server. It stops when dropped; [`Server::stop`] also waits until everything is saved.
pub struct Server {
    address: SocketAddr,
    pub(crate) lobby: Arc<Lobby>,
    accepting: JoinHandle<()>,
    reviewing: JoinHandle<()>,
}

impl Server {
    /// Returns once every stored room is back.
    pub fn start(listener: TcpListener, config: Config) -> anyhow::Result<Self> {
        let (address, metrics) = (listener.local_addr()?, Metrics::new());
        let limiter = Limiter::new(&config, process::claim_files());
        let origin = config.public_url.clone().unwrap_or_else(|| addresses::from_network(address));
        let (store, stored) = Store::open(&config.data_folder()?, &origin, metrics.clone())?;
        tracing::info!(most_connections = limiter.most_connections(), "starting");
        let services =
            Arc::new(Services { config, clock: Clock::start(), limiter, dodges: Dodges::default(), metrics, store });
        let lobby = Lobby::open(services.clone(), stored)?;
        let reviewing = tokio::spawn(async move { records::review_matches(&services.store).await });
        Ok(Self { address, accepting: tokio::spawn(listener::accept(listener, lobby.clone())), reviewing, lobby })
    }

    pub const fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether stopping now would interrupt someone's match.
    pub fn is_in_use(&self) -> bool {
        self.lobby.is_in_use()
    }

    /// For a tunnel that is started later: every visitor then arrives from its address.
    pub fn trust_proxy(&self, proxy: IpAddr) {
        self.lobby.services.limiter.proxies.write().push(proxy.into());
    }

    /// Stores a match from elsewhere, so that its players can be raced as ghosts.
    pub async fn import(&self, replay: &Replay) -> anyhow::Result<MatchId> {
        self.lobby.services.store.import(replay).await
    }

    pub async fn stop(mut self) -> anyhow::Result<()> {
        let saved = self.halt();
        let _ = (&mut self.accepting).await;
        let (saved, _) = tokio::join!(saved, tokio::time::timeout(PARTING_TIME, self.lobby.connections.wait()));
        saved.context("the latest moves could not be saved")
    }

    fn halt(&self) -> impl Future<Output = anyhow::Result<()>> + use<> {
        self.accepting.abort();
        self.reviewing.abort();
        self.lobby.stop();
        self.lobby.services.store.close()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.halt());
    }
}
