//! What every way of playing has in common, so that one screen can draw them all.

use crate::Millis;
use crate::engine::Dir;
use crate::rules::Seat;
use crate::view::{Action, View};

pub trait Game {
    fn view(&self, now: Millis) -> View;

    /// When to call [`Game::tick`] and draw again, if nothing happens before.
    fn wake_at(&self, _now: Millis) -> Option<Millis> {
        None
    }

    fn tick(&mut self, _now: Millis) {}

    /// The player cannot see the game just now. A clock that is this device's own stops until they play on.
    fn pause(&mut self, _now: Millis) {}

    /// A move key, whose effect is in the very next view. `side` matters only where two people share the keys.
    fn press(&mut self, side: Seat, dir: Dir, now: Millis);

    /// Does nothing unless the view offers `action`.
    fn act(&mut self, action: Action, now: Millis);

    /// What to store, if this game is kept on the device.
    fn save(&self, _now: Millis) -> Option<String> {
        None
    }
}
