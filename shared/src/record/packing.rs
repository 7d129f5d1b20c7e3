//! Moves in little space, as they are stored.
//!
//! Each is one number: the milliseconds since the move before, times four, plus its place in [`Dir::ALL`].

use crate::engine::Dir;
use crate::rules::TimedMove;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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

pub(crate) fn serialize<S: Serializer>(moves: &[Vec<TimedMove>; 2], serializer: S) -> Result<S::Ok, S::Error> {
    moves.each_ref().map(|moves| pack(moves)).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Vec<TimedMove>; 2], D::Error> {
    Ok(<[Vec<u32>; 2]>::deserialize(deserializer)?.map(|words| unpack(&words)))
}
