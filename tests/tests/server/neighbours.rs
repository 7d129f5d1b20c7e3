//! What one address can make the server hold, and that its seated neighbours still get back.

use race2048_shared::engine::Dir;
use race2048_tests::{PATIENCE, Pair, TestServer, Wire, eventually, http_get, http_head, metric, store_longest_match};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

#[tokio::test]
async fn a_token_reaches_its_seat_past_the_limits_of_its_address() {
    let server = TestServer::start(&["--request-rate", "0.001:2", "--guess-rate", "0.001:1"]);
    let Pair { seats: [ada, mut bo], code, .. } = server.pair(json!({})).await;
    bo.ask(json!({"type": "resign"}), "over").await;
    for (wrong, refusal) in [("000000", "no_such_room"), ("000001", "no_such_room"), ("000002", "rate_limited")] {
        bo.refused(json!({"type": "watch", "code": wrong}), refusal).await;
    }
    let mut stranger = Wire::connect(server.address()).await;
    stranger.refused(json!({"type": "hello", "protocol": 1, "name": "cy"}), "rate_limited").await;
    assert_eq!(stranger.close_code().await, Some(1013));

    Wire::hello(server.address(), ada.identity()).await.expect("match").await;
    let path = format!("/api/rooms/{}", code.as_str().unwrap());
    for (headers, status) in [(ada.bearer(), 200), (String::new(), 429)] {
        assert_eq!(http_get(server.address(), &path, &headers).await.0, status);
    }
}

#[tokio::test]
async fn one_dead_code_counts_once() {
    let server = TestServer::start(&[]);
    let (pair, mut cy) = (server.pair(json!({})).await, server.player("cy").await);
    for _ in 0..90 {
        cy.refused(json!({"type": "join", "code": "000000"}), "no_such_room").await;
    }
    cy.ask(json!({"type": "watch", "code": pair.code}), "match").await;
}

#[tokio::test]
async fn idle_sockets_give_way_to_a_returning_neighbour_and_players_do_not() {
    let server = TestServer::start(&["--connections-per-address", "2", "--header-time-s", "600"]);
    let [ada, mut bo] = server.pair(json!({})).await.seats;
    let mut idlers = Vec::new();
    for _ in 0..40 {
        idlers.push(TcpStream::connect(server.address()).await.unwrap());
    }
    Wire::hello(server.address(), ada.identity()).await.expect("match").await;
    bo.settle().await;
    assert_eq!(idlers[0].read(&mut [0]).await.unwrap(), 0);
}

