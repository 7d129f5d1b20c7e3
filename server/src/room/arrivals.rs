//! Coming, going, and getting both players to the start.

use super::current_match::Match;
use super::{Effect, Lifecycle, Milestone, Room, To};
use race2048_shared::Millis;
use race2048_shared::protocol::{ErrorCode, Player, ServerMessage};
use race2048_shared::rules::Seat;

impl Room {
    /// The seat that someone with the room's code would get.
    pub fn open_seat(&self, now: Millis) -> Option<Seat> {
        self.seating.open_seat(now).filter(|_| self.setup.is_between_friends() && !self.has_live_match())
    }

    pub(super) fn on_connected(&mut self, seat: Seat, player: Player, now: Millis) {
        let is_known = |known: Option<&Player>| known.is_some_and(|known| known.id == player.id);
        let (is_returning, has_played_here) =
            (is_known(self.seating.holder(seat)), is_known(self.seating.player(seat)));
        if !has_played_here {
            (self.current, self.series) = (None, [0, 0]);
        }
        self.seating.connect(seat, player);
        if let Some(current) = &mut self.current {
            current.note_return(now);
            if current.count_down_again(&self.seating, now) {
                return self.greet_everyone(now);
            }
            if !is_returning {
                self.effects.push(Effect::Save(Milestone::Quiet));
            }
        } else if self.deal_if_ready(now) || self.setup.preset.is_some() {
            // The queue seats both players at once, so its rooms never wait.
            return;
        } else if !is_returning || self.lifecycle == Lifecycle::New {
            self.lifecycle = Lifecycle::Opening;
            return self.effects.push(Effect::Save(Milestone::Opening));
        }
        self.greet(To::Seat(seat), now);
        self.tell_presence(now);
    }

    pub(super) fn on_rematch(&mut self, seat: Seat, now: Millis) {
        if !self.current.as_ref().is_some_and(Match::is_over) {
            self.refuse(seat, ErrorCode::NotPlaying.because("A rematch follows a finished match."));
        } else if !self.seating.both_connected() {
            self.refuse(seat, ErrorCode::NotPlaying.because("Your opponent has gone."));
            self.send_presence(To::Seat(seat), now);
        } else if !self.seating.wants_rematch(seat) {
            self.seating.ask_rematch(seat);
            self.seating.confirm_attention(seat, now);
            if !self.deal_if_ready(now) {
                self.tell_presence(now);
            }
        }
    }

    pub(super) fn on_leave(&mut self, seat: Seat, now: Millis) {
        if self.current.is_none() && seat == Seat::Second {
            self.seating.vacate(seat);
            return self.effects.push(Effect::Save(Milestone::Opening));
        }
        if self.current.is_none() {
            // A guest who was waiting is owed a result: `aborted`.
            self.deal();
        }
        self.seating.leave(seat);
        let Some(current) = &mut self.current else { return self.close("The room was closed before the match began.") };
        if current.referee.can_move(seat) {
            current.resign(seat, now);
        } else {
            self.effects.push(Effect::Save(Milestone::Quiet));
        }
        self.tell_presence(now);
    }

    /// Deals if both want a match and are looking, and returns whether it did. Whoever may not be looking is called.
    pub(super) fn deal_if_ready(&mut self, now: Millis) -> bool {
        let is_first = self.current.is_none();
        let is_willing = |seat| self.seating.is_connected(seat) && (is_first || self.seating.wants_rematch(seat));
        if !Seat::BOTH.into_iter().all(is_willing) {
            return false;
        }
        // A stranger from the queue cannot be kept waiting, and a bot was asked for a moment ago.
        let can_wait = !is_first || self.setup.is_between_friends();
        let doubtful = Seat::BOTH.map(|seat| (can_wait && !self.seating.is_looking(seat, now)).then_some(seat));
        for seat in doubtful.into_iter().flatten() {
            if self.seating.call(seat) {
                self.send(To::Seat(seat), ServerMessage::RollCall);
            }
        }
        let is_ready = doubtful == [None; 2];
        if is_ready {
            self.deal();
        }
        is_ready
    }
}
