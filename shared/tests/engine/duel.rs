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
