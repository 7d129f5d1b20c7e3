//! One match, as a player or a spectator follows it.

use super::prediction::Prediction;
use crate::engine::{Dir, Run};
use crate::protocol::{Attendance, ClientMessage, MatchId, MatchInfo, Opponent, Over, Presence, RatingChange, State};
use crate::rules::{Caveat, Level, Outcome, Seat};
use crate::view::wording::Cast;
use crate::view::{Action, KeyGuard, ShownBoard};
use crate::{Millis, Stopwatch};

/// A reading of the clock that seems older than this means that the server's clock has stood still.
const LONGEST_DELAY: Millis = 2000;

#[derive(Clone, Copy, Debug)]
pub enum Phase {
    Countdown { until: Millis },
    Running,
    Paused,
    Over { outcome: Outcome, fair: bool, guard: KeyGuard },
}

#[derive(Debug)]
pub struct Race {
    pub info: MatchInfo,
    pub cast: Cast,
    pub phase: Phase,
    clock: Stopwatch,
    pub boards: [ShownBoard; 2],
    pub presence: Presence,
    pub presence_at: Millis,
    /// Resigning or leaving, until it is confirmed.
    pub question: Option<Action>,
    pub rating_changes: Option<[RatingChange; 2]>,
    pub caveats: Vec<Caveat>,
    pub is_room_gone: bool,
    /// How many positions the server says that the player has copied, and when that last grew.
    pub copied: Option<(u32, Millis)>,
    /// When the server's count of time without a move last began, as nearly as it can be known here.
    pub active_at: Millis,
    pub prediction: Prediction,
    /// Whether everything that the player did has been sent on this connection.
    in_step: bool,
    /// Since when the server has owed word of an input.
    waiting_since: Option<Millis>,
    /// The last input whose effect has been on screen.
    seen: u32,
    resigned: bool,
}

impl Race {
    pub fn new(info: MatchInfo, unsent: Option<&str>, now: Millis) -> Self {
        let blank = ShownBoard::new(Run::blank(info.rules.size));
        let mut race = Self {
            cast: Cast::new(&info.players, info.seat),
            phase: Phase::Countdown { until: now },
            clock: Stopwatch::default(),
            boards: [blank.clone(), blank],
            presence: Presence::default(),
            presence_at: now,
            question: None,
            rating_changes: None,
            caveats: Vec::new(),
            is_room_gone: false,
            copied: None,
            active_at: now,
            prediction: Prediction::new(&info.rules),
            in_step: false,
            waiting_since: None,
            seen: 0,
            resigned: false,
            info: info.clone(),
        };
        race.rejoin(info, now);
        unsent.and_then(|unsent| race.recover(unsent));
        race
    }

    /// The same match was announced again, on a new connection.
    pub fn rejoin(&mut self, info: MatchInfo, now: Millis) {
        match self.phase {
            Phase::Over { .. } => {}
            _ if info.paused => (self.phase, self.clock) = (Phase::Paused, Stopwatch::stopped_at(self.elapsed(now))),
            Phase::Running | Phase::Paused if info.starts_in_ms == 0 => {}
            _ => {
                (self.phase, self.clock) =
                    (Phase::Countdown { until: now.saturating_add(info.starts_in_ms) }, Stopwatch::default());
            }
        }
        let is_blank = |shown: &ShownBoard| shown.run().board.largest().is_empty();
        if let Some(position) = info.position.as_deref().filter(|_| self.boards.iter().any(is_blank)) {
            self.clock = Stopwatch::stopped_at(position.elapsed_ms);
            // A board that was recovered after a reload may be ahead of the server's.
            for (shown, run) in self.boards.iter_mut().zip(position.boards).filter(|(shown, _)| is_blank(shown)) {
                shown.follow(run, now);
            }
        }
        self.cast = Cast::new(&info.players, info.seat);
        // The first commitment is the one that the seed must match.
        self.info = MatchInfo { commitment: self.info.commitment, ..info };
        self.presence = Presence::default();
        self.in_step = false;
    }

