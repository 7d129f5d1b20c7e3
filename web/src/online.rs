use crate::{game_class, json};
use race2048_shared::engine::{Seed, Size};
use race2048_shared::play::{Client, Game, Solo};
use serde_json::from_str;
use wasm_bindgen::prelude::*;

game_class!(OnlineGame(Client));

#[wasm_bindgen]
impl OnlineGame {
    #[wasm_bindgen(constructor)]
    pub fn new(identity: &str, intent: &str, unasked_window: Option<u32>, now: f64) -> Result<Self, JsError> {
        let client = Client::new(from_str(identity)?, from_str(intent)?, now as u64);
        Ok(Self(unasked_window.into_iter().fold(client, Client::unasked)))
    }

    #[wasm_bindgen(js_name = setLooking)]
    pub fn set_looking(&mut self, is_looking: bool) {
        self.0.set_looking(is_looking);
    }

    #[wasm_bindgen(js_name = nextEffect)]
    pub fn next_effect(&mut self) -> Option<String> {
        Some(json(&self.0.next_effect()?))
    }

    pub fn opened(&mut self) {
        self.0.opened();
    }

    pub fn received(&mut self, text: &str, now: f64) {
        self.0.received(text, now as u64);
    }

    pub fn closed(&mut self, cause: &str, now: f64) {
        self.0.closed(cause, now as u64);
    }

    pub fn practise(&mut self, saved: &str, random: &[u8]) -> Result<(), JsError> {
        self.0.practise(Solo::open(Some(saved), Size::CLASSIC, None, Seed(random.try_into()?)));
        Ok(())
    }

    #[wasm_bindgen(js_name = showHint)]
    pub fn show_hint(&mut self, board: &str, dir: &str) -> Result<(), JsError> {
        if let Some(practice) = self.0.practice() {
            practice.show_hint(&from_str(board)?, from_str(dir)?);
        }
        Ok(())
    }

    pub fn identify(&mut self, identity: &str) -> Result<(), JsError> {
        self.0.identify(from_str(identity)?);
        Ok(())
    }

    pub fn rename(&mut self, name: &str) -> Result<(), JsError> {
        self.0.rename(name.parse()?);
        Ok(())
    }
}
