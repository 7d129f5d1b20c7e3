//! What one connection's messages mean.

use crate::host::{Location, Peer, too_many_requests};
use crate::lobby::Visitor;
use crate::net::{PENALTY_TIME, Site};
use crate::ops::{Address, Permit, Throttle};
use crate::room::{Event, Room};
use race2048_shared::engine::Seed;
use race2048_shared::protocol::{ClientMessage, ErrorCode, Hello, Refusal, ServerMessage};
use race2048_shared::rules::Seat;
use std::sync::Arc;
use std::time::Duration;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

pub struct Session {
    pub site: Arc<Site>,
    pub peer: Arc<Peer>,
    /// Its address has made too many requests, so it is let in only to return to a seat.
    pub is_on_sufferance: bool,
    address: Address,
    messages: Throttle,
    visitor: Option<(Visitor, Permit)>,
}

/// Why a message had no effect.
enum Setback {
    Refused(Refusal),
    Early(Duration),
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Session {
    pub fn new(site: Arc<Site>, address: Address) -> Self {
        let messages = Throttle::new(site.services.config.limits().message_rate);
        Self { site, peer: Arc::default(), is_on_sufferance: false, address, messages, visitor: None }
    }

    pub const fn has_greeted(&self) -> bool {
        self.visitor.is_some()
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.peer.location(), Location::Seated(host, _) if host.read(Room::has_live_match))
    }

    /// The error says how long a move must wait before it is offered again.
    pub async fn receive(&mut self, message: Result<ClientMessage, Refusal>) -> Result<(), Duration> {
        match self.dispatch(message).await {
            Ok(()) => {}
            Err(Setback::Early(wait)) => return Err(wait),
            Err(Setback::Refused(refusal)) => {
                self.site.services.metrics.count_refusal(refusal.code);
                // The message may hold a room's code.
                tracing::debug!(address = %self.address, player = self.tag(), code = <&str>::from(refusal.code), "refused");
                self.peer.refuse(refusal);
                if self.is_on_sufferance && !self.has_greeted() {
                    self.peer.outbox.close(CloseCode::Again);
                }
            }
        }
        Ok(())
    }

    /// What may read the database is boxed, so that open connections do not carry its size.
    async fn dispatch(&mut self, message: Result<ClientMessage, Refusal>) -> Result<(), Setback> {
        if !matches!(message, Ok(ClientMessage::Move { .. })) && self.messages.pass().is_err() {
            return Err(ErrorCode::RateLimited.because("Too many messages. Slow down.").into());
        }
        let Some((visitor, _)) = &self.visitor else {
            let ClientMessage::Hello(hello) = message? else {
                return Err(ErrorCode::HelloFirst.because("Say hello first.").into());
            };
            return Ok(Box::pin(self.greet(hello)).await?);
        };
        match message? {
            ClientMessage::Move { seq, dir } => self.play(|seat| Event::Move { seat, seq, dir }),
            ClientMessage::Resign => self.play(Event::Resign),
            ClientMessage::Rematch => {
                self.site.lobby.allow_start(self.address)?;
                if let Location::Seated(host, _) = self.peer.location() {
                    self.site.lobby.allow_ghost(self.address, host.read(Room::ghost_moves))?;
                    host.engage_bot(|| self.site.services.bot_permit(self.address))?;
                }
                self.play(Event::Rematch)
            }
            // It may cross the closing of its room on the wire.
            ClientMessage::Ready => self.play(Event::Ready).or(Ok(())),
            ClientMessage::Create { rules, seed, opponent } => {
                let seed = seed.as_deref().map(Seed::from_text);
                Ok(Box::pin(self.site.lobby.create(visitor, rules.unwrap_or_default(), seed, opponent)).await?)
            }
            ClientMessage::Queue { preset } => Ok(Box::pin(self.site.lobby.queue(visitor, preset)).await?),
            ClientMessage::Join { code } => Ok(self.site.lobby.join(visitor, code)?),
            ClientMessage::Watch { code } => Ok(self.site.lobby.watch(visitor, code)?),
            ClientMessage::Leave => {
                self.site.lobby.leave(visitor);
                Ok(())
            }
            ClientMessage::Rename { name } => {
                let lobby = &self.site.lobby;
                let rename =
                    async { lobby.rename(&lobby.recall(visitor.bearer.clone()).await?, &name, self.address).await };
                Ok(Box::pin(rename).await.map(drop)?)
            }
            ClientMessage::Ping { at } => {
                self.peer.send(&ServerMessage::Pong { at, turnout: self.site.lobby.turnout(&self.peer) });
                Ok(())
            }
            ClientMessage::Hello(_) => Err(ErrorCode::BadMessage.because("You have already said hello.").into()),
        }
    }

    async fn greet(&mut self, hello: Hello) -> Result<(), Refusal> {
        if self.is_on_sufferance && hello.token.as_ref().and_then(|token| self.site.lobby.way_back(token)).is_none() {
            tokio::time::sleep(PENALTY_TIME).await;
            return Err(too_many_requests());
        }
        self.visitor = Some(self.site.lobby.hello(hello, &self.peer, self.address).await?);
        tracing::debug!(address = %self.address, player = self.tag(), "connected");
        Ok(())
    }

    /// The start of the player's id: enough to follow them through a log.
    fn tag(&self) -> Option<String> {
        self.visitor.as_ref().map(|(visitor, _)| format!("{:.8}", visitor.player.id.to_string()))
    }

    pub fn log_end(&self, code: CloseCode) {
        tracing::debug!(address = %self.address, player = self.tag(), %code, "disconnected");
    }

    fn play(&self, event: impl FnOnce(Seat) -> Event) -> Result<(), Setback> {
        let Location::Seated(host, seat) = self.peer.location() else {
            return Err(ErrorCode::NotPlaying.because("You have no seat.").into());
        };
        host.act(seat, &self.peer, event(seat)).map_err(Setback::Early)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some((visitor, _)) = &self.visitor {
            self.site.lobby.goodbye(visitor);
        }
    }
}
