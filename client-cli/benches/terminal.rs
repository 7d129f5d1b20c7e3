//! The real program in a pseudo-terminal: its start, a key's way to the screen, a long replay and a wait. Linux only.

#[path = "../tests/terminal/pty.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod pty;

use pty::{Machine, Pty};
use race2048_tests::{Pair, TestServer};
use serde_json::json;
use std::thread::sleep;
use std::time::{Duration, Instant};

fn summary(mut times: Vec<Duration>) -> String {
    times.sort_unstable();
    format!("median {:.2?}, p99 {:.2?}", times[times.len() / 2], times[times.len() * 99 / 100])
}

fn time_to_output(game: &mut Pty, key: char) -> Duration {
    let (written, start) = (game.bytes_written(), Instant::now());
    game.keys(&key.to_string()).next_output(written) - start
}

fn keys(flags: &str, columns: u16, rows: u16) {
    let machine = Machine::new();
    let start = |words: &str| {
        let mut command = machine.game(words);
        command.env("COLORTERM", "truecolor");
        Pty::spawn(command)
    };
    let mut host = start(&format!("host --countdown 0 --seed bench {flags}"));
    let mut guest = start(&format!("join {}", host.link()));
    guest.see("Scores tied");
    host.see("Scores tied").resize(columns, rows);
    sleep(Duration::from_millis(300));
    let (mut times, before) = (Vec::new(), host.bytes_written());
    for key in "asdw".chars().cycle().take(60) {
        times.push(time_to_output(&mut host, key));
        sleep(Duration::from_millis(180));
    }
    println!(
        "key to output, {columns}x{rows} {flags}: {}; {} bytes a key",
        summary(times),
        (host.bytes_written() - before) / 60
    );
}

#[tokio::main]
async fn long_replay() {
    let server = TestServer::start(&["--unlimited"]);
    let Pair { mut seats, info, .. } = server.pair(json!({"mode": "score", "size": 6})).await;
    for seat in 0..2 {
        seats[seat].play(&["LDRU", "RDLU"][seat].repeat(2500)).await;
        seats[seat].sees(seat, 10_000).await;
    }
    let boards = &seats[0].ask(json!({"type": "resign"}), "over").await["boards"];
    let moves = boards[0]["moves"].as_u64().unwrap() + boards[1]["moves"].as_u64().unwrap();

    let (machine, start) = (Machine::new(), Instant::now());
    let mut replay = machine.run(&format!("replay http://{}/m/{}", server.address(), info["id"].as_str().unwrap()));
    replay.see("Replay");
    println!("start to a replay of {moves} moves: {:.2?}", start.elapsed());
    replay.keys(" ");
    let seek = |key: char| {
        sleep(Duration::from_millis(50));
        time_to_output(&mut replay, key)
    };
    println!("seeking in it: {}", summary("]]]]]]]][[[[[[[[".chars().cycle().take(100).map(seek).collect()));
    let start = Instant::now();
    replay.keys("e").see("Analysing").see_no("Analysing");
    println!("analysing it: {:.2?}", start.elapsed());
}

fn main() {
    let machine = Machine::new();
    let to_menu = |_| {
        let start = Instant::now();
        let mut menu = machine.run("");
        menu.see("Race a bot");
        start.elapsed()
    };
    println!("start to menu: {}", summary((0..100).map(to_menu).collect()));
    let to_countdown = |_| {
        let (machine, start) = (Machine::new(), Instant::now());
        let mut race = machine.run("play --bot 8");
        race.see("Get ready");
        start.elapsed()
    };
    println!("first start to a bot's countdown: {}", summary((0..20).map(to_countdown).collect()));

    keys("", 80, 24);
    keys("--no-animation", 80, 24);
    keys("--size 6", 200, 50);
    long_replay();

    let mut host = machine.run("host");
    host.link();
    sleep(Duration::from_secs(1));
    let before = host.cpu_time();
    sleep(Duration::from_secs(20));
    println!("CPU used in 20 s of waiting in a lobby, server included: {:.2?}", host.cpu_time().saturating_sub(before));
}
