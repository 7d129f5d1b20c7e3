//! 10,000 clients who connect at once and then queue at once, and the list of their 5,000 matches.

use futures::future::try_join_all;
use race2048_tests::{Process, Wire, http_get, metric};
use serde_json::json;
use std::time::Instant;

const CLIENTS: usize = 10_000;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    race2048_server::ops::process::claim_files();
    let server = Process::start(&[env!("CARGO_BIN_EXE_race2048-server"), "--unlimited"]);
    let address = server.address;

    let start = Instant::now();
    let wires =
        try_join_all((0..CLIENTS).map(|_| tokio::spawn(Wire::hello(address, json!({"name": "ada"}))))).await.unwrap();
    println!("{CLIENTS} connected and welcomed in {:.2?}", start.elapsed());

    let start = Instant::now();
    let queue = async |mut wire: Wire| {
        wire.ask(json!({"type": "queue", "preset": "sprint"}), "queued").await;
        wire.expect("match").await;
        wire
    };
    let _wires = try_join_all(wires.into_iter().map(|wire| tokio::spawn(queue(wire)))).await.unwrap();
    println!("{} rated matches made and stored in {:.2?}", metric(address, "live_matches").await, start.elapsed());

    let mut times = Vec::new();
    for _ in 0..200 {
        let start = Instant::now();
        assert_eq!(http_get(address, "/api/live", "").await.0, 200);
        times.push(start.elapsed());
    }
    times.sort_unstable();
    println!("/api/live: median {:.2?}, slowest of 200 {:.2?}", times[100], times[199]);
}
