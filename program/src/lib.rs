//! What both programs need from the operating system: a clock, their options, and signals.

mod clock;
pub mod command_line;
mod signals;

pub use clock::Clock;
pub use signals::termination;
