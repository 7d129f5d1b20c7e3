//! Virtual time, and a network that delays, repeats, goes silent and breaks.

use super::server::Server;
use super::story::Story;
use super::tab::Tab;
use race2048_server::store::Store;
use race2048_shared::engine::Dir;
use race2048_shared::play::{Effect, Game, Intent};
use race2048_shared::protocol::{MatchId, Over, ServerMessage};
use race2048_shared::view::{Action, Screen};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The least and the most milliseconds.
type Span = (u64, u64);

/// After this the server's heartbeat gives a link up.
const SILENCE_LIMIT: u64 = 12_000;

#[derive(Clone, Copy)]
pub struct Conditions {
    pub delay: Span,
    pub key_gaps: [Span; 2],
    /// For one plain race. With `None`, the story is random.
    pub target: Option<u64>,
    /// The chances at each message.
    pub cut: f64,
    pub silence: f64,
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
        target: Some(64),
        cut: 0.0,
        silence: 0.0,
        duplicate: 0.0,
        crash: 0.0,
        cut_at: None,
        resending: true,
    };
    pub const STORMY: Self =
        Self { delay: (0, 400), target: None, cut: 0.008, silence: 0.002, duplicate: 0.03, crash: 0.002, ..Self::CALM };
}

/// How often each thing happened.
pub type Tally = BTreeMap<&'static str, u64>;

enum Happening {
    Key(usize),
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
    tab: usize,
    alive: bool,
    /// When the last message in each direction arrives: like TCP, a link keeps its order.
    busy_until: [u64; 2],
    /// The match that the server last announced on it.
    announced: Option<MatchId>,
}

pub struct World {
    conditions: Conditions,
    story: Story,
    chance: Xoshiro256PlusPlus,
    now: u64,
    agenda: BTreeMap<(u64, u64), Happening>,
    scheduled: u64,
    /// The two players' come first.
    tabs: Vec<Tab>,
    /// The match that each tab was last told of.
    told_of: BTreeMap<usize, MatchId>,
    /// The tab that each player uses, and the keys that they have pressed in a match.
    players: [(usize, u32); 2],
    is_watched: bool,
    links: Vec<Link>,
    store: Arc<Store>,
    server: Option<Server>,
    dealt: Vec<MatchId>,
    results: Vec<(MatchId, Over)>,
    tally: Tally,
}

impl World {
    pub fn new(seed: u64, mut conditions: Conditions) -> Self {
        let mut chance = Xoshiro256PlusPlus::seed_from_u64(seed);
        let story = conditions.target.map_or_else(|| Story::random(&mut chance), Story::plain);
        if conditions.target.is_none() {
            conditions.delay.1 = chance.random_range(10..=conditions.delay.1);
        }
        let disk = Store::in_memory().unwrap();
        Self {
            server: Some(Server::start(disk.clone(), chance.random(), 0)),
            conditions,
            story,
            chance,
            now: 0,
            agenda: BTreeMap::new(),
            scheduled: 0,
            tabs: Vec::new(),
            told_of: BTreeMap::new(),
            players: [(0, 0), (1, 0)],
            is_watched: false,
            links: Vec::new(),
            store: disk,
            dealt: Vec::new(),
            results: Vec::new(),
            tally: Tally::new(),
        }
    }

    pub fn run(mut self) -> Result<Tally, String> {
        self.open_tab(Tab::new(self.story.arrival.clone(), None, 0))?;
        if self.story.host_returns_at > 0 {
            self.tabs[0].client.set_looking(false);
            self.count("hidden hosts");
        }
        while !self.has_ended() {
            if self.now > 1_200_000 {
                let views: Vec<_> = self.tabs.iter().map(|tab| tab.client.view(self.now)).collect();
                return Err(format!("{:?} never ended on every screen: {views:?}", self.story));
            }
            self.step()?;
            self.invite()?;
        }
        self.story.check_ending(&self.results, &self.tabs, &self.store)?;
        self.tally.insert("matches", self.dealt.len() as u64);
        if let Intent::Queue { .. } = self.story.arrival {
            self.count("from the queue");
        }
        Ok(self.tally)
    }

