//! The rules for a match in which somebody does nothing.

use super::current_match::Match;
use super::seating::Seating;
use race2048_shared::Millis;
use race2048_shared::rules::{FIRST_MOVE_LIMIT, Forfeit, IDLE_LIMIT, Reason, Seat};

#[derive(Clone, Copy, Debug)]
pub enum Lapse {
    TimeLimit,
    Forfeit(Forfeit),
}

impl Match {
    /// When and how the match will end if nobody acts. Of two at one moment, the first in the list counts.
    pub fn next_lapse(&self, seating: &Seating) -> Option<(Millis, Lapse)> {
        let out_of_time = self.clock.time_of(self.referee.rules().time_limit()).map(|at| (at, Lapse::TimeLimit));
        let called_off = self.first_moves_are_due_at().map(|at| (at, Lapse::Forfeit(Forfeit::Aborted)));
        let abandoned = self.first_abandonment(seating).map(|(at, forfeit)| (at, Lapse::Forfeit(forfeit)));
        [out_of_time, called_off, abandoned].into_iter().flatten().min_by_key(|&(at, _)| at).filter(|_| self.is_live())
    }

    /// Whether `seat` wasted the time of an opponent from the queue, and paid nothing for it.
    pub fn has_dodged(&self, seat: Seat, seating: &Seating) -> bool {
        let Some(outcome) = self.referee.outcome().filter(|_| self.terms.paired) else { return false };
        let is_absent = |seat| self.is_awaited(seat, seating) && self.quitter != Some(seat);
        let was_waiting = !is_absent(seat) && is_absent(seat.other());
        let is_at_fault = match (outcome.reason, self.quitter) {
            (Reason::Resigned, _) if self.terms.rated => false,
            (_, Some(quitter)) => quitter == seat || is_absent(seat),
            (reason, None) => matches!(reason, Reason::Aborted | Reason::Abandoned),
        };
        is_at_fault && !self.has_moved(seat) && !was_waiting
    }

    fn first_moves_are_due_at(&self) -> Option<Millis> {
        let both_have_moved = self.has_moved(Seat::First) && self.has_moved(Seat::Second);
        self.clock.time_of(FIRST_MOVE_LIMIT).filter(|_| self.terms.rated && !both_have_moved)
    }

    /// The other player wins, unless they are away too or run out at the same moment.
    fn first_abandonment(&self, seating: &Seating) -> Option<(Millis, Forfeit)> {
        let times = Seat::BOTH.map(|seat| self.abandons_at(seat, seating));
        let (at, seat) =
            Seat::BOTH.into_iter().filter_map(|seat| times[seat].zip(Some(seat))).min_by_key(|&(at, _)| at)?;
        let is_mutual = self.is_awaited(seat.other(), seating) || times[seat.other()] == Some(at);
        let forfeit = if is_mutual { Forfeit::BothAbandoned } else { Forfeit::Abandoned(seat) };
        let may_never_have_seen_it = self.terms.may_be_unseen[seat] && self.referee.run(seat).seq == 0;
        Some((at, if may_never_have_seen_it { Forfeit::Aborted } else { forfeit }))
    }

    fn abandons_at(&self, seat: Seat, seating: &Seating) -> Option<Millis> {
        if self.is_awaited(seat, seating) {
            return seating.grace_ends_at(seat);
        }
        let should_be_moving = self.is_running() && seating.is_listening(seat) && self.referee.can_move(seat);
        let is_waiting_for_opponent = self.is_awaited(seat.other(), seating);
        (should_be_moving && !is_waiting_for_opponent).then(|| self.active_at[seat] + IDLE_LIMIT)
    }

    /// Away, with a board still to play.
    fn is_awaited(&self, seat: Seat, seating: &Seating) -> bool {
        !seating.is_connected(seat) && !self.referee.run(seat).board.is_stuck()
    }

    fn has_moved(&self, seat: Seat) -> bool {
        self.referee.run(seat).moves > 0
    }
}
