//! Dropped links, and rooms that people walk away from.

use futures::StreamExt;
use race2048_tests::{Pair, Proxy, TestServer, Wire, eventually, is_empty};
use serde_json::json;
use std::time::Duration;

#[tokio::test]
async fn a_wrong_token_changes_nothing_and_the_right_one_works_past_a_half_open_socket() {
    let server = TestServer::start(&[]);
    let link = Proxy::start(server.address(), Duration::ZERO).await;
    let Pair { seats: [mut ada, _bo], info, .. } = Pair::start(link.address, json!({}), "x").await;
    let (id, _) = ada.welcome["token"].as_str().unwrap().split_once('.').unwrap();
    let forged = json!({"type": "hello", "protocol": 1, "name": "ada", "token": format!("{id}.{}", "0".repeat(64))});
    Wire::connect(server.address()).await.refused(forged, "bad_token").await;
    ada.play("LDR").await;
    let before = ada.sees(0, 3).await;

    link.hold(true);
    let mut again = Wire::hello(server.address(), ada.identity()).await;
    assert_eq!(again.expect("match").await["id"], info["id"]);
    let state = again.expect("state").await;
    assert_eq!((&state["boards"], &state["draws"]), (&before["boards"], &before["draws"]));
}

#[tokio::test]
async fn a_silent_link_is_noticed_and_the_seat_forfeited_after_the_grace_time() {
    let server = TestServer::start(&["--silence-s", "2", "--grace-s", "1"]);
    // Ada stops reading, so she answers no ping.
    let [ada, mut bo] = server.pair(json!({})).await.seats;
    let presence = bo.until(|message| message["seats"][0]["status"] == "away").await;
    assert_eq!(presence["seats"][0]["grace_ms"], 1000);
    let over = bo.expect("over").await;
    assert_eq!((&over["winner"], &over["reason"]), (&json!(1), &json!("abandoned")));

    let mut back = Wire::hello(server.address(), ada.identity()).await;
    back.expect("match").await;
    assert_eq!(back.expect("over").await, over);
}

#[tokio::test]
async fn heartbeats_keep_a_quiet_waiting_room_open() {
    let server = TestServer::start(&["--silence-s", "1"]);
    let mut ada = server.player("ada").await;
    let code = ada.ask(json!({"type": "create"}), "room").await["code"].clone();
    // Four pings span more than the silence that would close a socket that did not answer them.
    for _ in 0..4 {
        assert!(ada.socket.next().await.unwrap().unwrap().is_ping());
        futures::SinkExt::flush(&mut ada.socket).await.unwrap();
    }
    server.player("bo").await.ask(json!({"type": "join", "code": code}), "match").await;
}

#[tokio::test]
async fn every_count_returns_to_zero_whenever_people_walk_away() {
    let server = TestServer::start(&["--grace-s", "1", "--empty-room-s", "1"]);
    let mut wires = vec![Wire::connect(server.address()).await, server.player("idle").await];
    for (request, answer) in
        [(json!({"type": "queue", "preset": "blitz"}), "queued"), (json!({"type": "create"}), "room")]
    {
        let mut wire = server.player("waiting").await;
        wire.ask(request, answer).await;
        wires.push(wire);
    }
    for _ in 0..2 {
        let mut wire = server.player("counting down").await;
        wire.ask(json!({"type": "queue", "preset": "sprint"}), "queued").await;
        wires.push(wire);
    }
    for parting in [&[][..], &["resign"], &["resign", "rematch"], &["leave"]] {
        let Pair { seats: [mut ada, bo], code, .. } = server.pair(json!({})).await;
        let mut cy = server.player("watching").await;
        cy.ask(json!({"type": "watch", "code": code}), "match").await;
        for kind in parting {
            ada.send(json!({"type": kind})).await;
            if *kind == "resign" {
                ada.expect("over").await;
            }
        }
        wires.extend([ada, bo, cy]);
    }
    assert!(!is_empty(server.address()).await);
    drop(wires);
    eventually("all counts are zero", async || is_empty(server.address()).await).await;
    let server = server.restart(&[]).await;
    eventually("nothing comes back", async || is_empty(server.address()).await).await;
}

#[tokio::test]
async fn a_window_that_reconnects_by_itself_takes_over_only_from_itself() {
    let server = TestServer::start(&[]);
    let old = server.player("ada").await;
    let mut new = Wire::hello(server.address(), old.identity()).await;
    let again = |wire: &Wire| json!({"type": "hello", "protocol": 1, "name": "ada", "token": wire.welcome["token"], "window": wire.welcome["window"]});
    Wire::connect(server.address()).await.refused(again(&old), "replaced").await;
    new.settle().await;
    Wire::connect(server.address()).await.ask(again(&new), "welcome").await;
    assert_eq!(new.expect("error").await["code"], "replaced");
}
