//! Two players on one device, with no server.

use crate::engine::{Dir, Seed};
use crate::play::Game;
use crate::record::Progress;
use crate::rules::{Outcome, Referee, Rules, Seat};
use crate::view::wording::Cast;
use crate::view::{Action, Help, KeyGuard, Offer, RaceView, Scene, Screen, ShownBoard, Stage, View, wording};
use crate::{Millis, Stopwatch};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

/// Its JSON is what devices store.
#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    rules: Rules,
    seed: Seed,
    known_seed: bool,
    series: [u32; 2],
    progress: Progress,
    outcome: Option<Outcome>,
}

/// The clock starts with the first key, and again with the first key after a pause, a question or a restore.
///
/// ```
/// use race2048_shared::{engine::Dir, play::Duel, play::Game, rules::Seat, engine::Seed};
///
/// let mut duel = Duel::open(None, None, Some("docs"), Seed([0; 32]));
/// duel.press(Seat::Second, Dir::Left, 0);
/// let restored = Duel::open(duel.save(0).as_deref(), None, Some("docs"), Seed([0; 32]));
/// assert_eq!(restored.save(0), duel.save(0));
/// ```
#[derive(Debug)]
pub struct Duel {
    referee: Referee,
    known_seed: bool,
    series: [u32; 2],
    boards: [ShownBoard; 2],
    clock: Stopwatch,
    guard: Option<KeyGuard>,
    question: Option<Action>,
    has_left: bool,
}

impl Duel {
    /// Resumes `saved` if it is sound and fits the request, and otherwise starts a duel on the text's seed or on
    /// `random`. A finished duel opens on its result.
    pub fn open(saved: Option<&str>, rules: Option<Rules>, seed_text: Option<&str>, random: Seed) -> Self {
        let chosen = seed_text.map(Seed::from_text);
        let old = saved.and_then(Self::restore).filter(|old| chosen == old.known_seed.then(|| *old.referee.seed()));
        let rules = rules.or(old.as_ref().map(Self::rules)).unwrap_or_default();
        old.filter(|old| old.rules() == rules)
            .unwrap_or_else(|| Self::new(Referee::new(rules, chosen.unwrap_or(random)), chosen.is_some(), [0, 0]))
    }

    pub const fn rules(&self) -> Rules {
        *self.referee.rules()
    }

    /// What starting a duel on `rules` and the same seed would do to this one, if it has anything to lose.
    pub fn warning(&self, rules: Rules) -> Option<String> {
        let is_kept = rules == self.rules();
        let (what, [first, second]) = if self.is_under_way() {
            ("duel", self.referee.runs().map(|run| run.score))
        } else if self.series == [0, 0] {
            return None;
        } else {
            ("series", self.series.map(u64::from))
        };
        Some(format!(
            "Starting {} the {what} that is under way{}: {}, {} to {}.",
            if is_kept { "resumes" } else { "replaces" },
            if self.known_seed { " on this seed" } else { "" },
            wording::title(&self.rules()),
            wording::grouped(first),
            wording::grouped(second)
        ))
    }

    fn is_under_way(&self) -> bool {
        self.referee.outcome().is_none() && self.referee.runs().iter().any(|run| run.moves > 0)
    }

    fn new(referee: Referee, known_seed: bool, series: [u32; 2]) -> Self {
        let boards = referee.runs().map(ShownBoard::new);
        Self {
            referee,
            known_seed,
            series,
            boards,
            clock: Stopwatch::default(),
            guard: None,
            question: None,
            has_left: false,
        }
    }

    fn restore(text: &str) -> Option<Self> {
        let saved = serde_json::from_str::<Saved>(text).ok().filter(|saved| saved.format == FORMAT)?;
        let referee = saved.progress.restore(saved.rules, saved.seed, saved.outcome)?;
        Some(Self {
            clock: Stopwatch::stopped_at(saved.progress.elapsed_ms),
            ..Self::new(referee, saved.known_seed, saved.series)
        })
    }

    /// Stops the clock if the match has just ended.
    fn notice_ending(&mut self, now: Millis) {
        if let Some(outcome) = self.referee.outcome() {
            self.clock = Stopwatch::stopped_at(outcome.elapsed_ms);
            (self.guard, self.question) = (Some(KeyGuard::raise(now)), None);
            if let Some(winner) = outcome.winner {
                self.series[winner] = self.series[winner].saturating_add(1);
            }
        }
    }

