//! What a screen draws. Every word and decision is made here, so that no two clients can disagree.

mod compose;
pub mod form;
mod guard;
mod help;
pub mod menu;
pub mod pages;
pub mod records;
mod shown;
pub mod theme;
pub mod wording;

pub use help::Help;

pub(crate) use compose::Scene;
pub(crate) use guard::KeyGuard;
pub(crate) use shown::ShownBoard;

use crate::Millis;
use crate::engine::{Board, Dir, Step};
use crate::protocol::{ErrorCode, MatchId, Origin, RoomCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct View {
    pub screen: Screen,
    /// Something that the player must know now, such as a lost connection.
    pub alert: Option<String>,
    /// What the player can do besides moving.
    pub offers: Vec<Offer>,
    /// Small print, such as the ping and the number watching.
    pub facts: Vec<String>,
    pub help: Help,
    /// The path on the server that leads back to this screen.
    pub address: Option<String>,
    /// For the window's title, while the player is needed and not looking.
    pub summons: Option<&'static str>,
}

impl View {
    pub(crate) fn new(screen: Screen, offers: Vec<Offer>, help: Help) -> Self {
        Self { screen, alert: None, offers, facts: vec![], help, address: None, summons: None }
    }

    /// A page has a link home, so a game with no seat to give up needs no Leave there.
    pub fn for_page(mut self) -> Self {
        if self.address.is_none() && matches!(self.screen, Screen::Race(_) | Screen::Solo(_)) {
            self.offers.retain(|offer| offer.action != Action::Leave);
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Screen {
    Connecting,
    Queue(QueueView),
    Lobby(LobbyView),
    Race(Box<RaceView>),
    Solo(Box<SoloView>),
    /// The visit ended against the player's will.
    Failed(Failure),
    /// The player chose to go.
    Left,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// `None` if the server did not refuse anything, but was out of reach or closed the room.
    pub code: Option<ErrorCode>,
    pub is_unreachable: bool,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Resign,
    Rematch,
    Restart,
    Leave,
    Confirm,
    Cancel,
    Retry,
    RaceBot,
    NextOpponent,
    Harder,
    Easier,
    Undo,
    Redo,
    Play,
    NextMark,
    // A game offers these so that every client words them alike, but only the client can carry them out.
    Practise,
    WatchReplay,
    Hint,
    Analyse,
    Save,
    RaceFirst,
    RaceSecond,
}

impl Action {
    pub(crate) fn offer(self, label: &str) -> Offer {
        let key = match self {
            Self::Resign | Self::Rematch | Self::Restart | Self::Retry => 'r',
            Self::Leave => 'q',
            Self::Confirm => 'y',
            Self::Cancel | Self::NextMark | Self::NextOpponent => 'n',
            Self::RaceBot => 'b',
            Self::Harder => '+',
            Self::Easier => '-',
            Self::Undo => 'u',
            Self::Redo => 'o',
            Self::Hint => 'i',
            Self::Play | Self::Practise => 'p',
            Self::WatchReplay => 'v',
            Self::Analyse => 'e',
            Self::Save => 'f',
            Self::RaceFirst => '1',
            Self::RaceSecond => '2',
        };
        let (goes_back, is_final) =
            (matches!(self, Self::Leave | Self::Cancel), matches!(self, Self::Leave | Self::Confirm));
        let is_main = matches!(self, Self::NextOpponent | Self::Rematch | Self::Retry);
        Offer { action: self, label: label.to_owned(), key, goes_back, is_final, is_main }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Offer {
    pub action: Action,
    pub label: String,
    pub key: char,
    /// Esc takes it too.
    pub goes_back: bool,
    /// A stray click on it could not be undone.
    pub is_final: bool,
    /// What most players want next.
    pub is_main: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SoloView {
    pub title: String,
    pub side: SideView,
}

/// Where a replay stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Transport {
    pub position_ms: Millis,
    pub length_ms: Millis,
    pub speed: &'static str,
    /// Which of the chart's marks is on the boards.
    pub mark: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct QueueView {
    pub status: String,
    pub waited: String,
    /// How many are online and waiting.
    pub turnout: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct LobbyView {
    /// The watch code too, unless the viewer is inviting.
    pub code: RoomCode,
    pub watch_code: RoomCode,
    pub status: String,
    /// Whether the viewer has a seat to fill, and so a link to pass on.
    pub inviting: bool,
    /// The address to put in the link, if the server knows better than the one that the viewer used.
    pub server: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RaceView {
    /// The room's watch code.
    pub code: Option<RoomCode>,
    /// The code that gives the other seat, once that is empty again.
    pub invitation: Option<RoomCode>,
    /// Neither player is connected.
    pub is_deserted: bool,
    /// The goal in a few words.
    pub title: String,
    /// A player's own side comes first.
    pub sides: [SideView; 2],
    pub stage: Stage,
    pub clock: String,
    /// The time limit is near.
    pub hurry: bool,
    pub lead: String,
    /// Wins in this room, in the order of `sides`, once anyone has one.
    pub series: Option<String>,
    /// How many of the sides, from the first, are played on this device.
    pub players_here: usize,
    pub transport: Option<Transport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Stage {
    /// It stays at 1 while the start signal is on its way.
    Countdown {
        seconds: u64,
    },
    Playing,
    Paused,
    Over(ResultView),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ResultView {
    pub headline: String,
    pub reason: String,
    pub mood: Mood,
    /// Whether the revealed seed is the one that was promised, and the same in words.
    pub fair: bool,
    pub fairness: Option<String>,
    /// The match, if a server has stored it.
    pub replay: Option<MatchId>,
    /// What the match did to the ratings.
    pub ratings: Option<String>,
    /// Why the result counts for less than usual.
    pub caveats: Vec<String>,
    /// How the rematch stands.
    pub rematch: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    Won,
    Lost,
    Neutral,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SideView {
    pub name: String,
    pub is_own: bool,
    pub board: Board,
    pub score: u64,
    pub score_text: String,
    pub moves: u32,
    /// Moves a second.
    pub pace: String,
    /// From 0 to 1: toward the target, or against the higher score.
    pub progress: f32,
    /// Ahead on score, or at the end the winner.
    pub leads: bool,
    pub stuck: bool,
    /// Such as "stuck" or "away 0:42".
    pub status: Option<String>,
    /// Said of the board itself, such as "Game over".
    pub banner: Option<&'static str>,
    /// The last change, for a screen reader.
    pub narration: String,
    /// The bot's choice here. There is never one in a race.
    pub hint: Option<Dir>,
    /// What to animate, if the last change was not a jump.
    pub change: Option<Change>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Change {
    /// Differs from that of the change before.
    pub serial: u32,
    pub at: Millis,
    pub dir: Dir,
    /// `None` for an idle move.
    pub step: Option<Step>,
}
