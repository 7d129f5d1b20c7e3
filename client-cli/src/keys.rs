//! What keys mean.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use race2048_shared::engine::Dir;
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, Offer};

/// The Cyrillic layout's letters, and those on the same keys of a Latin one.
const CYRILLIC: &str = "йцукенгшщзфывапролдячсмить";
const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";

/// The key's character, whatever the state of Caps Lock and the layout. Shortcuts have none.
pub fn letter(key: KeyEvent) -> Option<char> {
    let typed = key.code.as_char().filter(|_| !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT))?;
    let typed = typed.to_lowercase().next()?;
    Some(CYRILLIC.chars().zip(LATIN.chars()).find(|&(cyrillic, _)| cyrillic == typed).map_or(typed, |(_, latin)| latin))
}

pub fn direction(key: KeyEvent) -> Option<Dir> {
    match (key.code, letter(key)) {
        (KeyCode::Left, _) | (_, Some('a' | 'h')) => Some(Dir::Left),
        (KeyCode::Right, _) | (_, Some('d' | 'l')) => Some(Dir::Right),
        (KeyCode::Up, _) | (_, Some('w' | 'k')) => Some(Dir::Up),
        (KeyCode::Down, _) | (_, Some('s' | 'j')) => Some(Dir::Down),
        _ => None,
    }
}

pub fn is_back(key: KeyEvent) -> bool {
    key.code == KeyCode::Esc || letter(key) == Some('q')
}

/// In a duel, WASD plays the left board and every other key the right.
pub fn side(key: KeyEvent) -> Seat {
    if matches!(letter(key), Some('w' | 'a' | 's' | 'd')) { Seat::First } else { Seat::Second }
}

/// The offer that `key` takes up.
pub fn action(key: KeyEvent, offers: &[Offer]) -> Option<Action> {
    let is_taken = |offer: &&Offer| letter(key) == Some(offer.key) || is_back(key) && offer.goes_back;
    offers.iter().find(is_taken).map(|offer| offer.action)
}
