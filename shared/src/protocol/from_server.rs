use super::{Rating, RatingChange, Refusal};
use crate::Millis;
use crate::engine::{Commitment, Draw, MOST_LOOKAHEAD, Run, Seed};
use crate::protocol::{MatchId, Name, Opponent, Origin, PlayerId, RoomCode, Token};
use crate::rules::{Caveat, Preset, Reason, Rules, Seat};
use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Not;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    Welcome(Welcome),
    Queued(Queued),
    Room(RoomInfo),
    Match(MatchInfo),
    State(State),
    Over(Over),
    Presence(Presence),
    /// A match begins once the receiver says `ready`.
    RollCall,
    /// The operator has replaced the name of the receiver, or of someone in their room.
    Renamed {
        id: PlayerId,
        name: Name,
    },
    /// The room is gone, and the receiver is no longer in it.
    Closed {
        message: String,
    },
    Pong {
        at: Millis,
        /// Set while the receiver is in the queue.
        #[serde(skip_serializing_if = "Option::is_none")]
        turnout: Option<Turnout>,
    },
    Error(Refusal),
    /// A message from a newer server.
    #[serde(other, skip_serializing)]
    Unknown,
}

impl ServerMessage {
    pub fn encode(&self) -> String {
        // Room for a `state` of the usual size, which is most of what is ever sent.
        let mut bytes = Vec::with_capacity(448);
        serde_json::to_writer(&mut bytes, self).expect("messages have only string keys");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }

    /// What to send in its place to someone who came by the watch code, if it holds the other one.
    pub fn under_watch_code(&self) -> Option<Self> {
        match self {
            Self::Room(room) => Some(Self::Room(RoomInfo { code: room.watch_code?, ..room.clone() })),
            Self::Match(info) => Some(Self::Match(MatchInfo { code: info.watch_code?, ..info.clone() })),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    pub id: PlayerId,
    pub name: Name,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// A recording of this player, which is marked as a program too.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub ghost: bool,
    /// The opponent's name looks like this one, so both should be shown with the start of their ids.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub namesake: bool,
}

impl Player {
    pub const fn person(id: PlayerId, name: Name) -> Self {
        Self { id, name, bot: false, ghost: false, namesake: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    pub player: Player,
    pub token: Token,
    /// Set when `room` or `match` is about to follow unasked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<HeldSeat>,
    /// The address for invitations, if the operator gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub public_url: Option<Origin>,
    /// Tells this client from the same player's others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct HeldSeat {
    pub code: RoomCode,
    pub rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<Opponent>,
    pub stage: HeldStage,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub known_seed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HeldStage {
    Waiting,
    Playing,
    /// The match is over, or this board is stuck: leaving costs nothing.
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Queued {
    pub preset: Preset,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turnout: Option<Turnout>,
    /// How long until the receiver can be paired, if they have been dodging matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penalty_ms: Option<Millis>,
    /// The receiver is off the leaderboards until the operator has looked at their games.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub review_pending: bool,
}

/// Both counts include the receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Turnout {
    pub online: u32,
    /// In the same queue.
    pub waiting: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoomInfo {
    pub code: RoomCode,
    /// It lets people watch, and gives no seat.
    pub watch_code: Option<RoomCode>,
    pub rules: Rules,
    /// `None` for a spectator.
    pub seat: Option<Seat>,
    /// The host, and the guest while one of them is away or not looking.
    pub players: Vec<Player>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub known_seed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MatchInfo {
    pub id: MatchId,
    pub code: RoomCode,
    /// It lets people watch, and gives no seat.
    pub watch_code: Option<RoomCode>,
    /// `None` for a spectator.
    pub seat: Option<Seat>,
    pub rules: Rules,
    pub players: [Player; 2],
    pub commitment: Commitment,
    pub starts_in_ms: Millis,
    /// Each seat's wins in this room so far.
    pub series: [u32; 2],
    #[serde(default, skip_serializing_if = "Not::not")]
    pub known_seed: bool,
    /// Set if the queue made the room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
    /// Each player's rating as they joined the queue, in a rated match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratings: Option<[Rating; 2]>,
    /// Whom the server plays in seat 1, if anyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<Opponent>,
    /// The server restarted, and play waits for everyone to be back.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub paused: bool,
    /// Set while it is paused, since no `state` comes then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Box<Position>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    pub elapsed_ms: Millis,
    pub boards: [Run; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct State {
    pub elapsed_ms: Millis,
    pub boards: [Run; 2],
    /// For the receiver's next effective moves. `None` for a spectator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<ArrayVec<Draw, MOST_LOOKAHEAD>>,
    /// How many of the opponent's positions the receiver has reached after them, once that calls for a warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Over {
    pub winner: Option<Seat>,
    pub reason: Reason,
    pub elapsed_ms: Millis,
    pub boards: [Run; 2],
    pub seed: Seed,
    /// Each seat's wins in this room, this match included.
    pub series: [u32; 2],
    /// Set if the match was rated and has a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratings: Option<[RatingChange; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<Caveat>,
}

/// Who is in the room. After `room` or `match`, and until told otherwise, it is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Presence {
    pub seats: [Attendance; 2],
    pub watching: u32,
    /// The ghost in seat 1 has no moves left.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub recording_ended: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Attendance {
    #[default]
    Here,
    WantsRematch,
    /// Disconnected. `grace_ms` is what remains of the grace time, if it is running.
    Away {
        grace_ms: Option<Millis>,
    },
    Left,
}

/// An entry of `/api/live`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LiveMatch {
    pub id: MatchId,
    pub code: RoomCode,
    pub preset: Preset,
    pub players: [Player; 2],
    pub scores: [u64; 2],
    pub elapsed_ms: Millis,
    pub watching: u32,
    /// Neither player is connected.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub deserted: bool,
}

/// The body of `/api/live`: the most watched public matches, and how many there are in all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LiveList {
    pub matches: Vec<LiveMatch>,
    pub total: usize,
}

/// The body of `/api/site`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteInfo {
    /// The address for every link that is passed on, if the operator gave one.
    pub public_url: Option<Origin>,
}
