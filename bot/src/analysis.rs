//! The moves that cost each player most.

use crate::heuristic::DEATH;
use crate::search::{best, rank};
use race2048_shared::play::{Mistake, Severity};
use race2048_shared::record::Trail;
use race2048_shared::rules::Seat;

const MOST_EACH: usize = 5;
/// By the worth that a move gave away, as a share of getting stuck.
const SEVERITIES: [(f32, Severity); 3] =
    [(0.1, Severity::Blunder), (0.02, Severity::Mistake), (0.001, Severity::Inaccuracy)];

/// Reports the percentage done as it grows, and gives up if `go_on` answers false.
pub fn analyse(trails: &[Trail; 2], mut go_on: impl FnMut(u8) -> bool) -> Option<Vec<Mistake>> {
    let total: usize = trails.iter().map(|trail| trail.moves.len()).sum();
    let (mut done, mut reported, mut found) = (0, None, Vec::new());
    for seat in Seat::BOTH {
        let mut slips = Vec::new();
        for (before, timed) in trails[seat].runs.iter().zip(&trails[seat].moves) {
            let percent = (done * 100 / total) as u8;
            if reported.replace(percent) != Some(percent) && !go_on(percent) {
                return None;
            }
            done += 1;
            let ranking = rank(&before.board, u8::MAX);
            let ((better, most), &(_, worth)) = (best(&ranking)?, ranking.iter().find(|&&(dir, _)| dir == timed.dir)?);
            let cost = (most - worth) / DEATH;
            if let Some(&(_, severity)) = SEVERITIES.iter().find(|&&(least, _)| cost >= least) {
                slips.push((cost, Mistake { seat, number: before.moves + 1, better, severity }));
            }
        }
        slips.sort_by(|one, other| other.0.total_cmp(&one.0));
        found.extend(slips.into_iter().take(MOST_EACH).map(|(_, mistake)| mistake));
    }
    Some(found)
}
