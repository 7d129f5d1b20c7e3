//! What the records say of one player.

use super::strength::Strength;
use crate::store::Database;
use race2048_shared::protocol::{History, PlayerId, Rating};
use race2048_shared::rules::{MOST_MEETINGS_A_DAY, Preset};

const DAY_S: u64 = 86_400;
const HISTORY_PAGE: usize = 50;

/// Someone who asks for a rated match.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub rating: Rating,
    pub frequent_opponents: Vec<PlayerId>,
    pub review_pending: bool,
}

impl Entrant {
    pub fn read(database: &Database, id: PlayerId, preset: Preset) -> anyhow::Result<Self> {
        Ok(Self {
            rating: strength(database, id, preset)?.shown(),
            frequent_opponents: frequent_opponents(database, id)?,
            review_pending: database.is_suspect(id)?,
        })
    }
}

pub(super) fn strength(database: &Database, id: PlayerId, preset: Preset) -> anyhow::Result<Strength> {
    Ok(database.rating(id, preset)?.unwrap_or_default().into())
}

/// Those with whom another match today would be unrated.
pub(super) fn frequent_opponents(database: &Database, id: PlayerId) -> anyhow::Result<Vec<PlayerId>> {
    let today = database.past_matches(id, i64::MAX, |past| past.age_s < DAY_S)?;
    let mut opponents: Vec<_> = today.iter().filter_map(|(_, past)| past.rating.and(Some(past.opponent.id))).collect();
    opponents.sort_unstable_by_key(|opponent| opponent.0);
    let meetings = opponents.chunk_by(PartialEq::eq);
    Ok(meetings.filter(|meetings| meetings.len() >= MOST_MEETINGS_A_DAY).map(|meetings| meetings[0]).collect())
}

pub fn history(database: &Database, id: PlayerId, before: Option<i64>) -> anyhow::Result<History> {
    let mut ratings = Vec::new();
    for preset in Preset::ALL {
        ratings.extend(database.rating(id, preset)?.map(|stored| (preset, Strength::from(stored).shown())));
    }
    let mut places = 0..=HISTORY_PAGE;
    let page = database.past_matches(id, before.unwrap_or(i64::MAX), |_| places.next().is_some())?;
    Ok(History {
        player: database.player(id)?,
        ratings,
        review_pending: database.is_suspect(id)?,
        bests: database.best_times(id)?,
        next: (page.len() > HISTORY_PAGE).then(|| page[HISTORY_PAGE - 1].0),
        matches: page.into_iter().take(HISTORY_PAGE).map(|(_, past)| past).collect(),
    })
}
