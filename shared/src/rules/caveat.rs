//! Why a result can count for less than usual.

use crate::rules::Seat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Of the opponent's positions, reached after they had been there.
pub const COPY_WARNING: u32 = 30;
pub const COPY_LIMIT: u32 = 60;
/// A provisional player who loses in fewer moves gives the winner nothing.
pub const LEAST_MOVES: usize = 50;
/// A rating above this does not change against a provisional one.
pub const HIGH_RATING: i32 = 1700;
/// Rated matches between the same two players.
pub const MOST_MEETINGS_A_DAY: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Caveat {
    /// This seat followed the other's positions and did not lose. No rating or best time changes.
    Copied { seat: Seat },
    /// A provisional player lost in few moves. The winner's rating stays.
    QuickLoss,
    /// A high rating stays, because the opponent's is provisional.
    ProvisionalOpponent,
    /// The two have met too often today, so the match is unrated.
    FrequentOpponents,
    /// A kind from a newer server.
    #[serde(other)]
    Other,
}
