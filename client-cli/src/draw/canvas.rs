//! Square pixels, two to a cell, with text on top.

use super::theme::Theme;
use race2048_shared::view::theme::{Rgb, TileColours};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// The digits 0 to 9, as five rows of three pixels, one octal digit a row.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DIGIT_WIDTH: u16 = 3;
const DIGIT_HEIGHT: u16 = 5;

pub struct Canvas {
    area: Rect,
    pixels: Vec<Option<Rgb>>,
    /// A character and its ink, for each cell.
    text: Vec<Option<(char, Rgb)>>,
}

impl Canvas {
    pub fn new(area: Rect) -> Self {
        let cells = area.area() as usize;
        Self { area, pixels: vec![None; cells * 2], text: vec![None; cells] }
    }

    /// `patch` is in pixels, from the canvas's corner.
    pub fn fill(&mut self, patch: Rect, colour: Rgb) {
        let width = usize::from(self.area.width);
        for pixel in patch.intersection(Rect::new(0, 0, self.area.width, self.area.height * 2)).positions() {
            let (x, y) = (usize::from(pixel.x), usize::from(pixel.y));
            self.pixels[y * width + x] = Some(colour);
            self.text[y / 2 * width + x] = None;
        }
    }

    /// A tile with `label` as ordinary text.
    pub fn tile(&mut self, patch: Rect, label: &str, colours: TileColours) {
        self.fill(patch, colours.face);
        // The row nearest the middle that lies wholly on the tile.
        let row = usize::from(u16::midpoint(patch.y, patch.height / 2).min((patch.bottom() / 2).saturating_sub(1)));
        let left = usize::from(patch.x) + (usize::from(patch.width) + 1).saturating_sub(label.len()) / 2;
        for (x, letter) in (left..self.area.width.into()).zip(label.chars()) {
            if let Some(cell) = self.text.get_mut(row * usize::from(self.area.width) + x) {
                *cell = Some((letter, colours.ink));
            }
        }
    }

    /// A tile with `number` in pixels, enlarged up to `zoom` times, or as text if that does not fit.
    pub fn numbered_tile(&mut self, patch: Rect, number: &str, colours: TileColours, zoom: u16) {
        let span = number.len() as u16 * (DIGIT_WIDTH + 1) - 1;
        let scale = (patch.width.saturating_sub(2) / span).min(patch.height.saturating_sub(2) / DIGIT_HEIGHT).min(zoom);
        if scale == 0 {
            return self.tile(patch, number, colours);
        }
        self.fill(patch, colours.face);
        let left = patch.x + (patch.width - span * scale) / 2;
        let top = patch.y + (patch.height - DIGIT_HEIGHT * scale) / 2;
        for (place, digit) in (0..).zip(number.chars().filter_map(|digit| digit.to_digit(10))) {
            let glyph = Rect::new(0, 0, DIGIT_WIDTH, DIGIT_HEIGHT).positions().zip((0..15).rev());
            for (dot, _) in glyph.filter(|&(_, bit)| DIGITS[digit as usize] >> bit & 1 == 1) {
                let x = left + (place * (DIGIT_WIDTH + 1) + dot.x) * scale;
                self.fill(Rect::new(x, top + dot.y * scale, scale, scale), colours.ink);
            }
        }
    }

    pub fn render(&self, buffer: &mut Buffer, theme: Theme) {
        let width = usize::from(self.area.width);
        for (index, position) in self.area.positions().enumerate() {
            let Some(cell) = buffer.cell_mut(position) else { continue };
            let upper = index / width * 2 * width + index % width;
            let ink = |rgb| Style::reset().patch(theme.ink(rgb));
            let (symbol, style) = match (self.text[index], self.pixels[upper], self.pixels[upper + width]) {
                (Some((letter, ink)), Some(face), _) => {
                    (letter, Style::reset().patch(theme.painted(TileColours { face, ink })))
                }
                // In the style of a number, so that a tile's whole row needs one escape sequence.
                (_, Some(top), Some(bottom)) if top == bottom => (' ', theme.badge(top)),
                (_, Some(top), Some(bottom)) => ('▄', ink(bottom).bg(theme.colour(top))),
                (_, Some(top), None) => ('▀', ink(top)),
                (_, None, Some(bottom)) => ('▄', ink(bottom)),
                (_, None, None) => continue,
            };
            cell.set_char(symbol).set_style(style);
        }
    }
}
