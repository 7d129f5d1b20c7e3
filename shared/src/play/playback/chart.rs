//! A whole replay at a glance.

use super::{Analysis, Playback};
use crate::Millis;
use crate::engine::Tile;
use crate::record::Trail;
use crate::rules::Seat;
use crate::view::wording;
use schemars::JsonSchema;
use serde::Serialize;

const POINTS: Millis = 200;
/// Smaller tiles come too soon to be of interest.
const FIRST_SPLIT: Tile = Tile::from_exponent(4);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Chart {
    pub names: [String; 2],
    /// Each player's score at even steps, from the start to the end.
    pub scores: [Vec<u64>; 2],
    pub splits: Vec<Split>,
    /// The analysis's findings, the costliest first.
    pub marks: Vec<Mark>,
    /// Both players', once there is an analysis.
    pub accuracy: Option<String>,
}

/// When each player first made a tile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Split {
    pub tile: Tile,
    pub times: [String; 2],
    pub first: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mark {
    pub at_ms: Millis,
    pub seat: Seat,
    pub score: u64,
    /// Such as "−2.5%".
    pub cost: String,
    pub text: String,
    /// The same where there is little room.
    pub brief: String,
}

fn reached(trail: &Trail, tile: Tile) -> Option<Millis> {
    let moves = trail.runs.partition_point(|run| run.board.largest() < tile);
    Some(trail.moves.get(moves.checked_sub(1)?)?.at_ms.into())
}

impl Playback {
    pub fn chart(&self) -> Chart {
        let scores = |trail: &Trail| {
            let score = |time| trail.runs[trail.moves.partition_point(|timed| Millis::from(timed.at_ms) <= time)].score;
            (0..=POINTS).map(|point| score(self.replay.elapsed_ms * point / POINTS)).collect()
        };
        let split = |tile: Tile| {
            let times = self.trails.each_ref().map(|trail| reached(trail, tile));
            let first = Seat::BOTH.into_iter().filter(|&seat| times[seat].is_some()).min_by_key(|&seat| times[seat])?;
            let text = |time: Option<Millis>| time.map_or("–".to_owned(), wording::stopwatch);
            Some(Split { tile, times: times.map(text), first: (times[0] != times[1]).then_some(first) })
        };
        let marks = self.marks.iter().map(|&(position, mistake)| Mark {
            at_ms: self.timeline[position].0,
            seat: mistake.seat,
            score: self.trails[mistake.seat].runs[mistake.number as usize].score,
            cost: format!("−{}.{}%", mistake.cost / 10, mistake.cost % 10),
            text: self.describe(mistake),
            brief: format!("move {}, {}", mistake.number, self.cast.names[mistake.seat]),
        });
        Chart {
            names: self.cast.names.clone(),
            scores: self.trails.each_ref().map(scores),
            splits: std::iter::successors(Some(FIRST_SPLIT), |tile| Some(tile.doubled())).map_while(split).collect(),
            marks: marks.collect(),
            accuracy: self.accuracy(),
        }
    }

    fn accuracy(&self) -> Option<String> {
        let Some(Analysis::Done(found)) = &self.analysis else { return None };
        let [first, second] = Seat::BOTH.map(|seat| {
            let share = found.accuracy[seat].map_or("–".to_owned(), |percent| format!("{percent}%"));
            format!("{} {share}", self.cast.names[seat])
        });
        Some(format!("Accuracy: {first} · {second}"))
    }
}
