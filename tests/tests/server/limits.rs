//! What a server refuses, and that it spares everyone else.

use futures::{SinkExt, StreamExt};
use race2048_tests::{PATIENCE, Pair, TestServer, Wire, eventually, http_get, metric};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

fn hello() -> Value {
    json!({"type": "hello", "protocol": 1, "name": "ada"})
}

#[tokio::test]
async fn a_classroom_of_60_behind_one_address_plays_under_the_defaults() {
    let server = TestServer::start(&[]);
    let play = async |_| {
        let [mut ada, mut bo] = server.pair(json!({})).await.seats;
        for _ in 0..3 {
            ada.ask(json!({"type": "resign"}), "over").await;
            bo.expect("over").await;
            bo.refused(json!({"type": "rematch?"}), "bad_message").await;
            ada.send(json!({"type": "rematch"})).await;
            bo.ask(json!({"type": "rematch"}), "match").await;
            ada.expect("match").await;
        }
        let mut clumsy = server.player("cy").await;
        clumsy.refused(json!({"type": "watch", "code": "000000"}), "no_such_room").await;
        [ada, bo, clumsy]
    };
    let class = futures::future::join_all((0..30).map(play)).await;
    assert_eq!(metric(server.address(), "live_matches").await, class.len() as u64);
}

