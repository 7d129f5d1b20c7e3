//! Collecting the moves of live matches. A sweep makes one row of all that is new.
//!
//! It also takes a few matches whole, each in its turn, so that the rows that no live match needs any more can go.
//! Doing that for all of them at once would hold up the players on a busy core.

use super::RoomHost;
use crate::room::Stretch;
use crate::store::{Batch, JournalRow};
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Progress;
use std::collections::HashMap;
use std::sync::Arc;

/// A match is written whole once in this many sweeps. More would write less, and leave more to read at a restart.
const TURNS: u8 = 64;

pub struct Journal {
    /// Each match's host, and the row from which it can be rebuilt.
    live: HashMap<MatchId, (Arc<RoomHost>, i64)>,
    next_row: i64,
    turn: u8,
}

impl Journal {
    pub fn new(next_row: i64) -> Self {
        Self { live: HashMap::new(), next_row, turn: 0 }
    }

    pub fn live_matches(&self) -> usize {
        self.live.len()
    }

    /// Follows a match that came back from the disk, and so may need any row there until its turn comes.
    pub fn resume(&mut self, id: MatchId, host: Arc<RoomHost>) {
        self.live.insert(id, (host, 0));
    }

    /// Takes the match's new moves now, and in every sweep from here on.
    pub fn follow(&mut self, id: MatchId, host: &Arc<RoomHost>, batch: &mut Batch) {
        self.live.entry(id).or_insert_with(|| (host.clone(), self.next_row));
        self.add_row(Stretch::New, Vec::from_iter(host.take_progress(Stretch::New).map(|news| (id.0, news))), batch);
    }

    /// The match's result, or the closing of its room, must be in the batch of the next sweep or an earlier one.
    pub fn forget(&mut self, id: MatchId) {
        self.live.remove(&id);
    }

    pub fn sweep(&mut self, batch: &mut Batch) {
        self.turn = (self.turn + 1) % TURNS;
        let (mut whole, mut news) = (Vec::new(), Vec::with_capacity(self.live.len()));
        batch.first_needed_row = self.next_row;
        for (id, (host, first_row)) in &mut self.live {
            // Ids are random, so the turns are evenly shared.
            if id.0[0] % TURNS != self.turn {
                news.extend(host.take_progress(Stretch::New).map(|progress| (id.0, progress)));
            } else if let Some(progress) = host.take_progress(Stretch::Whole) {
                // Not otherwise: a match that has just ended needs its rows until its result is stored.
                whole.push((id.0, progress));
                *first_row = self.next_row;
            }
            batch.first_needed_row = batch.first_needed_row.min(*first_row);
        }
        self.add_row(Stretch::Whole, whole, batch);
        self.add_row(Stretch::New, news, batch);
    }

    fn add_row(&mut self, stretch: Stretch, matches: Vec<([u8; 16], Progress)>, batch: &mut Batch) {
        if !matches.is_empty() {
            batch.journal.push(JournalRow { number: self.next_row, is_whole: stretch == Stretch::Whole, matches });
            self.next_row += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::{Services, stand_in};
    use crate::ops::{Chance, Config};
    use crate::records::settle;
    use crate::room::{Event, MatchTerms, Record, Room, SavedRoom, Setup};
    use crate::store::{Database, Store};
    use race2048_shared::engine::{Dir, Seed};
    use race2048_shared::rules::{Level, Referee, Seat};

    /// A match that came back from the disk after one move.
    fn restored(services: &Arc<Services>, id: MatchId, is_resumed: bool) -> (Arc<RoomHost>, Progress) {
        let player = stand_in::bot_player(Level::WEAKEST);
        let (rules, seed) = (serde_json::from_str(r#"{"size":6}"#).unwrap(), Seed::from_text("journal"));
        let mut referee = Referee::new(rules, seed);
        assert!(referee.input(Seat::Second, Dir::Left, 0));
        let record = Record { progress: Progress::since([0, 0], &referee, 0), ..Record::default() };
        let saved = SavedRoom {
            setup: Setup::new("ABCDEF".parse().unwrap(), rules),
            players: [Some(player.clone()), Some(player.clone())],
            left: [false; 2],
            series: [0; 2],
            terms: Some(MatchTerms {
                id,
                seed,
                players: [player.clone(), player.clone()],
                rated: false,
                paired: false,
                may_be_unseen: [false; 2],
            }),
        };
        let mut room = Room::restore(saved, &record, (&services.config).into(), services.dealer(), 0).unwrap();
        for seat in Seat::BOTH.into_iter().filter(|_| is_resumed) {
            room.handle(Event::Connected(seat, player.clone()), 0);
        }
        (RoomHost::new(room, vec![], services.clone()), record.progress)
    }

    #[test]
    fn old_rows_go_and_every_live_match_stays_whole() {
        let store = Store::in_memory().unwrap();
        let (services, _) = Services::new(Config::from_flags(&[]).unwrap(), store.clone(), Chance::system()).unwrap();
        let (mut journal, mut batch) = (Journal::new(1), Batch::default());
        let (early, late, paused, ending, finished) = [1, TURNS - 1, 20, 30, 40].map(|byte| MatchId([byte; 16])).into();
        let mut hosts = HashMap::new();
        for id in [early, late, paused, ending, finished] {
            let (host, progress) = restored(&services, id, id != paused);
            journal.add_row(Stretch::New, vec![(id.0, progress)], &mut batch);
            journal.resume(id, host.clone());
            hosts.insert(id, host);
        }
        journal.forget(finished);
        hosts[&ending].act_for_stand_in(ending, Event::Resign(Seat::First));

        let mut first_row = 0;
        for seq in 1..=3 * u32::from(TURNS) {
            for id in [early, late] {
                let dir = Dir::ALL[seq as usize % 4];
                hosts[&id].act_for_stand_in(id, Event::Move { seat: Seat::First, seq, dir });
            }
            journal.sweep(&mut batch);
            // As after a commit that failed, some sweeps are written together with the next.
            if seq % 5 == 0 {
                continue;
            }
            first_row = batch.first_needed_row;
            store.commit(&std::mem::take(&mut batch), settle).unwrap();
            let stored = store.read_at_start(Database::journal).unwrap();
            if seq < 2 * u32::from(TURNS) {
                assert_eq!(stored[&ending].moves[1].len(), 1, "its result is not stored yet");
            } else {
                journal.forget(ending);
            }
            for id in [early, late, paused] {
                let whole = hosts[&id].take_progress(Stretch::Whole).unwrap();
                assert_eq!((&stored[&id].moves, stored[&id].seqs), (&whole.moves, whole.seqs), "after {seq} moves");
            }
        }
        let stored = store.read_at_start(Database::journal).unwrap();
        assert!(stored[&late].moves[0].len() > 150 && !stored.contains_key(&finished));
        assert!(journal.next_row - first_row < i64::from(TURNS) + 4);
    }
}