    fn has_ended(&self) -> bool {
        let shows_last = |tab: &Tab| tab.is_closed || tab.result.as_ref().map(|(id, _)| id) == self.dealt.last();
        self.is_watched && self.dealt.len() >= self.story.matches && self.tabs.iter().all(shows_last)
    }

    fn step(&mut self) -> Result<(), String> {
        let open = self.tabs.iter().enumerate().filter(|(_, tab)| !tab.is_closed);
        let waking = open.filter_map(|(index, tab)| Some((tab.client.wake_at(self.now)?, index))).min();
        let next = self.agenda.keys().next().map_or(self.now + 1000, |&(at, _)| at);
        let due = waking.map_or(next, |(at, _)| at.min(next)).max(self.now);
        let output;
        (self.now, output) = self.server.as_ref().map_or((due, vec![]), |server| server.run(due));
        if self.server.as_ref().is_some_and(|server| server.panics() > 0) {
            return Err("a room panicked".to_owned());
        }
        if !output.is_empty() {
            for (link, frame) in output {
                self.pass_on(link, frame);
            }
        } else if let Some((_, tab)) = waking.filter(|&(at, _)| at <= self.now) {
            self.tabs[tab].client.tick(self.now);
            self.attend(tab, None)?;
        } else if let Some((_, happening)) = self.agenda.pop_first() {
            self.perform(happening)?;
        }
        Ok(())
    }

    /// The second player and the spectator come once they can.
    fn invite(&mut self) -> Result<(), String> {
        let code = self.tabs.iter().find_map(|tab| tab.code);
        let guest = match &self.story.arrival {
            queue @ Intent::Queue { .. } => Some(queue.clone()),
            _ => code.map(|code| Intent::Join { code }),
        };
        if let Some(intent) = guest.filter(|_| self.tabs.len() == 1) {
            self.open_tab(Tab::new(intent, None, self.now))?;
            (0..2).for_each(|player| self.after((0, 0), Happening::Key(player)));
        }
        if let Some(code) = code.filter(|_| !self.is_watched) {
            self.is_watched = true;
            self.open_tab(Tab::new(Intent::Watch { code }, None, self.now))?;
        }
        Ok(())
    }

    fn open_tab(&mut self, tab: Tab) -> Result<(), String> {
        self.tabs.push(tab);
        self.attend(self.tabs.len() - 1, None)
    }

    fn perform(&mut self, happening: Happening) -> Result<(), String> {
        match happening {
            Happening::Key(player) => {
                self.after(self.conditions.key_gaps[player], Happening::Key(player));
                self.play(player)
            }
            Happening::Restart => {
                self.server = Some(Server::start(self.store.clone(), self.chance.random(), self.now));
                Ok(())
            }
            Happening::OnLink(link, signal) => self.signal(link, signal),
        }
    }

    fn play(&mut self, player: usize) -> Result<(), String> {
        let ((index, keys), now) = (self.players[player], self.now);
        let tab = &mut self.tabs[index];
        if player == 0 && now < self.story.host_returns_at {
            return if self.dealt.is_empty() { Ok(()) } else { Err("a match began unseen".to_owned()) };
        }
        tab.client.set_looking(true);
        let is_time = |who, after_keys| who == player && keys >= after_keys && tab.is_in_a_match();
        let quitting = self.story.quitting.filter(|&(who, _, after)| is_time(who, after) && self.results.is_empty());
        // The old tab may have come back while the new one had no link.
        let is_displaced = matches!(tab.client.view(now).screen, Screen::Failed(_));
        if is_displaced || self.story.second_tab.take_if(|&mut (who, after)| is_time(who, after)).is_some() {
            let second = Tab::new(Intent::Resume, tab.kept.token.clone(), now);
            // If the old tab gets back in, keys from the new one may have taken the place of its own.
            tab.may_go_back = true;
            self.players[player].0 = self.tabs.len();
            self.count("second tabs");
            return self.open_tab(second);
        } else if let Some(mut reloaded) = tab.reloaded(now).filter(|_| self.story.reloading == Some(player)) {
            self.story.reloading = None;
            // What was on screen before the reload must be there again after it.
            reloaded.shown = std::mem::take(&mut tab.shown);
            *tab = reloaded;
            self.count("reloads");
        } else if let Some((_, action, _)) = quitting.filter(|&(_, action, _)| tab.take_offer(action, now)) {
            self.count(if action == Action::Leave { "leavings" } else { "resignations" });
        } else if self.dealt.len() < self.story.matches && tab.take_offer(Action::Rematch, now) {
            self.count("rematch offers");
        } else if let Some(is_answered) = tab.press(Dir::ALL[self.chance.random_range(0..4)], now) {
            self.players[player].1 += 1;
            if player == 0 {
                self.count(if is_answered { "keys" } else { "late keys" });
            }
        }
        self.attend(index, None)
    }

