//! Runs a [`Room`]: locks it, applies an event, performs the effects, and keeps its timer.

use super::recipients::{Door, Recipients, Ticket};
use super::{Peer, Services};
use crate::ops::{Permit, Throttle};
use crate::room::{Effect, Event, Milestone, Room, Stretch, To};
use parking_lot::Mutex;
use race2048_shared::Millis;
use race2048_shared::protocol::{ErrorCode, MatchId, Opponent, Player, ServerMessage};
use race2048_shared::record::Progress;
use race2048_shared::rules::Seat;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;

pub struct RoomHost {
    services: Arc<Services>,
    hosted: Mutex<Hosted>,
    /// Wakes [`RoomHost::run`] before its time.
    alarm: Notify,
    stand_in: Notify,
    /// They belong to the seats, so that reconnecting earns no new burst.
    inputs: [Throttle; 2],
}

struct Hosted {
    room: Room,
    recipients: Recipients,
    /// When [`RoomHost::run`] will next look at the room.
    wakes_at: Millis,
    /// When the server began to stop. The room's time stands still from then.
    halted_at: Option<Millis>,
    permits: Vec<Permit>,
    /// Held only while a match against a bot is live.
    bot: Option<Permit>,
}

impl Hosted {
    fn next_chore(&self) -> Option<Millis> {
        if self.room.is_closed() || self.recipients.is_handing_out() { Some(0) } else { self.room.deadline() }
    }
}

impl RoomHost {
    pub fn new(room: Room, permits: Vec<Permit>, services: Arc<Services>) -> Arc<Self> {
        let hosted =
            Hosted { room, recipients: Recipients::default(), wakes_at: 0, halted_at: None, permits, bot: None };
        let inputs = Seat::BOTH.map(|_| Throttle::new(services.config.limits().input_rate));
        Arc::new(Self { services, hosted: Mutex::new(hosted), alarm: Notify::new(), stand_in: Notify::new(), inputs })
    }

    pub fn read<T>(&self, read: impl FnOnce(&Room) -> T) -> T {
        read(&self.hosted.lock().room)
    }

    /// Gives `seat` to this connection, in place of any other. Returns false if the room has closed.
    pub fn connect(self: &Arc<Self>, seat: Seat, player: Player, answers_roll_calls: bool, peer: &Arc<Peer>) -> bool {
        let mut hosted = self.hosted.lock();
        self.apply(&mut hosted, Event::AnswersRollCalls(seat, answers_roll_calls));
        hosted.recipients.seats[seat] = Some(peer.clone());
        self.welcome(&mut hosted, peer, Event::Connected(seat, player));
        !hosted.room.is_closed()
    }

    /// Applies a player's event, unless another connection has taken their seat.
    /// A move that comes too fast is not applied, and the error says how long it must wait.
    pub fn act(self: &Arc<Self>, seat: Seat, peer: &Arc<Peer>, event: Event) -> Result<(), Duration> {
        let mut hosted = self.hosted.lock();
        if !hosted.recipients.holds(seat, peer) {
            return Ok(());
        }
        match event {
            Event::Move { .. } if hosted.room.is_running() => {
                self.inputs[seat].pass()?;
                self.services.metrics.moves.inc();
            }
            Event::Leave(_) | Event::Disconnected(_) => hosted.recipients.seats[seat] = None,
            _ => {}
        }
        self.apply(&mut hosted, event);
        Ok(())
    }

    pub fn admit(self: &Arc<Self>, peer: &Arc<Peer>, door: Door) -> Ticket {
        let mut hosted = self.hosted.lock();
        let ticket = hosted.recipients.admit(peer.clone(), door);
        self.welcome(&mut hosted, peer, Event::SpectatorCame);
        ticket
    }

    pub fn dismiss(self: &Arc<Self>, ticket: Ticket) {
        let mut hosted = self.hosted.lock();
        if hosted.recipients.dismiss(ticket) {
            self.apply(&mut hosted, Event::SpectatorWent);
        }
    }

    /// Counts the next match against a bot, unless it is counted already.
    pub fn engage_bot<E>(&self, permit: impl FnOnce() -> Result<Permit, E>) -> Result<(), E> {
        let mut hosted = self.hosted.lock();
        if hosted.bot.is_none() && matches!(hosted.room.setup().opponent, Some(Opponent::Bot { .. })) {
            hosted.bot = Some(permit()?);
        }
        Ok(())
    }

    /// For an event that comes from no connection.
    pub fn intervene(self: &Arc<Self>, event: Event) {
        self.apply(&mut self.hosted.lock(), event);
    }

    /// Returns after any event since the last call. It is for the stand-in alone.
    pub async fn changed(&self) {
        self.stand_in.notified().await;
    }

    /// Does nothing if another match has begun since the event was planned.
    pub fn act_for_stand_in(self: &Arc<Self>, planned_in: MatchId, event: Event) {
        let mut hosted = self.hosted.lock();
        if hosted.room.live_match() == Some(planned_in) {
            self.apply(&mut hosted, event);
        }
    }

