//! Meeting, watching, leaving and playing again.

use race2048_tests::{Pair, TestServer, Wire, http_json};
use serde_json::{Value, json};

#[tokio::test]
async fn a_room_fills_in_its_rules() {
    let server = TestServer::start(&[]);
    let mut ada = server.player("ada").await;
    let classic = json!({
        "mode": "race", "size": 4, "target": 2048, "on_deadlock": "chase",
        "time_limit_s": 1800, "countdown_s": 3, "lookahead": 8,
    });
    let score = json!({
        "mode": "score", "size": 4, "target": null, "on_deadlock": "chase",
        "time_limit_s": 180, "countdown_s": 3, "lookahead": 8,
    });
    for (create, rules) in
        [(json!({"type": "create"}), classic), (json!({"type": "create", "rules": {"mode": "score"}}), score)]
    {
        let room = ada.ask(create, "room").await;
        assert_eq!((&room["rules"], room.get("known_seed")), (&rules, None));
        ada.send(json!({"type": "leave"})).await;
    }
    let room = ada.ask(json!({"type": "create", "rules": {"size": 3}, "seed": "x"}), "room").await;
    assert_eq!((&room["rules"]["target"], &room["known_seed"]), (&json!(256), &json!(true)));
}

#[tokio::test]
async fn a_guest_joins_by_a_loosely_typed_code_and_nothing_moves_in_the_countdown() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    let room = ada.ask(json!({"type": "create", "rules": {"countdown_s": 10}}), "room").await;
    let code = room["code"].as_str().unwrap().to_lowercase();
    let info = bo.ask(json!({"type": "join", "code": format!(" {}-{} ", &code[..3], &code[3..])}), "match").await;
    assert_eq!((&info["seat"], &info["code"], &info["starts_in_ms"]), (&json!(1), &room["code"], &json!(10_000)));
    assert_eq!(info["players"], json!([ada.welcome["player"], bo.welcome["player"]]));
    assert_eq!((info.get("seed"), info.get("draws")), (None, None));
    assert_eq!(ada.expect("match").await["seat"], 0);

    bo.refused(json!({"type": "move", "seq": 1, "dir": "up"}), "not_playing").await;
    let over = bo.ask(json!({"type": "resign"}), "over").await;
    assert_eq!((&over["winner"], &over["reason"]), (&Value::Null, &json!("aborted")));
}

#[tokio::test]
async fn one_seat_a_player_and_two_players_a_room() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    let code = ada.ask(json!({"type": "create"}), "room").await["code"].clone();
    let join = json!({"type": "join", "code": code});
    for request in [
        &join,
        &json!({"type": "create"}),
        &json!({"type": "queue", "preset": "blitz"}),
        &json!({"type": "watch", "code": code}),
    ] {
        ada.refused(request.clone(), "busy").await;
    }
    bo.ask(join.clone(), "match").await;
    bo.refused(join.clone(), "busy").await;
    cy.refused(join, "room_full").await;
    for wrong in ["000000", "short"] {
        cy.refused(json!({"type": "join", "code": wrong}), "no_such_room").await;
    }
    for kind in ["resign", "rematch"] {
        cy.refused(json!({"type": kind}), "not_playing").await;
    }
}

async fn guest_of_an_absent_host() -> (TestServer, Value, Wire) {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    let code = ada.ask(json!({"type": "create"}), "room").await["code"].clone();
    cy.ask(json!({"type": "watch", "code": code}), "room").await;
    let identity = ada.identity();
    drop(ada);
    cy.until(|message| message["seats"][0]["status"] == "away").await;
    assert_eq!(bo.ask(json!({"type": "join", "code": code}), "room").await["seat"], 1);
    (server, identity, bo)
}

#[tokio::test]
async fn the_countdown_waits_until_both_are_connected() {
    let (server, host, mut bo) = guest_of_an_absent_host().await;
    let mut ada = Wire::hello(server.address(), host).await;
    assert_eq!(ada.expect("match").await["id"], bo.expect("match").await["id"]);
}

#[tokio::test]
async fn a_guest_who_came_and_left_leaves_the_room_waiting() {
    let (server, host, mut bo) = guest_of_an_absent_host().await;
    bo.send(json!({"type": "leave"})).await;
    bo.settle().await;
    let mut ada = Wire::hello(server.address(), host).await;
    assert_eq!(ada.expect("room").await["players"], json!([ada.welcome["player"]]));
}

#[tokio::test]
async fn a_host_who_leaves_closes_the_room() {
    let server = TestServer::start(&[]);
    let (mut ada, mut cy) = (server.player("ada").await, server.player("cy").await);
    let code = ada.ask(json!({"type": "create"}), "room").await["code"].clone();
    cy.ask(json!({"type": "watch", "code": code}), "room").await;
    ada.send(json!({"type": "leave"})).await;
    cy.expect("closed").await;
    cy.refused(json!({"type": "join", "code": code}), "no_such_room").await;
}

