//! Which frames can wait. Sending one costs far more than the move that it reports, so each that can is held
//! back in the hope that a newer one will replace it.

use super::To;
use race2048_shared::Millis;
use race2048_shared::rules::Seat;

/// Deadlines are rounded down to this grid, so that one wake-up serves many rooms.
const GRID: Millis = 20;
// Each wait leaves a margin under the protocol's promise: 250 ms, 100 ms and 250 ms.
const CONFIRMATION_WAIT: Millis = 235;
const SPECTATOR_WAIT: Millis = 50;
const CROWD_WAIT: Millis = 200;
const CROWD: u32 = 100;
const PRESENCE_WAIT: Millis = 500;

#[derive(Debug, Default)]
pub struct Pacing {
    /// The draws that each seat has used since its last `state`.
    draws_used: [u8; 2],
    confirmations: [Option<Millis>; 2],
    spectators: Option<Millis>,
    presence: Option<Millis>,
}

fn owe(deadline: &mut Option<Millis>, latest: Millis) {
    deadline.get_or_insert(latest / GRID * GRID);
}

impl Pacing {
    pub fn owe_move(&mut self, seat: Seat, effective: bool, lookahead: u8, now: Millis) {
        self.draws_used[seat] += u8::from(effective);
        if self.draws_used[seat] * 2 >= lookahead {
            self.confirmations[seat] = Some(now);
        } else {
            owe(&mut self.confirmations[seat], now + CONFIRMATION_WAIT);
        }
    }

    /// For a stuck player, whose opponent's moves now come far faster than they can be seen.
    pub fn owe_glimpse(&mut self, seat: Seat, now: Millis) {
        owe(&mut self.confirmations[seat], now + SPECTATOR_WAIT);
    }

    pub fn owe_spectators(&mut self, watching: u32, now: Millis) {
        if watching > 0 {
            owe(&mut self.spectators, now + if watching > CROWD { CROWD_WAIT } else { SPECTATOR_WAIT });
        }
    }

    pub fn owe_presence(&mut self, now: Millis) {
        owe(&mut self.presence, now + PRESENCE_WAIT);
    }

    pub fn sent_state(&mut self, to: To) {
        match to {
            To::Seat(seat) => (self.draws_used[seat], self.confirmations[seat]) = (0, None),
            To::Spectators => self.spectators = None,
            To::Newcomer => {}
        }
    }

    pub fn forget_states(&mut self) {
        *self = Self { presence: self.presence, ..Self::default() };
    }

    pub fn is_state_due(&self, to: To, now: Millis) -> bool {
        to.seat().map_or(self.spectators, |seat| self.confirmations[seat]).is_some_and(|at| at <= now)
    }

    pub fn take_presence_due(&mut self, now: Millis) -> bool {
        self.presence.take_if(|at| *at <= now).is_some()
    }

    pub fn deadline(&self) -> Option<Millis> {
        [self.confirmations[0], self.confirmations[1], self.spectators, self.presence].into_iter().flatten().min()
    }
}
