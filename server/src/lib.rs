//! The race2048 server, as a library: the binary, the terminal client's `host` command and the tests all start it.
//!
//! A move's way: socket → `connection` → `room_host` → [`room`] → `outbox` → sockets.

pub mod addresses;
mod audience;
pub mod batching;
mod chance;
pub mod clock;
pub mod command_line;
mod config;
mod connection;
mod dodges;
mod http;
mod limits;
mod listener;
mod lobby;
mod metrics;
mod outbox;
mod peer;
pub mod process;
mod records;
pub mod room;
mod room_host;
mod server;
mod services;
mod session;
mod stand_in;
mod store;
mod tokens;

pub use config::Config;
pub use listener::bind;
pub use records::suspects;
pub use server::Server;
pub use store::{backup, clear, prune, rename, restore};
