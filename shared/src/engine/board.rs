//! A square of tiles, and what a move does to it.

use crate::engine::{Draw, Tile, slide_line};
use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

const MOST_SIDE: usize = 6;
const MOST_CELLS: usize = MOST_SIDE * MOST_SIDE;

/// The cells along a board's side: 3 to 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u64")]
pub struct Size(u8);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("size must be 3 to 6")]
pub struct BadSize;

impl TryFrom<u64> for Size {
    type Error = BadSize;

    fn try_from(side: u64) -> Result<Self, BadSize> {
        Self::new(side).ok_or(BadSize)
    }
}

impl Size {
    pub const CLASSIC: Self = Self(4);

    pub fn new(side: u64) -> Option<Self> {
        (3..=MOST_SIDE as u64).contains(&side).then_some(Self(side as u8))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (3..=MOST_SIDE as u8).map(Self)
    }

    pub const fn side(self) -> usize {
        self.0 as usize
    }

    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    pub const fn usual_target(self) -> Tile {
        Tile::from_exponent(if self.0 == 3 { 8 } else { 11 })
    }

    /// A full board of descending tiles that ends on two 4s merges into this.
    pub const fn largest_tile(self) -> Tile {
        Tile::from_exponent(self.cells() as u8 + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dir {
    Left,
    Right,
    Up,
    Down,
}

impl Dir {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    pub const fn letter(self) -> char {
        match self {
            Self::Left => 'L',
            Self::Right => 'R',
            Self::Up => 'U',
            Self::Down => 'D',
        }
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|dir| dir.letter() == letter)
    }

    /// The cell `depth` steps into `line`, counted from the edge that tiles move toward.
    const fn cell(self, side: usize, line: usize, depth: usize) -> usize {
        match self {
            Self::Left => line * side + depth,
            Self::Right => line * side + side - 1 - depth,
            Self::Up => depth * side + line,
            Self::Down => (side - 1 - depth) * side + line,
        }
    }
}

/// What one tile did in a move. Cells are counted row-major; a tile that stayed has `from == to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Motion {
    pub tile: Tile,
    pub from: u8,
    pub to: u8,
    /// It joined the equal tile that reached `to` before it.
    pub merged: bool,
}

/// What an effective move did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Step {
    pub motions: ArrayVec<Motion, MOST_CELLS>,
    pub points: u64,
    /// The cell of the new tile, once there is one.
    pub spawned: Option<u8>,
}

/// On the wire, a flat row-major array of tile values.
///
/// ```
/// use race2048_shared::engine::{Board, Dir};
///
/// let mut board: Board = serde_json::from_str("[2,2,2, 0,0,0, 0,4,0]")?;
/// assert_eq!(board.slide(Dir::Right).map(|step| step.points), Some(4));
/// assert_eq!(serde_json::to_string(&board)?, "[0,2,4,0,0,0,0,0,4]");
/// assert_eq!(board.slide(Dir::Right), None);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "ArrayVec<Tile, MOST_CELLS>")]
#[schemars(with = "Vec<Tile>")]
pub struct Board {
    size: Size,
    cells: [Tile; MOST_CELLS],
}

impl Board {
    pub const fn empty(size: Size) -> Self {
        Self { size, cells: [Tile::EMPTY; MOST_CELLS] }
    }

    /// `None` unless the tiles fill a square of a valid size.
    pub fn from_tiles(tiles: &[Tile]) -> Option<Self> {
        let size = Size::new(tiles.len().isqrt() as u64).filter(|size| size.cells() == tiles.len())?;
        let mut board = Self::empty(size);
        board.cells[..tiles.len()].copy_from_slice(tiles);
        Some(board)
    }

    pub const fn size(&self) -> Size {
        self.size
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.cells[..self.size.cells()]
    }

    pub fn largest(&self) -> Tile {
        self.tiles().iter().copied().max().unwrap_or_default()
    }

    /// How far the tiles are on the way to `goal`, from 0 to 1. Their sum grows evenly, where the largest jumps.
    pub fn share_of(&self, goal: Tile) -> f32 {
        let sum: u64 = self.tiles().iter().map(|tile| tile.value()).sum();
        if self.largest() >= goal { 1.0 } else { (sum as f32 / goal.value() as f32).min(0.99) }
    }

    /// Slides every tile, without the spawn. `None` for an idle move.
    pub fn slide(&mut self, dir: Dir) -> Option<Step> {
        let mut motions = ArrayVec::new();
        let (after, points) = self.slide_with(dir, |motion| motions.push(motion));
        (std::mem::replace(self, after) != after).then_some(Step { motions, points, spawned: None })
    }

    /// Where the tiles end up, for those who need not know how.
    pub fn slid(&self, dir: Dir) -> Self {
        self.slide_with(dir, |_| ()).0
    }

    #[inline]
    fn slide_with(&self, dir: Dir, mut moved: impl FnMut(Motion)) -> (Self, u64) {
        let (side, mut after, mut points) = (self.size.side(), *self, 0);
        for line in 0..side {
            let cell = |depth| dir.cell(side, line, depth);
            let mut tiles = [Tile::EMPTY; MOST_SIDE];
            (0..side).for_each(|depth| tiles[depth] = self.cells[cell(depth)]);
            points += slide_line(&mut tiles[..side], |from, to, merged| {
                moved(Motion { tile: self.cells[cell(from)], from: cell(from) as u8, to: cell(to) as u8, merged });
            });
            (0..side).for_each(|depth| after.cells[cell(depth)] = tiles[depth]);
        }
        (after, points)
    }

    pub const fn with_tile(mut self, cell: usize, tile: Tile) -> Self {
        self.cells[cell] = tile;
        self
    }

    /// Adds the tile that `draw` stands for and returns its cell. `None` on a full board.
    pub fn spawn(&mut self, draw: Draw) -> Option<u8> {
        let mut empty = (0..self.size.cells()).filter(|&cell| self.cells[cell].is_empty());
        let cell = empty.nth(draw.position(empty.clone().count())?)?;
        self.cells[cell] = draw.tile();
        Some(cell as u8)
    }

    /// Whether no direction changes the board.
    pub fn is_stuck(&self) -> bool {
        // Some tile can always slide into a gap, and that is the usual case.
        !self.tiles().contains(&Tile::EMPTY) && Dir::ALL.into_iter().all(|dir| self.slid(dir) == *self)
    }
}

impl TryFrom<ArrayVec<Tile, MOST_CELLS>> for Board {
    type Error = &'static str;

    fn try_from(tiles: ArrayVec<Tile, MOST_CELLS>) -> Result<Self, Self::Error> {
        Self::from_tiles(&tiles).ok_or("a board has 9, 16, 25 or 36 tiles")
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tiles().serialize(serializer)
    }
}
