//! Taking the terminal over, and giving it back whatever happens.

use crate::by_colour::ByColour;
use anyhow::{Context, ensure};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, EnableBracketedPaste, Event, EventStream, KeyCode, KeyEvent, KeyEventKind, KeyModifiers,
};
use crossterm::style::Print;
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use futures::StreamExt;
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;

/// The player or the system wants the program to end now.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub enum Interrupted {
    Key,
    Signal(u8),
}

#[derive(Debug)]
pub enum Input {
    Key(KeyEvent),
    Paste(String),
    Resize,
}

pub struct Terminal {
    /// Its own `drop` prints an error if the terminal has gone, and that print panics.
    screen: ManuallyDrop<ratatui::Terminal<ByColour<CrosstermBackend<BufWriter<Stdout>>>>>,
    events: EventStream,
}

impl Terminal {
    pub fn open() -> anyhow::Result<Self> {
        ensure!(
            io::stdin().is_terminal() && io::stdout().is_terminal(),
            "the game needs a terminal. Run it in one, without a pipe or a redirection."
        );
        let (owner, report) = (std::thread::current().id(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            // Before the report, which would otherwise vanish with the alternate screen.
            if std::thread::current().id() == owner {
                restore();
            }
            report(panic);
        }));
        // One write a frame, so that a frame never shows half drawn.
        let output = BufWriter::with_capacity(1 << 16, io::stdout());
        let screen = ratatui::Terminal::new(ByColour(CrosstermBackend::new(output)))?;
        enable_raw_mode()?;
        let terminal = Self { screen: ManuallyDrop::new(screen), events: EventStream::new() };
        execute!(io::stdout(), EnterAlternateScreen)?;
        // Old Windows consoles lack it, and paste as keys instead.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.screen.draw(draw).map(drop)
    }

    /// The next input. Ctrl-C comes back as [`Interrupted`]. Safe to cancel.
    pub async fn input(&mut self) -> anyhow::Result<Input> {
        loop {
            if let Some(input) = interpret(self.events.next().await.context("the terminal has gone")??)? {
                return Ok(input);
            }
        }
    }

    pub fn bell(&mut self) -> io::Result<()> {
        execute!(self.screen.backend_mut().0, Print('\x07'))
    }

    /// Asks the terminal to copy `text`, which works over SSH too.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.screen.backend_mut().0, CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            restore();
        }
    }
}

fn restore() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}

fn interpret(event: Event) -> Result<Option<Input>, Interrupted> {
    Ok(match event {
        // Windows reports the release too.
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key)
            if key.modifiers.contains(KeyModifiers::CONTROL) && matches!(key.code, KeyCode::Char('c' | 'C')) =>
        {
            return Err(Interrupted::Key);
        }
        Event::Key(key) => Some(Input::Key(key)),
        Event::Paste(text) => Some(Input::Paste(text)),
        Event::Resize(..) => Some(Input::Resize),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_and_its_release_are_one_input() {
        let event = |kind| Event::Key(KeyEvent::new_with_kind(KeyCode::Left, KeyModifiers::NONE, kind));
        let inputs = [KeyEventKind::Press, KeyEventKind::Release].map(|kind| interpret(event(kind)).unwrap());
        assert!(matches!(inputs, [Some(Input::Key(_)), None]));
    }
}
