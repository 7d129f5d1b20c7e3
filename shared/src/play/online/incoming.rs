//! How the client answers the server.

use super::lobby::Lobby;
use super::queue::Queue;
use super::race::Race;
use super::{Activity, Attention, Client, Effect, Intent, Note};
use crate::Millis;
use crate::engine::Run;
use crate::protocol::{
    Attendance, ClientMessage, ErrorCode, MatchInfo, Name, Opponent, Over, Player, PlayerId, Refusal, ServerMessage,
    State, Token, Welcome, is_unprintable,
};
use crate::rules::Seat;
use crate::view::wording::Cast;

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
            (ServerMessage::Welcome(welcome), _) if !welcome.token.is_plain() => {
                self.fail(Some(ErrorCode::BadMessage), "The server sent a token that no race2048 server would.");
            }
            (ServerMessage::State(State { boards, .. }) | ServerMessage::Over(Over { boards, .. }), _)
                if !boards.iter().all(Run::is_possible) =>
            {
                self.fail(Some(ErrorCode::BadMessage), "The server sent a position that no game could reach.");
            }
            (ServerMessage::Renamed { id, name }, _) => self.on_renamed(id, &name),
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
                self.activity = Activity::Lobby(Lobby { room, watching: 0 });
                self.note_arrival();
            }
            (ServerMessage::Match(info), _) if self.forsaken != Some(info.code) => self.on_match(info, now),
            (ServerMessage::State(state), Activity::Race(race)) => {
                for message in race.on_state(&state, now) {
                    self.send(&message);
                }
            }
            (ServerMessage::Over(over), Activity::Race(race)) => race.on_over(&over, now),
            (ServerMessage::Presence(presence), Activity::Race(race)) => race.on_presence(presence, now),
            (ServerMessage::Presence(presence), Activity::Lobby(lobby)) => lobby.watching = presence.watching,
            (ServerMessage::RollCall, _) => self.on_roll_call(),
            (ServerMessage::Closed { message }, Activity::Lobby(_) | Activity::Race(_)) => self.lose_room(&message),
            _ => {}
        }
        self.take_notes(now);
    }

    fn on_welcome(&mut self, Welcome { player, token, held, public_url, window }: Welcome, now: Millis) {
        self.uplink.welcomed(player.id.0[0]);
        (self.public_url, self.window) = (public_url, window);
        if !self.is_watching() {
            if self.identity.token.replace(token.clone()).as_ref() != Some(&token) {
                self.keep(Note::Token(token));
            }
            if !std::mem::replace(&mut self.identity.is_name_shared, true)
                || self.identity.name != player.name
                || self.has_yielded_name
            {
                self.identity.name = player.name.clone();
                self.keep(Note::Name(player.name));
            }
            self.effects.extend(window.map(Note::Window).map(Effect::Keep));
        }
        self.settle_seat(held, now);
    }

    fn on_renamed(&mut self, id: PlayerId, name: &Name) {
        let rename = |players: &mut [Player]| {
            players.iter_mut().filter(|player| player.id == id).for_each(|player| player.name = name.clone());
        };
        match &mut self.activity {
            Activity::Lobby(lobby) => rename(&mut lobby.room.players),
            Activity::Race(race) => {
                rename(&mut race.info.players);
                race.cast = Cast::new(&race.info.players, race.info.seat);
            }
            _ => {}
        }
        if self.identity.token.as_ref().and_then(Token::player) == Some(id) {
            self.keep(Note::Name(name.clone()));
        }
    }

    /// A name that was stored under older rules must not keep the player out.
    fn yield_name(&mut self, why: &str, now: Millis) {
        (self.identity.name, self.identity.is_name_shared) = (Name::generated([now as u8, (now >> 5) as u8]), true);
        self.has_yielded_name = true;
        self.notify(why, now);
        self.opened();
    }

    fn on_roll_call(&mut self) {
        if self.attention == Attention::Looking {
            self.send(&ClientMessage::Ready);
        } else {
            self.attention = Attention::Called;
            self.effects.push_back(Effect::Bell);
        }
    }

    fn on_match(&mut self, info: MatchInfo, now: Millis) {
        match &mut self.activity {
            Activity::Race(race) if race.info.id == info.id => race.rejoin(info, now),
            activity => {
                match (info.seat, info.opponent) {
                    (Some(_), None) => self.effects.push_back(Effect::Bell),
                    (Some(_), Some(Opponent::Bot { bot })) => self.effects.push_back(Effect::Keep(Note::Level(bot))),
                    _ => {}
                }
                *activity = Activity::Race(Box::new(Race::new(info, self.identity.unsent.as_deref(), now)));
                self.question = None;
                self.note_arrival();
            }
        }
    }

    fn on_error(&mut self, refusal: &Refusal, now: Millis) {
        let is_watching = self.is_watching();
        match (refusal.code, &mut self.activity) {
            (ErrorCode::BadToken, _) if self.uplink.is_online() => self.fail(Some(refusal.code), &refusal.message),
            (ErrorCode::BadName, _) if !self.uplink.is_online() && !self.has_yielded_name => {
                self.yield_name(&refusal.message, now);
            }
            (ErrorCode::BadToken, _) if self.identity.token.take().is_some() => self.opened(),
            (ErrorCode::OutOfSequence, Activity::Race(race)) => race.fall_out_of_step(),
            // A key may cross the end of its match on the wire.
            (ErrorCode::NotPlaying, _) => {}
            // A seat is worth trying again for, and so is a place in the audience.
            (ErrorCode::ServerFull | ErrorCode::RateLimited, Activity::Lobby(_) | Activity::Race(_))
                if !self.uplink.is_online() || is_watching =>
            {
                self.effects.push_back(Effect::Disconnect);
                self.closed(&refusal.message, now);
                self.notify(&refusal.message, now);
            }
            (ErrorCode::NoSuchRoom, Activity::Lobby(_) | Activity::Race(_)) => {
                self.lose_room("The room has closed.");
            }
            (ErrorCode::WatchOnly, _) => {
                if let Intent::Join { code } = self.intent {
                    self.turn_to(Intent::Watch { code });
                    self.notify("That code is for watching.", now);
                }
            }
            (ErrorCode::RateLimited | ErrorCode::StorageFailed, Activity::Race(race)) => {
                race.withdraw_offer();
                self.notify(&refusal.message, now);
            }
            (ErrorCode::SaveDelayed, _) => self.notify(&refusal.message, now),
            (code, Activity::Entering | Activity::Queue(_)) => self.fail(Some(code), &refusal.message),
            (code, _) if code.closes() => self.fail(Some(code), &refusal.message),
            _ => self.notify(&refusal.message, now),
        }
    }

    /// A result stays on screen after its room has gone.
    pub(super) fn lose_room(&mut self, message: &str) {
        match &mut self.activity {
            Activity::Race(race) if race.is_over() => {
                let attendance = |seat| if race.info.seat == Some(seat) { Attendance::Here } else { Attendance::Left };
                (race.presence.seats, race.is_room_gone) = (Seat::BOTH.map(attendance), true);
                self.hang_up();
            }
            _ => self.fail(None, message),
        }
    }

    pub(super) fn notify(&mut self, message: &str, now: Millis) {
        self.notice = Some((message.replace(is_unprintable, " "), now + NOTICE_TIME));
    }
}
