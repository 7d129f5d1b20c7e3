//! How strong a bot is: unpaced games on fresh seeds, on every core.

use crate::args::ArenaFlags;
use indicatif::{ParallelProgressIterator, ProgressStyle};
use race2048_bot::Bot;
use race2048_shared::engine::{Run, Seed, Size, Tile};
use rayon::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

fn play(flags: &ArenaFlags) -> (Run, Duration) {
    let (mut bot, mut draws) = (Bot::new(flags.level, rand::random()), Seed(rand::random()).draws());
    let (mut run, start) = (Run::open(Size::CLASSIC, &mut draws), Instant::now());
    while flags.until.is_none_or(|tile| run.board.largest().value() < tile)
        && let Some(dir) = bot.choose(&run.board)
    {
        run.play(dir, || draws.take());
    }
    (run, start.elapsed())
}

pub fn run(flags: &ArenaFlags) -> anyhow::Result<String> {
    let bar = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
    let results: Vec<_> = (0..flags.games).into_par_iter().progress_with_style(bar).map(|_| play(flags)).collect();
    let reaching = |value| results.iter().filter(|(run, _)| run.board.largest().value() >= value).count();
    let goal = flags.until.unwrap_or(2048).min(1 << 17);
    let tiles = (3..).map(|exponent| Tile::from_exponent(exponent).value()).skip_while(|&tile| tile < goal.min(128));
    let tiles = tiles.take_while(|&tile| tile <= goal || reaching(tile) > 0);
    let shares: BTreeMap<_, _> = tiles.map(|tile| (tile, reaching(tile) as f64 / f64::from(flags.games))).collect();
    let moves: u64 = results.iter().map(|(run, _)| u64::from(run.moves)).sum();
    let ms_per_move = results.iter().map(|(_, time)| time.as_secs_f64()).sum::<f64>() * 1000.0 / moves.max(1) as f64;
    let (level, games, wins) = (flags.level, flags.games, reaching(2048));
    if flags.json {
        let report = json!({"level": level, "games": games, "wins": wins, "reached": shares, "moves": moves, "ms_per_move": ms_per_move});
        return Ok(report.to_string());
    }
    let rows: Vec<_> = shares.iter().map(|(tile, share)| format!("{tile:>6}  {:>5.1}%", share * 100.0)).collect();
    Ok(format!(
        "Level {level}: {games} games, {wins} wins (2048 reached), {ms_per_move:.3} ms a move\n{}",
        rows.join("\n")
    ))
}
