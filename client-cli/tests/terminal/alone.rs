//! Bots, ghosts, ratings, replays and practice.

use crate::pty::{Machine, Pty};
use crate::racing::{boards, plain};
use race2048_tests::{Pair, TestServer, http_get};
use serde_json::{Value, json};
use std::process::Command;

/// Runs a command that needs no terminal. Returns whether it succeeded, and all that it printed.
pub fn report(machine: &Machine, words: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_race2048"));
    command.args(words).env_clear().env("HOME", machine.0.path()).env("RACE2048_LISTEN", "127.0.0.1:0");
    let output = command.current_dir(machine.0.path()).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The link and the JSON of a match that Ada won.
async fn finished_match(server: &TestServer) -> (String, String) {
    let Pair { seats: [mut ada, mut bo], info, .. } = server.pair(json!({"target": 64})).await;
    bo.play(&"LRUD".repeat(10)).await;
    ada.sees(1, 40).await;
    ada.play(&"LDRU".repeat(25)).await;
    assert_eq!(bo.expect("over").await["reason"], "target");
    let id = info["id"].as_str().unwrap();
    (
        format!("http://{}/m/{id}", server.address()),
        http_get(server.address(), &format!("/api/matches/{id}"), "").await.1,
    )
}

#[test]
fn the_first_menu_entry_races_a_bot_and_the_match_stays_in_the_history() {
    let machine = Machine::new();
    let mut ada = machine.run("");
    ada.see("Race a bot").see("level 2").keys(&"\x1b[C".repeat(5)).see("level 7").keys("\r");
    ada.see("Race to 512").see("Level 7 [bot] leads").see_no("undo").keys("ui?").see("Keys and rules").see_no("hint");
    ada.keys("xry").see("You resigned.").see("+ harder").keys("+").see("Level 8 [bot] leads");
    ada.keys("ry")
        .see("v replay")
        .keys("v")
        .see("Replay ·")
        .keys("q")
        .see("v replay")
        .keys("q")
        .see("level 8")
        .keys("q")
        .exit();
    machine.run("history").see("Lost v Level 7 [bot]").see("Lost v Level 8 [bot]").keys("\r").see("Level 8 [bot] wins");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_queue_offers_a_bot() {
    let server = TestServer::start(&[]);
    let machine = Machine::new();
    let mut ada = machine.run(&format!("play --preset blitz --server {}", server.address()));
    ada.see("b race a bot instead").see("0:10").keys("b").see("Level 2 [bot]").see("Best score in 3 minutes");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rating_is_shown_listed_and_carried_to_another_machine() {
    let (server, here, there) = (TestServer::start(&[]), Machine::new(), Machine::new());
    let mut ada = here.run(&format!("play --preset sprint --name ada --server {}", server.address()));
    ada.see("Looking for");
    let mut bo = server.player("bo").await;
    bo.send(json!({"type": "queue", "preset": "sprint"})).await;
    ada.see("1500?").see("rated").see("Scores tied");
    bo.lose(1).await;
    ada.see("Rating 1500 → 1662 (+162)").see("n next opponent").keys("n").see("Looking for").keys("q").exit();

    let (_, top) = report(&here, &["top"]);
    let words: Vec<_> = top.lines().nth(2).unwrap().split_whitespace().collect();
    assert!(
        matches!(words[..], ["1", name, "1662?", "1"] if name.starts_with("ada#")) && top.contains("1338?"),
        "{top}"
    );
    assert!(top.contains("You are number 1, rated 1662?"), "{top}");
    let (_, identity) = report(&here, &["identity"]);
    assert!(report(&there, &["identity", identity.lines().next().unwrap()]).1.contains("Sprint 1662?"));
    there
        .run("")
        .see("You are ada")
        .keys("8")
        .see("Won (+162) v bo")
        .keys("q")
        .see("Leaderboard")
        .keys("9\r")
        .see("(you)")
        .see("2. bo#");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_replay_is_stepped_analysed_saved_and_raced_with_no_server() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let (link, _) = finished_match(&server).await;
    let mut command = machine.game(&format!("replay {link}"));
    command.cwd(machine.0.path());
    command.env("NO_COLOR", "1");
    let mut viewer = Pty::spawn(command);
    viewer.see("tile").keys("\x1b[F").see("ada wins. ada reached 64 first.").keys("\x1b[H");
    viewer.see_board(&boards("tests", "")[0].board);
    viewer
        .keys("\x1b[A")
        .see("2×")
        .keys("e")
        .see("The bot prefers")
        .see("Accuracy: ada")
        .keys("f")
        .see("Saved as")
        .keys("q")
        .exit();
    server.server.stop().await.unwrap();

    let file = machine.0.path().join(format!("race2048-{}.json", &link[link.len() - 32..][..8]));
    let mut race = machine.run(&format!("play --ghost {}", file.display()));
    race.see("known seed").see("ada [ghost] wins").see("reached 64 first");
}

#[tokio::test(flavor = "multi_thread")]
async fn verify_accepts_any_layout_and_names_the_first_fault() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let (link, text) = finished_match(&server).await;
    let verify = |bytes: &[u8]| {
        std::fs::write(machine.0.path().join("a.json"), bytes).unwrap();
        report(&machine, &["verify", "a.json"])
    };
    let good = report(&machine, &["verify", &format!(" {link}\r\n")]);
    assert!(good.0 && good.1.contains("ada wins"), "{good:?}");
    let pretty = serde_json::to_string_pretty(&text.parse::<Value>().unwrap()).unwrap();
    assert_eq!(verify(format!("\u{feff}{}", pretty.replace('\n', "\r\n")).as_bytes()), good);
    for (bytes, cause) in [
        (text.as_bytes()[..text.len() / 2].to_vec(), "cut short"),
        (text.replace(r#""winner":0"#, r#""winner":1"#).into_bytes(), "stated result"),
        (text.replacen(r#""moves":"L"#, r#""moves":""#, 1).into_bytes(), "moves but"),
        (br#"{"size":4,"moves":[3]}"#.to_vec(), "not a race2048 replay"),
        (b"3".to_vec(), "not a race2048 replay"),
        (br#"{"format":7}"#.to_vec(), "format 7"),
        (vec![0xff, 0xfe, 0], "UTF-8"),
        (vec![b' '; 17 << 20], "larger than 16 MiB"),
    ] {
        let (success, complaint) = verify(&bytes);
        assert!(!success && complaint.lines().count() == 1 && complaint.contains(cause), "{complaint}");
    }
    assert!(report(&machine, &["verify", "missing.json"]).1.contains("missing.json"));
    assert!(
        report(&machine, &["verify", &format!("{}{}", &link[..link.len() - 32], "0".repeat(32))])
            .1
            .contains("No finished match")
    );
}

#[test]
fn practice_undoes_redoes_hints_and_resumes() {
    let (machine, runs) = (Machine::new(), boards("solo", "LDRULDRU"));
    let mut pty = plain(&machine, "solo --seed solo");
    pty.see("Practice").keys("asdwasdw").see_board(&runs[8].board);
    pty.keys(&"u".repeat(9)).see_board(&runs[0].board);
    pty.keys("i").see("The bot would move").keys("q").exit();
    let mut pty = plain(&machine, "solo");
    pty.see(&format!("best {}", runs[8].score)).keys(&"o".repeat(9)).see_board(&runs[8].board);
}

#[test]
fn help_pauses_a_duel_and_other_rules_do_not_replace_it_unasked() {
    let (machine, board) = (Machine::new(), boards("two", "LDRU")[4].board);
    let mut pty = plain(&machine, "duel --seed two");
    pty.see("wasd left board").keys("asdw?").see("Keys and rules").keys("x").see("Paused until the next move.");
    pty.keys("qy").exit();
    let mut pty = plain(&machine, "duel --seed two --target 64");
    pty.see("Starting replaces the duel").keys("\r").see("Race to 2048").see_board(&board);
}

#[test]
fn a_game_that_cannot_be_saved_says_so_once() {
    let machine = Machine::new();
    let mut pty = plain(&machine, "solo --seed solo");
    pty.see("Practice");
    std::fs::remove_dir_all(machine.0.path()).unwrap();
    pty.keys("a").see("This game is not being saved: entity not found.").keys("r").see("Throw this game away");
}

#[test]
fn the_arena_reports_its_games() {
    let arena =
        |words: &[&str]| report(&Machine::new(), &[&["arena", "--json"], words].concat()).1.parse::<Value>().unwrap();
    let weak = arena(&["--games", "20", "--level", "1"]);
    assert!(
        weak["games"] == 20 && weak["wins"].as_u64() < Some(10) && weak["ms_per_move"].as_f64() > Some(0.0),
        "{weak}"
    );
    let strong = arena(&["--games", "2", "--until", "256"]);
    assert_eq!((&strong["level"], &strong["reached"]["256"], &strong["wins"]), (&json!(8), &json!(1.0), &json!(0)));
}
