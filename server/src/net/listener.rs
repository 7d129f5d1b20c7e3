//! Accepting sockets and speaking HTTP on them.

use crate::net::http::{self, Caller};
use crate::net::{Site, addresses};
use crate::ops::{OpenSocket, client_ip, is_among};
use anyhow::anyhow;
use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{MissedTickBehavior, timeout};

/// Deep enough for everyone to return at once after a restart.
const BACKLOG: u32 = 8192;
/// After this an HTTP connection takes no more requests, and has as long again to read its last response.
const HTTP_LIFETIME: Duration = Duration::from_secs(60);
/// Kept in the kernel for a reader that has stalled.
const SEND_BUFFER_BYTES: usize = 32 << 10;
const LONGEST_STALL: Duration = Duration::from_secs(15);
const TIDY_INTERVAL: Duration = Duration::from_secs(60);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

pub fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    ensure_loopback_is_free(address)
        .and_then(|()| bound(address)?.listen(BACKLOG))
        .map_err(|error| anyhow!("cannot listen on {address} ({}); choose another with --listen", error.kind()))
}

/// macOS and Windows let a server take a port on every interface while another program has it on loopback. That
/// program would then get this machine's own players.
fn ensure_loopback_is_free(address: SocketAddr) -> io::Result<()> {
    match bound(addresses::near_end(address)) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        _ => Ok(()),
    }
}

fn bound(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let a second server take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    Ok(socket)
}

pub async fn accept(listener: TcpListener, site: Arc<Site>) {
    let (router, services) = (http::router(site.clone()), &site.services);
    let mut tidying = tokio::time::interval(TIDY_INTERVAL);
    tidying.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = tidying.tick() => {
                services.limiter.tidy();
                services.dodges.tidy(services.clock.now());
                continue;
            }
        };
        match accepted {
            Ok((stream, peer)) => {
                // A proxy's sockets belong to many people, who are counted once they say who they are.
                let address = (!is_among(&services.limiter.proxies.read(), peer.ip())).then(|| peer.ip().into());
                if let Some(socket) = services.admit_socket(address) {
                    let task = tokio::spawn(serve(stream, peer.ip(), socket.clone(), router.clone(), site.clone()));
                    socket.served_by(task.abort_handle());
                }
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// Has the kernel end a connection whose reader takes nothing for so long. Elsewhere [`HTTP_LIFETIME`] does.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn limit_stalls(stream: &TcpStream, longest: Option<Duration>) {
    #[cfg(target_os = "linux")]
    let _ = SockRef::from(stream).set_tcp_user_timeout(longest);
}

async fn serve(stream: TcpStream, peer: IpAddr, socket: Arc<OpenSocket>, router: Router, site: Arc<Site>) {
    // Nagle's algorithm would hold a move back until the last one is acknowledged.
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
    limit_stalls(&stream, Some(LONGEST_STALL));
    let (config, router) = (&site.services.config, TowerToHyperService::new(router));
    let service = service_fn(|mut request| {
        let address = client_ip(peer, request.headers(), &site.services.limiter.proxies.read()).into();
        request.extensions_mut().insert(Caller { address, peer, socket: socket.clone() });
        router.call(request)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(Duration::from_secs(config.header_time_s.into()))
            .max_buf_size(16 << 10)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
    );
    if timeout(HTTP_LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(HTTP_LIFETIME, connection).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_port_that_is_taken_on_loopback_is_not_free_for_every_interface() {
        let other = bind(([127, 0, 0, 1], 0).into()).unwrap();
        let everywhere = |port| ensure_loopback_is_free(([0, 0, 0, 0], port).into()).map_err(|error| error.kind());
        assert_eq!(everywhere(other.local_addr().unwrap().port()), Err(io::ErrorKind::AddrInUse));
        assert_eq!(everywhere(0), Ok(()));
    }
}
