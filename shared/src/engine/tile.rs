//! What a cell holds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A power of two, or nothing. It is stored as its exponent and written as its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u64", into = "u64")]
pub struct Tile(u8);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a tile")]
pub struct NotATile(u64);

impl Tile {
    pub const EMPTY: Self = Self(0);
    pub const TWO: Self = Self(1);
    pub const FOUR: Self = Self(2);
    /// The most that the largest board can hold.
    const LARGEST: Self = Self(37);

    pub const fn from_exponent(exponent: u8) -> Self {
        Self(exponent)
    }

    pub const fn exponent(self) -> u8 {
        self.0
    }

    pub const fn value(self) -> u64 {
        if self.is_empty() { 0 } else { 1 << self.0 }
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn doubled(self) -> Self {
        Self(self.0 + 1)
    }
}

impl TryFrom<u64> for Tile {
    type Error = NotATile;

    fn try_from(value: u64) -> Result<Self, NotATile> {
        let tile = Self(value.checked_ilog2().unwrap_or(0) as u8);
        if tile.value() == value && tile <= Self::LARGEST { Ok(tile) } else { Err(NotATile(value)) }
    }
}

impl From<Tile> for u64 {
    fn from(tile: Tile) -> Self {
        tile.value()
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}
