//! The connections that a room speaks to.

use crate::host::Peer;
use crate::host::outbox::Frame;
use crate::room::To;
use race2048_shared::protocol::ServerMessage;
use race2048_shared::rules::Seat;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

/// Spectators served at a time. The players' moves get a turn between batches.
const BATCH: usize = 32;
/// A crowd that falls this many frames behind is served at once, whatever that costs the players.
const MOST_HAND_OUTS: usize = 8;

/// A spectator's number, in order of arrival.
pub type Ticket = u64;

/// Which of a room's codes a spectator came by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    Code,
    WatchCode,
}

/// One message for every spectator, encoded once for each door.
struct HandOut {
    frame: Frame,
    under_watch_code: Option<Frame>,
}

impl HandOut {
    fn new(message: &ServerMessage) -> Self {
        Self { frame: message.into(), under_watch_code: message.under_watch_code().as_ref().map(Frame::from) }
    }

    fn give(&self, (peer, door): &(Arc<Peer>, Door)) {
        let frame = self.under_watch_code.as_ref().filter(|_| *door == Door::WatchCode).unwrap_or(&self.frame);
        peer.outbox.push(frame.clone());
    }
}

#[derive(Default)]
pub struct Recipients {
    pub seats: [Option<Arc<Peer>>; 2],
    spectators: BTreeMap<Ticket, (Arc<Peer>, Door)>,
    next_ticket: Ticket,
    /// Frames, oldest first, each with the spectators who have yet to get it. A later arrival's greeting covers them.
    hand_outs: VecDeque<(HandOut, Range<Ticket>)>,
}

impl Recipients {
    pub fn holds(&self, seat: Seat, peer: &Arc<Peer>) -> bool {
        self.seats[seat].as_ref().is_some_and(|holder| Arc::ptr_eq(holder, peer))
    }

    pub fn admit(&mut self, peer: Arc<Peer>, door: Door) -> Ticket {
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        self.spectators.insert(ticket, (peer, door));
        ticket
    }

    /// Returns whether the ticket was still in use.
    pub fn dismiss(&mut self, ticket: Ticket) -> bool {
        self.spectators.remove(&ticket).is_some()
    }

    pub fn peers(&self) -> impl Iterator<Item = &Arc<Peer>> {
        self.seats.iter().flatten().chain(self.spectators.values().map(|(peer, _)| peer))
    }

    pub fn deliver(&mut self, to: To, message: &ServerMessage) {
        match to {
            To::Seat(seat) => self.seats[seat].iter().for_each(|peer| peer.send(message)),
            To::Newcomer => {
                self.spectators.values().next_back().iter().for_each(|last| HandOut::new(message).give(last));
            }
            To::Spectators => {
                self.hand_outs.push_back((HandOut::new(message), 0..self.next_ticket));
                self.hand_out_until(MOST_HAND_OUTS);
            }
        }
    }

    pub fn is_handing_out(&self) -> bool {
        !self.hand_outs.is_empty()
    }

    pub fn hand_out_batch(&mut self) {
        let Some((hand_out, tickets)) = self.hand_outs.pop_front() else { return };
        let mut waiting = self.spectators.range(tickets.clone());
        waiting.by_ref().take(BATCH).for_each(|(_, spectator)| hand_out.give(spectator));
        if let Some((&ticket, _)) = waiting.next() {
            self.hand_outs.push_front((hand_out, ticket..tickets.end));
        }
    }

    pub fn hand_out_all(&mut self) {
        self.hand_out_until(0);
    }

    fn hand_out_until(&mut self, frames_left: usize) {
        while self.hand_outs.len() > frames_left {
            self.hand_out_batch();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(peer: &Peer) -> Vec<String> {
        std::iter::from_fn(|| peer.outbox.pop()).map(|text| text.to_string()).collect()
    }

    #[test]
    fn a_crowd_is_served_in_order_a_batch_at_a_time_and_never_falls_far_behind() {
        let messages: Vec<_> = (0..20).map(|at| ServerMessage::Pong { at, turnout: None }).collect();
        let texts: Vec<_> = messages.iter().map(ServerMessage::encode).collect();
        let (mut recipients, crowd) = (Recipients::default(), [(); BATCH + 1].map(|()| Arc::<Peer>::default()));
        for peer in &crowd {
            recipients.admit(peer.clone(), Door::Code);
        }
        recipients.deliver(To::Spectators, &messages[0]);
        recipients.hand_out_batch();
        assert_eq!((heard(&crowd[0]), heard(&crowd[BATCH])), (texts[..1].to_vec(), vec![]));

        let latecomer = Arc::<Peer>::default();
        recipients.admit(latecomer.clone(), Door::WatchCode);
        messages[1..].iter().for_each(|message| recipients.deliver(To::Spectators, message));
        assert_eq!(heard(&crowd[BATCH]), texts[..texts.len() - MOST_HAND_OUTS]);
        recipients.hand_out_all();
        assert_eq!(heard(&latecomer), texts[1..]);
    }
}
