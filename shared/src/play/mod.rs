//! The ways of playing. Each is a [`Game`], and yields a view.

mod duel;
mod game;
mod online;
mod playback;
mod solo;

pub use duel::*;
pub use game::*;
pub use online::*;
pub use playback::*;
pub use solo::*;
