//! Who is in the queue, and those who dodge its matches.

use race2048_tests::{TestServer, Wire};
use serde_json::{Value, json};

async fn queue(player: &mut Wire) -> Value {
    player.send(json!({"type": "queue", "preset": "classic"})).await;
    player.until(|message| message["type"] == "queued").await
}

async fn dodge(dodger: &mut Wire, other: &mut Wire) {
    dodger.expect("match").await;
    dodger.send(json!({"type": "leave"})).await;
    assert_eq!(other.until(|message| message["type"] == "over").await["reason"], "aborted");
}

#[tokio::test]
async fn the_queue_says_how_many_are_online_and_waiting() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo) = (server.player("ada").await, server.player("bo").await);
    assert_eq!(queue(&mut ada).await["turnout"], json!({"online": 2, "waiting": 1}));
    let _cy = server.player("cy").await;
    let ping = json!({"type": "ping", "at": 1});
    assert_eq!(ada.ask(ping.clone(), "pong").await["turnout"], json!({"online": 3, "waiting": 1}));
    assert_eq!(bo.ask(ping, "pong").await.get("turnout"), None);
}

#[tokio::test]
async fn a_second_dodge_earns_a_wait_in_which_others_are_paired() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    for _ in 0..2 {
        // With nobody else there, the same two meet again.
        for player in [&mut ada, &mut bo] {
            assert_eq!(queue(player).await.get("penalty_ms"), None);
        }
        dodge(&mut ada, &mut bo).await;
    }
    let mut ada = Wire::hello(server.address(), ada.identity()).await;
    assert!(matches!(queue(&mut ada).await["penalty_ms"].as_u64(), Some(1..=30_000)));
    assert_eq!(queue(&mut cy).await["turnout"]["waiting"], 2);
    queue(&mut bo).await;
    assert_eq!(bo.expect("match").await["players"][0]["name"], "cy");
}

#[tokio::test]
async fn whoever_was_dodged_gets_someone_else() {
    let server = TestServer::start(&[]);
    let (mut ada, mut bo, mut cy) = (server.player("ada").await, server.player("bo").await, server.player("cy").await);
    queue(&mut ada).await;
    queue(&mut bo).await;
    dodge(&mut ada, &mut bo).await;
    for player in [&mut ada, &mut bo, &mut cy] {
        queue(player).await;
    }
    let info = bo.expect("match").await;
    assert_eq!((&info["players"][1]["name"], &info["preset"]), (&json!("cy"), &json!("classic")));
}
