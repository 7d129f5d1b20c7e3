//! One board: its tiles, its moves, and where new tiles come from.

mod board;
mod line;
mod playthrough;
mod run;
mod seed;
mod tile;

pub use board::*;
pub use line::*;
pub use playthrough::*;
pub use run::*;
pub use seed::*;
pub use tile::*;
