//! Arrivals and departures, and the rooms that they come and go between.
//!
//! One lock, the register's, orders them all, and is always taken before a room's. Moves never take it.

mod names;
mod orders;
mod queue;
mod register;
mod requests;
mod tokens;

pub use requests::no_such_match;
pub use tokens::Bearer;

use crate::host::{Door, Peer, RoomHost, Services, restore_rooms, stand_in};
use crate::ops::{Address, Count, Full, Permit};
use crate::room::{Event, Room, Setup};
use crate::store::Database;
use dashmap::DashMap;
use parking_lot::Mutex;
use race2048_shared::protocol::{
    ErrorCode, Hello, LiveMatch, Player, PlayerId, Refusal, RoomCode, ServerMessage, Token, Welcome,
};
use register::{Online, Register};
use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::Arc;
use tokens::Signer;
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

/// A connection that has said `hello`.
#[derive(Clone)]
pub struct Visitor {
    pub bearer: Bearer,
    pub player: Player,
    pub answers_roll_calls: bool,
    pub peer: Arc<Peer>,
    pub address: Address,
}

pub struct Lobby {
    services: Arc<Services>,
    pub signer: Signer,
    rooms: DashMap<RoomCode, Arc<RoomHost>>,
    /// Each room's watch code, and its other one.
    watch_codes: DashMap<RoomCode, RoomCode>,
    register: Mutex<Register>,
}

impl Lobby {
    /// Brings back every stored room.
    pub fn open(services: &Arc<Services>) -> anyhow::Result<Arc<Self>> {
        let signer = Signer::new(&services.store.read_at_start(Database::token_key)?);
        let rooms = services.store.read_at_start(|database| restore_rooms(database, services))?;
        tracing::info!(rooms = rooms.len(), "restored");
        let mut taken: HashSet<_> =
            rooms.iter().flat_map(|room| room.setup().watch_code.into_iter().chain([room.setup().code])).collect();
        let mut changed = Vec::new();
        let host = |mut room: Room| {
            let lacks_watch_code = room.setup().watch_code.is_none();
            if lacks_watch_code {
                room.give_watch_code(services.chance.room_code(|code| taken.insert(code)));
            }
            let host = RoomHost::new(room, vec![services.limiter.rooms.take_regardless(None)], services.clone());
            if host.read(Room::has_live_match) {
                let Ok(()) = host.engage_bot(|| Ok::<_, Infallible>(services.limiter.bots.take_regardless(None)));
            }
            changed.extend(lacks_watch_code.then(|| host.clone()));
            host
        };
        let hosts: Vec<_> = rooms.into_iter().map(host).collect();
        services.recorder.resume(&hosts);
        changed.iter().for_each(RoomHost::save);
        let (rooms, watch_codes, register) = Default::default();
        let lobby = Arc::new(Self { services: services.clone(), signer, rooms, watch_codes, register });
        for host in hosts {
            for (player, seat) in host.read(|room| room.holders().collect::<Vec<_>>()) {
                lobby.register.lock().seats.insert(player, (host.clone(), seat));
            }
            lobby.run_room(host);
        }
        Ok(lobby)
    }

