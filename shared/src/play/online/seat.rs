//! A player has one seat. This decides what a visit does about it, for every client.

use super::lobby::Parting;
use super::{Activity, Client, Intent, Note};
use crate::Millis;
use crate::protocol::{ClientMessage, ErrorCode, HeldSeat, HeldStage, RoomCode};

impl Client {
    /// On each connection, given the seat that the server says is held. Its `room` or `match` follows unasked.
    pub(super) fn settle_seat(&mut self, held: Option<HeldSeat>, now: Millis) {
        let has_asked = std::mem::replace(&mut self.reached, true);
        let forsaken = self.forsaken.take();
        if self.room().is_some() && !self.is_watching() {
            if self.room() != held.map(|held| held.code) {
                self.lose_room("The room closed while the connection was down.");
            }
            return;
        }
        let Some(held) = held else { return self.ask() };
        let answers_earlier_request = has_asked && forsaken != Some(held.code);
        let lets_nobody_down = held.opponent.is_some() || self.identity.left == Some(held.code);
        match held.stage {
            _ if answers_earlier_request || self.wants(&held) => {}
            HeldStage::Playing if !lets_nobody_down => self.notify("You still have a match to finish.", now),
            HeldStage::Waiting if !lets_nobody_down => self.question = Some(Parting::MoveOn),
            stage => {
                self.forsaken = Some(held.code);
                if stage != HeldStage::Done {
                    self.send(&ClientMessage::Leave);
                }
                self.ask();
            }
        }
    }

    pub(super) fn room(&self) -> Option<RoomCode> {
        match &self.activity {
            Activity::Lobby(lobby) => Some(lobby.room.code),
            Activity::Race(race) => Some(race.info.code),
            _ => None,
        }
    }

    /// Asks for something else on the same connection.
    pub(super) fn turn_to(&mut self, intent: Intent) {
        (self.intent, self.forsaken) = (intent, self.room());
        self.activity = Activity::Entering;
        self.ask();
    }

    /// If the link is down, the next connection delivers it.
    pub(super) fn give_up_seat(&mut self) {
        self.send(&ClientMessage::Leave);
        if self.room().is_some() && !self.is_watching() {
            self.note_left(self.room());
        }
    }

    /// Whatever was left before no longer counts once the player has a seat again.
    pub(super) fn note_arrival(&mut self) {
        if self.identity.left.is_some() && !self.is_watching() {
            self.note_left(None);
        }
    }

    /// Has the device keep what a later visit would need.
    pub(super) fn take_notes(&mut self, now: Millis) {
        let (seat, unsent) = match &self.activity {
            _ if !self.reached || self.is_watching() => return,
            Activity::Entering => return,
            // The window that took over knows better.
            Activity::Failed(failure) if failure.code == Some(ErrorCode::Replaced) => return,
            Activity::Race(race) if race.is_over() => (None, None),
            Activity::Race(race) => (self.room(), race.unsent(self.uplink.usual_wait(), now)),
            _ => (self.room(), None),
        };
        if self.noted.0.replace(Note::Seat(seat)) != Some(Note::Seat(seat)) {
            self.keep(Note::Seat(seat));
        }
        if self.noted.1 != unsent {
            self.noted.1.clone_from(&unsent);
            self.keep(Note::Unsent(unsent));
        }
    }

    fn note_left(&mut self, room: Option<RoomCode>) {
        self.identity.left = room;
        self.keep(Note::Left(room));
    }

    /// Whether a seat from an earlier connection is what the player is asking for.
    fn wants(&self, held: &HeldSeat) -> bool {
        match &self.intent {
            Intent::Resume => true,
            Intent::Join { code } => held.code == *code,
            Intent::Create { .. } if self.identity.left == Some(held.code) => false,
            Intent::Create { rules, seed: None, opponent: None } => {
                held.stage == HeldStage::Waiting && held.rules == *rules && !held.known_seed
            }
            Intent::Create { opponent: opponent @ Some(_), .. } => {
                held.stage == HeldStage::Playing && held.opponent == *opponent
            }
            Intent::Create { .. } | Intent::Queue { .. } | Intent::Watch { .. } => false,
        }
    }

    fn ask(&mut self) {
        let request = match self.intent.clone() {
            Intent::Create { rules, seed, opponent } => ClientMessage::Create { rules: Some(rules), seed, opponent },
            Intent::Join { code } => ClientMessage::Join { code },
            Intent::Queue { preset } => ClientMessage::Queue { preset },
            Intent::Watch { code } => ClientMessage::Watch { code },
            Intent::Resume => return self.fail(Some(ErrorCode::NotPlaying), "Your last room has closed."),
        };
        self.send(&request);
    }
}
