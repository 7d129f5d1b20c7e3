use super::{ErrorCode, PROTOCOL, Refusal};
use crate::Millis;
use crate::engine::Dir;
use crate::protocol::{MatchId, Name, Opponent, RoomCode, Token};
use crate::rules::{Preset, Rules};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::Not;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    Hello(Hello),
    Create {
        rules: Option<Rules>,
        #[serde(skip_serializing_if = "Option::is_none")]
        seed: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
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
    Move {
        seq: u32,
        dir: Dir,
    },
    Resign,
    Rematch,
    /// The answer to a roll call: the player is looking at the screen.
    Ready,
    Leave,
    /// Takes effect from the next match.
    Rename {
        name: Name,
    },
    /// Answered by a `pong` with the same `at`. A page cannot see WebSocket's own pings.
    Ping {
        at: Millis,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    pub protocol: u32,
    /// With a token it may be left out, and the player keeps their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<Token>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// From `welcome`, when reconnecting with nobody having asked for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u32>,
    /// The client answers `roll_call`, and no match with a friend begins until it has.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub roll_calls: bool,
}

impl ClientMessage {
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("messages have only string keys")
    }

    /// Reads a message, or gives the error that the protocol has for what is wrong with it.
    pub fn decode(text: &str) -> Result<Self, Refusal> {
        // serde would also read a message from an array of its fields.
        if !text.trim_start().starts_with('{') {
            return Err(ErrorCode::BadMessage.because("A message is one JSON object."));
        }
        match serde_json::from_str(text) {
            Ok(Self::Hello(hello)) if hello.protocol != PROTOCOL => Err(unsupported_protocol()),
            Ok(message) => Ok(message),
            Err(error) => Err(blame_field(&serde_json::from_str(text).unwrap_or_default())
                .unwrap_or_else(|| ErrorCode::BadMessage.because(format!("Unreadable message: {error}.")))),
        }
    }
}

fn unsupported_protocol() -> Refusal {
    ErrorCode::UnsupportedProtocol.because(format!("This server speaks protocol {PROTOCOL}. Update race2048."))
}

/// Finds a bad field that has an error code of its own.
fn blame_field(message: &Value) -> Option<Refusal> {
    fn fault<'a, T: Deserialize<'a>>(field: &'a Value, code: ErrorCode, topic: &str) -> Option<Refusal> {
        T::deserialize(field).err().map(|error| code.because(format!("{topic}: {error}.")))
    }
    match message["type"].as_str()? {
        "hello" if message.get("protocol")? != PROTOCOL => Some(unsupported_protocol()),
        "hello" | "rename" => fault::<Name>(message.get("name")?, ErrorCode::BadName, "Bad name"),
        "create" => fault::<Option<Rules>>(&message["rules"], ErrorCode::BadRules, "Bad rules")
            .or_else(|| {
                fault::<Option<MatchId>>(&message["opponent"]["ghost"], ErrorCode::NoSuchMatch, "No such match")
            })
            .or_else(|| fault::<Option<Opponent>>(&message["opponent"], ErrorCode::BadRules, "Bad opponent")),
        "queue" if message["preset"].is_string() => {
            fault::<Preset>(&message["preset"], ErrorCode::BadRules, "No such preset")
        }
        "join" | "watch" if message["code"].is_string() => {
            fault::<RoomCode>(&message["code"], ErrorCode::NoSuchRoom, "No such room")
        }
        _ => None,
    }
}