    fn pass_on(&mut self, link: usize, frame: Option<String>) {
        let Some(text) = frame else {
            self.server.iter_mut().for_each(|server| server.hang_up(link));
            return self.carry(link, Signal::ClientSeesEnd);
        };
        match announcement(&text) {
            Some(ServerMessage::Match(info)) => {
                self.links[link].announced = Some(info.id);
                self.dealt.extend(Some(info.id).filter(|id| !self.dealt.contains(id)));
            }
            Some(ServerMessage::Over(over)) => self.results.push((self.links[link].announced.unwrap(), over)),
            _ => {}
        }
        self.transmit(link, text, Signal::ToClient);
    }

    fn signal(&mut self, link: usize, signal: Signal) -> Result<(), String> {
        let is_message = matches!(signal, Signal::ToServer(_) | Signal::ToClient(_));
        let passes = self.links[link].alive && (!is_message || self.try_luck(link));
        let (index, now) = (self.links[link].tab, self.now);
        let tab = &mut self.tabs[index];
        let is_current = tab.link == Some(link);
        match (signal, &mut self.server) {
            (Signal::Opens, Some(server)) if is_current && passes => {
                server.accept(link);
                tab.client.opened();
            }
            (Signal::Opens | Signal::ClientSeesEnd, _) if is_current => {
                tab.link = None;
                tab.client.closed("cut", now);
            }
            (Signal::ToClient(text), _) if text.contains("out_of_sequence") => {
                return Err("the server lacks an input".to_owned());
            }
            (Signal::ToClient(text), _) if is_current && passes => {
                tab.client.received(&text, now);
                if text.starts_with(r#"{"type":"state""#) {
                    tab.thaw();
                }
                return self.attend(index, Some(&text));
            }
            (Signal::ToServer(text), Some(server)) if passes => server.receive(link, &text),
            (Signal::ServerSeesEnd, Some(server)) => server.hang_up(link),
            _ => {}
        }
        self.attend(index, None)
    }

    /// Lets a fault strike as a message arrives. Returns whether the message still does.
    fn try_luck(&mut self, link: usize) -> bool {
        let number = self.count("messages") - 1;
        let by_chance = self.chance.random_bool(self.conditions.cut).then(|| self.chance.random());
        let by_plan = self.conditions.cut_at.filter(|&(at, _)| at == number).map(|(_, is_delivered)| is_delivered);
        if let Some(is_delivered) = by_plan.or(by_chance) {
            self.count("cuts");
            self.cut(link);
            return is_delivered;
        }
        if self.chance.random_bool(self.conditions.silence) {
            self.count("silences");
            let length = self.chance.random_range(500..20_000);
            self.links[link].busy_until = self.links[link].busy_until.map(|at| at.max(self.now + length));
            if length > SILENCE_LIMIT {
                self.after((SILENCE_LIMIT, SILENCE_LIMIT), Happening::OnLink(link, Signal::ServerSeesEnd));
            }
        } else if self.chance.random_bool(self.conditions.crash) {
            self.crash();
        }
        true
    }

