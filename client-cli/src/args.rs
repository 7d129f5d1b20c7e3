//! The command line.

use clap::builder::BoolishValueParser;
use clap::{Args, Parser, Subcommand};
use race2048_program::command_line;
use race2048_shared::engine::{BadSize, Size};
use race2048_shared::protocol::{Invitation, Name, Origin};
use race2048_shared::rules::{Level, Mode, OnDeadlock, Preset, RuleChoices, Rules, Seat};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::str::FromStr;

const EXAMPLES: &str = "\
Examples:
  race2048                               the menu
  race2048 play --bot 3                  race a bot, with no server
  race2048 host --target 512             race a friend on your network
  race2048 host --share                  race a friend anywhere (needs cloudflared)
  race2048 join http://10.0.0.7:2048/r/K7QM2X
  race2048 play --preset sprint --server https://example.org";

/// Competitive 2048: two boards, the same tiles, and the first to the target wins.
///
/// With no command, it opens a menu.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// What others see you as; remembered [default: your login name]
    #[arg(long, global = true, env = "RACE2048_NAME")]
    pub name: Option<Name>,

    /// A host, host:port or URL [default: a host on this machine, then the last server]
    #[arg(long, global = true, env = "RACE2048_SERVER")]
    pub server: Option<Origin>,

    /// Where to listen when hosting [default: port 2048 of every interface, or a free port]
    #[arg(long, global = true, env = "RACE2048_LISTEN", value_name = "ADDR", value_parser = command_line::socket_address)]
    pub listen: Option<SocketAddr>,

    /// The address to put in invitations, if friends come through a proxy
    #[arg(long, global = true, env = "RACE2048_PUBLIC_URL", value_name = "URL", value_parser = Origin::without_path)]
    pub public_url: Option<Origin>,

    /// Verify https servers against this PEM file instead of the system's certificates
    #[arg(long, global = true, env = "RACE2048_CA_CERT", value_name = "FILE")]
    pub ca_cert: Option<PathBuf>,

    /// Keep the room's code off the screen, for streaming
    #[arg(long, global = true, env = "RACE2048_HIDE_CODE", value_parser = BoolishValueParser::new())]
    pub hide_code: bool,

    /// Draw moves without sliding
    #[arg(long, global = true, env = "RACE2048_NO_ANIMATION", value_parser = BoolishValueParser::new())]
    pub no_animation: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Interactive(Interactive),
    #[command(flatten)]
    Report(Report),
}

#[derive(Debug, Subcommand)]
pub enum Interactive {
    /// Open a room and invite a friend
    Host {
        #[command(flatten)]
        rules: RuleFlags,

        /// Get a link that works from anywhere, through a quick tunnel of the cloudflared program
        #[arg(long, env = "RACE2048_SHARE", value_parser = BoolishValueParser::new())]
        share: bool,
    },
    /// Race the friend who sent you a link or a code
    Join {
        #[arg(required = true, value_name = "LINK_OR_CODE")]
        words: Vec<String>,
    },
    /// Find an opponent, or race a bot or a ghost
    Play {
        /// classic (race to 2048), sprint (race to 1024) or blitz (best score in 3 minutes)
        /// [default: classic, or a race to 512 with a bot]
        #[arg(long, env = "RACE2048_PRESET", value_parser = preset)]
        preset: Option<Preset>,

        /// Race a bot of level 1 to 8. It needs no server
        #[arg(long, env = "RACE2048_BOT", value_name = "LEVEL")]
        bot: Option<Level>,

        /// Race a recorded run, on the same tiles and timing. A file needs no server
        #[arg(long, env = "RACE2048_GHOST", value_name = "LINK_OR_FILE", conflicts_with = "bot")]
        ghost: Option<String>,

        /// Whose run to race: 0 or 1 [default: the winner's]
        #[arg(long, env = "RACE2048_SEAT", requires = "ghost", value_parser = seat)]
        seat: Option<Seat>,
    },
    /// Watch a room, or choose among the live matches
    Watch {
        #[arg(value_name = "LINK_OR_CODE")]
        words: Vec<String>,
    },
    /// Two players on this keyboard: WASD against the arrows. An unfinished duel resumes
    Duel(RuleFlags),
    /// Practise alone, with undo and hints. The last game resumes
    Solo {
        /// Cells along a side, 3 to 6
        #[arg(long, env = "RACE2048_SIZE", value_name = "N", value_parser = size)]
        size: Option<Size>,

        /// Take the tiles from this text instead of from chance
        #[arg(long, env = "RACE2048_SEED", value_name = "TEXT")]
        seed: Option<String>,
    },
    /// Watch, analyse or save a finished match
    Replay {
        #[arg(value_name = "LINK_OR_FILE")]
        replay: String,
    },
    /// Your ratings, best times and past matches. Into a pipe, it prints them
    History,
}

