//! What survives a restart, and what happens when the disk will not do.

use race2048_server::{Config, Server, bind};
use race2048_shared::record::Replay;
use race2048_tests::{ANY_PORT, Pair, TestServer, Wire, eventually, http_get, http_json, metric};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::path::Path;
use tempfile::TempDir;

fn replay_path(info: &Value) -> String {
    format!("/api/matches/{}", info["id"].as_str().unwrap())
}

fn refusal(folder: &Path) -> String {
    let config = Config::from_flags(&["--data", folder.to_str().unwrap()]).unwrap();
    format!("{:#}", Server::start(bind(ANY_PORT).unwrap(), config).err().expect("it started"))
}

#[tokio::test]
async fn a_finished_match_is_served_as_a_replay_as_soon_as_it_is_announced() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], info, .. } = server.pair(json!({"target": 16})).await;
    for path in [replay_path(&info), "/api/matches/nonsense".to_owned()] {
        assert_eq!(http_get(server.address(), &path, "").await.0, 404);
    }
    ada.play("LLLLL").await;
    bo.sees(0, 5).await;
    bo.play(&"LDRU".repeat(10)).await;
    let over = ada.expect("over").await;
    let replay = http_json(server.address(), &replay_path(&info)).await;
    for (field, source) in [
        ("id", &info),
        ("rules", &info),
        ("commitment", &info),
        ("seed", &over),
        ("winner", &over),
        ("reason", &over),
        ("elapsed_ms", &over),
    ] {
        assert_eq!(replay[field], source[field], "{field}");
    }
    assert_eq!(
        (&replay["players"][0]["name"], &replay["players"][1]["id"]),
        (&json!("ada"), &bo.welcome["player"]["id"])
    );
    let boards = serde_json::from_value::<Replay>(replay).unwrap().check().unwrap().map(|run| run.board);
    assert_eq!(json!(boards), json!([over["boards"][0]["tiles"], over["boards"][1]["tiles"]]));
}

#[tokio::test]
async fn a_live_match_resumes_only_when_both_are_back_and_its_clock_stood_still() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], info, code, .. } = server.pair(json!({})).await;
    ada.play("LLLLDRU").await;
    let before = bo.sees(0, 7).await;
    let server = server.restart(&[]).await;
    assert_eq!(bo.close_code().await, Some(1012));

    let mut ada = Wire::hello(server.address(), ada.identity()).await;
    let again = ada.expect("match").await;
    assert_eq!(
        (&again["id"], &again["commitment"], &again["paused"]),
        (&info["id"], &info["commitment"], &json!(true))
    );
    assert_eq!(again["position"]["boards"], before["boards"]);
    ada.send(json!({"type": "move", "seq": 8, "dir": "left"})).await;
    assert_eq!(ada.until(|message| message["type"] != "presence").await["code"], "not_playing");
    let mut cy = server.player("cy").await;
    cy.ask(json!({"type": "watch", "code": code}), "match").await;
    // The count of spectators comes half a second later, which the clock must not show.
    ada.until(|message| message["watching"] == 1).await;

    let mut bo = Wire::hello(server.address(), bo.identity()).await;
    bo.expect("match").await;
    let resumed = bo.expect("state").await;
    assert_eq!((&resumed["boards"], &resumed["draws"]), (&before["boards"], &before["draws"]));
    assert_eq!(cy.expect("state").await["elapsed_ms"], resumed["elapsed_ms"]);

    let server = server.restart(&["--grace-s", "1"]).await;
    let mut ada = Wire::hello(server.address(), ada.identity()).await;
    ada.expect("match").await;
    let over = ada.expect("over").await;
    assert_eq!(
        (&over["winner"], &over["reason"], &over["boards"]),
        (&json!(0), &json!("abandoned"), &before["boards"])
    );
}

#[tokio::test]
async fn waiting_rooms_results_and_series_survive_a_restart() {
    let server = TestServer::start(&[]);
    let mut host = server.player("cy").await;
    let room = host.ask(json!({"type": "create", "rules": {"size": 5}, "seed": "x"}), "room").await;
    let [mut ada, bo] = server.pair(json!({})).await.seats;
    ada.play("LLLLL").await;
    let over = ada.ask(json!({"type": "resign"}), "over").await;

    let server = server.restart(&[]).await;
    assert_eq!(Wire::hello(server.address(), host.identity()).await.expect("room").await, room);
    let mut seats =
        [Wire::hello(server.address(), ada.identity()).await, Wire::hello(server.address(), bo.identity()).await];
    for wire in &mut seats {
        wire.expect("match").await;
        assert_eq!(wire.expect("over").await, over);
        wire.send(json!({"type": "rematch"})).await;
    }
    assert_eq!(seats[0].expect("match").await["series"], json!([0, 1]));
}