    pub async fn hello(&self, hello: Hello, peer: &Arc<Peer>, address: Address) -> Result<(Visitor, Permit), Refusal> {
        let (bearer, name) = match (&hello.token, hello.name) {
            (Some(token), wanted) => {
                let known = self.identify(token).await?;
                if known.standing.is_banned {
                    return Err(names::banned());
                }
                let name = self.name_for_hello(&known, wanted, address).await?;
                (known.bearer, name)
            }
            (None, Some(name)) => {
                let name = names::vet(&name)?;
                (Bearer { id: PlayerId(self.services.chance.bytes()), first_name: Some(name.clone()) }, name)
            }
            (None, None) => return Err(ErrorCode::BadMessage.because("A hello without a token needs a name.")),
        };
        let (id, token) = (bearer.id, self.signer.issue(&bearer));
        let player = Player { bot: hello.bot, ..Player::person(id, name) };
        let visitor = Visitor { bearer, player, answers_roll_calls: hello.roll_calls, peer: peer.clone(), address };
        let mut register = self.register.lock();
        if register.stopped {
            return Err(ErrorCode::ServerFull.because("The server is stopping. Try again in a moment."));
        }
        let replaced = || ErrorCode::Replaced.because("You connected again from another window or device.");
        let window = hello.window.unwrap_or_else(|| u32::from_ne_bytes(self.services.chance.bytes()));
        // Only a person's action takes over from a live window.
        if hello.window.is_some() && register.online.get(&id).is_some_and(|live| live.window != window) {
            return Err(replaced());
        }
        let seat = register.seats.get(&id).cloned();
        let held = seat.as_ref().and_then(|(host, seat)| host.read(|room| room.held(*seat)));
        let permit = self.connection_permit(address, held.is_some() || register.online.contains_key(&id))?;
        let online = Online { peer: peer.clone(), window, name: visitor.player.name.clone() };
        if let Some(Online { peer: older, .. }) = register.online.insert(id, online) {
            older.refuse(replaced());
            register.release(&older, Event::Disconnected);
        }
        peer.send(&ServerMessage::Welcome(Welcome {
            player: visitor.player.clone(),
            token,
            held,
            public_url: self.services.config.public_url.clone(),
            window: Some(window),
        }));
        if let Some((host, seat)) = seat.filter(|_| held.is_some()) {
            register.seat(&visitor, &host, seat);
        }
        Ok((visitor, permit))
    }

    pub fn goodbye(&self, visitor: &Visitor) {
        let mut register = self.register.lock();
        if register.is_current(visitor) {
            register.online.remove(&visitor.player.id);
            register.release(&visitor.peer, Event::Disconnected);
        }
    }

    /// Freezes every room as it stands, and closes every connection.
    pub fn stop(&self) {
        let mut register = self.register.lock();
        register.stopped = true;
        self.rooms.iter().for_each(|host| host.halt());
        for (_, Online { peer, .. }) in register.online.drain() {
            peer.outbox.close(CloseCode::Restart);
        }
    }

    /// Finds a room by its code. A miss counts against the address, so that codes cannot be swept.
    pub fn look_up(&self, code: RoomCode, address: Address) -> Result<(Arc<RoomHost>, Door), Refusal> {
        if !self.services.limiter.may_guess(address) {
            return Err(ErrorCode::RateLimited.because("Too many wrong codes from your address. Wait a few seconds."));
        }
        let (room, door) = self.watch_codes.get(&code).map_or((code, Door::Code), |room| (*room, Door::WatchCode));
        let host = self.rooms.get(&room).map(|host| host.clone()).filter(|host| !host.read(Room::is_closed));
        host.map(|host| (host, door)).ok_or_else(|| {
            self.services.limiter.count_wrong_guess(address, code);
            ErrorCode::NoSuchRoom.because(format!("There is no room {code} on this server."))
        })
    }

    /// The room where the token's player has a seat. Their address's limits do not keep them from it, only their own.
    pub fn way_back(&self, token: &Token) -> Option<Arc<RoomHost>> {
        let id = self.signer.verify(token)?.id;
        let (host, _) = self.register.lock().seats.get(&id).cloned()?;
        self.services.limiter.returns.check_key(&id).ok().map(|()| host)
    }

    pub fn live_matches(&self) -> Vec<LiveMatch> {
        let now = self.services.clock.now();
        self.rooms.iter().filter_map(|host| host.read(|room| room.listing(now))).collect()
    }

    pub fn is_in_use(&self) -> bool {
        self.rooms.iter().any(|host| host.read(|room| room.has_live_match() && room.has_player_present()))
    }

    pub fn counts(&self) -> [Count; 10] {
        let limiter = &self.services.limiter;
        let sum = |count: fn(&Room) -> usize| self.rooms.iter().map(|host| host.read(count)).sum();
        let (seats, queued) = {
            let register = self.register.lock();
            (register.seats.len(), register.queue.0.len())
        };
        [
            ("sockets", "Open TCP connections of any kind", limiter.sockets.count.total()),
            ("connections", "Players and spectators online", limiter.connections.total()),
            ("addresses", "Addresses that they come from", limiter.connections.addresses()),
            ("queued", "Players waiting for an opponent", queued),
            ("seats", "Players who hold a seat, online or not", seats),
            ("rooms", "Open rooms", self.rooms.len()),
            ("bots", "Matches against a bot", limiter.bots.total()),
            ("live_matches", "Matches under way", sum(|room| room.has_live_match().into())),
            ("spectators", "Spectators in all rooms", sum(|room| room.watching() as usize)),
            ("database_bytes", "The size of the database and its log", self.services.store.bytes_on_disk() as usize),
        ]
    }