    /// Performs a client's effects. A move that answers a message, and not a key, is one sent again.
    fn attend(&mut self, index: usize, answering: Option<&str>) -> Result<(), String> {
        let is_new_match = match answering.and_then(announcement) {
            Some(ServerMessage::Match(info)) => self.told_of.insert(index, info.id) != Some(info.id),
            _ => false,
        };
        self.tabs[index].look(is_new_match, self.now)?;
        while let Some(effect) = self.tabs[index].client.next_effect() {
            match (effect, self.tabs[index].link) {
                (Effect::Connect, _) => {
                    self.tabs[index].link = Some(self.links.len());
                    self.after(self.conditions.delay, Happening::OnLink(self.links.len(), Signal::Opens));
                    self.links.push(Link { tab: index, alive: true, busy_until: [0; 2], announced: None });
                }
                (Effect::Send(text), _)
                    if answering.is_some() && !self.conditions.resending && text.contains(r#""move""#) => {}
                (Effect::Send(text), _) if text.contains(r#""move""#) && self.tabs[index].is_frozen(self.now) => {
                    return Err("a key was played on a frozen board".to_owned());
                }
                (Effect::Send(text), Some(link)) => self.transmit(link, text, Signal::ToServer),
                (Effect::Disconnect, Some(link)) => {
                    self.tabs[index].link = None;
                    self.carry(link, Signal::ServerSeesEnd);
                }
                (Effect::Keep(note), _) => self.tabs[index].keep(note),
                _ => {}
            }
        }
        Ok(())
    }

    fn transmit(&mut self, link: usize, text: String, signal: fn(String) -> Signal) {
        let is_repeatable = text.contains(r#""move""#) || text.contains(r#""state""#);
        if is_repeatable && self.chance.random_bool(self.conditions.duplicate) {
            self.carry(link, signal(text.clone()));
        }
        self.carry(link, signal(text));
    }

    fn carry(&mut self, link: usize, signal: Signal) {
        let earliest = self.now + self.chance.random_range(self.conditions.delay.0..=self.conditions.delay.1);
        let is_to_server = matches!(signal, Signal::ToServer(_) | Signal::ServerSeesEnd);
        let busy_until = &mut self.links[link].busy_until[usize::from(is_to_server)];
        *busy_until = earliest.max(*busy_until);
        let wait = *busy_until - self.now;
        self.after((wait, wait), Happening::OnLink(link, signal));
    }

    /// Each end hears of it soon, or only through its heartbeat.
    fn cut(&mut self, link: usize) {
        if !std::mem::take(&mut self.links[link].alive) {
            return;
        }
        if self.chance.random_bool(0.85) {
            self.after((1, 300), Happening::OnLink(link, Signal::ClientSeesEnd));
        }
        let noticed = if self.chance.random() { (1, 300) } else { (SILENCE_LIMIT, SILENCE_LIMIT) };
        self.after(noticed, Happening::OnLink(link, Signal::ServerSeesEnd));
    }

    fn crash(&mut self) {
        self.server = None;
        (0..self.links.len()).for_each(|link| self.cut(link));
        self.count("crashes");
        // A second tab lacks the first one's keys, so it cannot send again what the server loses of them.
        for (index, _) in self.players.into_iter().filter(|&(index, _)| index > 1) {
            self.tabs[index].may_go_back = true;
        }
        // Sometimes for longer than the grace time.
        let down = if self.chance.random_bool(0.05) { (61_000, 90_000) } else { (10, 3000) };
        self.after(down, Happening::Restart);
    }

    fn count(&mut self, what: &'static str) -> u64 {
        *self.tally.entry(what).and_modify(|count| *count += 1).or_insert(1)
    }

    fn after(&mut self, (least, most): Span, happening: Happening) {
        self.scheduled += 1;
        self.agenda.insert((self.now + self.chance.random_range(least..=most), self.scheduled), happening);
    }
}

/// Reads a `match` or an `over`. The rest is not worth the time.
fn announcement(text: &str) -> Option<ServerMessage> {
    let is_wanted = text.starts_with(r#"{"type":"match""#) || text.starts_with(r#"{"type":"over""#);
    is_wanted.then(|| serde_json::from_str(text).unwrap())
}