#[tokio::test]
async fn a_token_is_not_stored_and_a_mere_visitor_leaves_nothing() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, _bo], code, .. } = server.pair(json!({})).await;
    let mut visitor = server.player("Just Looking").await;
    visitor.ask(json!({"type": "watch", "code": code}), "match").await;
    visitor.ask(json!({"type": "queue", "preset": "blitz"}), "queued").await;
    ada.ask(json!({"type": "resign"}), "over").await;
    let server = server.restart(&[]).await;

    let files =
        std::fs::read_dir(server.data.path()).unwrap().flat_map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&files.collect::<Vec<_>>()).into_owned();
    let (_, signature) = ada.welcome["token"].as_str().unwrap().rsplit_once('.').unwrap();
    assert!(stored.contains("ada") && !stored.contains(signature) && !stored.contains("Just Looking"));
    assert_eq!(Wire::hello(server.address(), visitor.identity()).await.welcome["player"], visitor.welcome["player"]);
}

#[tokio::test]
async fn while_saving_fails_play_goes_on_and_the_result_waits() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], info, .. } = server.pair(json!({})).await;
    let blocker = Connection::open(server.data.path().join("race2048.db")).unwrap();
    blocker.execute_batch("BEGIN IMMEDIATE").unwrap();
    eventually("it is unhealthy", async || http_get(server.address(), "/healthz", "").await.0 == 503).await;
    server.player("cy").await.refused(json!({"type": "create"}), "storage_failed").await;
    ada.play("LDRU").await;
    bo.sees(0, 4).await;
    bo.refused(json!({"type": "resign"}), "save_delayed").await;

    drop(blocker);
    let over = bo.until(|message| message["type"] == "over").await;
    let replay = http_json(server.address(), &replay_path(&info)).await;
    assert_eq!(json!(replay["players"][0]["moves"].as_str().unwrap().len()), over["boards"][0]["moves"]);
}

#[tokio::test]
async fn a_rename_while_saving_fails_is_not_lost_and_health_waits_for_it() {
    let server = TestServer::start(&[]);
    let (mut ada, blocker) =
        (server.player("ada").await, Connection::open(server.data.path().join("race2048.db")).unwrap());
    blocker.execute_batch("BEGIN IMMEDIATE").unwrap();
    ada.send(json!({"type": "rename", "name": "Ada L"})).await;
    eventually("it has failed twice", async || metric(server.address(), "store_failures_total").await > 1).await;
    assert_eq!(http_get(server.address(), "/healthz", "").await.0, 503);
    blocker.execute_batch("ROLLBACK").unwrap();
    eventually("it is healthy", async || http_get(server.address(), "/healthz", "").await.0 == 200).await;
    assert_eq!(blocker.query_one("SELECT name FROM players", [], |row| row.get(0)), Ok("Ada L".to_owned()));
}

