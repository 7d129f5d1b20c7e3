//! What a room says of itself.

use super::current_match::{Match, Phase};
use super::seating::Status;
use super::{Lifecycle, Room, To};
use race2048_shared::Millis;
use race2048_shared::protocol::{
    Attendance, HeldSeat, HeldStage, LiveMatch, MatchInfo, Over, PlayerId, Position, Presence, RoomInfo, ServerMessage,
    State,
};
use race2048_shared::rules::{COPY_WARNING, Seat};

impl Room {
    /// What holding `seat` binds its player to.
    pub fn held(&self, seat: Seat) -> Option<HeldSeat> {
        let stage = match &self.current {
            None => HeldStage::Waiting,
            Some(current) if current.referee.can_move(seat) => HeldStage::Playing,
            Some(_) => HeldStage::Done,
        };
        (!self.is_closed()).then_some(HeldSeat {
            code: self.setup.code,
            rules: self.setup.rules,
            opponent: self.setup.opponent,
            stage,
            known_seed: self.setup.seed.is_some(),
        })
    }

    /// The room's entry in the public list. A private room has none.
    pub fn listing(&self, now: Millis) -> Option<LiveMatch> {
        let preset = self.setup.preset?;
        let current = self.current.as_ref().filter(|current| current.announced && current.is_live())?;
        Some(LiveMatch {
            id: current.terms.id,
            code: self.setup.code,
            preset,
            players: current.terms.players.clone(),
            scores: current.referee.runs().map(|run| run.score),
            elapsed_ms: current.clock.read(now),
            watching: self.watching,
            deserted: !self.has_player_present(),
        })
    }

    /// The room as an invitation shows it to `asker`. Whoever would give way to them is left out.
    pub fn invitation(&self, asker: Option<PlayerId>, now: Millis) -> RoomInfo {
        let own = self.holders().find(|&(holder, _)| Some(holder) == asker).map(|(_, seat)| seat);
        let staying = Seat::BOTH.into_iter().filter(|&seat| own.is_some() || Some(seat) != self.open_seat(now));
        let players = staying.filter_map(|seat| self.seating.player(seat).cloned()).collect();
        RoomInfo { seat: own, players, ..self.room_info(To::Newcomer) }
    }

    pub(super) fn greet_everyone(&mut self, now: Millis) {
        for to in To::EVERYONE {
            self.greet(to, now);
        }
    }

    /// Tells `to` all that has been announced so far.
    pub(super) fn greet(&mut self, to: To, now: Millis) {
        let introduction = match &self.current {
            None if self.lifecycle == Lifecycle::Open => ServerMessage::Room(self.room_info(to)),
            Some(current) if current.announced => ServerMessage::Match(self.match_info(current, to, now)),
            _ => return,
        };
        self.send(to, introduction);
        self.send_state(to, now);
        self.send_over(to);
        if self.presence(now) != Presence::default() {
            self.send_presence(to, now);
        }
    }

    pub(super) fn send_state(&mut self, to: To, now: Millis) {
        self.pacing.sent_state(to);
        let Some(current) = self.current.as_ref().filter(|current| current.is_running()) else { return };
        let draws = to.seat().map(|seat| current.referee.lookahead(seat).iter().copied().collect());
        let copied = to.seat().map(|seat| current.referee.copied(seat));
        let copied = copied.filter(|&count| count >= COPY_WARNING && self.minds_copying());
        let state = State { elapsed_ms: current.clock.read(now), boards: current.referee.runs(), draws, copied };
        self.send(to, ServerMessage::State(state));
    }

    pub(super) fn send_over(&mut self, to: To) {
        let Some(Match { referee, consequences, .. }) = self.current.as_ref().filter(|current| current.is_over())
        else {
            return;
        };
        let Some(outcome) = referee.outcome() else { return };
        let over = Over {
            winner: outcome.winner,
            reason: outcome.reason,
            elapsed_ms: outcome.elapsed_ms,
            boards: referee.runs(),
            seed: *referee.seed(),
            series: self.series,
            ratings: consequences.ratings,
            caveats: consequences.caveats.clone(),
        };
        self.send(to, ServerMessage::Over(over));
    }

    pub(super) fn send_presence(&mut self, to: To, now: Millis) {
        self.send(to, ServerMessage::Presence(self.presence(now)));
    }

    /// Players hear of a change at once. Spectators can be many, so they hear of several together.
    pub(super) fn tell_presence(&mut self, now: Millis) {
        for seat in Seat::BOTH {
            self.send_presence(To::Seat(seat), now);
        }
        if self.watching > 0 {
            self.pacing.owe_presence(now);
        }
    }

    pub(super) fn send_due(&mut self, now: Millis) {
        let presence_due = self.pacing.take_presence_due(now);
        for to in To::EVERYONE {
            if self.pacing.is_state_due(to, now) {
                self.send_state(to, now);
            }
            if presence_due {
                self.send_presence(to, now);
            }
        }
    }

    fn room_info(&self, to: To) -> RoomInfo {
        RoomInfo {
            code: self.setup.code,
            watch_code: self.setup.watch_code,
            rules: self.setup.rules,
            seat: to.seat(),
            players: Seat::BOTH.into_iter().filter_map(|seat| self.seating.player(seat).cloned()).collect(),
            known_seed: self.setup.seed.is_some(),
        }
    }

    fn match_info(&self, current: &Match, to: To, now: Millis) -> MatchInfo {
        let mut series = self.series;
        // The tally must not give away a result that is still being saved.
        if let Some(winner) = current.referee.outcome().and_then(|outcome| outcome.winner) {
            series[winner] -= 1;
        }
        let paused = matches!(current.phase, Phase::Paused) && !current.can_resume(&self.seating);
        MatchInfo {
            id: current.terms.id,
            code: self.setup.code,
            watch_code: self.setup.watch_code,
            seat: to.seat(),
            rules: self.setup.rules,
            players: current.terms.players.clone(),
            commitment: current.referee.seed().commitment(),
            starts_in_ms: if let Phase::Countdown { until } = current.phase { until.saturating_sub(now) } else { 0 },
            series,
            known_seed: self.setup.seed.is_some(),
            preset: self.setup.preset,
            rated: current.terms.rated,
            ratings: self.setup.ratings.filter(|_| current.terms.rated),
            opponent: self.setup.opponent,
            paused,
            position: paused
                .then(|| Box::new(Position { elapsed_ms: current.clock.read(now), boards: current.referee.runs() })),
        }
    }

    fn presence(&self, now: Millis) -> Presence {
        let seats = Seat::BOTH.map(|seat| match self.seating.status(seat) {
            Status::Vacant | Status::StandIn | Status::Connected { wants_rematch: false } => Attendance::Here,
            Status::Connected { wants_rematch: true } => Attendance::WantsRematch,
            Status::Away { .. } => {
                let ends_at = self.seating.grace_ends_at(seat).filter(|_| self.can_move(seat));
                Attendance::Away { grace_ms: ends_at.map(|at| at.saturating_sub(now)) }
            }
            Status::Left => Attendance::Left,
        });
        Presence { seats, watching: self.watching, recording_ended: self.has_recording_ended() }
    }
}
