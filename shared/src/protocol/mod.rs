//! The messages: one JSON object a WebSocket text frame, tagged by `type`.

mod from_client;
mod from_server;
mod records;
mod refusal;

pub use from_client::{ClientMessage, Hello};
pub use from_server::{
    Attendance, HeldSeat, HeldStage, LiveList, LiveMatch, MatchInfo, Over, Player, Presence, Queued, RoomInfo,
    ServerMessage, State, Turnout, Welcome,
};
pub use records::{BestTime, History, Leaderboard, PastMatch, Ranked, Rating, RatingChange};
pub use refusal::{ErrorCode, Refusal};

pub const PROTOCOL: u32 = 1;
/// The server closes a connection that sends a longer message.
pub const MOST_CLIENT_BYTES: usize = 4096;
