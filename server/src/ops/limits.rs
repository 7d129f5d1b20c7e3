//! How much one address, and everyone together, may take.

use crate::ops::Config;
use axum::http::HeaderMap;
use dashmap::DashMap;
use governor::clock::{Clock, DefaultClock};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota};
use ipnet::{IpNet, Ipv6Net};
use parking_lot::RwLock;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;

/// Kept back for the database, the logs and the runtime.
const RESERVED_FILES: usize = 32;
/// A browser opens a few sockets for the page beside its WebSocket.
const SOCKETS_PER_CONNECTION: usize = 4;

/// Whom limits are counted against. An IPv6 customer has a whole /64, so that is one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Net::new_assert(ip, 64).network().into(),
            ip @ IpAddr::V4(_) => ip,
        })
    }
}

pub fn is_among(networks: &[IpNet], ip: IpAddr) -> bool {
    networks.iter().any(|network| network.contains(&ip.to_canonical()))
}

/// The nearest hop that is not a trusted proxy. Anything further left could have been made up by the client.
pub fn client_ip(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").into_iter().rev();
    let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut ip = peer;
    while is_among(proxies, ip)
        && let Some(hop) = hops.next().and_then(|hop| str::from_utf8(hop).ok()?.trim().parse().ok())
    {
        ip = hop;
    }
    ip
}

/// Which limit was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Full {
    Server,
    Address,
}

/// Counts things that are held for a while.
pub struct Quantity {
    most: usize,
    most_each: usize,
    total: AtomicUsize,
    each: DashMap<Address, usize>,
}

/// One counted thing, until it is dropped.
pub struct Permit(Arc<Quantity>, Option<Address>);

impl Quantity {
    fn new(most: usize, most_each: usize) -> Arc<Self> {
        Arc::new(Self { most, most_each, total: AtomicUsize::new(0), each: DashMap::new() })
    }

    pub fn total(&self) -> usize {
        self.total.load(Ordering::Relaxed)
    }

    pub fn addresses(&self) -> usize {
        self.each.len()
    }

    /// With no address, it counts toward the total alone.
    pub fn take(self: &Arc<Self>, address: Option<Address>) -> Result<Permit, Full> {
        let permit = self.take_regardless(address);
        if self.total() > self.most {
            Err(Full::Server)
        } else if address.and_then(|address| self.each.get(&address)).is_some_and(|held| *held > self.most_each) {
            Err(Full::Address)
        } else {
            Ok(permit)
        }
    }

    pub fn take_regardless(self: &Arc<Self>, address: Option<Address>) -> Permit {
        self.total.fetch_add(1, Ordering::Relaxed);
        if let Some(address) = address {
            *self.each.entry(address).or_default() += 1;
        }
        Permit(self.clone(), address)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.total.fetch_sub(1, Ordering::Relaxed);
        if let Some(address) = &self.1 {
            self.0.each.remove_if_mut(address, |_, held| {
                *held -= 1;
                *held == 0
            });
        }
    }
}

/// A rate for one connection or seat.
pub struct Throttle(DefaultDirectRateLimiter);

impl Throttle {
    pub fn new(quota: Quota) -> Self {
        Self(DefaultDirectRateLimiter::direct(quota))
    }

    /// Counts one, or says how long until it could.
    pub fn pass(&self) -> Result<(), Duration> {
        self.0.check().map_err(|denied| denied.wait_time_from(DefaultClock::default().now()))
    }
}

pub struct Limiter {
    /// Whose `X-Forwarded-For` is believed.
    pub proxies: RwLock<Vec<IpNet>>,
    /// TCP connections of any kind.
    pub sockets: Arc<Quantity>,
    /// WebSockets that have said `hello`.
    pub connections: Arc<Quantity>,
    pub rooms: Arc<Quantity>,
    pub bots: Arc<Quantity>,
    /// Bots may search on half of the cores.
    pub searches: Semaphore,
    pub starts: DefaultKeyedRateLimiter<Address>,
    pub requests: DefaultKeyedRateLimiter<Address>,
    guesses: DefaultKeyedRateLimiter<Address>,
    /// Addresses that have guessed too often, and when they may try again.
    barred: DashMap<Address, Instant>,
}

impl Limiter {
    /// `files` is how many file descriptors the process may hold.
    pub fn new(config: &Config, files: usize) -> Self {
        let limits = config.limits();
        let sockets = files.saturating_sub(RESERVED_FILES);
        // The last tenth is for telling newcomers that the server is full, and for players who return.
        let connections = limits.max_connections.min(sockets - sockets / 10);
        // With few descriptors, one address must not be able to take them all.
        let each = limits.connections_per_address;
        let sockets_each = (sockets / 4)
            .clamp(each.saturating_add(each / 4 + 2), each.saturating_add(1).saturating_mul(SOCKETS_PER_CONNECTION));
        Self {
            proxies: RwLock::new(config.trust_proxy.clone()),
            sockets: Quantity::new(
                sockets.min(limits.max_connections.saturating_mul(SOCKETS_PER_CONNECTION)),
                sockets_each,
            ),
            connections: Quantity::new(connections, limits.connections_per_address),
            rooms: Quantity::new(limits.max_rooms, limits.rooms_per_address),
            bots: Quantity::new(limits.max_bots, usize::MAX),
            searches: Semaphore::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2))),
            starts: DefaultKeyedRateLimiter::keyed(limits.start_rate),
            requests: DefaultKeyedRateLimiter::keyed(limits.request_rate),
            guesses: DefaultKeyedRateLimiter::keyed(limits.guess_rate),
            barred: DashMap::new(),
        }
    }

    pub fn most_connections(&self) -> usize {
        self.connections.most
    }

    /// While barred, even a right code must be refused, or the refusal would tell which are wrong.
    pub fn may_guess(&self, address: Address) -> bool {
        self.barred.get(&address).is_none_or(|until| *until <= Instant::now())
    }

    pub fn count_wrong_guess(&self, address: Address) {
        if let Err(denied) = self.guesses.check_key(&address) {
            // The guess that went over was answered, so it is paid for with a second wait.
            let until = denied.earliest_possible() + denied.quota().replenish_interval();
            self.barred.insert(address, until);
        }
    }

    /// Forgets the addresses that have gone quiet.
    pub fn tidy(&self) {
        for limiter in [&self.starts, &self.requests, &self.guesses] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
        self.barred.retain(|_, until| *until > Instant::now());
    }
}
