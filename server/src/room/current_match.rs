//! One match in a room, from the deal to the result.

use super::lapses::Lapse;
use super::saved::{Record, Stretch};
use super::seating::Seating;
use race2048_shared::engine::{Dir, Seed};
use race2048_shared::protocol::{Consequences, MatchId, Player};
use race2048_shared::record::Progress;
use race2048_shared::rules::{Forfeit, Outcome, Referee, Rules, Seat};
use race2048_shared::{Millis, Stopwatch};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Being saved. Nobody knows of it yet.
    Dealt,
    Countdown {
        until: Millis,
    },
    Running,
    /// Restored after a restart, and waiting for everyone who can move.
    Paused,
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
    /// Whose client can be open with nobody looking at it. Until they press a key, they cannot abandon the match.
    #[serde(default)]
    pub may_be_unseen: [bool; 2],
}

#[derive(Debug)]
pub struct Match {
    pub terms: MatchTerms,
    pub referee: Referee,
    pub phase: Phase,
    pub clock: Stopwatch,
    /// Whether `match` has been sent.
    pub announced: bool,
    pub consequences: Consequences,
    /// Who resigned or left.
    pub quitter: Option<Seat>,
    /// When each seat last made an effective move, or either connected.
    pub active_at: [Millis; 2],
    pub has_recording_ended: bool,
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
            clock: Stopwatch::default(),
            announced: false,
            consequences: Consequences::default(),
            quitter: None,
            active_at: [0; 2],
            has_recording_ended: false,
            stored_moves: [0; 2],
        }
    }

    pub fn restore(terms: MatchTerms, rules: Rules, record: &Record, now: Millis) -> Option<Self> {
        let referee = record.progress.restore(rules, terms.seed, record.outcome)?;
        Some(Self {
            phase: if record.outcome.is_some() { Phase::Over { at: now } } else { Phase::Paused },
            clock: Stopwatch::stopped_at(record.progress.elapsed_ms),
            announced: true,
            consequences: record.consequences.clone(),
            stored_moves: referee.runs().map(|run| run.moves),
            referee,
            ..Self::new(terms, rules)
        })
    }

    pub fn take_progress(&mut self, stretch: Stretch, now: Millis) -> Option<Progress> {
        let since = match (stretch, self.phase) {
            (Stretch::New, Phase::Running) => self.stored_moves,
            (Stretch::After(moves), Phase::Running | Phase::Paused) => moves,
            _ => return None,
        };
        self.stored_moves = self.referee.runs().map(|run| run.moves);
        Some(Progress::since(since, &self.referee, self.clock.read(now)))
    }

    pub const fn is_live(&self) -> bool {
        self.referee.outcome().is_none()
    }

    pub const fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running)
    }

    pub const fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over { .. })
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
        self.clock.set(self.clock.read(now).max(reading), now);
    }

    /// Returns whether the input was effective.
    pub fn input(&mut self, seat: Seat, dir: Dir, now: Millis) -> bool {
        let effective = self.referee.input(seat, dir, self.clock.read(now));
        if effective {
            self.active_at[seat] = now;
        }
        effective
    }

    pub fn resign(&mut self, seat: Seat, now: Millis) {
        self.quitter = Some(seat);
        let forfeit = if self.has_begun() { Forfeit::Resigned(seat) } else { Forfeit::Aborted };
        self.referee.forfeit(forfeit, self.clock.read(now));
    }

    /// Gives a match that a restart interrupted before its start a new countdown, once both are back.
    pub fn count_down_again(&mut self, seating: &Seating, now: Millis) -> bool {
        let countdown = self.referee.rules().countdown();
        let again =
            matches!(self.phase, Phase::Paused) && !self.has_begun() && seating.both_connected() && countdown > 0;
        if again {
            self.phase = Phase::Countdown { until: now + countdown };
        }
        again
    }

    fn has_begun(&self) -> bool {
        match self.phase {
            Phase::Dealt | Phase::Countdown { .. } => false,
            Phase::Paused => self.clock.read(0) > 0 || self.referee.runs().iter().any(|run| run.seq > 0),
            _ => true,
        }
    }

    pub fn deadline(&self, seating: &Seating) -> Option<Millis> {
        let start = if let Phase::Countdown { until } = self.phase { Some(until) } else { None };
        start.into_iter().chain(self.next_lapse(seating).map(|(at, _)| at)).min()
    }

    /// Applies what is due by `now`, and returns whether play has just begun.
    pub fn advance(&mut self, seating: &Seating, now: Millis) -> bool {
        match self.next_lapse(seating).filter(|&(at, _)| at <= now) {
            Some((at, Lapse::TimeLimit)) => self.referee.check_time(self.clock.read(at)),
            Some((at, Lapse::Forfeit(forfeit))) => self.referee.forfeit(forfeit, self.clock.read(at)),
            None => {}
        }
        let begins = self.is_live()
            && match self.phase {
                Phase::Countdown { until } => until <= now,
                Phase::Paused => self.can_resume(seating),
                _ => false,
            };
        if begins {
            (self.phase, self.active_at) = (Phase::Running, [now; 2]);
            self.clock.start(now);
        }
        begins
    }

    pub fn can_resume(&self, seating: &Seating) -> bool {
        Seat::BOTH.into_iter().all(|seat| seating.is_connected(seat) || !self.referee.can_move(seat))
    }

    /// The outcome, the first time that there is one.
    pub fn take_ending(&mut self) -> Option<Outcome> {
        let outcome = self.referee.outcome().filter(|_| !matches!(self.phase, Phase::Ending | Phase::Over { .. }))?;
        (self.phase, self.clock) = (Phase::Ending, Stopwatch::stopped_at(outcome.elapsed_ms));
        Some(outcome)
    }
}
