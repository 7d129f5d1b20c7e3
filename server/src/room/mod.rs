//! A room as a state machine: events and the time go in, effects come out, and its deadline is data.

mod arrivals;
mod current_match;
mod events;
mod lapses;
mod messages;
mod pacing;
mod queries;
mod saved;
mod seating;

pub use current_match::MatchTerms;
pub use events::{Effect, Event, Milestone, To};
pub use saved::{Record, SavedRoom, Stretch};
pub use seating::WaitLimits;

use crate::ops::spelling;
use current_match::{Match, Phase};
use pacing::Pacing;
use race2048_shared::Millis;
use race2048_shared::engine::{Dir, Seed};
use race2048_shared::protocol::{
    Consequences, ErrorCode, MatchId, Name, Opponent, Player, PlayerId, Rating, Refusal, RoomCode, ServerMessage,
};
use race2048_shared::rules::{Preset, Rules, Seat};
use seating::Seating;
use serde::{Deserialize, Serialize};

/// What a room is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub code: RoomCode,
    /// `None` only in a stored room from before there were any.
    pub watch_code: Option<RoomCode>,
    pub rules: Rules,
    /// Used for every match, if the host chose one.
    pub seed: Option<Seed>,
    /// Set if the queue made the room, which makes it public.
    pub preset: Option<Preset>,
    /// Set if the room's first match is rated.
    pub ratings: Option<[Rating; 2]>,
    /// Set if the server plays seat 1.
    pub opponent: Option<Opponent>,
}

impl Setup {
    /// A private room for two people.
    pub const fn new(code: RoomCode, rules: Rules) -> Self {
        Self { code, watch_code: None, rules, seed: None, preset: None, ratings: None, opponent: None }
    }

    /// People come to it by its link.
    const fn is_between_friends(&self) -> bool {
        self.preset.is_none() && self.opponent.is_none()
    }
}

/// The source of each match's id and seed.
pub type Dealer = Box<dyn FnMut() -> (MatchId, Seed) + Send>;

pub struct Room {
    setup: Setup,
    dealer: Dealer,
    seating: Seating,
    /// The latest match. `None` while the room waits for its players.
    current: Option<Match>,
    series: [u32; 2],
    watching: u32,
    pacing: Pacing,
    lifecycle: Lifecycle,
    effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lifecycle {
    New,
    Opening,
    Open,
    Closed,
}

impl Room {
    /// The host takes seat 0, and is away until [`Event::Connected`]. Seat 1 is given only for a stand-in.
    pub fn new(setup: Setup, players: [Option<Player>; 2], limits: WaitLimits, dealer: Dealer, now: Millis) -> Self {
        Self {
            setup,
            dealer,
            seating: Seating::new(players, [false; 2], setup.opponent.is_some(), limits, now),
            current: None,
            series: [0, 0],
            watching: 0,
            pacing: Pacing::default(),
            lifecycle: Lifecycle::New,
            effects: Vec::new(),
        }
    }

    pub fn handle(&mut self, event: Event, now: Millis) -> Vec<Effect> {
        // Deadlines come first, so that a late timer changes no outcome.
        if !self.is_closed() {
            self.advance(now);
        }
        if !self.is_closed() {
            self.apply(event, now);
            self.advance(now);
            self.send_due(now);
        }
        std::mem::take(&mut self.effects)
    }

    /// Closes the room after a panic, whatever state that left it in.
    pub fn give_up(&mut self) -> Vec<Effect> {
        self.effects.clear();
        self.close("A fault in the server ended this room. Sorry.");
        std::mem::take(&mut self.effects)
    }

    /// When the room needs an [`Event::Tick`].
    pub fn deadline(&self) -> Option<Millis> {
        let current = self.current.as_ref().and_then(|current| current.deadline(&self.seating));
        [current, self.pacing.deadline(), self.closes_at()].into_iter().flatten().min().filter(|_| !self.is_closed())
    }

    fn apply(&mut self, event: Event, now: Millis) {
        match event {
            Event::Connected(seat, player) => self.on_connected(seat, player, now),
            Event::AnswersRollCalls(seat, answers) => self.seating.expect_answers(seat, answers),
            Event::Ready(seat) => {
                self.seating.confirm_attention(seat, now);
                self.deal_if_ready(now);
            }
            Event::Disconnected(seat) => {
                self.seating.disconnect(seat, now);
                self.tell_presence(now);
            }
            Event::Move { seat, seq, dir } => self.on_move(seat, seq, dir, now),
            Event::SkipTo(reading) => self.current.iter_mut().for_each(|current| current.skip_to(reading, now)),
            Event::RecordingEnded => {
                self.current.iter_mut().for_each(|current| current.has_recording_ended = true);
                self.tell_presence(now);
            }
            Event::Resign(seat) => match &mut self.current {
                Some(current) if current.is_live() => current.resign(seat, now),
                _ => self.refuse(seat, ErrorCode::NotPlaying.because("There is no match to resign.")),
            },
            Event::Rematch(seat) => self.on_rematch(seat, now),
            Event::Leave(seat) => self.on_leave(seat, now),
            Event::Renamed(seat, name) => self.seating.rename(seat, name),
            Event::NameImposed(id, name) => self.on_name_imposed(id, &name),
            Event::Unstorable => self.close("The server could not store this room, and has closed it. Sorry."),
            Event::SpectatorCame => {
                self.watching += 1;
                self.greet(To::Newcomer, now);
                self.pacing.owe_presence(now);
            }
            Event::SpectatorWent => {
                self.watching -= 1;
                self.pacing.owe_presence(now);
            }
            Event::Saved(milestone, consequences) => self.on_saved(milestone, consequences, now),
            Event::Tick => {}
        }
    }

