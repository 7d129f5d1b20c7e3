//! What a result earns.

use super::players::{frequent_opponents, strength};
use super::review::LEAST_COMPARED;
use super::strength::Strength;
use crate::store::{Database, FinishedMatch, NewResult, Settlement};
use race2048_shared::protocol::RatingChange;
use race2048_shared::rules::{Caveat, HIGH_RATING, LEAST_MOVES, Outcome, Reason, Seat};
use skillratings::Outcomes;
use skillratings::glicko2::Glicko2Rating;

/// Starts from what is stored, not from what the queue saw: a stuck player may have finished another match since.
pub fn settle(database: &Database, result: &NewResult) -> anyhow::Result<Settlement> {
    let FinishedMatch { players, progress, preset, outcome, .. } = &result.finished;
    let (ids, outcome) = (players.each_ref().map(|player| player.id), *outcome);
    let moves = progress.moves.each_ref().map(Vec::len);
    let copied = result.copier.map(|seat| Caveat::Copied { seat });
    let mut settlement = Settlement { best_time_of: best_time_of(database, result)?, ..Settlement::default() };
    settlement.consequences.caveats.extend(copied);

    let is_between_strangers = (result.paired || result.rated) && !players[0].bot;
    let Some(preset) = preset.filter(|preset| preset.is_rated() && is_between_strangers && outcome.has_result()) else {
        return Ok(settlement);
    };
    if !result.rated || frequent_opponents(database, ids[0])?.contains(&ids[1]) {
        settlement.consequences.caveats.push(Caveat::FrequentOpponents);
        return Ok(settlement);
    }

    // A stuck board can still win after its player was banned, and the refund has been made by then.
    for seat in Seat::BOTH.into_iter().filter(|&seat| outcome.winner != Some(seat.other())) {
        if database.standing(ids[seat])?.is_banned {
            return Ok(settlement);
        }
    }

    let before = [strength(database, ids[0], preset)?, strength(database, ids[1], preset)?];
    let after = Seat::BOTH.map(|seat| {
        let caveat = copied.or(why_rating_stays(seat, before, outcome, moves));
        let caveats = &mut settlement.consequences.caveats;
        caveats.extend(caveat.filter(|caveat| !caveats.contains(caveat)));
        let after = before[seat].after(&[(before[seat.other()].0, result_for(seat, outcome))]);
        match caveat {
            None => Some(after),
            // Or the best player on a young server, where all are provisional, could never settle.
            Some(Caveat::ProvisionalOpponent) => {
                Some(Strength(Glicko2Rating { rating: before[seat].0.rating, ..after.0 }))
            }
            Some(_) => None,
        }
    });
    settlement.new_ratings = after.map(|strength| strength.map(Into::into));
    settlement.consequences.ratings = Some(Seat::BOTH.map(|seat| RatingChange {
        before: before[seat].shown().rating,
        after: after[seat].unwrap_or(before[seat]).shown().rating,
    }));
    settlement.needs_review = moves.iter().any(|&moves| moves >= LEAST_COMPARED);
    Ok(settlement)
}

/// The winner, if they made the target unaided and sooner than ever before on that size.
fn best_time_of(database: &Database, result: &NewResult) -> anyhow::Result<Option<Seat>> {
    let FinishedMatch { players, rules, outcome, known_seed, .. } = &result.finished;
    let made_target_unaided = outcome.reason == Reason::Target && !known_seed && result.copier.is_none();
    let Some(winner) = outcome.winner.filter(|_| made_target_unaided) else { return Ok(None) };
    let bests = database.best_times(players[winner].id)?;
    let best = bests.iter().find(|best| (best.rules.size, best.rules.target) == (rules.size, rules.target));
    Ok(best.is_none_or(|best| outcome.elapsed_ms < best.elapsed_ms).then_some(winner))
}

/// Identities are free, so a provisional opponent may be the same person.
fn why_rating_stays(seat: Seat, before: [Strength; 2], outcome: Outcome, moves: [usize; 2]) -> Option<Caveat> {
    let won_quickly = outcome.winner == Some(seat) && moves[seat.other()] < LEAST_MOVES;
    if !before[seat.other()].shown().provisional {
        None
    } else if won_quickly {
        Some(Caveat::QuickLoss)
    } else {
        (before[seat].shown().rating > HIGH_RATING).then_some(Caveat::ProvisionalOpponent)
    }
}

fn result_for(seat: Seat, outcome: Outcome) -> Outcomes {
    match outcome.winner {
        Some(winner) if winner == seat => Outcomes::WIN,
        Some(_) => Outcomes::LOSS,
        None => Outcomes::DRAW,
    }
}
