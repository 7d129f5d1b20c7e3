//! Whether a player's moves are the search's.

use crate::search::{best, depth_for, rank};
use race2048_shared::engine::{Board, Dir};

/// How many new tiles each search looks ahead at most. The last is level 8's.
pub const DEPTHS: [u8; 5] = [0, 1, 2, 3, 4];

/// For each of [`DEPTHS`], whether the search would have `played` too. `None` if the move was forced.
pub fn agreements(board: &Board, played: Dir) -> Option<[bool; DEPTHS.len()]> {
    if rank(board, 0).len() < 2 {
        return None;
    }
    let mut agrees = false;
    Some(DEPTHS.map(|depth| {
        // A roomy board is searched no deeper, so the last answer stands.
        if depth <= depth_for(board) {
            agrees = best(&rank(board, depth)).is_some_and(|(dir, _)| dir == played);
        }
        agrees
    }))
}
