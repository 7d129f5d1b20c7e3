//! The real program, with its signals and its limits from the system.

#![cfg(unix)]

mod crashes;

use race2048_tests::{Pair, Process, Wire, eventually, http_get};
use serde_json::json;
use std::process::Command;

const SERVER: &str = env!("CARGO_BIN_EXE_race2048-server");

#[tokio::test]
async fn sigterm_loses_nothing_and_the_log_holds_no_secret() {
    let mut server = Process::start(&[SERVER, "--log", "trace"]);
    let Pair { seats: [mut ada, mut bo], code, .. } = Pair::start(server.address, json!({}), "x").await;
    ada.play("LDRULLL").await;
    let before = bo.sees(0, 7).await;
    assert!(server.terminate().success());
    server.restart();

    let _ada = Wire::hello(server.address, ada.identity()).await;
    let mut bo = Wire::hello(server.address, bo.identity()).await;
    bo.expect("match").await;
    assert_eq!(bo.expect("state").await["boards"], before["boards"]);
    let log = server.log();
    assert!(log.contains("restored rooms=1"), "{log}");
    for secret in [&code, &ada.welcome["token"], &ada.welcome["player"]["id"], &json!("ada")] {
        assert!(!log.contains(secret.as_str().unwrap()), "{log}");
    }
}

#[tokio::test]
async fn the_debug_log_follows_a_public_match_and_a_refusal() {
    let server = Process::start(&[SERVER, "--log", "debug"]);
    let mut seats = [
        Wire::hello(server.address, json!({"name": "ada"})).await,
        Wire::hello(server.address, json!({"name": "bo"})).await,
    ];
    seats[0].refused(json!({"type": "join", "code": "K7QM2X"}), "no_such_room").await;
    for player in &mut seats {
        player.ask(json!({"type": "queue", "preset": "blitz"}), "queued").await;
    }
    let info = seats[0].expect("match").await;
    seats[0].ask(json!({"type": "resign"}), "over").await;
    assert_eq!(http_get(server.address, "/api/rooms/K7QM2X", "").await.0, 404);
    let (log, tag) = (server.log(), &info["players"][0]["id"].as_str().unwrap()[..8]);
    let connected = format!("connected address=127.0.0.1 player=\"{tag}\"");
    for wanted in [&connected, "no_such_room", "/api/rooms/{code}", info["id"].as_str().unwrap(), "ada (", "aborted"] {
        assert!(log.contains(wanted), "{wanted} in {log}");
    }
    assert!(!log.contains("K7QM2X") && !log.contains(seats[0].welcome["token"].as_str().unwrap()), "{log}");
}

#[tokio::test]
async fn a_stall_counts_against_nobody() {
    let server = Process::start(&[SERVER, "--grace-s", "4"]);
    let [mut ada, bo] = Pair::start(server.address, json!({"mode": "score", "time_limit_s": 7}), "x").await.seats;
    let identity = bo.identity();
    drop(bo);
    ada.until(|message| message["seats"][1]["status"] == "away").await;
    let stall = format!("kill -STOP {0}; sleep 8; kill -CONT {0}", server.id());
    assert!(Command::new("sh").args(["-c", &stall]).status().unwrap().success());
    let mut bo = Wire::hello(server.address, identity).await;
    bo.expect("match").await;
    assert_eq!(bo.until(|message| message["type"] != "presence").await["type"], "state");
}

