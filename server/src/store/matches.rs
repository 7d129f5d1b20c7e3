//! Finished matches, and their players.

use super::database::{Damage, decode};
use super::{Database, NewRating, columns, history, players, ratings, reviews};
use crate::room::{Consequences, MatchTerms, Record};
use anyhow::Context;
use race2048_shared::engine::Seed;
use race2048_shared::protocol::MatchId;
use race2048_shared::record::{Progress, Replay, pack, unpack};
use race2048_shared::rules::{Preset, Rules, Seat};
use rusqlite::Connection;
use sha2::{Digest, Sha256};

#[derive(Clone, Debug)]
pub struct Finished {
    pub terms: MatchTerms,
    pub rules: Rules,
    pub known_seed: bool,
    pub preset: Option<Preset>,
    pub record: Record,
}

/// All that follows from a result.
#[derive(Clone, Debug, Default)]
pub struct Settlement {
    pub consequences: Consequences,
    /// `None` for a rating that stays as it is.
    pub new_ratings: [Option<NewRating>; 2],
    /// Whose time may stand as their best.
    pub timed: Option<Seat>,
    pub needs_review: bool,
}

impl Finished {
    pub fn replay(&self) -> anyhow::Result<Replay> {
        let Self { terms, rules, known_seed, record, .. } = self;
        let restored = record.progress.restore(*rules, terms.seed, record.outcome).zip(record.outcome);
        let (referee, outcome) = restored.ok_or_else(|| Damage("a stored match has impossible moves".to_owned()))?;
        Ok(Replay::new(terms.id, &terms.players, &referee, outcome, *known_seed))
    }

    /// A replay from elsewhere is checked, and sets no rating or best time.
    /// Its id comes from its contents, because two files may claim the same one.
    pub fn imported(replay: &Replay) -> anyhow::Result<Self> {
        let moves = replay.trails()?.map(|trail| trail.moves);
        let progress =
            Progress { elapsed_ms: replay.elapsed_ms, seqs: moves.each_ref().map(|moves| moves.len() as u32), moves };
        let players = replay.players.each_ref().map(|performance| performance.player.clone());
        let id = MatchId(Sha256::digest(replay.encode())[..16].try_into()?);
        Ok(Self {
            terms: MatchTerms { id, seed: replay.seed, players, rated: false, paired: false },
            rules: replay.rules,
            known_seed: true,
            preset: None,
            record: Record { progress, outcome: Some(replay.outcome()), ..Record::default() },
        })
    }
}

/// How many matches have ever been stored.
pub fn stored(connection: &Connection) -> rusqlite::Result<i64> {
    connection.prepare_cached("SELECT coalesce(max(seq), 0) FROM sqlite_sequence")?.query_one([], |row| row.get(0))
}

/// Does nothing if the match is already stored.
pub fn insert(connection: &Connection, finished: &Finished, settlement: &Settlement) -> anyhow::Result<()> {
    let Consequences { ratings: changes, caveats } = &settlement.consequences;
    let Finished { terms, rules, known_seed, preset, record } = finished;
    let outcome = record.outcome.context("only a finished match is stored")?;
    let inserted = connection
        .prepare_cached(
            "INSERT OR IGNORE INTO matches (id, rules, seed, known_seed, preset, winner, reason, elapsed_ms, caveats)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, '[]'))",
        )?
        .execute((
            terms.id.0,
            serde_json::to_string(rules)?,
            terms.seed.0,
            known_seed,
            preset.map(|preset| preset.to_string()),
            outcome.winner.map(u8::from),
            outcome.reason.to_string(),
            outcome.elapsed_ms as u32,
            serde_json::to_string(caveats)?,
        ))?;
    if inserted == 0 {
        return Ok(());
    }
    let number = connection.last_insert_rowid();
    let [first, second] = terms.players.each_ref().map(|player| players::register(connection, player));
    let [(first, first_name), (second, second_name)] = [first?, second?];
    let (players, names) = ([first, second], [first_name, second_name]);
    for seat in Seat::BOTH {
        let (player, change) = (&terms.players[seat], changes.map(|changes| changes[seat]));
        connection.prepare_cached("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute((
            number * 2 + seat as i64,
            players[seat],
            names[seat].as_str(),
            player.bot,
            player.ghost,
            change.map(|change| change.before),
            change.map(|change| change.after),
            record.progress.seqs[seat],
            postcard::to_stdvec(&pack(&record.progress.moves[seat]))?,
        ))?;
        if let Some((preset, new)) = preset.zip(settlement.new_ratings[seat]) {
            ratings::put(connection, players[seat], preset, new)?;
        }
    }
    if let Some(seat) = settlement.timed {
        history::note_time(connection, players[seat], rules, outcome.elapsed_ms, number)?;
    }
    if settlement.needs_review {
        reviews::request(connection, number)?;
    }
    Ok(())
}

impl Database {
    pub fn finished(&self, id: MatchId) -> anyhow::Result<Option<Finished>> {
        find(&self.0, id)
    }
}

pub fn find(connection: &Connection, id: MatchId) -> anyhow::Result<Option<Finished>> {
    let mut statement = connection.prepare_cached(
        "SELECT matches.*, seats.*, players.id AS player_id FROM matches
         JOIN seats ON seats.number IN (matches.number * 2, matches.number * 2 + 1)
         JOIN players ON players.number = player
         WHERE matches.id = ? ORDER BY seats.number",
    )?;
    let mut rows = statement.query([id.0])?;
    let seat = |row: &rusqlite::Row<'_>| {
        let moves = unpack(&decode::<Vec<u32>>(row.get_ref("moves")?.as_blob()?)?);
        anyhow::Ok((columns::player(row)?, columns::rating_change(row)?, row.get("seq")?, moves))
    };
    let Some(first) = rows.next()?.map(seat).transpose()? else { return Ok(None) };
    let row = rows.next()?.ok_or_else(|| Damage("a stored match lacks a player".to_owned()))?;
    let (second, outcome) = (seat(row)?, columns::outcome(row)?);
    let ratings = first.1.zip(second.1).map(Into::into);
    let caveats = serde_json::from_str(row.get_ref("caveats")?.as_str_or_null()?.unwrap_or("[]"))?;
    let progress = Progress { elapsed_ms: outcome.elapsed_ms, seqs: [first.2, second.2], moves: [first.3, second.3] };
    Ok(Some(Finished {
        terms: MatchTerms {
            id,
            seed: Seed(row.get("seed")?),
            players: [first.0, second.0],
            rated: ratings.is_some(),
            paired: false,
        },
        rules: columns::rules(row)?,
        known_seed: row.get("known_seed")?,
        preset: row.get_ref("preset")?.as_str_or_null()?.map(str::parse).transpose()?,
        record: Record {
            progress,
            outcome: Some(outcome),
            copier: None,
            consequences: Consequences { ratings, caveats },
        },
    }))
}
