//! People at their terminals.

use crate::pty::{Machine, Pty};
use race2048_shared::engine::{Dir, Run, Seed, Size};
use race2048_tests::{Proxy, TestServer};
use serde_json::json;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

/// Each board in turn, for these keys on a 4 x 4 board.
pub fn boards(seed: &str, letters: &str) -> Vec<Run> {
    let mut draws = Seed::from_text(seed).draws();
    let mut run = Run::open(Size::CLASSIC, &mut draws);
    let opening = run;
    let later = letters.chars().map(|letter| {
        run.play(Dir::from_letter(letter).unwrap(), || draws.take());
        run
    });
    std::iter::once(opening).chain(later).collect()
}

pub fn plain(machine: &Machine, arguments: &str) -> Pty {
    let mut command = machine.game(arguments);
    command.env("NO_COLOR", "1");
    Pty::spawn(command)
}

#[test]
fn host_join_watch_win_and_rematch() {
    let machine = Machine::new();
    let mut ada = machine.run("host --name ada --target 16 --seed pty --countdown 1");
    let link = ada.link();
    ada.see("The first to make the 16 tile wins.").see("Known seed").see("this machine only");
    let mut cy = machine.run(&format!("watch {link}"));
    cy.see("ada is waiting for an opponent");
    ada.see("1 watching");

    // A second copy on the same machine needs only the code.
    let mut bo = machine.run(&format!("join {} --name bo", link[link.len() - 6..].to_lowercase()));
    ada.hear("\x07").see("Scores tied");
    bo.see("Scores tied").see("ping").keys(&"asdw".repeat(10));
    bo.see("You win!").see("You reached 16 first.").see("the seed matches its commitment");
    for other in [&mut ada, &mut cy] {
        other.see("bo wins").see("bo reached 16 first.").see("Series 0–1");
    }

    bo.see("r rematch").keys("r").see("Waiting for ada");
    ada.see("bo wants a rematch").see("r accept rematch").keys("r");
    cy.see("Scores tied");
    ada.see("Scores tied").keys("r").see("Resign this match?").keys("y").see("You resigned.");
    cy.see("Series 0–2");
    assert_eq!(ada.see("q leave").keys("q").exit().0, 0);
    assert_eq!(bo.see("ada has left.").see("q leave").keys("q").exit().0, 0);
}

#[test]
fn the_menu_does_it_all_and_a_wrong_code_gets_a_second_try() {
    let machine = Machine::new();
    let mut ada = machine.run("");
    ada.see("Change name").keys("k\r").see("What should others see?").keys("\x15\r").see("at least one character");
    ada.keys("Zoë\r").see("You are Zoë").keys("jj\r").see("Preset").keys("\r");
    let link = ada.link();
    ada.keys("h").see("The code is hidden").see_no(&link[link.len() - 6..]);

    let mut bo = machine.run("");
    bo.see("Join a race").keys("3").see("Paste the link").keys("000000\r").see("There is no room 000000");
    bo.keys(&format!("\x15\x1b[200~ {link}\r\n\x1b[201~\r")).see("Zoë").see("Get ready");
    bo.keys("?").see("Keys and rules").see("A stuck board freezes");

    ada.keys("\x03").exit();
    machine.run("host").see("Zoë (you)");
    let profile = machine.0.path().join(".local/share/race2048/profiles/1/profile.json");
    assert!(std::fs::read_to_string(&profile).unwrap().contains("Zoë"));
    assert_eq!(profile.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test(flavor = "multi_thread")]
async fn strangers_meet_in_the_queue_and_are_watched_from_the_list() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let mut ada = machine.run(&format!("play --preset Blitz --name ada --server ws://{}", server.address()));
    ada.see("Looking for a blitz opponent").see(&server.address().to_string());
    let mut bo = Machine::new().run(&format!("play --preset blitz --name bo --server {}", server.address()));
    bo.see("Best score in 3 minutes");
    ada.keys("\x03").exit();
    // With no server named, the last one is used.
    machine.run("watch").see("ada v bo").keys("\r").see("Best score in 3 minutes");
}

