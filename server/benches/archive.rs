//! How fast the leaderboard, a history and a replay are served with 1,000,000 matches and 100,000 players stored.

use race2048_tests::{Pair, Process, http_get};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::time::Instant;

/// Copies the one real match under new ids. Player 1, whose token is known, plays in every hundredth.
const FILL: &str = "
    PRAGMA cache_size = -1000000;
    BEGIN;
    CREATE TEMP TABLE numbers AS WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000) SELECT i FROM n;
    INSERT INTO players (number, id, name) SELECT i, randomblob(16), 'player ' || i FROM numbers WHERE i BETWEEN 3 AND 100000;
    INSERT INTO ratings SELECT number, preset, 800 + abs(random() % 1400000) / 1000.0, 60, 0.06, 10, unixepoch() - abs(random() % 30000000), 0
        FROM players, (SELECT 'sprint' AS preset UNION SELECT 'blitz');
    UPDATE ratings SET settled_until = played_at + 79 * 86400;
    INSERT INTO matches SELECT i, randomblob(16), rules, seed, 0, 'sprint', winner, reason, elapsed_ms, ended_at, NULL
        FROM numbers, (SELECT * FROM matches WHERE number = 1);
    INSERT INTO seats SELECT i * 2 + real.number % 2, iif(i % 100 = 0 AND real.number = 2, 1, 2 + abs(random() % 99999)),
        name, bot, ghost, 1500, 1510, seq, moves FROM numbers CROSS JOIN (SELECT * FROM seats WHERE number < 4) AS real;
    COMMIT;";

#[tokio::main]
async fn main() {
    let mut server = Process::start(&[env!("CARGO_BIN_EXE_race2048-server"), "--unlimited"]);
    let [mut ada, mut bo] = Pair::start(server.address, json!({"size": 6}), "archive").await.seats;
    for (seat, player) in [&mut ada, &mut bo].into_iter().enumerate() {
        player.play(&"LDRU".repeat(65)).await;
        player.sees(seat, 260).await;
    }
    ada.ask(json!({"type": "resign"}), "over").await;
    server.terminate();

    let database = rusqlite::Connection::open(server.folder.path().join("data/race2048.db")).unwrap();
    database.execute_batch(FILL).unwrap();
    let mut chance = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut random = |most: u32| chance.random_range(1..most);
    let id = |number: u32| {
        database.query_one("SELECT hex(id) FROM matches WHERE number = ?", [number], |row| row.get::<_, String>(0))
    };
    let mut paths = |path: &dyn Fn(u32) -> String, most| (0..200).map(|_| path(random(most))).collect::<Vec<_>>();
    let requests = [
        ("leaderboard, first page", paths(&|_| "/api/leaderboard?preset=sprint".to_owned(), 2)),
        ("leaderboard, any page", paths(&|offset| format!("/api/leaderboard?preset=blitz&offset={offset}"), 100_000)),
        ("history, any page", paths(&|before| format!("/api/me?before={before}"), 2_000_000)),
        ("replay", paths(&|number| format!("/api/matches/{}", id(number).unwrap()), 1_000_000)),
    ];
    drop(database);

    let start = Instant::now();
    server.restart();
    println!("ready in {:.0?}", start.elapsed());
    let bearer = format!("Authorization: Bearer {}\r\n", ada.welcome["token"].as_str().unwrap());
    for (name, paths) in requests {
        let mut times = Vec::new();
        for path in paths {
            let start = Instant::now();
            assert_eq!(http_get(server.address, &path, &bearer).await.0, 200, "{path}");
            times.push(start.elapsed());
        }
        times.sort_unstable();
        println!("{name}: median {:.1?}, slowest of 200 {:.1?}", times[100], times[199]);
    }
}
