//! The shared crate, for the page. Values cross as JSON; `bin/bindings.rs` gives JavaScript their types.
//!
//! It is built once for each of the features `online`, `local` and `search`, so that a first visit to a race does
//! not wait for what only other pages need.

#[cfg(feature = "online")]
mod helpers;
#[cfg(feature = "local")]
mod local;
#[cfg(feature = "online")]
mod online;
#[cfg(feature = "search")]
mod search;

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("views have only string keys")
}

/// Declares a JavaScript class around a [`race2048_shared::play::Game`]. Times are `performance.now()`.
#[cfg(any(feature = "local", feature = "online"))]
macro_rules! game_class {
    ($class:ident($game:ty)) => {
        #[wasm_bindgen]
        pub struct $class($game);

        #[wasm_bindgen]
        impl $class {
            pub fn view(&self, now: f64) -> String {
                crate::json(&self.0.view(now as u64).for_page())
            }

            #[wasm_bindgen(js_name = wakeAt)]
            pub fn wake_at(&self, now: f64) -> Option<f64> {
                self.0.wake_at(now as u64).map(|at| at as f64)
            }

            pub fn tick(&mut self, now: f64) {
                self.0.tick(now as u64);
            }

            pub fn press(&mut self, side: u8, dir: &str, now: f64) -> Result<(), JsError> {
                self.0.press(side.try_into().map_err(JsError::new)?, serde_json::from_str(dir)?, now as u64);
                Ok(())
            }

            pub fn act(&mut self, action: &str, now: f64) -> Result<(), JsError> {
                self.0.act(serde_json::from_str(action)?, now as u64);
                Ok(())
            }

            pub fn save(&self, now: f64) -> Option<String> {
                self.0.save(now as u64)
            }
        }
    };
}
#[cfg(any(feature = "local", feature = "online"))]
use game_class;
