use race2048_shared::engine::{Dir, Seed, Size};
use race2048_shared::play::{Game, Solo};
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, Screen, SideView};
use serde_json::json;

fn side(solo: &Solo) -> SideView {
    let Screen::Solo(view) = solo.view(0).screen else { panic!("not practising") };
    view.side
}

#[test]
fn play_goes_on_past_2048_and_a_restart_keeps_the_best_score() {
    let mut solo = Solo::open(None, Size::new(6).unwrap(), Some("far"), Seed([0; 32]));
    let mut alerts = Vec::new();
    for dir in [Dir::Left, Dir::Down, Dir::Right, Dir::Up].into_iter().cycle().take(2500) {
        solo.press(Seat::First, dir, 0);
        alerts.extend(solo.view(0).alert);
    }
    alerts.dedup();
    assert_eq!(alerts, ["You made 2048! Play on.", "You made 4096! Play on."]);
    let before = side(&solo);
    solo.act(Action::Restart, 0);
    solo.act(Action::Confirm, 0);
    assert_eq!((side(&solo).score, side(&solo).status), (0, before.status));
}

#[test]
fn a_new_move_after_an_undo_ends_the_redo_and_a_late_hint_is_dropped() {
    let mut solo = Solo::open(None, Size::CLASSIC, Some("undo"), Seed([0; 32]));
    let opening = solo.board();
    let mut ways = Dir::ALL.into_iter().filter(|&dir| opening.slid(dir) != opening);
    solo.press(Seat::First, ways.next().unwrap(), 0);
    solo.act(Action::Undo, 0);
    solo.press(Seat::First, ways.next().unwrap(), 0);
    solo.show_hint(&opening, Some(Dir::Up));
    let after = side(&solo);
    solo.act(Action::Redo, 0);
    assert_eq!((side(&solo).board, after.moves, after.hint), (after.board, 1, None));
}

#[test]
fn format_1_opens_and_a_damaged_game_keeps_its_best_score() {
    for (moves, shown) in [("UD", 1), ("U?", 0)] {
        let saved =
            json!({"format": 1, "seed": Seed::from_text("open-3-random-0"), "moves": moves, "position": 1, "best": 64});
        let side = side(&Solo::open(Some(&saved.to_string()), Size::new(3).unwrap(), None, Seed([0; 32])));
        assert_eq!((side.moves, side.status.as_deref()), (shown, Some("best 64")));
    }
}

#[test]
fn saves_keep_the_names_that_they_were_stored_under() {
    use race2048_shared::play::SaveName;
    let names = [SaveName::duel(None), SaveName::solo(Size::CLASSIC, Some("abc"))];
    assert_eq!(names.each_ref().map(SaveName::file), ["duel.json", "solo4-ba7816bf8f01cfea.json"]);
    assert_eq!(names.each_ref().map(SaveName::storage_key), ["duel", "solo4:abc"]);
}
