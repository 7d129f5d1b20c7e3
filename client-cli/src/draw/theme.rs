//! Colours for whatever the terminal can show. Text keeps the terminal's own, so light and dark both work.

#![expect(clippy::unreadable_literal, reason = "colours are known by their six digits")]

use anstyle::AnsiColor;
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

/// The faces from 2 to 2048 among xterm's colours, where the nearest to each true face would repeat.
const INDEXED_FACES: [Rgb; 11] =
    [0xeeeeee, 0xffd7af, 0xffaf87, 0xff875f, 0xff5f5f, 0xff5f00, 0xffffaf, 0xffff5f, 0xffd75f, 0xffd700, 0xffaf00];
/// The eight basic colours in the order of their codes, as the Linux console shows them.
const BASIC: [Rgb; 8] = [BLACK, 0xaa0000, 0x00aa00, 0xaa5500, 0x0000aa, 0xaa00aa, 0x00aaaa, 0xaaaaaa];
/// Black and blue are the board's.
const BASIC_FACES: [AnsiColor; 6] =
    [AnsiColor::White, AnsiColor::Cyan, AnsiColor::Green, AnsiColor::Yellow, AnsiColor::Red, AnsiColor::Magenta];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    TrueColour,
    Indexed,
    /// Eight colours, since the Linux console has no more for a background.
    Basic,
    Plain,
}

impl Theme {
    pub fn detect() -> Self {
        match supports_color::on(supports_color::Stream::Stdout) {
            None => Self::Plain,
            Some(_) if std::env::var("TERM").is_ok_and(|name| has_few_colours(&name)) => Self::Basic,
            Some(level) if level.has_16m => Self::TrueColour,
            Some(_) => Self::Indexed,
        }
    }

    pub fn colour(self, rgb: Rgb) -> Color {
        let [_, red, green, blue] = rgb.to_be_bytes();
        match self {
            Self::TrueColour => Color::Rgb(red, green, blue),
            Self::Indexed => Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(red, green, blue)).0),
            Self::Basic => Color::Indexed(basic(rgb) as u8),
            Self::Plain => Color::Reset,
        }
    }

    /// Colours that [`Theme::colour`] keeps apart from those of other tiles.
    pub fn tile(self, tile: Tile) -> TileColours {
        let (colours, rank) = (tile_colours(tile), usize::from(tile.exponent().saturating_sub(1)));
        match self {
            Self::Indexed => TileColours { face: INDEXED_FACES.get(rank).copied().unwrap_or(colours.face), ..colours },
            Self::Basic => {
                let face = BASIC_FACES[rank % BASIC_FACES.len()];
                TileColours { face: BASIC[face as usize], ink: if is_dark(face) { WHITE } else { BLACK } }
            }
            Self::TrueColour | Self::Plain => colours,
        }
    }

    /// Text, or half of a cell, in exactly this colour. With few colours, bold would brighten it.
    pub fn ink(self, rgb: Rgb) -> Style {
        let style = Style::new().fg(self.colour(rgb));
        if self == Self::Basic { style.not_bold() } else { style.bold() }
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
            Self::Basic => {
                let ink = if is_dark(basic(colours.face)) { AnsiColor::BrightWhite } else { AnsiColor::Black };
                self.ink(BLACK).fg(Color::Indexed(ink as u8)).bg(self.colour(colours.face))
            }
            _ => self.ink(colours.ink).bg(self.colour(colours.face)),
        }
    }
}

/// Many terminals with 256 colours call themselves plain `xterm`, so only a name that is known to lack them counts.
fn has_few_colours(name: &str) -> bool {
    ["linux", "ansi", "cons25", "vt1", "vt2"].iter().any(|start| name.starts_with(start))
        || ["-color", "-8color", "-16color", ".linux"].iter().any(|end| name.ends_with(end))
}

/// By meaning, because the nearest basic colour to nearly all of these is grey.
fn basic(rgb: Rgb) -> AnsiColor {
    match rgb {
        BLACK | HOLLOW => AnsiColor::Black,
        FRAME | BLUE => AnsiColor::Blue,
        RED | ACCENT | ORANGE => AnsiColor::Red,
        GOLD => AnsiColor::Cyan,
        GREEN => AnsiColor::Green,
        _ => BASIC_FACES.into_iter().find(|&face| BASIC[face as usize] == rgb).unwrap_or(AnsiColor::White),
    }
}

const fn is_dark(colour: AnsiColor) -> bool {
    !matches!(colour, AnsiColor::White | AnsiColor::Cyan | AnsiColor::Green | AnsiColor::Yellow)
}

/// `share` of the way from one colour to another.
pub fn blend(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let (from, to) = (from.to_be_bytes(), to.to_be_bytes());
    Rgb::from_be_bytes(std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share) as u8))
}