    pub fn take_progress(&self, stretch: Stretch) -> Option<Progress> {
        let mut hosted = self.hosted.lock();
        let now = hosted.halted_at.unwrap_or_else(|| self.services.clock.now());
        hosted.room.take_progress(stretch, now)
    }

    pub fn report_storage_failure(&self) {
        let mut hosted = self.hosted.lock();
        for seat in Seat::BOTH {
            let notice = ErrorCode::SaveDelayed.because("The server cannot save just now, and keeps trying.");
            hosted.recipients.deliver(To::Seat(seat), &ServerMessage::Error(notice));
        }
    }

    /// Stores the room as it stands, and tells nobody.
    pub fn save(self: &Arc<Self>) {
        self.services.recorder.save(self.clone(), &self.hosted.lock().room, Milestone::Quiet);
    }

    pub fn is_halted(&self) -> bool {
        self.hosted.lock().halted_at.is_some()
    }

    /// Takes no more events.
    pub fn halt(&self) {
        let mut hosted = self.hosted.lock();
        hosted.halted_at.get_or_insert(self.services.clock.now());
        hosted.recipients.hand_out_all();
        self.alarm.notify_one();
    }

    /// Lets go of everything that a closed room holds, and returns who was in it.
    pub fn vacate(&self) -> Recipients {
        let mut hosted = self.hosted.lock();
        (hosted.permits, hosted.bot) = (Vec::new(), None);
        hosted.recipients.hand_out_all();
        std::mem::take(&mut hosted.recipients)
    }

    /// Keeps the room's deadlines and serves its spectators, until it closes or the server stops.
    pub async fn run(self: &Arc<Self>) {
        loop {
            let next = {
                let mut hosted = self.hosted.lock();
                hosted.wakes_at = 0;
                self.apply(&mut hosted, Event::Tick);
                if hosted.room.is_closed() {
                    return self.services.recorder.close(&hosted.room);
                } else if hosted.halted_at.is_some() {
                    return;
                }
                hosted.recipients.hand_out_batch();
                let next = hosted.next_chore();
                hosted.wakes_at = next.unwrap_or(Millis::MAX);
                next
            };
            if next == Some(0) {
                tokio::task::yield_now().await;
            } else {
                tokio::select! {
                    biased;
                    () = self.alarm.notified() => {}
                    () = self.services.clock.sleep_until(next) => {}
                }
            }
        }
    }

    /// The room may have closed since the lobby found it.
    fn welcome(self: &Arc<Self>, hosted: &mut Hosted, peer: &Peer, arrival: Event) {
        self.apply(hosted, arrival);
        if hosted.room.is_closed() {
            peer.refuse(ErrorCode::NoSuchRoom.because("That room has just closed."));
        }
    }

    fn apply(self: &Arc<Self>, hosted: &mut Hosted, event: Event) {
        if hosted.halted_at.is_some() {
            return;
        }
        let now = self.services.clock.now();
        if let Event::Saved(Milestone::Result, _) = event {
            hosted.bot = None;
        }
        let effects = catch_unwind(AssertUnwindSafe(|| hosted.room.handle(event, now))).unwrap_or_else(|_| {
            tracing::error!("a room panicked and was closed; the others are not affected");
            self.services.metrics.panics.inc();
            hosted.room.give_up()
        });
        for effect in effects {
            match effect {
                Effect::Send(to, message) => {
                    if let ServerMessage::Error(refusal) = &message {
                        self.services.metrics.count_refusal(refusal.code);
                    }
                    hosted.recipients.deliver(to, &message);
                }
                Effect::Dodged { dodger, opponent } => self.services.dodges.note(dodger, opponent, now),
                Effect::Save(milestone) => {
                    log_public_match(&hosted.room, milestone);
                    self.services.recorder.save(self.clone(), &hosted.room, milestone);
                }
            }
        }
        if hosted.room.setup().opponent.is_some() {
            self.stand_in.notify_one();
        }
        if let Some(at) = hosted.next_chore().filter(|&at| at < hosted.wakes_at) {
            hosted.wakes_at = at;
            self.alarm.notify_one();
        }
    }
}

fn log_public_match(room: &Room, milestone: Milestone) {
    let Some((preset, id)) = room.setup().preset.zip(room.latest_match()) else { return };
    let players = || room.named().take(2).map(|player| format!("{} ({})", player.name, player.id)).collect::<Vec<_>>();
    match (milestone, room.ending()) {
        (Milestone::Start, _) => tracing::debug!(%id, %preset, players = ?players(), "public match made"),
        (Milestone::Result, Some((.., outcome))) => {
            let (reason, winner) = (outcome.reason, outcome.winner.map(u8::from));
            tracing::debug!(%id, %reason, winner, elapsed_ms = outcome.elapsed_ms, "public match ended");
        }
        _ => {}
    }
}
