mod board;
mod client;
mod duel;
mod form;
mod input;
mod referee;
mod replay;
mod solo;

use race2048_shared::engine::{Dir, Seed};
use race2048_shared::rules::{Referee, Rules, Seat};
use serde_json::Value;

fn rules(json: Value) -> Rules {
    serde_json::from_value(json).unwrap()
}

fn referee(json: Value, seed: &str) -> Referee {
    Referee::new(rules(json), Seed::from_text(seed))
}

/// Goes round the four directions until the seat cannot move, 10 ms a move.
fn play_out(referee: &mut Referee, seat: Seat) {
    for dir in [Dir::Left, Dir::Down, Dir::Right, Dir::Up].into_iter().cycle() {
        if !referee.can_move(seat) {
            return;
        }
        let moves: u32 = referee.runs().iter().map(|run| run.moves).sum();
        referee.input(seat, dir, u64::from(moves) * 10);
    }
}
