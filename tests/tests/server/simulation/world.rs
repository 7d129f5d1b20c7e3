//! Virtual time, and a network that delays, repeats and breaks.

use super::host::{CODE, Host};
use super::screen::Person;
use race2048_server::room::{Event, Room};
use race2048_shared::engine::Dir;
use race2048_shared::play::{Effect, Game, Intent};
use race2048_shared::protocol::ClientMessage;
use race2048_shared::rules::Reason;
use race2048_shared::view::Stage;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::collections::BTreeMap;

/// The least and the most milliseconds.
type Span = (u64, u64);

#[derive(Clone, Copy)]
pub struct Conditions {
    pub delay: Span,
    pub key_gaps: [Span; 2],
    pub target: u64,
    /// The chances at each message, and for a crash at each commit.
    pub cut: f64,
    pub duplicate: f64,
    pub crash: f64,
    /// One message to cut the link at, and whether it gets through first.
    pub cut_at: Option<(u64, bool)>,
    pub resending: bool,
}

impl Conditions {
    pub const CALM: Self = Self {
        delay: (20, 60),
        key_gaps: [(30, 250); 2],
        target: 64,
        cut: 0.0,
        duplicate: 0.0,
        crash: 0.0,
        cut_at: None,
        resending: true,
    };
    pub const STORMY: Self = Self { delay: (0, 400), cut: 0.01, duplicate: 0.03, crash: 0.015, ..Self::CALM };
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub messages: u64,
    pub cuts: u64,
    pub crashes: u64,
    pub keys: u64,
    pub late_keys: u64,
}

enum Happening {
    Key(usize),
    Commit,
    Restart,
    OnLink(usize, Signal),
}

enum Signal {
    Opens,
    ToServer(String),
    ToClient(String),
    ClientSeesEnd,
    ServerSeesEnd,
}

struct Link {
    person: usize,
    alive: bool,
    /// When the last message in each direction arrives: like TCP, a link keeps its order.
    busy_until: [u64; 2],
}

pub struct World {
    conditions: Conditions,
    chance: Xoshiro256PlusPlus,
    now: u64,
    agenda: BTreeMap<(u64, u64), Happening>,
    scheduled: u64,
    people: Vec<Person>,
    links: Vec<Link>,
    /// The link that each person's client uses, and the one that the server has for them.
    client_links: [Option<usize>; 3],
    server_links: [Option<usize>; 3],
    host: Host,
    is_up: bool,
    tally: Tally,
}

impl World {
    pub fn new(seed: u64, mut conditions: Conditions) -> Self {
        let mut chance = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut rules = json!({"target": conditions.target, "countdown_s": 1, "on_deadlock": "lose"});
        if conditions.cut > 0.0 {
            conditions.delay.1 = chance.random_range(10..=conditions.delay.1);
            rules["size"] = json!(chance.random_range(3..=5));
            rules["lookahead"] = json!([0, 1, 4, 8, 8, 8][chance.random_range(0..6)]);
            rules["on_deadlock"] = json!(if chance.random() { "lose" } else { "chase" });
        }
        let mut host = Host::default();
        host.seed = seed;
        let mut world = Self {
            conditions,
            chance,
            now: 0,
            agenda: BTreeMap::new(),
            scheduled: 0,
            people: vec![Person::new(
                Intent::Create { rules: serde_json::from_value(rules).unwrap(), seed: None, opponent: None },
                0,
            )],
            links: Vec::new(),
            client_links: [None; 3],
            server_links: [None; 3],
            host,
            is_up: true,
            tally: Tally::default(),
        };
        world.after((0, 0), Happening::Commit);
        world
    }

