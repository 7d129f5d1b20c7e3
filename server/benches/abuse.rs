//! 100 matches, each from an address of its own, while one address does its worst for a minute (or `ABUSE_SECONDS`).
//! Every limit is the default. Linux only. Words after `--` choose among the abuses. Fails if a target is missed.

use futures::StreamExt;
use race2048_shared::engine::Dir;
use race2048_tests::{Process, Wire, longest_game, shortest_game, store_longest_match};
use serde_json::{Value, json};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};

const MATCHES: u8 = 100;
const ABUSER: Ipv4Addr = Ipv4Addr::new(127, 0, 2, 1);
const MOST_DELAY: Duration = Duration::from_millis(20);
const MOST_RETURN_TIME: Duration = Duration::from_millis(250);
const MOST_GROWTH_MIB: f64 = 50.0;

#[derive(Clone, Copy, Debug)]
enum Abuse {
    Nothing,
    Fetching,
    NeverReading,
    Ghosts,
    FinishingGhosts,
    Bots,
    Fragments,
    Pings,
    Reconnecting,
    BestTimes,
}

#[derive(Clone)]
struct Target {
    server: SocketAddr,
    replay: String,
}

async fn dial(from: Ipv4Addr, server: SocketAddr) -> Option<TcpStream> {
    let socket = TcpSocket::new_v4().ok()?;
    socket.bind((from, 0).into()).ok()?;
    socket.connect(server).await.ok()
}

/// `None` unless its `hello`, with these fields, is welcomed.
async fn visit(from: Ipv4Addr, server: SocketAddr, mut hello: Value) -> Option<Wire> {
    let mut wire = Wire::over(dial(from, server).await?, &[]).await?;
    (hello["type"], hello["protocol"]) = (json!("hello"), json!(1));
    wire.welcome = ask(&mut wire, hello).await.filter(|answer| answer["type"] == "welcome")?;
    Some(wire)
}

async fn ask(wire: &mut Wire, message: Value) -> Option<Value> {
    wire.try_send(message).await?;
    wire.receive().await.ok()
}

impl Abuse {
    /// How many go at once, and the least time from one's start to its next. Each asks for all that is allowed, or more.
    const fn crowd(self) -> (usize, u64) {
        match self {
            Self::Nothing => (0, 1),
            Self::Fetching => (120, 2400),
            Self::NeverReading => (580, 12_000),
            Self::Ghosts | Self::FinishingGhosts | Self::Bots | Self::BestTimes => (20, 400),
            Self::Fragments | Self::Pings => (150, 3000),
            Self::Reconnecting => (100, 500),
        }
    }

