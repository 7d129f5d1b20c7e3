//! What a match is played under.

use crate::Millis;
use crate::engine::{BadSize, MOST_LOOKAHEAD, Size, Tile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use strum::{Display, EnumString};

/// A connected player who makes no effective move for this long abandons the match.
pub const IDLE_LIMIT: Millis = 60_000;
/// A rated match is aborted if a player has made no move by then.
pub const FIRST_MOVE_LIMIT: Millis = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Mode {
    /// The first to the target tile wins.
    Race,
    /// The higher score at the time limit wins.
    Score,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum OnDeadlock {
    /// Sudden death: a stuck board loses at once. It rewards stalling, so it is never the default.
    Lose,
    /// A stuck board freezes, and the other must pass its score.
    Chase,
}

/// The rules that the queue offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Preset {
    Classic,
    Sprint,
    Blitz,
}

impl Preset {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Sprint, Self::Blitz];

    pub fn choices(self) -> RuleChoices {
        let defaults = RuleChoices::default();
        match self {
            Self::Classic => defaults,
            // Mashing keys blindly often makes 512, and hardly ever 1024.
            Self::Sprint => RuleChoices { target: Some(1024), time_limit_s: Some(600), ..defaults },
            Self::Blitz => RuleChoices { mode: Some(Mode::Score), ..defaults },
        }
    }

    pub fn rules(self) -> Rules {
        self.choices().try_into().expect("presets are valid")
    }

    pub fn is_rated(self) -> bool {
        self != Self::Classic
    }
}

/// Rules as someone asks for them: unchecked, with gaps for the defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RuleChoices {
    pub mode: Option<Mode>,
    pub size: Option<u64>,
    pub target: Option<u64>,
    pub on_deadlock: Option<OnDeadlock>,
    pub time_limit_s: Option<u64>,
    pub countdown_s: Option<u64>,
    pub lookahead: Option<u64>,
}

/// Checked and complete.
///
/// ```
/// use race2048_shared::rules::{RuleChoices, Rules};
///
/// let rules = Rules::try_from(RuleChoices { size: Some(3), ..RuleChoices::default() })?;
/// assert_eq!(rules.target.map(u64::from), Some(256));
/// # Ok::<(), race2048_shared::rules::BadRules>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "RuleChoices")]
#[non_exhaustive]
pub struct Rules {
    pub mode: Mode,
    pub size: Size,
    /// `None` in `score` mode.
    pub target: Option<Tile>,
    pub on_deadlock: OnDeadlock,
    pub time_limit_s: u16,
    pub countdown_s: u8,
    pub lookahead: u8,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRules {
    #[error(transparent)]
    Size(#[from] BadSize),
    #[error("{field} must be {} to {}", .range.start(), .range.end())]
    OutOfRange { field: &'static str, range: RangeInclusive<u64> },
    #[error("target must be a power of two from 8 to {largest} on a board of size {side}")]
    Target { side: usize, largest: Tile },
    #[error("a score match has no target: drop the target, or use the race mode")]
    TargetWithoutRace,
    #[error("a stuck board is always chased in a score match: use chase, or the race mode")]
    LoseWithoutRace,
}

impl Rules {
    /// What the clients ask for in a race against a bot: a sprint of half the length.
    pub fn warm_up() -> Self {
        RuleChoices { target: Some(512), ..Preset::Sprint.choices() }.try_into().expect("it is valid")
    }

    /// The tiles that can be raced to, the smallest first.
    pub fn targets(size: Size) -> impl Iterator<Item = Tile> {
        (3..=size.largest_tile().exponent().min(16)).map(Tile::from_exponent)
    }

    pub fn time_limit(&self) -> Millis {
        Millis::from(self.time_limit_s) * 1000
    }

    pub fn countdown(&self) -> Millis {
        Millis::from(self.countdown_s) * 1000
    }

    pub fn is_target(&self, tile: Tile) -> bool {
        self.target.is_some_and(|target| tile >= target)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Preset::Classic.rules()
    }
}

impl From<Rules> for RuleChoices {
    fn from(rules: Rules) -> Self {
        Self {
            mode: Some(rules.mode),
            size: Some(rules.size.side() as u64),
            target: rules.target.map(Tile::value),
            on_deadlock: Some(rules.on_deadlock),
            time_limit_s: Some(rules.time_limit_s.into()),
            countdown_s: Some(rules.countdown_s.into()),
            lookahead: Some(rules.lookahead.into()),
        }
    }
}

impl TryFrom<RuleChoices> for Rules {
    type Error = BadRules;

    fn try_from(choices: RuleChoices) -> Result<Self, BadRules> {
        let mode = choices.mode.unwrap_or(Mode::Race);
        let size = choices.size.map_or(Ok(Size::CLASSIC), Size::try_from)?;
        let on_deadlock = choices.on_deadlock.unwrap_or(OnDeadlock::Chase);
        let (target, usual_limit) = match mode {
            Mode::Race => (Some(race_target(size, choices.target)?), 1800),
            Mode::Score if choices.target.is_some() => return Err(BadRules::TargetWithoutRace),
            Mode::Score if on_deadlock == OnDeadlock::Lose => return Err(BadRules::LoseWithoutRace),
            Mode::Score => (None, 180),
        };
        let most_lookahead = MOST_LOOKAHEAD as u64;
        Ok(Self {
            mode,
            size,
            target,
            on_deadlock,
            time_limit_s: within("time_limit_s", choices.time_limit_s.unwrap_or(usual_limit), 1..=7200)? as u16,
            countdown_s: within("countdown_s", choices.countdown_s.unwrap_or(3), 0..=10)? as u8,
            lookahead: within("lookahead", choices.lookahead.unwrap_or(most_lookahead), 0..=most_lookahead)? as u8,
        })
    }
}

fn race_target(size: Size, chosen: Option<u64>) -> Result<Tile, BadRules> {
    let wanted = chosen.unwrap_or(size.usual_target().value());
    let fault = || BadRules::Target { side: size.side(), largest: Rules::targets(size).last().unwrap_or_default() };
    Rules::targets(size).find(|tile| tile.value() == wanted).ok_or_else(fault)
}

fn within(field: &'static str, value: u64, range: RangeInclusive<u64>) -> Result<u64, BadRules> {
    if range.contains(&value) { Ok(value) } else { Err(BadRules::OutOfRange { field, range }) }
}
