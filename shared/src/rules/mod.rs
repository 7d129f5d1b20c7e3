//! Who wins.

mod caveat;
mod level;
mod referee;
mod seat;
mod settings;

pub use caveat::*;
pub use level::*;
pub use referee::*;
pub use seat::*;
pub use settings::*;
