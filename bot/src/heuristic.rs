//! How promising a position looks, as a sum over its rows and columns.
//!
//! The terms and their weights are those that Robert Xiao and Petr Morávek published with nneonneo/2048-ai.

use race2048_shared::engine::Tile;
use std::sync::LazyLock;

const PER_GAP: f32 = 270.0;
const PER_MERGEABLE_TILE: f32 = 700.0;
const PER_DISORDER: f32 = 47.0;
const PER_BULK: f32 = 11.0;
/// Taken from a position that is stuck.
pub const DEATH: f32 = 1_600_000.0;

/// By exponent: what a tile weighs when it is out of order, and what it weighs for being there unmerged.
static WEIGHTS: LazyLock<[(f32, f32); 64]> = LazyLock::new(|| {
    std::array::from_fn(|exponent| exponent as f32).map(|rank| (rank.powi(4), rank.powi(3) * rank.sqrt()))
});

pub fn line_value(line: impl IntoIterator<Item = Tile>) -> f32 {
    let weights = &*WEIGHTS;
    let (mut value, mut rises, mut falls) = (0.0, 0.0_f32, 0.0_f32);
    // The last tile, and how many equal ones came before it with only gaps between.
    let (mut last, mut equals) = (Tile::EMPTY, 0);
    let mut height_before = None;
    for tile in line {
        let (height, bulk) = weights[usize::from(tile.exponent()) % weights.len()];
        value -= PER_BULK * bulk;
        let step = height - height_before.replace(height).unwrap_or(height);
        (rises, falls) = (rises + step.max(0.0), falls - step.min(0.0));
        if tile.is_empty() {
            value += PER_GAP;
        } else if tile == last {
            // The first pair counts both of its tiles.
            value += PER_MERGEABLE_TILE * if equals == 0 { 2.0 } else { 1.0 };
            equals += 1;
        } else {
            (last, equals) = (tile, 0);
        }
    }
    value - PER_DISORDER * rises.min(falls)
}
