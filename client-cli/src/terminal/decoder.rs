//! From a terminal's bytes to keys, however the network has cut them up.

use super::{Input, kitty};
use std::collections::VecDeque;
use std::time::Duration;
use terminput::Event;
use terminput_crossterm::to_crossterm_key;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

/// It is a key of its own, and also starts an arrow or a paste. Only time tells which.
const ESC: u8 = 0x1b;
const ESC_TIME: Duration = Duration::from_millis(100);

#[derive(Debug, PartialEq, Eq)]
pub enum Decoded {
    Input(Input),
    /// The terminal can tell where its keys are.
    KnowsPlaces,
}

pub struct Decoder {
    reads: mpsc::Receiver<Vec<u8>>,
    last_read: Instant,
    unfinished: Vec<u8>,
    ready: VecDeque<Decoded>,
    /// Whether the last thing read was taken for the Esc key because nothing followed in time.
    gave_up: bool,
}

impl Decoder {
    pub fn new(reads: mpsc::Receiver<Vec<u8>>) -> Self {
        Self { reads, last_read: Instant::now(), unfinished: Vec::new(), ready: VecDeque::new(), gave_up: false }
    }

    /// `None` once the terminal has gone. Safe to cancel.
    pub async fn next(&mut self) -> Option<Decoded> {
        while self.ready.is_empty() {
            let read = if self.unfinished == [ESC] {
                timeout_at(self.last_read + ESC_TIME, self.reads.recv()).await.ok()
            } else {
                Some(self.reads.recv().await)
            };
            self.gave_up = if let Some(bytes) = read {
                self.feed(&bytes?);
                false
            } else {
                self.parse();
                true
            };
        }
        self.ready.pop_front()
    }

    fn feed(&mut self, bytes: &[u8]) {
        self.last_read = Instant::now();
        match bytes {
            // Nobody types this fast. Read as letters, the rest of Left would be D, which moves right.
            [b'[' | b'O', _, ..] if self.gave_up => self.unfinished.push(ESC),
            [b'[' | b'O', ..] => {}
            // Any other key after Esc is a key of its own, and not one with Alt.
            _ if self.unfinished == [ESC] => self.parse(),
            _ => {}
        }
        for &byte in bytes {
            // Some terminals send Alt and an arrow with two of them.
            if byte != ESC || self.unfinished != [ESC] {
                self.unfinished.push(byte);
            }
            if self.unfinished != [ESC] {
                self.parse();
            }
        }
    }

