//! How the client answers the server.

use super::queue::Queue;
use super::race::Race;
use super::{Activity, Client, Effect, Intent};
use crate::Millis;
use crate::protocol::{
    Attendance, ClientMessage, ErrorCode, HeldSeat, HeldStage, MatchInfo, Opponent, Refusal, RoomCode, ServerMessage,
    Welcome, is_unprintable,
};
use crate::rules::Seat;

const NOTICE_TIME: Millis = 4000;

impl Client {
    /// A text frame arrived. One that cannot be read is ignored, as it may come from a newer server.
    pub fn received(&mut self, text: &str, now: Millis) {
        if !self.uplink.has_socket() {
            return;
        }
        self.uplink.heard();
        let message = serde_json::from_str(text).unwrap_or(ServerMessage::Unknown);
        if matches!(message, ServerMessage::Queued(_) | ServerMessage::Room(_) | ServerMessage::Match(_)) {
            self.uplink.admitted();
        }
        match (message, &mut self.activity) {
            (ServerMessage::Welcome(welcome), _) => self.on_welcome(welcome, now),
            (ServerMessage::Error(refusal), _) => self.on_error(&refusal, now),
            (ServerMessage::Pong { at, turnout }, activity) => {
                self.uplink.ponged(at, now);
                if let Activity::Queue(queue) = activity {
                    queue.info.turnout = turnout.or(queue.info.turnout);
                }
            }
            (ServerMessage::Queued(info), Activity::Entering) => {
                self.activity = Activity::Queue(Box::new(Queue::new(info, now)));
            }
            (ServerMessage::Queued(info), Activity::Queue(queue)) => queue.rejoin(info, now),
            (ServerMessage::Room(room), _) if self.forsaken != Some(room.code) => {
                self.activity = Activity::Lobby { room, watching: 0 };
            }
            (ServerMessage::Match(info), _) if self.forsaken != Some(info.code) => self.on_match(info, now),
            (ServerMessage::State(state), Activity::Race(race)) => {
                for message in race.on_state(&state, now) {
                    self.send(&message);
                }
            }
            (ServerMessage::Over(over), Activity::Race(race)) => race.on_over(&over, now),
            (ServerMessage::Presence(presence), Activity::Race(race)) => race.on_presence(presence, now),
            (ServerMessage::Presence(presence), Activity::Lobby { watching, .. }) => *watching = presence.watching,
            (ServerMessage::Closed { message }, Activity::Lobby { .. } | Activity::Race(_)) => self.lose_room(&message),
            _ => {}
        }
    }

    fn on_welcome(&mut self, Welcome { player, token, held, public_url, window }: Welcome, now: Millis) {
        self.uplink.welcomed(player.id.0[0]);
        (self.public_url, self.window) = (public_url, window);
        let has_asked = std::mem::replace(&mut self.reached, true);
        let forsaken = self.forsaken.take();
        let watching = self.is_watching();
        if !watching && self.identity.token.replace(token.clone()).as_ref() != Some(&token) {
            self.effects.push_back(Effect::SaveToken(token));
        }
        let is_back_in_room = self.room().is_some() && self.room() == held.map(|held| held.code);
        // A new seat answers the request that was made on an earlier connection.
        let is_answered = held.is_some_and(|held| has_asked && forsaken != Some(held.code) || self.wants(&held));
        // Nobody is let down by giving up a waiting room, a bot, a ghost, or what was left already.
        let owes_a_match = held.is_some_and(|held| {
            held.stage == HeldStage::Playing && held.opponent.is_none() && self.identity.left != Some(held.code)
        });
        if is_back_in_room || self.room().is_none() && is_answered {
            // `room` or `match` follows unasked.
        } else if self.room().is_some() && !watching {
            self.lose_room("The room closed while the connection was down.");
        } else if owes_a_match {
            self.notify("You still have a match to finish.", now);
        } else {
            self.enter(held);
        }
    }

    pub(super) fn room(&self) -> Option<RoomCode> {
        match &self.activity {
            Activity::Lobby { room, .. } => Some(room.code),
            Activity::Race(race) => Some(race.info.code),
            _ => None,
        }
    }

