//! The player's layout: chosen, detected, or still unknown.

use super::App;
use crate::keys::{Bindings, Layout};
use crossterm::event::KeyEvent;
use race2048_shared::engine::Dir;
use race2048_shared::view::{Screen, View};

impl App {
    pub(super) fn layout(&self) -> Layout {
        self.profile.memory().layout.unwrap_or_default()
    }

    /// Changes to the layout beside this one in the list, for good.
    pub(super) fn change_layout(&mut self, dir: Dir) -> anyhow::Result<()> {
        let layout = self.layout().beside(dir);
        self.profile.remember(|memory| memory.layout = Some(layout))
    }

    /// Whether the player's next key may well be one of ZQSD.
    pub(super) fn may_be_azerty(&self) -> bool {
        self.profile.memory().layout.is_none() && !self.clues.moves_otherwise
    }

    pub(super) fn bindings(&self, view: &View) -> Bindings {
        // Every other game asks before it is left.
        Bindings { layout: self.layout(), doubts_q: self.may_be_azerty() && matches!(view.screen, Screen::Solo(_)) }
    }

    /// No longer than needed, because a shell cannot read such keys if the program is killed meanwhile.
    pub(super) fn wants_places(&self, view: &View) -> bool {
        self.profile.memory().layout.is_none() && matches!(view.screen, Screen::Solo(_) | Screen::Race(_))
    }

    /// Learns from a key what it can about the layout, and returns the key to act on.
    pub(super) fn learn_from(&mut self, key: KeyEvent, place: Option<char>) -> KeyEvent {
        let key = self.clues.note(key, place);
        if let (None, found @ Some(_)) = (self.profile.memory().layout, self.clues.layout()) {
            // If it cannot be saved, it holds for this run and is detected again in the next.
            let _ = self.profile.remember(|memory| memory.layout = found);
        }
        key
    }
}
