//! The register of who is where: online, queued, seated or watching.

use super::Visitor;
use super::queue::Queue;
use crate::host::{Location, Peer, RoomHost};
use crate::room::Event;
use race2048_shared::protocol::{PlayerId, Turnout};
use race2048_shared::rules::Seat;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Register {
    /// Each player's one connection, and the window that it comes from.
    pub online: HashMap<PlayerId, (Arc<Peer>, u32)>,
    /// Each player's one seat, held whether or not they are connected.
    pub seats: HashMap<PlayerId, (Arc<RoomHost>, Seat)>,
    pub queue: Queue,
    pub stopped: bool,
}

impl Register {
    /// False for a connection that another has replaced.
    pub fn is_current(&self, visitor: &Visitor) -> bool {
        self.online.get(&visitor.player.id).is_some_and(|(peer, _)| Arc::ptr_eq(peer, &visitor.peer))
    }

    pub fn turnout(&self, peer: &Arc<Peer>) -> Option<Turnout> {
        let waiting = self.queue.company(self.queue.place_of(peer)?);
        Some(Turnout { online: self.online.len() as u32, waiting: waiting as u32 })
    }

    /// Whoever had the seat before loses it.
    pub fn seat(&mut self, visitor: &Visitor, host: &Arc<RoomHost>, seat: Seat) {
        if let Some((holder, _)) = host.read(|room| room.holders().find(|&(_, held)| held == seat)) {
            self.seats.remove(&holder);
        }
        visitor.peer.move_to(Location::Seated(host.clone(), seat));
        if host.connect(seat, visitor.player.clone(), visitor.answers_roll_calls, &visitor.peer) {
            self.seats.insert(visitor.player.id, (host.clone(), seat));
        } else {
            visitor.peer.move_to(Location::Nowhere);
        }
    }

    pub fn leave(&mut self, visitor: &Visitor) {
        self.seats.remove(&visitor.player.id);
        self.release(&visitor.peer, Event::Leave);
    }

    /// Takes a connection out of its place. `farewell` is what its room is told, if it has a seat.
    pub fn release(&mut self, peer: &Arc<Peer>, farewell: fn(Seat) -> Event) {
        match peer.move_to(Location::Nowhere) {
            Location::Nowhere => {}
            Location::Queued => self.queue.0.retain(|waiting| !Arc::ptr_eq(&waiting.visitor.peer, peer)),
            Location::Seated(host, seat) => host.act(seat, peer, farewell(seat)).expect("only moves wait"),
            Location::Watching(host, ticket) => host.dismiss(ticket),
        }
    }

    /// Frees everyone from a room that has closed.
    pub fn clear(&mut self, host: &Arc<RoomHost>) {
        for (id, _) in host.read(|room| room.holders().collect::<Vec<_>>()) {
            if self.seats.get(&id).is_some_and(|(held, _)| Arc::ptr_eq(held, host)) {
                self.seats.remove(&id);
            }
        }
        for peer in host.vacate().peers() {
            peer.move_to(Location::Nowhere);
        }
    }
}
