//! Going from one place to another. A refused request leaves the visitor where they were.

use super::queue::Waiting;
use super::register::Register;
use super::{Lobby, Visitor};
use crate::host::{Door, Location, Peer, RoomHost, stand_in, storage_failure, unreadable};
use crate::ops::{Address, Full, Permit};
use crate::records::Entrant;
use crate::room::{Room, Setup};
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{
    ErrorCode, HeldStage, Opponent, Player, Queued, Refusal, RoomCode, ServerMessage, Turnout,
};
use race2048_shared::rules::{Preset, Rules, Seat};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

/// How often someone in the queue is considered again, with their wider reach.
const PAIRING_INTERVAL: Duration = Duration::from_millis(500);
const GHOST_MOVES_A_START: usize = 2000;

impl Lobby {
    pub async fn create(
        self: &Arc<Self>,
        visitor: &Visitor,
        rules: Rules,
        seed: Option<Seed>,
        opponent: Option<Opponent>,
    ) -> Result<(), Refusal> {
        let (mut permits, address) = (Vec::new(), visitor.address);
        let (rules, seed, stand_in) = match opponent {
            None => (rules, seed, None),
            Some(Opponent::Bot { bot }) => (rules, seed, Some(stand_in::bot_player(bot))),
            Some(Opponent::Ghost { ghost, seat }) => {
                let found = self.services.read_for(address, move |database| database.finished(ghost)).await?;
                let (found, _) = found.ok_or_else(no_such_match)?;
                permits.extend(self.services.hold(address, size_of_val(found.progress.moves[seat].as_slice()))?);
                self.allow_ghost(address, found.progress.moves[seat].len())?;
                (found.rules, Some(found.seed), Some(stand_in::ghost_player(&found.players[seat])))
            }
        };
        self.relocate(visitor, |register| {
            permits.push(self.room_permit(visitor)?);
            let is_against_bot = matches!(opponent, Some(Opponent::Bot { .. }));
            let bot = is_against_bot.then(|| self.services.bot_permit(address)).transpose()?;
            register.leave(visitor);
            let host = self.open_room(Setup { seed, opponent, ..self.new_setup(rules) }, visitor, stand_in, permits);
            bot.map(|permit| host.engage_bot(|| Ok(permit))).transpose()?;
            register.seat(visitor, &host, Seat::First);
            Ok(())
        })
    }

    pub fn join(&self, visitor: &Visitor, code: RoomCode) -> Result<(), Refusal> {
        self.relocate(visitor, |register| {
            let (host, door) = self.look_up(code, visitor.address)?;
            if door == Door::WatchCode {
                return Err(ErrorCode::WatchOnly.because(format!("{code} is a code for watching. It gives no seat.")));
            }
            let is_there = register.seats.get(&visitor.player.id).is_some_and(|(held, _)| Arc::ptr_eq(held, &host));
            let seat = host.read(|room| room.open_seat(self.services.clock.now())).filter(|_| !is_there);
            let seat =
                seat.ok_or_else(|| ErrorCode::RoomFull.because(format!("Room {code} already has two players.")))?;
            self.allow_start(visitor.address)?;
            register.leave(visitor);
            register.seat(visitor, &host, seat);
            Ok(())
        })
    }

    pub fn watch(&self, visitor: &Visitor, code: RoomCode) -> Result<(), Refusal> {
        self.relocate(visitor, |register| {
            let (host, door) = self.look_up(code, visitor.address)?;
            if host.read(Room::watching) >= self.services.config.limits().max_spectators {
                return Err(ErrorCode::RateLimited.because(format!("Room {code} has no place for more spectators.")));
            }
            register.leave(visitor);
            let ticket = host.admit(&visitor.peer, door);
            visitor.peer.move_to(Location::Watching(host, ticket));
            Ok(())
        })
    }

    pub async fn queue(self: &Arc<Self>, visitor: &Visitor, preset: Preset) -> Result<(), Refusal> {
        let id = visitor.player.id;
        let entrant = if preset.is_rated() && !visitor.player.bot {
            let read = self.services.store.read(move |database| Entrant::read(database, id, preset));
            Some(read.await.map_err(unreadable)?)
        } else {
            None
        };
        self.relocate(visitor, |register| {
            let permit = self.room_permit(visitor)?;
            register.leave(visitor);
            let now = self.services.clock.now();
            let dodge = self.services.dodges.latest(id, now);
            let since = dodge.map_or(now, |dodge| dodge.penalty_ends_at().max(now));
            let review_pending = entrant.as_ref().is_some_and(|entrant| entrant.review_pending);
            let time_matters = entrant.is_some() || dodge.is_some();
            register.queue.0.push(Waiting { visitor: visitor.clone(), preset, entrant, dodge, since, permit });
            let (turnout, penalty_ms) = (register.turnout(&visitor.peer), (since > now).then(|| since - now));
            visitor.peer.send(&ServerMessage::Queued(Queued { preset, turnout, penalty_ms, review_pending }));
            visitor.peer.move_to(Location::Queued);
            if !self.find_match(register, &visitor.peer) && time_matters {
                tokio::spawn(self.clone().keep_pairing(visitor.peer.clone(), since));
            }
            Ok(())
        })
    }

