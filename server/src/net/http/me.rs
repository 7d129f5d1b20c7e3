//! The routes under `/api/me`. They hold the ids of private matches, so they need the player's token.

use super::{Caller, Refused, answer, bearer};
use crate::host::storage_failure;
use crate::net::Site;
use crate::records;
use axum::Extension;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Page {
    before: Option<i64>,
}

pub async fn history(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Query(page): Query<Page>,
    headers: HeaderMap,
) -> Result<Response, Refused> {
    let id = site.lobby.identify(&bearer(&headers)).await?.bearer.id;
    answer(&site, &caller, move |database| records::history(database, id, page.before)).await
}

pub async fn data(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Query(page): Query<Page>,
    headers: HeaderMap,
) -> Result<Response, Refused> {
    let id = site.lobby.identify(&bearer(&headers)).await?.bearer.id;
    answer(&site, &caller, move |database| records::personal_data(database, id, page.before)).await
}

/// Rooms and connections follow, as they do the operator's command.
pub async fn forget(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Result<StatusCode, Refused> {
    let id = site.lobby.identify(&bearer(&headers)).await?.bearer.id;
    site.lobby.allow_start(caller.address)?;
    let turn = site.services.turn(caller.address).await?;
    let forgotten = site.services.store.change(move |database| turn.spend(|| database.forget(id))).await;
    forgotten.inspect_err(|error| tracing::error!("cannot forget a player: {error}")).map_err(|_| storage_failure())?;
    Ok(StatusCode::NO_CONTENT)
}
