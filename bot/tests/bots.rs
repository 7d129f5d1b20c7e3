use race2048_bot::{Bot, Entrant, analyse, best_move, trial};
use race2048_shared::engine::{Board, Dir, Run, Seed, Size, TimedMove};
use race2048_shared::record::Trail;
use race2048_shared::rules::{Level, Preset, Rules, Seat};
use serde_json::json;

/// Plays until the board holds `tile` or is stuck.
fn play(side: u64, tile: u64, mut choose: impl FnMut(&Run) -> Option<Dir>) -> Trail {
    let mut draws = Seed::from_text("bots").draws();
    let mut run = Run::open(Size::new(side).unwrap(), &mut draws);
    let mut trail = Trail { runs: vec![run], moves: vec![] };
    while let Some(dir) = choose(&run).filter(|_| run.board.largest().value() < tile) {
        assert!(run.play(dir, || draws.take()).is_some(), "an idle move");
        trail.runs.push(run);
        trail.moves.push(TimedMove { dir, at_ms: run.moves });
    }
    trail
}

fn wins(rules: Rules, entrants: [Entrant; 2], matches: u64) -> usize {
    (0..matches).filter(|&number| trial(rules, entrants, number).winner == Some(Seat::First)).count()
}

#[test]
fn the_strongest_bot_reaches_the_target_on_every_size() {
    for (side, tile) in [(3, 128), (4, 2048), (5, 2048), (6, 2048)] {
        let trail = play(side, tile, |run| best_move(&run.board));
        assert_eq!(trail.runs.last().unwrap().board.largest().value(), tile, "size {side}");
    }
}

#[test]
fn tiles_too_large_for_the_tables_are_searched_too() {
    for big in [16_384, 32_768, 65_536] {
        // Only a merge of the large pair leaves any room.
        let board: Board =
            serde_json::from_value(json!([big, big, 8, 2, 64, 16, 2, 8, 2, 8, 4, 2, 8, 2, 8, 4])).unwrap();
        assert_eq!(board.slid(best_move(&board).unwrap()).largest().value(), big * 2);
    }
}

#[test]
fn each_level_beats_the_one_below() {
    for level in Level::all().skip(1) {
        assert!(wins(Rules::warm_up(), [level, level.easier().unwrap()].map(Entrant::Bot), 20) >= 13, "level {level}");
    }
}

#[test]
fn mashing_wins_a_race_to_512_but_no_rated_preset() {
    let entrants = [Entrant::Masher { pattern: "LDRD", keys_a_second: 30 }, Entrant::Bot(5.try_into().unwrap())];
    assert!(wins(Rules::warm_up(), entrants, 100) > 15);
    for preset in [Preset::Sprint, Preset::Blitz] {
        assert!(wins(preset.rules(), entrants, 100) < 5, "{preset}");
    }
}

#[test]
fn the_rhythm_is_uneven_and_runs_from_one_move_a_second_to_ten() {
    for (level, beat) in [(Level::WEAKEST, 1000), (Level::STRONGEST, 100)] {
        let mut bot = Bot::new(level, 1);
        let pauses: Vec<_> = (0..10_000).map(|_| bot.pause()).collect();
        assert!((pauses.iter().sum::<u64>() / 10_000).abs_diff(beat) * 30 <= beat);
        assert!(pauses.iter().any(|&pause| pause * 3 < beat * 2) && pauses.iter().any(|&pause| pause > beat * 3));
    }
}

#[test]
fn analysis_marks_only_moves_that_differ_from_the_bots() {
    let careless = play(4, 2048, |run| {
        (0..4).map(|turn| Dir::ALL[(run.moves as usize + turn) % 4]).find(|&dir| run.board.slid(dir) != run.board)
    });
    let trails = [play(4, 256, |run| best_move(&run.board)), careless];
    let mut progress = Vec::new();
    let found = analyse(&trails, |percent| {
        progress.push(percent);
        true
    })
    .unwrap();
    assert!(matches!(found.accuracy, [Some(100), Some(1..90)]), "{found:?}");
    assert!(found.mistakes.is_sorted_by(|one, next| one.cost >= next.cost));
    assert!(found.mistakes.len() == 5 && progress.len() > 50 && progress.is_sorted());
    for mistake in found.mistakes {
        let index = mistake.number as usize - 1;
        assert_eq!((mistake.seat, Some(mistake.better)), (Seat::Second, best_move(&trails[1].runs[index].board)));
        assert_ne!(mistake.better, trails[1].moves[index].dir);
    }
    assert_eq!(analyse(&trails, |percent| percent < 10), None);
    let unplayed = [play(4, 0, |_| None), play(4, 0, |_| None)];
    assert_eq!(analyse(&unplayed, |_| true).unwrap().accuracy, [None; 2]);
}
