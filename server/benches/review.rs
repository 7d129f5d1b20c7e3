//! The delay of a move and of a `hello` on one core, with and without a backlog of matches to review.

use race2048_tests::{Pair, Process, Wire, solver};
use serde_json::json;
use std::time::{Duration, Instant};

const SAMPLES: usize = 1000;
/// Copies the one real match under new ids.
const BACKLOG: &str = "
    CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 5009) SELECT i FROM n;
    INSERT INTO matches SELECT i, randomblob(16), rules, seed, 0, preset, winner, reason, elapsed_ms, ended_at, NULL
        FROM n, matches WHERE number = 1;
    INSERT INTO seats SELECT i * 2 + number % 2, player, name, 0, 0, 1500, 1510, seq, moves FROM n, seats WHERE number < 4;
    INSERT INTO unreviewed SELECT i FROM n;";

#[tokio::main]
async fn main() {
    let mut server = Process::start(&["taskset", "-c", "0", env!("CARGO_BIN_EXE_race2048-server"), "--unlimited"]);
    let Pair { seats: [mut ada, mut bo], opening, .. } = Pair::start(server.address, json!({}), "review").await;
    ada.play_by(0, &mut opening.clone(), 500, solver).await;
    bo.play_by(1, &mut opening.clone(), 500, solver).await;
    ada.ask(json!({"type": "resign"}), "over").await;
    measure("nothing to review", &server, &ada).await;

    server.terminate();
    let database = rusqlite::Connection::open(server.folder.path().join("data/race2048.db")).unwrap();
    database.execute_batch(BACKLOG).unwrap();
    server.restart();
    let start = Instant::now();
    measure("with a backlog", &server, &ada).await;
    let left: u32 = database.query_one("SELECT count(*) FROM unreviewed", [], |row| row.get(0)).unwrap();
    println!("reviewing a match of 1,000 moves took {:.0?}", start.elapsed() / (5000 - left));
}

async fn measure(name: &str, server: &Process, returning: &Wire) {
    let rules = json!({"size": 6, "target": 65536});
    let [mut ada, mut bo] = Pair::start(server.address, rules, "delay").await.seats;
    let (mut moves, mut hellos) = (Vec::new(), Vec::new());
    for turn in 0..SAMPLES {
        tokio::time::sleep(Duration::from_millis(7)).await;
        let start = Instant::now();
        ada.play(&"LDRU"[turn % 4..][..1]).await;
        bo.sees(0, ada.seq).await;
        moves.push(start.elapsed());

        tokio::time::sleep(Duration::from_millis(7)).await;
        let start = Instant::now();
        Wire::hello(server.address, returning.identity()).await;
        hellos.push(start.elapsed());
    }
    for (what, mut times) in [("a move", moves), ("connecting and hello", hellos)] {
        times.sort_unstable();
        println!("{name}, {what}: median {:.2?}, p99 {:.2?}", times[SAMPLES / 2], times[SAMPLES * 99 / 100]);
    }
}
