//! One task for each WebSocket: it reads messages into a [`Session`] and writes what its outbox holds.

use crate::host::outbox::Outbox;
use crate::lobby::Lobby;
use crate::net::session::Session;
use crate::ops::batching;
use crate::ops::limits::{Address, Permit, Throttle};
use futures::{SinkExt, StreamExt, ready};
use race2048_shared::Millis;
use race2048_shared::protocol::{ClientMessage, ErrorCode, MOST_CLIENT_BYTES};
use socket2::SockRef;
use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

/// Kept in the kernel for a reader that has stalled. Past it, stale states are replaced in the outbox.
const SEND_BUFFER_BYTES: usize = 32 << 10;
/// How long a closing connection may take to accept its last frames.
const FAREWELL_TIME: Duration = Duration::from_secs(2);

pub type Socket = WebSocketStream<TcpStream>;

/// The default buffers cost 134 KiB a connection. These start small and grow when needed.
pub fn socket_config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(128)
        .write_buffer_size(0)
        .max_write_buffer_size(16 << 10)
        .max_frame_size(Some(MOST_CLIENT_BYTES))
        .max_message_size(Some(MOST_CLIENT_BYTES))
}

struct Connection {
    socket: Socket,
    session: Session,
    frames: Throttle,
    /// Whether frames were written since the last complete flush.
    unflushed: bool,
    step: Step,
    backlog: Backlog,
    /// A message that came too fast. Nothing more is read until it has had its turn.
    waiting: Option<Box<Message>>,
    /// When the last message came. Before `hello`, when the socket opened.
    heard_at: Millis,
    ping: Ping,
}

/// On a thread that other rooms share, a waiting `state` is written last, so that one frame reports all that it can.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Take this player's move, if one has come.
    Read,
    /// Let the other tasks take theirs. Sockets are also cheaper to write to one after another than between reads.
    GiveWay,
    Write,
}

/// What tungstenite may have to do on a read, even if the socket has nothing new.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Backlog {
    None,
    Messages,
    /// The peer sends pings. Only a read retries a pong that did not fit in the socket.
    Pongs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ping {
    NotNeeded,
    Due,
    Sent,
}

/// `permit` counts the socket until it is closed.
pub fn spawn(socket: Socket, address: Address, permit: Arc<Permit>, lobby: &Arc<Lobby>) {
    let _ = SockRef::from(socket.get_ref()).set_send_buffer_size(SEND_BUFFER_BYTES);
    let mut connection = Connection {
        socket,
        session: Session::new(lobby.clone(), address),
        frames: Throttle::new(lobby.services.config.limits().frame_rate),
        unflushed: false,
        step: Step::Read,
        backlog: Backlog::Messages,
        waiting: None,
        heard_at: lobby.services.clock.now(),
        ping: Ping::NotNeeded,
    };
    lobby.connections.spawn(async move {
        let Err(code) = connection.converse().await;
        // Boxed, so that open connections do not carry its size.
        Box::pin(connection.close(code)).await;
        drop(permit);
    });
}

impl Connection {
    async fn converse(&mut self) -> Result<Infallible, CloseCode> {
        let clock = self.session.lobby.services.clock;
        let mut timer = pin!(tokio::time::sleep_until(clock.instant(self.check_pulse(clock.now())?)));
        loop {
            let message = tokio::select! {
                biased;
                incoming = poll_fn(|context| self.poll_exchange(context)) => incoming?,
                () = &mut timer => {
                    timer.as_mut().reset(clock.instant(self.check_pulse(clock.now())?));
                    let Some(message) = self.waiting.take() else { continue };
                    *message
                }
            };
            if let Err(wait) = self.take(&message).await {
                self.waiting = Some(Box::new(message));
                timer.as_mut().reset(tokio::time::Instant::now() + wait);
            }
            // Messages that were read together must not keep the other connections from writing.
            tokio::task::coop::consume_budget().await;
            if self.session.has_greeted() {
                (self.heard_at, self.ping) = (clock.now(), Ping::NotNeeded);
            }
        }
    }

    async fn take(&mut self, message: &Message) -> Result<(), Duration> {
        self.frames.pass()?;
        let decoded = match message {
            Message::Text(text) => ClientMessage::decode(text),
            Message::Binary(_) => Err(ErrorCode::BadMessage.because("Send text frames.")),
            _ => return Ok(()),
        };
        self.session.receive(decoded).await
    }