    async fn commit(self, Target { server, replay }: &Target) -> Option<()> {
        let fresh = || visit(ABUSER, *server, json!({"name": "eve"}));
        let create = |opponent, target| json!({"type": "create", "opponent": opponent, "rules": {"target": target, "countdown_s": 0}});
        match self {
            Self::Nothing => {}
            Self::Fetching | Self::NeverReading => {
                let mut stream = dial(ABUSER, *server).await?;
                stream.write_all(format!("GET /api/matches/{replay} HTTP/1.0\r\n\r\n").as_bytes()).await.ok()?;
                match self {
                    Self::Fetching => drop(tokio::io::copy(&mut stream, &mut tokio::io::sink()).await),
                    _ => sleep(Duration::from_secs(12)).await,
                }
            }
            Self::Ghosts => drop(ask(&mut fresh().await?, create(json!({"ghost": replay}), 2048)).await),
            Self::FinishingGhosts => {
                let mut wire = fresh().await?;
                ask(&mut wire, create(json!({"ghost": replay}), 2048))
                    .await
                    .filter(|answer| answer["type"] == "match")?;
                wire.play(&QUICK_DEADLOCK).await;
                while wire.socket.next().await?.ok()?.to_text().is_ok_and(|text| !text.contains(r#""over""#)) {}
                wire.send(json!({"type": "leave"})).await;
            }
            Self::Bots => drop(ask(&mut fresh().await?, create(json!({"bot": 8}), 65536)).await),
            Self::Fragments | Self::Pings => {
                let empty = |first_byte| [first_byte, 0x80, 0, 0, 0, 0];
                let frames = match self {
                    Self::Pings => empty(0x89).repeat(1000),
                    _ => [&empty(0x01)[..], &empty(0x00).repeat(10_000), &empty(0x80)].concat(),
                };
                let mut wire = fresh().await?;
                let (mut reader, mut writer) = wire.socket.get_mut().split();
                let flood = async { while writer.write_all(&frames).await.is_ok() {} };
                let drain = async { while reader.read(&mut [0; 4096]).await.is_ok_and(|length| length > 0) {} };
                let _ = timeout(Duration::from_secs(3), futures::future::join(flood, drain)).await;
            }
            Self::Reconnecting => drop(ask(&mut fresh().await?, json!({"type": "join", "code": "000000"})).await),
            Self::BestTimes => {
                let mut wire = fresh().await?;
                ask(&mut wire, create(json!({"bot": 1}), 8)).await.filter(|answer| answer["type"] == "match")?;
                wire.play(&"LDRU".repeat(5)).await;
                wire.until(|message| message["type"] == "over").await;
                wire.send(json!({"type": "leave"})).await;
            }
        }
        Some(())
    }
}

/// Five moves a second each, and now and then a reconnection. Returns the times of both.
async fn play(number: u8, server: SocketAddr, length: Duration) -> [Vec<Duration>; 2] {
    let (from, end) = (Ipv4Addr::new(127, 0, 1, number), Instant::now() + length);
    let join = async |name| visit(from, server, json!({"name": name})).await.unwrap();
    let mut seats = [join("ada").await, join("bo").await];
    let create = json!({"type": "create", "rules": {"size": 6, "target": 65536, "countdown_s": 0}});
    let code = seats[0].ask(create, "room").await["code"].clone();
    seats[1].ask(json!({"type": "join", "code": code}), "match").await;
    sleep(Duration::from_millis(number.into())).await;
    let (mut beat, mut delays, mut returns) = (interval(Duration::from_millis(100)), vec![], vec![]);
    for turn in (usize::from(number)..).take_while(|_| Instant::now() < end) {
        beat.tick().await;
        let (seat, start) = (turn % 2, Instant::now());
        seats[seat].play(&"LDRU"[turn / 2 % 4..][..1]).await;
        let seq = seats[seat].seq;
        seats[1 - seat].sees(seat, seq).await;
        delays.push(start.elapsed());
        if turn % 101 == 0 {
            let start = Instant::now();
            let mut again = visit(from, server, seats[seat].identity()).await.expect("a player was kept out");
            again.sees(seat, seq).await;
            returns.push(start.elapsed());
            seats[seat] = Wire { seq, ..again };
        }
    }
    [delays, returns]
}

/// The server's peak, and what the kernel holds for it to send.
fn memory_mib(server: &Process) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    let (sockets, port) =
        (std::fs::read_to_string("/proc/net/tcp").unwrap(), format!(":{:04X}", server.address.port()));
    let queued = sockets.lines().filter_map(|line| {
        let fields: Vec<_> = line.split_whitespace().collect();
        u32::from_str_radix(fields[4].split(':').next()?, 16).ok().filter(|_| fields[1].ends_with(&port))
    });
    (peak.unwrap() + queued.map(f64::from).sum::<f64>() / 1024.0) / 1024.0
}

static QUICK_DEADLOCK: LazyLock<String> = LazyLock::new(shortest_game);
static LONGEST: LazyLock<Vec<Dir>> = LazyLock::new(longest_game);

async fn run(abuse: Abuse, is_longest: bool, length: Duration) -> bool {
    let server = Process::start(&[env!("CARGO_BIN_EXE_race2048-server")]);
    let replay = if is_longest {
        store_longest_match(server.address, &server.folder.path().join("data"), &LONGEST).await
    } else {
        let mut pair = race2048_tests::Pair::start(server.address, json!({"size": 6}), "usual").await;
        pair.seats[0].play(&"LDRU".repeat(15)).await;
        pair.seats[0].ask(json!({"type": "resign"}), "over").await;
        pair.info["id"].as_str().unwrap().to_owned()
    };
    let (target, before) = (Target { server: server.address, replay }, memory_mib(&server));
    let matches: JoinSet<_> = (1..=MATCHES).map(|number| play(number, server.address, length)).collect();
    let (crowd, period) = abuse.crowd();
    let abuser = |target: Target| async move {
        loop {
            tokio::join!(abuse.commit(&target), sleep(Duration::from_millis(period)));
        }
    };
    // A runtime of its own, so that its work does not count as the players' delay.
    let abusers = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    (0..crowd).for_each(|_| drop(abusers.spawn(abuser(target.clone()))));
    let mut most = before;
    for _ in 0..10 {
        sleep(length / 10).await;
        most = tokio::task::block_in_place(|| memory_mib(&server)).max(most);
    }
    let results = matches.join_all().await;
    abusers.shutdown_background();
    let [delays, returns] = [0, 1].map(|kind| {
        let mut times: Vec<_> = results.iter().flat_map(|result| result[kind].clone()).collect();
        times.sort_unstable();
        times
    });
    let (p99, slowest, growth) = (delays[delays.len() * 99 / 100], returns[returns.len() - 1], most - before);
    let name = format!("{abuse:?}{}", if is_longest { ", longest" } else { "" });
    println!(
        "{name:25} p99 {p99:7.2?}; slowest of {} reconnections {slowest:7.1?}; memory +{growth:.0} MiB",
        returns.len()
    );
    p99 < MOST_DELAY && slowest < MOST_RETURN_TIME && growth < MOST_GROWTH_MIB
}

#[tokio::main]
async fn main() {
    use Abuse::{
        BestTimes, Bots, Fetching, FinishingGhosts, Fragments, Ghosts, NeverReading, Nothing, Pings, Reconnecting,
    };
    let length = Duration::from_secs(std::env::var("ABUSE_SECONDS").map_or(60, |seconds| seconds.parse().unwrap()));
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let usual =
        [Nothing, Fetching, NeverReading, Bots, Fragments, Pings, Reconnecting, BestTimes].map(|abuse| (abuse, false));
    let mut is_met = true;
    for (abuse, is_longest) in
        usual.into_iter().chain([Fetching, NeverReading, Ghosts, FinishingGhosts].map(|abuse| (abuse, true)))
    {
        if words.is_empty() || words.contains(&format!("{abuse:?}")) {
            is_met &= run(abuse, is_longest, length).await;
        }
    }
    assert!(is_met, "a target was missed");
}