    fn on_move(&mut self, seat: Seat, seq: u32, dir: Dir, now: Millis) {
        let Some(current) = self.current.as_mut().filter(|current| current.is_running()) else {
            return self.refuse(seat, ErrorCode::NotPlaying.because("No match is running."));
        };
        let expected = current.referee.run(seat).seq + 1;
        if seq > expected {
            self.refuse(seat, ErrorCode::OutOfSequence.because(format!("Expected move {expected}, not {seq}.")));
            self.send_state(To::Seat(seat), now);
        } else if seq == expected {
            let effective = current.input(seat, dir, now);
            if current.is_live() {
                if effective && !current.referee.can_move(seat) {
                    self.effects.push(Effect::Save(Milestone::Quiet));
                }
                self.pacing.owe_move(seat, effective, self.lookahead_of(seat), now);
                self.pacing.owe_spectators(self.watching, now);
                if self.is_left_to_stand_in() {
                    self.pacing.owe_glimpse(seat.other(), now);
                } else {
                    self.send_state(To::Seat(seat.other()), now);
                }
            }
        }
    }

    fn on_name_imposed(&mut self, id: PlayerId, name: &Name) {
        let in_match = self.current.iter_mut().flat_map(|current| &mut current.terms.players);
        let mut has_changed = false;
        for player in self.seating.players_mut().chain(in_match).filter(|player| player.id == id) {
            has_changed |= std::mem::replace(&mut player.name, name.clone()) != *name;
        }
        if has_changed {
            self.effects.push(Effect::Save(Milestone::Quiet));
            for to in To::EVERYONE {
                self.send(to, ServerMessage::Renamed { id, name: name.clone() });
            }
        }
    }

    fn on_saved(&mut self, milestone: Milestone, consequences: Consequences, now: Millis) {
        match (milestone, &mut self.current) {
            (Milestone::Opening, Some(_)) | (Milestone::Result, None) | (Milestone::Quiet, _) => {}
            (Milestone::Opening | Milestone::Start, current) => {
                self.lifecycle = Lifecycle::Open;
                if let Some(current) = current {
                    current.announce(now);
                }
                self.greet_everyone(now);
            }
            (Milestone::Result, Some(current)) => {
                (current.phase, current.consequences) = (Phase::Over { at: now }, consequences);
                for to in To::EVERYONE {
                    self.send_over(to);
                }
            }
        }
    }

    fn deal(&mut self) {
        let Some(mut players) = self.seating.both_players() else { return };
        spelling::mark_namesakes(&mut players);
        self.seating.withdraw_offers();
        let (id, seed) = (self.dealer)();
        let paired = self.current.is_none() && self.setup.preset.is_some();
        let rated = paired && self.setup.ratings.is_some();
        let may_be_unseen = Seat::BOTH.map(|seat| self.seating.answers_roll_calls(seat));
        let terms = MatchTerms { id, seed: self.setup.seed.unwrap_or(seed), players, rated, paired, may_be_unseen };
        self.current = Some(Match::new(terms, self.setup.rules));
        self.effects.push(Effect::Save(Milestone::Start));
    }

    /// Moves on to whatever the time and the seats now call for.
    fn advance(&mut self, now: Millis) {
        if let Some(current) = &mut self.current {
            let started = current.advance(&self.seating, now);
            if let Some(outcome) = current.take_ending() {
                if let Some(winner) = outcome.winner {
                    self.series[winner] += 1;
                }
                for seat in Seat::BOTH.into_iter().filter(|&seat| current.has_dodged(seat, &self.seating)) {
                    let [dodger, opponent] = [seat, seat.other()].map(|seat| current.terms.players[seat].id);
                    self.effects.push(Effect::Dodged { dodger, opponent });
                }
                self.pacing.forget_states();
                self.effects.push(Effect::Save(Milestone::Result));
            } else if started {
                for to in To::EVERYONE {
                    self.send_state(to, now);
                }
            }
        }
        if self.closes_at().is_some_and(|at| at <= now) {
            self.close("The room closed because its players have gone.");
        }
    }

    fn closes_at(&self) -> Option<Millis> {
        let Some(current) = &self.current else { return self.seating.waiting_ends_at() };
        let Phase::Over { at } = current.phase else { return None };
        let may_return_until = |seat| self.seating.may_return_until(seat, at, self.setup.is_between_friends());
        let last_return = Seat::BOTH.into_iter().filter_map(may_return_until).max();
        (!self.has_player_present()).then_some(last_return.unwrap_or(0))
    }

    fn close(&mut self, message: &str) {
        self.lifecycle = Lifecycle::Closed;
        for to in To::EVERYONE {
            self.send(to, ServerMessage::Closed { message: message.to_owned() });
        }
    }

    fn refuse(&mut self, seat: Seat, refusal: Refusal) {
        self.send(To::Seat(seat), ServerMessage::Error(refusal));
    }

    fn send(&mut self, to: To, message: ServerMessage) {
        if to.seat().map_or(self.watching > 0, |seat| self.seating.is_listening(seat)) {
            self.effects.push(Effect::Send(to, message));
        }
    }
}