    /// Pings a quiet peer and gives up on a silent one. Returns when to check again.
    fn check_pulse(&mut self, now: Millis) -> Result<Millis, CloseCode> {
        let config = &self.session.lobby.services.config;
        let in_match = Millis::from(config.silence_s) * 1000;
        // Often enough to notice when a match begins, and with it the shorter limit.
        let beat = in_match / 3;
        let silence = now - self.heard_at;
        let limit = match (self.session.has_greeted(), self.session.is_playing()) {
            (false, _) => Millis::from(config.header_time_s) * 1000,
            (true, true) => in_match,
            (true, false) => in_match * 5,
        };
        if !self.session.has_greeted() {
            return if silence < limit { Ok((self.heard_at + limit).min(now + beat)) } else { Err(CloseCode::Policy) };
        }
        match self.ping {
            Ping::NotNeeded if silence >= limit / 3 => {
                // The peer has two thirds of the limit to answer, however long it had been quiet for.
                (self.ping, self.heard_at) = (Ping::Due, now - limit / 3);
            }
            Ping::Due | Ping::Sent if silence >= limit && self.waiting.is_none() => return Err(CloseCode::Away),
            _ => {}
        }
        let next = self.heard_at + if self.ping == Ping::NotNeeded { limit / 3 } else { limit };
        Ok(next.min(now + beat))
    }

    async fn close(self, code: CloseCode) {
        let Self { socket, session, .. } = self;
        let peer = session.peer.clone();
        drop(session);
        let _ = tokio::time::timeout(FAREWELL_TIME, say_farewell(socket, &peer.outbox, code)).await;
    }

    /// Reads one message and writes what it can. A peer that does not read can still be heard.
    fn poll_exchange(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, CloseCode>> {
        let has_frames = self.session.peer.outbox.poll(context)?;
        match self.step {
            // A room with the thread to itself would only lose time.
            _ if !has_frames || !batching::is_thread_shared() => {}
            Step::Write => {}
            Step::Read => return self.read_or_give_way(context),
            Step::GiveWay => return self.give_way(context),
        }
        self.step = Step::Read;
        if let Poll::Ready(Err(_)) = self.poll_write(context) {
            return Poll::Ready(Err(CloseCode::Away));
        }
        self.poll_read(context)
    }

    fn read_or_give_way(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, CloseCode>> {
        let incoming = self.poll_read(context);
        if incoming.is_ready() { incoming } else { self.give_way(context) }
    }

    /// Unlike tokio's `yield_now`, this does not also poll the sockets, which would cost a system call.
    fn give_way<T>(&mut self, context: &Context<'_>) -> Poll<T> {
        self.step = Step::Write;
        context.waker().wake_by_ref();
        Poll::Pending
    }

    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, CloseCode>> {
        if self.waiting.is_some() {
            return Poll::Pending;
        }
        if self.backlog == Backlog::None {
            // Most wake-ups are for writing, and asking the socket alone leaves the cold read buffer untouched.
            ready!(self.socket.get_ref().poll_read_ready(context)).map_err(|_| CloseCode::Away)?;
        }
        let incoming = self.socket.poll_next_unpin(context);
        self.backlog = match (self.backlog, &incoming) {
            (Backlog::Pongs, _) | (_, Poll::Ready(Some(Ok(Message::Ping(_))))) => Backlog::Pongs,
            (_, Poll::Ready(_)) => Backlog::Messages,
            (_, Poll::Pending) => Backlog::None,
        };
        let incoming = ready!(incoming);
        self.step = Step::GiveWay;
        Poll::Ready(match incoming {
            None | Some(Ok(Message::Close(_))) => Err(CloseCode::Normal),
            Some(Ok(message)) => Ok(message),
            Some(Err(Error::Capacity(_))) => Err(CloseCode::Size),
            Some(Err(Error::Utf8(_))) => Err(CloseCode::Invalid),
            Some(Err(_)) => Err(CloseCode::Protocol),
        })
    }

    /// A frame leaves the outbox only once the last has gone, so that stale states are replaced there.
    fn poll_write(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Error>> {
        loop {
            // With pongs, this makes room for the one that the next read will send.
            if self.unflushed || self.backlog == Backlog::Pongs {
                ready!(self.socket.poll_flush_unpin(context))?;
                self.unflushed = false;
            }
            let message = if self.ping == Ping::Due {
                self.ping = Ping::Sent;
                Message::Ping(Bytes::new())
            } else {
                let Some(text) = self.session.peer.outbox.pop() else { return Poll::Ready(Ok(())) };
                Message::Text(text)
            };
            self.socket.start_send_unpin(message)?;
            self.unflushed = true;
        }
    }
}

async fn say_farewell(mut socket: Socket, outbox: &Outbox, code: CloseCode) -> Result<(), Error> {
    // After the peer's own close frame, only the reply to it may be sent.
    if code != CloseCode::Normal {
        while let Some(text) = outbox.pop() {
            socket.feed(Message::Text(text)).await?;
        }
        socket.feed(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await?;
    }
    socket.flush().await?;
    // Closing with bytes unread would reset the connection, and the peer might never see why.
    socket.get_mut().shutdown().await?;
    tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await?;
    Ok(())
}
