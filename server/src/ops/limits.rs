//! How much one address, and everyone together, may take.

use super::Config;
use super::sockets::Sockets;
use super::turns::Turns;
use axum::http::HeaderMap;
use dashmap::DashMap;
use governor::clock::{Clock, DefaultClock};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota};
use ipnet::{IpNet, Ipv6Net};
use parking_lot::RwLock;
use race2048_shared::protocol::{PlayerId, RoomCode};
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;

/// Kept back for the database, the logs and the runtime.
const RESERVED_FILES: usize = 32;
/// A browser opens a few sockets for the page beside its WebSocket.
const SOCKETS_PER_CONNECTION: usize = 4;

/// Anything smaller is covered by the count of sockets or rooms.
const LEAST_HELD_BYTES: usize = 32 << 10;
/// How often a seated player may return past the limits of their address.
const RETURN_RATE: Quota = Quota::per_second(NonZeroU32::new(2).unwrap()).allow_burst(NonZeroU32::new(60).unwrap());
/// How often the same wrong code counts again.
const REPEAT_RATE: Quota = Quota::per_hour(NonZeroU32::new(6).unwrap()).allow_burst(NonZeroU32::MIN);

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

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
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
        && let Some(hop) = hops.next().and_then(|hop| ip_of(str::from_utf8(hop).ok()?.trim()))
    {
        ip = hop;
    }
    ip
}

/// Some proxies add the port.
fn ip_of(hop: &str) -> Option<IpAddr> {
    hop.parse::<SocketAddr>().map(|socket| socket.ip()).or_else(|_| hop.trim_matches(['[', ']']).parse()).ok()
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

/// So many counted things, until it is dropped.
pub struct Permit(Arc<Quantity>, Option<Address>, usize);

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
        self.within_limits(self.take_regardless(address))
    }

    pub fn take_regardless(self: &Arc<Self>, address: Option<Address>) -> Permit {
        self.add(address, 1)
    }

    fn within_limits(&self, permit: Permit) -> Result<Permit, Full> {
        if self.total() > self.most {
            Err(Full::Server)
        } else if permit.1.and_then(|address| self.each.get(&address)).is_some_and(|held| *held > self.most_each) {
            Err(Full::Address)
        } else {
            Ok(permit)
        }
    }

    fn add(self: &Arc<Self>, address: Option<Address>, amount: usize) -> Permit {
        self.total.fetch_add(amount, Ordering::Relaxed);
        if let Some(address) = address {
            *self.each.entry(address).or_default() += amount;
        }
        Permit(self.clone(), address, amount)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.total.fetch_sub(self.2, Ordering::Relaxed);
        if let Some(address) = &self.1 {
            self.0.each.remove_if_mut(address, |_, held| {
                *held -= self.2;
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
        self.pass_many(NonZeroU32::MIN)
    }

    /// More than a whole burst counts as one burst.
    pub fn pass_many(&self, count: NonZeroU32) -> Result<(), Duration> {
        match self.0.check_n(count) {
            Ok(checked) => checked.map_err(|denied| denied.wait_time_from(DefaultClock::default().now())),
            Err(burst) => self.pass_many(NonZeroU32::new(burst.0).unwrap_or(NonZeroU32::MIN)),
        }
    }
}

pub struct Limiter {
    /// Whose `X-Forwarded-For` is believed.
    pub proxies: RwLock<Vec<IpNet>>,
    /// TCP connections of any kind.
    pub sockets: Sockets,
    /// WebSockets that have said `hello`.
    pub connections: Arc<Quantity>,
    pub rooms: Arc<Quantity>,
    pub bots: Arc<Quantity>,
    held_bytes: Arc<Quantity>,
    pub turns: Turns,
    /// Bots may search on half of the cores.
    pub searches: Semaphore,
    pub starts: DefaultKeyedRateLimiter<Address>,
    pub requests: DefaultKeyedRateLimiter<Address>,
    pub pages: DefaultKeyedRateLimiter<Address>,
    pub returns: DefaultKeyedRateLimiter<PlayerId>,
    guesses: DefaultKeyedRateLimiter<Address>,
    repeats: DefaultKeyedRateLimiter<(Address, RoomCode)>,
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
            sockets: Sockets::new(Quantity::new(
                sockets.min(limits.max_connections.saturating_mul(SOCKETS_PER_CONNECTION)),
                sockets_each,
            )),
            connections: Quantity::new(connections, limits.connections_per_address),
            rooms: Quantity::new(limits.max_rooms, limits.rooms_per_address),
            bots: Quantity::new(limits.max_bots, limits.bots_per_address),
            held_bytes: Quantity::new(
                limits.max_held_mib.saturating_mul(1 << 20),
                limits.held_mib_per_address.saturating_mul(1 << 20),
            ),
            turns: Turns::new(limits.work_rate),
            searches: Semaphore::new(std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2))),
            starts: DefaultKeyedRateLimiter::keyed(limits.start_rate),
            requests: DefaultKeyedRateLimiter::keyed(limits.request_rate),
            guesses: DefaultKeyedRateLimiter::keyed(limits.guess_rate),
            pages: DefaultKeyedRateLimiter::keyed(limits.page_rate),
            returns: DefaultKeyedRateLimiter::keyed(RETURN_RATE),
            repeats: DefaultKeyedRateLimiter::keyed(REPEAT_RATE),
            barred: DashMap::new(),
        }
    }

    pub fn most_connections(&self) -> usize {
        self.connections.most
    }

    /// For memory that the address can keep in use for as long as it likes.
    pub fn hold(&self, address: Address, bytes: usize) -> Result<Option<Permit>, Full> {
        let take = || self.held_bytes.within_limits(self.held_bytes.add(Some(address), bytes));
        (bytes >= LEAST_HELD_BYTES).then(take).transpose()
    }

    /// While barred, even a right code must be refused, or the refusal would tell which are wrong.
    pub fn may_guess(&self, address: Address) -> bool {
        self.barred.get(&address).is_none_or(|until| *until <= Instant::now())
    }

    /// Trying one dead code again and again, as a program may, learns nothing and so counts once.
    pub fn count_wrong_guess(&self, address: Address, code: RoomCode) {
        if self.repeats.check_key(&(address, code)).is_ok()
            && let Err(denied) = self.guesses.check_key(&address)
        {
            // The guess that went over was answered, so it is paid for with a second wait.
            let until = denied.earliest_possible() + denied.quota().replenish_interval();
            self.barred.insert(address, until);
        }
    }

    /// Forgets the addresses that have gone quiet.
    pub fn tidy(&self) {
        for limiter in [&self.starts, &self.requests, &self.pages, &self.guesses] {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
        self.returns.retain_recent();
        self.repeats.retain_recent();
        self.sockets.tidy();
        self.turns.tidy();
        self.barred.retain(|_, until| *until > Instant::now());
    }
}
