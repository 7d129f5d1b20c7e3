//! Watching a replay.

mod analysis;
mod chart;

pub use analysis::{Analysis, Findings, Mistake};
pub use chart::{Chart, Mark, Split};

use crate::engine::Dir;
use crate::play::Game;
use crate::protocol::{Player, Token};
use crate::record::{Replay, ReplayFault, Trail};
use crate::rules::Seat;
use crate::view::wording::{self, Cast};
use crate::view::{Action, Help, Offer, RaceView, Scene, Screen, ShownBoard, Stage, Transport, View};
use crate::{Millis, Stopwatch};
use std::cmp::Reverse;

/// In quarters of the real speed.
const SPEEDS: [(u64, &str); 8] =
    [(1, "¼×"), (2, "½×"), (4, "1×"), (8, "2×"), (16, "4×"), (32, "8×"), (64, "16×"), (256, "64×")];
const REAL_SPEED: usize = 2;
const FRAME: Millis = 16;

/// Left and right step; up and down change the speed.
#[derive(Debug)]
pub struct Playback {
    replay: Replay,
    cast: Cast,
    trails: [Trail; 2],
    /// Both players' moves in order of time, each with how many moves both have made once it is played.
    timeline: Vec<(Millis, [u32; 2])>,
    /// How many of them have been played.
    position: usize,
    /// It goes by [`Playback::paced`] time.
    clock: Stopwatch,
    speed: usize,
    boards: [ShownBoard; 2],
    analysis: Option<Analysis>,
    /// The costliest first, each with its place in the timeline.
    marks: Vec<(usize, Mistake)>,
    /// The viewer's seat, if they played.
    viewer: Option<Seat>,
    /// False for a file, where there is no server to race it on and no need to save it.
    pub is_on_a_server: bool,
    has_left: bool,
}

impl Playback {
    pub fn new(replay: Replay, now: Millis) -> Result<Self, ReplayFault> {
        let trails = replay.trails()?;
        let mut moves: Vec<_> = Seat::BOTH
            .into_iter()
            .flat_map(|seat| trails[seat].moves.iter().map(move |timed| (timed.at_ms, seat)))
            .collect();
        moves.sort_by_key(|&(at, _)| at);
        let mut made = [0, 0];
        let timeline = moves.into_iter().map(|(at, seat)| {
            made[seat] += 1;
            (at.into(), made)
        });
        let mut clock = Stopwatch::default();
        clock.start(now);
        Ok(Self {
            cast: Cast::from(&replay),
            timeline: timeline.collect(),
            position: 0,
            clock,
            speed: REAL_SPEED,
            boards: trails.each_ref().map(|trail| ShownBoard::new(trail.runs[0])),
            analysis: None,
            marks: vec![],
            viewer: None,
            is_on_a_server: true,
            has_left: false,
            replay,
            trails,
        })
    }

    pub const fn replay(&self) -> &Replay {
        &self.replay
    }

    pub const fn trails(&self) -> &[Trail; 2] {
        &self.trails
    }

    pub fn seek(&mut self, clock: Millis, now: Millis) {
        let clock = clock.min(self.replay.elapsed_ms);
        self.go_to(self.timeline.partition_point(|&(at, _)| at <= clock), clock, now);
    }

    /// Tells it of a token that the viewer holds, which may be one of the players'.
    pub fn recognise(&mut self, token: &Token) {
        let is_theirs = |player: &Player| !player.ghost && Some(player.id) == token.player();
        let seat = Seat::BOTH.into_iter().find(|&seat| is_theirs(&self.replay.players[seat].player));
        self.viewer = self.viewer.or(seat);
    }

    /// A finished analysis opens on the viewer's worst move, or else on the worst of all.
    pub fn report(&mut self, analysis: Analysis, now: Millis) {
        if let Analysis::Done(found) = &analysis {
            let place = |mistake: &Mistake| {
                let position = self.timeline.partition_point(|(_, made)| made[mistake.seat] < mistake.number);
                (position < self.timeline.len() && mistake.number > 0).then_some((position, *mistake))
            };
            self.marks = found.mistakes.iter().filter_map(place).collect();
            self.marks.sort_by_key(|(_, mistake)| Reverse(mistake.cost));
            let own = self.marks.iter().position(|(_, mistake)| Some(mistake.seat) == self.viewer);
            self.show_mark(own.unwrap_or(0), now);
        }
        self.analysis = Some(analysis);
    }

    /// Pauses just before a marked move, counted as in [`Chart::marks`].
    pub fn show_mark(&mut self, index: usize, now: Millis) {
        if let Some(&(position, _)) = self.marks.get(index) {
            self.clock.stop(self.paced(now));
            self.go_to(position, self.timeline[position].0, now);
        }
    }

    fn shown_mark(&self) -> Option<usize> {
        self.marks.iter().position(|&(position, _)| position == self.position)
    }

    fn describe(&self, mistake: Mistake) -> String {
        let (Mistake { seat, number, better, .. }, severity) = (mistake, mistake.severity());
        let [played, better] = [self.trails[seat].moves[number as usize - 1].dir, better].map(wording::direction);
        format!("{severity}: {} went {played} at move {number}. The bot prefers {better}.", self.cast.names[seat])
    }

    fn go_to(&mut self, position: usize, clock: Millis, now: Millis) {
        self.position = position;
        self.clock.set(clock, self.paced(now));
        if self.is_at_end(now) {
            self.clock.stop(self.paced(now));
        }
        let made = position.checked_sub(1).map_or([0, 0], |last| self.timeline[last].1);
        for seat in Seat::BOTH {
            self.boards[seat].follow(self.trails[seat].runs[made[seat] as usize], now);
        }
    }

