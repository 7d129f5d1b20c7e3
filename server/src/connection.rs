//! One task for each WebSocket: it reads messages into a [`Session`] and writes what its outbox holds.

use crate::batching;
use crate::limits::{Address, Permit, Throttle};
use crate::lobby::Lobby;
use crate::outbox::Outbox;
use crate::session::Session;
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
    /// Whether tungstenite holds no whole message, so that only the socket can bring one.
    is_drained: bool,
    /// A message that came too fast. Nothing more is read until it has had its turn.
    waiting: Option<Box<Message>>,
    /// When the last message came. Before `hello`, when the socket opened.
    heard_at: Millis,
    ping: Ping,
}

/// What a connection does next with frames that are waiting, on a thread that other rooms share.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Its own move may have come too.
    Read,
    /// The opponent's may have. Sockets are also cheaper to write to one after another than between reads.
    GiveWay,
    Write,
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
        is_drained: false,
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
        let has_frames = match self.session.peer.outbox.poll(context) {
            Ok(has_frames) => has_frames,
            Err(code) => return Poll::Ready(Err(code)),
        };
        // A newer state will stand in for the one that waits, which saves a frame. A lone room would only lose time.
        if has_frames && self.step != Step::Write && batching::is_thread_shared() {
            if self.step == Step::Read
                && let Poll::Ready(incoming) = self.poll_read(context)
            {
                return Poll::Ready(incoming);
            }
            self.step = Step::Write;
            // Unlike tokio's `yield_now`, this does not also poll the sockets, which would cost a system call.
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        self.step = Step::Read;
        if let Poll::Ready(Err(_)) = self.poll_write(context) {
            return Poll::Ready(Err(CloseCode::Away));
        }
        self.poll_read(context)
    }

    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, CloseCode>> {
        // Most wake-ups are for writing, and asking the socket alone leaves the cold read buffer untouched.
        if self.waiting.is_some() || self.is_drained && self.socket.get_ref().poll_read_ready(context).is_pending() {
            return Poll::Pending;
        }
        let incoming = self.socket.poll_next_unpin(context);
        self.is_drained = incoming.is_pending();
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
            if self.unflushed {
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
