//! A match's moves so far, in little space.

use crate::Millis;
use crate::engine::{Dir, Seed, TimedMove};
use crate::rules::{Outcome, Referee, Rules, Seat};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// With the rules and the seed, all that is needed to rebuild a match. Also a later stretch of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub elapsed_ms: Millis,
    pub seqs: [u32; 2],
    #[serde(serialize_with = "serialize", deserialize_with = "deserialize")]
    pub moves: [Vec<TimedMove>; 2],
}

impl Progress {
    /// Since each seat had made so many moves.
    pub fn since(moves: [u32; 2], referee: &Referee, elapsed_ms: Millis) -> Self {
        let moves = Seat::BOTH.map(|seat| referee.log(seat)[moves[seat] as usize..].to_vec());
        Self { elapsed_ms, seqs: referee.runs().map(|run| run.seq), moves }
    }

    /// `None` if the moves cannot have been made on this seed.
    pub fn restore(&self, rules: Rules, seed: Seed, outcome: Option<Outcome>) -> Option<Referee> {
        Referee::new(rules, seed).resume(&self.moves, self.seqs, self.elapsed_ms, outcome)
    }

    pub fn extend(&mut self, later: Self) {
        (self.elapsed_ms, self.seqs) = (later.elapsed_ms, later.seqs);
        for (moves, more) in self.moves.iter_mut().zip(later.moves) {
            moves.extend(more);
        }
    }
}

/// Each move is one number: the milliseconds since the move before, times four, plus its place in [`Dir::ALL`].
pub fn pack(moves: &[TimedMove]) -> Vec<u32> {
    let mut before = 0;
    let word = |timed: &TimedMove| {
        timed.at_ms.saturating_sub(std::mem::replace(&mut before, timed.at_ms)) << 2 | timed.dir as u32
    };
    moves.iter().map(word).collect()
}

pub fn unpack(words: &[u32]) -> Vec<TimedMove> {
    let mut at_ms = 0_u32;
    let timed = |word: &u32| {
        at_ms = at_ms.saturating_add(word >> 2);
        TimedMove { dir: Dir::ALL[*word as usize & 3], at_ms }
    };
    words.iter().map(timed).collect()
}

fn serialize<S: Serializer>(moves: &[Vec<TimedMove>; 2], serializer: S) -> Result<S::Ok, S::Error> {
    moves.each_ref().map(|moves| pack(moves)).serialize(serializer)
}

fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Vec<TimedMove>; 2], D::Error> {
    Ok(<[Vec<u32>; 2]>::deserialize(deserializer)?.map(|words| unpack(&words)))
}
