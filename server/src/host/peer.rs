//! A connection, as the rest of the server sees it.

use crate::host::audience::Ticket;
use crate::host::outbox::Outbox;
use crate::host::room_host::RoomHost;
use parking_lot::Mutex;
use race2048_shared::protocol::{Refusal, ServerMessage};
use race2048_shared::rules::Seat;
use std::sync::Arc;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

#[derive(Clone, Default)]
pub enum Place {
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
    place: Mutex<Place>,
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

    pub fn place(&self) -> Place {
        self.place.lock().clone()
    }

    /// Returns where the peer was.
    pub fn move_to(&self, place: Place) -> Place {
        std::mem::replace(&mut self.place.lock(), place)
    }
}
