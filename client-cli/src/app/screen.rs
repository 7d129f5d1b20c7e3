//! One turn of any game's loop: draw the view, then wait for a key or a change.

use super::App;
use crate::draw::{self, Context};
use crate::keys;
use crate::terminal::Input;
use crossterm::event::{KeyCode, KeyEvent};
use race2048_shared::Millis;
use race2048_shared::engine::Dir;
use race2048_shared::protocol::Origin;
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, Screen, View};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(20);

/// A key that is for the game, and not for the terminal's own settings.
pub enum Gesture {
    Move(Seat, Dir),
    Act(Action),
    /// Through a replay, by tenths of its length.
    Seek(i64),
}

impl App {
    pub(super) fn context(&self, server: Option<Origin>) -> Context {
        Context {
            hide_code: self.options.hide_code,
            animate: !self.options.no_animation && !self.profile.memory().no_animation,
            ..Context::new(self.theme, server)
        }
    }

    pub(super) fn show(&mut self, view: &View, context: &mut Context, now: Millis) -> anyhow::Result<()> {
        context.help.take_if(|opened| *opened != view.into());
        context.now = now;
        Ok(self.terminal.draw(|frame| draw::view(frame, view, context))?)
    }

    /// Returns `None` when it is only time to draw again.
    pub(super) async fn gesture(
        &mut self,
        view: &View,
        context: &mut Context,
        changed: impl Future<Output = ()>,
    ) -> anyhow::Result<Option<Gesture>> {
        tokio::select! {
            biased;
            input = self.terminal.input() => if let Input::Key(key) = input? {
                return self.on_key(key, view, context);
            },
            () = changed => {}
            () = tokio::time::sleep(FRAME), if draw::is_animating(view, context) => {}
        }
        Ok(None)
    }

    fn on_key(&mut self, key: KeyEvent, view: &View, context: &mut Context) -> anyhow::Result<Option<Gesture>> {
        let help = context.help.take();
        context.remark = None;
        match (&view.screen, keys::letter(key), keys::direction(key)) {
            (Screen::Lobby(_), Some('h'), _) if help.is_none() => {
                context.hide_code = !context.hide_code;
                self.options.hide_code = context.hide_code;
            }
            (Screen::Lobby(_), Some('s'), _) if help.is_none() && context.sharing.is_offered() => {
                context.remark = self.share().err().map(|error| error.to_string());
            }
            (.., Some(dir)) => return Ok(Some(Gesture::Move(keys::side(key), dir))),
            (_, Some('m'), _) => {
                (context.animate, context.help) = (!context.animate, help);
                self.options.no_animation = false;
                let saved = self.profile.remember(|memory| memory.no_animation = !context.animate);
                context.remark = saved.err().map(|error| format!("{error:#}"));
            }
            _ if help.is_some() => {}
            (_, Some('['), _) => return Ok(Some(Gesture::Seek(-1))),
            (_, Some(']'), _) => return Ok(Some(Gesture::Seek(1))),
            _ if key.code == KeyCode::Home => return Ok(Some(Gesture::Seek(-10))),
            _ if key.code == KeyCode::End => return Ok(Some(Gesture::Seek(10))),
            (_, Some(' '), _) if context.chart.is_some() => return Ok(Some(Gesture::Act(Action::Play))),
            (_, Some('?'), _) => context.help = Some(view.into()),
            (Screen::Lobby(lobby), Some('c'), _) => {
                self.terminal.copy(&context.invitation(lobby).map(|(link, _)| link).unwrap_or_default())?;
                context.remark = Some("Link copied, if your terminal allows it.".to_owned());
            }
            // Any other key withdraws a question, and shows the key guard that mashing goes on.
            _ => return Ok(Some(Gesture::Act(keys::action(key, &view.offers).unwrap_or(Action::Cancel)))),
        }
        Ok(None)
    }
}
