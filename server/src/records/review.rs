//! Comparing rated games with the search, to find those who let a solver play.

use crate::ops::process;
use crate::store::{Batch, Database, Evidence, Flag, Review, Store};
use anyhow::Context;
use race2048_bot::{DEPTHS, agreements};
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Trail;
use race2048_shared::view::wording;
use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

/// A game is flagged if, over at least this many unforced moves running, this share are the search's.
pub(super) const LEAST_COMPARED: usize = 150;
const LEAST_PERCENT: i64 = 80;
const FLAGS_OF_A_SUSPECT: usize = 3;
const RETRY_INTERVAL: Duration = Duration::from_secs(60);

/// Runs for as long as it is awaited.
pub async fn review_matches(store: Arc<Store>) {
    loop {
        let reviewed = async {
            match store.read(Database::next_unreviewed).await? {
                Some(id) => review(store.clone(), id).await?,
                None => store.review_requested().await,
            }
            anyhow::Ok(())
        };
        if let Err(error) = reviewed.await {
            tracing::warn!("cannot review a match ({error}); trying again in a minute");
            tokio::time::sleep(RETRY_INTERVAL).await;
        }
    }
}

async fn review(store: Arc<Store>, id: MatchId) -> anyhow::Result<()> {
    let (finished, _) = store.read(move |database| database.finished(id)).await?.context("it has gone")?;
    let players = finished.players.each_ref().map(|player| player.id);
    let (done, examined) = oneshot::channel();
    // Only the search gives way to everything else. A thread that does must hold no lock that others need.
    std::thread::Builder::new().name("review".to_owned()).spawn(move || {
        process::run_only_when_idle();
        drop(done.send(finished.replay().trails().map(|trails| trails.each_ref().map(examine))));
    })?;
    let found = examined.await?.inspect_err(|error| tracing::error!("a match cannot be reviewed: {error}"));
    let mut flags = Vec::new();
    for (player, evidence) in players.into_iter().zip(found.unwrap_or_default()) {
        let Some(evidence) = evidence else { continue };
        let earlier = store.read(move |database| database.flagged_games(player)).await?.len();
        flags.push(Flag { player, evidence, makes_suspect: earlier + 1 >= FLAGS_OF_A_SUSPECT });
    }
    let batch = Batch { review: Some(Review { id, flags }), ..Batch::default() };
    tokio::task::spawn_blocking(move || store.commit(&batch, super::settle).map(drop)).await?
}

/// The most telling stretch of a game, if any calls for a flag. A whole game would let a careless opening hide it.
fn examine(trail: &Trail) -> Option<Evidence> {
    if trail.moves.len() < LEAST_COMPARED {
        return None;
    }
    let played = trail.runs.iter().zip(&trail.moves).enumerate();
    // Even a thread that runs only when idle is now and then given a whole turn, so it hands that back at each move.
    let played = played.inspect(|_| std::thread::yield_now());
    let unforced: Vec<_> =
        played.filter_map(|(at, (run, timed))| Some((at, agreements(&run.board, timed.dir)?))).collect();
    let at_each_depth = DEPTHS.into_iter().enumerate().filter_map(|(column, depth)| {
        let (surplus, stretch) = best_stretch(unforced.iter().map(|(_, agrees)| agrees[column]))?;
        Some((surplus, std::cmp::Reverse(depth), column, stretch.start, stretch.end))
    });
    let (_, depth, column, start, end) = at_each_depth.max().filter(|&(surplus, ..)| surplus >= 0)?;
    let (first, last) = (unforced[start].0, unforced[end - 1].0);
    Some(Evidence {
        depth: depth.0,
        agreed: unforced[start..end].iter().filter(|(_, agrees)| agrees[column]).count() as u32,
        compared: (end - start) as u32,
        first_move: first as u32 + 1,
        moves: (last - first + 1) as u32,
        span_ms: trail.moves[last].at_ms - trail.moves[first].at_ms,
    })
}

/// Of the stretches that are long enough, the one with most agreements beyond the share that flags, and that surplus.
fn best_stretch(agreements: impl Iterator<Item = bool>) -> Option<(i64, std::ops::Range<usize>)> {
    let mut surplus_before = vec![0];
    for (index, agrees) in agreements.enumerate() {
        surplus_before.push(surplus_before[index] + i64::from(agrees) * 100 - LEAST_PERCENT);
    }
    let mut start = 0;
    let best_ending_at = |end: usize| {
        start = std::cmp::min_by_key(start, end - LEAST_COMPARED, |&start| surplus_before[start]);
        (surplus_before[end] - surplus_before[start], start..end)
    };
    (LEAST_COMPARED..surplus_before.len()).map(best_ending_at).max_by_key(|(surplus, _)| *surplus)
}

/// A line for each suspect, with the evidence against them.
pub fn suspects(database: &Database) -> anyhow::Result<Vec<String>> {
    let origin = database.origin()?;
    let describe = |player| {
        let mut line = wording::tagged(player);
        for (id, evidence) in database.flagged_games(player.id)? {
            let Evidence { depth, agreed, compared, first_move, moves, span_ms } = evidence;
            let (percent, pace) = (agreed * 100 / compared, wording::pace(moves, span_ms.into()));
            let replay = origin.replay_link(id);
            write!(line, "\t{percent}% of {compared} moves at depth {depth} from move {first_move}, {pace}, {replay}")?;
        }
        Ok(line)
    };
    database.suspects()?.iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use race2048_bot::Bot;
    use race2048_shared::engine::{Dir, Run, Seed, Size, TimedMove};

    /// So many moves at five a second: level 5's, except where `is_own` has the player go round the keys.
    fn game(moves: u32, is_own: impl Fn(u32) -> bool) -> Trail {
        let (mut draws, mut bot) = (Seed::from_text("review").draws(), Bot::new(5.try_into().unwrap(), 0));
        let mut run = Run::open(Size::CLASSIC, &mut draws);
        let mut trail = Trail { runs: vec![run], moves: vec![] };
        while run.moves < moves {
            let (solvers, own) = (bot.choose(&run.board).unwrap(), Dir::ALL[run.seq as usize % 4]);
            let dir = if is_own(run.moves) { own } else { solvers };
            if run.play(dir, || draws.take()).is_some() {
                trail.runs.push(run);
                trail.moves.push(TimedMove { dir, at_ms: run.moves * 200 });
            }
        }
        trail
    }

    #[test]
    fn a_solver_is_flagged_even_with_spoiled_moves_or_after_a_careless_opening() {
        let plain = examine(&game(200, |_| false)).unwrap();
        assert_eq!((plain.depth, plain.agreed, plain.first_move, plain.span_ms), (1, plain.compared, 1, 39_800));
        assert!(examine(&game(200, |number| number % 10 == 0)).is_some_and(|found| found.agreed < found.compared));
        assert!(examine(&game(240, |number| number < 80)).is_some_and(|found| found.first_move > 70));
    }

    #[test]
    fn a_short_game_and_a_mixed_one_are_not() {
        assert_eq!([examine(&game(149, |_| false)), examine(&game(160, |number| number % 2 == 0))], [None; 2]);
    }

    #[test]
    fn the_bar_is_120_of_150() {
        let surplus = |agreed, all| best_stretch((0..all).map(|index| index < agreed)).map(|(surplus, _)| surplus >= 0);
        assert_eq!([surplus(120, 150), surplus(119, 900), surplus(149, 149)], [Some(true), Some(false), None]);
    }
}
