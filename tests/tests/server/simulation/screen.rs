//! One person's client, and everything that it has shown them.

use race2048_shared::engine::{Board, Dir};
use race2048_shared::play::{Client, Game, Identity, Intent};
use race2048_shared::rules::{Level, Seat};
use race2048_shared::view::{RaceView, Screen, Stage};
use std::collections::BTreeMap;

pub struct Person {
    pub client: Client,
    pub intent: Intent,
    /// The player's own board as it was shown, by the number of moves.
    pub shown: BTreeMap<u32, Board>,
    pub result: Option<RaceView>,
}

impl Person {
    pub fn new(intent: Intent, now: u64) -> Self {
        let identity = Identity { name: "ada".parse().unwrap(), token: None, bot: false, level: Level::default() };
        Self { client: Client::new(identity, intent.clone(), now), intent, shown: BTreeMap::new(), result: None }
    }

    /// Presses a key if the race is on, and returns whether the screen answered at once.
    pub fn press(&mut self, dir: Dir, now: u64) -> Option<bool> {
        let own = |client: &Client| match client.view(now).screen {
            Screen::Race(race) if race.stage == Stage::Playing && race.sides[0].progress < 1.0 => {
                Some(race.sides[0].change.clone())
            }
            _ => None,
        };
        let before = own(&self.client)?;
        self.client.press(Seat::First, dir, now);
        Some(own(&self.client) != Some(before))
    }

    /// Checks that nothing that was shown has been taken back.
    pub fn look(&mut self, now: u64) -> Result<(), String> {
        let race = match self.client.view(now).screen {
            Screen::Race(race) => *race,
            Screen::Failed(_) if !self.client.has_reached_server() => {
                *self = Self::new(self.intent.clone(), now);
                return Ok(());
            }
            Screen::Failed(failure) => return Err(failure.message),
            _ => return Ok(()),
        };
        let own = &race.sides[0];
        let is_over = matches!(race.stage, Stage::Over(_));
        if own.is_own && !own.board.largest().is_empty() {
            if *self.shown.entry(own.moves).or_insert(own.board) != own.board {
                return Err(format!("the board after move {} was corrected", own.moves));
            }
            if !is_over && self.shown.keys().next_back() != Some(&own.moves) {
                return Err(format!("the board went back to move {}", own.moves));
            }
        }
        if is_over {
            self.result = Some(race);
        } else if self.result.is_some() {
            return Err("a finished match came back to life".to_owned());
        }
        Ok(())
    }
}
