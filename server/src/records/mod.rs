//! The rules about results: ratings, ranks, best times and review. They ask the store for plain rows.

mod players;
mod ranking;
mod review;
mod settlement;
mod strength;

pub use players::{Entrant, history, personal_data};
pub use ranking::leaderboard;
pub use review::{review_matches, suspects};
pub use settlement::settle;
