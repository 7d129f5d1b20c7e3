//! The race2048 server, as a library: the binary, the terminal client's `host` command and the tests all start it.
//!
//! A move's way: socket → `connection` → `room_host` → [`room`] → `outbox` → sockets.

mod host;
mod lobby;
pub mod net;
pub mod ops;
mod records;
pub mod room;
mod server;
mod store;

pub use net::listener::bind;
pub use ops::config::Config;
pub use records::suspects;
pub use server::Server;
pub use store::{backup, clear, prune, rename, restore};