#[derive(Debug, Subcommand)]
pub enum Report {
    /// List everyone with a rating
    Top {
        /// sprint or blitz
        #[arg(long, env = "RACE2048_PRESET", default_value = "sprint", value_parser = preset)]
        preset: Preset,

        /// Stop after this many players
        #[arg(long, env = "RACE2048_COUNT", value_name = "N")]
        count: Option<usize>,
    },
    /// Play a replay again, and check its result
    Verify {
        #[arg(value_name = "LINK_OR_FILE")]
        replay: String,
    },
    /// Print the link that makes another device you, or take such a link
    Identity { link: Option<String> },
    /// Print what a server stores about you, as JSON
    Download,
    /// Erase yourself on a server, for good
    Forget {
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Measure a bot in unpaced games on every core
    Arena(ArenaFlags),
    /// Print a completion script for a shell
    Completions { shell: command_line::Shell },
}

#[derive(Debug, Args)]
pub struct ArenaFlags {
    /// How many games to play
    #[arg(long, env = "RACE2048_GAMES", value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub games: u32,

    /// The bot's level, 1 to 8
    #[arg(long, env = "RACE2048_LEVEL", default_value_t = Level::STRONGEST)]
    pub level: Level,

    /// End each game at this tile [default: play until stuck]
    #[arg(long, env = "RACE2048_UNTIL", value_name = "TILE")]
    pub until: Option<u64>,

    /// Print one JSON object
    #[arg(long, env = "RACE2048_JSON", value_parser = BoolishValueParser::new())]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct RuleFlags {
    /// The rules that the other flags adjust: classic, sprint or blitz [default: classic]
    #[arg(long, env = "RACE2048_PRESET", value_parser = preset)]
    preset: Option<Preset>,

    /// race (first to the target) or score (best score in the time) [default: race]
    #[arg(long, env = "RACE2048_MODE", value_parser = |text: &str| word::<Mode>(text, "race or score"))]
    mode: Option<Mode>,

    /// Cells along a side, 3 to 6 [default: 4]
    #[arg(long, env = "RACE2048_SIZE", value_name = "N")]
    size: Option<u64>,

    /// The tile that wins a race [default: 2048, or 256 on size 3]
    #[arg(long, env = "RACE2048_TARGET", value_name = "TILE")]
    target: Option<u64>,

    /// chase (the other must pass a stuck board's score) or lose (sudden death) [default: chase]
    #[arg(long, env = "RACE2048_ON_DEADLOCK", value_name = "RULE")]
    #[arg(value_parser = |text: &str| word::<OnDeadlock>(text, "chase or lose"))]
    on_deadlock: Option<OnDeadlock>,

    /// Seconds until the higher score wins, 1 to 7200 [default: 1800, or 180 for score]
    #[arg(long, visible_alias = "time-limit", env = "RACE2048_TIME_LIMIT_S", value_name = "N")]
    time_limit_s: Option<u64>,

    /// Seconds before the start, 0 to 10 [default: 3]
    #[arg(long, visible_alias = "countdown", env = "RACE2048_COUNTDOWN_S", value_name = "N")]
    countdown_s: Option<u64>,

    /// Moves that a player may run ahead of the server, 0 to 8 [default: 8]
    #[arg(long, env = "RACE2048_LOOKAHEAD", value_name = "N")]
    lookahead: Option<u64>,

    /// Take the tiles from this text instead of from chance
    #[arg(long, env = "RACE2048_SEED", value_name = "TEXT")]
    pub seed: Option<String>,
}

impl RuleFlags {
    /// The flags laid over the preset. `None` if there were no flags.
    pub fn rules(&self) -> anyhow::Result<Option<Rules>> {
        let Self { mode, size, target, on_deadlock, time_limit_s, countdown_s, lookahead, .. } = *self;
        let flags = RuleChoices { mode, size, target, on_deadlock, time_limit_s, countdown_s, lookahead };
        if self.preset.is_none() && flags == RuleChoices::default() {
            return Ok(None);
        }
        let base = self.preset.unwrap_or(Preset::Classic).choices();
        let rules = Rules::try_from(RuleChoices {
            mode: mode.or(base.mode),
            target: target.or(base.target.filter(|_| mode != Some(Mode::Score))),
            time_limit_s: time_limit_s.or(base.time_limit_s),
            ..flags
        });
        rules.map(Some).map_err(|problem| anyhow::anyhow!("{problem}. See race2048 help host."))
    }
}

fn word<T: FromStr>(text: &str, choices: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("choose {choices}"))
}

fn preset(text: &str) -> Result<Preset, String> {
    word(text, "classic, sprint or blitz")
}

fn size(text: &str) -> Result<Size, BadSize> {
    text.trim().parse().ok().and_then(Size::new).ok_or(BadSize)
}

fn seat(text: &str) -> Result<Seat, &'static str> {
    text.trim().parse().unwrap_or(u8::MAX).try_into()
}

/// A code may be typed with spaces, and then arrives as several words.
pub fn invitation(words: &[String]) -> anyhow::Result<Invitation> {
    let text = words.join(" ");
    text.parse().map_err(|problem| anyhow::anyhow!("cannot use {text:?}: {problem}. Check it with your friend."))
}
