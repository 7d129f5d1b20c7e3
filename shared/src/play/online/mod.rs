//! The client core: everything that an online client does, except sockets and drawing.
//!
//! A driver reports what happens to the socket and the keys, performs the [`Effect`]s, calls [`Game::tick`] at
//! [`Game::wake_at`], and draws [`Game::view`].

mod actions;
mod identity;
mod incoming;
mod lobby;
mod prediction;
mod queue;
mod race;
mod race_view;
mod screens;
mod seat;
mod uplink;

pub use identity::{Identity, Note};

use crate::Millis;
use crate::engine::Dir;
use crate::play::{Game, Solo};
use crate::protocol::{
    ClientMessage, ErrorCode, Hello, Invitation, Name, Opponent, Origin, PROTOCOL, RoomCode, is_unprintable,
};
use crate::rules::{Level, Preset, Rules, Seat};
use crate::view::{Action, Failure, View};
use lobby::{Lobby, Parting};
use queue::Queue;
use race::Race;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use uplink::{Due, Uplink};

/// What the player came to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Intent {
    Create {
        rules: Rules,
        seed: Option<String>,
        opponent: Option<Opponent>,
    },
    Join {
        code: RoomCode,
    },
    Queue {
        preset: Preset,
    },
    Watch {
        code: RoomCode,
    },
    /// Return to whatever seat the token holds.
    Resume,
}

impl Intent {
    pub const fn bot(rules: Rules, level: Level) -> Self {
        Self::Create { rules, seed: None, opponent: Some(Opponent::Bot { bot: level }) }
    }

