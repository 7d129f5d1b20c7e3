//! Running a room: its lock and timer, those it speaks to, its bot or ghost, and getting it stored.

mod journal;
mod outbox;
mod peer;
mod recipients;
mod recorder;
mod room_host;
mod services;
pub(crate) mod stand_in;
mod stored;

pub use outbox::Outbox;
pub use peer::{Location, Peer};
pub use recipients::Door;
pub use room_host::RoomHost;
pub use services::{Services, storage_failure, too_many_requests, unreadable};
pub use stored::{import, restore_rooms};
