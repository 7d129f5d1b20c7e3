//! The rules, protocol and client core of race2048.
//!
//! Nothing here does I/O or reads a clock: callers pass in events and the time, and perform the effects that come
//! back. So the same code runs in the server, in every client, and in tests under virtual time.
//!
//! Each folder uses only those before it: [`engine`], [`rules`], [`protocol`], [`record`], [`view`], [`play`].

pub mod engine;
mod hex_bytes;
pub mod play;
pub mod protocol;
pub mod record;
pub mod rules;
mod stopwatch;
pub mod view;

pub use stopwatch::Stopwatch;

/// A duration, or an instant on a monotonic clock whose zero the caller chooses.
pub type Millis = u64;
