//! What keys mean.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use race2048_shared::engine::Dir;
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, Offer};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Letters of other alphabets, and those on the same keys of a US keyboard.
const ALPHABETS: [(&str, &str); 5] = [
    ("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"),
    // Where Ukrainian and Belarusian differ from Russian.
    ("іў", "so"),
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
    ("ضصثقفغعهخحشسيبلاتنمئءؤرىة؟", "qwertyuiopasdfghjklzxcvnm?"),
    // Where Persian differs from Arabic.
    ("یظطزدپ", "dzxcnm"),
];
const DIRECTIONS: [Dir; 4] = [Dir::Up, Dir::Left, Dir::Down, Dir::Right];
const VI_KEYS: [char; 4] = ['k', 'h', 'j', 'l'];

/// A keyboard's layout, which decides the letters in the places of WASD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    #[default]
    #[strum(to_string = "QWERTY")]
    Qwerty,
    #[strum(to_string = "AZERTY")]
    Azerty,
    Dvorak,
    Colemak,
    #[strum(to_string = "BÉPO")]
    Bepo,
}

impl Layout {
    /// In the order of [`DIRECTIONS`].
    const fn letters(self) -> [char; 4] {
        match self {
            Self::Qwerty => ['w', 'a', 's', 'd'],
            Self::Azerty => ['z', 'q', 's', 'd'],
            Self::Dvorak => [',', 'a', 'o', 'e'],
            Self::Colemak => ['w', 'a', 'r', 's'],
            Self::Bepo => ['é', 'a', 'u', 'i'],
        }
    }

    /// What it has for `wasd`.
    pub fn cluster(self) -> String {
        self.letters().into_iter().collect()
    }

    /// The next in the list, or for `Dir::Left` the one before.
    pub fn beside(self, dir: Dir) -> Self {
        let count = Self::VARIANTS.len();
        Self::VARIANTS[(self as usize + if dir == Dir::Left { count - 1 } else { 1 }) % count]
    }

    pub fn moves_with(self, letter: char) -> bool {
        self.letters().contains(&letter)
    }

    pub fn direction(self, key: KeyEvent) -> Option<Dir> {
        match key.code {
            KeyCode::Left => Some(Dir::Left),
            KeyCode::Right => Some(Dir::Right),
            KeyCode::Up => Some(Dir::Up),
            KeyCode::Down => Some(Dir::Down),
            _ => [self.letters(), VI_KEYS].into_iter().find_map(|keys| Some(DIRECTIONS[index(keys, letter(key)?)?])),
        }
    }

    pub fn is_back(self, key: KeyEvent) -> bool {
        key.code == KeyCode::Esc || letter(key) == Some('q') && !self.moves_with('q')
    }

    /// In a duel, the four letters play the left board and every other key the right.
    pub fn side(self, key: KeyEvent) -> Seat {
        if letter(key).is_some_and(|letter| self.moves_with(letter)) { Seat::First } else { Seat::Second }
    }
}

/// Which key takes up each offer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bindings {
    pub layout: Layout,
    /// The player may mean `q` as left, so it must not leave.
    pub doubts_q: bool,
}

impl Bindings {
    /// `None` if only Esc takes it. An offer whose letter moves the tiles gets one of WASD that no longer does.
    fn letter_for(self, offer: &Offer) -> Option<char> {
        if offer.key == 'q' {
            return Some('q').filter(|_| !self.doubts_q && !self.layout.moves_with('q'));
        }
        let Some(place) = index(self.layout.letters(), offer.key) else { return Some(offer.key) };
        Layout::Qwerty.letters()[place..].iter().copied().find(|&spare| !self.layout.moves_with(spare))
    }

    /// The key to show for `offer`.
    pub fn name(self, offer: &Offer) -> String {
        self.letter_for(offer).map_or_else(|| "esc".to_owned(), String::from)
    }

    /// The offer that `key` takes up.
    pub fn action(self, key: KeyEvent, offers: &[Offer]) -> Option<Action> {
        let is_back = if self.doubts_q { key.code == KeyCode::Esc } else { self.layout.is_back(key) };
        let has_letter = |offer| letter(key).is_some_and(|letter| self.letter_for(offer) == Some(letter));
        offers.iter().find(|offer| has_letter(offer) || is_back && offer.goes_back).map(|offer| offer.action)
    }
}

/// What the keys pressed so far say of a layout that the player has not chosen.
#[derive(Debug)]
pub struct Clues {
    possible: Vec<Layout>,
    /// Whether the player has moved with a key that is not among ZQSD.
    pub moves_otherwise: bool,
}

impl Default for Clues {
    fn default() -> Self {
        Self { possible: Layout::VARIANTS.to_vec(), moves_otherwise: false }
    }
}

