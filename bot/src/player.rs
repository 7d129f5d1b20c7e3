//! A bot at one of the levels: how well it chooses, and how fast.

use crate::search::{best, rank};
use race2048_shared::Millis;
use race2048_shared::engine::{Board, Dir};
use race2048_shared::rules::Level;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// From level 1: moves a second, new tiles looked ahead, and the share of moves made without looking.
const SKILLS: [(f32, u8, f32); 8] = [
    (1.0, 0, 0.08),
    (1.4, 1, 0.08),
    (1.9, 1, 0.04),
    (2.7, 1, 0.015),
    (3.7, 1, 0.0),
    (5.2, 2, 0.0),
    (7.2, 2, 0.0),
    (10.0, u8::MAX, 0.0),
];

pub struct Bot {
    level: Level,
    whims: ChaCha8Rng,
}

impl Bot {
    /// `whims` seeds its slips and its rhythm, and has nothing to do with the tiles.
    pub fn new(level: Level, whims: u64) -> Self {
        Self { level, whims: ChaCha8Rng::seed_from_u64(whims) }
    }

    /// `None` on a stuck board.
    pub fn choose(&mut self, board: &Board) -> Option<Dir> {
        let (_, depth, slips) = self.skill();
        let ranking = rank(board, depth);
        let choice = if self.chance() < slips {
            ranking.get((self.chance() * ranking.len() as f32) as usize).copied()
        } else {
            best(&ranking)
        };
        choice.map(|(dir, _)| dir)
    }

    /// How long to wait before the next move. Like a person, it plays in quick runs and now and then stops to think.
    pub fn pause(&mut self) -> Millis {
        // On average one beat: 0.92 × 0.8 + 0.08 × 3.3.
        let (least, spread) = if self.chance() < 0.08 { (2.0, 2.6) } else { (0.5, 0.6) };
        ((least + spread * self.chance()) * 1000.0 / self.skill().0).round() as Millis
    }

    fn skill(&self) -> (f32, u8, f32) {
        SKILLS[usize::from(u8::from(self.level)) - 1]
    }

    /// From 0 up to 1.
    fn chance(&mut self) -> f32 {
        (self.whims.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}
