//! How often blind patterns of keys beat level 5, in each rated preset. It fails if any wins one match in twenty.

use race2048_bot::{Entrant, trial};
use race2048_shared::rules::{Preset, Rules, Seat};

const MATCHES: u64 = 1000;
const PATTERNS: [&str; 6] = ["LDRD", "LDRU", "LD", "LDR", "LDLDRD", "LRD"];

fn main() {
    let level_5 = Entrant::Bot(5.try_into().unwrap());
    println!("wins of {MATCHES}            {}", PATTERNS.map(|pattern| format!("{pattern:>7}")).concat());
    let row = |name: &str, rules: Rules, keys_a_second| {
        let wins = PATTERNS.map(|pattern| {
            let entrants = [Entrant::Masher { pattern, keys_a_second }, level_5];
            (0..MATCHES).filter(|&number| trial(rules, entrants, number).winner == Some(Seat::First)).count() as u64
        });
        println!("{name:8} {keys_a_second} keys a second{}", wins.map(|wins| format!("{wins:>7}")).concat());
        wins.into_iter().max().unwrap()
    };
    for keys_a_second in [12, 30] {
        for preset in Preset::ALL.into_iter().filter(|preset| preset.is_rated()) {
            assert!(row(&preset.to_string(), preset.rules(), keys_a_second) * 20 < MATCHES, "mashing pays");
        }
        row("warm-up", Rules::warm_up(), keys_a_second);
    }
}
