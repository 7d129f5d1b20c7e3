//! The ways of playing. Each is a [`Game`], and yields a view.

mod duel;
mod game;
mod online;
mod playback;
mod save_name;
mod solo;

pub use duel::*;
pub use game::*;
pub use online::*;
pub use playback::*;
pub use save_name::*;
pub use solo::*;