#[tokio::test]
async fn idle_sockets_give_way_behind_a_proxy_too() {
    let server =
        TestServer::start(&["--connections-per-address", "2", "--header-time-s", "600", "--trust-proxy", "127.0.0.1"]);
    let from = async |address| Wire::connect_with(server.address(), &[("x-forwarded-for", address)]).await;
    let (mut other, mut idlers) = (from("203.0.113.2").await, Vec::new());
    for _ in 0..40 {
        idlers.push(from("203.0.113.1").await);
    }
    assert!(idlers[0].receive().await.is_err());
    other.ask(json!({"type": "hello", "protocol": 1, "name": "cy"}), "welcome").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_ghost_counts_as_many_starts() {
    let server = TestServer::start(&["--start-rate", "0.001:300"]);
    let id = store_longest_match(server.address(), server.data.path(), &Dir::ALL).await;
    let create = json!({"type": "create", "opponent": {"ghost": id, "seat": 0}});
    for answer in ["match", "match", "error"] {
        server.player("eve").await.ask(create.clone(), answer).await;
    }
    server.player("ada").await.ask(json!({"type": "create"}), "room").await;
}

#[tokio::test]
async fn bots_are_shared_by_address_and_freed_when_their_match_ends() {
    let server = TestServer::start(&["--bots-per-address", "1", "--trust-proxy", "127.0.0.1"]);
    let create = json!({"type": "create", "opponent": {"bot": 1}});
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    let mut far = Wire::connect_with(server.address(), &[("x-forwarded-for", "203.0.113.1:4711")]).await;
    far.ask(json!({"type": "hello", "protocol": 1, "name": "cy"}), "welcome").await;
    ada.ask(create.clone(), "match").await;
    bo.refused(create.clone(), "rate_limited").await;
    far.ask(create.clone(), "match").await;
    ada.ask(json!({"type": "resign"}), "over").await;
    bo.ask(create, "match").await;
    ada.refused(json!({"type": "rematch"}), "rate_limited").await;
    bo.ask(json!({"type": "resign"}), "over").await;
    ada.ask(json!({"type": "rematch"}), "match").await;
    assert_eq!(metric(server.address(), "bots").await, 2);
}

#[tokio::test]
async fn fragments_without_end_close_the_connection() {
    let server = TestServer::start(&[]);
    let mut wire = server.player("eve").await;
    let (start, empty) = ([0x01, 0x80, 0, 0, 0, 0], [0x00, 0x80, 0, 0, 0, 0]);
    wire.socket.get_mut().write_all(&[&start[..], &empty.repeat(11_000)].concat()).await.unwrap();
    assert!(wire.receive().await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn long_replays_and_ghosts_are_held_only_up_to_a_share_and_freed() {
    let server = TestServer::start(&[]);
    let id = store_longest_match(server.address(), server.data.path(), &Dir::ALL).await;
    let path = format!("/api/matches/{id}");
    let mut stalled = Vec::new();
    for status in ["200", "200", "429"] {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(4096).unwrap();
        let (mut stream, mut start) = (socket.connect(server.address()).await.unwrap(), [0; 12]);
        stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: x\r\n\r\n").as_bytes()).await.unwrap();
        stream.read_exact(&mut start).await.unwrap();
        assert!(start.ends_with(status.as_bytes()));
        stalled.push(stream);
    }
    assert_eq!(http_get(server.address(), "/api/leaderboard", "").await.0, 200);
    let (mut ada, create) =
        (server.player("ada").await, json!({"type": "create", "opponent": {"ghost": id, "seat": 0}}));
    ada.refused(create.clone(), "rate_limited").await;
    drop(stalled);
    eventually("the share is free", async || http_get(server.address(), &path, "").await.0 == 200).await;
    ada.ask(create, "match").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_that_has_used_its_share_of_work_waits_and_others_do_not() {
    let server = TestServer::start(&["--work-rate", "0.001:1", "--trust-proxy", "127.0.0.1"]);
    let path = format!("/api/matches/{}", store_longest_match(server.address(), server.data.path(), &Dir::ALL).await);
    for (from, status) in [(1, 200), (1, 429), (2, 200)] {
        assert_eq!(
            http_get(server.address(), &path, &format!("X-Forwarded-For: 203.0.113.{from}\r\n")).await.0,
            status
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hello_waits_for_no_other_reader() {
    let folder = tempfile::tempdir().unwrap();
    let store = race2048_server::store::Store::open(folder.path(), &"localhost".parse().unwrap()).unwrap();
    let ((release, held), (begun, has_begun)) = (std::sync::mpsc::channel::<()>(), tokio::sync::oneshot::channel());
    let slow = store.read(move |_| Ok((begun.send(()), held.recv())));
    let greeting = async {
        has_begun.await.unwrap();
        store.look_up(|database| database.standing(race2048_shared::protocol::PlayerId([1; 16]))).await.unwrap();
        drop(release);
    };
    assert!(tokio::time::timeout(PATIENCE, futures::future::join(slow, greeting)).await.is_ok());
}

#[tokio::test]
async fn codings_and_challenges_are_as_http_says() {
    let server = TestServer::start(&[]);
    let (_, page) = http_get(server.address(), "/", "").await;
    let asset = page.split('"').find(|part| part.starts_with("/assets/")).unwrap();
    for (accepted, coding) in
        [("br;q=0, GZIP", Some("gzip")), ("*", Some("br")), ("br; q=0.0, *;q=0", None), ("brisk", None)]
    {
        let head = http_head(server.address(), asset, &format!("Accept-Encoding: {accepted}\r\n")).await;
        assert_eq!(head.lines().find_map(|line| line.strip_prefix("content-encoding: ")), coding, "{accepted}");
    }
    assert!(http_head(server.address(), "/api/me", "").await.contains("www-authenticate: Bearer"));
    assert_eq!(http_get(server.address(), "/assets/index.html", "").await.0, 404);
}
