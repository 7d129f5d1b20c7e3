use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ErrorCode {
    BadMessage,
    HelloFirst,
    UnsupportedProtocol,
    BadName,
    BadToken,
    Banned,
    BadRules,
    NoSuchRoom,
    NoSuchMatch,
    RoomFull,
    /// `join` was given a watch code.
    WatchOnly,
    Busy,
    NotPlaying,
    OutOfSequence,
    RateLimited,
    ServerFull,
    Replaced,
    /// The server cannot use its disk, and did not do what was asked.
    StorageFailed,
    /// A start or a result waits until the server can write to its disk again.
    SaveDelayed,
    /// A code from a newer server.
    #[serde(other)]
    Other,
}

impl ErrorCode {
    /// Whether the server closes the connection after it.
    pub const fn closes(self) -> bool {
        matches!(self, Self::UnsupportedProtocol | Self::ServerFull | Self::Replaced | Self::Banned)
    }

    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}

/// The body of an `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    /// For a person.
    pub message: String,
}
