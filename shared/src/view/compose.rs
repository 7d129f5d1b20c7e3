use super::wording::{self, Cast};
use super::{RaceView, ShownBoard, SideView, Stage};
use crate::Millis;
use crate::engine::Run;
use crate::rules::{Outcome, Rules, Seat, leader};

/// From here on a race's clock counts down instead of up.
const LAST_MINUTE: Millis = 60_000;
const HURRY: Millis = 10_000;

/// Two boards at one moment, wherever their moves come from.
pub struct Scene<'a> {
    pub rules: &'a Rules,
    pub cast: &'a Cast,
    pub boards: &'a [ShownBoard; 2],
    pub elapsed: Millis,
    pub outcome: Option<Outcome>,
    pub series: [u32; 2],
    pub known_seed: bool,
    /// What to say beside each name, such as that the player is away.
    pub statuses: [Option<String>; 2],
}

impl Scene<'_> {
    pub fn view(&self, stage: Stage, now: Millis) -> RaceView {
        let first = self.cast.own.unwrap_or(Seat::First);
        let order = [first, first.other()];
        let remaining = self.rules.time_limit().saturating_sub(self.elapsed);
        let running = self.outcome.is_none();
        let counts_down = running && (self.rules.target.is_none() || remaining <= LAST_MINUTE);
        RaceView {
            code: None,
            invitation: None,
            is_deserted: false,
            title: wording::title(self.rules) + wording::known(self.known_seed),
            sides: order.map(|seat| self.side(seat, now)),
            stage,
            clock: if counts_down {
                format!("{} left", wording::countdown(remaining))
            } else {
                wording::clock(self.elapsed)
            },
            hurry: running && remaining <= HURRY,
            lead: self.cast.lead(&self.runs()),
            series: (self.series != [0, 0])
                .then(|| format!("Series {}–{}", self.series[first], self.series[first.other()])),
            players_here: self.cast.own.into_iter().count(),
            transport: None,
        }
    }

    fn runs(&self) -> [Run; 2] {
        self.boards.each_ref().map(|shown| *shown.run())
    }

    fn side(&self, seat: Seat, now: Millis) -> SideView {
        let (shown, runs) = (&self.boards[seat], self.runs());
        let Run { board, score, moves, .. } = runs[seat];
        let stuck = board.is_stuck() && !self.rules.is_target(board.largest());
        let side = shown.view(self.cast.names[seat].clone(), stuck);
        let of_higher_score = || score as f32 / score.max(runs[seat.other()].score).max(1) as f32;
        let has_won = self.outcome.is_some_and(|outcome| outcome.winner == Some(seat));
        SideView {
            is_own: self.cast.own == Some(seat),
            pace: self.outcome.map_or_else(|| shown.pace(now, self.elapsed), |_| wording::pace(moves, self.elapsed)),
            progress: self.rules.target.map_or_else(of_higher_score, |target| board.share_of(target)),
            leads: self.outcome.map_or(leader(&runs), |outcome| outcome.winner) == Some(seat),
            status: stuck.then(|| "stuck".to_owned()).or_else(|| self.statuses[seat].clone()),
            banner: if has_won { Some("Winner") } else { side.banner },
            ..side
        }
    }
}
