//! The race2048 server, as a library: the binary, the terminal client's `host` command and the tests all start it.
//!
//! Each folder uses only those after it: [`net`], `lobby`, [`host`], [`room`], `records`, [`store`], [`ops`].

mod governing;
pub mod host;
mod lobby;
pub mod net;
pub mod ops;
mod records;
pub mod room;
mod server;
pub mod store;

pub use governing::{Measure, govern, prune};
pub use net::listener::bind;
pub use ops::Config;
pub use records::suspects;
pub use server::Server;
pub use store::{Pruning, Upkeep, backup, restore};
