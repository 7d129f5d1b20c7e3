//! One task for each WebSocket: it reads messages into a [`Session`] and writes what its outbox holds.

use crate::host::Outbox;
use crate::net::session::Session;
use crate::ops::{OpenSocket, Throttle};
use futures::{SinkExt, StreamExt, ready};
use race2048_shared::Millis;
use race2048_shared::protocol::{ClientMessage, ErrorCode, MOST_CLIENT_BYTES};
use std::convert::Infallible;
use std::future::poll_fn;
use std::num::NonZeroU32;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt, Join, Take};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

/// How long a closing connection may take to accept its last frames.
const FAREWELL_TIME: Duration = Duration::from_secs(2);

/// Fragments are joined out of sight, so it is the bytes behind each message that are limited and counted.
const MOST_BYTES_A_MESSAGE: u64 = 64 << 10;
/// Enough for a `hello` with a token.
const MOST_BYTES_ON_SUFFERANCE: u64 = 2 << 10;
const BYTES_A_FRAME: u64 = 128;

type Metered = Join<Take<OwnedReadHalf>, OwnedWriteHalf>;
pub type Socket = WebSocketStream<Metered>;

pub fn meter(stream: TcpStream) -> Metered {
    let (reader, writer) = stream.into_split();
    tokio::io::join(reader.take(MOST_BYTES_A_MESSAGE), writer)
}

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
    count: Arc<OpenSocket>,
    frames: Throttle,
    /// What the meter was last set to.
    allowance: u64,
    /// A message that came too fast. Nothing more is read until it has had its turn.
    waiting: Option<Box<Message>>,
    /// When the last message came. Before `hello`, when the socket opened.
    heard_at: Millis,
    ping: Ping,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ping {
    NotNeeded,
    Due,
    Sent,
}

pub fn spawn(mut socket: Socket, session: Session, count: &Arc<OpenSocket>) {
    let site = session.site.clone();
    let allowance = if session.is_on_sufferance { MOST_BYTES_ON_SUFFERANCE } else { MOST_BYTES_A_MESSAGE };
    socket.get_mut().reader_mut().set_limit(allowance);
    let mut connection = Connection {
        socket,
        session,
        count: count.clone(),
        frames: Throttle::new(site.services.config.limits().frame_rate),
        allowance,
        waiting: None,
        heard_at: site.services.clock.now(),
        ping: Ping::NotNeeded,
    };
    let task = site.connections.spawn(async move {
        let Err(code) = connection.converse().await;
        // Boxed, so that open connections do not carry its size.
        Box::pin(connection.close(code)).await;
    });
    count.served_by(task.abort_handle());
}

impl Connection {
    async fn converse(&mut self) -> Result<Infallible, CloseCode> {
        let services = self.session.site.services.clone();
        let clock = &services.clock;
        let mut timer = pin!(tokio::time::sleep_until(clock.instant(self.check_pulse(clock.now())?)));
        loop {
            let message = tokio::select! {
                biased;
                incoming = poll_fn(|context| self.poll_work(context)) => incoming?,
                () = &mut timer => {
                    timer.as_mut().reset(clock.instant(self.check_pulse(clock.now())?));
                    self.waiting.take().map(|message| *message)
                }
            };
            if let Some(message) = message {
                if let Err(wait) = self.take(&message).await {
                    self.waiting = Some(Box::new(message));
                    timer.as_mut().reset(tokio::time::Instant::now() + wait);
                }
                if self.session.has_greeted() {
                    (self.heard_at, self.ping) = (clock.now(), Ping::NotNeeded);
                }
            }
            // Every move that has arrived is read before anything is written, so that one frame can report both players'.
            let_other_connections_read().await;
            if let Poll::Ready(Err(_)) = poll_fn(|context| Poll::Ready(self.poll_write(context))).await {
                return Err(CloseCode::Away);
            }
        }
    }

    async fn take(&mut self, message: &Message) -> Result<(), Duration> {
        let meter = self.socket.get_mut().reader_mut();
        self.frames
            .pass_many(NonZeroU32::MIN.saturating_add(((self.allowance - meter.limit()) / BYTES_A_FRAME) as u32))?;
        // On sufferance, one allowance lasts until the `hello`.
        let is_renewed = !self.session.is_on_sufferance || message.is_text() || self.session.has_greeted();
        self.allowance = if is_renewed { MOST_BYTES_A_MESSAGE } else { meter.limit() };
        meter.set_limit(self.allowance);
        let decoded = match message {
            Message::Text(text) => ClientMessage::decode(text),
            Message::Binary(_) => Err(ErrorCode::BadMessage.because("Send text frames.")),
            _ => return Ok(()),
        };
        let was_stranger = !self.session.has_greeted();
        self.session.receive(decoded).await?;
        if was_stranger && self.session.has_greeted() {
            self.count.note_greeting();
        }
        Ok(())
    }

    /// Pings a quiet peer and gives up on a silent one. Returns when to check again.
    fn check_pulse(&mut self, now: Millis) -> Result<Millis, CloseCode> {
        let config = &self.session.site.services.config;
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
        let Self { socket, session, count: _counted, .. } = self;
        session.log_end(code);
        let peer = session.peer.clone();
        drop(session);
        let _ = tokio::time::timeout(FAREWELL_TIME, say_farewell(socket, &peer.outbox, code)).await;
    }

    /// Ready with a message, or with `None` when there is only something to write.
    fn poll_work(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<Message>, CloseCode>> {
        let has_frames = self.session.peer.outbox.poll(context)?;
        // A peer that does not read can still be heard.
        let can_write = self.socket.poll_flush_unpin(context).map_err(|_| CloseCode::Away)?.is_ready();
        match self.poll_read(context) {
            Poll::Pending if can_write && (has_frames || self.ping == Ping::Due) => Poll::Ready(Ok(None)),
            incoming => incoming.map_ok(Some),
        }
    }

    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, CloseCode>> {
        if self.waiting.is_some() {
            return Poll::Pending;
        }
        Poll::Ready(match ready!(self.socket.poll_next_unpin(context)) {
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
            ready!(self.socket.poll_flush_unpin(context))?;
            let message = if self.ping == Ping::Due {
                self.ping = Ping::Sent;
                Message::Ping(Bytes::new())
            } else {
                let Some(text) = self.session.peer.outbox.pop() else { return Poll::Ready(Ok(())) };
                Message::Text(text)
            };
            self.socket.start_send_unpin(message)?;
        }
    }
}

/// Goes to the back of the tasks that are ready. Unlike tokio's `yield_now`, it does not wait for the next look at the
/// sockets, which would cost a system call.
async fn let_other_connections_read() {
    let mut has_yielded = false;
    let yield_once = |context: &mut Context<'_>| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    };
    poll_fn(yield_once).await;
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
