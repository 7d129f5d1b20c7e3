//! One's data on a server, and servers that are not what they seem.

use crate::pty::Machine;
use race2048_tests::{ANY_PORT, TestServer, http_get};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

#[tokio::test(flavor = "multi_thread")]
async fn a_player_downloads_their_data_and_is_asked_before_erasing_it() {
    let (server, machine) = (TestServer::start(&[]), Machine::new());
    let [mut ada, _bo] = server.pair(json!({})).await.seats;
    ada.ask(json!({"type": "resign"}), "over").await;
    let token = ada.welcome["token"].as_str().unwrap();
    machine.run(&format!("identity http://{}/me#key={token}", server.address())).exit();
    let at = format!("--server {}", server.address());
    machine.run(&format!("download {at}")).hear(r#""reason": "resigned""#).exit();
    for (answer, code, status) in [("no\r", 1, 200), ("Erase\r", 0, 401)] {
        assert_eq!(machine.run(&format!("forget {at}")).see("type: erase").keys(answer).exit().0, code);
        assert_eq!(http_get(server.address(), "/api/me", &ada.bearer()).await.0, status);
    }
    assert!(machine.run(&format!("download {at}")).exit().1.contains("have not played"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_leaderboard_without_end_is_an_error() {
    for (rows, cause) in [(0, "empty page"), (5000, "goes on past")] {
        let listener = tokio::net::TcpListener::bind(ANY_PORT).await.unwrap();
        let address = listener.local_addr().unwrap();
        let row = json!({"rank": 1, "id": "a".repeat(32), "name": "x", "rating": 1, "provisional": false, "games": 1});
        let players = json!(vec![row; rows]).to_string();
        let serving = tokio::spawn(async move {
            for next in 1.. {
                let (mut stream, _) = listener.accept().await.unwrap();
                assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
                let page =
                    format!("HTTP/1.0 200 OK\r\n\r\n{{\"preset\":\"sprint\",\"next\":{next},\"players\":{players}}}");
                stream.write_all(page.as_bytes()).await.unwrap();
            }
        });
        let (code, screen) = Machine::new().run(&format!("top --server {address}")).exit();
        assert!(code == 1 && screen.contains(cause), "{screen}");
        serving.abort();
    }
}
