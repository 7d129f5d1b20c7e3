//! `hello`, and messages that are wrong.

use futures::SinkExt;
use race2048_tests::{TestServer, Wire, http_get};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

#[tokio::test]
async fn a_token_is_the_same_player_and_replaces_the_older_connection() {
    let server = TestServer::start(&[]);
    let mut first = Wire::hello(server.address(), json!({"name": "  ada ", "unknown": [1]})).await;
    assert_eq!(first.welcome["player"]["name"], "ada");
    let second = Wire::hello(server.address(), first.identity()).await;
    assert_eq!(second.welcome["player"], first.welcome["player"]);
    assert_eq!(first.expect("error").await["code"], "replaced");
    assert!(first.receive().await.is_err());
    assert_ne!(server.player("ada").await.welcome["player"]["id"], second.welcome["player"]["id"]);
}

#[tokio::test]
async fn a_refused_hello_can_be_tried_again() {
    let server = TestServer::start(&[]);
    let mut wire = Wire::connect(server.address()).await;
    wire.refused(json!({"type": "create"}), "hello_first").await;
    for name in [json!(""), json!("a".repeat(25)), json!("a\u{1b}[0m"), json!("a\u{202e}"), json!(7)] {
        wire.refused(json!({"type": "hello", "protocol": 1, "name": name}), "bad_name").await;
    }
    let foreign = TestServer::start(&[]).player("bo").await.welcome["token"].clone();
    for token in [json!("nonsense"), foreign] {
        wire.refused(json!({"type": "hello", "protocol": 1, "name": "ada", "token": token}), "bad_token").await;
    }
    wire.ask(json!({"type": "hello", "protocol": 1, "name": "ada"}), "welcome").await;
    wire.refused(json!({"type": "hello", "protocol": 1, "name": "ada"}), "bad_message").await;
}

#[tokio::test]
async fn another_protocol_is_refused_and_closed() {
    let server = TestServer::start(&[]);
    for hello in [json!({"type": "hello", "protocol": 2, "name": "ada"}), json!({"type": "hello", "protocol": 2})] {
        let mut wire = Wire::connect(server.address()).await;
        wire.refused(hello, "unsupported_protocol").await;
        assert!(wire.receive().await.is_err());
    }
}

#[tokio::test]
async fn malformed_messages_never_end_a_match() {
    let server = TestServer::start(&[]);
    let [mut ada, mut bo] = server.pair(json!({})).await.seats;
    for text in [
        "",
        "{",
        "null",
        r#"["resign"]"#,
        r#"{"type":"dance"}"#,
        r#"{"seq":1,"dir":"left"}"#,
        r#"{"type":"move","seq":1,"dir":"sideways"}"#,
        r#"{"type":"move","seq":-1,"dir":"left"}"#,
        r#"{"type":"move","dir":"left"}"#,
        r#"{"type":"join"}"#,
    ] {
        ada.socket.send(Message::text(text)).await.unwrap();
        assert_eq!(ada.expect("error").await["code"], "bad_message", "{text}");
    }
    ada.socket.send(Message::binary(&b"{}"[..])).await.unwrap();
    assert_eq!(ada.expect("error").await["code"], "bad_message");
    ada.play("L").await;
    assert_eq!(bo.expect("state").await["boards"][0]["seq"], 1);
}

#[tokio::test]
async fn a_message_over_4_kib_closes_with_1009() {
    let server = TestServer::start(&[]);
    let mut wire = server.player("ada").await;
    let padded = |length| Message::text(format!("{:length$}", r#"{"type":"ping","at":5}"#));
    wire.socket.send(padded(4096)).await.unwrap();
    assert_eq!(wire.expect("pong").await["at"], 5);
    wire.socket.send(padded(4097)).await.unwrap();
    assert_eq!(wire.close_code().await, Some(1009));
}

#[tokio::test]
async fn bad_rules_name_their_cause() {
    let server = TestServer::start(&[]);
    let mut wire = server.player("ada").await;
    for (rules, cause) in [
        (json!({"size": 2}), "size"),
        (json!({"size": 7}), "size"),
        (json!({"target": 4}), "target"),
        (json!({"target": 1000}), "target"),
        (json!({"target": 131_072}), "target"),
        (json!({"size": 3, "target": 2048}), "8 to 1024"),
        (json!({"mode": "score", "target": 512}), "target"),
        (json!({"mode": "score", "on_deadlock": "lose"}), "chase"),
        (json!({"mode": "golf"}), "golf"),
        (json!({"time_limit_s": 0}), "time_limit_s"),
        (json!({"time_limit_s": 7201}), "time_limit_s"),
        (json!({"countdown_s": 11}), "countdown_s"),
        (json!({"lookahead": 9}), "lookahead"),
        (json!({"lookahead": -1}), "-1"),
    ] {
        let message = wire.refused(json!({"type": "create", "rules": rules}), "bad_rules").await;
        assert!(message.contains(cause), "{message}");
    }
}

#[tokio::test]
async fn the_server_answers_http_too() {
    let server = TestServer::start(&[]);
    assert_eq!(http_get(server.address(), "/healthz", "").await, (200, "ok\n".to_owned()));
    assert_eq!(http_get(server.address(), "/ws", "").await.0, 400);
    assert_eq!(http_get(server.address(), "/nowhere", "").await.0, 404);
}

#[tokio::test]
async fn a_player_has_one_name_until_they_change_it() {
    let server = TestServer::start(&[]);
    let device = json!({"token": server.player("Zoë").await.welcome["token"]});
    let server = server.restart(&[]).await;
    let mut first = Wire::hello(server.address(), device.clone()).await;
    assert_eq!((&first.welcome["player"]["name"], &first.welcome["token"]), (&json!("Zoë"), &device["token"]));
    first.send(json!({"type": "rename", "name": "Zed"})).await;
    first.settle().await;
    assert_eq!(Wire::hello(server.address(), device.clone()).await.welcome["player"]["name"], "Zed");
    let server = server.restart(&[]).await;
    assert_eq!(Wire::hello(server.address(), device.clone()).await.welcome["player"]["name"], "Zed");

    let mut wire = Wire::connect(server.address()).await;
    wire.refused(json!({"type": "hello", "protocol": 1}), "bad_message").await;
    let altered = device["token"].as_str().unwrap().replace(".5a6f", ".5a6e");
    wire.refused(json!({"type": "hello", "protocol": 1, "token": altered}), "bad_token").await;
}