    pub fn run(mut self) -> Result<Tally, String> {
        self.attend(0, false)?;
        while self.people.len() < 3 || self.people.iter().any(|person| person.result.is_none()) {
            let wakes = self
                .people
                .iter()
                .enumerate()
                .filter_map(|(index, person)| Some((person.client.wake_at(self.now)?, index)));
            let (wake_at, sleeper) = wakes.min().unwrap_or((u64::MAX, 0));
            let deadline = self.host.room.as_ref().and_then(Room::deadline).unwrap_or(u64::MAX);
            let next = self.agenda.keys().next().map_or(u64::MAX, |&(at, _)| at);
            self.now = self.now.max(wake_at.min(deadline).min(next));
            if self.now > 1_200_000 {
                let views: Vec<_> = self.people.iter().map(|person| person.client.view(self.now)).collect();
                return Err(format!("the match never ended on every screen: {views:?}"));
            } else if deadline <= self.now {
                self.host.apply(Event::Tick, self.now);
            } else if wake_at <= self.now {
                self.people[sleeper].client.tick(self.now);
                self.attend(sleeper, false)?;
            } else if let Some((_, happening)) = self.agenda.pop_first() {
                self.perform(happening)?;
            }
            for (person, message) in std::mem::take(&mut self.host.outgoing) {
                self.transmit(self.server_links[person], message.encode(), Signal::ToClient);
            }
        }
        self.check_ending()
    }

    fn check_ending(&self) -> Result<Tally, String> {
        let over = &self.host.announced[0];
        let stored = self.host.saved_record.outcome.map(|outcome| (outcome.winner, outcome.reason));
        if self.host.announced.iter().any(|other| other != over) || stored != Some((over.winner, over.reason)) {
            return Err("there was more than one result".to_owned());
        }
        if !matches!(over.reason, Reason::Target | Reason::Deadlock | Reason::Score) {
            return Err(format!("the match ended as {}", over.reason));
        }
        for (index, person) in self.people.iter().enumerate() {
            let race = person.result.as_ref().unwrap();
            let agrees = race.sides.iter().enumerate().all(|(place, side)| {
                let seat = (place + index) % 2;
                let won = over.winner.is_some_and(|winner| winner as usize == seat);
                (side.board, side.score, side.leads) == (over.boards[seat].board, over.boards[seat].score, won)
            });
            if !agrees || !matches!(&race.stage, Stage::Over(result) if result.fair) {
                return Err(format!("screen {index} ended on {race:?}"));
            }
        }
        Ok(self.tally)
    }

    fn perform(&mut self, happening: Happening) -> Result<(), String> {
        match happening {
            Happening::Key(index) => {
                self.after(self.conditions.key_gaps[index], Happening::Key(index));
                let answered = self.people[index].press(Dir::ALL[self.chance.random_range(0..4)], self.now);
                if index == 0 {
                    self.tally.keys += u64::from(answered.is_some());
                    self.tally.late_keys += u64::from(answered == Some(false));
                }
                self.attend(index, false)?;
            }
            Happening::Commit if self.chance.random_bool(self.conditions.crash) => self.crash(),
            Happening::Commit => {
                self.host.commit(true, self.now);
                self.after((1, 500), Happening::Commit);
                if self.people.len() == 1 && self.host.has_told_of_room() {
                    let code = CODE.parse().unwrap();
                    self.people.extend(
                        [Intent::Join { code }, Intent::Watch { code }].map(|intent| Person::new(intent, self.now)),
                    );
                    for index in 0..2 {
                        self.after((0, 0), Happening::Key(index));
                        self.attend(index + 1, false)?;
                    }
                }
            }
            Happening::Restart => {
                self.is_up = true;
                self.host.restart(self.now);
                self.after((1, 500), Happening::Commit);
            }
            Happening::OnLink(link, signal) => self.signal(link, signal)?,
        }
        Ok(())
    }

