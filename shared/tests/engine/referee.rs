use crate::{play_out, referee, rules};
use race2048_shared::engine::{Dir, Run};
use race2048_shared::record::Progress;
use race2048_shared::rules::Seat::{self, First, Second};
use race2048_shared::rules::{Forfeit, Outcome, Reason, Referee, verdict};
use serde_json::json;

const STUCK: [u64; 9] = [2, 4, 2, 4, 2, 4, 2, 4, 2];
const OPEN: [u64; 9] = [2, 0, 0, 0, 0, 0, 0, 0, 4];

fn run(tiles: [u64; 9], score: u64) -> Run {
    serde_json::from_value(json!({"tiles": tiles, "score": score, "moves": 1, "seq": 1, "last": "up"})).unwrap()
}

fn ending(referee: &Referee) -> Option<(Option<Seat>, Reason)> {
    referee.outcome().map(|outcome| (outcome.winner, outcome.reason))
}

#[test]
fn the_target_wins_even_if_it_leaves_the_board_stuck() {
    let full = run([2, 4, 2, 4, 256, 4, 2, 4, 2], 0);
    assert!(full.board.is_stuck());
    assert_eq!(verdict(&rules(json!({"size": 3})), &[run(OPEN, 900), full]), Some((Some(Second), Reason::Target)));
}

#[test]
fn under_lose_a_stuck_board_loses_whatever_its_score() {
    let runs = [run(STUCK, 900), run(OPEN, 0)];
    assert_eq!(
        verdict(&rules(json!({"size": 3, "on_deadlock": "lose"})), &runs),
        Some((Some(Second), Reason::Deadlock))
    );
}

#[test]
fn under_chase_the_other_must_pass_the_score() {
    for mode in [json!({"size": 3}), json!({"size": 3, "mode": "score"})] {
        let judge = |other| verdict(&rules(mode.clone()), &[run(STUCK, 100), other]);
        assert_eq!(judge(run(OPEN, 100)), None);
        assert_eq!(judge(run(OPEN, 104)), Some((Some(Second), Reason::Score)));
        assert_eq!(judge(run(STUCK, 96)), Some((Some(First), Reason::Score)));
        assert_eq!(judge(run(STUCK, 100)), Some((None, Reason::Score)));
    }
}

#[test]
fn a_move_at_the_time_limit_is_too_late() {
    let mut referee = referee(json!({"time_limit_s": 2}), "late");
    assert!(!Dir::ALL.into_iter().any(|dir| referee.input(First, dir, 2000)));
    assert_eq!(referee.outcome(), Some(Outcome { winner: None, reason: Reason::Time, elapsed_ms: 2000 }));
}

#[test]
fn time_goes_to_the_higher_score() {
    let mut referee = referee(json!({"mode": "score", "size": 3}), "time");
    play_out(&mut referee, Second);
    assert_eq!(ending(&referee), None);
    referee.check_time(180_000);
    assert_eq!(ending(&referee), Some((Some(Second), Reason::Time)));
}

#[test]
fn there_is_one_result() {
    let mut referee = referee(json!({"target": 16}), "one");
    play_out(&mut referee, First);
    let runs = referee.runs();
    referee.input(Second, Dir::Left, 500);
    referee.forfeit(Forfeit::Resigned(First), 500);
    assert_eq!((ending(&referee), referee.runs()), (Some((Some(First), Reason::Target)), runs));
}

#[test]
fn idle_inputs_leave_both_boards_on_the_same_draws() {
    let mut referee = referee(json!({}), "idle");
    let mut idle = 0;
    for dir in [Dir::Left, Dir::Left, Dir::Left, Dir::Left, Dir::Down].into_iter().cycle().take(60) {
        if referee.input(First, dir, 0) {
            referee.input(Second, dir, 0);
        } else {
            idle += 1;
        }
        assert_eq!(referee.runs()[0].board, referee.runs()[1].board);
        assert_eq!(referee.lookahead(First), referee.lookahead(Second));
    }
    assert!(idle > 0);
    assert_eq!(referee.runs()[0].seq, referee.runs()[1].seq + idle);
}

/// The count against a plain comparison of every position, in games where the second player keeps stepping off.
#[test]
fn copied_positions_are_counted_also_after_stepping_off_the_path_and_after_a_restart() {
    let mut rejoined = 0;
    for seed in 0..300 {
        let mut referee = referee(json!({"size": 3}), &seed.to_string());
        let (mut whims, mut paths, mut expected) = (referee.seed().draws(), [vec![], vec![]], [0, 0]);
        for now in 0..120 {
            let seat = Seat::BOTH[whims.take().0 as usize / 7 % 2];
            let theirs = referee.log(seat.other()).get(paths[seat].len()).filter(|_| !whims.take().0.is_multiple_of(8));
            let dir = theirs.map_or(Dir::ALL[whims.take().0 as usize % 4], |timed| timed.dir);
            if referee.input(seat, dir, now) {
                let board = referee.runs()[seat].board;
                let is_theirs = |board| paths[seat.other()].contains(board);
                expected[seat] += u32::from(is_theirs(&board));
                rejoined += u32::from(is_theirs(&board) && paths[seat].last().is_some_and(|last| !is_theirs(last)));
                paths[seat].push(board);
            }
        }
        let restored = Progress::since([0, 0], &referee, 120).restore(*referee.rules(), *referee.seed(), None);
        for referee in [&referee, &restored.unwrap()] {
            assert_eq!(Seat::BOTH.map(|seat| referee.copied(seat)), expected, "seed {seed}");
        }
    }
    assert!(rejoined > 3, "{rejoined}");
}
