//! Starting and stopping.

use crate::host::{self, Services};
use crate::net::{Site, addresses, listener};
use crate::ops::{Chance, Config};
use crate::store::{Pruning, Store};
use crate::{governing, records};
use anyhow::Context;
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Replay;
use std::net::{IpAddr, SocketAddr};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::runtime::Builder;
use tokio::task::JoinHandle;

/// How long connections have to take their last frames.
const PARTING_TIME: Duration = Duration::from_millis(200);
const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

/// A running server. It stops when dropped; [`Server::stop`] also waits until everything is saved.
pub struct Server {
    address: SocketAddr,
    site: Arc<Site>,
    accepting: JoinHandle<()>,
    chores: JoinHandle<()>,
}

impl Server {
    /// Returns once every stored room is back.
    pub fn start(listener: TcpListener, config: Config) -> anyhow::Result<Self> {
        let address = listener.local_addr()?;
        let origin = config.public_url.clone().unwrap_or_else(|| addresses::from_network(address));
        let store = Store::open(&config.data_folder()?, &origin)?;
        let (services, recording) = Services::new(config, store, Chance::system())?;
        tracing::info!(most_connections = services.limiter.most_connections(), "starting");
        let (site, runtime) = (Site::open(services)?, Builder::new_current_thread().enable_time().build()?);
        std::thread::Builder::new().name("recorder".to_owned()).spawn(move || {
            // Without it a server would look alive and never announce another result.
            catch_unwind(AssertUnwindSafe(|| runtime.block_on(recording))).unwrap_or_else(|_| std::process::abort());
        })?;
        let (accepting, chores) = (listener::accept(listener, site.clone()), do_chores(site.clone()));
        Ok(Self { address, site, accepting: tokio::spawn(accepting), chores: tokio::spawn(chores) })
    }

    pub const fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether stopping now would interrupt someone's match.
    pub fn is_in_use(&self) -> bool {
        self.site.lobby.is_in_use()
    }

    /// For a tunnel that is started later: every visitor then arrives from its address.
    pub fn trust_proxy(&self, proxy: IpAddr) {
        self.site.services.limiter.proxies.write().push(proxy.into());
    }

    /// Stores a match from elsewhere, so that its players can be raced as ghosts.
    pub async fn import(&self, replay: &Replay) -> anyhow::Result<MatchId> {
        host::import(self.site.services.store.clone(), replay).await
    }

    pub async fn stop(mut self) -> anyhow::Result<()> {
        let saved = self.halt();
        let _ = (&mut self.accepting).await;
        let (saved, _) = tokio::join!(saved, tokio::time::timeout(PARTING_TIME, self.site.connections.wait()));
        saved.context("the latest moves could not be saved")
    }

    fn halt(&self) -> impl Future<Output = anyhow::Result<()>> + use<> {
        self.accepting.abort();
        self.chores.abort();
        self.site.lobby.stop();
        self.site.connections.close();
        self.site.services.recorder.stop()
    }
}

async fn do_chores(site: Arc<Site>) {
    let Services { clock, store, config, .. } = &*site.services;
    let pruning = async {
        while let Some(older_than_days) = config.prune_after_days {
            let (folder, pruning) = (store.folder().to_owned(), Pruning { older_than_days, departed: false });
            match async { tokio::task::spawn_blocking(move || governing::prune(&folder, pruning)).await? }.await {
                Ok(matches) => tracing::info!(matches, "pruned"),
                Err(error) => tracing::warn!("cannot prune: {error}"),
            }
            tokio::time::sleep(PRUNE_INTERVAL).await;
        }
    };
    tokio::join!(
        clock.watch_for_stalls(),
        site.lobby.watch_for_orders(),
        records::review_matches(store.clone()),
        pruning
    );
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.halt());
    }
}
