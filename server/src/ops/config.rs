//! What an operator can set.

use anyhow::{Context, anyhow};
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use clap::{Args, Parser};
use etcetera::BaseStrategy;
use governor::Quota;
use ipnet::IpNet;
use race2048_program::command_line;
use race2048_shared::protocol::Origin;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug, Parser)]
pub struct Config {
    /// The folder for the database [default: race2048/server in the platform's data folder]
    #[arg(long, global = true, env = "RACE2048_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,

    /// Seconds that a disconnected player has to return to a match
    #[arg(long, env = "RACE2048_GRACE_S", value_name = "N", default_value_t = 60)]
    pub grace_s: u32,

    /// Seconds that a room waits for a disconnected host or friend, or for a player who missed the result
    #[arg(long, env = "RACE2048_EMPTY_ROOM_S", value_name = "N", default_value_t = 600)]
    pub empty_room_s: u32,

    /// Seconds to send a request's headers, and then again to say hello
    #[arg(long, env = "RACE2048_HEADER_TIME_S", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub header_time_s: u32,

    /// Seconds of silence after which a player in a match counts as disconnected; five times this for others
    #[arg(long, env = "RACE2048_SILENCE_S", value_name = "N", default_value_t = 12)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub silence_s: u32,

    /// The address to put in links, if players come through a proxy
    #[arg(long, env = "RACE2048_PUBLIC_URL", value_name = "URL", value_parser = Origin::without_path)]
    pub public_url: Option<Origin>,

    /// Believe X-Forwarded-For from these addresses or networks, and from no others
    #[arg(long, env = "RACE2048_TRUST_PROXY", value_name = "ADDR", value_delimiter = ',', value_parser = network)]
    pub trust_proxy: Vec<IpNet>,

    /// Serve /metrics to whoever sends this bearer token [default: to this machine, and not through a proxy]
    #[arg(long, env = "RACE2048_METRICS_TOKEN", value_name = "TEXT", hide_env_values = true)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub metrics_token: Option<String>,

    /// Run `prune` at the start and every hour, for matches so many days old [default: delete nothing]
    #[arg(long, env = "RACE2048_PRUNE_AFTER_DAYS", value_name = "N")]
    pub prune_after_days: Option<u32>,

    #[command(flatten)]
    limits: Limits,

    /// Lift every limit on rates and counts, for load tests
    #[arg(long, env = "RACE2048_UNLIMITED", value_parser = BoolishValueParser::new())]
    unlimited: bool,
}

#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "Limits (a RATE is PER_SECOND:BURST)")]
pub struct Limits {
    /// Players and spectators in all. Someone who returns to a seat is let in regardless
    #[arg(long, env = "RACE2048_MAX_CONNECTIONS", value_name = "N", default_value_t = 20_000)]
    pub max_connections: usize,

    /// Players and spectators from one address
    #[arg(long, env = "RACE2048_CONNECTIONS_PER_ADDRESS", value_name = "N", default_value_t = 150)]
    pub connections_per_address: usize,

    /// Rooms and places in the queue, in all
    #[arg(long, env = "RACE2048_MAX_ROOMS", value_name = "N", default_value_t = 20_000)]
    pub max_rooms: usize,

    /// Rooms and places in the queue for one address
    #[arg(long, env = "RACE2048_ROOMS_PER_ADDRESS", value_name = "N", default_value_t = 150)]
    pub rooms_per_address: usize,

    /// Spectators in one room
    #[arg(long, env = "RACE2048_MAX_SPECTATORS", value_name = "N", default_value_t = 5000)]
    pub max_spectators: u32,

    /// Matches against a bot, in all
    #[arg(long, env = "RACE2048_MAX_BOTS", value_name = "N", default_value_t = 200)]
    pub max_bots: usize,

    /// Matches against a bot for one address
    #[arg(long, env = "RACE2048_BOTS_PER_ADDRESS", value_name = "N", default_value_t = 64)]
    pub bots_per_address: usize,

    /// Memory for large answers that are on their way, and for long ghosts, in all
    #[arg(long, env = "RACE2048_MAX_HELD_MIB", value_name = "N", default_value_t = 256)]
    pub max_held_mib: usize,