    fn offers(&self, now: Millis) -> Vec<Offer> {
        let leave = Action::Leave.offer("Leave");
        match (self.referee.outcome(), self.question) {
            _ if self.guard.is_some_and(|guard| guard.lifts_at(now).is_some()) => vec![],
            (Some(_), _) => vec![Action::Rematch.offer("Rematch"), leave],
            (None, Some(Action::Leave)) => vec![Action::Confirm.offer("Yes, leave"), Action::Cancel.offer("Stay")],
            (None, Some(_)) => vec![Action::Confirm.offer("Yes, restart"), Action::Cancel.offer("Keep playing")],
            (None, None) => vec![Action::Restart.offer("Restart"), leave],
        }
    }

    fn start_again(&mut self) {
        let seed = if self.known_seed { *self.referee.seed() } else { self.referee.seed().successor() };
        *self = Self::new(Referee::new(self.rules(), seed), self.known_seed, self.series);
    }
}

impl Game for Duel {
    fn view(&self, now: Millis) -> View {
        let cast = Cast { names: ["Player 1".to_owned(), "Player 2".to_owned()], own: None, ghost: None };
        let (rules, runs, outcome) = (self.referee.rules(), &self.referee.runs(), self.referee.outcome());
        let scene = Scene {
            rules,
            cast: &cast,
            boards: &self.boards,
            elapsed: self.clock.read(now),
            outcome,
            series: self.series,
            known_seed: self.known_seed,
            statuses: [None, None],
        };
        let stage = outcome.map_or(Stage::Playing, |outcome| Stage::Over(cast.result(rules, runs, outcome)));
        let race = RaceView { players_here: 2, ..scene.view(stage, now) };
        let alert = match self.question {
            Some(Action::Leave) => Some("Leave? The duel is saved.".to_owned()),
            Some(_) => Some("Throw this duel away and start again?".to_owned()),
            None if outcome.is_some() => None,
            None if self.is_under_way() && !self.clock.is_running() => Some("Paused until the next move.".to_owned()),
            None => cast.chase(runs),
        };
        let screen = if self.has_left { Screen::Left } else { Screen::Race(Box::new(race)) };
        View { alert, ..View::new(screen, self.offers(now), Help::two_boards(wording::rules(rules, self.known_seed))) }
    }

    fn wake_at(&self, now: Millis) -> Option<Millis> {
        let next_second = self.clock.is_running().then(|| now + 1000 - self.clock.read(now) % 1000);
        next_second.or_else(|| self.guard?.lifts_at(now))
    }

    fn tick(&mut self, now: Millis) {
        if self.clock.is_running() {
            self.referee.check_time(self.clock.read(now));
            self.notice_ending(now);
        }
    }

    fn pause(&mut self, now: Millis) {
        self.tick(now);
        self.clock.stop(now);
    }

    fn press(&mut self, side: Seat, dir: Dir, now: Millis) {
        self.question = None;
        if let Some(guard) = &mut self.guard {
            guard.note_move_key(now);
        }
        if self.referee.outcome().is_some() {
            return;
        }
        self.clock.start(now);
        if self.referee.input(side, dir, self.clock.read(now)) {
            self.boards[side].follow(*self.referee.run(side), now);
        } else {
            self.boards[side].bump(dir, now);
        }
        self.notice_ending(now);
    }

    fn act(&mut self, action: Action, now: Millis) {
        self.tick(now);
        let offered = self.offers(now).iter().any(|offer| offer.action == action);
        if let Some(guard) = &mut self.guard {
            guard.note_action_key(now);
        }
        match (action, self.question) {
            _ if !offered => {}
            (Action::Leave | Action::Restart, _) if self.referee.outcome().is_none() => {
                self.clock.stop(now);
                self.question = Some(action);
            }
            (Action::Leave, _) | (Action::Confirm, Some(Action::Leave)) => self.has_left = true,
            (Action::Rematch | Action::Confirm, _) => self.start_again(),
            _ => self.question = None,
        }
    }

    fn save(&self, now: Millis) -> Option<String> {
        let saved = Saved {
            format: FORMAT,
            rules: self.rules(),
            seed: *self.referee.seed(),
            known_seed: self.known_seed,
            series: self.series,
            progress: Progress::since([0, 0], &self.referee, self.clock.read(now)),
            outcome: self.referee.outcome(),
        };
        serde_json::to_string(&saved).ok()
    }
}
