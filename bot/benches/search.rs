//! The strongest search, on positions from real games.

use divan::Bencher;
use race2048_bot::{analyse, best_move};
use race2048_shared::engine::{Dir, Run, Seed, Size, TimedMove};
use race2048_shared::record::Trail;

fn main() {
    divan::main();
}

fn played(size: u64, moves: usize, choose: impl Fn(&Run) -> Option<Dir>) -> Trail {
    let mut draws = Seed::from_text("search").draws();
    let mut run = Run::open(Size::new(size).unwrap(), &mut draws);
    let mut trail = Trail { runs: vec![run], moves: vec![] };
    while let Some(dir) = choose(&run).filter(|_| trail.moves.len() < moves) {
        if run.play(dir, || draws.take()).is_some() {
            trail.runs.push(run);
            trail.moves.push(TimedMove { dir, at_ms: 0 });
        }
    }
    trail
}

/// Read the mean: a cramped board is searched deeper than a roomy one.
#[divan::bench(args = [3, 4, 5, 6], sample_count = 2000, sample_size = 1)]
fn one_move(bencher: Bencher<'_, '_>, size: u64) {
    let trail = played(size, 2000, |run| best_move(&run.board));
    let mut boards = trail.runs.iter().cycle();
    bencher.bench_local(|| best_move(&boards.next()?.board));
}

/// Few games on a smaller board last this long.
#[divan::bench(sample_count = 1)]
fn analyse_20000_moves_on_6_by_6(bencher: Bencher<'_, '_>) {
    let trail = played(6, 10_000, |run| {
        Some([Dir::Left, Dir::Down, Dir::Right, Dir::Up][run.seq as usize % 4]).filter(|_| !run.board.is_stuck())
    });
    assert_eq!(trail.moves.len(), 10_000);
    let trails = [trail.clone(), trail];
    bencher.bench(|| analyse(&trails, |_| true));
}
