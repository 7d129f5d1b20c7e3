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
    pub full: bool,
}

impl From<RoomInfo> for InvitationView {
    fn from(room: RoomInfo) -> Self {
        let host = room.players.first().map(wording::label).unwrap_or_default();
        let both = room.players.try_into().ok().map(|players| Cast::new(&players, None).versus());
        let title = wording::title(&room.rules);
        Self {
            full: both.is_some(),
            title: if both.is_some() { format!("{title} · this room is full") } else { title },
            headline: both.unwrap_or_else(|| format!("{host} invites you to a race")),
            rules: wording::rules(&room.rules, room.known_seed),
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LiveView {
    pub total: String,
    pub matches: Vec<LiveRow>,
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
        Self { total, matches: rows.collect() }
    }
}