    /// `None` unless the connection is in the queue.
    pub fn turnout(&self, peer: &Arc<Peer>) -> Option<Turnout> {
        matches!(peer.location(), Location::Queued).then(|| self.register.lock().turnout(peer))?
    }

    pub fn leave(&self, visitor: &Visitor) {
        let mut register = self.register.lock();
        if register.is_current(visitor) {
            register.leave(visitor);
        }
    }

    /// Counts a request that would write a room, a match or a name to the disk.
    pub fn allow_start(&self, address: Address) -> Result<(), Refusal> {
        if self.services.recorder.is_failing() {
            return Err(storage_failure());
        }
        self.services.limiter.starts.check_key(&address).map_err(|_| too_many_starts())
    }

    /// A ghost can play all of its moves in a moment, and they are then stored again. So a long one counts as many starts.
    pub fn allow_ghost(&self, address: Address, moves: usize) -> Result<(), Refusal> {
        let most = self.services.config.limits().start_rate.burst_size().get() / 2;
        let Some(starts) = NonZeroU32::new(most.min((moves / GHOST_MOVES_A_START) as u32)) else { return Ok(()) };
        let checked = self.services.limiter.starts.check_key_n(&address, starts);
        checked.is_ok_and(|allowed| allowed.is_ok()).then_some(()).ok_or_else(too_many_starts)
    }

    fn relocate(
        &self,
        visitor: &Visitor,
        go: impl FnOnce(&mut Register) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut register = self.register.lock();
        if !register.is_current(visitor) {
            Ok(())
        } else if is_busy(&visitor.peer) {
            Err(ErrorCode::Busy.because("You are already queued or in a room. Leave first."))
        } else {
            go(&mut register)
        }
    }

    fn room_permit(&self, visitor: &Visitor) -> Result<Permit, Refusal> {
        self.allow_start(visitor.address)?;
        self.services.limiter.rooms.take(Some(visitor.address)).map_err(|full| match full {
            Full::Server => ErrorCode::ServerFull.because("The server has no room for another match. Try again later."),
            Full::Address => ErrorCode::RateLimited.because("Your address has too many rooms open. Leave one first."),
        })
    }

    /// Ends when this stay in the queue does, even if the same connection has queued again.
    async fn keep_pairing(self: Arc<Self>, peer: Arc<Peer>, since: u64) {
        loop {
            tokio::time::sleep(PAIRING_INTERVAL).await;
            let mut register = self.register.lock();
            let is_same_stay =
                register.queue.place_of(&peer).is_some_and(|place| register.queue.0[place].since == since);
            if register.stopped || !is_same_stay || self.find_match(&mut register, &peer) {
                return;
            }
        }
    }

    /// Starts a match for someone in the queue, and returns whether there was an opponent for them.
    fn find_match(self: &Arc<Self>, register: &mut Register, peer: &Arc<Peer>) -> bool {
        let pair =
            register.queue.place_of(peer).and_then(|place| register.queue.take_pair(place, self.services.clock.now()));
        let Some([first, second]) = pair else { return false };
        let ratings = first.ratings_with(&second);
        let setup = Setup { preset: Some(first.preset), ratings, ..self.new_setup(first.preset.rules()) };
        let host = self.open_room(setup, &first.visitor, None, vec![first.permit, second.permit]);
        register.seat(&first.visitor, &host, Seat::First);
        register.seat(&second.visitor, &host, Seat::Second);
        true
    }

    fn new_setup(&self, rules: Rules) -> Setup {
        let is_free = |code| !self.rooms.contains_key(&code) && !self.watch_codes.contains_key(&code);
        let code = self.services.chance.room_code(is_free);
        let watch_code = self.services.chance.room_code(|other| other != code && is_free(other));
        Setup { watch_code: Some(watch_code), ..Setup::new(code, rules) }
    }

    fn open_room(
        self: &Arc<Self>,
        setup: Setup,
        owner: &Visitor,
        stand_in: Option<Player>,
        permits: Vec<Permit>,
    ) -> Arc<RoomHost> {
        let (wait_limits, now) = ((&self.services.config).into(), self.services.clock.now());
        let room = Room::new(setup, [Some(owner.player.clone()), stand_in], wait_limits, self.services.dealer(), now);
        let host = RoomHost::new(room, permits, self.services.clone());
        self.run_room(host.clone());
        host
    }
}

pub fn no_such_match() -> Refusal {
    ErrorCode::NoSuchMatch.because("No finished match on this server has that id.")
}

fn too_many_starts() -> Refusal {
    ErrorCode::RateLimited.because("Too many new matches from your address. Wait a moment.")
}

fn is_busy(peer: &Peer) -> bool {
    match peer.location() {
        Location::Queued => true,
        Location::Seated(host, seat) => {
            host.read(|room| room.held(seat)).is_some_and(|held| held.stage != HeldStage::Done)
        }
        Location::Nowhere | Location::Watching(..) => false,
    }
}