    fn signal(&mut self, link: usize, signal: Signal) -> Result<(), String> {
        let (person, now) = (self.links[link].person, self.now);
        let is_current = self.client_links[person] == Some(link);
        let mut cut_after = false;
        if self.links[link].alive && matches!(signal, Signal::ToServer(_) | Signal::ToClient(_)) {
            let by_chance = self.chance.random_bool(self.conditions.cut).then(|| self.chance.random());
            let by_plan =
                self.conditions.cut_at.filter(|&(at, _)| at == self.tally.messages).map(|(_, delivered)| delivered);
            self.tally.messages += 1;
            if let Some(delivered) = by_plan.or(by_chance) {
                self.tally.cuts += 1;
                self.cut(link);
                cut_after = delivered;
            }
        }
        let passes = self.links[link].alive || cut_after;
        let client = &mut self.people[person].client;
        match signal {
            Signal::Opens if is_current && self.is_up && passes => client.opened(),
            Signal::Opens | Signal::ClientSeesEnd if is_current => {
                self.client_links[person] = None;
                client.closed("cut", now);
            }
            Signal::ToClient(text) if text.contains("out_of_sequence") => {
                return Err("the server lacks an input".to_owned());
            }
            Signal::ToClient(text) if is_current && passes => {
                client.received(&text, now);
                return self.attend(person, true);
            }
            Signal::ToServer(text) if passes => {
                let message = ClientMessage::decode(&text).unwrap();
                if let ClientMessage::Hello(_) = message {
                    self.server_links[person] = Some(link);
                }
                if self.server_links[person] == Some(link) {
                    self.host.receive(person, &message, now);
                }
            }
            Signal::ServerSeesEnd if self.server_links[person] == Some(link) => {
                self.server_links[person] = None;
                self.host.disconnect(person, now);
            }
            _ => {}
        }
        self.attend(person, false)
    }

    /// Performs a client's effects. A move that answers a message, and not a key, is one sent again.
    fn attend(&mut self, person: usize, answering: bool) -> Result<(), String> {
        self.people[person].look(self.now)?;
        while let Some(effect) = self.people[person].client.next_effect() {
            match effect {
                Effect::Connect => {
                    self.links.push(Link { person, alive: true, busy_until: [0; 2] });
                    self.client_links[person] = Some(self.links.len() - 1);
                    self.after(self.conditions.delay, Happening::OnLink(self.links.len() - 1, Signal::Opens));
                }
                Effect::Send(text) if answering && !self.conditions.resending && text.contains(r#""move""#) => {}
                Effect::Send(text) => self.transmit(self.client_links[person], text, Signal::ToServer),
                Effect::Disconnect => self.client_links[person].take().into_iter().for_each(|link| self.cut(link)),
                Effect::SaveToken(_) | Effect::SaveLevel(_) | Effect::Bell => {}
            }
        }
        Ok(())
    }

    fn transmit(&mut self, link: Option<usize>, text: String, signal: fn(String) -> Signal) {
        let Some(link) = link else { return };
        let repeatable = text.contains(r#""move""#) || text.contains(r#""state""#);
        let copy = (repeatable && self.chance.random_bool(self.conditions.duplicate)).then(|| text.clone());
        for signal in std::iter::once(text).chain(copy).map(signal) {
            let earliest = self.now + self.chance.random_range(self.conditions.delay.0..=self.conditions.delay.1);
            let busy_until = &mut self.links[link].busy_until[usize::from(matches!(signal, Signal::ToServer(_)))];
            *busy_until = earliest.max(*busy_until);
            let wait = *busy_until - self.now;
            self.after((wait, wait), Happening::OnLink(link, signal));
        }
    }

    /// Each end hears of it soon, or only through its heartbeat.
    fn cut(&mut self, link: usize) {
        if !std::mem::take(&mut self.links[link].alive) {
            return;
        }
        if self.chance.random_bool(0.85) {
            self.after((1, 300), Happening::OnLink(link, Signal::ClientSeesEnd));
        }
        let noticed = if self.chance.random() { (1, 300) } else { (12_000, 12_000) };
        self.after(noticed, Happening::OnLink(link, Signal::ServerSeesEnd));
    }

    fn crash(&mut self) {
        if self.chance.random() {
            self.host.commit(false, self.now);
        }
        self.host.crash();
        (self.is_up, self.server_links) = (false, [None; 3]);
        (0..self.links.len()).for_each(|link| self.cut(link));
        self.tally.crashes += 1;
        // Sometimes for longer than the grace time.
        let down = if self.chance.random_bool(0.05) { (61_000, 90_000) } else { (10, 3000) };
        self.after(down, Happening::Restart);
    }

    fn after(&mut self, (least, most): Span, happening: Happening) {
        self.scheduled += 1;
        self.agenda.insert((self.now + self.chance.random_range(least..=most), self.scheduled), happening);
    }
}
