//! Who holds each seat, and whether they are there.

use crate::ops::Config;
use race2048_shared::Millis;
use race2048_shared::protocol::{Name, Player};
use race2048_shared::rules::Seat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Vacant,
    Connected {
        wants_rematch: bool,
    },
    Away {
        since: Millis,
    },
    /// A bot or a ghost: always there, always willing, and sent nothing.
    StandIn,
    /// A vacated seat is never refilled.
    Left,
}

/// How long a room waits for people.
#[derive(Clone, Copy, Debug)]
pub struct WaitLimits {
    /// For a player to reconnect to a live match.
    pub grace: Millis,
    /// For a player to return to a waiting room, or to a result that they have not seen.
    pub empty_room: Millis,
}

impl From<&Config> for WaitLimits {
    fn from(config: &Config) -> Self {
        Self { grace: Millis::from(config.grace_s) * 1000, empty_room: Millis::from(config.empty_room_s) * 1000 }
    }
}

#[derive(Debug)]
pub struct Seating {
    limits: WaitLimits,
    players: [Option<Player>; 2],
    statuses: [Status; 2],
}

impl Seating {
    /// Everyone who holds a seat starts out away.
    pub fn new(
        players: [Option<Player>; 2],
        left: [bool; 2],
        has_stand_in: bool,
        limits: WaitLimits,
        now: Millis,
    ) -> Self {
        let statuses = Seat::BOTH.map(|seat| match players[seat] {
            None => Status::Vacant,
            Some(_) if has_stand_in && seat == Seat::Second => Status::StandIn,
            Some(_) if left[seat] => Status::Left,
            Some(_) => Status::Away { since: now },
        });
        Self { limits, players, statuses }
    }

    pub fn holder(&self, seat: Seat) -> Option<&Player> {
        self.player(seat).filter(|_| !matches!(self.statuses[seat], Status::Left | Status::StandIn))
    }

    pub fn status(&self, seat: Seat) -> Status {
        self.statuses[seat]
    }

    pub fn player(&self, seat: Seat) -> Option<&Player> {
        self.players[seat].as_ref()
    }

    pub const fn is_full(&self) -> bool {
        self.players[1].is_some()
    }

    pub fn is_connected(&self, seat: Seat) -> bool {
        self.is_listening(seat) || self.statuses[seat] == Status::StandIn
    }

    pub fn is_listening(&self, seat: Seat) -> bool {
        matches!(self.statuses[seat], Status::Connected { .. })
    }

    pub fn both_connected(&self) -> bool {
        Seat::BOTH.into_iter().all(|seat| self.is_connected(seat))
    }

    pub fn grace_ends_at(&self, seat: Seat) -> Option<Millis> {
        Some(self.away_since(seat)? + self.limits.grace)
    }

    /// A waiting room closes once either player has been away for long.
    pub fn waiting_ends_at(&self) -> Option<Millis> {
        Seat::BOTH.into_iter().filter_map(|seat| Some(self.away_since(seat)? + self.limits.empty_room)).min()
    }

    /// Until when `seat` may come back to a result: for longer if they have not seen it.
    pub fn may_return_until(&self, seat: Seat, result_at: Millis) -> Option<Millis> {
        let has_seen_result = self.away_since(seat)? > result_at;
        if has_seen_result { self.grace_ends_at(seat) } else { Some(result_at + self.limits.empty_room) }
    }

    fn away_since(&self, seat: Seat) -> Option<Millis> {
        if let Status::Away { since } = self.statuses[seat] { Some(since) } else { None }
    }

    pub fn connect(&mut self, seat: Seat, player: Player) {
        self.players[seat] = Some(player);
        self.statuses[seat] = Status::Connected { wants_rematch: false };
    }

    pub fn rename(&mut self, seat: Seat, name: Name) {
        if let Some(player) = &mut self.players[seat] {
            player.name = name;
        }
    }

    pub fn disconnect(&mut self, seat: Seat, now: Millis) {
        self.statuses[seat] = Status::Away { since: now };
    }

    pub fn leave(&mut self, seat: Seat) {
        self.statuses[seat] = Status::Left;
        self.withdraw_offers();
    }

    pub fn wants_rematch(&self, seat: Seat) -> bool {
        matches!(self.statuses[seat], Status::Connected { wants_rematch: true } | Status::StandIn)
    }

    pub fn ask_rematch(&mut self, seat: Seat) {
        self.statuses[seat] = Status::Connected { wants_rematch: true };
    }

    pub fn withdraw_offers(&mut self) {
        for status in &mut self.statuses {
            if let Status::Connected { wants_rematch } = status {
                *wants_rematch = false;
            }
        }
    }

    pub fn both_players(&self) -> Option<[Player; 2]> {
        let [first, second] = self.players.clone();
        Some([first?, second?])
    }
}
