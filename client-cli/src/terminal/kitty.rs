//! The part of the kitty keyboard protocol that tells where a key is, which the input libraries leave out.

use super::Input;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use crossterm::execute;
use crossterm::style::Print;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

/// Flags 1, 4, 8 and 16: every key comes as a sequence, with its place and its text.
const PUSH_FLAGS: &str = "\x1b[>29u";
const POP_FLAGS: &str = "\x1b[<u";

static IS_REPORTING: AtomicBool = AtomicBool::new(false);

pub fn ask() -> io::Result<()> {
    execute!(io::stdout(), Print("\x1b[?u"))
}

pub fn is_answer(sequence: &[u8]) -> bool {
    fields(sequence).is_some_and(|fields| fields.starts_with('?'))
}

pub fn report_places(is_wanted: bool) -> io::Result<()> {
    if IS_REPORTING.swap(is_wanted, Ordering::Relaxed) == is_wanted {
        return Ok(());
    }
    execute!(io::stdout(), Print(if is_wanted { PUSH_FLAGS } else { POP_FLAGS }))
}

/// Adds to `key` what its `sequence` says besides, if that is `CSI code:shifted:place ; modifiers ; text u`.
pub fn complete(key: KeyEvent, sequence: &[u8]) -> Input {
    let character = |field, part| {
        let number = fields(sequence)?.split(';').nth(field)?.split(':').nth(part)?;
        char::from_u32(number.parse().ok()?)
    };
    let place = character(0, 2).or_else(|| character(0, 0));
    match (character(2, 0), key.code, place) {
        (Some(text), ..) => Input::Key(KeyCode::Char(text).into(), place),
        // Ctrl-C is in the same place in every alphabet.
        (None, KeyCode::Char(letter), Some(place))
            if !letter.is_ascii() && key.modifiers.contains(KeyModifiers::CONTROL) =>
        {
            Input::Key(KeyEvent { code: KeyCode::Char(place), ..key }, None)
        }
        (None, KeyCode::Char(_), _) if key.modifiers.is_empty() => Input::Key(key, place),
        _ => Input::Key(key, None),
    }
}

fn fields(sequence: &[u8]) -> Option<&str> {
    str::from_utf8(sequence).ok()?.strip_prefix("\x1b[")?.strip_suffix('u')
}
