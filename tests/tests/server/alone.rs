//! Bots, ghosts, ratings and histories.

use race2048_shared::record::Replay;
use race2048_tests::{Pair, TestServer, Wire, eventually, http_get, http_json, is_empty};
use serde_json::{Value, json};

fn against(opponent: &Value, rules: &Value) -> Value {
    json!({"type": "create", "opponent": opponent, "rules": rules})
}

pub async fn history(server: &TestServer, player: &Wire, query: &str) -> Value {
    let bearer = format!("Authorization: Bearer {}\r\n", player.welcome["token"].as_str().unwrap());
    http_get(server.address(), &format!("/api/me{query}"), &bearer).await.1.parse().unwrap()
}

/// A match from the queue, which `loser` resigns after 50 moves. Returns the winner's `match` and `over`.
pub async fn rated(preset: &str, winner: &mut Wire, loser: &mut Wire) -> (Value, Value) {
    for player in [&mut *winner, &mut *loser] {
        player.ask(json!({"type": "queue", "preset": preset}), "queued").await;
    }
    let info = winner.expect("match").await;
    loser.lose(1).await;
    (info, winner.expect("over").await)
}

#[tokio::test]
async fn a_bot_fills_seat_1_plays_through_a_restart_and_accepts_a_rematch() {
    let server = TestServer::start(&[]);
    let mut ada = server.player("ada").await;
    let info = ada.ask(against(&json!({"bot": 8}), &json!({"target": 64, "countdown_s": 0})), "match").await;
    assert_eq!((&info["players"][1]["bot"], info.get("rated")), (&json!(true), None));
    server.player("bo").await.refused(json!({"type": "join", "code": info["code"]}), "room_full").await;
    ada.sees(1, 3).await;

    let server = server.restart(&["--grace-s", "5"]).await;
    let mut ada = Wire::hello(server.address(), ada.identity()).await;
    ada.expect("match").await;
    let over = ada.expect("over").await;
    assert_eq!((&over["winner"], &over["reason"], over.get("ratings")), (&json!(1), &json!("target"), None));
    ada.ask(json!({"type": "rematch"}), "match").await;
    ada.sees(1, 1).await;
    ada.send(json!({"type": "leave"})).await;
    drop(ada);
    eventually("the bot has gone", async || is_empty(server.address()).await).await;
}

