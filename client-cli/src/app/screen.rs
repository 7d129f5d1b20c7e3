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
const FOR_AZERTY: &str = "To move with ZQSD, press ? and then Tab.";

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
        (context.now, context.keys) = (now, self.bindings(view));
        Ok(self.terminal.draw(|frame| draw::view(frame, view, context))?)
    }

    /// Returns `None` when it is only time to draw again.
    pub(super) async fn gesture(
        &mut self,
        view: &View,
        context: &mut Context,
        changed: impl Future<Output = ()>,
    ) -> anyhow::Result<Option<Gesture>> {
        let places = self.wants_places(view);
        // Neither comes first, or a burst of keys would keep the server's answers waiting.
        tokio::select! {
            input = self.terminal.input_with_places(places) => if let Input::Key(key, place) = input? {
                let key = self.learn_from(key, place);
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
        let bindings = self.bindings(view);
        match (&view.screen, keys::letter(key), bindings.layout.direction(key)) {
            (Screen::Lobby(_), Some('h'), _) if help.is_none() => {
                context.hide_code = !context.hide_code;
                self.options.hide_code = context.hide_code;
            }
            (Screen::Lobby(_), Some('s'), _) if help.is_none() && context.sharing.is_offered() => {
                context.remark = self.share().err().map(|error| error.to_string());
            }
            (.., Some(dir)) => return Ok(Some(Gesture::Move(bindings.layout.side(key), dir))),
            (_, Some('m'), _) => {
                (context.animate, context.help) = (!context.animate, help);
                self.options.no_animation = false;
                let saved = self.profile.remember(|memory| memory.no_animation = !context.animate);
                context.remark = saved.err().map(|error| format!("{error:#}"));
            }
            // Only in help, where a slip of the hand cannot change the keys in the middle of a race.
            _ if help.is_some() && key.code == KeyCode::Tab => {
                context.help = help;
                context.remark = self.change_layout(Dir::Right).err().map(|error| format!("{error:#}"));
            }
            _ if help.is_some() => {}
            (_, Some('q' | 'z'), _) if bindings.doubts_q => context.remark = Some(format!("Esc leaves. {FOR_AZERTY}")),
            (Screen::Race(race), Some('z'), _)
                if race.players_here > 0 && view.alert.is_none() && self.may_be_azerty() =>
            {
                context.remark = Some(FOR_AZERTY.to_owned());
            }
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
            _ => return Ok(Some(Gesture::Act(bindings.action(key, &view.offers).unwrap_or(Action::Cancel)))),
        }
        Ok(None)
    }
}
