//! What a device knows of its player, and what it is told to keep for the next visit.

use crate::protocol::{Name, RoomCode, Token};
use crate::rules::Level;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct Identity {
    pub name: Name,
    /// The server has been told this name. It may have a newer one from another device, so it is not told again.
    pub is_name_shared: bool,
    pub token: Option<Token>,
    pub bot: bool,
    /// The bot to offer if the queue is slow.
    pub level: Level,
    pub left: Option<RoomCode>,
    pub unsent: Option<String>,
}

impl Identity {
    /// A person who has never been to the server.
    pub fn new(name: Name) -> Self {
        Self { name, is_name_shared: false, token: None, bot: false, level: Level::default(), left: None, unsent: None }
    }
}

/// Each replaces the last of its kind. They come one at a time, so that an old window overwrites nothing newer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Note {
    Token(Token),
    /// The name that the server has, which is shared from now on.
    Name(Name),
    /// Of the bot that the player races.
    Level(Level),
    /// What the server calls this window, for [`super::Client::unasked`].
    Window(u32),
    /// The room where the player is waiting or playing.
    Seat(Option<RoomCode>),
    /// The room that the player has left. The server may not have heard.
    Left(Option<RoomCode>),
    /// Moves that were on screen while the server was out of reach.
    Unsent(Option<String>),
}
