//! Identifiers, each its own type so that they cannot be mixed up.

use crate::hex_bytes::hex_bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

hex_bytes!(
    /// Public, unlike the [`Token`] that proves it.
    PlayerId,
    16
);
hex_bytes!(
    /// Random, so a private match cannot be found by counting.
    MatchId,
    16
);

/// Proof of being a player. Only the server that issued it can check it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Token(pub String);

impl Token {
    /// Whether it is safe in a link, a header and a terminal.
    pub fn is_plain(&self) -> bool {
        self.0.len() <= 1000 && self.0.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'))
    }

    /// Whose it claims to be.
    pub fn player(&self) -> Option<PlayerId> {
        self.0.split_once('.')?.0.parse().ok()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

/// What friends pass on to meet in a room. Letter case, spaces and dashes do not matter.
///
/// ```
/// use race2048_shared::protocol::RoomCode;
///
/// assert_eq!(" k7q-m2x ".parse::<RoomCode>()?.to_string(), "K7QM2X");
/// # Ok::<(), race2048_shared::protocol::BadCode>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct RoomCode([u8; Self::LENGTH]);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room code is six letters and digits, such as K7QM2X")]
pub struct BadCode;

impl RoomCode {
    const LENGTH: usize = 6;
    /// Without the characters that people confuse: 0, O, 1, I and L.
    const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";

    /// `below(n)` must return a random number under `n`.
    pub fn random(mut below: impl FnMut(usize) -> usize) -> Self {
        Self(std::array::from_fn(|_| Self::ALPHABET[below(Self::ALPHABET.len())]))
    }
}

impl FromStr for RoomCode {
    type Err = BadCode;

    fn from_str(text: &str) -> Result<Self, BadCode> {
        // Chat programs turn hyphens into typographic dashes.
        let is_spacer = |c: char| c.is_whitespace() || matches!(c, '-' | '\u{2010}'..='\u{2015}');
        let code: [u8; Self::LENGTH] =
            text.replace(is_spacer, "").to_ascii_uppercase().into_bytes().try_into().map_err(|_| BadCode)?;
        if code.iter().all(u8::is_ascii_alphanumeric) { Ok(Self(code)) } else { Err(BadCode) }
    }
}

impl TryFrom<String> for RoomCode {
    type Error = BadCode;

    fn try_from(text: String) -> Result<Self, BadCode> {
        text.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.to_string()
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
