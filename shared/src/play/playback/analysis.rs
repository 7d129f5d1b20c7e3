//! What the bot makes of a replay.

use crate::engine::Dir;
use crate::rules::Seat;
use serde::{Deserialize, Serialize};

/// Each word, and the least cost that earns it.
const SEVERITIES: [(u32, &str); 3] = [(100, "Blunder"), (20, "Mistake"), (0, "Inaccuracy")];

/// What an analysis has to say so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Analysis {
    Percent(u8),
    Done(Findings),
    /// It can be asked for again.
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    pub mistakes: Vec<Mistake>,
    /// The percentage of each seat's choices that were no mistake. `None` if it never had a choice.
    pub accuracy: [Option<u8>; 2],
}

/// A move that the bot would not have made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    pub seat: Seat,
    /// Among that seat's effective moves, from 1.
    pub number: u32,
    pub better: Dir,
    /// The worth that it gave away, in thousandths of the penalty for being stuck.
    pub cost: u32,
}

impl Mistake {
    pub(super) fn severity(self) -> &'static str {
        SEVERITIES.into_iter().find(|&(least, _)| self.cost >= least).map_or("", |(_, word)| word)
    }
}
