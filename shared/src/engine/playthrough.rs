//! One player's board, with the draws to come and the moves so far.

use super::{Dir, Draw, Draws, MOST_LOOKAHEAD, OPENING_DRAWS, Run, Seed, Size};

/// An effective move, and its time from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedMove {
    pub dir: Dir,
    pub at_ms: u32,
}

#[derive(Clone, Debug)]
pub struct Playthrough {
    pub run: Run,
    draws: Draws,
    log: Vec<TimedMove>,
}

impl Playthrough {
    pub fn new(size: Size, seed: &Seed) -> Self {
        let mut draws = seed.draws();
        Self { run: Run::open(size, &mut draws), draws, log: Vec::new() }
    }

    pub fn log(&self) -> &[TimedMove] {
        &self.log
    }

    pub const fn upcoming(&self) -> &[Draw; MOST_LOOKAHEAD] {
        self.draws.upcoming()
    }

    /// Applies one input, and returns whether it was effective.
    pub fn play(&mut self, timed: TimedMove) -> bool {
        let effective = self.run.play(timed.dir, || self.draws.take()).is_some();
        if effective {
            self.log.push(timed);
        }
        effective
    }

    /// Goes back to an earlier position of its own, from which the same tiles follow.
    pub fn rewind(&mut self, earlier: Run) {
        self.run = earlier;
        self.draws.seek(OPENING_DRAWS + earlier.moves);
        self.log.truncate(earlier.moves as usize);
    }
}
