//! What a player is called.

use icu_properties::CodePointSetData;
use icu_properties::props::{
    BidiControl, BinaryProperty, DefaultIgnorableCodePoint, JoinControl, PatternWhiteSpace, VariationSelector,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Trimmed, 1 to 24 characters of any script, and displayed so that it is safe among other text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Name(Box<str>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("a name needs at least one character that can be seen")]
    Empty,
    #[error("a name has at most {} characters", Name::MOST_CHARS)]
    TooLong,
    #[error("a name cannot hold control or direction-override characters")]
    Unprintable,
    #[error("a name cannot hold what looks like a label, such as [bot], (you) or #3f9c")]
    Label,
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

    /// For a name that was accepted once, perhaps under older rules.
    pub fn stored(text: &str) -> Result<Self, BadName> {
        match text.trim() {
            "" => Err(BadName::Empty),
            name if name.chars().count() > Self::MOST_CHARS => Err(BadName::TooLong),
            name if name.contains(char::is_control) => Err(BadName::Unprintable),
            name => Ok(Self(name.into())),
        }
    }

    /// What is left of someone who was forgotten.
    pub fn erased() -> Self {
        Self("Former player".into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether `c` would move, break or reverse the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || has::<BidiControl>(c) || has::<PatternWhiteSpace>(c) && c != ' '
}

pub fn is_invisible(c: char) -> bool {
    // Unicode counts it as a symbol, though it has no dots.
    const EMPTY_BRAILLE: char = '\u{2800}';
    has::<DefaultIgnorableCodePoint>(c) || c == EMPTY_BRAILLE
}

/// Whether `text` holds something that screens add to a name.
pub fn passes_for_label(text: &str) -> bool {
    let text = text.to_ascii_lowercase().replace(' ', "");
    let has_tag = text.split('#').skip(1).any(|rest| rest.bytes().take(4).filter(u8::is_ascii_hexdigit).count() == 4);
    has_tag || text == "formerplayer" || ["[bot]", "[ghost]", "(you)"].iter().any(|label| text.contains(label))
}

fn has<Property: BinaryProperty>(c: char) -> bool {
    CodePointSetData::new::<Property>().contains(c)
}

/// Drops what shows as nothing, unless it shapes the characters beside it, as in emoji and in Persian.
fn visible_part(text: &str) -> String {
    let is_shapeable = |c: char| !c.is_ascii() && !c.is_whitespace() && !is_invisible(c);
    let (mut kept, mut rest) = (String::new(), text.chars().peekable());
    while let Some(c) = rest.next() {
        let last = kept.chars().next_back();
        let joins = has::<JoinControl>(c)
            && last.is_some_and(|last| is_shapeable(last) || has::<VariationSelector>(last))
            && rest.peek().is_some_and(|&next| is_shapeable(next));
        let selects =
            has::<VariationSelector>(c) && last.is_some_and(|last| is_shapeable(last) && !last.is_lowercase());
        if joins || selects || !is_invisible(c) {
            kept.push(c);
        }
    }
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// For a name that is being chosen.
impl FromStr for Name {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let trimmed = text.trim_matches(|c: char| c.is_whitespace() || has::<PatternWhiteSpace>(c));
        if trimmed.contains(is_unprintable) {
            return Err(BadName::Unprintable);
        }
        let visible = visible_part(trimmed);
        if passes_for_label(&visible) { Err(BadName::Label) } else { Self::stored(&visible) }
    }
}

impl TryFrom<String> for Name {
    type Error = BadName;

    fn try_from(text: String) -> Result<Self, BadName> {
        Self::stored(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.replace(is_unprintable, "").fmt(f)
    }
}