    /// The same for one address
    #[arg(long, env = "RACE2048_HELD_MIB_PER_ADDRESS", value_name = "N", default_value_t = 8)]
    pub held_mib_per_address: usize,

    /// Milliseconds of reading lists, histories and replays for one address; more wait their turn
    #[arg(long, env = "RACE2048_WORK_RATE", value_name = "RATE", default_value = "100:2000", value_parser = rate)]
    pub work_rate: Quota,

    /// Requests for pages and their files from one address; more wait a second
    #[arg(long, env = "RACE2048_PAGE_RATE", value_name = "RATE", default_value = "200:3000", value_parser = rate)]
    pub page_rate: Quota,

    /// Wrong room codes from one address
    #[arg(long, env = "RACE2048_GUESS_RATE", value_name = "RATE", default_value = "0.2:60", value_parser = rate)]
    pub guess_rate: Quota,

    /// Requests to create, join, queue, rematch or rename from one address
    #[arg(long, env = "RACE2048_START_RATE", value_name = "RATE", default_value = "3:300", value_parser = rate)]
    pub start_rate: Quota,

    /// New WebSockets and API requests from one address
    #[arg(long, env = "RACE2048_REQUEST_RATE", value_name = "RATE", default_value = "50:600", value_parser = rate)]
    pub request_rate: Quota,

    /// Messages other than moves on one connection; more are refused
    #[arg(long, env = "RACE2048_MESSAGE_RATE", value_name = "RATE", default_value = "10:100", value_parser = rate)]
    pub message_rate: Quota,

    /// Frames on one connection, with one more counted for each 128 bytes; more wait their turn
    #[arg(long, env = "RACE2048_FRAME_RATE", value_name = "RATE", default_value = "100:300", value_parser = rate)]
    pub frame_rate: Quota,

    /// Moves for one seat; more wait their turn
    #[arg(long, env = "RACE2048_INPUT_RATE", value_name = "RATE", default_value = "30:60", value_parser = rate)]
    pub input_rate: Quota,
}

impl Limits {
    /// Out of reach rather than switched off, so that a load test runs the same code as a real server.
    const OUT_OF_REACH: Self = {
        let rate = Quota::per_second(NonZeroU32::new(1_000_000_000).unwrap());
        Self {
            max_connections: usize::MAX,
            connections_per_address: usize::MAX,
            max_rooms: usize::MAX,
            rooms_per_address: usize::MAX,
            max_spectators: u32::MAX,
            max_bots: usize::MAX,
            bots_per_address: usize::MAX,
            max_held_mib: usize::MAX,
            held_mib_per_address: usize::MAX,
            work_rate: rate,
            page_rate: rate,
            guess_rate: rate,
            start_rate: rate,
            request_rate: rate,
            message_rate: rate,
            frame_rate: rate,
            input_rate: rate,
        }
    };
}

impl Config {
    /// What `race2048-server` would use with these flags.
    pub fn from_flags(flags: &[&str]) -> anyhow::Result<Self> {
        command_line::parse(["race2048-server"].iter().chain(flags))
            .map_err(|error| anyhow!(command_line::describe(&error)))
    }

    pub fn data_folder(&self) -> anyhow::Result<PathBuf> {
        let usual =
            || etcetera::choose_base_strategy().map(|folders| folders.data_dir().join("race2048").join("server"));
        self.data.clone().map_or_else(usual, Ok).context("cannot find a data folder; name one with --data")
    }

    pub(crate) const fn limits(&self) -> &Limits {
        if self.unlimited { &Limits::OUT_OF_REACH } else { &self.limits }
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let single = || text.trim().parse::<IpAddr>().map(IpNet::from);
    text.trim().parse().or_else(|_| single()).map_err(|_| "give an IP address, or a network such as 10.0.0.0/8")
}

fn rate(text: &str) -> Result<Quota, &'static str> {
    let parse = || {
        let (per_second, burst) = text.split_once(':')?;
        let per_second = per_second.trim().parse().ok().filter(|rate| (0.001..=1e9).contains(rate))?;
        let period = Duration::from_secs(1).div_f64(per_second);
        Some(Quota::with_period(period)?.allow_burst(burst.trim().parse::<std::num::NonZeroU16>().ok()?.into()))
    };
    parse().ok_or("give a rate a second and a burst of 1 to 65535, such as 30:60")
}