#[test]
fn with_no_server_the_player_is_offered_to_host() {
    let machine = Machine::new();
    machine.run("join K7QM2X").see("No server found").see("Paste a link").keys("\r").link();
    let machine = Machine::new();
    let mut ada = machine.run("play --preset sprint");
    ada.see("No server found").keys("\r").see("Looking for a sprint opponent");
    machine.run("play --preset sprint").see("Race to 1024");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_key_counts_in_order_however_fast() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let mut ada = server.player("ada").await;
    let room = ada.ask(json!({"type": "create", "rules": {"countdown_s": 0}, "seed": "keys"}), "room").await;
    let mut bo = plain(&machine, &format!("join {} --server {}", room["code"].as_str().unwrap(), server.address()));
    // Stray keys in between must not resign or leave.
    bo.see("Scores tied").keys(&"\x1b[D\x1b[B\x1b[C\x1b[A q asdw r ASDW y\rhjlk HJLK фывц".repeat(2));
    let expected = boards("keys", &"LDRU".repeat(12))[48];
    assert_eq!(ada.sees(1, 48).await["boards"][1], json!(expected));
    bo.see_board(&expected.board);
    assert!(!bo.written().contains("[38;") && !bo.written().contains("[48;"), "colour despite NO_COLOR");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_and_its_new_tile_are_drawn_without_the_server() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let link = Proxy::start(server.address(), Duration::from_millis(300)).await;
    let mut ada = server.player("ada").await;
    let room = ada.ask(json!({"type": "create", "rules": {"countdown_s": 0}, "seed": "lag"}), "room").await;
    let mut bo = plain(&machine, &format!("join http://{}/r/{}", link.address, room["code"].as_str().unwrap()));
    let expected = boards("lag", "LDRULDRU");
    bo.see_board(&expected[0].board);
    link.hold(true);
    for (key, run) in "asdwasdw".chars().zip(&expected[1..]) {
        bo.keys(&key.to_string()).see_board(&run.board);
    }
    link.hold(false);
    assert_eq!(ada.sees(1, 8).await["boards"][1], json!(expected[8]));
}

#[test]
fn a_duel_shares_the_keyboard_and_resumes_after_a_kill() {
    let machine = Machine::new();
    let mut pty = plain(&machine, "duel --seed two --target 32");
    pty.see("wasd left board").keys("a\x1b[As\x1b[Cdw");
    let left = boards("two", "LDRU")[4].board;
    pty.see_board(&left);
    // By the time that this is drawn, the last move has been saved.
    pty.keys("q").see("The duel is saved.");
    pty.kill();
    let mut pty = plain(&machine, "duel --seed two");
    pty.see_board(&left);
    pty.keys(&"hjlk".repeat(15)).see("Player 2 reached 32 first.");
}

#[test]
fn the_menu_offers_every_rule_for_a_room_a_duel_and_practice() {
    let machine = Machine::new();
    let mut ada = plain(&machine, "");
    ada.see("Race a friend")
        .keys("2")
        .see("‹ Classic ›")
        .keys("l")
        .see("‹ Sprint ›")
        .keys("jhjljhjl")
        .see("‹ Custom ›");
    ada.keys("j\r").see("The same text").keys(" friday \r").see("Known seed").keys("\r").link();
    ada.see("the 512 tile").see("5×5").see("After 5 minutes").see("Sudden death").see("Known seed").keys("q");
    ada.see("Close this room?").keys("y");

    ada.see("Duel on this device")
        .keys("7")
        .see("Preset")
        .keys("jh\r")
        .see("Race to 1024")
        .keys("asdwq")
        .see("is saved");
    ada.keys("y").see("Leaderboard").keys("7").see("Starting resumes").keys("jh").see("Starting replaces").keys("q");

    ada.see("Leaderboard").keys("6").see("‹ 4 × 4 ›").keys("j\rsolo\r").see("Each size").keys("\r");
    ada.see_board(&boards("solo", "")[0].board);
}

#[tokio::test(flavor = "multi_thread")]
async fn practice_in_the_queue_keeps_the_place_and_is_saved() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let mut ada = machine.run(&format!("play --server {}", server.address()));
    ada.see("1 online · 1 waiting").keys("p").see("Classic queue").keys("i").see("The bot would move");
    ada.keys(&"asdw".repeat(3)).keys(&"u".repeat(12)).keys("ooo?").see("Keys and rules").keys("x").see("move 3");
    let mut bo = server.player("bo").await;
    ada.see("2 online · 1 waiting");
    bo.send(json!({"type": "queue", "preset": "classic"})).await;
    ada.see("Get ready").keys("\x03").exit();
    machine.run("solo").see("move 3");
}

#[test]
fn a_race_waits_for_a_host_in_another_window_and_a_wrong_guest_leaves_the_code_on_show() {
    let machine = Machine::new();
    let mut ada = machine.run("host --name ada --countdown 0");
    let link = ada.link();
    ada.hear("\x1b[?1004h").keys("c\x1b[O").see("Link copied");
    let mut bo = machine.run(&format!("join {link} --name bo"));
    bo.see("Waiting for ada");
    ada.hear("\x07").keys("\x1b[I").see("Scores tied");
    bo.see("Scores tied").keys("q").see("give up").keys("y");
    ada.see("The link can seat someone else").see(&format!("room {}", &link[link.len() - 6..]));
}
