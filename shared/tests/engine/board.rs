use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use race2048_shared::engine::{Board, Dir, Draw, Run, Seed, Size, Tile};
use serde_json::{Value, json};

fn board(values: &[u64]) -> Board {
    serde_json::from_value(json!(values)).unwrap()
}

fn values(board: &Board) -> Vec<u64> {
    board.tiles().iter().map(|tile| tile.value()).collect()
}

/// Written another way than the engine: on values, by recursion.
fn reference(tiles: &[u64]) -> (Vec<u64>, u64) {
    let (head, points, rest) = match tiles {
        [] => return (vec![], 0),
        [one, other, rest @ ..] if one == other => (one * 2, one * 2, rest),
        [one, rest @ ..] => (*one, 0, rest),
    };
    let (tail, more) = reference(rest);
    ([vec![head], tail].concat(), points + more)
}

#[test]
fn every_line_agrees_with_a_reference_in_every_direction() {
    let lanes = [
        (Dir::Left, [4, 5, 6, 7]),
        (Dir::Right, [11, 10, 9, 8]),
        (Dir::Up, [2, 6, 10, 14]),
        (Dir::Down, [15, 11, 7, 3]),
    ];
    for code in 0..=u16::MAX {
        let line = [0, 4, 8, 12].map(|shift| Tile::from_exponent((code >> shift) as u8 & 15));
        let (mut expected, points) =
            reference(&line.map(Tile::value).into_iter().filter(|&value| value > 0).collect::<Vec<_>>());
        expected.resize(4, 0);
        for (dir, cells) in lanes {
            let mut tiles = [Tile::EMPTY; 16];
            cells.into_iter().zip(line).for_each(|(cell, tile)| tiles[cell] = tile);
            let mut board = Board::from_tiles(&tiles).unwrap();
            let step = board.slide(dir);
            assert_eq!(cells.map(|cell| board.tiles()[cell].value()), expected[..], "{line:?} {dir:?}");
            assert_eq!(step.map(|step| step.points), (expected != line.map(Tile::value)).then_some(points));
        }
    }
}

#[test]
fn the_recorded_games_agree_at_every_checkpoint() {
    let games = include_str!("../data/recorded-games.jsonl").lines();
    assert_eq!(games.clone().count(), 21);
    for game in games.map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let mut draws = Seed::from_text(game["seed"].as_str().unwrap()).draws();
        let mut run = Run::open(Size::new(game["size"].as_u64().unwrap()).unwrap(), &mut draws);
        let mut inputs = game["inputs"].as_str().unwrap().chars().map(|letter| Dir::from_letter(letter).unwrap());
        for checkpoint in game["checkpoints"].as_array().unwrap() {
            while checkpoint["seq"] != run.seq {
                run.play(inputs.next().unwrap(), || draws.take());
            }
            let reached = json!({"seq": run.seq, "moves": run.moves, "score": run.score, "tiles": run.board});
            assert_eq!(&reached, checkpoint, "{}", game["seed"]);
        }
        assert_eq!((inputs.next(), json!(run.board.is_stuck())), (None, game["stuck"].clone()));
    }
}

#[test]
fn a_draw_picks_the_value_and_the_empty_cell() {
    let mut board = board(&[8, 0, 8, 0, 8, 0, 8, 8, 8]);
    assert_eq!([40, 57, 3, 3].map(|draw| board.spawn(Draw(draw))), [Some(3), Some(5), Some(1), None]);
    assert_eq!(values(&board), [8, 2, 8, 4, 8, 2, 8, 8, 8]);
}

#[test]
fn only_squares_of_powers_of_two_are_boards() {
    for bad in [json!([2, 2, 2, 2]), json!(vec![0; 10]), json!(vec![0; 49]), json!(vec![3; 9]), json!(vec![1; 9])] {
        assert!(serde_json::from_value::<Board>(bad.clone()).is_err(), "{bad}");
    }
}

fn boards() -> impl Strategy<Value = Board> {
    let tiles = |(side, least): (usize, u8)| {
        prop::collection::vec((least..least + 6).prop_map(Tile::from_exponent), side * side)
    };
    (3..=6_usize, 0..=1_u8).prop_flat_map(tiles).prop_map(|tiles| Board::from_tiles(&tiles).unwrap())
}

fn dirs() -> impl Strategy<Value = Dir> {
    prop::sample::select(&Dir::ALL[..])
}

/// A quarter turn clockwise.
fn turned(board: &Board) -> Board {
    let side = board.size().side();
    let tiles: Vec<_> =
        (0..side * side).map(|cell| board.tiles()[(side - 1 - cell % side) * side + cell / side]).collect();
    Board::from_tiles(&tiles).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_motions_account_for_every_tile_and_point(before in boards(), dir in dirs()) {
        let mut after = before;
        let Some(step) = after.slide(dir) else {
            prop_assert_eq!(after, before);
            return Ok(());
        };
        let (mut left, mut arrived) = (vec![0; before.tiles().len()], vec![0; before.tiles().len()]);
        for motion in &step.motions {
            left[usize::from(motion.from)] += motion.tile.value();
            prop_assert_eq!(arrived[usize::from(motion.to)], if motion.merged { motion.tile.value() } else { 0 });
            arrived[usize::from(motion.to)] += motion.tile.value();
        }
        prop_assert_eq!((left, arrived), (values(&before), values(&after)));
        let merges = step.motions.iter().filter(|motion| motion.merged);
        prop_assert_eq!(step.points, merges.map(|motion| motion.tile.value() * 2).sum::<u64>());
    }

    #[test]
    fn turning_the_board_turns_the_move(board in boards(), turn in 0..4_usize) {
        let clockwise = [Dir::Left, Dir::Up, Dir::Right, Dir::Down, Dir::Left];
        let (mut first, mut second) = (board, turned(&board));
        first.slide(clockwise[turn]);
        second.slide(clockwise[turn + 1]);
        prop_assert_eq!(turned(&first), second);
    }

    #[test]
    fn stuck_means_full_with_no_equal_neighbours(board in boards()) {
        let has_pair = |board: &Board| {
            board.tiles().chunks(board.size().side()).any(|row| row.windows(2).any(|pair| pair[0] == pair[1]))
        };
        let full = !values(&board).contains(&0);
        prop_assert_eq!(board.is_stuck(), full && !has_pair(&board) && !has_pair(&turned(&board)));
    }

    #[test]
    fn an_effective_move_spawns_one_tile_and_an_idle_one_none(board in boards(), dir in dirs(), draw in any::<u32>()) {
        let mut run = Run { board, ..Run::blank(board.size()) };
        let mut drawn = 0;
        let step = run.play(dir, || { drawn += Draw(draw).tile().value(); Draw(draw) });
        prop_assert_eq!(values(&run.board).iter().sum::<u64>(), values(&board).iter().sum::<u64>() + drawn);
        prop_assert_eq!((run.seq, run.moves, drawn > 0), (1, u32::from(step.is_some()), step.is_some()));
    }
}