    pub const fn follow(invitation: &Invitation) -> Self {
        let code = invitation.code;
        if invitation.is_to_watch { Self::Watch { code } } else { Self::Join { code } }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Effect {
    /// Open a socket, then report [`Client::opened`] or [`Client::closed`].
    Connect,
    Send(String),
    /// Close the socket once what was sent has gone, and report nothing more from it.
    Disconnect,
    /// Keep this for the next visit to this server.
    Keep(Note),
    /// An opponent arrived.
    Bell,
}

#[derive(Debug)]
enum Activity {
    /// The intent has not been answered yet.
    Entering,
    Queue(Box<Queue>),
    Lobby(Lobby),
    Race(Box<Race>),
    Failed(Failure),
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attention {
    Looking,
    Elsewhere,
    /// Elsewhere, with a roll call to answer on coming back.
    Called,
}

/// One visit to a server, from connecting until leaving. It outlives any number of sockets.
#[derive(Debug)]
pub struct Client {
    identity: Identity,
    intent: Intent,
    uplink: Uplink,
    activity: Activity,
    /// Whether the server has ever answered. Until it has, a failure to connect is final.
    reached: bool,
    /// What the server calls this visit. With it, reconnecting does not take the seat from another window.
    window: Option<u32>,
    public_url: Option<Origin>,
    /// An old seat that the intent replaces, whose messages are still arriving.
    forsaken: Option<RoomCode>,
    question: Option<Parting>,
    has_yielded_name: bool,
    attention: Attention,
    /// The latest [`Note::Seat`], and the latest [`Note::Unsent`].
    noted: (Option<Note>, Option<String>),
    /// A passing message, and when it goes.
    notice: Option<(String, Millis)>,
    effects: VecDeque<Effect>,
}

impl Client {
    pub fn new(identity: Identity, intent: Intent, now: Millis) -> Self {
        Self {
            identity,
            intent,
            uplink: Uplink::new(now),
            activity: Activity::Entering,
            reached: false,
            window: None,
            public_url: None,
            forsaken: None,
            question: None,
            has_yielded_name: false,
            attention: Attention::Looking,
            noted: (None, None),
            notice: None,
            effects: [Effect::Connect].into(),
        }
    }

    /// For a visit that no person has just asked for, such as a tab that the browser restored. It gives way to a
    /// window that is open, unless that is its own earlier self.
    pub fn unasked(self, window: u32) -> Self {
        Self { window: Some(window), ..self }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub fn opened(&mut self) {
        let Identity { name, is_name_shared, token, bot, .. } = self.identity.clone();
        // With the token, watching would replace the player's own connection.
        let token = token.filter(|_| !self.is_watching());
        let name = (token.is_none() || !is_name_shared).then_some(name);
        let hello = Hello { protocol: PROTOCOL, name, token, bot, window: self.window, roll_calls: !bot };
        self.effects.push_back(Effect::Send(ClientMessage::Hello(hello).encode()));
    }

    /// The socket closed or failed to open. `cause` is shown if the server was never reached.
    pub fn closed(&mut self, cause: &str, now: Millis) {
        if !self.uplink.has_socket() {
            return;
        }
        self.uplink.lost(now);
        match &mut self.activity {
            Activity::Race(race) => race.go_offline(now),
            _ if !self.reached => self.fail(None, cause),
            _ => {}
        }
        self.take_notes(now);
    }

    /// Before [`Client::opened`]: until the server is reached, another window may store a token or a name.
    pub fn identify(&mut self, identity: Identity) {
        if !self.reached {
            self.identity = identity;
        }
    }

    /// Takes effect from the next match.
    pub fn rename(&mut self, name: Name) {
        (self.identity.name, self.identity.is_name_shared) = (name.clone(), self.uplink.is_online());
        self.send(&ClientMessage::Rename { name });
    }

    /// Whether the player can see the screen. No match with a friend begins while they cannot.
    pub fn set_looking(&mut self, is_looking: bool) {
        match (self.attention, is_looking) {
            (Attention::Called, false) => return,
            (Attention::Called, true) => self.send(&ClientMessage::Ready),
            _ => {}
        }
        self.attention = if is_looking { Attention::Looking } else { Attention::Elsewhere };
    }

    /// Carries out [`Action::Practise`]. The game is shown until the player leaves it or an opponent comes.
    pub fn practise(&mut self, game: Solo) {
        if let Activity::Queue(queue) = &mut self.activity {
            queue.practice = Some(game);
        }
    }

    pub fn practice(&mut self) -> Option<&mut Solo> {
        if let Activity::Queue(queue) = &mut self.activity { queue.practice.as_mut() } else { None }
    }

    /// Whether a key pressed now would be shown without waiting for the server.
    pub fn sees_ahead(&self) -> bool {
        matches!(&self.activity, Activity::Race(race) if race.prediction.sees_ahead())
    }

    pub fn shows_every_input(&self) -> bool {
        matches!(&self.activity, Activity::Race(race) if !race.prediction.has_unapplied())
    }

    pub const fn has_reached_server(&self) -> bool {
        self.reached
    }

    const fn is_watching(&self) -> bool {
        matches!(self.intent, Intent::Watch { .. })
    }

    /// Whether a dead link must be noticed soon.
    fn is_pressing(&self) -> bool {
        matches!(&self.activity, Activity::Queue(_))
            || matches!(&self.activity, Activity::Race(race) if !race.is_over())
    }

    fn send(&mut self, message: &ClientMessage) {
        if self.uplink.is_online() {
            self.effects.push_back(Effect::Send(message.encode()));
        }
    }

    fn keep(&mut self, note: Note) {
        self.effects.push_back(Effect::Keep(note));
    }

    fn fail(&mut self, code: Option<ErrorCode>, message: &str) {
        self.hang_up();
        if code == Some(ErrorCode::Replaced) && self.room().is_some() {
            self.intent = Intent::Resume;
        }
        self.activity = Activity::Failed(Failure {
            code,
            is_unreachable: code.is_none() && !self.reached,
            message: message.replace(is_unprintable, " "),
        });
    }

    fn hang_up(&mut self) {
        self.uplink.stop();
        self.effects.push_back(Effect::Disconnect);
    }
}

impl Game for Client {
    fn view(&self, now: Millis) -> View {
        self.compose(now)
    }

    fn wake_at(&self, now: Millis) -> Option<Millis> {
        let uplink = self.uplink.next(self.is_pressing()).map(|(at, _)| at.max(now));
        uplink.into_iter().chain(self.changes_at(now)).min()
    }

    fn tick(&mut self, now: Millis) {
        match self.uplink.take_due(self.is_pressing(), now) {
            Some(Due::Connect) => self.effects.push_back(Effect::Connect),
            Some(Due::Ping) => self.send(&ClientMessage::Ping { at: now }),
            Some(Due::Drop) => {
                self.effects.push_back(Effect::Disconnect);
                self.closed("it did not answer", now);
            }
            None => {}
        }
        self.take_notes(now);
    }

    fn press(&mut self, side: Seat, dir: Dir, now: Millis) {
        if let Some(practice) = self.practice() {
            practice.press(side, dir, now);
        } else if let Activity::Race(race) = &mut self.activity
            && let Some(message) = race.press(dir, self.uplink.usual_wait(), now)
        {
            self.send(&message);
        }
        self.take_notes(now);
    }

    fn act(&mut self, action: Action, now: Millis) {
        self.take_action(action, now);
        self.take_notes(now);
    }

    fn save(&self, now: Millis) -> Option<String> {
        if let Activity::Queue(queue) = &self.activity { queue.practice.as_ref()?.save(now) } else { None }
    }
}
