//! What the tests share: a server on a free port, and a client that speaks literal JSON.

mod longest;
mod process;
mod proxy;
mod wire;

pub use longest::{longest_game, shortest_game, store_longest_match};
pub use process::Process;
pub use proxy::Proxy;
pub use wire::{Wire, solver};

use race2048_server::{Config, Server, bind};
use serde_json::{Value, json};
use std::net::SocketAddr;
use std::time::Duration;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// Long enough for a busy machine. No passing test waits for it.
pub const PATIENCE: Duration = Duration::from_secs(30);
pub const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 0);

pub struct TestServer {
    pub server: Server,
    pub data: TempDir,
}

/// Two players whose match has just begun.
pub struct Pair {
    pub seats: [Wire; 2],
    pub code: Value,
    /// What seat 0 was sent.
    pub info: Value,
    pub opening: Value,
}

impl TestServer {
    /// `flags` are those of `race2048-server`.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), flags)
    }

    pub fn start_in(data: TempDir, flags: &[&str]) -> Self {
        let mut config = Config::from_flags(flags).unwrap();
        config.data = Some(data.path().to_owned());
        Self { server: Server::start(bind(ANY_PORT).unwrap(), config).unwrap(), data }
    }

    /// Stops cleanly and starts again on the same folder, on a new port.
    pub async fn restart(self, flags: &[&str]) -> Self {
        self.server.stop().await.unwrap();
        Self::start_in(self.data, flags)
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    pub async fn player(&self, name: &str) -> Wire {
        Wire::hello(self.address(), json!({"name": name})).await
    }

    pub async fn pair(&self, rules: Value) -> Pair {
        Pair::start(self.address(), rules, "tests").await
    }
}

impl Pair {
    pub async fn start(address: SocketAddr, mut rules: Value, seed: &str) -> Self {
        let mut host = Wire::hello(address, json!({"name": "ada"})).await;
        let mut guest = Wire::hello(address, json!({"name": "bo"})).await;
        rules["countdown_s"] = json!(0);
        let code = host.ask(json!({"type": "create", "rules": rules, "seed": seed}), "room").await["code"].clone();
        guest.ask(json!({"type": "join", "code": code}), "match").await;
        guest.expect("state").await;
        let (info, opening) = (host.expect("match").await, host.expect("state").await);
        Self { seats: [host, guest], code, info, opening }
    }
}

/// The status and the body. `headers` are whole lines.
pub async fn http_get(address: SocketAddr, path: &str, headers: &str) -> (u16, String) {
    http("GET", address, path, headers).await
}

pub async fn http(method: &str, address: SocketAddr, path: &str, headers: &str) -> (u16, String) {
    let response = exchange(method, address, path, headers).await;
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}

pub async fn http_head(address: SocketAddr, path: &str, headers: &str) -> String {
    exchange("HEAD", address, path, headers).await
}

async fn exchange(method: &str, address: SocketAddr, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(format!("{method} {path} HTTP/1.0\r\n{headers}Host: {address}\r\n\r\n").as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

pub async fn http_json(address: SocketAddr, path: &str) -> Value {
    let (status, body) = http_get(address, path, "").await;
    assert_eq!(status, 200, "{path}: {body}");
    body.parse().unwrap()
}

/// One figure from `/metrics`, named without its prefix.
pub async fn metric(address: SocketAddr, name: &str) -> u64 {
    let (_, body) = http_get(address, "/metrics", "").await;
    let value = body.lines().find_map(|line| line.strip_prefix(&format!("race2048_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {body}")).parse().unwrap()
}

/// Whether the server holds nothing for anyone. The one socket is this request's.
pub async fn is_empty(address: SocketAddr) -> bool {
    let mut held = metric(address, "sockets").await - 1;
    for name in ["connections", "addresses", "queued", "seats", "rooms", "bots", "live_matches", "spectators"] {
        held += metric(address, name).await;
    }
    held == 0
}

/// Asks until `condition` holds.
pub async fn eventually(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let poll = async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(PATIENCE, poll).await.unwrap_or_else(|_| panic!("never happened: {what}"));
}
