//! Two runs on one seed, and who wins.

use crate::Millis;
use crate::engine::{Board, Dir, Draw, Draws, Run, Seed};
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

/// An effective move, and its time from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedMove {
    pub dir: Dir,
    pub at_ms: u32,
}

/// With the rules and the seed, all that is needed to rebuild a match. Also a later stretch of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub elapsed_ms: Millis,
    pub seqs: [u32; 2],
    #[serde(with = "crate::record")]
    pub moves: [Vec<TimedMove>; 2],
}

impl Progress {
    pub fn extend(&mut self, later: Self) {
        (self.elapsed_ms, self.seqs) = (later.elapsed_ms, later.seqs);
        for (moves, more) in self.moves.iter_mut().zip(later.moves) {
            moves.extend(more);
        }
    }
}

/// The ending that these boards call for, if any.
pub fn verdict(rules: &Rules, runs: &[Run; 2]) -> Option<(Option<Seat>, Reason)> {
    if let Some(seat) = Seat::BOTH.into_iter().find(|&seat| rules.is_target(runs[seat].board.largest())) {
        return Some((Some(seat), Reason::Target));
    }
    let stuck = Seat::BOTH.into_iter().find(|&seat| runs[seat].board.is_stuck())?;
    let (chaser, leader) = (stuck.other(), leader(runs));
    match rules.on_deadlock {
        OnDeadlock::Lose => Some((Some(chaser), Reason::Deadlock)),
        OnDeadlock::Chase => {
            (leader == Some(chaser) || runs[chaser].board.is_stuck()).then_some((leader, Reason::Score))
        }
    }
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
    runs: [Run; 2],
    draws: [Draws; 2],
    logs: [Vec<TimedMove>; 2],
    /// Where the player with more moves stood after as many as the other has made.
    trodden: Board,
    /// How many of the other's positions each seat has reached after them.
    copied: [u32; 2],
    outcome: Option<Outcome>,
}

impl Referee {
    pub fn new(rules: Rules, seed: Seed) -> Self {
        let mut draws = seed.draws();
        let run = Run::open(rules.size, &mut draws);
        Self {
            rules,
            seed,
            runs: [run; 2],
            draws: [draws.clone(), draws],
            logs: [vec![], vec![]],
            trodden: run.board,
            copied: [0; 2],
            outcome: None,
        }
    }

    /// `None` if the moves cannot have been made on this seed.
    pub fn restore(rules: Rules, seed: Seed, progress: &Progress, outcome: Option<Outcome>) -> Option<Self> {
        let mut referee = Self { outcome, ..Self::new(rules, seed) };
        // In the order of time, which tells who copied whom. Within a millisecond, a copier is taken to be second.
        let next = |referee: &Self| {
            let unplayed = |seat: Seat| Some((seat, *progress.moves[seat].get(referee.logs[seat].len())?));
            Seat::BOTH.into_iter().filter_map(unplayed).min_by_key(|&(seat, timed)| (timed.at_ms, referee.copied[seat]))
        };
        while let Some((seat, timed)) = next(&referee) {
            referee.play_alone(seat, timed).then_some(())?;
        }
        for seat in Seat::BOTH {
            referee.runs[seat].seq = progress.seqs[seat];
        }
        referee.judge(progress.elapsed_ms);
        Some(referee)
    }

    /// The progress made since each seat had made so many moves.
    pub fn progress_since(&self, moves: [u32; 2], elapsed_ms: Millis) -> Progress {
        let moves = Seat::BOTH.map(|seat| self.logs[seat][moves[seat] as usize..].to_vec());
        Progress { elapsed_ms, seqs: self.runs.map(|run| run.seq), moves }
    }

    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub const fn seed(&self) -> &Seed {
        &self.seed
    }

    pub const fn runs(&self) -> &[Run; 2] {
        &self.runs
    }

    pub const fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn log(&self, seat: Seat) -> &[TimedMove] {
        &self.logs[seat]
    }

    /// The draws that `seat` may know.
    pub fn lookahead(&self, seat: Seat) -> &[Draw] {
        &self.draws[seat].upcoming()[..self.rules.lookahead.into()]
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
        self.outcome.is_none() && !self.runs[seat].board.is_stuck()
    }

    /// Applies one input, and returns whether it was effective.
    pub fn input(&mut self, seat: Seat, dir: Dir, elapsed: Millis) -> bool {
        self.check_time(elapsed);
        let effective = self.outcome.is_none() && self.play_alone(seat, TimedMove { dir, at_ms: elapsed as u32 });
        if effective {
            self.judge(elapsed);
        }
        effective
    }

    /// Applies a recorded move without judging it: a record does not say exactly how the boards' moves interleaved.
    pub fn play_alone(&mut self, seat: Seat, timed: TimedMove) -> bool {
        let (before, draw) = (self.runs[seat].board, self.draws[seat].upcoming()[0]);
        let effective = self.runs[seat].play(timed.dir, || self.draws[seat].take()).is_some();
        if effective {
            self.count_copying(seat, before, draw);
            self.logs[seat].push(timed);
        }
        effective
    }

    /// Both boards get the same values in the same order, so they can be equal only after as many moves.
    fn count_copying(&mut self, seat: Seat, before: Board, draw: Draw) {
        let (made, theirs) = (self.logs[seat].len(), &self.logs[seat.other()]);
        if let Some(their_move) = theirs.get(made) {
            self.trodden = self.trodden.slid(their_move.dir);
            self.trodden.spawn(draw);
            self.copied[seat] += u32::from(self.trodden == self.runs[seat].board);
        } else if theirs.len() == made {
            self.trodden = before;
        }
    }

    pub fn check_time(&mut self, elapsed: Millis) {
        if elapsed >= self.rules.time_limit() {
            self.end(leader(&self.runs), Reason::Time, self.rules.time_limit());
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
        if let Some((winner, reason)) = verdict(&self.rules, &self.runs) {
            self.end(winner, reason, elapsed);
        }
    }

    fn end(&mut self, winner: Option<Seat>, reason: Reason, elapsed_ms: Millis) {
        self.outcome.get_or_insert(Outcome { winner, reason, elapsed_ms });
    }
}
