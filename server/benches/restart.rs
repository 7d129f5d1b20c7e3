//! How long a killed server takes to be ready again with 5,000 live matches of 600 moves.

use futures::StreamExt;
use race2048_tests::{Pair, Process, metric};
use serde_json::json;
use std::time::{Duration, Instant};

const MATCHES: u64 = 5000;
const MOVES_EACH: u64 = 300;

#[tokio::main]
async fn main() {
    let mut server = Process::start(&[env!("CARGO_BIN_EXE_race2048-server"), "--unlimited", "--grace-s", "3600"]);
    let address = server.address;
    let play = async |number: u64| {
        let mut seats = Pair::start(address, json!({"size": 5}), &number.to_string()).await.seats;
        for seat in 0..2 {
            seats[seat].play(&"LDRU".repeat(MOVES_EACH as usize / 4)).await;
            seats[1 - seat]
                .until(|message| message["boards"][seat]["seq"] == MOVES_EACH || message["type"] == "over")
                .await;
        }
    };
    futures::stream::iter(0..MATCHES).for_each_concurrent(50, play).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    for _ in 0..3 {
        server.kill();
        let start = Instant::now();
        server.restart();
        let (ready, live) = (start.elapsed(), metric(address, "live_matches").await);
        println!("ready in {} ms with {live} live matches", ready.as_millis());
    }
}
