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
    Left,
}

/// What is known of whether a player is looking at their screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attention {
    /// Their client does not say.
    Assumed,
    Unknown,
    Called,
    Confirmed {
        at: Millis,
    },
}

/// How long an answer to a roll call holds. After that the player may have turned away again.
const ATTENTION_SPAN: Millis = 3000;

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
    attention: [Attention; 2],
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
        Self { limits, players, statuses, attention: [Attention::Assumed; 2] }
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

    /// The seat that a newcomer could have between matches. Closing the tab is how most guests leave, so a guest who
    /// has been away past the grace time gives way too. A host never does.
    pub fn open_seat(&self, now: Millis) -> Option<Seat> {
        let empty = Seat::BOTH.into_iter().find(|&seat| matches!(self.statuses[seat], Status::Vacant | Status::Left));
        empty.or_else(|| self.grace_ends_at(Seat::Second).is_some_and(|at| at <= now).then_some(Seat::Second))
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

    /// A waiting room closes once its host has been away for long.
    pub fn waiting_ends_at(&self) -> Option<Millis> {
        Some(self.away_since(Seat::First)? + self.limits.empty_room)
    }

    /// Until when `seat` may come back to a result: for longer if they have not seen it, or have a series to go on with.
    pub fn may_return_until(&self, seat: Seat, result_at: Millis, is_between_friends: bool) -> Option<Millis> {
        let since = self.away_since(seat)?;
        let is_done_here = since > result_at && !is_between_friends;
        Some(since.max(result_at) + if is_done_here { self.limits.grace } else { self.limits.empty_room })
    }

    fn away_since(&self, seat: Seat) -> Option<Millis> {
        if let Status::Away { since } = self.statuses[seat] { Some(since) } else { None }
    }

    pub fn connect(&mut self, seat: Seat, player: Player) {
        self.players[seat] = Some(player);
        self.statuses[seat] = Status::Connected { wants_rematch: false };
    }

    pub fn expect_answers(&mut self, seat: Seat, answers: bool) {
        self.attention[seat] = if answers { Attention::Unknown } else { Attention::Assumed };
    }

    pub fn answers_roll_calls(&self, seat: Seat) -> bool {
        self.attention[seat] != Attention::Assumed
    }

    pub fn confirm_attention(&mut self, seat: Seat, now: Millis) {
        if self.answers_roll_calls(seat) {
            self.attention[seat] = Attention::Confirmed { at: now };
        }
    }

    pub fn is_looking(&self, seat: Seat, now: Millis) -> bool {
        match self.attention[seat] {
            Attention::Assumed => true,
            Attention::Unknown | Attention::Called => false,
            Attention::Confirmed { at } => now < at + ATTENTION_SPAN,
        }
    }

    /// Returns false if a call is unanswered already.
    pub fn call(&mut self, seat: Seat) -> bool {
        std::mem::replace(&mut self.attention[seat], Attention::Called) != Attention::Called
    }

    pub fn vacate(&mut self, seat: Seat) {
        (self.players[seat], self.statuses[seat]) = (None, Status::Vacant);
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.iter_mut().flatten()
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
