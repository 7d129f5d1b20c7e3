//! What the screen says about a match.

use super::race::{Phase, Race};
use crate::Millis;
use crate::engine::Run;
use crate::protocol::{Attendance, RoomCode};
use crate::rules::{COPY_LIMIT, FIRST_MOVE_LIMIT, IDLE_LIMIT, OnDeadlock, Outcome, Preset, Seat};
use crate::view::{Action, Offer, RaceView, ResultView, Scene, Stage, wording};

/// How long before a forfeit for not moving the player is warned.
const WARNING: Millis = 20_000;
const SLOW_START: Millis = 5000;
/// How long the warning against copying stays after the last copied position.
const COPY_WARNING_TIME: Millis = 8000;

impl Race {
    pub fn view(&self, now: Millis) -> RaceView {
        let (stage, outcome) = match self.phase {
            Phase::Countdown { until } => {
                (Stage::Countdown { seconds: until.saturating_sub(now).div_ceil(1000).max(1) }, None)
            }
            Phase::Running => (Stage::Playing, None),
            Phase::Paused => (Stage::Paused, None),
            Phase::Over { outcome, fair, .. } => (Stage::Over(self.result(outcome, fair)), Some(outcome)),
        };
        let scene = Scene {
            rules: &self.info.rules,
            cast: &self.cast,
            boards: &self.boards,
            elapsed: self.elapsed(now),
            outcome,
            series: self.info.series,
            known_seed: self.info.known_seed,
            statuses: Seat::BOTH.map(|seat| self.status(seat, now)),
        };
        let view = scene.view(stage, now);
        let stakes = match self.info.preset {
            _ if self.info.rated => " · rated",
            preset if preset.is_some_and(Preset::is_rated) => " · unrated",
            _ => "",
        };
        let is_deserted =
            !self.presence.seats.iter().any(|seat| matches!(seat, Attendance::Here | Attendance::WantsRematch));
        let invitation = self.is_open_again().then_some(self.info.code);
        RaceView { code: Some(self.watch_code()), invitation, is_deserted, title: view.title + stakes, ..view }
    }

    pub fn watch_code(&self) -> RoomCode {
        self.info.watch_code.unwrap_or(self.info.code)
    }

    /// When the view next changes with no event.
    pub fn changes_at(&self, now: Millis) -> Option<Millis> {
        match self.phase {
            Phase::Countdown { until } => (until > now).then(|| now + (until - now - 1) % 1000 + 1),
            Phase::Running => Some(now + 1000 - self.elapsed(now) % 1000),
            Phase::Paused => Some(now + 1000 - (now - self.presence_at) % 1000),
            Phase::Over { guard, .. } => guard.lifts_at(now),
        }
    }

    pub fn offers(&self, online: bool, now: Millis) -> Vec<Offer> {
        let offer = Action::offer;
        let leave = offer(Action::Leave, "Leave");
        let next =
            self.info.preset.filter(|_| online && self.is_done()).map(|_| offer(Action::NextOpponent, "Next opponent"));
        match (self.phase, self.question) {
            (Phase::Over { guard, .. }, _) if self.info.seat.is_some() && guard.lifts_at(now).is_some() => vec![],
            (Phase::Over { .. }, _) if online => {
                // Only one is the main offer.
                let after = self
                    .offers_after()
                    .into_iter()
                    .map(|offer| Offer { is_main: offer.is_main && next.is_none(), ..offer });
                next.clone().into_iter().chain(after).chain([leave]).collect()
            }
            (_, Some(Action::Resign)) => {
                vec![offer(Action::Confirm, "Yes, resign"), offer(Action::Cancel, "Keep playing")]
            }
            (_, Some(_)) => vec![offer(Action::Confirm, "Yes, leave"), offer(Action::Cancel, "Stay")],
            (_, None) if online && self.has_stake() => vec![offer(Action::Resign, "Resign"), leave],
            (_, None) => next.into_iter().chain([leave]).collect(),
        }
    }

    fn offers_after(&self) -> Vec<Offer> {
        let replay = Action::WatchReplay.offer("Replay");
        let Some(own) = self.info.seat else { return vec![replay] };
        let rematch = match (self.presence.seats[own], self.presence.seats[own.other()]) {
            (Attendance::Here, Attendance::Here) if self.info.rated => Some(Action::Rematch.offer("Unrated rematch")),
            (Attendance::Here, Attendance::Here) => Some(Action::Rematch.offer("Rematch")),
            (Attendance::Here, Attendance::WantsRematch) => Some(Action::Rematch.offer("Accept rematch")),
            _ => None,
        };
        let levels = [Action::Harder.offer("Harder"), Action::Easier.offer("Easier")];
        let levels = levels.into_iter().filter(|offer| self.next_level(offer.action).is_some());
        rematch.into_iter().chain(levels).chain([replay]).collect()
    }

