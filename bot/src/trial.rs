//! Matches in virtual time on the real referee, to measure who beats whom.

use crate::Bot;
use race2048_shared::Millis;
use race2048_shared::engine::{Board, Dir, Seed};
use race2048_shared::rules::{Level, Outcome, Referee, Rules, Seat};

#[derive(Clone, Copy, Debug)]
pub enum Entrant {
    Bot(Level),
    /// Goes round a pattern of `LRUD` without looking, and tries the missing key only when a whole round moves nothing.
    Masher {
        pattern: &'static str,
        keys_a_second: u64,
    },
}

enum Playing {
    Bot(Box<Bot>),
    Masher { pattern: Vec<Dir>, keys_a_second: u64, pressed: u64 },
}

impl Playing {
    fn new(entrant: Entrant, whims: u64) -> Self {
        match entrant {
            Entrant::Bot(level) => Self::Bot(Box::new(Bot::new(level, whims))),
            Entrant::Masher { pattern, keys_a_second } => Self::Masher {
                pattern: pattern.chars().filter_map(Dir::from_letter).collect(),
                keys_a_second,
                pressed: 0,
            },
        }
    }

    fn choose(&mut self, board: &Board) -> Option<Dir> {
        let moves = |dir: &Dir| board.slid(*dir) != *board;
        match self {
            Self::Bot(bot) => bot.choose(board),
            Self::Masher { pattern, pressed, .. } if pattern.iter().any(moves) => {
                Some(pattern[*pressed as usize % pattern.len()])
            }
            Self::Masher { .. } => Dir::ALL.into_iter().find(moves),
        }
    }

    fn next_key_at(&mut self, now: Millis) -> Millis {
        match self {
            Self::Bot(bot) => now + bot.pause(),
            Self::Masher { keys_a_second, pressed, .. } => {
                *pressed += 1;
                *pressed * 1000 / *keys_a_second
            }
        }
    }
}

/// Each `number` is another seed.
pub fn trial(rules: Rules, entrants: [Entrant; 2], number: u64) -> Outcome {
    let mut referee = Referee::new(rules, Seed::from_text(&format!("sprint {number}")));
    let mut players = Seat::BOTH.map(|seat| Playing::new(entrants[seat], number * 2 + seat as u64));
    let mut due = players.each_mut().map(|player| player.next_key_at(0));
    loop {
        if let Some(outcome) = referee.outcome() {
            return outcome;
        }
        let seat = if due[0] <= due[1] { Seat::First } else { Seat::Second };
        match players[seat].choose(&referee.runs()[seat].board) {
            Some(dir) => {
                referee.input(seat, dir, due[seat]);
                due[seat] = players[seat].next_key_at(due[seat]);
            }
            None => due[seat] = Millis::MAX,
        }
    }
}
