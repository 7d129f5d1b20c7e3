//! Bots and analysis. They see only a board: never the seed, nor the coming draws.
//!
//! ```
//! use race2048_shared::engine::{Board, Dir};
//!
//! let board: Board = serde_json::from_str("[2,4,8, 4,8,16, 0,0,0]")?;
//! assert_eq!(race2048_bot::best_move(&board), Some(Dir::Down));
//! # Ok::<(), serde_json::Error>(())
//! ```

mod agreement;
mod analysis;
mod grid;
mod heuristic;
mod player;
mod search;
mod trial;

pub use agreement::{DEPTHS, agreements};
pub use analysis::analyse;
pub use player::Bot;
pub use search::best_move;
pub use trial::{Entrant, trial};
