//! The operator's commands, which need both the rooms and the store. Each returns what to tell the operator.

use crate::host::Services;
use crate::lobby::Lobby;
use crate::ops::{Chance, Config};
use crate::room::SavedRoom;
use crate::store::{FolderInUse, Pruning, Refund, Standing, Store, Upkeep};
use anyhow::{Context, ensure};
use race2048_shared::protocol::{Name, Opponent, Player};
use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a running server has to take a forgotten player out of its rooms.
const SERVER_TIME: Duration = Duration::from_secs(20);

pub enum Measure {
    Rename(Name),
    Release,
    Clear,
    Ban,
    Unban,
    Forget,
}

/// `who` is a name, a name with its tag, or an id.
pub fn govern(folder: &Path, who: &str, measure: Measure) -> anyhow::Result<String> {
    let upkeep = Upkeep::open(folder)?;
    let seated = |room: SavedRoom| {
        room.players.into_iter().flatten().chain(room.terms.into_iter().flat_map(|terms| terms.players))
    };
    let in_rooms: Vec<_> = rooms(&upkeep)?.into_iter().flat_map(seated).collect();
    let (player, database) = (upkeep.find(who, in_rooms.clone())?, &upkeep.database);
    let Standing { name: present, is_forgotten, .. } = database.standing(player.id)?;
    let is_typed = |name: &Name| name.as_str().eq_ignore_ascii_case(who.trim());
    let is_shown = in_rooms.iter().any(|seated| seated.id == player.id && is_typed(&seated.name));
    // Someone else may go by it now, and neither a refund nor an erasure can be undone.
    if let (Some(present), Measure::Ban | Measure::Forget) = (present, &measure) {
        ensure!(
            !is_typed(&player.name) || is_typed(&present) || is_shown,
            "{} is a past name of {present}. If you mean them, give their id: {}",
            player.name,
            player.id
        );
    }
    let who = format!("{} ({})", player.name, player.id);
    ensure!(!is_forgotten || !matches!(measure, Measure::Rename(_) | Measure::Release), "{who} has been forgotten");
    Ok(match measure {
        Measure::Rename(name) => {
            database.impose_name(&player, &name)?;
            format!("{who} is now {name}, until you release them")
        }
        Measure::Release => {
            ensure!(database.release_name(&player)?, "{who} has not been renamed");
            format!("{who} may choose a name again")
        }
        Measure::Clear => {
            ensure!(upkeep.clear(&player)?, "{who} is not among the suspects");
            format!("{who} is no longer a suspect")
        }
        Measure::Ban => {
            let Refund { matches, points } = database.ban(&player)?;
            format!("{who} is banned. Points given back: {points}, from matches: {matches}")
        }
        Measure::Unban => {
            ensure!(database.unban(&player)?, "{who} is not banned");
            format!("{who} is no longer banned")
        }
        Measure::Forget => forget(folder, &upkeep, &player)?,
    })
}

/// Spares the matches that an open room shows or races. Returns how many were deleted.
pub fn prune(folder: &Path, pruning: Pruning) -> anyhow::Result<usize> {
    let (mut upkeep, mut in_use) = (Upkeep::open(folder)?, HashSet::new());
    for room in rooms(&upkeep)? {
        in_use.extend(room.terms.map(|terms| terms.id));
        if let Some(Opponent::Ghost { ghost, .. }) = room.setup.opponent {
            in_use.insert(ghost);
        }
    }
    upkeep.prune(pruning, &in_use)
}

fn rooms(upkeep: &Upkeep) -> anyhow::Result<Vec<SavedRoom>> {
    upkeep.database.rooms()?.iter().map(|text| Ok(serde_json::from_str(text)?)).collect()
}

fn forget(folder: &Path, upkeep: &Upkeep, Player { id, name, .. }: &Player) -> anyhow::Result<String> {
    upkeep.database.forget(*id)?;
    let erase = || {
        match Store::open(folder, &upkeep.database.origin()?) {
            Ok(store) => stand_in_for_server(store)?,
            Err(error) if !error.is::<FolderInUse>() => return Err(error),
            Err(_) => {}
        }
        let start = Instant::now();
        while upkeep.database.orders()?.iter().any(|(_, player)| player == id) {
            ensure!(start.elapsed() < SERVER_TIME, "the server does not answer");
            std::thread::sleep(Duration::from_millis(50));
        }
        upkeep.rewrite()
    };
    erase().with_context(|| {
        format!("{id} is forgotten, but their name may still be in the files; forget that id again")
    })?;
    let is_copy = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with("replaced-");
    let copies = if folder.read_dir()?.flatten().any(is_copy) {
        "the replaced-… folders and any backups"
    } else {
        "any backups"
    };
    Ok(format!("{name} ({id}) is forgotten, except in {copies}"))
}

/// Brings the rooms back for just long enough to obey the orders.
fn stand_in_for_server(store: std::sync::Arc<Store>) -> anyhow::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        let (services, recording) = Services::new(Config::from_flags(&[])?, store, Chance::system())?;
        tokio::spawn(recording);
        let lobby = Lobby::open(&services)?;
        tokio::time::timeout(SERVER_TIME, lobby.obey_orders()).await.context("the database cannot be written")??;
        lobby.stop();
        services.recorder.stop().await
    })
}
