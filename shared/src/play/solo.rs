//! Practice: one board, with undo and hints, for as long as it lasts.

use crate::Millis;
use crate::engine::{Board, Dir, Draw, Draws, Run, Seed, Size};
use crate::play::Game;
use crate::rules::Seat;
use crate::view::wording::{
    grouped, {self},
};
use crate::view::{Action, Offer, Screen, ShownBoard, SideView, SoloView, View};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

/// Its JSON is what devices store.
#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    seed: Seed,
    /// One of `LRUD` for each move, those that were undone too.
    moves: String,
    position: usize,
    best: u64,
}

/// An undone move gets the same tile when it is played again.
#[derive(Debug)]
pub struct Solo {
    seed: Seed,
    known_seed: bool,
    stream: Draws,
    /// The draw for each move that has ever been made.
    draws: Vec<Draw>,
    /// The opening, and the board after each move. Those past `position` can be redone.
    runs: Vec<Run>,
    position: usize,
    shown: ShownBoard,
    best: u64,
    hint: Option<Dir>,
    is_asking: bool,
    has_left: bool,
}

impl Solo {
    /// Resumes `saved` if it is sound. Each size and seed text is meant to have its own.
    pub fn open(saved: Option<&str>, size: Size, seed_text: Option<&str>, random: Seed) -> Self {
        let chosen = seed_text.map(Seed::from_text);
        let saved =
            saved.and_then(|text| serde_json::from_str::<Saved>(text).ok()).filter(|saved| saved.format == FORMAT);
        let best = saved.as_ref().map_or(0, |saved| saved.best);
        let resumed = saved.filter(|saved| chosen.is_none_or(|seed| seed == saved.seed)).and_then(|saved| {
            let mut solo = Self::new(size, saved.seed, chosen.is_some(), best);
            saved
                .moves
                .chars()
                .all(|letter| Dir::from_letter(letter).is_some_and(|dir| solo.play(dir)))
                .then_some(())?;
            (solo.position, solo.shown) = (saved.position, ShownBoard::new(*solo.runs.get(saved.position)?));
            Some(solo)
        });
        resumed.unwrap_or_else(|| Self::new(size, chosen.unwrap_or(random), chosen.is_some(), best))
    }

    pub fn board(&self) -> Board {
        self.runs[self.position].board
    }

    /// Shows the bot's choice for `board`, unless the player has moved on meanwhile.
    pub fn show_hint(&mut self, board: &Board, dir: Option<Dir>) {
        if *board == self.board() {
            self.hint = dir;
        }
    }

    fn new(size: Size, seed: Seed, known_seed: bool, best: u64) -> Self {
        let mut stream = seed.draws();
        let opening = Run::open(size, &mut stream);
        Self {
            seed,
            known_seed,
            stream,
            draws: Vec::new(),
            runs: vec![opening],
            position: 0,
            shown: ShownBoard::new(opening),
            best,
            hint: None,
            is_asking: false,
            has_left: false,
        }
    }

    fn play(&mut self, dir: Dir) -> bool {
        if self.draws.len() == self.position {
            self.draws.push(self.stream.take());
        }
        let mut run = self.runs[self.position];
        let effective = run.play(dir, || self.draws[self.position]).is_some();
        if effective {
            self.position += 1;
            self.runs.truncate(self.position);
            self.runs.push(run);
            self.best = self.best.max(run.score);
        }
        effective
    }

    fn go_to(&mut self, position: usize, now: Millis) {
        (self.position, self.hint) = (position, None);
        self.shown.follow(self.runs[position], now);
    }

    fn offers(&self) -> Vec<Offer> {
        if self.is_asking {
            return vec![Action::Confirm.offer("Yes, restart"), Action::Cancel.offer("Keep playing")];
        }
        // Always all of them, so that no button moves from under a finger.
        let labels =
            [(Action::Undo, "Undo"), (Action::Redo, "Redo"), (Action::Hint, "Hint"), (Action::Restart, "Restart")];
        labels.into_iter().chain([(Action::Leave, "Leave")]).map(|(action, label)| action.offer(label)).collect()
    }

    fn alert(&self) -> Option<String> {
        let largest = self.board().largest();
        let is_new = self.position.checked_sub(1).is_some_and(|before| self.runs[before].board.largest() < largest);
        match self.hint {
            _ if self.is_asking => Some("Throw this game away and start again?".to_owned()),
            Some(dir) => Some(format!("The bot would move {}.", wording::direction(dir))),
            None if self.board().is_stuck() => Some("No moves left. Undo, or restart.".to_owned()),
            None => (is_new && largest.value() >= 2048).then(|| format!("You made {largest}! Play on.")),
        }
    }
}

impl Game for Solo {
    fn view(&self, _: Millis) -> View {
        let (board, size) = (self.board(), self.board().size());
        let goal = board.largest().doubled().max(size.usual_target());
        let own = SideView {
            is_own: true,
            pace: format!("move {}", grouped(self.position as u64)),
            progress: board.share_of(goal),
            hint: self.hint,
            status: Some(format!("best {}", grouped(self.best))),
            leads: self.position > 0 && self.runs[self.position].score == self.best,
            ..self.shown.view(format!("Next: {goal}"), board.is_stuck())
        };
        let title = format!("Practice{}{}", wording::size(size), if self.known_seed { " · known seed" } else { "" });
        let rules = ["There is no clock, and play goes on past 2048.", "The game is saved after every move."];
        let practice = SoloView { title, rules: rules.map(str::to_owned).into(), side: own };
        let screen = if self.has_left { Screen::Left } else { Screen::Solo(Box::new(practice)) };
        View { screen, alert: self.alert(), offers: self.offers(), facts: vec![] }
    }

    fn wake_at(&self, _: Millis) -> Option<Millis> {
        None
    }

    fn tick(&mut self, _: Millis) {}

    fn press(&mut self, _: Seat, dir: Dir, now: Millis) {
        self.is_asking = false;
        if self.play(dir) {
            self.go_to(self.position, now);
        } else {
            self.shown.bump(dir, now);
        }
    }

    fn act(&mut self, action: Action, now: Millis) {
        match (action, std::mem::take(&mut self.is_asking)) {
            (Action::Undo, false) => self.go_to(self.position.saturating_sub(1), now),
            (Action::Redo, false) => self.go_to((self.position + 1).min(self.runs.len() - 1), now),
            (Action::Restart, false) => self.is_asking = true,
            (Action::Leave, false) => self.has_left = true,
            (Action::Confirm, true) => {
                let seed = if self.known_seed { self.seed } else { self.seed.successor() };
                *self = Self::new(self.board().size(), seed, self.known_seed, self.best);
            }
            _ => {}
        }
    }

    fn save(&self, _: Millis) -> Option<String> {
        let moves = self.runs.iter().filter_map(|run| run.last).map(Dir::letter).collect();
        serde_json::to_string(&Saved {
            format: FORMAT,
            seed: self.seed,
            moves,
            position: self.position,
            best: self.best,
        })
        .ok()
    }
}
