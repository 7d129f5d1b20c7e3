//! A room as it is stored, and as it comes back after a restart.

use super::current_match::{Match, MatchTerms};
use super::seating::{Seating, Status};
use super::{Dealer, Lifecycle, Room, Setup, WaitLimits};
use race2048_shared::Millis;
use race2048_shared::protocol::{Consequences, Player, RoomCode};
use race2048_shared::record::Progress;
use race2048_shared::rules::{Outcome, Referee, Seat};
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
    pub consequences: Consequences,
}

/// How much of a match's progress the store wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stretch {
    /// What it has not been given yet.
    New,
    /// All after each seat's first so many moves.
    After([u32; 2]),
}

impl Room {
    pub fn snapshot(&self) -> SavedRoom {
        SavedRoom {
            setup: self.setup,
            players: Seat::BOTH.map(|seat| self.seating.player(seat).cloned()),
            left: Seat::BOTH.map(|seat| self.seating.status(seat) == Status::Left),
            series: self.series,
            terms: self.current.as_ref().map(|current| current.terms.clone()),
        }
    }

    /// For a room that was stored without one.
    pub const fn give_watch_code(&mut self, code: RoomCode) {
        self.setup.watch_code = Some(code);
    }

    /// The match that is decided and waits to be stored.
    pub fn ending(&self) -> Option<(&MatchTerms, &Referee, Outcome)> {
        let current = self.current.as_ref().filter(|current| !current.is_over())?;
        Some((&current.terms, &current.referee, current.referee.outcome()?))
    }

    /// `None` unless the match is running. A paused one can still be taken whole.
    pub fn take_progress(&mut self, stretch: Stretch, now: Millis) -> Option<Progress> {
        self.current.as_mut()?.take_progress(stretch, now)
    }

    /// A live match comes back paused, and every player has the whole grace time. `None` if the record is impossible.
    pub fn restore(saved: SavedRoom, record: &Record, limits: WaitLimits, dealer: Dealer, now: Millis) -> Option<Self> {
        let current = match saved.terms {
            Some(terms) => Some(Match::restore(terms, saved.setup.rules, record, now)?),
            None => None,
        };
        let seating = Seating::new(saved.players, saved.left, saved.setup.opponent.is_some(), limits, now);
        let room = Self::new(saved.setup, [None, None], limits, dealer, now);
        Some(Self { seating, current, series: saved.series, lifecycle: Lifecycle::Open, ..room })
    }
}
