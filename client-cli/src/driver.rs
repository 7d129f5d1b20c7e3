//! Gives the client core a socket and a clock.

use crate::net;
use futures::{SinkExt, StreamExt};
use race2048_program::Clock;
use race2048_shared::Millis;
use race2048_shared::engine::Dir;
use race2048_shared::play::{Client, Effect, Game, Identity, Intent};
use race2048_shared::protocol::Origin;
use race2048_shared::rules::Seat;
use race2048_shared::view::{Action, View};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::Message;

/// How long a closing socket has to send what is left.
const PARTING_TIME: Duration = Duration::from_millis(500);

pub struct Driver {
    client: Client,
    origin: Origin,
    clock: Clock,
    socket: Option<Socket>,
    /// The task of the socket that was closed last.
    parting: Option<JoinHandle<()>>,
}

/// A socket runs in a task of its own, so that a stalled link never holds up a key.
struct Socket {
    outgoing: mpsc::UnboundedSender<String>,
    events: mpsc::Receiver<SocketEvent>,
    task: JoinHandle<()>,
}

enum SocketEvent {
    Opened,
    Text(String),
    Closed(String),
}

impl Driver {
    pub fn new(origin: Origin, identity: Identity, intent: Intent) -> Self {
        let clock = Clock::start();
        Self { client: Client::new(identity, intent, clock.now()), origin, clock, socket: None, parting: None }
    }

    pub fn now(&self) -> Millis {
        self.clock.now()
    }

    pub const fn client(&self) -> &Client {
        &self.client
    }

    pub const fn client_mut(&mut self) -> &mut Client {
        &mut self.client
    }

    pub fn view(&self) -> View {
        self.client.view(self.now())
    }

    pub fn press(&mut self, dir: Dir) {
        self.client.press(Seat::First, dir, self.clock.now());
    }

    pub fn act(&mut self, action: Action) {
        self.client.act(action, self.clock.now());
    }

    /// Performs the effects that concern the socket, and returns the others.
    pub fn flush(&mut self) -> Vec<Effect> {
        let mut others = Vec::new();
        while let Some(effect) = self.client.next_effect() {
            match (effect, &self.socket) {
                (Effect::Connect, _) => self.socket = Some(Socket::open(self.origin.clone())),
                (Effect::Send(text), Some(socket)) => drop(socket.outgoing.send(text)),
                (Effect::Send(_), None) => {}
                (Effect::Disconnect, _) => self.parting = self.socket.take().map(|socket| socket.task),
                (other, _) => others.push(other),
            }
        }
        others
    }

    /// Waits until the view may have changed. Call [`Driver::flush`] first. Safe to cancel.
    pub async fn changed(&mut self) {
        let wake_at = self.client.wake_at(self.now());
        let event = tokio::select! {
            biased;
            Some(event) = async { self.socket.as_mut()?.events.recv().await } => Some(event),
            () = self.clock.sleep_until(wake_at) => None,
        };
        let now = self.now();
        match event {
            Some(SocketEvent::Opened) => self.client.opened(),
            Some(SocketEvent::Text(text)) => self.client.received(&text, now),
            Some(SocketEvent::Closed(cause)) => self.client.closed(&cause, now),
            None => {}
        }
        self.client.tick(now);
    }

    /// Lets the last messages, such as `leave`, reach the server.
    pub async fn finish(mut self) {
        self.flush();
        if let Some(task) = self.socket.take().map(|socket| socket.task).or(self.parting) {
            let _ = task.await;
        }
    }
}

impl Socket {
    fn open(origin: Origin) -> Self {
        let (outgoing, to_send) = mpsc::unbounded_channel();
        let (report, events) = mpsc::channel(64);
        let task = tokio::spawn(async move {
            let abandoned = async {
                report.closed().await;
                tokio::time::sleep(PARTING_TIME).await;
            };
            let cause = tokio::select! {
                ended = exchange(&origin, to_send, &report) => match ended {
                    Ok(()) => "it closed the connection".to_owned(),
                    Err(error) => error.root_cause().to_string(),
                },
                () = abandoned => return,
            };
            let _ = report.send(SocketEvent::Closed(cause)).await;
        });
        Self { outgoing, events, task }
    }
}

async fn exchange(
    origin: &Origin,
    mut to_send: mpsc::UnboundedReceiver<String>,
    report: &mpsc::Sender<SocketEvent>,
) -> anyhow::Result<()> {
    let (mut sink, mut stream) = net::open_socket(origin).await?.split();
    report.send(SocketEvent::Opened).await.ok();
    let write = async {
        while let Some(text) = to_send.recv().await {
            sink.send(Message::text(text)).await?;
        }
        sink.close().await?;
        // Reading goes on until the server answers the close.
        std::future::pending().await
    };
    let read = async {
        while let Some(message) = stream.next().await {
            if let Message::Text(text) = message? {
                report.send(SocketEvent::Text(text.to_string())).await.ok();
            }
        }
        Ok(())
    };
    tokio::select! {
        failed = write => failed,
        ended = read => ended,
    }
}
