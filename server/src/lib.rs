//! The race2048 server, as a library: the binary, the terminal client's `host` command and the tests all start it.
//!
//! Each folder uses only those after it: [`net`], `lobby`, [`host`], [`room`], `records`, [`store`], [`ops`].

pub mod host;
mod lobby;
pub mod net;
pub mod ops;
mod pruning;
mod records;
pub mod room;
mod server;
pub mod store;

pub use net::listener::bind;
pub use ops::Config;
pub use pruning::prune;
pub use records::suspects;
pub use server::Server;
pub use store::{Upkeep, backup, restore};