    pub const fn fall_out_of_step(&mut self) {
        self.in_step = false;
    }

    /// What was known of the clock and of the others' absence is stale from here on.
    pub fn go_offline(&mut self, now: Millis) {
        self.clock.stop(now);
        self.fall_out_of_step();
        for seat in &mut self.presence.seats {
            if *seat != Attendance::Left {
                *seat = Attendance::Here;
            }
        }
    }

    pub const fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over { .. })
    }

    /// Whether the viewer has a board that leaving would forfeit.
    pub fn has_stake(&self) -> bool {
        !self.is_over() && self.info.seat.is_some() && !self.prediction.run().board.is_stuck()
    }

    /// The player's time without a move does not count meanwhile.
    pub fn is_awaiting_opponent(&self) -> bool {
        let opponent = self.info.seat.map(|seat| self.presence.seats[seat.other()]);
        matches!(opponent, Some(Attendance::Away { grace_ms: Some(_) }))
    }

    /// Whether the server knows that the player has nothing left to do here.
    pub fn is_done(&self) -> bool {
        self.info.seat.is_some() && (self.is_over() || self.in_step && !self.has_stake())
    }

    /// From when keys that cannot be shown are dropped. `patience` is a wait that is usual for the link.
    pub fn stalls_at(&self, patience: Millis) -> Option<Millis> {
        let is_blind = matches!(self.phase, Phase::Running) && !self.prediction.sees_ahead();
        self.waiting_since.filter(|_| is_blind).map(|since| since + patience)
    }

    /// The latest moves, if the server may lack some.
    pub fn unsent(&self, patience: Millis, now: Millis) -> Option<String> {
        let is_overdue = self.waiting_since.is_some_and(|since| since + patience <= now);
        let seat = self.info.seat.filter(|_| self.seen > 0 && (!self.in_step || is_overdue))?;
        serde_json::to_string(&(self.info.id, self.prediction.latest(), self.boards[seat].run())).ok()
    }

    /// The server has refused it.
    pub fn withdraw_offer(&mut self) {
        if let Some(seat) = self.info.seat {
            self.presence.seats[seat] = Attendance::Here;
        }
    }

    pub fn on_presence(&mut self, presence: Presence, now: Millis) {
        if self.is_awaiting_opponent() {
            self.active_at = now;
        }
        (self.presence, self.presence_at) = (presence, now);
    }

    pub fn elapsed(&self, now: Millis) -> Millis {
        self.clock.read(now).min(self.info.rules.time_limit())
    }

    /// Takes a position from the server, and returns what the server lacks.
    pub fn on_state(&mut self, state: &State, now: Millis) -> Vec<ClientMessage> {
        if self.is_over() {
            return Vec::new();
        }
        let resumed = !std::mem::replace(&mut self.in_step, true);
        // The least delayed reading is the truest, and keeps the clock from stuttering.
        let has_server_stalled = state.elapsed_ms.saturating_add(LONGEST_DELAY) < self.elapsed(now);
        let elapsed =
            if resumed || has_server_stalled { state.elapsed_ms } else { state.elapsed_ms.max(self.elapsed(now)) };
        (self.phase, self.clock) = (Phase::Running, Stopwatch::stopped_at(elapsed));
        self.clock.start(now);
        if state.copied > self.copied.map(|(count, _)| count) {
            self.copied = state.copied.map(|count| (count, now));
        }
        let mut runs = state.boards;
        let mut missing = Vec::new();
        if let Some(seat) = self.info.seat {
            if resumed {
                // What was never seen, and never reached the server, is not played now.
                self.seen = if self.prediction.leads_to(&runs[seat], &self.info.rules) { self.seen } else { 0 };
                self.prediction.forget_after(self.seen.max(runs[seat].seq));
            }
            if self.prediction.confirmed_seq() != runs[seat].seq || resumed {
                self.waiting_since = (self.prediction.last_seq() > runs[seat].seq).then_some(now);
            }
            self.prediction.rebase(runs[seat], state.draws.as_deref().unwrap_or_default(), &self.info.rules);
            if resumed {
                missing.extend(self.prediction.after(runs[seat].seq));
                missing.extend(self.resigned.then_some(ClientMessage::Resign));
            }
            if resumed || self.prediction.run().moves > self.boards[seat].run().moves {
                self.active_at = now;
            }
            runs[seat] = self.own_run(seat);
            self.seen = self.seen.max(runs[seat].seq);
        }
        self.show(runs, now);
        missing
    }

    pub fn on_over(&mut self, over: &Over, now: Millis) {
        (self.info.series, self.rating_changes, self.caveats) = (over.series, over.ratings, over.caveats.clone());
        if self.is_over() {
            return;
        }
        self.phase = Phase::Over {
            outcome: Outcome { winner: over.winner, reason: over.reason, elapsed_ms: over.elapsed_ms },
            fair: over.seed.commitment() == self.info.commitment && self.prediction.draws_match(&over.seed),
            guard: KeyGuard::raise(now),
        };
        (self.question, self.clock) = (None, Stopwatch::stopped_at(over.elapsed_ms));
        self.show(over.boards, now);
    }

    /// Applies a key at once, and returns the message to send for it now.
    pub fn press(&mut self, dir: Dir, patience: Millis, now: Millis) -> Option<ClientMessage> {
        self.question = None;
        if let Phase::Over { guard, .. } = &mut self.phase {
            guard.note_move_key(now);
        }
        let (Phase::Running, Some(seat)) = (self.phase, self.info.seat) else { return None };
        // Keys that cannot be shown would pile up unseen, and wreck the board when the link returns.
        let is_cut_off = !self.in_step || self.stalls_at(patience).is_some_and(|at| at <= now);
        if is_cut_off && !self.prediction.sees_ahead() {
            return None;
        }
        let before = *self.prediction.run();
        if before.board.is_stuck() {
            self.boards[seat].bump(dir, now);
            return None;
        }
        let message = self.prediction.press(dir, &self.info.rules);
        let after = *self.prediction.run();
        let shown = self.own_run(seat);
        (self.seen, self.waiting_since) = (self.seen.max(shown.seq), self.waiting_since.or(Some(now)));
        self.boards[seat].follow(shown, now);
        if after.moves > before.moves {
            self.active_at = now;
        } else if after.seq > before.seq {
            self.boards[seat].bump(dir, now);
        }
        self.in_step.then_some(message)
    }

    /// Remembered until the match is over, in case the message is lost with the link.
    pub const fn resign(&mut self) -> ClientMessage {
        self.resigned = true;
        ClientMessage::Resign
    }

    /// The level that `action` leads to, against a bot.
    pub fn next_level(&self, action: Action) -> Option<Level> {
        let Some(Opponent::Bot { bot }) = self.info.opponent else { return None };
        if action == Action::Harder { bot.harder() } else { bot.easier() }
    }

    /// From here on it is as if the window had only lost its connection.
    fn recover(&mut self, unsent: &str) -> Option<()> {
        let (id, prediction, shown): (MatchId, Prediction, Run) = serde_json::from_str(unsent).ok()?;
        let own = &mut self.boards[self.info.seat?];
        (id == self.info.id && shown.seq >= own.run().seq).then(|| {
            (*own, self.prediction, self.seen) = (ShownBoard::new(shown), prediction, shown.seq);
        })
    }

    /// With no lookahead, moves that a restarted server lost cannot be predicted again. They stay on screen while
    /// it catches up.
    fn own_run(&self, seat: Seat) -> Run {
        let (shown, predicted) = (*self.boards[seat].run(), *self.prediction.run());
        if self.prediction.has_unapplied() && predicted.moves < shown.moves { shown } else { predicted }
    }

    fn show(&mut self, runs: [Run; 2], now: Millis) {
        for (shown, run) in self.boards.iter_mut().zip(runs) {
            shown.follow(run, now);
        }
    }
}