impl Clues {
    /// Notes a key, and its place if the terminal tells. Returns the key to act on.
    pub fn note(&mut self, mut key: KeyEvent, place: Option<char>) -> KeyEvent {
        if let Some((typed, place)) = letter(key).zip(place) {
            let in_cluster = index(Layout::Qwerty.letters(), place);
            self.possible.retain(|layout| in_cluster.is_none_or(|index| layout.letters()[index] == typed));
            // An alphabet that is not listed goes by place, since no offer needs its characters.
            let is_spare = !typed.is_ascii() || in_cluster.is_some() && !typed.is_ascii_alphanumeric();
            if is_spare && !self.possible.iter().any(|layout| layout.moves_with(typed)) {
                key.code = KeyCode::Char(place);
            }
        }
        self.moves_otherwise |= Layout::Qwerty.direction(key).is_some() && Layout::Azerty.side(key) == Seat::Second;
        key
    }

    pub fn layout(&self) -> Option<Layout> {
        self.possible.first().copied().filter(|_| self.possible.len() == 1)
    }
}

/// The key's character, whatever the state of Caps Lock and the alphabet. Shortcuts have none.
pub fn letter(key: KeyEvent) -> Option<char> {
    let typed = key.code.as_char().filter(|_| KeyModifiers::SHIFT.contains(key.modifiers))?.to_lowercase().next()?;
    let mut pairs = ALPHABETS.into_iter().flat_map(|(other, latin)| other.chars().zip(latin.chars()));
    Some(pairs.find(|&(other, _)| other == typed).map_or(typed, |(_, latin)| latin))
}

fn index(keys: [char; 4], letter: char) -> Option<usize> {
    keys.into_iter().position(|key| key == letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(typed: char) -> KeyEvent {
        KeyCode::Char(typed).into()
    }

    #[test]
    fn the_keys_in_the_places_of_wasd_move_the_first_board() {
        let alphabets = ["WASD", "цфыв", "цфів", "ЦФІВ", "ςασδ", "صشسي", "صشسی"].map(|keys| (Layout::Qwerty, keys));
        for (layout, keys) in alphabets.into_iter().chain([(Layout::Azerty, "zqsd"), (Layout::Dvorak, ",aoe")]) {
            for (typed, dir) in keys.chars().map(key).zip(DIRECTIONS) {
                let found = (layout.direction(typed), layout.side(typed), layout.is_back(typed));
                assert_eq!(found, (Some(dir), Seat::First, false), "{keys}");
            }
        }
        assert!(ALPHABETS.iter().all(|(other, latin)| other.chars().count() == latin.len()));
    }

    #[test]
    fn in_every_layout_each_offer_is_taken_by_the_key_that_it_shows() {
        let offer = |key, action| Offer {
            action,
            label: String::new(),
            key,
            goes_back: key == 'q',
            is_final: false,
            is_main: false,
        };
        for (&layout, doubts_q) in Layout::VARIANTS.iter().flat_map(|layout| [(layout, false), (layout, true)]) {
            let (bindings, letters) = (Bindings { layout, doubts_q }, "rqynb+-uoipvef12");
            for wanted in letters.chars() {
                let action = |key| if key == wanted { Action::Confirm } else { Action::Cancel };
                let offers: Vec<_> = letters.chars().map(|key| offer(key, action(key))).collect();
                let name = bindings.name(&offer(wanted, Action::Confirm));
                let shown = name.parse().map_or(KeyCode::Esc.into(), key);
                let found = (layout.direction(shown), bindings.action(shown, &offers));
                assert_eq!(found, (None, Some(Action::Confirm)), "{wanted} as {name} in {layout}");
            }
        }
    }

    #[test]
    fn places_give_the_layout_away() {
        for (typed, places, wanted) in [
            ("sq", "sa", Some(Layout::Azerty)),
            ("ao", "as", Some(Layout::Dvorak)),
            ("wr", "ws", Some(Layout::Colemak)),
            ("é", "w", Some(Layout::Bepo)),
            ("ad", "ad", Some(Layout::Qwerty)),
            ("фв", "ad", Some(Layout::Qwerty)),
            ("sdy", "sdz", None),
        ] {
            let mut clues = Clues::default();
            for (typed, place) in typed.chars().zip(places.chars()) {
                assert_eq!(clues.note(key(typed), Some(place)), key(typed));
            }
            assert_eq!(clues.layout(), wanted, "{typed}");
        }
    }

    #[test]
    fn an_alphabet_that_is_not_listed_goes_by_place() {
        let mut clues = Clues::default();
        for (hebrew, place) in [('ו', 'u'), ('ש', 'a'), ('\'', 'w')] {
            assert_eq!((clues.note(key(hebrew), Some(place)), clues.layout()), (key(place), None));
        }
    }
}
