//! Who a token's bearer is now: one name, whichever device they come from, unless they are barred.

use super::{Bearer, Lobby};
use crate::host::unreadable;
use crate::ops::{Address, spelling};
use crate::room::Event;
use crate::store::Standing;
use race2048_shared::protocol::{ErrorCode, Name, Refusal, Token};

/// Someone whose token is good.
#[derive(Clone, Debug)]
pub struct Known {
    pub bearer: Bearer,
    pub name: Name,
    pub standing: Standing,
}

impl Lobby {
    pub async fn identify(&self, token: &Token) -> Result<Known, Refusal> {
        let bearer = self.signer.verify(token);
        self.recall(bearer.ok_or_else(|| ErrorCode::BadToken.because("This server did not issue that token."))?).await
    }

    pub async fn recall(&self, bearer: Bearer) -> Result<Known, Refusal> {
        let (id, unsaved) = (bearer.id, self.services.recorder.unsaved_name(bearer.id));
        // A database that cannot be read must not keep anyone from their match.
        let standing = self.services.store.look_up(move |database| database.standing(id)).await.unwrap_or_default();
        if standing.is_forgotten {
            return Err(forgotten());
        }
        let latest = unsaved.filter(|_| !standing.is_name_imposed).or_else(|| standing.name.clone());
        let name = latest.or_else(|| bearer.first_name.clone()).unwrap_or_else(|| Name::generated([id.0[0], id.0[1]]));
        Ok(Known { bearer, name, standing })
    }

    /// Returns the name that the player goes by from now on.
    pub async fn rename(&self, known: &Known, wanted: &Name, address: Address) -> Result<Name, Refusal> {
        let (id, wanted) = (known.bearer.id, if *wanted == known.name { wanted.clone() } else { vet(wanted)? });
        if wanted == known.name {
            return Ok(wanted);
        }
        if known.standing.is_banned {
            return Err(banned());
        }
        if known.standing.is_name_imposed {
            return Err(ErrorCode::BadName.because(format!("This server's operator has named you {}.", known.name)));
        }
        self.allow_start(address)?;
        let allowed = self.services.store.look_up(move |database| database.allowed_name(id, wanted)).await;
        let name = allowed.map_err(unreadable)?;
        self.services.recorder.rename(id, name.clone());
        let mut register = self.register.lock();
        register.rename(id, &name);
        if let Some((host, seat)) = register.seats.get(&id) {
            host.intervene(Event::Renamed(*seat, name.clone()));
        }
        Ok(name)
    }

    /// Only a name that breaks the rules is a reason to refuse a `hello`.
    pub(super) async fn name_for_hello(
        &self,
        known: &Known,
        wanted: Option<Name>,
        address: Address,
    ) -> Result<Name, Refusal> {
        let Some(wanted) = wanted.filter(|_| !known.standing.is_name_imposed) else { return Ok(known.name.clone()) };
        match self.rename(known, &wanted, address).await {
            Err(refusal) if refusal.code != ErrorCode::BadName => Ok(known.name.clone()),
            renamed => renamed,
        }
    }
}

pub(super) fn vet(wanted: &Name) -> Result<Name, Refusal> {
    spelling::vet(wanted).map_err(|problem| ErrorCode::BadName.because(format!("Bad name: {problem}.")))
}

pub(super) fn forgotten() -> Refusal {
    ErrorCode::BadToken.because("This player has been erased.")
}

pub(super) fn banned() -> Refusal {
    ErrorCode::Banned.because("This server's operator has banned you.")
}