#[tokio::test]
async fn a_full_server_refuses_newcomers_and_lets_players_return() {
    for limit in ["--max-connections", "--connections-per-address"] {
        let server = TestServer::start(&[limit, "2"]);
        let [ada, _bo] = server.pair(json!({})).await.seats;
        let mut newcomer = Wire::connect(server.address()).await;
        newcomer.refused(hello(), "server_full").await;
        assert!(newcomer.receive().await.is_err());
        Wire::hello(server.address(), ada.identity()).await.expect("match").await;
        assert_eq!(metric(server.address(), r#"refusals_total{code="server_full"}"#).await, 1);
    }
}

#[tokio::test]
async fn forwarded_addresses_are_believed_only_from_a_named_proxy() {
    for (trust, second_is_let_in) in [("192.0.2.1", false), ("127.0.0.0/8", true)] {
        let server = TestServer::start(&["--connections-per-address", "1", "--trust-proxy", trust]);
        let mut answers = Vec::new();
        // The third made up the left of the header, and is the first again. The last two share a /64.
        let mut wires = Vec::new();
        for hops in ["203.0.113.1", "2001:db8::1", "203.0.113.9, 203.0.113.1", "2001:db8::2"] {
            let mut wire = Wire::connect_with(server.address(), &[("x-forwarded-for", hops)]).await;
            wire.send(hello()).await;
            answers.push(wire.receive().await.unwrap()["type"] == "welcome");
            wires.push(wire);
        }
        assert_eq!(answers, [true, second_is_let_in, false, false]);
    }
}

#[tokio::test]
async fn codes_cannot_be_swept_even_across_connections() {
    let server = TestServer::start(&["--guess-rate", "0.001:5"]);
    let mut ada = server.player("ada").await;
    let code = ada.ask(json!({"type": "create"}), "room").await["code"].clone();
    for guess in 0..6 {
        server
            .player("eve")
            .await
            .refused(json!({"type": "watch", "code": format!("00000{guess}")}), "no_such_room")
            .await;
    }
    for code in [json!("000009"), code] {
        server.player("eve").await.refused(json!({"type": "join", "code": code}), "rate_limited").await;
    }
}

#[tokio::test]
async fn rooms_starts_and_spectators_are_limited() {
    let create = json!({"type": "create"});
    for (flags, code) in [
        (["--rooms-per-address", "1"], "rate_limited"),
        (["--start-rate", "0.001:1"], "rate_limited"),
        (["--max-rooms", "1"], "server_full"),
    ] {
        let server = TestServer::start(&flags);
        server.player("ada").await.ask(create.clone(), "room").await;
        server.player("bo").await.refused(create.clone(), code).await;
    }
    let server = TestServer::start(&["--max-spectators", "1"]);
    let (pair, mut cy) = (server.pair(json!({})).await, server.player("cy").await);
    let watch = json!({"type": "watch", "code": pair.code});
    cy.ask(watch.clone(), "match").await;
    server.player("di").await.refused(watch, "rate_limited").await;
}

#[tokio::test]
async fn too_many_messages_are_refused_but_moves_still_count() {
    let server = TestServer::start(&["--message-rate", "0.001:4", "--request-rate", "0.001:3"]);
    let [mut ada, mut bo] = server.pair(json!({})).await.seats;
    ada.settle().await;
    ada.settle().await;
    ada.refused(json!({"type": "ping", "at": 1}), "rate_limited").await;
    ada.play("L").await;
    bo.sees(0, 1).await;
    for status in [200, 429] {
        assert_eq!(http_get(server.address(), "/api/live", "").await.0, status);
    }
}

#[tokio::test]
async fn fast_inputs_wait_their_turn_and_none_is_lost() {
    let server = TestServer::start(&[]);
    let [mut ada, mut bo] = server.pair(json!({"size": 6})).await.seats;
    ada.play(&"LDRU".repeat(20)).await;
    // Past the burst of 60, the match's own clock shows 30 a second.
    assert!(bo.sees(0, 80).await["elapsed_ms"].as_u64().unwrap() >= 19 * 1000 / 30);
    ada.settle().await;
}

#[tokio::test]
async fn a_socket_that_never_finishes_its_headers_or_says_hello_is_closed() {
    let server = TestServer::start(&["--header-time-s", "1"]);
    let mut mute = Wire::connect(server.address()).await;
    let (mut silent, mut slow) =
        (TcpStream::connect(server.address()).await.unwrap(), TcpStream::connect(server.address()).await.unwrap());
    slow.write_all(b"GET /ws HTTP/1.1\r\nHost:").await.unwrap();
    for stream in [&mut silent, &mut slow] {
        tokio::time::timeout(race2048_tests::PATIENCE, stream.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
    }
    assert_eq!(mute.close_code().await, Some(1008));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_reader_delays_nobody_and_catches_up_in_one_step() {
    const MOVES: u64 = 20_000;
    let server = TestServer::start(&["--unlimited", "--silence-s", "600"]);
    let [mut ada, mut stalled] = server.pair(json!({"size": 3, "mode": "score", "lookahead": 0})).await.seats;
    while ada.seq < MOVES {
        ada.play(&"L".repeat(50)).await;
        ada.sees(0, ada.seq).await;
    }
    let mut states = 0;
    while stalled.expect("state").await["boards"][0]["seq"] != MOVES {
        states += 1;
    }
    assert!(states < MOVES / 4, "{states} states were kept for it");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reader_too_slow_for_its_errors_is_closed() {
    let server = TestServer::start(&["--unlimited", "--silence-s", "600"]);
    let mut deaf = server.player("deaf").await;
    for _ in 0..50_000 {
        if deaf.socket.feed("{".into()).await.is_err() {
            break;
        }
    }
    eventually("it is closed", async || metric(server.address(), "connections").await == 0).await;
}

#[tokio::test]
async fn a_private_room_is_in_no_list_or_metric() {
    let server = TestServer::start(&[]);
    let Pair { seats, code, info, .. } = server.pair(json!({})).await;
    let secrets = [&code, &info["id"], &seats[0].welcome["player"]["id"], &json!("ada")];
    for path in ["/metrics", "/api/live"] {
        let (_, body) = http_get(server.address(), path, "").await;
        assert!(secrets.iter().all(|secret| !body.contains(secret.as_str().unwrap())), "{body}");
    }
    assert_eq!(metric(server.address(), "rooms").await, 1);
}

#[tokio::test]
async fn the_metrics_are_not_for_the_public() {
    let server = TestServer::start(&[]);
    for header in
        ["X-Forwarded-For: 127.0.0.1", "Forwarded: for=1.2.3.4", "CF-Connecting-IP: 1.2.3.4", "Host: example.org"]
    {
        assert_eq!(http_get(server.address(), "/metrics", &format!("{header}\r\n")).await.0, 403, "{header}");
    }
    let server = TestServer::start(&["--metrics-token", "secret"]);
    for (headers, status) in
        [("", 403), ("Authorization: Bearer guess\r\n", 403), ("Authorization: Bearer secret\r\nVia: proxy\r\n", 200)]
    {
        assert_eq!(http_get(server.address(), "/metrics", headers).await.0, status, "{headers}");
    }
}

#[tokio::test]
async fn a_reader_that_stalled_gets_the_answer_to_its_last_ping() {
    // A ping of the server's own would carry the pongs out with it.
    let server = TestServer::start(&["--unlimited", "--silence-s", "3600"]);
    let Pair { seats: [mut ada, _bo], code, .. } = server.pair(json!({})).await;
    let mut cy = server.player("cy").await;
    cy.send(json!({"type": "watch", "code": code})).await;
    ada.until(|message| message["watching"] == 1).await;
    for number in 1..=5000 {
        cy.socket.send(Message::Ping(format!("{number:125}").into())).await.unwrap();
    }
    // It earns cy no answer, and shows that the server has read every ping.
    cy.send(json!({"type": "leave"})).await;
    ada.until(|message| message["watching"] == 0).await;
    let last = Message::Pong(format!("{:125}", 5000).into());
    while timeout(PATIENCE, cy.socket.next()).await.expect("no more came").unwrap().unwrap() != last {}
}
