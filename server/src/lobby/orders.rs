//! Applying to rooms and connections what was done to a player in the database, perhaps by another process.

use super::Lobby;
use super::names::{banned, forgotten};
use crate::host::stand_in::GHOST_ID;
use crate::room::Event;
use crate::store::{Database, Standing};
use race2048_shared::protocol::{Name, Opponent, PlayerId};
use std::collections::HashMap;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

impl Lobby {
    /// Runs for as long as it is awaited.
    pub async fn watch_for_orders(&self) {
        let (mut has_failed, mut is_log_clean) = (false, true);
        loop {
            if !is_log_clean {
                is_log_clean = self.services.store.change(Database::empty_log).await.unwrap_or(false);
            }
            let failure = self.obey_orders().await.map(|is_clean| is_log_clean &= is_clean).err();
            if let Some(error) = failure.as_ref().filter(|_| !has_failed) {
                tracing::warn!("cannot follow the operator's commands ({error}); trying again");
            }
            has_failed = failure.is_some();
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    /// Doing it twice does no harm. Returns false if what was replaced is still in the database's log.
    pub async fn obey_orders(&self) -> anyhow::Result<bool> {
        let store = &self.services.store;
        let orders = store.look_up(Database::orders).await?;
        let Some(&(last, _)) = orders.last() else { return Ok(true) };
        let standings = move |database: &Database| {
            orders
                .into_iter()
                .map(|(_, id)| Ok((id, database.standing(id)?)))
                .collect::<anyhow::Result<HashMap<_, _>>>()
        };
        let standings = store.read(standings).await?;
        let imposed =
            |(&id, standing): (_, &Standing)| Some((id, standing.name.clone().filter(|_| standing.is_name_imposed)?));
        self.impose_names(&standings.iter().filter_map(imposed).collect());
        for (&id, standing) in &standings {
            if standing.is_forgotten || standing.is_banned {
                self.register.lock().expel(id, if standing.is_forgotten { forgotten() } else { banned() });
            }
        }
        self.rename_ghosts().await?;
        self.services.recorder.flush().await?;
        let is_log_clean = store.change(Database::empty_log).await?;
        store.change(move |database| database.finish_orders(last)).await?;
        Ok(is_log_clean)
    }

    fn impose_names(&self, names: &HashMap<PlayerId, Name>) {
        for (&id, name) in names {
            self.register.lock().impose_name(id, name);
        }
        for host in &self.rooms {
            let ids: Vec<_> =
                host.read(|room| room.named().map(|player| player.id).filter(|id| names.contains_key(id)).collect());
            for id in ids {
                host.intervene(Event::NameImposed(id, names[&id].clone()));
            }
        }
    }

    /// A ghost is called whatever its match now calls the player.
    async fn rename_ghosts(&self) -> anyhow::Result<()> {
        let haunted = self.rooms.iter().filter_map(|host| match host.read(|room| room.setup().opponent)? {
            Opponent::Ghost { ghost, seat } => Some((host.clone(), ghost, seat)),
            Opponent::Bot { .. } => None,
        });
        for (host, ghost, seat) in haunted.collect::<Vec<_>>() {
            if let Some(name) = self.services.store.look_up(move |database| database.name_in(ghost, seat)).await? {
                host.intervene(Event::NameImposed(GHOST_ID, name));
            }
        }
        Ok(())
    }
}
