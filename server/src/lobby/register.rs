//! The register of who is where: online, queued, seated or watching.

use super::Visitor;
use super::queue::Queue;
use crate::host::{Location, Peer, RoomHost};
use crate::room::Event;
use race2048_shared::protocol::{Name, Player, PlayerId, Refusal, ServerMessage, Turnout};
use race2048_shared::rules::Seat;
use std::collections::HashMap;
use std::sync::Arc;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

pub struct Online {
    pub peer: Arc<Peer>,
    pub window: u32,
    /// It may have changed since `hello`.
    pub name: Name,
}

#[derive(Default)]
pub struct Register {
    /// Each player's one connection.
    pub online: HashMap<PlayerId, Online>,
    /// Each player's one seat, held whether or not they are connected.
    pub seats: HashMap<PlayerId, (Arc<RoomHost>, Seat)>,
    pub queue: Queue,
    pub stopped: bool,
}

impl Register {
    /// False for a connection that another has replaced.
    pub fn is_current(&self, visitor: &Visitor) -> bool {
        self.online.get(&visitor.player.id).is_some_and(|online| Arc::ptr_eq(&online.peer, &visitor.peer))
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
        let name = self.online.get(&visitor.player.id).map_or(&visitor.player.name, |online| &online.name).clone();
        if host.connect(seat, Player { name, ..visitor.player }, visitor.answers_roll_calls, &visitor.peer) {
            self.seats.insert(visitor.player.id, (host.clone(), seat));
        } else {
            visitor.peer.move_to(Location::Nowhere);
        }
    }

    pub fn leave(&mut self, visitor: &Visitor) {
        self.seats.remove(&visitor.player.id);
        self.release(&visitor.peer, Event::Leave);
    }

    /// Returns their connection, if they have one and went by another name.
    pub fn rename(&mut self, id: PlayerId, name: &Name) -> Option<&Peer> {
        let online = self.online.get_mut(&id).filter(|online| online.name != *name)?;
        online.name = name.clone();
        Some(&online.peer)
    }

    /// Someone with a seat hears of it from their room.
    pub fn impose_name(&mut self, id: PlayerId, name: &Name) {
        let is_seated = self.seats.contains_key(&id);
        if let Some(peer) = self.rename(id, name).filter(|_| !is_seated) {
            peer.send(&ServerMessage::Renamed { id, name: name.clone() });
        }
    }

    /// Ends the player's connection, and gives up their seat.
    pub fn expel(&mut self, id: PlayerId, why: Refusal) {
        if let Some(Online { peer, .. }) = self.online.remove(&id) {
            peer.refuse(why);
            peer.outbox.close(CloseCode::Policy);
            self.release(&peer, Event::Disconnected);
        }
        if let Some((host, seat)) = self.seats.remove(&id) {
            host.intervene(Event::Leave(seat));
        }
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