#[tokio::test]
async fn a_bad_opponent_and_one_bot_too_many_are_refused() {
    let server = TestServer::start(&["--max-bots", "1"]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    for (opponent, code) in [
        (json!({"bot": 0}), "bad_rules"),
        (json!({"bot": 9}), "bad_rules"),
        (json!({}), "bad_rules"),
        (json!({"ghost": "0".repeat(32), "seat": 2}), "bad_rules"),
        (json!({"ghost": "0".repeat(32), "seat": 0}), "no_such_match"),
        (json!({"ghost": "nonsense", "seat": 0}), "no_such_match"),
    ] {
        ada.refused(against(&opponent, &json!({})), code).await;
    }
    ada.ask(against(&json!({"bot": 1}), &json!({})), "match").await;
    assert!(bo.refused(against(&json!({"bot": 1}), &json!({})), "rate_limited").await.contains("bot"));
}

#[tokio::test]
async fn a_ghost_plays_its_run_again_on_the_same_seed_and_no_sooner() {
    let server = TestServer::start(&[]);
    let mut ada = server.player("ada").await;
    let first =
        ada.ask(against(&json!({"bot": 8}), &json!({"size": 5, "target": 16, "countdown_s": 0})), "match").await;
    let original = ada.expect("over").await;

    let ghost = json!({"ghost": first["id"], "seat": 1});
    let info = ada.ask(against(&ghost, &json!({"size": 3})), "match").await;
    assert_eq!(
        (&info["rules"], &info["commitment"], &info["known_seed"]),
        (&first["rules"], &first["commitment"], &json!(true))
    );
    assert_eq!((&info["players"][1]["name"], &info["players"][1]["ghost"]), (&json!("Level 8"), &json!(true)));
    let over = ada.expect("over").await;
    assert_eq!((&over["boards"][1], &over["winner"]), (&original["boards"][1], &json!(1)));
    assert!(over["elapsed_ms"].as_u64() >= original["elapsed_ms"].as_u64());

    // Her own run has no moves, so its ghost stands still. A known seed sets no best time.
    ada.ask(against(&json!({"ghost": first["id"], "seat": 0}), &json!({})), "match").await;
    ada.play(&"LDRU".repeat(10)).await;
    assert_eq!(ada.until(|message| message["type"] == "over").await["boards"][1]["moves"], 0);
    let record = history(&server, &ada, "").await;
    assert_eq!((record["matches"].as_array().unwrap().len(), &record["bests"]), (3, &json!([])));
}

#[tokio::test]
async fn a_rated_match_moves_both_ratings_once_and_its_rematch_does_not() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("sam").await, server.player("sam").await);
    let (info, over) = rated("sprint", &mut ada, &mut bo).await;
    assert_eq!(info["ratings"][0], json!({"rating": 1500, "provisional": true}));
    assert_eq!(over["ratings"], json!([{"before": 1500, "after": 1662}, {"before": 1500, "after": 1338}]));

    let server = server.restart(&[]).await;
    let mut ada = Wire::hello(server.address(), json!({"name": "ada", "token": ada.welcome["token"]})).await;
    let mut bo = Wire::hello(server.address(), bo.identity()).await;
    for player in [&mut ada, &mut bo] {
        player.expect("match").await;
        assert_eq!(player.expect("over").await, over);
        player.send(json!({"type": "rematch"})).await;
    }
    assert_eq!(ada.expect("match").await.get("rated"), None);
    ada.expect("state").await;
    assert_eq!(ada.ask(json!({"type": "resign"}), "over").await.get("ratings"), None);

    let board = http_json(server.address(), "/api/leaderboard?preset=Sprint").await;
    let top = json!({"rank": 1, "id": ada.welcome["player"]["id"], "name": "ada", "rating": 1662, "provisional": true, "games": 1});
    assert_eq!((&board["players"][0], &board["players"][1]["rating"]), (&top, &json!(1338)));
    assert_eq!(http_json(server.address(), "/api/leaderboard?preset=blitz").await["players"], json!([]));
    assert_eq!(http_get(server.address(), "/api/leaderboard?preset=classic", "").await.0, 400);
}

#[tokio::test]
async fn an_aborted_match_is_not_rated() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    for player in [&mut ada, &mut bo] {
        player.ask(json!({"type": "queue", "preset": "blitz"}), "queued").await;
    }
    bo.expect("match").await;
    assert_eq!(bo.ask(json!({"type": "resign"}), "over").await.get("ratings"), None);
    assert_eq!(http_json(server.address(), "/api/leaderboard?preset=blitz").await["players"], json!([]));
}

#[tokio::test]
async fn the_queue_prefers_a_close_rating_and_widens_with_time() {
    let server = TestServer::start(&[]);
    let (mut strong, mut weak) = (server.player("strong").await, server.player("weak").await);
    rated("blitz", &mut strong, &mut weak).await;
    // 324 apart is too far at first, so these two meet only by waiting.
    let (info, _) = rated("blitz", &mut strong, &mut weak).await;
    assert_eq!((&info["ratings"][0]["rating"], &info["ratings"][1]["rating"]), (&json!(1662), &json!(1338)));

    let database = rusqlite::Connection::open(server.data.path().join("race2048.db")).unwrap();
    database.execute("UPDATE ratings SET rating = iif(rating > 1500, 9000, 1400)", []).unwrap();
    let mut newcomer = server.player("new").await;
    for player in [&mut strong, &mut weak, &mut newcomer] {
        player.ask(json!({"type": "queue", "preset": "blitz"}), "queued").await;
    }
    assert_eq!(newcomer.expect("match").await["players"][0]["name"], "weak");
}

