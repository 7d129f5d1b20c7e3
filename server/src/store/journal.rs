//! The moves of live matches. A sweep appends one row of new moves, so its cost hardly grows with their number.
//!
//! It also writes a few matches out whole, each in its turn, and drops the rows that no live match needs any more.
//! Doing that for all of them at once would hold up the players on a busy core.

use super::database::decode;
use crate::host::room_host::RoomHost;
use crate::room::Stretch;
use race2048_shared::protocol::MatchId;
use race2048_shared::record::Progress;
use rusqlite::Connection;
use std::collections::HashMap;
use std::sync::Arc;

/// A match is written whole once in this many sweeps. More would write less, and leave more to read at a restart.
const TURNS: u8 = 64;

type Entries = Vec<([u8; 16], Progress)>;

pub struct Journal {
    live: HashMap<MatchId, Followed>,
    unwritten: Vec<Row>,
    next_row: i64,
    /// No live match needs a row before this one.
    first_needed: i64,
    turn: u8,
}

struct Followed {
    host: Arc<RoomHost>,
    /// The match can be rebuilt from this row onward.
    first_row: i64,
}

struct Row {
    number: i64,
    stretch: Stretch,
    entries: Entries,
}

impl Journal {
    pub fn open(connection: &Connection) -> rusqlite::Result<Self> {
        let next_row =
            connection.query_one("SELECT coalesce(max(number), 0) + 1 FROM journal", [], |row| row.get(0))?;
        Ok(Self { live: HashMap::new(), unwritten: Vec::new(), next_row, first_needed: 0, turn: 0 })
    }

    pub fn live_matches(&self) -> usize {
        self.live.len()
    }

    /// Follows a match that came back from the disk, and so may need any row there until its turn comes.
    pub fn resume(&mut self, id: MatchId, host: Arc<RoomHost>) {
        self.live.insert(id, Followed { host, first_row: 0 });
    }

    /// Takes the match's new moves now, and in every sweep from here on.
    pub fn follow(&mut self, id: MatchId, host: &Arc<RoomHost>) {
        self.live.entry(id).or_insert_with(|| Followed { host: host.clone(), first_row: self.next_row });
        self.add_row(Stretch::New, host.take_progress(Stretch::New).map(|news| (id.0, news)).into_iter().collect());
    }

    pub fn forget(&mut self, id: MatchId) {
        self.live.remove(&id);
    }

    pub fn sweep(&mut self) {
        self.turn = (self.turn + 1) % TURNS;
        let (mut whole, mut news) = (Entries::new(), Entries::with_capacity(self.live.len()));
        self.first_needed = self.next_row;
        for (id, Followed { host, first_row }) in &mut self.live {
            // Ids are random, so the turns are evenly shared.
            if id.0[0] % TURNS != self.turn {
                news.extend(host.take_progress(Stretch::New).map(|progress| (id.0, progress)));
            } else if let Some(progress) = host.take_progress(Stretch::Whole) {
                // Not otherwise: a match that has just ended needs its rows until its result is stored.
                whole.push((id.0, progress));
                *first_row = self.next_row;
            }
            self.first_needed = self.first_needed.min(*first_row);
        }
        self.add_row(Stretch::Whole, whole);
        self.add_row(Stretch::New, news);
    }

    fn add_row(&mut self, stretch: Stretch, entries: Entries) {
        if !entries.is_empty() {
            self.unwritten.push(Row { number: self.next_row, stretch, entries });
            self.next_row += 1;
        }
    }

    pub const fn is_written(&self) -> bool {
        self.unwritten.is_empty()
    }

    /// It must share its transaction with the result or the closing of every match that was forgotten.
    pub fn write(&self, connection: &Connection) -> anyhow::Result<()> {
        // First, so that the new rows can have these pages.
        connection.prepare_cached("DELETE FROM journal WHERE number < ?")?.execute([self.first_needed])?;
        for Row { number, stretch, entries } in &self.unwritten {
            let row = (number, postcard::to_stdvec(entries)?, *stretch == Stretch::Whole);
            connection.prepare_cached("INSERT OR REPLACE INTO journal VALUES (?, ?, ?)")?.execute(row)?;
        }
        Ok(())
    }

