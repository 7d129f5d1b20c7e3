//! Banning and forgetting.

use crate::alone::rated;
use crate::upkeep::path;
use race2048_server::{Measure, Pruning, govern, prune};
use race2048_tests::{Pair, TestServer, Wire, eventually, http, http_get, http_json};
use serde_json::{Value, json};
use std::path::Path;

const SECRET: &str = "Zebedee";

async fn order(folder: &Path, who: &str, measure: Measure) -> String {
    let (folder, who) = (folder.to_owned(), who.to_owned());
    tokio::task::spawn_blocking(move || govern(&folder, &who, measure)).await.unwrap().unwrap()
}

async fn ratings(server: &TestServer) -> Value {
    let board = http_json(server.address(), "/api/leaderboard").await;
    board["players"].as_array().unwrap().iter().map(|row| json!([row["name"], row["rating"]])).collect()
}

async fn refuses_hello(server: &TestServer, player: &Wire, code: &str) {
    let hello = json!({"type": "hello", "protocol": 1, "token": player.welcome["token"]});
    Wire::connect(server.address()).await.refused(hello, code).await;
}

fn holds_secret(folder: &Path) -> bool {
    let files = std::fs::read_dir(folder).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    files.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(SECRET))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ban_ends_the_connection_and_refunds_once() {
    let server = TestServer::start(&[]);
    let (mut hal, mut ada) = (server.player("hal").await, server.player("ada").await);
    rated("sprint", &mut hal, &mut ada).await;
    assert!(order(server.data.path(), "hal", Measure::Ban).await.contains("given back: 162"));
    assert_eq!(hal.expect("error").await["code"], "banned");
    assert!(hal.receive().await.is_err());
    refuses_hello(&server, &hal, "banned").await;
    assert_eq!(ratings(&server).await, json!([["ada", 1500]]));

    order(server.data.path(), "hal", Measure::Unban).await;
    Wire::hello(server.address(), hal.identity()).await;
    assert_eq!(ratings(&server).await, json!([["hal", 1662], ["ada", 1500]]));
    assert!(order(server.data.path(), "hal", Measure::Ban).await.contains("given back: 0"));
}

#[tokio::test(flavor = "multi_thread")]
async fn someone_in_their_first_match_can_be_banned_and_forfeits_it() {
    let server = TestServer::start(&[]);
    let [_ada, mut bo] = server.pair(json!({})).await.seats;
    order(server.data.path(), "ada", Measure::Ban).await;
    assert_eq!(bo.expect("over").await["winner"], 1);
}

/// Their name is in a rating, a history, a ghost's finished and open rooms, and a live match. Returns the others.
async fn leave_traces(server: &TestServer) -> (Wire, Wire, [Value; 3]) {
    let (mut zeb, mut ada) = (server.player(SECRET).await, server.player("ada").await);
    let (info, _) = rated("sprint", &mut zeb, &mut ada).await;
    let mut cy = server.player("cy").await;
    let haunted = cy.ask(json!({"type": "create", "opponent": {"ghost": info["id"], "seat": 0}}), "match").await;
    cy.ask(json!({"type": "resign"}), "over").await;
    zeb.send(json!({"type": "rename", "name": format!("{SECRET} II")})).await;
    let code = zeb.ask(json!({"type": "create", "rules": {"countdown_s": 0}}), "room").await["code"].clone();
    let live = ada.ask(json!({"type": "join", "code": code}), "match").await;
    zeb.play("LDRU").await;
    ada.sees(0, 4).await;
    assert!(holds_secret(server.data.path()));
    (zeb, ada, [info, haunted, live])
}

