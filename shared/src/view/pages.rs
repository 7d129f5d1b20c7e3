//! What is shown outside a game: rules to choose, invitations and lists.

use super::wording::{self, Cast, clock, grouped};
use crate::protocol::{LiveList, RoomCode, RoomInfo};
use crate::rules::{Preset, RuleChoices};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PresetView {
    pub preset: Preset,
    pub name: &'static str,
    pub title: String,
    pub rated: bool,
    pub choices: RuleChoices,
}

impl From<Preset> for PresetView {
    fn from(preset: Preset) -> Self {
        Self {
            preset,
            rated: preset.is_rated(),
            name: wording::preset(preset),
            title: wording::title(&preset.rules()),
            choices: preset.choices(),
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct InvitationView {
    pub headline: String,
    pub title: String,
    pub rules: Vec<String>,
    pub admission: Admission,
    pub watch_code: RoomCode,
}

/// What a link gives the one who opened it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Admission {
    /// They have a seat there already, and go back to it with no question.
    Return,
    Join,
    Watch,
}

impl From<RoomInfo> for InvitationView {
    fn from(room: RoomInfo) -> Self {
        let host = room.players.first().map(wording::label).unwrap_or_default();
        let both = room.players.try_into().ok().map(|players| Cast::new(&players, None).versus());
        let is_watch_code = room.watch_code == Some(room.code);
        let (admission, remark) = match (room.seat, &both) {
            (Some(_), _) => (Admission::Return, ""),
            _ if is_watch_code => (Admission::Watch, ""),
            (None, Some(_)) => (Admission::Watch, " · this room is full"),
            (None, None) => (Admission::Join, ""),
        };
        let purpose = if is_watch_code { "watch a race" } else { "a race" };
        Self {
            headline: both.unwrap_or_else(|| format!("{host} invites you to {purpose}")),
            title: wording::title(&room.rules) + remark,
            rules: wording::online_rules(&room.rules, room.known_seed),
            admission,
            watch_code: room.watch_code.unwrap_or(room.code),
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LiveView {
    pub total: String,
    pub matches: Vec<LiveRow>,
    /// The one for the TV.
    pub featured: Option<RoomCode>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LiveRow {
    pub code: RoomCode,
    pub players: String,
    pub standing: String,
}

impl From<LiveList> for LiveView {
    fn from(list: LiveList) -> Self {
        let rows = list.matches.iter().map(|live| {
            let [one, other] = live.scores.map(grouped);
            LiveRow {
                code: live.code,
                players: Cast::new(&live.players, None).versus(),
                standing: format!("{one}–{other} · {} · {}", wording::preset(live.preset), clock(live.elapsed_ms)),
            }
        });
        let total = match list.total {
            0 => "No public match is being played just now.".to_owned(),
            1 => "1 match is being played.".to_owned(),
            many => format!("{} matches are being played.", grouped(many as u64)),
        };
        let featured = list.matches.iter().find(|live| !live.deserted).map(|live| live.code);
        Self { total, matches: rows.collect(), featured }
    }
}
