//! The client core: everything that an online client does, except sockets and drawing.
//!
//! A driver reports what happens to the socket and the keys, performs the [`Effect`]s, calls [`Game::tick`] at
//! [`Game::wake_at`], and draws [`Game::view`].

mod incoming;
mod prediction;
mod queue;
mod race;
mod race_view;
mod screens;
mod uplink;

use crate::Millis;
use crate::engine::Dir;
use crate::play::{Game, Solo};
use crate::protocol::{
    Attendance, ClientMessage, ErrorCode, Hello, Name, Opponent, Origin, PROTOCOL, RoomCode, RoomInfo, Token,
    is_unprintable,
};
use crate::rules::{Level, Preset, Rules, Seat};
use crate::view::{Action, Failure, Screen, View};
use queue::Queue;
use race::{Phase, Race};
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    pub name: Name,
    pub token: Option<Token>,
    #[serde(default)]
    pub bot: bool,
    /// The bot to offer if the queue is slow.
    #[serde(default)]
    pub level: Level,
    /// The room that the player last left. The server may not have heard.
    #[serde(default)]
    pub left: Option<RoomCode>,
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
    SaveToken(Token),
    /// The level of the bot that the player races, to start from next time.
    SaveLevel(Level),
    /// An opponent arrived.
    Bell,
}

#[derive(Debug)]
enum Activity {
    /// The intent has not been answered yet.
    Entering,
    Queue(Box<Queue>),
    Lobby {
        room: RoomInfo,
        watching: u32,
    },
    Race(Box<Race>),
    Failed(Failure),
    Left,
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
    /// A passing message, and when it goes.
    notice: Option<(String, Millis)>,
    effects: VecDeque<Effect>,
}

impl Client {
    pub fn new(mut identity: Identity, intent: Intent, now: Millis) -> Self {
        if let Intent::Watch { .. } = intent {
            // With the token, watching would replace the player's own connection.
            identity.token = None;
        }
        Self {
            identity,
            intent,
            uplink: Uplink::new(now),
            activity: Activity::Entering,
            reached: false,
            window: None,
            public_url: None,
            forsaken: None,
            notice: None,
            effects: [Effect::Connect].into(),
        }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub fn opened(&mut self) {
        let Identity { name, token, bot, .. } = self.identity.clone();
        self.effects.push_back(Effect::Send(
            ClientMessage::Hello(Hello { protocol: PROTOCOL, name, token, bot, window: self.window }).encode(),
        ));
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
    }

    /// Before [`Action::Retry`]: another window may have stored a token or a name since this one began.
    pub fn identify(&mut self, identity: Identity) {
        self.identity = identity;
    }

    /// Takes effect from the next match.
    pub fn rename(&mut self, name: Name) {
        self.identity.name = name.clone();
        self.send(&ClientMessage::Rename { name });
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

    /// Asks for something else on the same connection.
    fn turn_to(&mut self, intent: Intent) {
        (self.intent, self.forsaken) = (intent, self.room());
        self.activity = Activity::Entering;
        self.ask();
    }

    fn leave(&mut self) {
        self.send(&ClientMessage::Leave);
        self.hang_up();
        self.identity.left = self.room().or(self.identity.left);
        self.activity = Activity::Left;
    }

    fn fail(&mut self, code: Option<ErrorCode>, message: &str) {
        self.hang_up();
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
    }

    fn press(&mut self, side: Seat, dir: Dir, now: Millis) {
        if let Some(practice) = self.practice() {
            practice.press(side, dir, now);
        } else if let Activity::Race(race) = &mut self.activity
            && let Some(message) = race.press(dir, self.uplink.usual_wait(), now)
        {
            self.send(&message);
        }
    }

    fn act(&mut self, action: Action, now: Millis) {
        if let Activity::Queue(queue) = &mut self.activity
            && let Some(practice) = &mut queue.practice
        {
            practice.act(action, now);
            return drop(queue.practice.take_if(|practice| practice.view(now).screen == Screen::Left));
        }
        let offered = self.view(now).offers.iter().any(|offer| offer.action == action);
        let Activity::Race(race) = &mut self.activity else {
            match (action, &self.activity) {
                _ if !offered => {}
                (Action::RaceBot, Activity::Queue(queue)) => {
                    let rules =
                        if queue.info.preset == Preset::Sprint { Rules::warm_up() } else { queue.info.preset.rules() };
                    let intent = Intent::bot(rules, self.identity.level);
                    self.send(&ClientMessage::Leave);
                    self.turn_to(intent);
                }
                (Action::Retry, _) => {
                    if let Some((_, intent)) = self.way_on() {
                        *self = Self::new(self.identity.clone(), intent, now);
                    }
                }
                (Action::Leave, _) => self.leave(),
                _ => {}
            }
            return;
        };
        if let Phase::Over { guard, .. } = &mut race.phase {
            guard.note_action_key(now);
        }
        if !offered {
            return;
        }
        match (action, race.question.take(), race.info.seat) {
            (Action::Resign, ..) => race.question = Some(action),
            (Action::Leave, _, Some(_)) if !race.is_over() => race.question = Some(action),
            (Action::Leave, ..) | (Action::Confirm, Some(Action::Leave), _) => self.leave(),
            (Action::Confirm, ..) => {
                let message = race.resign();
                self.send(&message);
            }
            (Action::Harder | Action::Easier, ..) => {
                let rules = race.info.rules;
                if let Some(level) = race.next_level(action) {
                    self.turn_to(Intent::bot(rules, level));
                }
            }
            (Action::NextOpponent, ..) => {
                if let Some(preset) = race.info.preset {
                    self.turn_to(Intent::Queue { preset });
                }
            }
            (Action::Rematch, _, Some(seat)) => {
                race.presence.seats[seat] = Attendance::WantsRematch;
                self.send(&ClientMessage::Rematch);
            }
            _ => {}
        }
    }

    fn save(&self, now: Millis) -> Option<String> {
        if let Activity::Queue(queue) = &self.activity { queue.practice.as_ref()?.save(now) } else { None }
    }
}
