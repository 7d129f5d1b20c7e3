//! What each of a room's links gives, and to whom.

use race2048_tests::{Pair, TestServer, Wire, eventually, http_get, http_json};
use serde_json::{Value, json};

fn join(code: &Value) -> Value {
    json!({"type": "join", "code": code})
}

async fn invitation(server: &TestServer, code: &Value, asker: Option<&Wire>) -> Value {
    let token = asker.map(Wire::bearer);
    let path = format!("/api/rooms/{}", code.as_str().unwrap());
    http_get(server.address(), &path, &token.unwrap_or_default()).await.1.parse().unwrap()
}

#[tokio::test]
async fn a_watch_code_gives_no_seat_and_never_shows_the_other_code() {
    let server = TestServer::start(&[]);
    let mut ada = server.player("ada").await;
    let room = ada.ask(json!({"type": "create", "rules": {"countdown_s": 0}}), "room").await;
    let (code, watch_code, identity) = (&room["code"], &room["watch_code"], ada.identity());
    assert_ne!(code, watch_code);

    let server = server.restart(&[]).await;
    let mut ada = Wire::hello(server.address(), identity).await;
    let (mut bo, mut cy, mut di) = (server.player("bo").await, server.player("cy").await, server.player("di").await);
    cy.refused(join(watch_code), "watch_only").await;
    cy.send(json!({"type": "watch", "code": watch_code})).await;
    assert_eq!(&di.ask(json!({"type": "watch", "code": code}), "room").await["code"], code);
    let mut heard = invitation(&server, watch_code, Some(&ada)).await.to_string();
    assert_eq!(&bo.ask(join(code), "match").await["watch_code"], watch_code);
    ada.send(json!({"type": "resign"})).await;
    cy.until(|message| {
        heard += &message.to_string();
        message["type"] == "over"
    })
    .await;
    assert!(heard.contains(r#""type":"match""#) && !heard.contains(code.as_str().unwrap()), "{heard}");
    assert_eq!(&di.expect("match").await["code"], code);
}

#[tokio::test]
async fn an_empty_seat_opens_again_with_a_new_series_unless_its_player_returns() {
    for leaver in 0..2 {
        let server = TestServer::start(&[]);
        let Pair { mut seats, code, .. } = server.pair(json!({})).await;
        seats.rotate_left(leaver);
        let [mut gone, mut stayed] = seats;
        gone.send(json!({"type": "leave"})).await;
        let series = stayed.expect("over").await["series"].clone();
        assert_eq!(invitation(&server, &code, None).await["players"], json!([stayed.welcome["player"]]));
        stayed.refused(join(&code), "room_full").await;

        assert_eq!(gone.ask(join(&code), "match").await["seat"], leaver);
        assert_eq!(gone.expect("over").await["series"], series);
        gone.send(json!({"type": "leave"})).await;
        gone.settle().await;
        let info = server.player("cy").await.ask(join(&code), "match").await;
        assert_eq!((&info["seat"], &info["series"]), (&json!(leaver), &json!([0, 0])));
        assert_eq!(stayed.expect("match").await["id"], info["id"]);
    }
}

#[tokio::test]
async fn a_guest_who_closed_the_tab_keeps_the_seat_until_someone_else_needs_it() {
    let server = TestServer::start(&["--grace-s", "1"]);
    let Pair { seats: [mut ada, mut bo], code, .. } = server.pair(json!({})).await;
    bo.ask(json!({"type": "resign"}), "over").await;
    ada.expect("over").await;
    let identity = bo.identity();
    bo.socket.close(None).await.unwrap();
    eventually("an open seat", async || invitation(&server, &code, None).await["players"][1].is_null()).await;
    assert_eq!(invitation(&server, &code, Some(&bo)).await["seat"], 1);

    let mut cy = server.player("cy").await;
    cy.ask(join(&code), "match").await;
    assert_eq!(Wire::hello(server.address(), identity).await.welcome.get("held"), None);
    cy.play("L").await;
    ada.sees(1, 1).await;
}

#[tokio::test]
async fn a_seat_from_the_queue_is_never_refilled() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    for player in [&mut ada, &mut bo] {
        player.ask(json!({"type": "queue", "preset": "classic"}), "queued").await;
    }
    let code = ada.expect("match").await["code"].clone();
    bo.send(json!({"type": "leave"})).await;
    ada.expect("over").await;
    server.player("cy").await.refused(join(&code), "room_full").await;
}

#[tokio::test]
async fn a_match_that_both_have_deserted_is_marked() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    for player in [&mut ada, &mut bo] {
        player.ask(json!({"type": "queue", "preset": "classic"}), "queued").await;
    }
    ada.expect("match").await;
    let is_deserted = async || http_json(server.address(), "/api/live").await["matches"][0]["deserted"] == true;
    assert!(!is_deserted().await);
    drop((ada, bo));
    eventually("deserted", is_deserted).await;
}

#[tokio::test]
async fn a_link_has_a_preview_at_the_public_address() {
    let server = TestServer::start(&["--public-url", "https://example.org/"]);
    let (_, page) = http_get(server.address(), "/r/k7qm2x%22%3E?x=%22", "").await;
    for tag in [
        r#""og:url" content="https://example.org/r/K7QM2X" />"#,
        r#""og:image" content="https://example.org/preview.png""#,
        r#""og:type""#,
        "Race me",
    ] {
        assert!(page.contains(tag), "{page}");
    }
    let refusal = race2048_server::Config::from_flags(&["--public-url", "https://example.org/games"]).unwrap_err();
    assert!(refusal.to_string().contains("without a path"));
}
