//! Running a room.

pub(crate) mod outbox;
pub(crate) mod peer;
pub(crate) mod recipients;
pub(crate) mod room_host;
pub(crate) mod services;
pub(crate) mod stand_in;
