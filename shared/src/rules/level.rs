//! How well a built-in bot plays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A bot's strength: 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8", into = "u8")]
pub struct Level(u8);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a bot's level is 1 to 8")]
pub struct BadLevel;

impl Level {
    pub const WEAKEST: Self = Self(1);
    pub const STRONGEST: Self = Self(8);

    pub fn all() -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::WEAKEST), |level| level.harder())
    }

    pub fn harder(self) -> Option<Self> {
        (self.0 + 1).try_into().ok()
    }

    pub fn easier(self) -> Option<Self> {
        (self.0 - 1).try_into().ok()
    }
}

impl Default for Level {
    /// A fair first match for someone who has played 2048 before.
    fn default() -> Self {
        Self(2)
    }
}

impl TryFrom<u8> for Level {
    type Error = BadLevel;

    fn try_from(number: u8) -> Result<Self, BadLevel> {
        Some(Self(number)).filter(|level| (Self::WEAKEST..=Self::STRONGEST).contains(level)).ok_or(BadLevel)
    }
}

impl From<Level> for u8 {
    fn from(level: Level) -> Self {
        level.0
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Self, BadLevel> {
        text.trim().parse::<u8>().map_err(|_| BadLevel)?.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
