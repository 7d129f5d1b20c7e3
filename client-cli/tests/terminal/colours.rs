//! Terminals with fewer colours than the tiles have.

use crate::pty::{Machine, Pty};
use crate::screens::{context, render, views};
use race2048::draw::{self, Theme};
use ratatui::style::{Color, Modifier};
use serde_json::json;
use std::collections::HashSet;

/// A cell of the number on each tile from 2 to 2048.
fn tiles(theme: Theme) -> Vec<ratatui::buffer::Cell> {
    let tile = |exponent: u32| {
        let view = &views(3, &[1 << exponent], &json!(0))[3];
        let buffer = render(80, 24, |frame| draw::view(frame, view, &context(theme)));
        let is_number = |cell: &ratatui::buffer::Cell| cell.bg != Color::Reset && cell.symbol().parse::<u8>().is_ok();
        buffer.content.into_iter().rfind(is_number).unwrap()
    };
    (1..=11).map(tile).collect()
}

#[test]
fn with_256_colours_the_tiles_up_to_2048_all_differ() {
    assert_eq!(tiles(Theme::Indexed).iter().map(|cell| cell.bg).collect::<HashSet<_>>().len(), 11);
}

#[test]
fn with_8_backgrounds_a_tile_differs_from_the_five_after_it_and_its_number_is_not_brightened() {
    for run in tiles(Theme::Basic).windows(6) {
        assert_eq!(run.iter().map(|cell| cell.bg).collect::<HashSet<_>>().len(), 6);
    }
    for cell in tiles(Theme::Basic) {
        let is_legible = matches!(
            (cell.fg, cell.bg),
            (Color::Indexed(0), Color::Indexed(2 | 3 | 6 | 7)) | (Color::Indexed(15), Color::Indexed(1 | 5))
        );
        assert!(is_legible && !cell.modifier.contains(Modifier::BOLD), "{cell:?}");
    }
}

#[test]
fn the_linux_console_is_sent_only_basic_codes() {
    let machine = Machine::new();
    let mut command = machine.game("");
    command.env("TERM", "linux");
    command.env("COLORTERM", "truecolor");
    let mut pty = Pty::spawn(command);
    pty.see("Race a bot").keys("6\r").see("? help").keys("asdwi").see("The bot would move").keys("\x03").exit();
    let written = pty.written();
    let styles = written.split("\x1b[").filter_map(|rest| Some(rest.split_once('m')?.0.split(';')));
    let codes: HashSet<u8> = styles.flatten().filter_map(|code| code.parse().ok()).collect();
    assert!(codes.contains(&44) && !codes.contains(&38) && !codes.contains(&48), "{codes:?}");
}
