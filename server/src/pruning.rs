//! The one operator's command that needs both the rooms and the store.

use crate::room::SavedRoom;
use crate::store::Upkeep;
use race2048_shared::protocol::Opponent;
use std::collections::HashSet;
use std::path::Path;

/// Spares the matches that an open room shows or races. Returns how many were deleted.
pub fn prune(folder: &Path, older_than_days: u32) -> anyhow::Result<usize> {
    let (mut upkeep, mut in_use) = (Upkeep::open(folder)?, HashSet::new());
    for text in upkeep.database.rooms()? {
        let room: SavedRoom = serde_json::from_str(&text)?;
        in_use.extend(room.terms.map(|terms| terms.id));
        if let Some(Opponent::Ghost { ghost, .. }) = room.setup.opponent {
            in_use.insert(ghost);
        }
    }
    upkeep.prune(older_than_days, &in_use)
}
