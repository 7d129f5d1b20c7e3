//! A room that waits for its players.

use super::screens::help;
use crate::protocol::{Origin, RoomInfo};
use crate::rules::Seat;
use crate::view::{Action, LobbyView, Screen, View, wording};

#[derive(Debug)]
pub struct Lobby {
    pub room: RoomInfo,
    pub watching: u32,
}

/// Why the player is asked whether to give up a waiting room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    Leave,
    /// They came for something else, and one player has one seat.
    MoveOn,
}

impl Lobby {
    pub fn view(&self, server: Option<Origin>, question: Option<Parting>) -> View {
        let RoomInfo { code, watch_code, seat, players, .. } = &self.room;
        let inviting = *seat == Some(Seat::First);
        let name = |place: usize| players.get(place).map(wording::label).unwrap_or_default();
        let status = match (players.len(), seat) {
            (1, Some(_)) => "Waiting for your friend".to_owned(),
            (1, None) => format!("{} is waiting for an opponent", name(0)),
            (_, Some(seat)) => format!("Waiting for {}", name(seat.other() as usize)),
            (_, None) => format!("Waiting for {} and {}", name(0), name(1)),
        };
        let watch_code = watch_code.unwrap_or(*code);
        let screen =
            LobbyView { code: if inviting { *code } else { watch_code }, watch_code, status, inviting, server };
        let alert = question.map(|question| match (question, inviting) {
            (Parting::Leave, true) => "Close this room? Its link will stop working.",
            (Parting::Leave, false) => "Leave this room?",
            (Parting::MoveOn, true) => "You still have this room. Close it and go on? Its link will stop working.",
            (Parting::MoveOn, false) => "You still have a seat here. Give it up and go on?",
        });
        let offers = match question {
            Some(_) if inviting => vec![Action::Confirm.offer("Yes, close it"), Action::Cancel.offer("Keep waiting")],
            Some(_) => vec![Action::Confirm.offer("Yes, leave"), Action::Cancel.offer("Keep waiting")],
            None => vec![Action::Leave.offer("Leave")],
        };
        let help = help(*seat, &self.room.rules, self.room.known_seed);
        View { alert: alert.map(str::to_owned), ..View::new(Screen::Lobby(screen), offers, help) }
    }
}
