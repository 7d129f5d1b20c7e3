//! A room as it is stored, and as it comes back after a restart.

use super::current_match::{Match, MatchTerms};
use super::seating::{Seating, Status};
use super::{Dealer, Lifecycle, Room, Setup, WaitLimits};
use race2048_shared::Millis;
use race2048_shared::protocol::{Player, RatingChange};
use race2048_shared::record::Progress;
use race2048_shared::rules::{Caveat, Outcome, Seat};
use serde::{Deserialize, Serialize};

/// All of a room but its match's moves and result. Its JSON is part of the database's format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedRoom {
    pub setup: Setup,
    pub players: [Option<Player>; 2],
    pub left: [bool; 2],
    pub series: [u32; 2],
    #[serde(rename = "fixture")]
    pub terms: Option<MatchTerms>,
}

/// A match's moves, and its result if it has one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub progress: Progress,
    pub outcome: Option<Outcome>,
    /// Who copied their way to the result. Known only as the match ends.
    pub copier: Option<Seat>,
    pub consequences: Consequences,
}

/// What a result did to the records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Consequences {
    pub ratings: Option<[RatingChange; 2]>,
    pub caveats: Vec<Caveat>,
}

/// How much of a match's progress the store wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stretch {
    /// What it has not been given yet.
    New,
    Whole,
}

impl Room {
    /// The room, and the whole record of its match if that has ended.
    pub fn snapshot(&self) -> (SavedRoom, Option<Record>) {
        let room = SavedRoom {
            setup: self.setup,
            players: Seat::BOTH.map(|seat| self.seating.player(seat).cloned()),
            left: Seat::BOTH.map(|seat| self.seating.status(seat) == Status::Left),
            series: self.series,
            terms: self.current.as_ref().map(|current| current.terms.clone()),
        };
        let record = self.current.as_ref().filter(|current| !current.is_over()).and_then(|current| {
            let outcome = current.referee.outcome()?;
            Some(Record {
                progress: Progress::since([0, 0], &current.referee, outcome.elapsed_ms),
                outcome: Some(outcome),
                copier: current.referee.copier().filter(|_| self.minds_copying()),
                consequences: Consequences::default(),
            })
        });
        (room, record)
    }

    /// `None` unless the match is running. A paused one can still be taken whole.
    pub fn take_progress(&mut self, stretch: Stretch, now: Millis) -> Option<Progress> {
        self.current.as_mut()?.take_progress(stretch, now)
    }

    /// A live match comes back paused, and every player has the whole grace time. `None` if the record is impossible.
    pub fn restore(
        saved: SavedRoom,
        record: &Record,
        wait_limits: WaitLimits,
        dealer: Dealer,
        now: Millis,
    ) -> Option<Self> {
        let current = match saved.terms {
            Some(terms) => Some(Match::restore(terms, saved.setup.rules, record, now)?),
            None => None,
        };
        let seating = Seating::new(saved.players, saved.left, saved.setup.opponent.is_some(), wait_limits, now);
        let room = Self::new(saved.setup, [None, None], wait_limits, dealer, now);
        Some(Self { seating, current, series: saved.series, lifecycle: Lifecycle::Open, ..room })
    }
}
