//! One name a player, whichever device they come from.

use super::{Bearer, Lobby};
use crate::ops::Address;
use race2048_shared::protocol::{Name, Refusal};

impl Lobby {
    pub async fn name_of(&self, bearer: &Bearer) -> Name {
        let id = bearer.id;
        if let Some(unsaved) = self.services.recorder.unsaved_name(id) {
            return unsaved;
        }
        // A database that cannot be read must not keep anyone from their match.
        let stored = self.services.store.read(move |database| database.player(id)).await.ok().flatten();
        let known = stored.map(|player| player.name).or_else(|| bearer.first_name.clone());
        known.unwrap_or_else(|| Name::generated([id.0[0], id.0[1]]))
    }

    /// Returns the name that the player goes by from now on, which the operator may have overruled.
    pub async fn rename(&self, bearer: &Bearer, wanted: Name, address: Address) -> Result<Name, Refusal> {
        let (id, present) = (bearer.id, self.name_of(bearer).await);
        if wanted == present {
            return Ok(present);
        }
        self.allow_start(address)?;
        let allowed = self.services.store.read(move |database| database.allowed_name(id, wanted)).await;
        let allowed = allowed.map_err(crate::host::unreadable)?;
        self.services.recorder.rename(id, allowed.clone());
        Ok(allowed)
    }

    /// A name that cannot be taken just now is no reason to refuse a `hello`.
    pub(super) async fn name_for_hello(&self, bearer: &Bearer, wanted: Option<Name>, address: Address) -> Name {
        if let Some(wanted) = wanted
            && let Ok(name) = self.rename(bearer, wanted, address).await
        {
            return name;
        }
        self.name_of(bearer).await
    }
}
