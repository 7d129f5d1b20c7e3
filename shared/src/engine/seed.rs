//! Where new tiles come from: one seed, one sequence of draws, read by each board at its own pace.

use crate::engine::Tile;
use crate::hex_bytes::hex_bytes;
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The most draws that a player may know ahead.
pub const MOST_LOOKAHEAD: usize = 8;
/// They place the tiles that a board starts with.
pub const OPENING_DRAWS: u32 = 2;

hex_bytes!(
    /// The key of a match's draws. It stays on the server until the match ends.
    Seed,
    32
);
hex_bytes!(
    /// The SHA-256 of a seed, published before the start.
    Commitment,
    32
);

impl Seed {
    pub fn from_text(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }

    pub fn commitment(&self) -> Commitment {
        Commitment(Sha256::digest(self.0).into())
    }

    /// Another seed, for the next game on a device that needs no secrecy from itself.
    pub(crate) fn successor(&self) -> Self {
        Self(self.commitment().0)
    }

    pub fn draws(&self) -> Draws {
        let mut draws = Draws { keystream: ChaCha20Rng::from_seed(self.0), upcoming: [Draw(0); MOST_LOOKAHEAD] };
        draws.seek(0);
        draws
    }
}

/// One word of the keystream. It decides a new tile's value and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Draw(pub u32);

impl Draw {
    pub const fn tile(self) -> Tile {
        if self.0.is_multiple_of(10) { Tile::FOUR } else { Tile::TWO }
    }

    /// Which of a board's empty cells gets the tile.
    pub const fn position(self, empty_cells: usize) -> Option<usize> {
        (self.0 as usize / 10).checked_rem(empty_cells)
    }
}

/// A reader of a seed's draws.
///
/// ```
/// use race2048_shared::engine::{Draw, Seed};
///
/// // The first word of RFC 8439's test vector for the zero key.
/// assert_eq!(Seed([0; 32]).draws().take(), Draw(0xade0_b876));
/// ```
#[derive(Clone, Debug)]
pub struct Draws {
    keystream: ChaCha20Rng,
    upcoming: [Draw; MOST_LOOKAHEAD],
}

impl Draws {
    pub const fn upcoming(&self) -> &[Draw; MOST_LOOKAHEAD] {
        &self.upcoming
    }

    /// Draw `number` is the next to be taken.
    pub fn seek(&mut self, number: u32) {
        self.keystream.set_word_pos(number.into());
        self.upcoming = std::array::from_fn(|_| Draw(self.keystream.next_u32()));
    }

    pub fn take(&mut self) -> Draw {
        let draw = std::mem::replace(&mut self.upcoming[0], Draw(self.keystream.next_u32()));
        self.upcoming.rotate_left(1);
        draw
    }
}