#[tokio::test]
async fn the_queue_pairs_like_with_like_and_only_its_matches_are_listed() {
    let server = TestServer::start(&[]);
    let _private = server.pair(json!({})).await;
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    let mut program = Wire::hello(server.address(), json!({"name": "hal", "bot": true})).await;
    let sprint = json!({"type": "queue", "preset": "sprint"});
    assert_eq!(ada.ask(sprint.clone(), "queued").await["preset"], "sprint");
    ada.refused(sprint.clone(), "busy").await;
    program.ask(sprint.clone(), "queued").await;
    cy.ask(json!({"type": "queue", "preset": "blitz"}), "queued").await;
    bo.ask(sprint.clone(), "queued").await;

    let info = ada.expect("match").await;
    assert_eq!(info["players"][1], bo.welcome["player"]);
    let rules = &info["rules"];
    assert_eq!(
        json!([rules["target"], rules["on_deadlock"], rules["time_limit_s"], info["rated"]]),
        json!([1024, "chase", 600, true])
    );
    let live = http_json(server.address(), "/api/live").await;
    assert_eq!((&live["total"], &live["matches"][0]["code"]), (&json!(1), &info["code"]));

    Wire::hello(server.address(), json!({"name": "eve", "bot": true})).await.ask(sprint, "queued").await;
    let programs = program.expect("match").await;
    assert_eq!((&programs["players"][1]["bot"], programs.get("rated")), (&json!(true), None));
}

#[tokio::test]
async fn a_second_tab_is_never_matched_against_the_first() {
    let server = TestServer::start(&[]);
    let queue = json!({"type": "queue", "preset": "classic"});
    let mut first = server.player("ada").await;
    first.ask(queue.clone(), "queued").await;
    let mut second = Wire::hello(server.address(), first.identity()).await;
    second.ask(queue.clone(), "queued").await;
    let mut bo = server.player("bo").await;
    bo.ask(queue, "queued").await;
    assert_eq!(second.expect("match").await["players"][1], bo.welcome["player"]);
}

#[tokio::test]
async fn a_spectator_follows_a_room_across_matches_and_gets_no_draws() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    let code = ada.ask(json!({"type": "create", "rules": {"countdown_s": 0}}), "room").await["code"].clone();
    cy.ask(json!({"type": "watch", "code": code}), "room").await;
    ada.until(|message| message["watching"] == 1).await;
    bo.send(json!({"type": "join", "code": code})).await;
    let mut seeds = Vec::new();
    for wins in 1..=2 {
        let info = cy.expect("match").await;
        assert_eq!((&info["seat"], &info["series"]), (&Value::Null, &json!([wins - 1, 0])));
        ada.expect("match").await;
        ada.seq = 0;
        ada.play("LDRU").await;
        assert_eq!(cy.sees(0, 4).await.get("draws"), None);
        cy.refused(json!({"type": "move", "seq": 1, "dir": "up"}), "not_playing").await;

        let mut late = server.player("di").await;
        late.ask(json!({"type": "watch", "code": code}), "match").await;
        assert_eq!(late.expect("state").await["boards"][0]["seq"], 4);

        bo.send(json!({"type": "resign"})).await;
        let over = cy.expect("over").await;
        assert_eq!((&over["series"], &over), (&json!([wins, 0]), &ada.expect("over").await));
        seeds.push(over["seed"].clone());
        for player in [&mut ada, &mut bo] {
            player.send(json!({"type": "rematch"})).await;
        }
    }
    assert_ne!(seeds[0], seeds[1]);
}

#[tokio::test]
async fn crossed_offers_start_one_match_on_the_chosen_seed() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], info, .. } = server.pair(json!({})).await;
    ada.refused(json!({"type": "rematch"}), "not_playing").await;
    ada.ask(json!({"type": "resign"}), "over").await;
    bo.expect("over").await;
    tokio::join!(ada.send(json!({"type": "rematch"})), bo.send(json!({"type": "rematch"})));
    let again = ada.expect("match").await;
    assert_eq!((&again["id"], &again["commitment"]), (&bo.expect("match").await["id"], &info["commitment"]));
    assert_ne!(again["id"], info["id"]);
    ada.settle().await;
}

#[tokio::test]
async fn leaving_withdraws_an_offer() {
    let server = TestServer::start(&[]);
    let [mut ada, mut bo] = server.pair(json!({})).await.seats;
    bo.ask(json!({"type": "resign"}), "over").await;
    bo.send(json!({"type": "rematch"})).await;
    ada.until(|message| message["seats"][1]["status"] == "wants_rematch").await;
    bo.ask(json!({"type": "create"}), "room").await;
    ada.refused(json!({"type": "rematch"}), "not_playing").await;
}

#[tokio::test]
async fn a_repeated_offer_is_passed_on_once() {
    let server = TestServer::start(&["--unlimited"]);
    let [mut ada, mut bo] = server.pair(json!({})).await.seats;
    ada.ask(json!({"type": "resign"}), "over").await;
    bo.expect("over").await;
    for _ in 0..200 {
        ada.send(json!({"type": "rematch"})).await;
    }
    ada.settle().await;
    bo.send(json!({"type": "ping", "at": 1})).await;
    assert_eq!([&bo.receive().await.unwrap()["type"], &bo.receive().await.unwrap()["type"]], ["presence", "pong"]);
}

#[tokio::test]
async fn watching_a_room_that_closes_as_one_leaves_it_is_answered() {
    let server = TestServer::start(&[]);
    let Pair { seats: [mut ada, mut bo], code, .. } = server.pair(json!({})).await;
    bo.send(json!({"type": "leave"})).await;
    ada.expect("over").await;
    ada.refused(json!({"type": "watch", "code": code}), "no_such_room").await;
}