    /// Whether a seat from an earlier connection is what the player is asking for.
    fn wants(&self, held: &HeldSeat) -> bool {
        match &self.intent {
            Intent::Resume => true,
            Intent::Join { code } => held.code == *code,
            Intent::Create { rules, seed: None, opponent: None } => {
                held.stage == HeldStage::Waiting && held.rules == *rules
            }
            Intent::Create { opponent: opponent @ Some(_), .. } => {
                held.stage == HeldStage::Playing && held.opponent == *opponent
            }
            Intent::Create { .. } | Intent::Queue { .. } | Intent::Watch { .. } => false,
        }
    }

    fn enter(&mut self, held: Option<HeldSeat>) {
        self.forsaken = held.map(|held| held.code);
        if held.is_some_and(|held| held.stage != HeldStage::Done) {
            self.send(&ClientMessage::Leave);
        }
        self.ask();
    }

    pub(super) fn ask(&mut self) {
        let request = match self.intent.clone() {
            Intent::Create { rules, seed, opponent } => ClientMessage::Create { rules: Some(rules), seed, opponent },
            Intent::Join { code } => ClientMessage::Join { code },
            Intent::Queue { preset } => ClientMessage::Queue { preset },
            Intent::Watch { code } => ClientMessage::Watch { code },
            Intent::Resume => return self.fail(Some(ErrorCode::NotPlaying), "Your last room has closed."),
        };
        self.send(&request);
    }

    fn on_match(&mut self, info: MatchInfo, now: Millis) {
        match &mut self.activity {
            Activity::Race(race) if race.info.id == info.id => race.rejoin(info, now),
            activity => {
                match (info.seat, info.opponent) {
                    (Some(_), None) => self.effects.push_back(Effect::Bell),
                    (Some(_), Some(Opponent::Bot { bot })) => self.effects.push_back(Effect::SaveLevel(bot)),
                    _ => {}
                }
                *activity = Activity::Race(Box::new(Race::new(info, now)));
            }
        }
    }

    fn on_error(&mut self, refusal: &Refusal, now: Millis) {
        let is_watching = self.is_watching();
        match (refusal.code, &mut self.activity) {
            (ErrorCode::BadToken, _) if self.identity.token.take().is_some() => self.opened(),
            (ErrorCode::OutOfSequence, Activity::Race(race)) => race.fall_out_of_step(),
            // A key may cross the end of its match on the wire.
            (ErrorCode::NotPlaying, _) => {}
            // A seat is worth trying again for, and so is a place in the audience.
            (ErrorCode::ServerFull | ErrorCode::RateLimited, Activity::Lobby { .. } | Activity::Race(_))
                if !self.uplink.is_online() || is_watching =>
            {
                self.effects.push_back(Effect::Disconnect);
                self.closed(&refusal.message, now);
                self.notify(&refusal.message, now);
            }
            (ErrorCode::NoSuchRoom, Activity::Lobby { .. } | Activity::Race(_)) => {
                self.lose_room("The room has closed.");
            }
            (ErrorCode::SaveDelayed, _) => self.notify(&refusal.message, now),
            (code, Activity::Entering | Activity::Queue(_)) => self.fail(Some(code), &refusal.message),
            (code, _) if code.closes() => self.fail(Some(code), &refusal.message),
            _ => self.notify(&refusal.message, now),
        }
    }

    /// A result stays on screen after its room has gone.
    fn lose_room(&mut self, message: &str) {
        match &mut self.activity {
            Activity::Race(race) if race.is_over() => {
                let attendance = |seat| if race.info.seat == Some(seat) { Attendance::Here } else { Attendance::Left };
                race.presence.seats = Seat::BOTH.map(attendance);
                self.hang_up();
            }
            _ => self.fail(None, message),
        }
    }

    fn notify(&mut self, message: &str, now: Millis) {
        self.notice = Some((message.replace(is_unprintable, " "), now + NOTICE_TIME));
    }
}
