use race2048_shared::engine::{Dir, Seed};
use race2048_shared::play::{Duel, Game};
use race2048_shared::rules::Seat::{First, Second};
use race2048_shared::view::{Action, RaceView, Screen, Stage};
use serde_json::json;

const CHANCE: Seed = Seed([7; 32]);

fn race(duel: &Duel, now: u64) -> RaceView {
    let Screen::Race(race) = duel.view(now).screen else { panic!("not racing") };
    *race
}

#[test]
fn the_clock_runs_from_the_first_key_and_stands_still_while_the_duel_is_put_away() {
    let mut duel = Duel::open(None, Some(crate::rules(json!({"time_limit_s": 100}))), None, CHANCE);
    duel.press(First, Dir::Left, 500_000);
    assert_eq!(race(&duel, 530_000).clock, "0:30");

    let mut duel = Duel::open(duel.save(530_000).as_deref(), None, None, Seed([8; 32]));
    assert_eq!((race(&duel, 9_000_000).clock.as_str(), duel.wake_at(0)), ("0:30", None));
    duel.press(Second, Dir::Up, 0);
    duel.tick(70_000);
    assert!(matches!(race(&duel, 70_000).stage, Stage::Over(result) if result.reason.starts_with("Time ran out")));
}

#[test]
fn a_pause_or_a_question_stops_the_clock_until_the_next_move() {
    let interruptions: [fn(&mut Duel); 2] = [|duel| duel.pause(20_000), |duel| duel.act(Action::Restart, 20_000)];
    for interrupt in interruptions {
        let mut duel = Duel::open(None, Some(crate::rules(json!({"mode": "score", "time_limit_s": 30}))), None, CHANCE);
        for dir in Dir::ALL {
            duel.press(First, dir, 0);
        }
        interrupt(&mut duel);
        duel.act(Action::Cancel, 90_000);
        assert_eq!(race(&duel, 90_000).clock, "0:10 left");
        assert_eq!(duel.view(90_000).alert.as_deref(), Some("Paused until the next move."));
        duel.press(Second, Dir::Left, 100_000);
        assert_eq!((race(&duel, 104_000).clock.as_str(), duel.view(104_000).alert), ("0:06 left", None));
    }
}

#[test]
fn a_seeded_duel_keeps_its_result_and_warns_of_what_other_rules_would_cost() {
    let (rules, other) = (crate::rules(json!({"mode": "score", "time_limit_s": 30})), crate::rules(json!({})));
    let mut duel = Duel::open(None, Some(rules), Some("friday"), CHANCE);
    assert_eq!(duel.warning(other), None);
    for dir in Dir::ALL.repeat(3) {
        duel.press(First, dir, 0);
    }
    let about = "the duel that is under way on this seed: Best score in 30 seconds";
    let score = race(&duel, 0).sides[0].score;
    assert_eq!(duel.warning(rules), Some(format!("Starting resumes {about}, {score} to 0.")));
    assert_eq!(duel.warning(other), Some(format!("Starting replaces {about}, {score} to 0.")));

    // A pause that comes too late does not save the match from its time limit.
    duel.pause(31_000);
    let duel = Duel::open(duel.save(31_000).as_deref(), None, Some("friday"), CHANCE);
    assert!(matches!(race(&duel, 0).stage, Stage::Over(result) if result.headline == "Player 1 wins"));
    assert_eq!(race(&duel, 0).series.as_deref(), Some("Series 1–0"));
    assert!(duel.warning(other).unwrap().starts_with("Starting replaces the series"));
}

#[test]
fn restarting_asks_first() {
    let mut duel = Duel::open(None, None, Some("again"), CHANCE);
    for dir in Dir::ALL {
        duel.press(First, dir, 0);
    }
    duel.act(Action::Confirm, 0);
    duel.act(Action::Restart, 0);
    assert!(race(&duel, 0).sides[0].moves > 0);
    duel.act(Action::Confirm, 0);
    assert_eq!(race(&duel, 0).sides[0].moves, 0);
}

#[test]
fn format_1_opens() {
    let saved = json!({
        "format": 1, "rules": {"size": 3}, "seed": Seed::from_text("open-3-random-0"), "known_seed": true,
        "series": [2, 1], "progress": {"elapsed_ms": 5000, "seqs": [1, 0], "moves": [[402], []]}, "outcome": null,
    });
    let race = race(&Duel::open(Some(&saved.to_string()), None, Some("open-3-random-0"), CHANCE), 0);
    assert_eq!((race.sides[0].moves, race.series.as_deref()), (1, Some("Series 2–1")));
    assert_eq!(json!(race.sides[1].board), json!([0, 0, 0, 2, 2, 0, 0, 0, 0]));
}
