#![expect(clippy::needless_pass_by_value, reason = "wasm-bindgen cannot lend an optional string")]

use crate::{game_class, json};
use race2048_shared::engine::Seed;
use race2048_shared::play::{Duel, Game, Playback, SaveName, Solo};
use race2048_shared::protocol::{History, Leaderboard, Origin, Token, parse_identity_link};
use race2048_shared::record::Replay;
use race2048_shared::view::records::{HistoryView, LeaderboardView};
use serde_json::from_str;
use wasm_bindgen::prelude::*;

game_class!(DuelGame(Duel));
game_class!(SoloGame(Solo));
game_class!(ReplayGame(Playback));

#[wasm_bindgen]
impl DuelGame {
    #[wasm_bindgen(constructor)]
    pub fn new(
        saved: Option<String>,
        rules: Option<String>,
        seed: Option<String>,
        random: &[u8],
    ) -> Result<Self, JsError> {
        let rules = rules.as_deref().map(from_str).transpose()?;
        Ok(Self(Duel::open(saved.as_deref(), rules, seed.as_deref(), Seed(random.try_into()?))))
    }

    pub fn slot(seed: Option<String>) -> String {
        SaveName::duel(seed.as_deref()).storage_key()
    }

    pub fn warning(&self, rules: &str) -> Result<Option<String>, JsError> {
        Ok(self.0.warning(from_str(rules)?))
    }

    pub fn pause(&mut self, now: f64) {
        self.0.pause(now as u64);
    }

    pub fn rules(&self) -> String {
        json(&self.0.rules())
    }
}

#[wasm_bindgen]
impl SoloGame {
    #[wasm_bindgen(constructor)]
    pub fn new(saved: Option<String>, size: u32, seed: Option<String>, random: &[u8]) -> Result<Self, JsError> {
        Ok(Self(Solo::open(saved.as_deref(), u64::from(size).try_into()?, seed.as_deref(), Seed(random.try_into()?))))
    }

    #[wasm_bindgen(js_name = showHint)]
    pub fn show_hint(&mut self, board: &str, dir: &str) -> Result<(), JsError> {
        self.0.show_hint(&from_str(board)?, from_str(dir)?);
        Ok(())
    }
}

#[wasm_bindgen]
impl ReplayGame {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, is_on_a_server: bool, token: Option<String>, now: f64) -> Result<Self, JsError> {
        let mut playback = Playback::new(Replay::parse(text)?, now as u64)?;
        playback.is_on_a_server = is_on_a_server;
        playback.recognise(&Token(token.unwrap_or_default()));
        Ok(Self(playback))
    }

    pub fn pause(&mut self, now: f64) {
        self.0.pause(now as u64);
    }

    pub fn chart(&self) -> String {
        json(&self.0.chart())
    }

    #[wasm_bindgen(js_name = fileName)]
    pub fn file_name(&self) -> String {
        self.0.replay().file_name()
    }

    pub fn seek(&mut self, clock: f64, now: f64) {
        self.0.seek(clock as u64, now as u64);
    }

    pub fn report(&mut self, analysis: &str, now: f64) -> Result<(), JsError> {
        self.0.report(from_str(analysis)?, now as u64);
        Ok(())
    }

    #[wasm_bindgen(js_name = showMark)]
    pub fn show_mark(&mut self, index: usize, now: f64) {
        self.0.show_mark(index, now as u64);
    }
}

#[wasm_bindgen(js_name = describeLeaderboard)]
pub fn describe_leaderboard(body: &str) -> Result<String, JsError> {
    Ok(json(&LeaderboardView::from(from_str::<Leaderboard>(body)?)))
}

#[wasm_bindgen(js_name = describeHistory)]
pub fn describe_history(body: Option<String>) -> Result<String, JsError> {
    Ok(json(&HistoryView::from(body.as_deref().map(from_str::<History>).transpose()?.unwrap_or_default())))
}

#[wasm_bindgen(js_name = identityLink)]
pub fn identity_link(origin: &str, token: String) -> Result<String, JsError> {
    Ok(origin.parse::<Origin>()?.identity_link(&Token(token)))
}

#[wasm_bindgen(js_name = erasureWarning)]
pub fn erasure_warning() -> String {
    race2048_shared::view::records::ERASURE.to_owned()
}

#[wasm_bindgen(js_name = tokenIn)]
pub fn token_in(link: &str) -> Option<String> {
    parse_identity_link(link).ok().map(|(_, token)| token.0)
}

#[wasm_bindgen(js_name = mostReplayBytes)]
pub fn most_replay_bytes() -> usize {
    race2048_shared::record::MOST_BYTES
}
