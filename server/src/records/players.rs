//! What the records say of one player.

use super::strength::Strength;
use crate::store::Database;
use race2048_shared::protocol::{History, PlayerId, Rating};
use race2048_shared::rules::{MOST_MEETINGS_A_DAY, Preset};

const DAY_S: u32 = 86_400;
/// More than anyone can play in a day. It bounds what one player can make each of their results cost.
const MOST_MEETINGS_COUNTED: u32 = 1000;
const HISTORY_PAGE: usize = 50;
const DOWNLOAD_PAGE: usize = 1000;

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
    let mut opponents = database.rated_opponents(id, MOST_MEETINGS_COUNTED, DAY_S)?;
    opponents.sort_unstable_by_key(|opponent| opponent.0);
    let meetings = opponents.chunk_by(PartialEq::eq);
    Ok(meetings.filter(|meetings| meetings.len() >= MOST_MEETINGS_A_DAY).map(|meetings| meetings[0]).collect())
}

pub fn history(database: &Database, id: PlayerId, before: Option<i64>) -> anyhow::Result<History> {
    page_of_history(database, id, before, HISTORY_PAGE)
}

/// A longer page of the history. The first has all else that is stored about the player too.
pub fn personal_data(database: &Database, id: PlayerId, before: Option<i64>) -> anyhow::Result<serde_json::Value> {
    let mut page = serde_json::to_value(page_of_history(database, id, before, DOWNLOAD_PAGE)?)?;
    if before.is_none() {
        let standing = database.standing(id)?;
        page["past_names"] = serde_json::to_value(database.past_names(id)?)?;
        (page["banned"], page["name_imposed"]) = (standing.is_banned.into(), standing.is_name_imposed.into());
        page["flagged_matches"] = database.flagged_games(id)?.iter().map(|(id, _)| id.to_string()).collect();
    }
    Ok(page)
}

fn page_of_history(database: &Database, id: PlayerId, before: Option<i64>, length: usize) -> anyhow::Result<History> {
    let mut ratings = Vec::new();
    for preset in Preset::ALL {
        ratings.extend(database.rating(id, preset)?.map(|stored| (preset, Strength::from(stored).shown())));
    }
    let page = database.past_matches(id, before.unwrap_or(i64::MAX), length as u32 + 1)?;
    Ok(History {
        player: database.player(id)?,
        ratings,
        review_pending: database.is_suspect(id)?,
        bests: database.best_times(id)?,
        next: (page.len() > length).then(|| page[length - 1].0),
        matches: page.into_iter().take(length).map(|(_, past)| past).collect(),
    })
}
