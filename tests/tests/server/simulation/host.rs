//! Stands in for the lobby and the store around one real room.

use race2048_server::room::{Deal, Effect, Event, Milestone, Record, Room, SavedRoom, Setup, Stretch, To, WaitLimits};
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{ClientMessage, MatchId, Over, Player, PlayerId, ServerMessage, Token, Welcome};
use race2048_shared::rules::Seat;

pub const CODE: &str = "K7QM2X";
pub const SPECTATOR: usize = 2;
const PATIENCE: WaitLimits = WaitLimits { grace: 60_000, empty_room: 600_000 };

#[derive(Default)]
pub struct Host {
    pub room: Option<Room>,
    /// Whether each person's connection is attached to the room.
    attached: [bool; 3],
    unsaved: Vec<(Milestone, SavedRoom, Option<Record>)>,
    saved_room: Option<SavedRoom>,
    pub saved_record: Record,
    /// For whom, and what.
    pub outgoing: Vec<(usize, ServerMessage)>,
    pub announced: Vec<Over>,
    pub seed: u64,
}

impl Host {
    fn dealer(&self) -> Box<dyn FnMut() -> Deal + Send> {
        let seed = Seed::from_text(&self.seed.to_string());
        Box::new(move || Deal { id: MatchId([1; 16]), seed })
    }

    pub fn receive(&mut self, person: usize, message: &ClientMessage, now: u64) {
        let player =
            Player { id: PlayerId([person as u8 * 100; 16]), name: "ada".parse().unwrap(), bot: false, ghost: false };
        let seat = Seat::try_from(person as u8).ok();
        let event = match (message, seat) {
            (ClientMessage::Hello(_), _) => {
                self.disconnect(person, now);
                let held =
                    self.room.as_ref().and_then(|room| room.held(room.holders().find(|&(id, _)| id == player.id)?.1));
                let welcome = Welcome { player: player.clone(), token: Token(String::new()), held, public_url: None };
                self.outgoing.push((person, ServerMessage::Welcome(welcome)));
                let Some((seat, _)) = seat.zip(held) else { return };
                Event::Connected(seat, player)
            }
            (&ClientMessage::Create { rules, .. }, Some(seat)) => {
                let setup = Setup::new(CODE.parse().unwrap(), rules.unwrap());
                self.room = Some(Room::new(setup, [Some(player.clone()), None], PATIENCE, self.dealer(), now));
                Event::Connected(seat, player)
            }
            (ClientMessage::Join { .. }, Some(seat)) => Event::Connected(seat, player),
            (ClientMessage::Watch { .. }, None) => Event::SpectatorCame,
            (&ClientMessage::Move { seq, dir }, Some(seat)) => Event::Move { seat, seq, dir },
            (&ClientMessage::Ping { at }, _) => {
                return self.outgoing.push((person, ServerMessage::Pong { at, turnout: None }));
            }
            other => panic!("unexpected {other:?}"),
        };
        self.attached[person] = true;
        self.apply(event, now);
    }

    pub fn disconnect(&mut self, person: usize, now: u64) {
        if std::mem::take(&mut self.attached[person]) {
            self.apply(Seat::try_from(person as u8).map_or(Event::SpectatorWent, Event::Disconnected), now);
        }
    }

    pub fn apply(&mut self, event: Event, now: u64) {
        let room = self.room.as_mut().unwrap();
        for effect in room.handle(event, now) {
            match effect {
                Effect::Send(to, message) => {
                    if let ServerMessage::Over(over) = &message {
                        self.announced.push(over.clone());
                    }
                    self.outgoing.push((if let To::Seat(seat) = to { seat as usize } else { SPECTATOR }, message));
                }
                Effect::Dodged { .. } => {}
                Effect::Save(milestone) => {
                    let (saved, record) = room.snapshot();
                    self.unsaved.push((milestone, saved, record));
                }
            }
        }
    }

    pub fn has_told_of_room(&self) -> bool {
        self.saved_room.is_some()
    }

    /// Saves the moves, and whatever else waits. The server may crash before the room hears of it.
    pub fn commit(&mut self, tell_room: bool, now: u64) {
        if let Some(progress) = self.room.as_mut().and_then(|room| room.take_progress(Stretch::New, now)) {
            self.saved_record.progress.extend(progress);
        }
        for (milestone, room, record) in std::mem::take(&mut self.unsaved) {
            self.saved_room = Some(room);
            self.saved_record = record.unwrap_or_else(|| self.saved_record.clone());
            if tell_room {
                self.apply(Event::Saved(milestone), now);
            }
        }
    }

    pub fn crash(&mut self) {
        (self.room, self.attached) = (None, [false; 3]);
        self.unsaved.clear();
    }

    pub fn restart(&mut self, now: u64) {
        let restore = |saved| Room::restore(saved, &self.saved_record, PATIENCE, self.dealer(), now).unwrap();
        self.room = self.saved_room.clone().map(restore);
    }
}
