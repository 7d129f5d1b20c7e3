use crate::PATIENCE;
use futures::{SinkExt, StreamExt};
use race2048_shared::engine::{Board, Dir};
use race2048_shared::protocol::State;
use serde_json::{Value, json};
use std::net::SocketAddr;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// A client that knows only JSON, so that tests do not share the server's types.
pub struct Wire {
    pub socket: WebSocketStream<TcpStream>,
    pub welcome: Value,
    /// The `seq` of the last move sent.
    pub seq: u64,
}

pub fn solver(board: &Board) -> Dir {
    race2048_bot::best_move(board).unwrap()
}

impl Wire {
    pub async fn connect(address: SocketAddr) -> Self {
        Self::connect_with(address, &[]).await
    }

    pub async fn connect_with(address: SocketAddr, headers: &[(&'static str, &str)]) -> Self {
        Self::over(TcpStream::connect(address).await.unwrap(), headers).await.unwrap()
    }

    pub async fn over(stream: TcpStream, headers: &[(&'static str, &str)]) -> Option<Self> {
        let address = stream.peer_addr().ok()?;
        stream.set_nodelay(true).unwrap();
        let mut request = format!("ws://{address}/ws").into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().append(*name, value.parse().unwrap());
        }
        // Ten thousand default buffers would take longer to clear than the server takes to greet them.
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) = tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await.ok()?;
        Some(Self { socket, welcome: Value::Null, seq: 0 })
    }

    /// Connects and says `hello` with these further fields.
    pub async fn hello(address: SocketAddr, mut fields: Value) -> Self {
        let mut wire = Self::connect(address).await;
        (fields["type"], fields["protocol"]) = (json!("hello"), json!(1));
        wire.welcome = wire.ask(fields, "welcome").await;
        wire
    }

    /// The `hello` fields of the same player.
    pub fn identity(&self) -> Value {
        json!({"name": self.welcome["player"]["name"], "token": self.welcome["token"]})
    }

    /// The header that makes an HTTP request this player's.
    pub fn bearer(&self) -> String {
        format!("Authorization: Bearer {}\r\n", self.welcome["token"].as_str().unwrap())
    }

    pub async fn send(&mut self, message: Value) {
        self.try_send(message).await.expect("the server has closed the connection");
    }

    pub async fn try_send(&mut self, message: Value) -> Option<()> {
        self.socket.send(Message::text(message.to_string())).await.ok()
    }

    /// Sends a move for each of the letters L, R, U and D.
    pub async fn play(&mut self, letters: &str) {
        self.try_play(letters).await.expect("the server has closed the connection");
    }

    pub async fn try_play(&mut self, letters: &str) -> Option<()> {
        for letter in letters.chars() {
            let dir = ["left", "right", "up", "down"]["LRUD".find(letter).unwrap()];
            self.seq += 1;
            self.try_send(json!({"type": "move", "seq": self.seq, "dir": dir})).await?;
        }
        Some(())
    }

    /// Makes so many effective moves from `state`, as many at a time as it has draws, and keeps it up to date.
    pub async fn play_by(
        &mut self,
        seat: usize,
        state: &mut Value,
        moves: usize,
        mut choose: impl FnMut(&Board) -> Dir,
    ) -> Vec<Dir> {
        let mut played = Vec::new();
        while played.len() < moves {
            let State { boards, draws, .. } = serde_json::from_value(state.clone()).unwrap();
            let mut run = boards[seat];
            self.seq = run.seq.into();
            for draw in draws.unwrap().into_iter().take(moves - played.len()) {
                let dir = choose(&run.board);
                assert!(run.play(dir, || draw).is_some());
                self.play(&dir.letter().to_string()).await;
                played.push(dir);
            }
            *state = self.sees(seat, self.seq).await;
        }
        played
    }

    /// Once the match begins, makes enough moves for the loss to count in full, and resigns.
    pub async fn lose(&mut self, seat: usize) {
        let mut state = self.until(|message| message["type"] == "state").await;
        self.play_by(seat, &mut state, 50, solver).await;
        self.ask(json!({"type": "resign"}), "over").await;
        self.seq = 0;
    }

    /// The next message, or the close code.
    pub async fn receive(&mut self) -> Result<Value, Option<u16>> {
        loop {
            match tokio::time::timeout(PATIENCE, self.socket.next()).await.expect("the server went quiet") {
                Some(Ok(Message::Text(text))) => return Ok(text.parse().unwrap()),
                Some(Ok(Message::Close(frame))) => return Err(frame.map(|frame| frame.code.into())),
                Some(Ok(_)) => {}
                None | Some(Err(_)) => return Err(None),
            }
        }
    }

    /// Skips messages up to the first that `wanted` accepts.
    pub async fn until(&mut self, mut wanted: impl FnMut(&Value) -> bool) -> Value {
        loop {
            let message = self.receive().await.expect("the connection closed");
            if wanted(&message) {
                return message;
            }
        }
    }

    /// The next message, which must be of this type. Only `presence`, and any `state`, may come first.
    pub async fn expect(&mut self, kind: &str) -> Value {
        let message =
            self.until(|found| found["type"] == kind || found["type"] != "presence" && found["type"] != "state").await;
        assert_eq!(message["type"], kind, "{message}");
        message
    }

    pub async fn ask(&mut self, message: Value, kind: &str) -> Value {
        self.send(message).await;
        self.expect(kind).await
    }

    /// Checks that `message` gets this error, and returns its text.
    pub async fn refused(&mut self, message: Value, code: &str) -> String {
        let error = self.ask(message.clone(), "error").await;
        assert_eq!(error["code"], code, "{message} got {error}");
        error["message"].as_str().unwrap().to_owned()
    }

    /// Checks that nothing but `presence` and `state` has come by the time that the server has read all that was sent.
    pub async fn settle(&mut self) {
        self.ask(json!({"type": "ping", "at": 1}), "pong").await;
    }

    /// The first message in which `seat` has got to `seq`.
    pub async fn sees(&mut self, seat: usize, seq: u64) -> Value {
        self.until(|message| message["boards"][seat]["seq"].as_u64().is_some_and(|seen| seen >= seq)).await
    }

    pub async fn close_code(&mut self) -> Option<u16> {
        loop {
            if let Err(code) = self.receive().await {
                return code;
            }
        }
    }
}
