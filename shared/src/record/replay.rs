//! A finished match as a file: its rules, seed, moves and result.

use crate::Millis;
use crate::engine::{Commitment, Dir, Playthrough, Run, Seed, TimedMove};
use crate::protocol::{MatchId, Name, Player, PlayerId};
use crate::rules::{Outcome, Reason, Rules, Seat, leader, verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
/// Two players at the fastest allowed rate for the longest allowed time fit, however the file is indented.
pub const MOST_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Replay {
    pub format: u32,
    pub id: MatchId,
    pub rules: Rules,
    pub seed: Seed,
    pub commitment: Commitment,
    pub winner: Option<Seat>,
    pub reason: Reason,
    pub elapsed_ms: Millis,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known_seed: bool,
    pub players: [Performance; 2],
}

/// One player's game, position by position.
#[derive(Clone, Debug)]
pub struct Trail {
    /// The opening, and the board after each move.
    pub runs: Vec<Run>,
    pub moves: Vec<TimedMove>,
}

impl Trail {
    fn end(&self) -> Run {
        self.runs[self.moves.len()]
    }
}

/// One player's part of a replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "PerformanceFields")]
pub struct Performance {
    #[serde(flatten)]
    pub player: Player,
    pub moves: String,
    pub times_ms: Vec<u32>,
}

/// Reading a flattened struct would keep every unknown field in memory, at many times its size.
#[derive(Deserialize, JsonSchema)]
struct PerformanceFields {
    id: PlayerId,
    name: Name,
    #[serde(default)]
    bot: bool,
    #[serde(default)]
    ghost: bool,
    #[serde(default)]
    namesake: bool,
    /// The effective moves, one of `LRUD` each.
    moves: String,
    times_ms: Vec<u32>,
}

impl From<PerformanceFields> for Performance {
    fn from(PerformanceFields { id, name, bot, ghost, namesake, moves, times_ms }: PerformanceFields) -> Self {
        Self { player: Player { id, name, bot, ghost, namesake }, moves, times_ms }
    }
}

/// The first thing wrong with a replay. Moves are counted from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayFault {
    #[error("it is larger than {} MiB, which no replay is", MOST_BYTES >> 20)]
    TooLarge,
    #[error("it is cut short at line {0}")]
    Truncated(usize),
    #[error("this is not a race2048 replay")]
    Foreign,
    #[error("it is not a replay: {0}")]
    Unreadable(String),
    #[error("this replay has format {0}, and this version reads format {FORMAT}")]
    Format(u32),
    #[error("the seed does not match its commitment")]
    Commitment,
    #[error("the match lasts longer than its time limit")]
    Overtime,
    #[error("seat {} has {moves} moves but {times} times", u8::from(*.seat))]
    Lengths { seat: Seat, moves: usize, times: usize },
    #[error("move {number} of seat {} {problem}", u8::from(*.seat))]
    Move { seat: Seat, number: usize, problem: &'static str },
    #[error("the final boards do not give the stated result")]
    Result,
}

impl Replay {
    pub fn new(
        id: MatchId,
        (rules, seed, known_seed): (Rules, Seed, bool),
        players: &[Player; 2],
        moves: [&[TimedMove]; 2],
        outcome: Outcome,
    ) -> Self {
        Self {
            format: FORMAT,
            id,
            rules,
            seed,
            commitment: seed.commitment(),
            winner: outcome.winner,
            reason: outcome.reason,
            elapsed_ms: outcome.elapsed_ms,
            known_seed,
            players: Seat::BOTH.map(|seat| Performance {
                player: players[seat].clone(),
                moves: moves[seat].iter().map(|timed| timed.dir.letter()).collect(),
                times_ms: moves[seat].iter().map(|timed| timed.at_ms).collect(),
            }),
        }
    }

    /// Reads a file. It says nothing yet of whether the match could have happened.
    pub fn parse(text: &str) -> Result<Self, ReplayFault> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        if text.len() > MOST_BYTES {
            return Err(ReplayFault::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        serde_json::from_str(text).map_err(|error| match serde_json::from_str(text) {
            Ok(Header { format }) if format != FORMAT => ReplayFault::Format(format),
            _ if text.trim().is_empty() => ReplayFault::Unreadable("the file is empty".to_owned()),
            _ if error.is_eof() => ReplayFault::Truncated(error.line()),
            Err(header) if header.is_data() => ReplayFault::Foreign,
            _ => ReplayFault::Unreadable(error.to_string()),
        })
    }

    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("a replay has only string keys")
    }

    pub fn file_name(&self) -> String {
        format!("race2048-{:.8}.json", self.id.to_string())
    }

    pub const fn outcome(&self) -> Outcome {
        Outcome { winner: self.winner, reason: self.reason, elapsed_ms: self.elapsed_ms }
    }

    /// Plays each board alone and compares the result with both. Returns the final boards.
    pub fn check(&self) -> Result<[Run; 2], ReplayFault> {
        Ok(self.trails()?.each_ref().map(Trail::end))
    }

    /// The same check, which returns every position on the way.
    pub fn trails(&self) -> Result<[Trail; 2], ReplayFault> {
        if self.format != FORMAT {
            return Err(ReplayFault::Format(self.format));
        }
        if self.seed.commitment() != self.commitment {
            return Err(ReplayFault::Commitment);
        }
        if self.elapsed_ms > self.rules.time_limit() {
            return Err(ReplayFault::Overtime);
        }
        let trails = [self.play(Seat::First)?, self.play(Seat::Second)?];
        if self.result_fits(&trails.each_ref().map(Trail::end)) { Ok(trails) } else { Err(ReplayFault::Result) }
    }

    fn play(&self, seat: Seat) -> Result<Trail, ReplayFault> {
        let Performance { moves, times_ms, .. } = &self.players[seat];
        if moves.chars().count() != times_ms.len() {
            return Err(ReplayFault::Lengths { seat, moves: moves.chars().count(), times: times_ms.len() });
        }
        let mut player = Playthrough::new(self.rules.size, &self.seed);
        let (mut earliest, mut runs) = (0, vec![player.run]);
        for (index, (letter, &at_ms)) in moves.chars().zip(times_ms).enumerate() {
            let fault = |problem| ReplayFault::Move { seat, number: index + 1, problem };
            let dir = Dir::from_letter(letter).ok_or_else(|| fault("is not L, R, U or D"))?;
            if at_ms < earliest || Millis::from(at_ms) > self.elapsed_ms {
                return Err(fault("has a time out of order"));
            }
            if self.rules.is_target(player.run.board.largest()) {
                return Err(fault("comes after the target was reached"));
            }
            if !player.play(TimedMove { dir, at_ms }) {
                return Err(fault("changes nothing"));
            }
            earliest = at_ms;
            runs.push(player.run);
        }
        Ok(Trail { runs, moves: player.log().to_vec() })
    }

    fn result_fits(&self, runs: &[Run; 2]) -> bool {
        match (verdict(&self.rules, runs), self.reason) {
            (Some(ending), _) => ending == (self.winner, self.reason),
            (None, Reason::Target | Reason::Deadlock | Reason::Score) => false,
            (None, Reason::Time) => self.winner == leader(runs) && self.elapsed_ms == self.rules.time_limit(),
            (None, Reason::Resigned) => self.winner.is_some(),
            (None, Reason::Abandoned) => true,
            (None, Reason::Aborted) => self.winner.is_none() && runs.iter().any(|run| run.moves == 0),
        }
    }
}
