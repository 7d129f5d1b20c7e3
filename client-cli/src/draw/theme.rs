//! Colours for whatever the terminal can show. Text keeps the terminal's own, so light and dark both work.

#![expect(clippy::unreadable_literal, reason = "colours are known by their six digits")]

use race2048_shared::engine::Tile;
use race2048_shared::view::theme::{Rgb, TileColours, tile_colours};
use ratatui::style::{Color, Style};

pub const FRAME: Rgb = 0x3a342e;
pub const HOLLOW: Rgb = 0x51493f;
pub const ORANGE: Rgb = 0xf59563;
pub const RED: Rgb = 0xf65e3b;
pub const GOLD: Rgb = 0xedc22e;
pub const GREEN: Rgb = 0x8fd19e;
pub const SAND: Rgb = 0xbbada0;
/// Readable as text on both white and black.
pub const ACCENT: Rgb = 0xc75a12;
pub const BLUE: Rgb = 0x2f7fd0;
pub const WHITE: Rgb = 0xffffff;
pub const BLACK: Rgb = 0x000000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    TrueColour,
    Indexed,
    Plain,
}

impl Theme {
    pub fn detect() -> Self {
        match supports_color::on(supports_color::Stream::Stdout) {
            None => Self::Plain,
            Some(level) if level.has_16m => Self::TrueColour,
            Some(_) => Self::Indexed,
        }
    }

    pub fn colour(self, rgb: Rgb) -> Color {
        let [_, red, green, blue] = rgb.to_be_bytes();
        match self {
            Self::TrueColour => Color::Rgb(red, green, blue),
            Self::Indexed => Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(red, green, blue)).0),
            Self::Plain => Color::Reset,
        }
    }

    pub fn accent(self) -> Style {
        Style::new().fg(self.colour(ACCENT)).bold()
    }

    /// Dark text on a light `face`, like a tile.
    pub fn badge(self, face: Rgb) -> Style {
        self.painted(TileColours { face, ..tile_colours(Tile::TWO) })
    }

    pub fn painted(self, colours: TileColours) -> Style {
        match self {
            Self::Plain => Style::new().reversed().bold(),
            _ => Style::new().fg(self.colour(colours.ink)).bg(self.colour(colours.face)).bold(),
        }
    }
}

/// `share` of the way from one colour to another.
pub fn blend(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let (from, to) = (from.to_be_bytes(), to.to_be_bytes());
    Rgb::from_be_bytes(std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share) as u8))
}