#[tokio::test]
async fn running_out_of_file_descriptors_refuses_newcomers_and_spares_the_match() {
    let server = Process::start(&["sh", "-c", r#"ulimit -n 100 && exec "$0" --unlimited"#, SERVER]);
    let [mut ada, mut bo] = Pair::start(server.address, json!({}), "x").await.seats;
    let mut crowd = Vec::new();
    loop {
        let mut wire = Wire::connect(server.address).await;
        wire.send(json!({"type": "hello", "protocol": 1, "name": "cy"})).await;
        if wire.receive().await.unwrap()["code"] == "server_full" {
            break;
        }
        crowd.push(wire);
    }
    let idlers: Vec<_> = (0..100).map(|_| std::net::TcpStream::connect(server.address).unwrap()).collect();
    ada.play("LDRU").await;
    bo.sees(0, 4).await;
    assert_eq!(bo.ask(json!({"type": "resign"}), "over").await["boards"][0]["seq"], 4);
    assert!(!server.log().contains("cannot"), "{}", server.log());
    drop((crowd, idlers));
}

#[tokio::test]
async fn a_disk_that_fills_up_is_reported_and_loses_no_announced_result() {
    // The limit is on the first run alone, which leaves a file behind to say so.
    let script = r#"mkdir "$RACE2048_DATA" 2>&- && ulimit -f 600; exec "$0" --unlimited"#;
    let mut server = Process::start(&["sh", "-c", script, SERVER]);
    let Pair { seats: [mut ada, mut bo], mut info, .. } = Pair::start(server.address, json!({}), "x").await;
    let mut announced = Vec::new();
    let is_news = |message: &serde_json::Value| !["state", "presence"].contains(&message["type"].as_str().unwrap());
    while info["type"] == "match" {
        ada.send(json!({"type": "resign"})).await;
        if ada.until(is_news).await["type"] != "over" {
            break;
        }
        announced.push(info["id"].as_str().unwrap().to_owned());
        bo.until(|message| message["type"] == "over").await;
        tokio::join!(ada.send(json!({"type": "rematch"})), bo.send(json!({"type": "rematch"})));
        info = ada.until(is_news).await;
    }
    eventually("it is unhealthy", async || http_get(server.address, "/healthz", "").await.0 == 503).await;
    assert!(!announced.is_empty() && server.log().contains("cannot save"), "{}", server.log());
    server.restart();
    for id in announced {
        assert_eq!(http_get(server.address, &format!("/api/matches/{id}"), "").await.0, 200);
    }
}

#[test]
fn backup_is_a_command_and_a_mistake_is_one_line() {
    let server = Process::start(&[SERVER]);
    let run = |words: &[&str]| {
        let output = Command::new(SERVER)
            .args(words)
            .env("RACE2048_GRACE_S", "")
            .current_dir(server.folder.path())
            .output()
            .unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run(&["backup", "copy.db", "--data", "data"]), (true, String::new()));
    assert!(server.folder.path().join("copy.db").exists());
    for (words, cause) in [
        (&["backup", "other.db", "--data", "nowhere"][..], "nowhere"),
        (&["--listen", "127.0.0.1:0", "--data", "data"], "another server"),
        (&["--listen", &server.address.to_string(), "--data", "other"], "--listen"),
        (&["--listen", "2048"], "0.0.0.0:2048"),
        (&["--input-rate", "30"], "30:60"),
    ] {
        let (success, complaint) = run(words);
        assert!(!success && complaint.lines().count() == 1 && complaint.contains(cause), "{complaint}");
    }
}

#[tokio::test]
async fn damage_after_a_crash_is_refused_and_a_backup_restores_in_place() {
    let mut server = Process::start(&[SERVER]);
    let data = server.folder.path().join("data");
    let run = |words: &[&str]| {
        let output = Command::new(SERVER).args(words).arg("--data").arg(&data).current_dir(&data).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    let mut replays = Vec::new();
    for backup in ["first.db", "second.db"] {
        let Pair { seats: [mut ada, _bo], info, .. } = Pair::start(server.address, json!({}), "x").await;
        ada.ask(json!({"type": "resign"}), "over").await;
        replays.push(format!("/api/matches/{}", info["id"].as_str().unwrap()));
        assert_eq!(run(&["backup", backup]), "");
    }
    assert!(run(&["restore", "first.db"]).contains("another server"));
    server.kill();

    let mut log = std::fs::read(data.join("race2048.db-wal")).unwrap();
    log[6000] ^= 1;
    std::fs::write(data.join("race2048.db-wal"), &log).unwrap();
    assert!(run(&["--listen", "127.0.0.1:0"]).contains("lacks 2 announced results"));
    std::fs::write(data.join("race2048.db"), "").unwrap();
    assert!(run(&["--listen", "127.0.0.1:0"]).contains("it is empty"));
    assert!(std::fs::read(data.join("race2048.db-wal")).unwrap() == log);

    assert!(run(&["restore", "lock"]).contains("cannot restore"));
    assert_eq!(run(&["restore", "first.db"]), "");
    server.restart();
    for (path, status) in replays.iter().zip([200, 404]) {
        assert_eq!(http_get(server.address, path, "").await.0, status);
    }
}
