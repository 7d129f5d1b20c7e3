//! Collecting the moves of live matches. A sweep makes one row of all that is new.
//!
//! It also takes a few matches whole, each in its turn, so that the rows that no live match needs any more can go.
//! Doing that for all of them at once would hold up the players on a busy core. The early moves of a long match are
//! set aside as its opening, and not written again.

use super::RoomHost;
use crate::room::Stretch;
use crate::store::{Batch, Database, JournalRow};
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Progress;
use std::collections::HashMap;
use std::sync::Arc;

/// A match is written whole once in this many sweeps. More would write less, and leave more to read at a restart.
const TURNS: u8 = 64;
/// So many moves are worth a row of their own.
const LEAST_SET_ASIDE: usize = 1000;

pub struct Journal {
    /// Each match's host, and the row from which it can be rebuilt.
    live: HashMap<MatchId, (Arc<RoomHost>, i64)>,
    /// How many of each seat's moves are in the opening, for the matches that have one.
    openings: HashMap<MatchId, [u32; 2]>,
    next_row: i64,
    turn: u8,
}

impl Journal {
    pub fn open(database: &Database) -> anyhow::Result<Self> {
        let lengths = |(id, opening): (_, Progress)| (id, opening.moves.map(|moves| moves.len() as u32));
        let openings = database.openings()?.into_iter().map(lengths).collect();
        Ok(Self { live: HashMap::new(), openings, next_row: database.next_journal_row()?, turn: 0 })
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
        self.add_row(false, Vec::from_iter(host.take_progress(Stretch::New).map(|news| (id.0, news))), batch);
    }

    /// The match's result, or the closing of its room, must be in `batch`.
    pub fn forget(&mut self, id: MatchId, batch: &mut Batch) {
        self.live.remove(&id);
        batch.openings.extend(self.openings.remove(&id).map(|_| (id, None)));
    }

    pub fn sweep(&mut self, batch: &mut Batch) {
        self.turn = (self.turn + 1) % TURNS;
        let (mut whole, mut news) = (Vec::new(), Vec::with_capacity(self.live.len()));
        batch.first_needed_row = self.next_row;
        for (id, (host, first_row)) in &mut self.live {
            // Ids are random, so the turns are evenly shared.
            if id.0[0] % TURNS != self.turn {
                news.extend(host.take_progress(Stretch::New).map(|progress| (id.0, progress)));
            } else if let Some(mut progress) =
                host.take_progress(Stretch::After(self.openings.get(id).copied().unwrap_or_default()))
            {
                // Not otherwise: a match that has just ended needs its rows until its result is stored.
                if progress.moves.iter().map(Vec::len).sum::<usize>() >= LEAST_SET_ASIDE {
                    for (count, moves) in self.openings.entry(*id).or_default().iter_mut().zip(&progress.moves) {
                        *count += moves.len() as u32;
                    }
                    batch
                        .openings
                        .push((*id, Some(Progress { moves: std::mem::take(&mut progress.moves), ..progress })));
                }
                whole.push((id.0, progress));
                *first_row = self.next_row;
            }
            batch.first_needed_row = batch.first_needed_row.min(*first_row);
        }
        self.add_row(true, whole, batch);
        self.add_row(false, news, batch);
    }

    fn add_row(&mut self, is_whole: bool, matches: Vec<([u8; 16], Progress)>, batch: &mut Batch) {
        if !matches.is_empty() {
            batch.journal.push(JournalRow { number: self.next_row, is_whole, matches });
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
    use crate::store::Store;
    use race2048_shared::engine::{Dir, Seed};
    use race2048_shared::rules::{Level, Referee, Seat};

    /// A match that came back from the disk after one move.
    fn restored(services: &Arc<Services>, id: MatchId, is_resumed: bool) -> (Arc<RoomHost>, Progress) {
        let player = stand_in::bot_player(Level::WEAKEST);
        let (rules, seed) = (serde_json::from_str(r#"{"size":6,"target":65536}"#).unwrap(), Seed::from_text("journal"));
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
        let (mut journal, mut batch) = (store.read_at_start(Journal::open).unwrap(), Batch::default());
        let (early, late, paused, ending, finished) = [1, TURNS - 1, 20, 30, 40].map(|byte| MatchId([byte; 16])).into();
        let mut hosts = HashMap::new();
        for id in [early, late, paused, ending, finished] {
            let (host, progress) = restored(&services, id, id != paused);
            journal.add_row(false, vec![(id.0, progress)], &mut batch);
            journal.resume(id, host.clone());
            hosts.insert(id, host);
        }
        journal.forget(finished, &mut batch);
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
                journal.forget(ending, &mut batch);
            }
            for id in [early, late, paused] {
                let whole = hosts[&id].take_progress(Stretch::After([0, 0])).unwrap();
                assert_eq!((&stored[&id].moves, stored[&id].seqs), (&whole.moves, whole.seqs), "after {seq} moves");
            }
        }
        let stored = store.read_at_start(Database::journal).unwrap();
        assert!(stored[&late].moves[0].len() > 150 && !stored.contains_key(&finished));
        assert!(journal.next_row - first_row < i64::from(TURNS) + 4);
    }

    #[test]
    fn a_long_match_is_written_only_as_it_grows_even_across_a_restart() {
        let store = Store::in_memory().unwrap();
        let (services, _) = Services::new(Config::from_flags(&[]).unwrap(), store.clone(), Chance::system()).unwrap();
        let (id, mut seq) = (MatchId([1; 16]), 0);
        let (host, _) = restored(&services, id, true);
        let mut journal = store.read_at_start(Journal::open).unwrap();
        for (round, inputs) in [1500, 0, 1500, 10, 0].into_iter().enumerate() {
            if round == 3 {
                journal = store.read_at_start(Journal::open).unwrap();
            }
            journal.resume(id, host.clone());
            for _ in 0..inputs {
                seq += 1;
                let dir = [Dir::Left, Dir::Down, Dir::Right, Dir::Up][seq as usize % 4];
                host.act_for_stand_in(id, Event::Move { seat: Seat::First, seq, dir });
            }
            let mut batch = Batch::default();
            (0..TURNS).for_each(|_| journal.sweep(&mut batch));
            let rows = batch.journal.iter().flat_map(|row| &row.matches).map(|(_, progress)| progress);
            let written = rows.chain(batch.openings.iter().filter_map(|(_, more)| more.as_ref()));
            assert!(written.map(|progress| progress.moves[0].len()).sum::<usize>() <= 2 * inputs + 10);
            store.commit(&batch, settle).unwrap();
            let whole = host.take_progress(Stretch::After([0, 0])).unwrap();
            assert!(whole.moves[0].len() > LEAST_SET_ASIDE);
            assert_eq!(store.read_at_start(Database::journal).unwrap()[&id].moves, whole.moves);
        }
        let mut batch = Batch::default();
        journal.forget(id, &mut batch);
        store.commit(&batch, settle).unwrap();
        assert!(store.read_at_start(Database::openings).unwrap().is_empty());
    }
}
