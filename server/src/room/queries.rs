//! What the rest of the server may ask of a room.

use super::current_match::Match;
use super::{Lifecycle, Room, Setup};
use race2048_shared::Millis;
use race2048_shared::engine::Run;
use race2048_shared::protocol::{MatchId, Player, PlayerId};
use race2048_shared::rules::{OnDeadlock, Seat, leader};

impl Room {
    pub const fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn is_closed(&self) -> bool {
        self.lifecycle == Lifecycle::Closed
    }

    /// True until the result has been announced.
    pub fn has_live_match(&self) -> bool {
        self.current.as_ref().is_some_and(|current| !current.is_over())
    }

    pub fn has_player_present(&self) -> bool {
        Seat::BOTH.into_iter().any(|seat| self.seating.is_listening(seat))
    }

    pub fn latest_match(&self) -> Option<MatchId> {
        self.current.as_ref().map(|current| current.terms.id)
    }

    /// The match that has yet to be decided.
    pub fn live_match(&self) -> Option<MatchId> {
        self.current.as_ref().filter(|current| current.is_live()).map(|current| current.terms.id)
    }

    pub fn is_running(&self) -> bool {
        self.current.as_ref().is_some_and(Match::is_running)
    }

    /// The match, seat 1's board and the clock, if it is seat 1's to move.
    pub fn stand_in_turn(&self, now: Millis) -> Option<(MatchId, Run, Millis)> {
        let current =
            self.current.as_ref().filter(|current| current.is_running() && current.referee.can_move(Seat::Second))?;
        Some((current.terms.id, current.referee.runs()[Seat::Second], current.clock.read(now)))
    }

    /// The person is stuck, so a bot or ghost finishes without taking real time.
    pub fn is_left_to_stand_in(&self) -> bool {
        self.setup.opponent.is_some() && !self.can_move(Seat::First)
    }

    /// How many a ghost has made in the room's latest match.
    pub fn ghost_moves(&self) -> usize {
        let haunted = self.current.as_ref().filter(|current| current.terms.players[Seat::Second].ghost);
        haunted.map_or(0, |current| current.referee.run(Seat::Second).moves as usize)
    }

    pub fn has_recording_ended(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.has_recording_ended)
    }

    /// A ghost with no moves left lets the player finish. Under sudden death getting stuck would then lose to a mere
    /// recording, so there it is enough to pass its score.
    pub fn finished_ghost_should_resign(&self) -> bool {
        let is_ahead =
            self.current.as_ref().is_some_and(|current| leader(&current.referee.runs()) == Some(Seat::First));
        !self.can_move(Seat::First) || self.setup.rules.on_deadlock == OnDeadlock::Lose && is_ahead
    }

    /// On a known seed two players may have rehearsed the same line, and there is nothing to earn.
    pub const fn minds_copying(&self) -> bool {
        self.setup.seed.is_none()
    }

    /// How far a seat can be trusted to run ahead of its confirmations. A program may wait for each.
    pub fn lookahead_of(&self, seat: Seat) -> u8 {
        if self.seating.player(seat).is_some_and(|player| player.bot) { 0 } else { self.setup.rules.lookahead }
    }

    pub fn can_move(&self, seat: Seat) -> bool {
        self.current.as_ref().is_some_and(|current| current.referee.can_move(seat))
    }

    pub const fn watching(&self) -> u32 {
        self.watching
    }

    /// Everyone whose name the room shows or stores.
    pub fn named(&self) -> impl Iterator<Item = &Player> {
        let in_match = self.current.iter().flat_map(|current| &current.terms.players);
        Seat::BOTH.into_iter().filter_map(|seat| self.seating.player(seat)).chain(in_match)
    }

    /// The players who hold a seat.
    pub fn holders(&self) -> impl Iterator<Item = (PlayerId, Seat)> {
        Seat::BOTH.into_iter().filter_map(|seat| Some((self.seating.holder(seat)?.id, seat)))
    }
}
