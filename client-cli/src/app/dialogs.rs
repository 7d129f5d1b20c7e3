//! Screens that ask one thing. Each returns `None` if the player goes back.

use super::App;
use crate::draw::dialog::{self, Choices, Question};
use crate::draw::help;
use crate::keys;
use crate::terminal::Input;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use race2048_shared::engine::Dir;
use race2048_shared::protocol::is_unprintable;
use std::fmt::Display;
use std::pin::pin;
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

/// More than any link or name needs.
const MOST_TYPED_CHARS: usize = 500;

pub enum Picked {
    Item(usize),
    /// Left or right, which adjusts the selected item if it has a setting.
    Sideways(Dir),
}

impl App {
    /// Shows `notice` until `work` is done.
    pub(super) async fn wait<T>(&mut self, notice: &str, work: impl Future<Output = T>) -> anyhow::Result<Option<T>> {
        let mut work = pin!(work);
        loop {
            self.terminal.draw(|frame| dialog::notice(frame, self.theme, notice))?;
            tokio::select! {
                done = &mut work => return Ok(Some(done)),
                input = self.terminal.input() => if matches!(input?, Input::Key(key, _) if self.layout().is_back(key)) {
                    return Ok(None);
                },
            }
        }
    }

    /// Safe to cancel: the selection is kept in `choices`.
    pub(super) async fn pick(&mut self, choices: &mut Choices) -> anyhow::Result<Option<usize>> {
        loop {
            match self.pick_or_adjust(choices).await? {
                Some(Picked::Sideways(_)) => {}
                Some(Picked::Item(index)) => return Ok(Some(index)),
                None => return Ok(None),
            }
        }
    }

    pub(super) async fn pick_or_adjust(&mut self, choices: &mut Choices) -> anyhow::Result<Option<Picked>> {
        loop {
            let layout = self.layout();
            if let Some(row) = choices.layout_row {
                choices.items[row].1 = format!("‹ {layout} › moves with {}", layout.cluster().to_uppercase());
            }
            self.terminal.draw(|frame| {
                dialog::choices(frame, self.theme, choices);
                if choices.shows_help {
                    help::of_list(frame, self.theme, layout, choices);
                }
            })?;
            let Input::Key(key, _) = self.terminal.input().await? else { continue };
            if choices.shows_help && key.code == KeyCode::Tab {
                choices.problem = self.change_layout(Dir::Right).err().map(|error| format!("{error:#}"));
                continue;
            }
            let count = choices.items.len();
            let numbered = keys::letter(key).and_then(|digit| (digit.to_digit(10)? as usize).checked_sub(1));
            match (key.code, layout.direction(key), numbered) {
                _ if choices.shows_help || keys::letter(key) == Some('?') => choices.shows_help ^= true,
                _ if layout.is_back(key) => return Ok(None),
                _ if count == 0 => {}
                (KeyCode::Enter | KeyCode::Char(' '), ..) => return Ok(Some(Picked::Item(choices.selected))),
                (.., Some(index)) if choices.is_numbered && index < count => {
                    choices.selected = index;
                    return Ok(Some(Picked::Item(index)));
                }
                (_, Some(Dir::Down), _) | (KeyCode::Tab, ..) => choices.selected = (choices.selected + 1) % count,
                (_, Some(Dir::Up), _) => choices.selected = (choices.selected + count - 1) % count,
                (_, Some(dir), _) => return Ok(Some(Picked::Sideways(dir))),
                _ => {}
            }
        }
    }

    /// Asks until `parse` accepts the answer.
    pub(super) async fn ask<T, E: Display>(
        &mut self,
        question: &mut Question,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> anyhow::Result<Option<T>> {
        loop {
            self.terminal.draw(|frame| dialog::question(frame, self.theme, question))?;
            let edits: Vec<_> = match self.terminal.input().await? {
                Input::Key(key, _) if key.code == KeyCode::Esc => return Ok(None),
                Input::Key(key, _) if key.code == KeyCode::Enter => match parse(question.answer.value()) {
                    Ok(value) => return Ok(Some(value)),
                    Err(problem) => {
                        question.problem = Some(format!("That will not do: {problem}."));
                        continue;
                    }
                },
                // Shift is often still down from a capital letter.
                Input::Key(key, _) => {
                    let key = KeyEvent { modifiers: key.modifiers - KeyModifiers::SHIFT, ..key };
                    to_input_request(&Event::Key(key)).into_iter().collect()
                }
                Input::Paste(text) => {
                    let text = text.trim().replace(is_unprintable, " ");
                    text.chars().take(MOST_TYPED_CHARS).map(InputRequest::InsertChar).collect()
                }
                Input::Redraw | Input::Focus(_) => continue,
            };
            for edit in edits {
                question.answer.handle(edit);
            }
        }
    }
}
