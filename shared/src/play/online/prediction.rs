//! A player's own board, ahead of the server.

use crate::engine::{Dir, Draw, OPENING_DRAWS, Run, Seed};
use crate::protocol::ClientMessage;
use crate::rules::Rules;
use serde::{Deserialize, Serialize};

/// The lookahead, and far more than a crash of the server can lose.
const KEPT_FOR_A_RELOAD: usize = 100;

/// The last position from the server, with the player's later inputs applied again.
///
/// Inputs and draws are kept for the whole match, because a server that crashed may come back at an earlier `seq`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Prediction {
    inputs: Tail<Dir>,
    /// Item `n` is for effective move `n + 1`.
    draws: Tail<Draw>,
    confirmed: Run,
    run: Run,
}

impl Prediction {
    pub fn new(rules: &Rules) -> Self {
        let blank = Run::blank(rules.size);
        Self { inputs: Tail::at(0), draws: Tail::at(0), confirmed: blank, run: blank }
    }

    /// A copy that is small enough to store after every key.
    pub fn latest(&self) -> Self {
        Self { inputs: self.inputs.latest(), draws: self.draws.latest(), ..*self }
    }

    pub const fn confirmed_seq(&self) -> u32 {
        self.confirmed.seq
    }

    /// False if the server got to `run` by inputs from another window, so that the rest of these no longer fit.
    pub fn leads_to(&self, run: &Run, rules: &Rules) -> bool {
        let mut own = Self { run: self.confirmed, ..self.latest() };
        own.forget_after(run.seq);
        own.advance(rules);
        own.run.seq != run.seq || own.run.board == run.board
    }

    pub const fn run(&self) -> &Run {
        &self.run
    }

    pub const fn has_unapplied(&self) -> bool {
        self.run.seq < self.inputs.end()
    }

    /// Whether a key pressed now could be shown without the server.
    pub fn sees_ahead(&self) -> bool {
        !self.has_unapplied() && self.draws.get(self.run.moves).is_some()
    }

    /// The one path for confirmation, correction, reconnection and restart.
    pub fn rebase(&mut self, confirmed: Run, draws: &[Draw], rules: &Rules) {
        self.inputs.merge(confirmed.seq, &[]);
        self.draws.merge(confirmed.moves, draws);
        (self.confirmed, self.run) = (confirmed, confirmed);
        self.advance(rules);
    }

    pub const fn last_seq(&self) -> u32 {
        self.inputs.end()
    }

    pub fn forget_after(&mut self, seq: u32) {
        self.inputs.items.truncate(seq.saturating_sub(self.inputs.start) as usize);
    }

    /// Takes a key, and returns the message for it.
    pub fn press(&mut self, dir: Dir, rules: &Rules) -> ClientMessage {
        self.inputs.items.push(dir);
        self.advance(rules);
        ClientMessage::Move { seq: self.inputs.end(), dir }
    }

    /// The messages for every input after `seq`.
    pub fn after(&self, seq: u32) -> impl Iterator<Item = ClientMessage> {
        (seq..self.inputs.end())
            .filter_map(|index| Some(ClientMessage::Move { seq: index + 1, dir: self.inputs.get(index)? }))
    }

    /// Whether every draw that the server sent comes from `seed`.
    pub fn draws_match(&self, seed: &Seed) -> bool {
        let mut genuine = seed.draws();
        genuine.seek(self.draws.start.saturating_add(OPENING_DRAWS));
        self.draws.items.iter().all(|&sent| sent == genuine.take())
    }

    fn advance(&mut self, rules: &Rules) {
        while let Some(dir) = self.inputs.get(self.run.seq) {
            let draw = self.draws.get(self.run.moves);
            let mut next = self.run;
            let effective = next.play(dir, || draw.unwrap_or(Draw(0))).is_some();
            if effective && draw.is_none() || rules.is_target(self.run.board.largest()) {
                break;
            }
            self.run = next;
        }
    }
}

/// The known end of a sequence: a client that joins in mid-match lacks the beginning.
#[derive(Debug, Serialize, Deserialize)]
struct Tail<T> {
    start: u32,
    items: Vec<T>,
}

impl<T: Copy> Tail<T> {
    const fn at(start: u32) -> Self {
        Self { start, items: Vec::new() }
    }

    fn latest(&self) -> Self {
        let older = self.items.len().saturating_sub(KEPT_FOR_A_RELOAD);
        Self { start: self.start.saturating_add(older as u32), items: self.items[older..].to_vec() }
    }

    const fn end(&self) -> u32 {
        self.start.saturating_add(self.items.len() as u32)
    }

    fn get(&self, index: u32) -> Option<T> {
        self.items.get(index.checked_sub(self.start)? as usize).copied()
    }

    /// Adds `items`, which begin at `from`. What is held is dropped if it does not join up with them.
    fn merge(&mut self, from: u32, items: &[T]) {
        if !(self.start..=self.end()).contains(&from) {
            *self = Self::at(from);
        }
        self.items.extend(items.iter().skip((self.end() - from) as usize));
    }
}
