//! The rules, protocol and client core of race2048.
//!
//! Nothing here does I/O or reads a clock: callers pass in events and the time, and perform the effects that come
//! back. So the same code runs in the server, in every client, and in tests under virtual time.

pub mod board;
pub mod caveat;
pub mod client;
pub mod duel;
pub mod game;
pub mod ids;
pub mod line;
pub mod link;
pub mod name;
pub mod opponent;
pub mod packing;
pub mod playback;
pub mod protocol;
pub mod referee;
pub mod replay;
pub mod rules;
pub mod run;
pub mod seat;
pub mod seed;
pub mod solo;
pub mod tile;
pub mod view;

/// A duration, or an instant on a monotonic clock whose zero the caller chooses.
pub type Millis = u64;
