//! A match as it is stored and shared.

mod progress;
mod replay;

pub use progress::*;
pub use replay::*;
