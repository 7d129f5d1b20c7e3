//! Two runs on one seed, and who wins.

use crate::Millis;
use crate::engine::{Board, Dir, Draw, Playthrough, Run, Seed, TimedMove};
use crate::rules::{COPY_LIMIT, OnDeadlock, Rules, Seat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Target,
    Deadlock,
    Score,
    Time,
    Resigned,
    Abandoned,
    Aborted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: Reason,
    pub elapsed_ms: Millis,
}

impl Outcome {
    pub const fn is_draw(self) -> bool {
        matches!((self.winner, self.reason), (None, Reason::Score | Reason::Time))
    }

    /// False if the match was called off, or both players abandoned it.
    pub const fn has_result(self) -> bool {
        self.winner.is_some() || self.is_draw()
    }
}

/// An ending that does not come from the boards or the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Resigned(Seat),
    Abandoned(Seat),
    BothAbandoned,
    Aborted,
}

/// The ending that these boards call for, if any.
pub fn verdict(rules: &Rules, runs: &[Run; 2]) -> Option<(Option<Seat>, Reason)> {
    if let Some(seat) = Seat::BOTH.into_iter().find(|&seat| rules.is_target(runs[seat].board.largest())) {
        return Some((Some(seat), Reason::Target));
    }
    let other = Seat::BOTH.into_iter().find(|&seat| runs[seat].board.is_stuck())?.other();
    if rules.on_deadlock == OnDeadlock::Lose {
        return Some((Some(other), Reason::Deadlock));
    }
    let has_caught_up = leader(runs) == Some(other);
    (has_caught_up || runs[other].board.is_stuck()).then_some((leader(runs), Reason::Score))
}

/// The seat with the higher score.
pub fn leader(runs: &[Run; 2]) -> Option<Seat> {
    match runs[0].score.cmp(&runs[1].score) {
        Ordering::Greater => Some(Seat::First),
        Ordering::Less => Some(Seat::Second),
        Ordering::Equal => None,
    }
}

/// Runs one match. Once it has an outcome, nothing changes it.
///
/// ```
/// use race2048_shared::rules::{Forfeit, Referee};
/// use race2048_shared::{engine::Dir, rules::Rules, rules::Seat, engine::Seed};
///
/// let mut referee = Referee::new(Rules::default(), Seed::from_text("docs"));
/// referee.input(Seat::First, Dir::Left, 250);
/// referee.forfeit(Forfeit::Resigned(Seat::Second), 900);
/// assert_eq!(referee.outcome().and_then(|outcome| outcome.winner), Some(Seat::First));
/// ```
#[derive(Clone, Debug)]
pub struct Referee {
    rules: Rules,
    seed: Seed,
    players: [Playthrough; 2],
    /// Where the player with more moves stood after as many as the other has made.
    trodden: Board,
    /// How many of the other's positions each seat has reached after them.
    copied: [u32; 2],
    outcome: Option<Outcome>,
}

impl Referee {
    pub fn new(rules: Rules, seed: Seed) -> Self {
        let opening = Playthrough::new(rules.size, &seed);
        let trodden = opening.run.board;
        Self { rules, seed, players: [opening.clone(), opening], trodden, copied: [0; 2], outcome: None }
    }

    /// Takes a new referee to where a stored match stood. `None` if the moves cannot have been made on this seed.
    pub(crate) fn resume(
        mut self,
        moves: &[Vec<TimedMove>; 2],
        seqs: [u32; 2],
        elapsed: Millis,
        outcome: Option<Outcome>,
    ) -> Option<Self> {
        // In the order of time, which tells who copied whom. Within a millisecond, a copier is taken to be second.
        let next = |referee: &Self| {
            let unplayed = |seat: Seat| Some((seat, *moves[seat].get(referee.log(seat).len())?));
            Seat::BOTH.into_iter().filter_map(unplayed).min_by_key(|&(seat, timed)| (timed.at_ms, referee.copied[seat]))
        };
        while let Some((seat, timed)) = next(&self) {
            self.play(seat, timed).then_some(())?;
        }
        for seat in Seat::BOTH {
            self.players[seat].run.seq = seqs[seat];
        }
        self.outcome = outcome;
        self.judge(elapsed);
        Some(self)
    }

    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub const fn seed(&self) -> &Seed {
        &self.seed
    }

    pub fn run(&self, seat: Seat) -> &Run {
        &self.players[seat].run
    }

    pub const fn runs(&self) -> [Run; 2] {
        [self.players[0].run, self.players[1].run]
    }

    pub const fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn log(&self, seat: Seat) -> &[TimedMove] {
        self.players[seat].log()
    }

    /// The draws that `seat` may know.
    pub fn lookahead(&self, seat: Seat) -> &[Draw] {
        &self.players[seat].upcoming()[..self.rules.lookahead.into()]
    }

    pub fn copied(&self, seat: Seat) -> u32 {
        self.copied[seat]
    }

    /// Who copied too many positions, and did not lose.
    pub fn copier(&self) -> Option<Seat> {
        let outcome = self.outcome.filter(|outcome| outcome.has_result())?;
        Seat::BOTH.into_iter().find(|&seat| self.copied[seat] >= COPY_LIMIT && outcome.winner != Some(seat.other()))
    }

    pub fn can_move(&self, seat: Seat) -> bool {
        self.outcome.is_none() && !self.run(seat).board.is_stuck()
    }

    /// Applies one input, and returns whether it was effective.
    pub fn input(&mut self, seat: Seat, dir: Dir, elapsed: Millis) -> bool {
        self.check_time(elapsed);
        let effective = self.outcome.is_none() && self.play(seat, TimedMove { dir, at_ms: elapsed as u32 });
        if effective {
            self.judge(elapsed);
        }
        effective
    }

    fn play(&mut self, seat: Seat, timed: TimedMove) -> bool {
        let (before, draw) = (*self.run(seat), self.players[seat].upcoming()[0]);
        if !self.players[seat].play(timed) {
            return false;
        }
        // Both boards get the same values in the same order, so they can be equal only after as many moves.
        if let Some(their_move) = self.log(seat.other()).get(before.moves as usize) {
            self.trodden = self.trodden.slid(their_move.dir);
            self.trodden.spawn(draw);
            self.copied[seat] += u32::from(self.trodden == self.run(seat).board);
        } else if self.run(seat.other()).moves == before.moves {
            self.trodden = before.board;
        }
        true
    }

    pub fn check_time(&mut self, elapsed: Millis) {
        if elapsed >= self.rules.time_limit() {
            self.end(leader(&self.runs()), Reason::Time, self.rules.time_limit());
        }
    }

    pub fn forfeit(&mut self, forfeit: Forfeit, elapsed: Millis) {
        self.check_time(elapsed);
        let (winner, reason) = match forfeit {
            Forfeit::Resigned(seat) => (Some(seat.other()), Reason::Resigned),
            Forfeit::Abandoned(seat) => (Some(seat.other()), Reason::Abandoned),
            Forfeit::BothAbandoned => (None, Reason::Abandoned),
            Forfeit::Aborted => (None, Reason::Aborted),
        };
        self.end(winner, reason, elapsed);
    }

    fn judge(&mut self, elapsed: Millis) {
        if let Some((winner, reason)) = verdict(&self.rules, &self.runs()) {
            self.end(winner, reason, elapsed);
        }
    }

    fn end(&mut self, winner: Option<Seat>, reason: Reason, elapsed_ms: Millis) {
        self.outcome.get_or_insert(Outcome { winner, reason, elapsed_ms });
    }
}
