//! One player's game.

use crate::engine::{Board, Dir, Draw, Draws, Size, Step};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A board with its score and counters: the protocol's `BOARD`.
///
/// ```
/// use race2048_shared::{engine::{Dir, Size}, engine::Run, engine::Seed};
///
/// let mut draws = Seed::from_text("docs").draws();
/// let mut run = Run::open(Size::CLASSIC, &mut draws);
/// for dir in [Dir::Left, Dir::Down, Dir::Right] {
///     run.play(dir, || draws.take());
/// }
/// assert_eq!(run.seq, 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    #[serde(rename = "tiles")]
    pub board: Board,
    pub score: u64,
    /// Effective moves.
    pub moves: u32,
    /// Inputs, idle ones too.
    pub seq: u32,
    /// The last effective direction.
    pub last: Option<Dir>,
}

impl Run {
    /// Before the opening tiles.
    pub const fn blank(size: Size) -> Self {
        Self { board: Board::empty(size), score: 0, moves: 0, seq: 0, last: None }
    }

    pub fn open(size: Size, draws: &mut Draws) -> Self {
        let mut run = Self::blank(size);
        run.board.spawn(draws.take());
        run.board.spawn(draws.take());
        run
    }

    /// A rough check: every move leaves at least 2 more on the board.
    pub fn is_possible(&self) -> bool {
        self.board.tiles().iter().map(|tile| u128::from(tile.value())).sum::<u128>() >= 2 * u128::from(self.moves)
    }

    /// Applies one input. An idle one only advances `seq`, and takes no draw.
    pub fn play(&mut self, dir: Dir, draw: impl FnOnce() -> Draw) -> Option<Step> {
        self.seq = self.seq.wrapping_add(1);
        let mut step = self.board.slide(dir)?;
        step.spawned = self.board.spawn(draw());
        self.score = self.score.saturating_add(step.points);
        self.moves = self.moves.saturating_add(1);
        self.last = Some(dir);
        Some(step)
    }
}
