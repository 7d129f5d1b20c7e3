//! What the page needs outside a game.

use crate::json;
use race2048_shared::engine::Tile;
use race2048_shared::play::SaveName;
use race2048_shared::protocol::{Invitation, LiveList, Name, Origin, RoomInfo, parse_replay_link};
use race2048_shared::rules::{Level, Preset, Rules};
use race2048_shared::view::Help;
use race2048_shared::view::form::RulesForm;
use race2048_shared::view::menu::{ENTRIES, PRACTICE_NOTE, TAGLINE};
use race2048_shared::view::pages::{InvitationView, LiveView, PresetView};
use race2048_shared::view::theme::{TileColours, tile_colours};
use serde_json::from_str;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = checkName)]
pub fn check_name(text: &str) -> Result<String, JsError> {
    Ok(text.parse::<Name>()?.to_string())
}

#[wasm_bindgen(js_name = storedName)]
pub fn stored_name(text: &str) -> Option<String> {
    Some(Name::stored(text).ok()?.as_str().to_owned())
}

#[wasm_bindgen(js_name = generatedName)]
pub fn generated_name(random: &[u8]) -> String {
    Name::generated(random.first_chunk().copied().unwrap_or_default()).to_string()
}

#[wasm_bindgen]
pub fn presets() -> String {
    json(&Preset::ALL.map(PresetView::from))
}

#[wasm_bindgen]
pub fn menu() -> String {
    json(&(TAGLINE, ENTRIES, PRACTICE_NOTE, Help::general()))
}

#[wasm_bindgen(js_name = soloSlot)]
#[expect(clippy::needless_pass_by_value, reason = "wasm-bindgen cannot lend an optional string")]
pub fn solo_slot(size: u32, seed: Option<String>) -> Result<String, JsError> {
    Ok(SaveName::solo(u64::from(size).try_into()?, seed.as_deref()).storage_key())
}

#[wasm_bindgen(js_name = botLevels)]
pub fn bot_levels() -> String {
    json(&(Level::all().collect::<Vec<_>>(), Level::default()))
}

#[wasm_bindgen(js_name = warmUp)]
pub fn warm_up() -> String {
    json(&Rules::warm_up())
}

#[wasm_bindgen(js_name = rulesForm)]
pub fn rules_form(choices: &str, known_seed: bool) -> Result<String, JsError> {
    Ok(json(&RulesForm::new(from_str(choices)?, known_seed)))
}

#[wasm_bindgen(js_name = describeRoom)]
pub fn describe_room(body: &str) -> Result<String, JsError> {
    Ok(json(&InvitationView::from(from_str::<RoomInfo>(body)?)))
}

#[wasm_bindgen(js_name = describeLive)]
pub fn describe_live(body: &str) -> Result<String, JsError> {
    Ok(json(&LiveView::from(from_str::<LiveList>(body)?)))
}

#[wasm_bindgen(js_name = parseInvitation)]
pub fn parse_invitation(text: &str) -> Result<String, JsError> {
    Ok(json(&text.parse::<Invitation>()?))
}

/// The page for a pasted invitation, code or replay link.
#[wasm_bindgen(js_name = pageFor)]
pub fn page_for(text: &str, here: &str) -> Result<String, JsError> {
    if let Ok((server, id)) = parse_replay_link(text) {
        return Ok(server.replay_link(id));
    }
    let Invitation { server, code, is_to_watch } = text.parse()?;
    let server = server.map_or_else(|| here.parse(), Ok)?;
    Ok(if is_to_watch { server.watch_link(code) } else { server.invitation(code) })
}

#[wasm_bindgen(js_name = replayIn)]
pub fn replay_in(link: &str) -> Option<String> {
    parse_replay_link(link).ok().map(|(_, id)| id.to_string())
}

#[wasm_bindgen(js_name = linkCaveat)]
pub fn link_caveat(origin: &str) -> Option<String> {
    origin.parse::<Origin>().ok()?.reach().caveat().map(str::to_owned)
}

/// A tile's colours, as CSS.
#[wasm_bindgen(js_name = tileStyle)]
pub fn tile_style(value: f64) -> Result<String, JsError> {
    let tile = Tile::try_from(value as u64)?;
    let TileColours { face, ink } = tile_colours(tile);
    Ok(format!("background:#{face:06x};color:#{ink:06x}"))
}
