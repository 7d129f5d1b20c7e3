//! A connection, as the rest of the server sees it.

use crate::host::recipients::Ticket;
use crate::host::{Outbox, RoomHost};
use parking_lot::Mutex;
use race2048_shared::protocol::{Refusal, ServerMessage};
use race2048_shared::rules::Seat;
use std::sync::Arc;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

#[derive(Clone, Default)]
pub enum Location {
    #[default]
    Nowhere,
    Queued,
    Seated(Arc<RoomHost>, Seat),
    Watching(Arc<RoomHost>, Ticket),
}

#[derive(Default)]
pub struct Peer {
    pub outbox: Outbox,
    /// Changed only under the lobby's lock. It has its own so that a move needs no lock that rooms share.
    location: Mutex<Location>,
}

impl Peer {
    pub fn send(&self, message: &ServerMessage) {
        self.outbox.push(message.into());
    }

    pub fn refuse(&self, refusal: Refusal) {
        let closes = refusal.code.closes();
        self.send(&ServerMessage::Error(refusal));
        if closes {
            self.outbox.close(CloseCode::Policy);
        }
    }

    pub fn location(&self) -> Location {
        self.location.lock().clone()
    }

    /// Returns where the peer was.
    pub fn move_to(&self, location: Location) -> Location {
        std::mem::replace(&mut self.location.lock(), location)
    }
}
