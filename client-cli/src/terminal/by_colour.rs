//! Fewer bytes for a frame, which counts over SSH.
//!
//! A row of a board changes colour every few cells, and a change of colour is five times as long as a move of the
//! cursor. So all the cells of one colour are sent together.

use super::basic_colour;
use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::Cell;
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Style};
use std::collections::HashMap;
use std::io::{self, Write};

pub struct ByColour<B> {
    pub backend: B,
    /// Whether the terminal knows only 16 colours.
    pub is_basic: bool,
}

impl<B: Backend<Error = io::Error> + Write> Backend for ByColour<B> {
    type Error = B::Error;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, changes: I) -> Result<(), B::Error> {
        // Text keeps its order, on which ratatui's handling of wide characters depends.
        let (text, painted): (Vec<_>, Vec<_>) = changes.partition(|(_, _, cell)| cell.bg == Color::Reset);
        if text.is_empty() && painted.is_empty() {
            return Ok(());
        }
        let mut by_style = HashMap::<Style, Vec<_>>::new();
        for change @ (_, _, cell) in painted {
            by_style.entry(cell.style()).or_default().push(change);
        }
        let changes = text.into_iter().chain(by_style.into_values().flatten());
        if self.is_basic { basic_colour::draw(&mut self.backend, changes) } else { self.backend.draw(changes) }
    }

    delegate::delegate! {
        to self.backend {
            fn hide_cursor(&mut self) -> Result<(), B::Error>;
            fn show_cursor(&mut self) -> Result<(), B::Error>;
            fn get_cursor_position(&mut self) -> Result<Position, B::Error>;
            fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), B::Error>;
            fn clear(&mut self) -> Result<(), B::Error>;
            fn clear_region(&mut self, region: ClearType) -> Result<(), B::Error>;
            fn size(&self) -> Result<Size, B::Error>;
            fn window_size(&mut self) -> Result<WindowSize, B::Error>;
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Backend::flush(&mut self.backend)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ratatui::backend::CrosstermBackend;
    use ratatui::buffer::Buffer;
    use ratatui::layout::Rect;

    #[test]
    fn the_same_picture_takes_fewer_bytes() {
        let blank = Buffer::empty(Rect::new(0, 0, 40, 8));
        let mut picture = blank.clone();
        for (y, x) in (0..8_u16).flat_map(|y| (0..4).map(move |column| (y, column * 10))) {
            let face = [Color::Rgb(238, 228, 218), Color::Reset, Color::Rgb(242, 177, 121)][usize::from(x + y) % 3];
            picture.set_string(x, y, format!("名前▄{x:>4}"), Style::new().fg(Color::Rgb(119, 110, 101)).bg(face));
        }
        let (mut plain, mut by_colour) = (Vec::new(), Vec::new());
        CrosstermBackend::new(&mut plain).draw(blank.diff(&picture).into_iter()).unwrap();
        ByColour { backend: CrosstermBackend::new(&mut by_colour), is_basic: false }
            .draw(blank.diff(&picture).into_iter())
            .unwrap();
        let shown = |bytes: &[u8]| {
            let mut terminal = vt100::Parser::new(8.try_into().unwrap(), 40.try_into().unwrap(), 0);
            terminal.process(bytes);
            terminal.screen().rows_formatted(0, 40).collect::<Vec<_>>()
        };
        assert_eq!(shown(&by_colour), shown(&plain));
        assert!(by_colour.len() < plain.len() * 3 / 4, "{} against {}", by_colour.len(), plain.len());
    }
}
