use clap::{Args, Parser, Subcommand};
use race2048_program::command_line::{self, Shell};
use race2048_program::termination;
use race2048_server::net::addresses;
use race2048_server::ops::process;
use race2048_server::{Config, Measure, Pruning, Server, Upkeep, bind};
use race2048_shared::protocol::{Name, Origin, Reach};
use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use tracing::Level;

const EXAMPLES: &str = "\
Examples:
  race2048-server                          for this machine
  race2048-server --listen 0.0.0.0:2048    for the local network
  race2048-server --public-url https://example.org --trust-proxy 127.0.0.1
                                           behind Caddy or nginx
  race2048-server backup copy.db           while it runs";

/// The race2048 server: pairs players, referees their matches, and serves the web client.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    /// The address to listen on; port 0 picks a free one
    #[arg(long, env = "RACE2048_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:2048")]
    #[arg(value_parser = command_line::socket_address)]
    listen: SocketAddr,

    /// The least severe messages to log: error, warn, info, debug or trace
    #[arg(long, env = "RACE2048_LOG", value_name = "LEVEL", default_value_t = Level::INFO)]
    log: Level,

    #[command(flatten)]
    config: Config,
}

#[derive(Subcommand)]
enum Command {
    /// Write a consistent copy of the database, even while the server runs
    Backup { file: PathBuf },
    /// Put a backup in place of the database, which is kept in a subfolder. Stop the server first
    Restore { file: PathBuf },
    /// Delete old unrated matches, even while the server runs. Most best times are kept
    Prune {
        /// Matches that ended this many days ago or more
        #[arg(long, env = "RACE2048_OLDER_THAN_DAYS", value_name = "N", default_value_t = 90)]
        older_than_days: u32,

        /// Also delete the rated matches, ratings, best times and names of those who have not played since
        #[arg(long)]
        departed: bool,
    },
    /// List the players whose games look like a solver's, with the evidence
    Suspects,
    /// Put a suspect back on the leaderboards
    Clear(Who),
    /// Replace a player's name everywhere, and keep them from changing it
    Rename {
        #[command(flatten)]
        who: Who,
        new_name: Name,
    },
    /// Let a renamed player choose a name again
    Release(Who),
    /// Shut a player out, and give back the rating that others lost to them in the last 30 days
    Ban(Who),
    /// Let a banned player back, with their ratings
    Unban(Who),
    /// Erase a player's name and end their token, for good. Their results stay
    Forget(Who),
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
struct Who {
    /// A name, a name with its tag as the leaderboard shows it (ada#3f9c), or an id
    player: String,
}

fn main() -> ExitCode {
    let Err(error) = run(command_line::read()) else { return ExitCode::SUCCESS };
    // The log may be on the disk that is full, and `eprintln!` would panic.
    let _ = writeln!(std::io::stderr(), "race2048-server: {error:#}");
    ExitCode::FAILURE
}

fn run(Arguments { command, listen, log, config }: Arguments) -> anyhow::Result<()> {
    let govern = |who: Who, measure| race2048_server::govern(&config.data_folder()?, &who.player, measure);
    let report = match command {
        None => {
            // Reporting that the log cannot be written would panic too.
            tracing_subscriber::fmt()
                .log_internal_errors(false)
                .with_max_level(log)
                .with_writer(std::io::stderr)
                .init();
            return process::runtime()?.block_on(serve(listen, config));
        }
        Some(Command::Backup { file }) => return race2048_server::backup(&config.data_folder()?, &file),
        Some(Command::Restore { file }) => return race2048_server::restore(&config.data_folder()?, &file),
        Some(Command::Prune { older_than_days, departed }) => {
            let deleted = race2048_server::prune(&config.data_folder()?, Pruning { older_than_days, departed })?;
            format!("matches deleted: {deleted}")
        }
        Some(Command::Rename { who, new_name }) => govern(who, Measure::Rename(new_name))?,
        Some(Command::Suspects) => {
            let lines = race2048_server::suspects(&Upkeep::open(&config.data_folder()?)?.database)?;
            if lines.is_empty() {
                return Ok(writeln!(std::io::stderr(), "There are no suspects.")?);
            }
            lines.join("\n")
        }
        Some(Command::Clear(who)) => govern(who, Measure::Clear)?,
        Some(Command::Release(who)) => govern(who, Measure::Release)?,
        Some(Command::Ban(who)) => govern(who, Measure::Ban)?,
        Some(Command::Unban(who)) => govern(who, Measure::Unban)?,
        Some(Command::Forget(who)) => govern(who, Measure::Forget)?,
        Some(Command::Completions { shell }) => command_line::completions::<Arguments>(shell),
    };
    Ok(command_line::print(&report)?)
}

async fn serve(listen: SocketAddr, config: Config) -> anyhow::Result<()> {
    let (termination, public_url) = (termination(false)?, config.public_url.clone());
    let server = Server::start(bind(listen)?, config)?;
    command_line::print(&format!(
        "listening on http://{}\n{}",
        server.address(),
        sharing(server.address(), public_url)
    ))?;
    let signal = termination.await;
    tracing::info!(signal, "stopping");
    server.stop().await
}

fn sharing(address: SocketAddr, public_url: Option<Origin>) -> String {
    let link = public_url.unwrap_or_else(|| addresses::from_network(address));
    match link.reach() {
        Reach::Machine => {
            format!(
                "Only this machine can reach it. Use --listen 0.0.0.0:{} for your network, or --public-url behind a proxy.",
                address.port()
            )
        }
        reach => format!("Share this link: {link}\n{}", reach.caveat().unwrap_or_default()),
    }
}
