//! Taking the terminal over, and giving it back whatever happens.

mod basic_colour;
mod by_colour;
#[cfg(unix)]
mod decoder;
#[cfg(unix)]
mod kitty;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use crate::draw::Theme;
use anyhow::ensure;
use by_colour::ByColour;
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange, KeyCode, KeyEvent,
    KeyEventKind, KeyModifiers,
};
use crossterm::style::Print;
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::sync::watch;

/// Whether the terminal is in the game's modes. The panic hook needs to know too.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The player or the system wants the program to end now.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub enum Interrupted {
    Key,
    Signal(u8),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Input {
    /// With its place, if the terminal tells: the character that the same key has on a US keyboard.
    Key(KeyEvent, Option<char>),
    Paste(String),
    /// Whether the keyboard now types into this window.
    Focus(bool),
    /// The window has changed size, or the program is back from a suspension.
    Redraw,
}

pub struct Terminal {
    /// Its own `drop` prints an error if the terminal has gone, and that print panics.
    screen: ManuallyDrop<ratatui::Terminal<ByColour<CrosstermBackend<BufWriter<Stdout>>>>>,
    inputs: system::Inputs,
    focus: watch::Sender<bool>,
    /// Ctrl-Z waits for the next call, so that a game can stop its clock first.
    should_suspend: bool,
    /// Last, so that reading has stopped by the time that keys are meant for the shell.
    _modes: Modes,
}

struct Modes;

impl Terminal {
    pub fn open(theme: Theme) -> anyhow::Result<Self> {
        ensure!(
            io::stdin().is_terminal() && io::stdout().is_terminal(),
            "the game needs a terminal. Run it in one, without a pipe or a redirection."
        );
        let (owner, report) = (std::thread::current().id(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            // Before the report, which would otherwise vanish with the alternate screen.
            if std::thread::current().id() == owner {
                give_back();
            }
            report(panic);
        }));
        // One write a frame, so that a frame never shows half drawn.
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let screen = ratatui::Terminal::new(ByColour { backend, is_basic: theme == Theme::Basic })?;
        let terminal = Self {
            screen: ManuallyDrop::new(screen),
            inputs: system::Inputs::new()?,
            focus: watch::Sender::new(true),
            should_suspend: false,
            _modes: Modes,
        };
        take()?;
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        if IS_TAKEN.load(Ordering::Relaxed) { self.screen.draw(draw).map(drop) } else { Ok(()) }
    }

    /// The next input. Ctrl-C comes back as [`Interrupted`]. Safe to cancel.
    pub async fn input(&mut self) -> anyhow::Result<Input> {
        self.input_with_places(false).await
    }

    /// The same, and while `places` holds the terminal is asked for the place of each key.
    pub async fn input_with_places(&mut self, places: bool) -> anyhow::Result<Input> {
        if std::mem::take(&mut self.should_suspend) {
            system::suspend()?;
            self.focus.send_replace(true);
        }
        let input = self.next_input(places).await?;
        // A key shows where the focus is, even if its report was lost.
        let has_focus = match input {
            Input::Focus(has_focus) => has_focus,
            Input::Key(..) | Input::Paste(_) => true,
            Input::Redraw => return Ok(input),
        };
        self.focus.send_if_modified(|had_focus| std::mem::replace(had_focus, has_focus) != has_focus);
        Ok(input)
    }

    /// Whether the player is at this window. It stays true in a terminal that does not tell.
    pub fn focus(&self) -> watch::Receiver<bool> {
        self.focus.subscribe()
    }

    async fn next_input(&mut self, places: bool) -> anyhow::Result<Input> {
        loop {
            match self.inputs.next(places).await? {
                Input::Key(key, place) => match pressed(key) {
                    Some(key) if is_control(key, 'c') => return Err(Interrupted::Key.into()),
                    Some(key) if is_control(key, 'z') => {
                        self.should_suspend = true;
                        return Ok(Input::Focus(false));
                    }
                    Some(key) => return Ok(Input::Key(key, place)),
                    None => {}
                },
                Input::Redraw => {
                    // This forgets what is on screen. So would `clear`, but it reads the cursor's place from the input.
                    let size = self.screen.size()?;
                    self.screen.resize(size.into())?;
                    return Ok(Input::Redraw);
                }
                input @ (Input::Paste(_) | Input::Focus(_)) => return Ok(input),
            }
        }
    }

    /// Asks the terminal to copy `text`, which works over SSH too.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.screen.backend_mut().backend, CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Modes {
    fn drop(&mut self) {
        give_back();
    }
}

pub fn bell() -> io::Result<()> {
    execute!(io::stdout(), Print('\x07'))
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::Relaxed);
    execute!(io::stdout(), EnterAlternateScreen)?;
    // Old Windows consoles lack it, and paste as keys instead.
    let _ = execute!(io::stdout(), EnableBracketedPaste, EnableFocusChange);
    Ok(())
}

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        #[cfg(unix)]
        let _ = kitty::report_places(false);
        let _ = execute!(io::stdout(), DisableBracketedPaste, DisableFocusChange);
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL)
        && key.code.as_char().is_some_and(|typed| typed.eq_ignore_ascii_case(&letter))
}

/// The key as the player means it, if they mean one.
fn pressed(key: KeyEvent) -> Option<KeyEvent> {
    // Windows reports this key as Ctrl and Alt, along with the character that it types.
    const ALT_GR: KeyModifiers = KeyModifiers::CONTROL.union(KeyModifiers::ALT);
    match key.code {
        _ if key.kind == KeyEventKind::Release => None,
        KeyCode::Modifier(_) | KeyCode::CapsLock | KeyCode::NumLock => None,
        KeyCode::Char(typed) if key.modifiers.contains(ALT_GR) && !typed.is_ascii_alphanumeric() => {
            Some(KeyEvent { modifiers: key.modifiers - ALT_GR, ..key })
        }
        _ => Some(key),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crossterm::event::ModifierKeyCode;

    #[test]
    fn a_release_or_a_modifier_alone_is_no_input() {
        let left = |kind| pressed(KeyEvent::new_with_kind(KeyCode::Left, KeyModifiers::NONE, kind));
        assert!(left(KeyEventKind::Press).is_some() && left(KeyEventKind::Release).is_none());
        assert_eq!(pressed(KeyCode::Modifier(ModifierKeyCode::LeftShift).into()), None);
    }

    #[test]
    fn alt_gr_types_its_character_and_a_shortcut_does_not() {
        let with_both = |typed| KeyEvent::new(KeyCode::Char(typed), KeyModifiers::CONTROL | KeyModifiers::ALT);
        for typed in ['[', '@', 'ć'] {
            assert_eq!(pressed(with_both(typed)), Some(KeyCode::Char(typed).into()));
        }
        assert_eq!(pressed(with_both('q')), Some(with_both('q')));
    }
}
