//! Opponents that the server plays itself.

use super::MatchId;
use crate::rules::{Level, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, try_from = "Fields")]
pub enum Opponent {
    Bot {
        bot: Level,
    },
    /// One player's run in a finished match, on the same seed and timing.
    Ghost {
        ghost: MatchId,
        seat: Seat,
    },
}

/// Read this way, a bad opponent gets an error that names its cause.
#[derive(Deserialize, JsonSchema)]
struct Fields {
    bot: Option<Level>,
    ghost: Option<MatchId>,
    seat: Option<Seat>,
}

impl TryFrom<Fields> for Opponent {
    type Error = &'static str;

    fn try_from(Fields { bot, ghost, seat }: Fields) -> Result<Self, Self::Error> {
        match (bot, ghost) {
            (Some(bot), None) => Ok(Self::Bot { bot }),
            (None, Some(ghost)) => Ok(Self::Ghost { ghost, seat: seat.unwrap_or(Seat::First) }),
            _ => Err("an opponent is either a bot or a ghost"),
        }
    }
}