    fn parse(&mut self) {
        let sequence = &self.unfinished;
        self.ready.extend(match Event::parse_from(sequence) {
            _ if kitty::is_answer(sequence) => Some(Decoded::KnowsPlaces),
            Ok(None) => return,
            Ok(Some(Event::Key(key))) => Some(Decoded::Input(kitty::complete(to_crossterm_key(key), sequence))),
            Ok(Some(Event::Paste(text))) => Some(Decoded::Input(Input::Paste(text))),
            Ok(Some(Event::FocusGained)) => Some(Decoded::Input(Input::Focus(true))),
            Ok(Some(Event::FocusLost)) => Some(Decoded::Input(Input::Focus(false))),
            Ok(Some(_)) | Err(_) => None,
        });
        self.unfinished.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

    /// What comes of these reads, so many milliseconds apart, and when. The wait is cancelled often, as a game's is.
    async fn timed(reads: &[&[u8]], pause: u64) -> Vec<(u128, Decoded)> {
        let (sender, receiver) = mpsc::channel(1);
        let (mut decoder, mut found, start) = (Decoder::new(receiver), Vec::new(), Instant::now());
        for (index, bytes) in reads.iter().enumerate() {
            sender.send(bytes.to_vec()).await.unwrap();
            for _ in 0..if index + 1 == reads.len() { 1000 } else { pause } {
                let tick = Instant::now() + Duration::from_millis(1);
                while let Ok(decoded) = timeout_at(tick, decoder.next()).await {
                    found.push((start.elapsed().as_millis(), decoded.unwrap()));
                }
            }
        }
        found
    }

    async fn decode(reads: &[&[u8]], pause: u64) -> Vec<Decoded> {
        timed(reads, pause).await.into_iter().map(|(_, decoded)| decoded).collect()
    }

    fn with(modifiers: KeyModifiers, code: KeyCode) -> Decoded {
        Decoded::Input(Input::Key(KeyEvent::new(code, modifiers), None))
    }

    fn key(code: KeyCode) -> Decoded {
        with(KeyModifiers::NONE, code)
    }

    #[tokio::test(start_paused = true)]
    async fn a_sequence_is_the_same_wherever_it_is_cut() {
        for (text, wanted) in [
            ("\x1b[D", key(KeyCode::Left)),
            ("\x1bOD", key(KeyCode::Left)),
            ("\x1b[1;5D", with(KeyModifiers::CONTROL, KeyCode::Left)),
            ("\x1b[4~", key(KeyCode::End)),
            ("\x1b[200~quit\x1b[201~", Decoded::Input(Input::Paste("quit".to_owned()))),
            ("і", key(KeyCode::Char('і'))),
        ] {
            let (bytes, wanted) = (text.as_bytes(), [wanted]);
            for (cut, pause) in (1..bytes.len()).flat_map(|cut| [(cut, 5), (cut, 50)]) {
                assert_eq!(decode(&[&bytes[..cut], &bytes[cut..]], pause).await, wanted, "{text:?} at {cut}");
            }
            assert_eq!(decode(&bytes.chunks(1).collect::<Vec<_>>(), 50).await, wanted, "{text:?}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_lone_esc_waits() {
        let (d, left) = (key(KeyCode::Char('d')), key(KeyCode::Left));
        assert_eq!(timed(&[b"d\x1b[D\x1b"], 0).await, [(0, d), (0, left), (ESC_TIME.as_millis(), key(KeyCode::Esc))]);
    }

    #[tokio::test(start_paused = true)]
    async fn esc_and_the_next_key_are_two_keys_unless_they_come_as_alt() {
        assert_eq!(decode(&[b"\x1b", b"y"], 20).await, [key(KeyCode::Esc), key(KeyCode::Char('y'))]);
        assert_eq!(decode(&[b"\x1b", b"\x1b[D"], 20).await, [key(KeyCode::Esc), key(KeyCode::Left)]);
        assert_eq!(decode(&[b"\x1b", b"["], 500).await, [key(KeyCode::Esc), key(KeyCode::Char('['))]);
        assert_eq!(decode(&[b"\x1by"], 0).await, [with(KeyModifiers::ALT, KeyCode::Char('y'))]);
        assert_eq!(decode(&[b"\x1b\x1b[D"], 0).await, [key(KeyCode::Left)]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_long_stall_never_turns_left_into_right() {
        assert_eq!(decode(&[b"\x1b[", b"D"], 500).await, [key(KeyCode::Left)]);
        assert_eq!(decode(&[b"\x1b", b"[D"], 500).await, [key(KeyCode::Esc), key(KeyCode::Left)]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_kitty_report_gives_the_text_and_the_place() {
        let placed = |text, place| Decoded::Input(Input::Key(KeyCode::Char(text).into(), Some(place)));
        for (report, wanted) in [
            ("\x1b[?0u", Decoded::KnowsPlaces),
            ("\x1b[113::97;;113u", placed('q', 'a')),
            ("\x1b[115;;115u", placed('s', 's')),
            ("\x1b[44:63:109;2;63u", placed('?', 'm')),
            ("\x1b[1110::115;u", placed('і', 's')),
            ("\x1b[56;;91u", placed('[', '8')),
            ("\x1b[1089::99;5u", with(KeyModifiers::CONTROL, KeyCode::Char('c'))),
            ("\x1b[122::119;5u", with(KeyModifiers::CONTROL, KeyCode::Char('z'))),
            ("\x1b[27u", key(KeyCode::Esc)),
        ] {
            assert_eq!(decode(&[report.as_bytes()], 0).await, [wanted], "{report:?}");
        }
    }
}
