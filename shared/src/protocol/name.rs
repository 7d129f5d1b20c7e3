//! What a player is called.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Trimmed, 1 to 24 characters of any script, and safe to show among other text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Name(Box<str>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("a name needs at least one character")]
    Empty,
    #[error("a name has at most {} characters", Name::MOST_CHARS)]
    TooLong,
    #[error("a name cannot hold control or direction-override characters")]
    Unprintable,
}

impl Name {
    pub const MOST_CHARS: usize = 24;

    /// Two words that are easy to read, picked by two random bytes.
    pub fn generated([first, second]: [u8; 2]) -> Self {
        const KINDS: &str = "Amber Bold Brave Brisk Calm Clever Coral Cosy Daring Eager Fleet Gentle Golden Happy Jolly \
            Keen Lively Lucky Mellow Merry Misty Nimble Plucky Proud Quick Quiet Rapid Silver Sunny Swift Tidy Witty";
        const ANIMALS: &str = "Badger Beaver Bison Crane Dolphin Falcon Ferret Finch Fox Gecko Hare Heron Ibis Koala \
            Lemur Llama Lynx Marten Moose Newt Otter Owl Panda Puffin Quail Raven Robin Seal Stoat Tiger Walrus Wren";
        let pick = |words: &'static str, byte: u8| words.split(' ').cycle().nth(byte.into()).unwrap_or_default();
        Self(format!("{} {}", pick(KINDS, first), pick(ANIMALS, second)).into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether `c` would move, break or reverse the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spaces, and the marks and fillers that show as nothing.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}')
        || matches!(c, '\u{2800}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}')
}

impl FromStr for Name {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        match text.trim_matches(is_blank) {
            "" => Err(BadName::Empty),
            name if name.chars().count() > Self::MOST_CHARS => Err(BadName::TooLong),
            name if name.contains(is_unprintable) => Err(BadName::Unprintable),
            name => Ok(Self(name.into())),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = BadName;

    fn try_from(text: String) -> Result<Self, BadName> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
