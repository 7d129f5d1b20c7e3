//! What is written together.

use super::{Database, FinishedMatch, JournalRow, NewRating, Review, Settle, journal, matches, players, reviews};
use race2048_shared::protocol::{Consequences, MatchId, Name, Opponent, PlayerId, RoomCode};
use race2048_shared::record::Progress;
use race2048_shared::rules::Seat;
use rusqlite::{Transaction, TransactionBehavior};
use std::collections::HashMap;

#[derive(Debug, Default)]
pub struct Batch {
    /// In order: each open room as text, or `None` once it has closed.
    pub rooms: Vec<(RoomCode, Option<String>)>,
    pub results: Vec<NewResult>,
    pub names: HashMap<PlayerId, Name>,
    pub review: Option<Review>,
    pub journal: Vec<JournalRow>,
    /// In order: more of a long match's opening, or `None` once it has ended.
    pub openings: Vec<(MatchId, Option<Progress>)>,
    /// The journal's rows before this one are deleted.
    pub first_needed_row: i64,
}

/// A match that has just ended, with what only its room could know.
#[derive(Clone, Debug)]
pub struct NewResult {
    pub finished: FinishedMatch,
    pub rated: bool,
    /// The queue made it.
    pub paired: bool,
    pub copier: Option<Seat>,
    pub opponent: Option<Opponent>,
}

/// All that follows from a result.
#[derive(Clone, Debug, Default)]
pub struct Settlement {
    pub consequences: Consequences,
    /// `None` for a rating that stays as it is.
    pub new_ratings: [Option<NewRating>; 2],
    /// Whose time is their new best.
    pub best_time_of: Option<Seat>,
    pub needs_review: bool,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.rooms.is_empty()
            && self.results.is_empty()
            && self.names.is_empty()
            && self.review.is_none()
            && self.journal.is_empty()
            && self.openings.is_empty()
    }
}

impl Database {
    /// Every open room, as it was given.
    pub fn rooms(&self) -> anyhow::Result<Vec<String>> {
        Ok(self
            .0
            .prepare("SELECT room FROM rooms ORDER BY code")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// Nothing is stored until the transaction is committed.
    pub(super) fn write(&self, batch: &Batch, settle: Settle) -> anyhow::Result<(Transaction<'_>, Vec<Settlement>)> {
        let transaction = Transaction::new_unchecked(&self.0, TransactionBehavior::Immediate)?;
        for (code, room) in &batch.rooms {
            match room {
                Some(room) => transaction
                    .prepare_cached("INSERT INTO rooms VALUES (?1, ?2) ON CONFLICT DO UPDATE SET room = ?2")?
                    .execute((code.to_string(), room))?,
                None => transaction.prepare_cached("DELETE FROM rooms WHERE code = ?")?.execute([code.to_string()])?,
            };
        }
        let mut settlements = Vec::new();
        for result in &batch.results {
            // A room names its result in every save until it has heard back, and two files may hold one replay.
            if let Some((_, consequences)) = self.finished(result.finished.id)? {
                settlements.push(Settlement { consequences, ..Settlement::default() });
                continue;
            }
            let settlement = settle(self, result)?;
            let number = matches::insert(&transaction, &result.finished, &settlement)?;
            if let Some(Opponent::Ghost { ghost, seat }) = result.opponent {
                matches::link_ghost(&transaction, number, ghost, seat)?;
            }
            settlements.push(settlement);
        }
        for (player, name) in &batch.names {
            players::rename(&transaction, *player, name)?;
        }
        batch.review.iter().try_for_each(|review| reviews::put(&transaction, review))?;
        journal::write(&transaction, &batch.journal, batch.first_needed_row)?;
        for (id, more) in &batch.openings {
            journal::write_opening(&transaction, *id, more.as_ref())?;
        }
        Ok((transaction, settlements))
    }
}
