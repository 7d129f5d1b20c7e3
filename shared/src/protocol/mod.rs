//! The messages: one JSON object a WebSocket text frame, tagged by `type`.

mod from_client;
mod from_server;
mod ids;
mod link;
mod name;
mod opponent;
mod records;
mod refusal;

pub use from_client::*;
pub use from_server::*;
pub use ids::*;
pub use link::*;
pub use name::*;
pub use opponent::*;
pub use records::*;
pub use refusal::*;

pub const PROTOCOL: u32 = 1;
/// The server closes a connection that sends a longer message.
pub const MOST_CLIENT_BYTES: usize = 4096;
