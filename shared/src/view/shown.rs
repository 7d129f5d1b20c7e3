use super::{Change, SideView, wording};
use crate::Millis;
use crate::engine::{Dir, Run, Step};
use std::collections::VecDeque;

/// The span over which moves a second are counted.
const PACE_WINDOW: Millis = 3000;

/// A board as it stands on screen, and how it got there.
#[derive(Clone, Debug)]
pub struct ShownBoard {
    run: Run,
    change: Option<Change>,
    serial: u32,
    /// When moves arrived, and how many at once.
    recent: VecDeque<(Millis, u32)>,
}

impl ShownBoard {
    pub const fn new(run: Run) -> Self {
        Self { run, change: None, serial: 0, recent: VecDeque::new() }
    }

    pub const fn run(&self) -> &Run {
        &self.run
    }

    /// What is true of the board whoever it is played against.
    pub fn view(&self, name: String, stuck: bool) -> SideView {
        let Run { board, score, moves, .. } = self.run;
        SideView {
            name,
            is_own: false,
            board,
            score,
            score_text: wording::grouped(score),
            moves,
            pace: String::new(),
            progress: 0.0,
            leads: false,
            stuck,
            status: None,
            banner: stuck.then_some("Game over"),
            narration: self.change.as_ref().map(|change| wording::narration(change, &self.run)).unwrap_or_default(),
            hint: None,
            change: self.change.clone(),
        }
    }

    /// Shows `run`: as a move if it is one ahead, and otherwise as a jump.
    pub fn follow(&mut self, run: Run, now: Millis) {
        let before = std::mem::replace(&mut self.run, run);
        if (before.board, before.moves) == (run.board, run.moves) {
            return;
        }
        self.change = None;
        if let Some((dir, step)) = step_between(before, &run) {
            self.animate(dir, Some(step), now);
        }
        // Moves made before this board was first seen say nothing of its pace.
        if !before.board.largest().is_empty() {
            self.recent.retain(|&(at, _)| at + PACE_WINDOW > now);
            self.recent.push_back((now, run.moves.saturating_sub(before.moves)));
        }
    }

    /// Cues an idle move.
    pub fn bump(&mut self, dir: Dir, now: Millis) {
        self.animate(dir, None, now);
    }

    pub fn pace(&self, now: Millis, elapsed: Millis) -> String {
        let recent = self.recent.iter().filter(|&&(at, _)| at + PACE_WINDOW > now);
        let moves = recent.fold(0, |sum, &(_, count)| count.saturating_add(sum));
        wording::pace(moves, elapsed.min(PACE_WINDOW))
    }

    fn animate(&mut self, dir: Dir, step: Option<Step>, at: Millis) {
        self.serial += 1;
        self.change = Some(Change { serial: self.serial, at, dir, step });
    }
}

fn step_between(mut before: Run, after: &Run) -> Option<(Dir, Step)> {
    let dir = after.last.filter(|_| after.moves.checked_sub(before.moves) == Some(1))?;
    let mut step = before.board.slide(dir)?;
    let spawned = before.board.tiles().iter().zip(after.board.tiles()).position(|(slid, shown)| slid != shown)?;
    step.spawned = Some(spawned as u8);
    Some((dir, step))
}