#[tokio::test]
async fn a_job_that_can_never_be_stored_fails_alone() {
    let server = TestServer::start(&[]);
    let database = Connection::open(server.data.path().join("race2048.db")).unwrap();
    let faults = "CREATE TRIGGER result BEFORE INSERT ON matches WHEN new.rules LIKE '%\"size\":5%' BEGIN SELECT raise(ABORT, 'no'); END;
        CREATE TRIGGER name BEFORE INSERT ON players WHEN new.name = 'Cursed' BEGIN SELECT raise(ABORT, 'no'); END;
        CREATE TABLE other (number INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO other VALUES (99); BEGIN IMMEDIATE";
    let ([mut doomed, mut cy], [mut ada, _bo]) =
        (server.pair(json!({"size": 5})).await.seats, server.pair(json!({})).await.seats);
    database.execute_batch(faults).unwrap();
    cy.send(json!({"type": "rename", "name": "Cursed"})).await;
    for player in [&mut doomed, &mut ada] {
        player.refused(json!({"type": "resign"}), "save_delayed").await;
    }
    database.execute_batch("ROLLBACK; DROP TABLE other").unwrap();
    ada.until(|message| message["type"] == "over").await;
    assert_eq!(
        doomed.until(|message| ["over", "closed"].map(Value::from).contains(&message["type"])).await["type"],
        "closed"
    );
    server.pair(json!({})).await;
    assert_eq!(std::fs::read_to_string(server.data.path().join("lock")).unwrap().trim(), "1");
}

#[tokio::test]
async fn a_folder_that_cannot_be_used_is_named_and_left_alone() {
    let TestServer { server, data } = TestServer::start(&[]);
    assert!(refusal(data.path()).contains("another server is using"));
    server.stop().await.unwrap();
    let file = data.path().join("race2048.db");
    let sound = std::fs::read(&file).unwrap();
    assert!(refusal(&file).contains("cannot write to"));

    let overwritten = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    for (bytes, cause) in [
        (b"not a database at all".to_vec(), "is damaged"),
        (sound[..sound.len() / 2].to_vec(), "is damaged"),
        (overwritten(sound.len() - 4096, &[0xAA; 4096]), "is damaged"),
        (overwritten(60, &[0, 0, 0, 99]), "newer release"),
        (overwritten(60, &[0, 0, 0, 0]), "another program"),
    ] {
        std::fs::write(&file, &bytes).unwrap();
        let message = refusal(data.path());
        assert!(message.contains(cause) && message.contains("race2048.db"), "{message}");
        assert!(std::fs::read(&file).unwrap() == bytes, "the file was changed: {message}");
    }
}

#[tokio::test]
async fn a_backup_of_a_running_server_restores() {
    let (server, elsewhere) = (TestServer::start(&[]), TempDir::new().unwrap());
    let Pair { seats: [mut ada, _bo], info: finished, .. } = server.pair(json!({})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    let live = server.pair(json!({})).await;
    let copy = elsewhere.path().join("race2048.db");
    race2048_server::backup(server.data.path(), &copy).unwrap();
    assert!(race2048_server::backup(server.data.path(), &copy).unwrap_err().to_string().contains("already exists"));

    let restored = TestServer::start_in(elsewhere, &[]);
    let path = replay_path(&finished);
    assert_eq!(http_json(restored.address(), &path).await, http_json(server.address(), &path).await);
    assert_eq!(
        Wire::hello(restored.address(), live.seats[1].identity()).await.expect("match").await["id"],
        live.info["id"]
    );
}

#[tokio::test]
async fn a_restart_in_the_countdown_leaves_the_match_unstarted() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    let code = ada.ask(json!({"type": "create", "rules": {"countdown_s": 10}}), "room").await["code"].clone();
    bo.ask(json!({"type": "join", "code": code}), "match").await;
    let server = server.restart(&[]).await;
    let mut ada = Wire::hello(server.address(), ada.identity()).await;
    assert_eq!(ada.expect("match").await["paused"], true);
    let _bo = Wire::hello(server.address(), bo.identity()).await;
    assert_eq!(ada.expect("match").await["starts_in_ms"], 10_000);

    let server = server.restart(&[]).await;
    let mut ada = Wire::hello(server.address(), ada.identity()).await;
    ada.expect("match").await;
    assert_eq!(ada.ask(json!({"type": "resign"}), "over").await["reason"], "aborted");
}

#[tokio::test]
async fn a_database_of_format_1_opens_whole() {
    check_dump(include_str!("format-1.sql")).await;
}

#[tokio::test]
async fn a_database_of_format_2_opens_whole() {
    check_dump(include_str!("format-2.sql")).await;
}

#[tokio::test]
async fn a_database_of_format_3_opens_whole() {
    let server = check_dump(include_str!("format-3.sql")).await;
    assert_eq!(
        race2048_server::suspects(&race2048_server::Upkeep::open(server.data.path()).unwrap().database).unwrap()[0]
            .matches("/m/")
            .count(),
        3
    );
}

#[tokio::test]
async fn a_database_of_format_4_opens_whole() {
    let server = check_dump(include_str!("format-4.sql")).await;
    let unbanned = race2048_server::govern(server.data.path(), "hal", race2048_server::Measure::Unban);
    assert!(unbanned.unwrap().contains("no longer banned"));
}

#[tokio::test]
async fn an_upgrade_finds_whom_earlier_ghosts_recall() {
    let data = TempDir::new().unwrap();
    let database = Connection::open(data.path().join("race2048.db")).unwrap();
    database.execute_batch(include_str!("format-2.sql")).unwrap();
    database
        .execute_batch(
            "INSERT INTO players (number, id, name) VALUES (9, zeroblob(16), 'ada');
             INSERT INTO matches (id, rules, seed, known_seed, winner, reason, elapsed_ms)
                 SELECT zeroblob(16), rules, seed, 1, winner, reason, elapsed_ms FROM matches;
             INSERT INTO seats SELECT 4, 2, 'bo', 0, 0, NULL, NULL, seq, moves FROM seats WHERE number = 2;
             INSERT INTO seats SELECT 5, 9, 'ada', 1, 1, NULL, NULL, seq, moves FROM seats WHERE number = 3;",
        )
        .unwrap();
    let server = TestServer::start_in(data, &[]);
    let measure = race2048_server::Measure::Rename("Fay".parse().unwrap());
    race2048_server::govern(server.data.path(), "ada", measure).unwrap();
    let replay = http_json(server.address(), &format!("/api/matches/{}", "0".repeat(32))).await;
    assert_eq!([&replay["players"][0]["name"], &replay["players"][1]["name"]], ["bo", "Fay"]);
}

#[tokio::test]
async fn an_upgrade_keeps_a_renamed_player_to_the_operators_name() {
    let data = TempDir::new().unwrap();
    let (dump, database) = (include_str!("format-2.sql"), Connection::open(data.path().join("race2048.db")).unwrap());
    database
        .execute_batch(&format!(
            "{dump}; INSERT INTO renames SELECT number, 'Rude', name FROM players WHERE name = 'ada'"
        ))
        .unwrap();
    let tokens = &dump.lines().next().unwrap()["-- ".len()..].parse::<Value>().unwrap()["tokens"];
    let server = TestServer::start_in(data, &[]);
    for (token, name) in [(&tokens[0], "ada"), (&tokens[1], "RuDe")] {
        assert_eq!(
            Wire::hello(server.address(), json!({"name": "RuDe", "token": token})).await.welcome["player"]["name"],
            name
        );
    }
}

#[tokio::test]
async fn an_upgrade_knows_to_the_day_whose_rating_is_still_settled() {
    for (idle_days, order) in [(78, ["bo", "ada"]), (79, ["ada", "bo"])] {
        let data = TempDir::new().unwrap();
        let database = Connection::open(data.path().join("race2048.db")).unwrap();
        database.execute_batch(include_str!("format-2.sql")).unwrap();
        let settle = "UPDATE ratings SET deviation = 60, volatility = 0.06, played_at = unixepoch() - ? * 86400 WHERE rating < 1500";
        database.execute(settle, [idle_days]).unwrap();
        let server = TestServer::start_in(data, &[]);
        let rows = &http_json(server.address(), "/api/leaderboard").await["players"];
        assert_eq!([&rows[0]["name"], &rows[1]["name"]], order);
        assert_eq!(rows[0]["provisional"], idle_days == 79);
    }
}

async fn check_dump(dump: &str) -> TestServer {
    let data = TempDir::new().unwrap();
    let expected: Value = dump.lines().next().unwrap()["-- ".len()..].parse().unwrap();
    Connection::open(data.path().join("race2048.db")).unwrap().execute_batch(dump).unwrap();
    let server = TestServer::start_in(data, &[]);

    let replay = http_json(server.address(), &format!("/api/matches/{}", expected["finished"].as_str().unwrap())).await;
    assert_eq!(serde_json::from_value::<Replay>(replay).unwrap().check().unwrap()[0].score, expected["score"]);
    assert_eq!(http_json(server.address(), "/api/leaderboard").await["players"][0]["rating"], 1662);
    let player = async |index: usize| {
        Wire::hello(server.address(), json!({"name": "x", "token": expected["tokens"][index]})).await
    };
    let (mut ada, _bo, mut cy) = (player(0).await, player(1).await, player(2).await);
    ada.expect("match").await;
    assert_eq!(ada.expect("state").await["boards"], expected["boards"]);
    assert_eq!(cy.expect("match").await["players"][1]["ghost"], true);
    server
}
