//! One match in a room: its clock, and the deadlines that can end it.

use super::saved::{Consequences, Record, Stretch};
use super::seating::{Seating, Status};
use race2048_shared::Millis;
use race2048_shared::engine::{Dir, Seed};
use race2048_shared::protocol::{MatchId, Player};
use race2048_shared::rules::{FIRST_MOVE_LIMIT, Forfeit, IDLE_LIMIT, Outcome, Progress, Reason, Referee, Rules, Seat};
use serde::{Deserialize, Serialize};

/// What chance decides about a match.
#[derive(Clone, Copy, Debug)]
pub struct Deal {
    pub id: MatchId,
    pub seed: Seed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Being saved. Nobody knows of it yet.
    Dealt,
    Countdown {
        until: Millis,
    },
    /// The match clock read `elapsed` at the time `at`.
    Running {
        elapsed: Millis,
        at: Millis,
    },
    /// Restored after a restart, and waiting for everyone who can move.
    Paused {
        elapsed: Millis,
    },
    /// Decided, and being saved. Nobody knows the result yet.
    Ending,
    Over {
        at: Millis,
    },
}

/// What is settled about a match before it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchTerms {
    pub id: MatchId,
    pub seed: Seed,
    pub players: [Player; 2],
    pub rated: bool,
    /// The queue made it, unlike a rematch in the same room.
    #[serde(default)]
    pub paired: bool,
}

#[derive(Debug)]
pub struct Match {
    pub terms: MatchTerms,
    pub referee: Referee,
    pub phase: Phase,
    /// Whether `match` has been sent.
    pub announced: bool,
    pub consequences: Consequences,
    /// Who left before the start.
    called_off_by: Option<Seat>,
    /// When each seat last made an effective move, or either connected.
    active_at: [Millis; 2],
    /// The moves of each seat that the store has been given.
    stored_moves: [u32; 2],
}

impl Match {
    pub fn new(terms: MatchTerms, rules: Rules) -> Self {
        let referee = Referee::new(rules, terms.seed);
        Self {
            terms,
            referee,
            phase: Phase::Dealt,
            announced: false,
            consequences: Consequences::default(),
            called_off_by: None,
            active_at: [0; 2],
            stored_moves: [0; 2],
        }
    }

    pub fn restore(terms: MatchTerms, rules: Rules, record: &Record, now: Millis) -> Option<Self> {
        let referee = Referee::restore(rules, terms.seed, &record.progress, record.outcome)?;
        let phase = match record.outcome {
            Some(_) => Phase::Over { at: now },
            None => Phase::Paused { elapsed: record.progress.elapsed_ms },
        };
        let stored_moves = referee.runs().map(|run| run.moves);
        Some(Self {
            terms,
            referee,
            phase,
            announced: true,
            consequences: record.consequences.clone(),
            called_off_by: None,
            active_at: [now; 2],
            stored_moves,
        })
    }

    pub fn take_progress(&mut self, stretch: Stretch, now: Millis) -> Option<Progress> {
        let since = match (stretch, self.phase) {
            (Stretch::New, Phase::Running { .. }) => self.stored_moves,
            (Stretch::Whole, Phase::Running { .. } | Phase::Paused { .. }) => [0, 0],
            _ => return None,
        };
        self.stored_moves = self.referee.runs().map(|run| run.moves);
        Some(self.referee.progress_since(since, self.elapsed(now)))
    }

    pub const fn is_live(&self) -> bool {
        self.referee.outcome().is_none()
    }

