//! The terminal client. It draws the shared client core's view, and embeds the server to host.

mod app;
mod args;
pub mod draw;
pub mod driver;
mod hosting;
pub mod keys;
pub mod net;
mod profile;
mod proxy;
mod replays;
mod reports;
pub mod terminal;
mod tunnel;

use args::{Arguments, Command, Interactive};
use race2048_program::command_line;
use race2048_shared::protocol::is_unprintable;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use terminal::Interrupted;

pub fn main() -> ExitCode {
    match run(command_line::read()).map_err(anyhow::Error::downcast) {
        Ok(()) | Err(Ok(Interrupted::Key)) => ExitCode::SUCCESS,
        Err(Ok(Interrupted::Signal(number))) => ExitCode::from(128 + number),
        Err(Err(error)) => {
            // The terminal may be gone by now, and `eprintln!` would panic.
            let _ = writeln!(std::io::stderr(), "race2048: {}", format!("{error:#}").replace(is_unprintable, " "));
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { command, options }: Arguments) -> anyhow::Result<()> {
    options.ca_cert.as_deref().map(net::trust).transpose()?;
    // The screen has this thread to itself; sockets and the embedded server share the other.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = match command {
        Some(Command::Report(report)) => runtime.block_on(reports::run(report, &options)),
        Some(Command::Interactive(Interactive::History)) if !std::io::stdout().is_terminal() => {
            runtime.block_on(reports::history::run(&options))
        }
        Some(Command::Interactive(interactive)) => runtime.block_on(app::run(Some(interactive), options)),
        None => runtime.block_on(app::run(None, options)),
    };
    // A name look-up cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    result
}
