//! Each level against the one below, in 200 warm-up races.

use race2048_bot::{Entrant, trial};
use race2048_shared::rules::{Level, Reason, Rules, Seat};

const RACES: u64 = 200;

fn main() {
    println!("level  wins against the level below  median time of a win by reaching 512");
    for level in Level::all().skip(1) {
        let entrants = [level, level.easier().unwrap()].map(Entrant::Bot);
        let outcomes = (0..RACES).map(|number| trial(Rules::warm_up(), entrants, number));
        let wins: Vec<_> = outcomes.filter(|outcome| outcome.winner == Some(Seat::First)).collect();
        let mut times: Vec<_> =
            wins.iter().filter(|win| win.reason == Reason::Target).map(|win| win.elapsed_ms).collect();
        times.sort_unstable();
        println!("{level:>5}  {:>21} of {RACES}  {:>4} s", wins.len(), times[times.len() / 2] / 1000);
    }
}