    pub fn question_text(&self) -> Option<&'static str> {
        Some(match self.question? {
            Action::Resign => "Resign this match?",
            _ if self.has_stake() => "Leave and give up this match?",
            _ => "Leave before the result? Your score stands.",
        })
    }

    pub fn alert(&self, now: Millis) -> Option<String> {
        if self.is_over() {
            return None;
        }
        let absent = Seat::BOTH.into_iter().find_map(|seat| {
            let left = wording::countdown(self.grace_left(seat, now)?);
            Some(format!("{} is away: {left} to come back.", self.cast.names[seat]))
        });
        if let Phase::Paused = self.phase {
            return Some(format!("Paused after a server restart. {}", absent.unwrap_or_default()));
        }
        let chase = || self.cast.chase(&self.runs()).filter(|_| self.info.rules.on_deadlock == OnDeadlock::Chase);
        let absent = absent.map(|absent| absent + " The clock runs on.");
        self.first_move_notice(now)
            .or_else(|| self.idle_warning(now))
            .or(absent)
            .or_else(|| self.copy_warning(now))
            .or_else(chase)
            .or_else(|| self.recording_notice())
    }

    fn runs(&self) -> [Run; 2] {
        self.boards.each_ref().map(|shown| *shown.run())
    }

    fn idle_warning(&self, now: Millis) -> Option<String> {
        if !self.has_stake() || !matches!(self.phase, Phase::Running) {
            return None;
        }
        let left = IDLE_LIMIT.saturating_sub(now - self.active_at);
        let is_near = left <= WARNING && !self.is_awaiting_opponent();
        let fate = if self.prediction.last_seq() == 0 { "the match is called off" } else { "you forfeit" };
        is_near.then(|| format!("Move within {} s, or {fate}.", left.div_ceil(1000)))
    }

    fn recording_notice(&self) -> Option<String> {
        let score = wording::grouped(self.runs()[Seat::Second].score);
        self.presence.recording_ended.then(|| format!("The recording has ended, at {score}."))
    }

    /// Whoever faces a player who never moves should know that waiting is free, and resigning is not.
    fn first_move_notice(&self, now: Millis) -> Option<String> {
        let own = self.info.seat.filter(|_| self.info.rated && matches!(self.phase, Phase::Running))?;
        let (runs, left) = (self.runs(), FIRST_MOVE_LIMIT.saturating_sub(self.elapsed(now)));
        let seconds = left.div_ceil(1000);
        if runs[own].moves == 0 && left <= WARNING {
            Some(format!("Move within {seconds} s, or the match is called off."))
        } else if runs[own.other()].moves == 0 && self.elapsed(now) >= SLOW_START {
            Some(format!("Unless your opponent moves, this is called off in {seconds} s."))
        } else {
            None
        }
    }

    fn copy_warning(&self, now: Millis) -> Option<String> {
        let (count, _) = self.copied.filter(|&(_, at)| now < at + COPY_WARNING_TIME)?;
        Some(if count < COPY_LIMIT {
            format!("You have copied {count} positions. At {COPY_LIMIT}, a win earns nothing.")
        } else {
            format!("You have copied {count} positions, so a win will earn nothing.")
        })
    }

    fn grace_left(&self, seat: Seat, now: Millis) -> Option<Millis> {
        let Attendance::Away { grace_ms } = self.presence.seats[seat] else { return None };
        grace_ms.filter(|_| !self.is_over()).map(|grace| grace.saturating_sub(now - self.presence_at))
    }

    fn status(&self, seat: Seat, now: Millis) -> Option<String> {
        match (self.presence.seats[seat], self.grace_left(seat, now)) {
            (_, Some(left)) => Some(format!("away {}", wording::countdown(left))),
            (Attendance::Away { .. }, None) => Some("away".to_owned()),
            (Attendance::Left, _) => Some("left".to_owned()),
            (Attendance::Here | Attendance::WantsRematch, _) => {
                self.info.ratings.filter(|_| !self.is_over()).map(|ratings| wording::rating(ratings[seat]))
            }
        }
    }

    fn result(&self, outcome: Outcome, fair: bool) -> ResultView {
        let fairness = if fair {
            format!("Fair tiles: the seed matches its commitment {:.8}.", self.info.commitment.to_string())
        } else {
            "The seed does NOT match what the server promised. Do not trust this result.".to_owned()
        };
        ResultView {
            fair,
            fairness: Some(fairness),
            replay: Some(self.info.id),
            ratings: self.rating_changes.map(|changes| self.cast.rating_changes(changes)),
            caveats: self.caveats.iter().filter_map(|&caveat| self.cast.caveat(caveat)).collect(),
            rematch: self.rematch_status(),
            ..self.cast.result(&self.info.rules, &self.runs(), outcome)
        }
    }

    fn is_open_again(&self) -> bool {
        let has_rival_left = self.info.seat.is_some_and(|own| self.presence.seats[own.other()] == Attendance::Left);
        has_rival_left && self.is_over() && self.info.preset.is_none() && !self.is_room_gone
    }

    fn rematch_status(&self) -> Option<String> {
        let has_offered = self.info.seat.is_some_and(|own| self.presence.seats[own] == Attendance::WantsRematch);
        let rematch = if self.info.rated { "an unrated rematch" } else { "a rematch" };
        Seat::BOTH.into_iter().find_map(|seat| {
            let (name, rival) = (&self.cast.names[seat], &self.cast.names[seat.other()]);
            match (self.presence.seats[seat], self.info.seat == Some(seat)) {
                (Attendance::WantsRematch, true) => Some(format!("Rematch offered. Waiting for {rival}.")),
                (Attendance::WantsRematch, false) if has_offered => None,
                (Attendance::WantsRematch, false) => Some(format!("{name} wants {rematch}.")),
                (Attendance::Away { .. }, false) => Some(format!("{name} is away.")),
                (Attendance::Left, false) if self.is_open_again() => {
                    Some(format!("{name} has left. The link can seat someone else."))
                }
                (Attendance::Left, false) => Some(format!("{name} has left.")),
                _ => None,
            }
        })
    }
}