    fn connection_permit(&self, address: Address, is_returning: bool) -> Result<Permit, Refusal> {
        let connections = &self.services.limiter.connections;
        if is_returning {
            return Ok(connections.take_regardless(Some(address)));
        }
        connections.take(Some(address)).map_err(|full| {
            ErrorCode::ServerFull.because(match full {
                Full::Server => "The server is full. Try again later.",
                Full::Address => "Too many connections come from your address. Close one and try again.",
            })
        })
    }

    /// Lists the room, and forgets it once it closes.
    fn run_room(self: &Arc<Self>, host: Arc<RoomHost>) {
        let (lobby, Setup { code, watch_code, opponent, .. }) = (self.clone(), host.read(|room| *room.setup()));
        let stand_in = opponent.map(|opponent| {
            let (host, services) = (host.clone(), self.services.clone());
            tokio::spawn(async move {
                if let Err(error) = stand_in::play(&host, opponent, &services).await {
                    tracing::error!("a bot or ghost stopped playing: {error}");
                }
            })
        });
        self.rooms.insert(code, host.clone());
        watch_code.map(|watch_code| self.watch_codes.insert(watch_code, code));
        tokio::spawn(async move {
            host.run().await;
            stand_in.inspect(JoinHandle::abort);
            lobby.register.lock().clear(&host);
            watch_code.map(|watch_code| lobby.watch_codes.remove(&watch_code));
            lobby.rooms.remove(&code);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::{Chance, Config};
    use crate::store::Store;
    use race2048_shared::rules::Rules;
    use std::net::Ipv4Addr;

    async fn next_of(peer: &Peer, kind: &str) -> String {
        let find = |context: &mut std::task::Context<'_>| {
            let _ = peer.outbox.poll(context);
            let found = std::iter::from_fn(|| peer.outbox.pop())
                .find(|text| text.starts_with(&format!(r#"{{"type":"{kind}""#)));
            found.map_or(std::task::Poll::Pending, |text| std::task::Poll::Ready(text.to_string()))
        };
        tokio::time::timeout(std::time::Duration::from_secs(30), std::future::poll_fn(find)).await.unwrap()
    }

    #[tokio::test]
    async fn a_panic_ends_its_own_room_alone() {
        let (config, store) = (Config::from_flags(&[]).unwrap(), Store::in_memory().unwrap());
        let (services, recording) = Services::new(config, store, Chance::system()).unwrap();
        tokio::spawn(recording);
        let lobby = Lobby::open(&services).unwrap();
        let visitor = async |name: &str| {
            let hello = serde_json::from_value(serde_json::json!({"protocol": 1, "name": name})).unwrap();
            lobby.hello(hello, &Arc::default(), std::net::IpAddr::from(Ipv4Addr::LOCALHOST).into()).await.unwrap().0
        };
        let (ada, bo, cy) = (visitor("ada").await, visitor("bo").await, visitor("cy").await);
        lobby.create(&cy, Rules::default(), None, None).await.unwrap();
        let sound: serde_json::Value = next_of(&cy.peer, "room").await.parse().unwrap();

        let setup = Setup::new("BROKEN".parse().unwrap(), Rules::default());
        let room = Room::new(
            setup,
            [Some(ada.player.clone()), None],
            (&services.config).into(),
            Box::new(|| panic!("a bug")),
            0,
        );
        let host = RoomHost::new(room, vec![], lobby.services.clone());
        lobby.run_room(host.clone());
        lobby.register.lock().seat(&ada, &host, race2048_shared::rules::Seat::First);
        lobby.join(&bo, setup.code).unwrap();
        assert!(next_of(&ada.peer, "closed").await.contains("fault in the server"));

        lobby.join(&bo, sound["code"].as_str().unwrap().parse().unwrap()).unwrap();
        assert!(next_of(&cy.peer, "match").await.contains(r#""name":"bo""#));
        assert_eq!((lobby.rooms.len(), lobby.services.metrics.panics.get()), (1, 1));
    }
}
