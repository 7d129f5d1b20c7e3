//! Practice: one board, with undo and hints, for as long as it lasts.

use crate::Millis;
use crate::engine::{Board, Dir, Playthrough, Run, Seed, Size, TimedMove};
use crate::play::Game;
use crate::rules::Seat;
use crate::view::wording::{self, grouped};
use crate::view::{Action, Help, Offer, Screen, ShownBoard, SideView, SoloView, View};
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
    player: Playthrough,
    /// The board before each move.
    earlier: Vec<Run>,
    /// The moves that can be redone, the next one last.
    undone: Vec<Dir>,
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
            for letter in saved.moves.chars() {
                solo.play(Dir::from_letter(letter)?).then_some(())?;
            }
            (saved.position..solo.earlier.len()).for_each(|_| solo.undo());
            (solo.earlier.len() == saved.position).then(|| Self { shown: ShownBoard::new(solo.player.run), ..solo })
        });
        resumed.unwrap_or_else(|| Self::new(size, chosen.unwrap_or(random), chosen.is_some(), best))
    }

    pub const fn board(&self) -> Board {
        self.player.run.board
    }

    /// Shows the bot's choice for `board`, unless the player has moved on meanwhile.
    pub fn show_hint(&mut self, board: &Board, dir: Option<Dir>) {
        if *board == self.board() {
            self.hint = dir;
        }
    }

    fn new(size: Size, seed: Seed, known_seed: bool, best: u64) -> Self {
        let player = Playthrough::new(size, &seed);
        let (shown, earlier, undone) = (ShownBoard::new(player.run), Vec::new(), Vec::new());
        Self { seed, known_seed, player, earlier, undone, shown, best, hint: None, is_asking: false, has_left: false }
    }

    fn play(&mut self, dir: Dir) -> bool {
        let before = self.player.run;
        let effective = self.player.play(TimedMove { dir, at_ms: 0 });
        self.earlier.extend(effective.then_some(before));
        self.best = self.best.max(self.player.run.score);
        effective
    }

    fn undo(&mut self) {
        if let Some(earlier) = self.earlier.pop() {
            self.undone.extend(self.player.run.last);
            self.player.rewind(earlier);
        }
    }

    fn show(&mut self, now: Millis) {
        self.hint = None;
        self.shown.follow(self.player.run, now);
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
        let is_new = self.earlier.last().is_some_and(|before| before.board.largest() < largest);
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
            pace: format!("move {}", grouped(self.player.run.moves.into())),
            progress: board.share_of(goal),
            hint: self.hint,
            status: Some(format!("best {}", grouped(self.best))),
            leads: !self.earlier.is_empty() && self.player.run.score == self.best,
            ..self.shown.view(format!("Next: {goal}"), board.is_stuck())
        };
        let title = format!("Practice{}{}", wording::size(size), wording::known(self.known_seed));
        let rules = ["There is no clock, and play goes on past 2048.", "The game is saved after every move."];
        let practice = SoloView { title, side: own };
        let screen = if self.has_left { Screen::Left } else { Screen::Solo(Box::new(practice)) };
        View {
            alert: self.alert(),
            ..View::new(screen, self.offers(), Help::one_board(rules.map(str::to_owned).into()))
        }
    }

    fn press(&mut self, _: Seat, dir: Dir, now: Millis) {
        self.is_asking = false;
        if self.play(dir) {
            self.undone.clear();
            self.show(now);
        } else {
            self.shown.bump(dir, now);
        }
    }

    fn act(&mut self, action: Action, now: Millis) {
        match (action, std::mem::take(&mut self.is_asking)) {
            (Action::Undo, false) => {
                self.undo();
                self.show(now);
            }
            (Action::Redo, false) => {
                self.undone.pop().map(|dir| self.play(dir));
                self.show(now);
            }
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
        let made = self.player.log().iter().map(|timed| timed.dir);
        let moves = made.chain(self.undone.iter().rev().copied()).map(Dir::letter).collect();
        let saved = Saved { format: FORMAT, seed: self.seed, moves, position: self.earlier.len(), best: self.best };
        serde_json::to_string(&saved).ok()
    }
}
