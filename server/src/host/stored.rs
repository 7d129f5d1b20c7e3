//! Between rooms and the store's plain data.

use super::Services;
use crate::records;
use crate::room::{Record, Room, SavedRoom};
use crate::store::{Batch, Damage, Database, FinishedMatch, NewResult, Store};
use race2048_shared::protocol::MatchId;
use race2048_shared::record::{Progress, Replay};
use sha2::{Digest, Sha256};
use std::sync::Arc;

/// The room's match, if it has just ended.
pub fn new_result(room: &Room) -> Option<NewResult> {
    let (setup, (terms, referee, outcome)) = (room.setup(), room.ending()?);
    let finished = FinishedMatch {
        id: terms.id,
        seed: terms.seed,
        known_seed: setup.seed.is_some(),
        rules: setup.rules,
        preset: setup.preset,
        players: terms.players.clone(),
        progress: Progress::since([0, 0], referee, outcome.elapsed_ms),
        outcome,
    };
    let copier = referee.copier().filter(|_| room.minds_copying());
    Some(NewResult { finished, rated: terms.rated, paired: terms.paired, copier, opponent: setup.opponent })
}

pub fn restore_rooms(database: &Database, services: &Arc<Services>) -> anyhow::Result<Vec<Room>> {
    let mut live = database.journal()?;
    let restore = |text: &String| {
        let saved: SavedRoom = serde_json::from_str(text).map_err(|_| Damage("a stored room cannot be read".into()))?;
        let id = saved.terms.as_ref().map(|terms| terms.id);
        let record = match id.map(|id| database.finished(id)).transpose()?.flatten() {
            Some((finished, consequences)) => {
                Record { progress: finished.progress, outcome: Some(finished.outcome), consequences }
            }
            None => Record { progress: id.and_then(|id| live.remove(&id)).unwrap_or_default(), ..Record::default() },
        };
        let room = Room::restore(saved, &record, (&services.config).into(), services.dealer(), services.clock.now());
        Ok(room.ok_or_else(|| Damage("a live match has impossible moves".into()))?)
    };
    database.rooms()?.iter().map(restore).collect()
}

/// Stores a replay from elsewhere, which sets no rating or best time, and returns its id here.
/// That comes from its contents, because two files may claim the same one.
pub async fn import(store: Arc<Store>, replay: &Replay) -> anyhow::Result<MatchId> {
    let (id, moves) =
        (MatchId(Sha256::digest(replay.encode())[..16].try_into()?), replay.trails()?.map(|trail| trail.moves));
    let finished = FinishedMatch {
        id,
        seed: replay.seed,
        known_seed: true,
        rules: replay.rules,
        preset: None,
        players: replay.players.each_ref().map(|performance| performance.player.clone()),
        progress: Progress {
            elapsed_ms: replay.elapsed_ms,
            seqs: moves.each_ref().map(|moves| moves.len() as u32),
            moves,
        },
        outcome: replay.outcome(),
    };
    let results = vec![NewResult { finished, rated: false, paired: false, copier: None, opponent: None }];
    tokio::task::spawn_blocking(move || store.commit(&Batch { results, ..Batch::default() }, records::settle))
        .await??;
    Ok(id)
}
