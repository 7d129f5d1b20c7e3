//! Drawing with the codes of 16 colours. crossterm writes even those in the form for 256.

use anstyle::{AnsiColor, Effects};
use crossterm::cursor::MoveTo;
use crossterm::queue;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use std::io::{self, Write};

pub fn draw<'a>(output: &mut impl Write, changes: impl Iterator<Item = (u16, u16, &'a Cell)>) -> io::Result<()> {
    let (mut cursor, mut pen) = (None, anstyle::Style::new());
    for (x, y, cell) in changes {
        if cursor.replace((x + 1, y)) != Some((x, y)) {
            queue!(output, MoveTo(x, y))?;
        }
        let style = style(cell);
        if style != pen {
            write!(output, "{pen:#}{style}")?;
            pen = style;
        }
        output.write_all(cell.symbol().as_bytes())?;
    }
    write!(output, "{pen:#}")
}

fn style(cell: &Cell) -> anstyle::Style {
    let colour = |colour| match colour {
        Color::Indexed(index) => anstyle::Ansi256Color(index).into_ansi().map(AnsiColor::into),
        _ => None,
    };
    let effects = [
        (Modifier::BOLD, Effects::BOLD),
        (Modifier::DIM, Effects::DIMMED),
        (Modifier::UNDERLINED, Effects::UNDERLINE),
        (Modifier::REVERSED, Effects::INVERT),
    ];
    let effects = effects.into_iter().filter(|&(modifier, _)| cell.modifier.contains(modifier));
    effects.fold(anstyle::Style::new().fg_color(colour(cell.fg)).bg_color(colour(cell.bg)), |style, (_, effect)| {
        style | effect
    })
}
