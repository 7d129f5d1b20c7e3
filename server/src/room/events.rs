//! What goes into a room, and what comes out.

use race2048_shared::Millis;
use race2048_shared::engine::Dir;
use race2048_shared::protocol::{Consequences, Name, Player, PlayerId, ServerMessage};
use race2048_shared::rules::Seat;

#[derive(Clone, Debug)]
pub enum Event {
    /// A connection now speaks for the seat. If the seat was open, its player takes it.
    Connected(Seat, Player),
    /// The next connection to the seat answers roll calls, or does not.
    AnswersRollCalls(Seat, bool),
    Ready(Seat),
    Disconnected(Seat),
    Move {
        seat: Seat,
        seq: u32,
        dir: Dir,
    },
    /// A stand-in would move when the clock reads this, and nobody need wait for that.
    SkipTo(Millis),
    /// A ghost has no moves left.
    RecordingEnded,
    Resign(Seat),
    Rematch(Seat),
    Leave(Seat),
    /// Takes effect from the next match.
    Renamed(Seat, Name),
    /// By the operator, or because the player is forgotten. It takes effect at once, and in what is stored.
    NameImposed(PlayerId, Name),
    /// What the room asked to have stored never can be.
    Unstorable,
    SpectatorCame,
    SpectatorWent,
    /// A result has consequences, which are announced with it.
    Saved(Milestone, Consequences),
    /// [`super::Room::deadline`] has passed.
    Tick,
}

/// A change that is stored at once. All but a quiet one are announced only afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    Opening,
    Start,
    Result,
    /// A change of seat or name. Also a stuck board, whose player may not be there to send their moves again.
    Quiet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum To {
    Seat(Seat),
    Spectators,
    /// The spectator who has just come.
    Newcomer,
}

impl To {
    pub(super) const EVERYONE: [Self; 3] = [Self::Seat(Seat::First), Self::Seat(Seat::Second), Self::Spectators];

    pub(super) const fn seat(self) -> Option<Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum Effect {
    Send(To, ServerMessage),
    /// Store [`super::Room::snapshot`], and answer with [`Event::Saved`] in the order asked.
    Save(Milestone),
    /// A match from the queue came to nothing through the dodger's fault.
    Dodged {
        dodger: PlayerId,
        opponent: PlayerId,
    },
}
