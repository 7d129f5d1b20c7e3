//! Positions as the search handles them: any board, and a faster form of the usual one.

use crate::heuristic::line_value;
use race2048_shared::engine::{Board, Dir, Size, Tile, slide_line};
use std::hash::Hash;
use std::sync::LazyLock;

pub trait Grid: Copy + Eq + Hash {
    /// The position after each of [`Dir::ALL`]. An idle move leaves it as it is.
    fn slides(self) -> [Self; 4];
    fn gaps(self) -> impl Iterator<Item = usize>;
    fn with(self, gap: usize, tile: Tile) -> Self;
    fn value(self) -> f32;
}

impl Grid for Board {
    fn slides(self) -> [Self; 4] {
        Dir::ALL.map(|dir| self.slid(dir))
    }

    fn gaps(self) -> impl Iterator<Item = usize> {
        (0..self.tiles().len()).filter(move |&cell| self.tiles()[cell].is_empty())
    }

    fn with(self, gap: usize, tile: Tile) -> Self {
        self.with_tile(gap, tile)
    }

    fn value(self) -> f32 {
        let (tiles, side) = (self.tiles(), self.size().side());
        let rows = tiles.chunks(side).map(|row| line_value(row.iter().copied()));
        rows.chain((0..side).map(|column| line_value(tiles[column..].iter().step_by(side).copied()))).sum()
    }
}

/// A 4 x 4 board at four bits a cell, where every line's result is in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(u64);

struct Tables {
    /// Each line, slid toward its first cell and toward its last.
    slid: Box<[[u16; 2]; 1 << 16]>,
    values: Box<[f32; 1 << 16]>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    #[expect(clippy::unnecessary_box_returns, reason = "a table is too large for a browser's stack")]
    fn tabulate<T>(entry: impl Fn([Tile; 4]) -> T) -> Box<[T; 1 << 16]> {
        let line = |code: u16| [0, 4, 8, 12].map(|shift| Tile::from_exponent((code >> shift) as u8 & 15));
        let entries: Box<[T]> = (0..=u16::MAX).map(line).map(entry).collect();
        entries.try_into().unwrap_or_else(|_| unreachable!("there is one entry a line"))
    }
    let slid = |mut line: [Tile; 4]| {
        slide_line(&mut line, |_, _, _| ());
        line
    };
    let reversed = |[a, b, c, d]: [Tile; 4]| [d, c, b, a];
    Tables {
        slid: tabulate(|line| [slid(line), reversed(slid(reversed(line)))].map(|line| pack(&line) as u16)),
        values: tabulate(line_value),
    }
});

fn pack(tiles: &[Tile]) -> u64 {
    tiles.iter().rev().fold(0, |bits, tile| bits << 4 | u64::from(tile.exponent() & 15))
}

impl Packed {
    /// `None` for another size, or if a search could make a tile too large for four bits.
    pub fn new(board: &Board) -> Option<Self> {
        let sum: u64 = board.tiles().iter().map(|tile| tile.value()).sum();
        (board.size() == Size::CLASSIC && sum < 65_000).then(|| Self(pack(board.tiles())))
    }

    fn rows(self) -> [usize; 4] {
        [0, 16, 32, 48].map(|shift| usize::from((self.0 >> shift) as u16))
    }

    /// Swaps cells across the diagonal of each 2 x 2 block, and then the blocks themselves.
    const fn transposed(self) -> Self {
        const fn swap(bits: u64, mask: u64, distance: u32) -> u64 {
            let difference = (bits ^ bits >> distance) & mask;
            bits ^ difference ^ difference << distance
        }
        Self(swap(swap(self.0, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24))
    }

    fn slid_along_rows(self, tables: &Tables) -> [Self; 2] {
        let rows = self.rows().map(|row| tables.slid[row]);
        [0, 1].map(|way| Self(rows.iter().rev().fold(0, |bits, row| bits << 16 | u64::from(row[way]))))
    }
}

impl Grid for Packed {
    #[inline]
    fn slides(self) -> [Self; 4] {
        let tables = &*TABLES;
        let ([left, right], [up, down]) = (self.slid_along_rows(tables), self.transposed().slid_along_rows(tables));
        [left, right, up.transposed(), down.transposed()]
    }

    fn gaps(self) -> impl Iterator<Item = usize> {
        let pairs = self.0 | self.0 >> 1;
        let mut empty = !(pairs | pairs >> 2) & 0x1111_1111_1111_1111;
        (0..empty.count_ones()).map(move |_| {
            let gap = empty.trailing_zeros() as usize / 4;
            empty &= empty - 1;
            gap
        })
    }

    fn with(self, gap: usize, tile: Tile) -> Self {
        Self(self.0 | u64::from(tile.exponent()) << (gap * 4))
    }

    #[inline]
    fn value(self) -> f32 {
        let values = &TABLES.values;
        let sum = |grid: Self| grid.rows().map(|row| values[row]).iter().sum::<f32>();
        sum(self) + sum(self.transposed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use race2048_shared::engine::Seed;

    #[test]
    fn the_tables_agree_with_the_board() {
        let mut draws = Seed::from_text("tables").draws();
        for _ in 0..5000 {
            let tiles = [(); 16].map(|()| Tile::from_exponent((draws.take().0 % 15).saturating_sub(3) as u8));
            let board = Board::from_tiles(&tiles).unwrap();
            let packed = Packed::new(&board).unwrap();
            assert_eq!(packed.slides().map(Some), board.slides().map(|slid| Packed::new(&slid)));
            assert!(packed.gaps().eq(board.gaps()));
            assert!((packed.value() - board.value()).abs() < 2.0);
        }
    }
}
