//! The one merge function. A direction is only a way of reading lines.

use crate::engine::Tile;

/// Slides `line` toward its first cell and returns the points scored.
///
/// `landed(from, to, merged)` is called for every tile; `merged` is true for one that joins the tile before it.
///
/// ```
/// use race2048_shared::{engine::slide_line, engine::Tile};
///
/// let mut line = [Tile::FOUR, Tile::TWO, Tile::TWO, Tile::EMPTY];
/// assert_eq!(slide_line(&mut line, |_, _, _| ()), 4);
/// assert_eq!(line.map(Tile::value), [4, 4, 0, 0]);
/// ```
pub fn slide_line(line: &mut [Tile], mut landed: impl FnMut(usize, usize, bool)) -> u64 {
    let (mut filled, mut points) = (0, 0);
    // The last tile to land, while it may still merge.
    let mut open = Tile::EMPTY;
    for from in 0..line.len() {
        let tile = std::mem::take(&mut line[from]);
        if tile.is_empty() {
            continue;
        }
        let merged = tile == open;
        if merged {
            line[filled - 1] = tile.doubled();
            points += tile.doubled().value();
            open = Tile::EMPTY;
        } else {
            line[filled] = tile;
            filled += 1;
            open = tile;
        }
        landed(from, filled - 1, merged);
    }
    points
}
