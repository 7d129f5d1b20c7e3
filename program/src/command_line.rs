//! Reading options, the same way in both programs.

pub use clap_complete::Shell;

use clap::{Command, Parser};
use std::ffi::OsString;
use std::io::{self, Write};
use std::net::SocketAddr;

/// The process's arguments. Exits after `--help` or `--version`, and with one line after a mistake.
pub fn read<T: Parser>() -> T {
    parse(std::env::args_os()).unwrap_or_else(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let program = T::command().get_name().to_owned();
        eprintln!("{program}: {}. See {program} --help.", describe(&error));
        std::process::exit(2)
    })
}

pub fn parse<T: Parser>(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> clap::error::Result<T> {
    T::from_arg_matches(&without_empty_variables(T::command()).try_get_matches_from(words)?)
}

/// `RACE2048_NAME=` means the same as no variable.
fn without_empty_variables(command: Command) -> Command {
    let is_empty = |name: &std::ffi::OsStr| std::env::var_os(name).is_some_and(|value| value.is_empty());
    command
        .mut_args(|arg| if arg.get_env().is_some_and(is_empty) { arg.env(None) } else { arg })
        .mut_subcommands(without_empty_variables)
}

/// The cause of a mistake on one line, without the usage.
pub fn describe(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraphs = text.trim_start_matches("error:").split("\n\n");
    let cause = paragraphs.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    cause.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("; ")
}

pub fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim().to_lowercase().replace("localhost", "127.0.0.1");
    text.parse().map_err(|_| "give an IP address and a port, such as 0.0.0.0:2048")
}

pub fn completions<T: Parser>(shell: Shell) -> String {
    let (mut command, mut script) = (T::command(), Vec::new());
    let program = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, program, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Prints a line. A reader that has gone, as after `| head`, is no error.
pub fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