    pub const fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running { .. })
    }

    pub const fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over { .. })
    }

    pub fn elapsed(&self, now: Millis) -> Millis {
        match self.phase {
            Phase::Running { elapsed, at } => elapsed + now.saturating_sub(at),
            Phase::Paused { elapsed } => elapsed,
            _ => self.referee.outcome().map_or(0, |outcome| outcome.elapsed_ms),
        }
    }

    pub fn announce(&mut self, now: Millis) {
        self.announced = true;
        if self.phase == Phase::Dealt {
            self.phase = Phase::Countdown { until: now + self.referee.rules().countdown() };
        }
    }

    /// Whoever waited for the player who is back has their whole time to move again.
    pub const fn note_return(&mut self, now: Millis) {
        self.active_at = [now; 2];
    }

    /// Moves the clock forward to `reading`.
    pub fn skip_to(&mut self, reading: Millis, now: Millis) {
        if self.is_running() {
            self.phase = Phase::Running { elapsed: self.elapsed(now).max(reading), at: now };
        }
    }

    /// Returns whether the input was effective.
    pub fn input(&mut self, seat: Seat, dir: Dir, now: Millis) -> bool {
        let effective = self.referee.input(seat, dir, self.elapsed(now));
        if effective {
            self.active_at[seat] = now;
        }
        effective
    }

    pub fn resign(&mut self, seat: Seat, now: Millis) {
        self.called_off_by = Some(seat).filter(|_| !self.has_begun());
        let forfeit = if self.has_begun() { Forfeit::Resigned(seat) } else { Forfeit::Aborted };
        self.referee.forfeit(forfeit, self.elapsed(now));
    }

    /// Gives a match that a restart interrupted before its start a new countdown, once both are back.
    pub fn count_down_again(&mut self, seating: &Seating, now: Millis) -> bool {
        let countdown = self.referee.rules().countdown();
        let again = matches!(self.phase, Phase::Paused { .. })
            && !self.has_begun()
            && seating.both_connected()
            && countdown > 0;
        if again {
            self.phase = Phase::Countdown { until: now + countdown };
        }
        again
    }

    fn has_begun(&self) -> bool {
        match self.phase {
            Phase::Dealt | Phase::Countdown { .. } => false,
            Phase::Paused { elapsed } => elapsed > 0 || self.referee.runs().iter().any(|run| run.seq > 0),
            _ => true,
        }
    }

    pub fn deadline(&self, seating: &Seating, grace: Millis) -> Option<Millis> {
        let start = if let Phase::Countdown { until } = self.phase { Some(until) } else { None };
        start.into_iter().chain(self.next_lapse(seating, grace).map(|(at, _)| at)).min()
    }

    /// Applies what is due by `now`, and returns whether play has just begun.
    pub fn advance(&mut self, seating: &Seating, grace: Millis, now: Millis) -> bool {
        if let Some((at, forfeit)) = self.next_lapse(seating, grace).filter(|&(at, _)| at <= now) {
            match forfeit {
                Some(forfeit) => self.referee.forfeit(forfeit, self.elapsed(at)),
                None => self.referee.check_time(self.elapsed(at)),
            }
        }
        let begins = self.is_live()
            && match self.phase {
                Phase::Countdown { until } => until <= now,
                Phase::Paused { .. } => self.can_resume(seating),
                _ => false,
            };
        if begins {
            self.phase = Phase::Running { elapsed: self.elapsed(now), at: now };
            self.active_at = [now; 2];
        }
        begins
    }

    pub fn can_resume(&self, seating: &Seating) -> bool {
        Seat::BOTH.into_iter().all(|seat| seating.is_connected(seat) || !self.referee.can_move(seat))
    }

    /// The outcome, the first time that there is one.
    pub fn take_ending(&mut self) -> Option<Outcome> {
        let outcome = self.referee.outcome().filter(|_| !matches!(self.phase, Phase::Ending | Phase::Over { .. }))?;
        self.phase = Phase::Ending;
        Some(outcome)
    }

    /// Whether `seat` wasted the time of an opponent from the queue, by leaving before the start or never moving.
    pub fn has_dodged(&self, seat: Seat, seating: &Seating) -> bool {
        let was_cut_short =
            self.referee.outcome().is_some_and(|outcome| matches!(outcome.reason, Reason::Aborted | Reason::Abandoned));
        let was_waiting = seating.is_connected(seat) && self.is_awaited(seat.other(), seating);
        let never_moved = self.referee.runs()[seat].moves == 0 && !was_waiting;
        self.terms.paired && was_cut_short && self.called_off_by.map_or(never_moved, |quitter| quitter == seat)
    }

    /// When the match will end if nobody acts, and by what forfeit if not by its time limit.
    fn next_lapse(&self, seating: &Seating, grace: Millis) -> Option<(Millis, Option<Forfeit>)> {
        if !self.is_live() {
            return None;
        }
        let out_of_time = self.time_when_clock_reads(self.referee.rules().time_limit());
        let unplayed = self.terms.rated && self.referee.runs().iter().any(|run| run.moves == 0);
        let called_off = self.time_when_clock_reads(FIRST_MOVE_LIMIT).filter(|_| unplayed);
        let runs_out = Seat::BOTH.map(|seat| self.runs_out(seat, seating, grace));
        let abandoned = Seat::BOTH.into_iter().filter_map(|seat| {
            let (at, other) = (runs_out[seat]?, seat.other());
            let both = runs_out[other] == Some(at) || self.is_awaited(other, seating);
            Some((at, Some(if both { Forfeit::BothAbandoned } else { Forfeit::Abandoned(seat) })))
        });
        let on_the_clock = [out_of_time.map(|at| (at, None)), called_off.map(|at| (at, Some(Forfeit::Aborted)))];
        on_the_clock.into_iter().flatten().chain(abandoned).min_by_key(|&(at, _)| at)
    }

    fn runs_out(&self, seat: Seat, seating: &Seating, grace: Millis) -> Option<Millis> {
        match seating.status(seat) {
            _ if !self.referee.can_move(seat) => None,
            Status::StandIn => None,
            Status::Away { since } => Some(since + grace),
            _ if self.is_awaited(seat.other(), seating) => None,
            _ => self.is_running().then(|| self.active_at[seat] + IDLE_LIMIT),
        }
    }

    /// Away, with a board still to play.
    fn is_awaited(&self, seat: Seat, seating: &Seating) -> bool {
        !seating.is_connected(seat) && !self.referee.runs()[seat].board.is_stuck()
    }

    fn time_when_clock_reads(&self, reading: Millis) -> Option<Millis> {
        let Phase::Running { elapsed, at } = self.phase else { return None };
        Some(at + reading.saturating_sub(elapsed))
    }
}
