//! Who wins.

mod caveat;
mod opponent;
mod referee;
mod seat;
mod settings;

pub use caveat::*;
pub use opponent::*;
pub use referee::*;
pub use seat::*;
pub use settings::*;
