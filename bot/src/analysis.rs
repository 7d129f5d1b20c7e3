//! How well each player chose, and the moves that cost them most.

use crate::heuristic::DEATH;
use crate::search::{best, rank};
use race2048_shared::play::{Findings, Mistake};
use race2048_shared::record::Trail;
use race2048_shared::rules::Seat;
use std::cmp::Reverse;

const MOST_EACH: usize = 5;

/// Reports the percentage done as it grows, and gives up if `go_on` answers false.
pub fn analyse(trails: &[Trail; 2], mut go_on: impl FnMut(u8) -> bool) -> Option<Findings> {
    let total: usize = trails.iter().map(|trail| trail.moves.len()).sum();
    let (mut done, mut reported, mut found) = (0, None, Findings::default());
    for seat in Seat::BOTH {
        let (mut slips, mut choices) = (Vec::new(), 0);
        for (before, timed) in trails[seat].runs.iter().zip(&trails[seat].moves) {
            let percent = (done * 100 / total) as u8;
            if reported.replace(percent) != Some(percent) && !go_on(percent) {
                return None;
            }
            done += 1;
            let ranking = rank(&before.board, u8::MAX);
            let ((better, most), &(_, worth)) = (best(&ranking)?, ranking.iter().find(|&&(dir, _)| dir == timed.dir)?);
            choices += usize::from(ranking.len() > 1);
            let cost = ((most - worth) / DEATH * 1000.0) as u32;
            if cost > 0 {
                slips.push(Mistake { seat, number: before.moves + 1, better, cost });
            }
        }
        found.accuracy[seat] = ((choices - slips.len()) * 100).checked_div(choices).map(|percent| percent as u8);
        slips.sort_by_key(|slip| Reverse(slip.cost));
        found.mistakes.extend(slips.into_iter().take(MOST_EACH));
    }
    Some(found)
}
