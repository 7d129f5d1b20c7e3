//! A match as it is stored and shared.

mod packing;
mod replay;

pub use packing::*;
pub use replay::*;