    fn step_to(&mut self, position: usize, now: Millis) {
        self.clock.stop(self.paced(now));
        match position.checked_sub(1).map(|last| self.timeline.get(last)) {
            None => self.go_to(0, 0, now),
            Some(Some(&(at, _))) => self.go_to(position, at, now),
            Some(None) => self.seek(Millis::MAX, now),
        }
    }

    fn is_at_end(&self, now: Millis) -> bool {
        self.position == self.timeline.len() && self.reading(now) == self.replay.elapsed_ms
    }

    /// The time, as it passes at the chosen speed.
    const fn paced(&self, now: Millis) -> Millis {
        now * SPEEDS[self.speed].0 / 4
    }

    fn reading(&self, now: Millis) -> Millis {
        self.clock.read(self.paced(now)).min(self.replay.elapsed_ms)
    }

    fn change_speed(&mut self, speed: usize, now: Millis) {
        let reading = self.reading(now);
        self.speed = speed.min(SPEEDS.len() - 1);
        self.clock.set(reading, self.paced(now));
    }

    fn offers(&self) -> Vec<Offer> {
        let play = Action::Play.offer(if self.clock.is_running() { "Pause" } else { "Play" });
        // Always one of the two, so that the offers after it keep their places.
        let analysis = match self.analysis {
            None | Some(Analysis::Failed) => Action::Analyse.offer("Analyse"),
            Some(_) => Action::NextMark.offer("Next mistake"),
        };
        let ghosts = [Action::RaceFirst, Action::RaceSecond].into_iter().zip(&self.cast.names);
        let ghosts = ghosts.map(|(action, name)| action.offer(&format!("Race {name}")));
        let from_server = ghosts.chain([Action::Save.offer("Save")]).filter(|_| self.is_on_a_server);
        [play, analysis].into_iter().chain(from_server).chain([Action::Leave.offer("Leave")]).collect()
    }
}

impl Game for Playback {
    fn view(&self, now: Millis) -> View {
        let (rules, clock, length) = (&self.replay.rules, self.reading(now), self.replay.elapsed_ms);
        let outcome = self.is_at_end(now).then(|| self.replay.outcome());
        let scene = Scene {
            rules,
            cast: &self.cast,
            boards: &self.boards,
            elapsed: clock,
            outcome,
            series: [0, 0],
            known_seed: self.replay.known_seed,
            statuses: [None, None],
        };
        let mut race = RaceView {
            title: format!("Replay · {}{}", wording::title(rules), wording::known(self.replay.known_seed)),
            clock: format!("{} / {}", wording::clock(clock), wording::clock(length)),
            hurry: false,
            transport: Some(Transport {
                position_ms: clock,
                length_ms: length,
                speed: SPEEDS[self.speed].1,
                mark: self.shown_mark(),
            }),
            ..scene.view(Stage::Playing, now)
        };
        let marked = self.shown_mark().map(|index| self.marks[index].1);
        for seat in Seat::BOTH {
            // At its own speed, whatever the viewer's.
            let recent = |time| self.trails[seat].moves.partition_point(|timed| Millis::from(timed.at_ms) <= time);
            race.sides[seat].pace =
                wording::pace((recent(clock) - recent(clock.saturating_sub(5000))) as u32, clock.min(5000));
            race.sides[seat].hint = marked.filter(|mistake| mistake.seat == seat).map(|mistake| mistake.better);
        }
        let alert = match (&self.analysis, marked) {
            (Some(Analysis::Percent(percent)), _) => Some(format!("Analysing… {percent}%")),
            (_, Some(mistake)) => Some(self.describe(mistake)),
            (Some(Analysis::Done(_)), _) if self.marks.is_empty() => Some("The bot finds no costly move.".to_owned()),
            _ => outcome.map(|_| wording::summary(&self.replay, &self.boards.each_ref().map(|shown| *shown.run()))),
        };
        let screen = if self.has_left { Screen::Left } else { Screen::Race(Box::new(race)) };
        View { alert, ..View::new(screen, self.offers(), Help::replay(wording::rules(rules, self.replay.known_seed))) }
    }

    fn wake_at(&self, now: Millis) -> Option<Millis> {
        self.clock.is_running().then_some(())?;
        let clock = self.reading(now);
        let next_move = self.timeline.get(self.position).map_or(self.replay.elapsed_ms, |&(at, _)| at);
        let wait = next_move.saturating_sub(clock).min(1000 - clock % 1000);
        Some(now + (wait * 4).div_ceil(SPEEDS[self.speed].0).max(FRAME))
    }

    fn tick(&mut self, now: Millis) {
        if self.clock.is_running() {
            self.seek(self.reading(now), now);
        }
    }

    fn pause(&mut self, now: Millis) {
        self.tick(now);
        self.clock.stop(self.paced(now));
    }

    fn press(&mut self, _: Seat, dir: Dir, now: Millis) {
        self.tick(now);
        match dir {
            Dir::Left => self.step_to(self.position.saturating_sub(1), now),
            Dir::Right => self.step_to(self.position + 1, now),
            Dir::Up => self.change_speed(self.speed + 1, now),
            Dir::Down => self.change_speed(self.speed.saturating_sub(1), now),
        }
    }

    fn act(&mut self, action: Action, now: Millis) {
        self.tick(now);
        match action {
            Action::Play if self.clock.is_running() => self.clock.stop(self.paced(now)),
            Action::Play => {
                if self.is_at_end(now) {
                    self.step_to(0, now);
                }
                self.clock.start(self.paced(now));
            }
            Action::NextMark => {
                let next = self.shown_mark().map(|index| index + 1).filter(|&next| next < self.marks.len());
                self.show_mark(next.unwrap_or(0), now);
            }
            Action::Leave => self.has_left = true,
            _ => {}
        }
    }
}