    pub fn note_committed(&mut self) {
        self.unwritten.clear();
    }
}

/// What the journal says of each match. Of one that has finished, it may have only a part.
pub fn load(connection: &Connection) -> anyhow::Result<HashMap<MatchId, Progress>> {
    let mut all = HashMap::<_, Progress>::new();
    let mut statement = connection.prepare("SELECT batch, is_whole FROM journal ORDER BY number")?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let is_whole: bool = row.get(1)?;
        for (id, progress) in decode::<Entries>(row.get_ref(0)?.as_blob()?)? {
            let known = all.entry(MatchId(id)).or_default();
            if is_whole { *known = progress } else { known.extend(progress) }
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::super::{FolderLock, database};
    use super::*;
    use crate::host::stand_in;
    use crate::ops::chance;
    use crate::room::{Event, MatchTerms, Record, Room, SavedRoom, Setup};
    use crate::{Config, Server};
    use race2048_shared::engine::{Dir, Seed};
    use race2048_shared::rules::{Level, Referee, Seat};

    /// A match that came back from the disk after one move, so that the server's own store does not follow it.
    fn restored(server: &Server, id: MatchId, is_resumed: bool) -> (Arc<RoomHost>, Progress) {
        let (services, player) = (&server.lobby.services, stand_in::bot_player(Level::try_from(1).unwrap()));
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
            }),
        };
        let mut room = Room::restore(saved, &record, services.config.wait_limits(), Box::new(chance::deal), 0).unwrap();
        for seat in Seat::BOTH.into_iter().filter(|_| is_resumed) {
            room.handle(Event::Connected(seat, player.clone()), 0);
        }
        (RoomHost::new(room, vec![], services.clone()), record.progress)
    }

    #[tokio::test]
    async fn old_rows_go_and_every_live_match_stays_whole() {
        let [data, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let config = Config::from_flags(&["--data", elsewhere.path().to_str().unwrap()]).unwrap();
        let server = Server::start(crate::bind(([127, 0, 0, 1], 0).into()).unwrap(), config).unwrap();
        let connection = database::open(data.path(), &FolderLock::take(data.path()).unwrap()).unwrap();
        let mut journal = Journal::open(&connection).unwrap();
        let (early, late, paused, ending, finished) = [1, TURNS - 1, 20, 30, 40].map(|byte| MatchId([byte; 16])).into();
        let mut hosts = HashMap::new();
        for id in [early, late, paused, ending, finished] {
            let (host, progress) = restored(&server, id, id != paused);
            journal.add_row(Stretch::New, vec![(id.0, progress)]);
            journal.resume(id, host.clone());
            hosts.insert(id, host);
        }
        journal.forget(finished);
        hosts[&ending].act_for_stand_in(ending, Event::Resign(Seat::First));

        for seq in 1..=3 * u32::from(TURNS) {
            for id in [early, late] {
                hosts[&id]
                    .act_for_stand_in(id, Event::Move { seat: Seat::First, seq, dir: Dir::ALL[seq as usize % 4] });
            }
            journal.sweep();
            // As after a commit that failed, some sweeps are written together with the next.
            if seq % 5 == 0 {
                continue;
            }
            journal.write(&connection).unwrap();
            journal.note_committed();
            let stored = load(&connection).unwrap();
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
        let stored = load(&connection).unwrap();
        assert!(stored[&late].moves[0].len() > 150 && !stored.contains_key(&finished));
        let rows: u8 = connection.query_one("SELECT count(*) FROM journal", [], |row| row.get(0)).unwrap();
        assert!(rows < TURNS + 4, "{rows} rows");
    }
}
