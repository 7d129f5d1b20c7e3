//! Expectimax: the best move, averaged over every tile that could appear.

use crate::grid::{Grid, Packed};
use crate::heuristic::DEATH;
use race2048_shared::engine::{Board, Dir, Tile};
use rustc_hash::FxHashMap;

/// A line of play less likely than this is judged as it stands.
const LEAST_CHANCE: f32 = 0.0005;
const SPAWNS: [(Tile, f32); 2] = [(Tile::TWO, 0.9), (Tile::FOUR, 0.1)];

/// Each effective move, and what it is worth.
pub type Ranking = Vec<(Dir, f32)>;

/// The strongest bot's choice. `None` on a stuck board.
pub fn best_move(board: &Board) -> Option<Dir> {
    best(&rank(board, u8::MAX)).map(|(dir, _)| dir)
}

pub fn best(ranking: &Ranking) -> Option<(Dir, f32)> {
    ranking.iter().copied().max_by(|one, other| one.1.total_cmp(&other.1))
}

/// Looks at most `most_depth` new tiles ahead.
pub fn rank(board: &Board, most_depth: u8) -> Ranking {
    let depth = most_depth.min(depth_for(board));
    Packed::new(board).map_or_else(|| rank_to(*board, depth), |packed| rank_to(packed, depth))
}

/// The deepest that a board is searched. A roomy one is safe and costly to search, so it gets less.
pub fn depth_for(board: &Board) -> u8 {
    let (has_tables, is_small) = (Packed::new(board).is_some(), board.size().side() == 3);
    match board.gaps().count() {
        0..=1 if has_tables => 4,
        2..=5 if has_tables => 3,
        0..=3 if is_small => 3,
        _ if has_tables || is_small => 2,
        0..=5 => 2,
        _ => 1,
    }
}

fn rank_to<G: Grid>(grid: G, depth: u8) -> Ranking {
    let mut search = Search { known: FxHashMap::default() };
    let moves = Dir::ALL.into_iter().zip(grid.slides()).filter(|&(_, slid)| slid != grid);
    moves.map(|(dir, slid)| (dir, if depth == 0 { slid.value() } else { search.expected(slid, depth, 1.0) })).collect()
}

struct Search<G> {
    /// Different orders of moves and tiles often meet. With each value is the depth that it was searched to.
    known: FxHashMap<G, (u8, f32)>,
}

impl<G: Grid> Search<G> {
    /// The worth of a position that awaits its new tile. `depth` is at least 1.
    fn expected(&mut self, grid: G, depth: u8, chance: f32) -> f32 {
        if let Some(&(_, value)) = self.known.get(&grid).filter(|&&(searched, _)| searched >= depth) {
            return value;
        }
        let gaps = grid.gaps().count() as f32;
        let mut sum = 0.0;
        for (tile, share) in SPAWNS {
            let chance = chance * share / gaps;
            let rest = if chance < LEAST_CHANCE { 0 } else { depth - 1 };
            sum += share * grid.gaps().map(|gap| self.best_reply(grid.with(gap, tile), rest, chance)).sum::<f32>();
        }
        self.known.insert(grid, (depth, sum / gaps));
        sum / gaps
    }

    #[inline]
    fn best_reply(&mut self, grid: G, depth: u8, chance: f32) -> f32 {
        let mut best = f32::MIN;
        for slid in grid.slides() {
            if slid != grid {
                let value = if depth == 0 { slid.value() } else { self.expected(slid, depth, chance) };
                best = if value > best { value } else { best };
            }
        }
        if best > f32::MIN { best } else { grid.value() - DEATH }
    }
}