#[tokio::test]
async fn a_history_needs_its_token_comes_in_pages_and_keeps_the_best_time() {
    let server = TestServer::start(&["--unlimited"]);
    let Pair { seats: [mut ada, _bo], info: oldest, .. } = server.pair(json!({})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    let mut times = Vec::new();
    for _ in 0..50 {
        ada.send(against(&json!({"bot": 1}), &json!({"target": 8, "countdown_s": 0}))).await;
        ada.until(|message| message["type"] == "match").await;
        ada.seq = 0;
        ada.play(&"LDRU".repeat(8)).await;
        times.push(ada.until(|message| message["type"] == "over").await["elapsed_ms"].as_u64());
    }
    let page = history(&server, &ada, "").await;
    assert_eq!(
        (page["matches"].as_array().unwrap().len(), page["bests"][0]["elapsed_ms"].as_u64()),
        (50, *times.iter().min().unwrap())
    );
    let last = history(&server, &ada, &format!("?before={}", page["next"])).await;
    assert_eq!(
        (&last["matches"][0]["id"], &last["matches"][0]["opponent"]["name"], &last["next"]),
        (&oldest["id"], &json!("bo"), &Value::Null)
    );
    assert_eq!(http_get(server.address(), "/api/me", "Authorization: Bearer guess\r\n").await.0, 401);
}

#[tokio::test]
async fn a_ghost_that_has_run_out_gives_up_once_the_player_is_stuck() {
    let server = TestServer::start(&["--unlimited"]);
    let Pair { seats: [mut ada, _bo], info, .. } = server.pair(json!({"size": 3, "on_deadlock": "chase"})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    let again = ada.ask(against(&json!({"ghost": info["id"], "seat": 1}), &json!({})), "match").await;
    ada.play(&"LDRU".repeat(100)).await;
    assert_eq!(ada.until(|message| message["type"] == "over").await["winner"], 0);
    let replay = http_json(server.address(), &format!("/api/matches/{}", again["id"].as_str().unwrap())).await;
    assert!(serde_json::from_value::<Replay>(replay).unwrap().check().is_ok());
}

/// In real time, level 1 would need minutes, and the test would give up.
#[tokio::test]
async fn once_the_player_is_stuck_a_bot_or_a_ghost_finishes_at_once_with_its_own_times() {
    let server = TestServer::start(&["--unlimited"]);
    let mut ada = server.player("ada").await;
    let mut race = async |opponent: Value| {
        let create = json!({"type": "create", "opponent": opponent, "rules": {"countdown_s": 0}, "seed": "stuck"});
        let info = ada.ask(create, "match").await;
        ada.seq = 0;
        ada.play(&"LDRU".repeat(100)).await;
        let over = ada.until(|message| message["type"] == "over").await;
        ada.send(json!({"type": "ping", "at": 1})).await;
        ada.until(|message| message["type"] == "pong").await;
        assert_eq!(over["reason"], "score");
        let replay = http_json(server.address(), &format!("/api/matches/{}", info["id"].as_str().unwrap())).await;
        let replay: Replay = serde_json::from_value(replay).unwrap();
        replay.check().unwrap();
        replay
    };
    let original = race(json!({"bot": 1})).await;
    let times = &original.players[1].times_ms;
    assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= 500) && original.elapsed_ms > 30_000, "{times:?}");
    let again = race(json!({"ghost": original.id, "seat": 1})).await;
    assert_eq!(again.players[1].times_ms.last(), times.last());
}

#[tokio::test]
async fn under_sudden_death_passing_a_ghost_that_has_run_out_wins() {
    let server = TestServer::start(&["--unlimited"]);
    let Pair { seats: [mut ada, _bo], info, .. } = server.pair(json!({"size": 3, "on_deadlock": "lose"})).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    ada.ask(against(&json!({"ghost": info["id"], "seat": 1}), &json!({})), "match").await;
    ada.play("LDRULDRU").await;
    assert_eq!(ada.until(|message| message["type"] == "over").await["winner"], 0);
}