#[tokio::test(flavor = "multi_thread")]
async fn a_forgotten_name_is_nowhere_and_the_results_stay() {
    for way in ["running", "stopped", "by themselves"] {
        let mut server = TestServer::start(&[]);
        let (zeb, ada, matches) = leave_traces(&server).await;
        let id = zeb.welcome["player"]["id"].as_str().unwrap();
        match way {
            "running" => {
                let refusal = govern(server.data.path(), SECRET, Measure::Forget).unwrap_err().to_string();
                assert!(refusal.contains("past name of Zebedee II") && refusal.ends_with(id), "{refusal}");
                order(server.data.path(), "zebedee ii", Measure::Forget).await;
            }
            "stopped" => {
                server.server.stop().await.unwrap();
                order(server.data.path(), id, Measure::Forget).await;
                assert!(!holds_secret(server.data.path()));
                server = TestServer::start_in(server.data, &[]);
            }
            _ => {
                let (_, data) = http_get(server.address(), "/api/me/data", &zeb.bearer()).await;
                assert_eq!(data.parse::<Value>().unwrap()["past_names"], json!([SECRET]));
                assert_eq!(http("DELETE", server.address(), "/api/me", &zeb.bearer()).await.0, 204);
                eventually("it is erased", async || !holds_secret(server.data.path())).await;
            }
        }
        assert!(!holds_secret(server.data.path()), "{way}");
        refuses_hello(&server, &zeb, "bad_token").await;
        assert_eq!(http_get(server.address(), "/api/me", &zeb.bearer()).await.0, 401);
        for info in &matches {
            let replay = http_json(server.address(), &path(info)).await;
            assert!(replay["players"].to_string().contains("Former player"), "{way}: {replay}");
        }
        let (_, history) = http_get(server.address(), "/api/me", &ada.bearer()).await;
        assert_eq!(history.parse::<Value>().unwrap()["matches"][0]["winner"], 1, "{way}");
        order(server.data.path(), id, Measure::Ban).await;
        assert_eq!(ratings(&server).await, json!([["ada", 1500]]));
        prune(server.data.path(), Pruning { older_than_days: 0, departed: true }).unwrap();
        refuses_hello(&server, &zeb, "bad_token").await;
        assert!(!holds_secret(server.restart(&[]).await.data.path()), "{way}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ghost_is_erased_with_its_own_player_even_after_its_source_has_gone() {
    let server = TestServer::start(&[]);
    let (mut first, mut second) = (server.player(SECRET).await, server.player(SECRET).await);
    let code = first.ask(json!({"type": "create", "rules": {"countdown_s": 0}}), "room").await["code"].clone();
    let source = second.ask(json!({"type": "join", "code": code}), "match").await;
    second.ask(json!({"type": "resign"}), "over").await;
    let mut cy = server.player("cy").await;
    let mut race = async |ghost: &Value, seat| {
        let info = cy.ask(json!({"type": "create", "opponent": {"ghost": ghost["id"], "seat": seat}}), "match").await;
        cy.ask(json!({"type": "resign"}), "over").await;
        info
    };
    let (of_first, of_second) = (race(&source, 0).await, race(&source, 1).await);
    let of_ghost = race(&of_first, 1).await;
    for player in [&mut first, &mut second, &mut cy] {
        player.send(json!({"type": "leave"})).await;
    }
    let database = rusqlite::Connection::open(server.data.path().join("race2048.db")).unwrap();
    database.execute("UPDATE matches SET ended_at = 0 WHERE id = unhex(?)", [source["id"].as_str()]).unwrap();
    let pruned = || prune(server.data.path(), Pruning { older_than_days: 1, departed: true }).unwrap();
    eventually("the source is pruned", async || pruned() == 1).await;

    order(server.data.path(), first.welcome["player"]["id"].as_str().unwrap(), Measure::Forget).await;
    for (info, name) in [(of_first, "Former player"), (of_ghost, "Former player"), (of_second, SECRET)] {
        assert_eq!(http_json(server.address(), &path(&info)).await["players"][1]["name"], name);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_erasure_reaches_the_log_once_another_reader_is_out_of_the_way() {
    let server = TestServer::start(&[]);
    let (mut zeb, mut ada, _) = leave_traces(&server).await;
    let reader = rusqlite::Connection::open(server.data.path().join("race2048.db")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM players").unwrap();
    assert_eq!(http("DELETE", server.address(), "/api/me", &zeb.bearer()).await.0, 204);
    assert_eq!(zeb.until(|message| message["type"] == "error").await["code"], "bad_token");
    ada.until(|message| message["type"] == "over").await;
    let other = rusqlite::Connection::open(server.data.path().join("race2048.db")).unwrap();
    eventually("it is obeyed", async || !other.prepare("SELECT 1 FROM orders").unwrap().exists([]).unwrap()).await;
    reader.execute_batch("END").unwrap();
    eventually("it is erased", async || !holds_secret(server.data.path())).await;
}

#[tokio::test]
async fn names_that_look_alike_are_marked_and_labels_are_refused_in_any_script() {
    let server = TestServer::start(&[]);
    for (names, are_alike) in [(["tess", "t\u{435}ss"], true), (["Ian", "lan"], true), (["tess", "bess"], false)] {
        let (mut ada, mut bo) = (server.player(names[0]).await, server.player(names[1]).await);
        let code = ada.ask(json!({"type": "create"}), "room").await["code"].clone();
        let info = bo.ask(json!({"type": "join", "code": code}), "match").await;
        bo.ask(json!({"type": "resign"}), "over").await;
        for shown in [http_json(server.address(), &path(&info)).await, info] {
            assert_eq!(shown["players"][0]["namesake"] == true, are_alike, "{names:?}");
        }
    }
    assert_eq!(server.player("Zoe\u{308}").await.welcome["player"]["name"], "Zoë");
    server.player("Transformer Player").await;
    let mut wire = Wire::connect(server.address()).await;
    for name in ["x [b\u{43e}t]", "x ［bot］", "bob＃9244", "Former pIayer", "\u{301}", "\u{fe0f}"] {
        wire.refused(json!({"type": "hello", "protocol": 1, "name": name}), "bad_name").await;
    }
}

#[tokio::test]
async fn a_stored_name_that_is_now_refused_stays_its_players() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, _bo], info, .. } = server.pair(json!({})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    let database = rusqlite::Connection::open(server.data.path().join("race2048.db")).unwrap();
    database.execute_batch("UPDATE players SET name = 'ada (you)'; UPDATE seats SET name = char(65039)").unwrap();
    let old = json!({"name": "ada (you)", "token": ada.welcome["token"]});
    assert_eq!(Wire::hello(server.address(), old).await.welcome["player"]["name"], "ada (you)");
    assert_eq!(http_json(server.address(), &path(&info)).await["players"][0]["name"], "\u{fe0f}");
}
