//! The rules, the messages and a long replay.

use divan::{Bencher, black_box};
use race2048_shared::engine::{Dir, Seed};
use race2048_shared::play::{Game, Playback};
use race2048_shared::protocol::{ClientMessage, ServerMessage, State};
use race2048_shared::record::Replay;
use race2048_shared::rules::{Forfeit, Referee, Seat};
use serde_json::{from_value, json};

fn main() {
    divan::main();
}

/// Both seats go round the four directions until each has made `moves`.
fn played(size: u64, moves: u32) -> Referee {
    let mut referee = Referee::new(
        from_value(json!({"size": size, "mode": "score", "time_limit_s": 7200})).unwrap(),
        Seed::from_text("bench"),
    );
    for seat in Seat::BOTH {
        for dir in [Dir::Left, Dir::Down, Dir::Right, Dir::Up].into_iter().cycle() {
            let made = referee.runs()[seat].moves;
            if made == moves || !referee.can_move(seat) {
                break;
            }
            referee.input(seat, dir, u64::from(made) * 100);
        }
    }
    referee
}

fn long_replay() -> Replay {
    let mut referee = played(6, 10_000);
    assert_eq!(referee.runs().map(|run| run.moves), [10_000; 2]);
    referee.forfeit(Forfeit::Resigned(Seat::First), 1_000_000);
    let player = |letter: &str| json!({"id": letter.repeat(32), "name": letter});
    let players = from_value(json!([player("a"), player("b")])).unwrap();
    let (terms, moves) = ((*referee.rules(), *referee.seed(), false), Seat::BOTH.map(|seat| referee.log(seat)));
    Replay::new("1".repeat(32).parse().unwrap(), terms, &players, moves, referee.outcome().unwrap())
}

#[divan::bench(args = [3, 4, 6])]
fn eight_inputs(bencher: Bencher<'_, '_>, size: u64) {
    let referee = played(size, 10);
    bencher
        .with_inputs(|| referee.clone())
        .bench_refs(|referee| (0..8).filter(|turn| referee.input(Seat::First, Dir::ALL[turn % 4], 2000)).count());
}

#[divan::bench(args = [4, 6])]
fn encode_state(bencher: Bencher<'_, '_>, size: u64) {
    let referee = played(size, 100);
    let draws = Some(referee.lookahead(Seat::First).iter().copied().collect());
    let state = ServerMessage::State(State { copied: None, elapsed_ms: 61_234, boards: referee.runs(), draws });
    bencher.bench(|| black_box(&state).encode());
}

#[divan::bench]
fn decode_move() -> bool {
    ClientMessage::decode(black_box(r#"{"type":"move","seq":123,"dir":"left"}"#)).is_ok()
}

#[divan::bench]
fn open_20000_moves(bencher: Bencher<'_, '_>) {
    let text = long_replay().encode();
    bencher.bench(|| Playback::new(Replay::parse(&text).unwrap(), 0).unwrap().chart());
}

#[divan::bench]
fn seek_in_20000_moves(bencher: Bencher<'_, '_>) {
    let (mut playback, mut clock) = (Playback::new(long_replay(), 0).unwrap(), 0);
    bencher.bench_local(|| {
        clock = (clock + 381_966) % 1_000_000;
        playback.seek(clock, 0);
        playback.view(0)
    });
}
