//! Everything that strangers send: each line is tried as a replay, a link and a message in either direction.
//! Client messages go on to a real room, from the seat that the line's first character picks, and the room's
//! answers to a real client.

#![no_main]

use race2048_server::room::{Effect, Event, Room, Setup, Stretch, To, WaitLimits};
use race2048_shared::engine::{Dir, Seed, Size};
use race2048_shared::play::{Client, Duel, Game, Identity, Intent, Playback, Solo};
use race2048_shared::protocol::{ClientMessage, Consequences, Invitation, MatchId, Origin, Player, PlayerId};
use race2048_shared::record::Replay;
use race2048_shared::rules::Seat;

fn apply(room: &mut Room, client: &mut Client, event: Event, now: u64) {
    for effect in room.handle(event, now) {
        match effect {
            Effect::Save(milestone) => apply(room, client, Event::Saved(milestone, Consequences::default()), now),
            Effect::Send(To::Seat(Seat::First), message) => client.received(&message.encode(), now),
            Effect::Send(..) | Effect::Dodged { .. } => {}
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name: race2048_shared::protocol::Name = "ada".parse().unwrap();
    let mut client = Client::new(Identity::new(name.clone()), Intent::Resume, 0);
    let (mut room, mut now) = (None::<Room>, 0);
    for line in text.lines() {
        let mut characters = line.chars();
        let (mark, line) = (characters.next().map_or(0, u64::from), characters.as_str());
        let seat = Seat::BOTH[mark as usize % 2];
        now += mark.saturating_sub(u64::from(b'0')) * 500;

        let _ = (line.parse::<Invitation>(), line.parse::<Origin>());
        if let Ok(name) = race2048_shared::protocol::Name::stored(line) {
            let _ = race2048_server::ops::spelling::vet(&name);
        }
        if let Some(mut playback) = Replay::parse(line).ok().and_then(|replay| Playback::new(replay, 0).ok()) {
            playback.tick(now);
            let _ = (playback.view(now), playback.chart());
        }
        Solo::open(Some(line), Size::CLASSIC, None, Seed([0; 32])).view(now);
        Duel::open(Some(line), None, None, Seed([0; 32])).press(seat, Dir::Up, now);
        client.received(line, now);

        let player = Player::person(PlayerId([seat.into(); 16]), name.clone());
        let event = match ClientMessage::decode(line) {
            Ok(ClientMessage::Create { rules, .. }) => {
                let setup = Setup::new("K7QM2X".parse().unwrap(), rules.unwrap_or_default());
                let dealer = Box::new(|| (MatchId([1; 16]), Seed([0; 32])));
                room = Some(Room::new(
                    setup,
                    [Some(player.clone()), None],
                    WaitLimits { grace: 60_000, empty_room: 600_000 },
                    dealer,
                    now,
                ));
                Event::Connected(Seat::First, player)
            }
            Ok(ClientMessage::Hello(_) | ClientMessage::Join { .. }) => Event::Connected(seat, player),
            Ok(ClientMessage::Watch { .. }) => Event::SpectatorCame,
            Ok(ClientMessage::Move { seq, dir }) => {
                client.press(seat, dir, now);
                Event::Move { seat, seq, dir }
            }
            Ok(ClientMessage::Resign) => Event::Resign(seat),
            Ok(ClientMessage::Rematch) => Event::Rematch(seat),
            Ok(ClientMessage::Ready) => Event::Ready(seat),
            Ok(ClientMessage::Leave) => Event::Leave(seat),
            Ok(_) => Event::Disconnected(seat),
            Err(_) => Event::Tick,
        };
        if let Some(room) = &mut room {
            apply(room, &mut client, event, now);
            let _ = (room.deadline(), room.take_progress(Stretch::New, now), room.snapshot());
        }
        let _ = (client.view(now), client.wake_at(now));
    }
});
