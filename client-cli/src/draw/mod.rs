//! Screens. They only draw: what to show, and in what words, comes from the shared `View`.

mod board;
mod canvas;
mod chart;
mod chrome;
pub mod dialog;
mod geometry;
pub mod help;
mod lobby;
mod race;
mod theme;

pub use theme::Theme;

use crate::keys::Bindings;
use crate::tunnel::Status;
use race2048_shared::Millis;
use race2048_shared::play::Chart;
use race2048_shared::protocol::{Origin, Reach};
use race2048_shared::view::{LobbyView, Screen, Stage, View};
use ratatui::Frame;
use std::mem::{Discriminant, discriminant};

/// How far a visit has got. Help closes when this changes, so that it never hides the start or the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(Option<Discriminant<Stage>>);

impl From<&View> for Moment {
    fn from(view: &View) -> Self {
        Self(if let Screen::Race(race) = &view.screen { Some(discriminant(&race.stage)) } else { None })
    }
}

/// Whether the room's link can be made to work from anywhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    #[default]
    NotOffered,
    Possible,
    Tunnel(Status),
}

impl Sharing {
    pub const fn is_offered(&self) -> bool {
        matches!(self, Self::Possible | Self::Tunnel(Status::Failed(_)))
    }
}

/// What the terminal adds to a view.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub theme: Theme,
    pub keys: Bindings,
    /// As it is written in invitations. `None` in a game with no server.
    pub server: Option<Origin>,
    pub now: Millis,
    pub animate: bool,
    pub hide_code: bool,
    /// While help is open, the stage of the race at which it was opened.
    pub help: Option<Moment>,
    /// A message of the terminal's own, until the next key.
    pub remark: Option<String>,
    pub chart: Option<Chart>,
    pub sharing: Sharing,
}

impl Context {
    pub fn new(theme: Theme, server: Option<Origin>) -> Self {
        Self { theme, server, animate: true, ..Self::default() }
    }

    pub fn invitation(&self, room: &LobbyView) -> Option<(String, Reach)> {
        let server = self.server_for(room)?;
        Some((if room.inviting { server.invitation(room.code) } else { server.watch_link(room.code) }, server.reach()))
    }

    fn server_for<'a>(&'a self, room: &'a LobbyView) -> Option<&'a Origin> {
        match &self.sharing {
            Sharing::Tunnel(Status::Open(public)) => Some(public),
            _ => room.server.as_ref().or(self.server.as_ref()),
        }
    }
}

pub fn view(frame: &mut Frame<'_>, view: &View, context: &Context) {
    match &view.screen {
        Screen::Race(race) => race::draw(frame, view, race, context),
        Screen::Solo(solo) => race::solo(frame, view, solo, context),
        Screen::Lobby(room) => lobby::room(frame, view, room, context),
        Screen::Queue(queue) => lobby::queue(frame, view, queue, context),
        Screen::Connecting | Screen::Failed(_) | Screen::Left => {
            let server = context.server.as_ref().filter(|_| !context.hide_code).map(Origin::authority);
            return dialog::notice(
                frame,
                context.theme,
                &format!("Connecting to {}", server.as_deref().unwrap_or("the server")),
            );
        }
    }
    if context.help.is_some() {
        help::of_game(frame, view, context);
    }
}

/// Whether another frame is needed soon.
pub fn is_animating(view: &View, context: &Context) -> bool {
    let sides = match &view.screen {
        Screen::Race(race) => &race.sides,
        Screen::Solo(solo) => std::slice::from_ref(&solo.side),
        _ => &[],
    };
    sides.iter().any(|side| board::playing(side, context).is_some())
}
