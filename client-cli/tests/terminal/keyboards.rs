//! Keys that arrive in pieces or from other layouts, and the help that names them.

use crate::pty::Machine;
use crate::racing::{boards, plain};
use std::time::Duration;

#[test]
fn an_arrow_that_is_split_after_esc_moves_and_a_lone_esc_leaves() {
    let machine = Machine::new();
    let mut pty = plain(&machine, "solo --seed left");
    pty.see("Practice").keys("\x1b");
    std::thread::sleep(Duration::from_millis(5));
    pty.keys("[D").see_board(&boards("left", "L")[1].board);
    assert_eq!(pty.keys("\x1b").exit().0, 0);
}

#[test]
fn a_first_q_stays_in_practice_and_leads_to_zqsd_which_is_remembered() {
    let (machine, runs) = (Machine::new(), boards("left", "LDRUL"));
    let mut pty = plain(&machine, "solo --seed left");
    pty.see("esc leave").keys("q").see("press ? and then Tab").keys("?").see("arrows, WASD");
    pty.keys("\t").see("arrows, ZQSD").keys("qsdz").see_board(&runs[4].board);
    pty.keys("\x1b").exit();
    let mut pty = plain(&machine, "solo");
    pty.see("esc leave").keys("q").see_board(&runs[5].board);
    pty.keys("\x1b").exit();
    plain(&machine, "duel").see("zqsd left board").see("esc leave");
}

#[test]
fn the_menu_has_help_and_the_choice_of_keys_for_a_profile_from_before_it() {
    let machine = Machine::new();
    let folder = machine.0.path().join(".local/share/race2048/profiles/1");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("profile.json"), r#"{"name": "ada", "no_animation": true, "tokens": {}}"#).unwrap();
    let mut pty = machine.run("");
    pty.see("You are ada").see("moves with WASD").keys("?").see("Keys and rules").keys("q").see_no("Keys and rules");
    pty.keys("\x1b[A\x1b[A\x1b[C\r").see("‹ Dvorak › moves with ,AOE");
    pty.keys("6\r").see("Practice").keys("aoe,u").see("s redo");
}

#[test]
fn a_terminal_that_tells_places_needs_no_choice_and_is_then_left_alone() {
    let (machine, runs) = (Machine::new(), boards("left", "LDRU"));
    let mut pty = plain(&machine, "solo --seed left");
    pty.hear("\x1b[?u").keys("\x1b[?0u").hear("\x1b[>29u").keys("\x1b[113::97;;113u").see_board(&runs[1].board);
    pty.hear("\x1b[<u").keys("sdz").see_board(&runs[4].board);
}

#[test]
fn key_reports_end_with_the_game_and_never_start_unoffered() {
    let machine = Machine::new();
    let mut pty = machine.run("solo");
    pty.hear("\x1b[?u").keys("\x1b[?0u").hear("\x1b[>29u").keys("\x1b[99;5u").exit();
    assert!(pty.written().contains("\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?1049l"));
    let mut pty = machine.run("solo");
    pty.see("Practice").keys("aq").exit();
    assert!(!pty.written().contains("29u") && !pty.written().contains("<u"));
}
