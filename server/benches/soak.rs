//! Ten minutes (or `SOAK_SECONDS`) of people who come, play, stall and vanish. Linux only.
//! Fails unless memory levels off and every count returns to zero.

use race2048_tests::{Pair, Process, Wire, eventually, is_empty, metric};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::net::SocketAddr;
use std::time::{Duration, Instant};
use tokio::time::sleep;

const TABLES: u64 = 200;
const SAMPLES: u32 = 10;

/// One pair's visit. Nobody reads after the start, so every socket is a stalled reader.
/// `None` if the server closed one, as it does when too much is left unread.
async fn visit(address: SocketAddr, chance: &mut Xoshiro256PlusPlus) -> Option<()> {
    let Pair { seats: [mut ada, mut bo], code, .. } = Pair::start(address, json!({"size": 6}), "soak").await;
    let mut cy = Wire::hello(address, json!({"name": "cy"})).await;
    cy.send(if chance.random() {
        json!({"type": "watch", "code": code})
    } else {
        json!({"type": "queue", "preset": "blitz"})
    })
    .await;
    for _ in 0..chance.random_range(1..12) {
        let keys = if chance.random_bool(0.05) { 150 } else { 2 };
        ada.try_play(&"LDRU".repeat(keys)).await?;
        bo.try_play("DL").await?;
        sleep(Duration::from_millis(chance.random_range(100..800))).await;
    }
    match chance.random_range(0..4) {
        0 => ada.try_send(json!({"type": "resign"})).await?,
        1 => bo.try_send(json!({"type": "leave"})).await?,
        2 => drop(Wire::hello(address, ada.identity()).await),
        _ => {}
    }
    // Some stay until the server gives up on them.
    if chance.random_bool(0.1) {
        sleep(Duration::from_secs(15)).await;
    }
    Some(())
}

fn resident_kib(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok()).unwrap()
}

#[tokio::main]
async fn main() {
    let length = Duration::from_secs(std::env::var("SOAK_SECONDS").map_or(600, |seconds| seconds.parse().unwrap()));
    let server = Process::start(&[
        env!("CARGO_BIN_EXE_race2048-server"),
        "--unlimited",
        "--grace-s",
        "5",
        "--empty-room-s",
        "5",
    ]);
    let (address, end) = (server.address, Instant::now() + length);
    let table = |seed| {
        tokio::spawn(async move {
            let mut chance = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut visits = Vec::new();
            while Instant::now() < end {
                visits.push(visit(address, &mut chance).await);
            }
            visits
        })
    };
    let tables: Vec<_> = (0..TABLES).map(table).collect();
    let mut memory = Vec::new();
    for _ in 0..SAMPLES {
        sleep(length / SAMPLES).await;
        memory.push(resident_kib(server.id()));
        let (rooms, moves) = (metric(address, "rooms").await, metric(address, "moves_total").await);
        println!("{} KiB resident, {rooms} rooms, {moves} moves", resident_kib(server.id()));
    }
    let visits = futures::future::try_join_all(tables).await.unwrap().concat();
    let (visits, cut_off) = (visits.len(), visits.iter().filter(|visit| visit.is_none()).count());
    eventually("every count is zero", async || is_empty(address).await).await;
    println!("{visits} matches, {cut_off} of them cut off; every count is back to zero");
    assert!(cut_off * 1000 < visits, "too many were cut off");
    let (early, late) = memory.split_at(memory.len() / 2);
    assert!(late.iter().max().unwrap() * 10 <= early.iter().max().unwrap() * 11, "memory is still growing");
}
