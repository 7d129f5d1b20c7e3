//! The public routes under `/api`.

use super::{Caller, Refused, answer, bearer, json_response};
use crate::host::{Door, unreadable};
use crate::lobby::no_such_match;
use crate::net::Site;
use crate::records;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::{Extension, Json};
use race2048_shared::protocol::{ErrorCode, LiveList, RoomInfo, SiteInfo};
use race2048_shared::rules::Preset;
use serde::Deserialize;
use std::cmp::Reverse;
use std::sync::Arc;

const MOST_LISTED: usize = 100;

/// It looks at every room, so it is kept off the players' threads like a query.
pub async fn live(State(site): State<Arc<Site>>, Extension(caller): Extension<Caller>) -> Result<Response, Refused> {
    let (turn, lobby) = (site.services.turn(caller.address).await?, site.lobby.clone());
    let list = move || {
        let mut matches = lobby.live_matches();
        let total = matches.len();
        matches.sort_by_key(|live| Reverse((!live.deserted, live.watching, live.scores[0] + live.scores[1])));
        matches.truncate(MOST_LISTED);
        serde_json::to_vec(&LiveList { matches, total }).expect("a list has only string keys")
    };
    let body = tokio::task::spawn_blocking(|| turn.spend(list)).await.map_err(|error| unreadable(error.into()))?;
    json_response(&site, &caller, body)
}

/// Who is in a room and on what rules, for its invitation. Asking takes no seat, and with a token tells of one's own.
pub async fn room(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Path(code): Path<String>,
    headers: HeaderMap,
) -> Result<Json<RoomInfo>, Refused> {
    let code = code.parse().map_err(|problem| ErrorCode::NoSuchRoom.because(format!("No such room: {problem}.")))?;
    let token = bearer(&headers);
    let own = site.lobby.way_back(&token).filter(|host| host.read(|room| room.setup().code == code));
    let (host, door) = own.map_or_else(|| site.lobby.look_up(code, caller.address), |host| Ok((host, Door::Code)))?;
    let asker = site.lobby.signer.verify(&token).filter(|_| door == Door::Code);
    let room = host.read(|room| room.invitation(asker.map(|asker| asker.id), site.services.clock.now()));
    Ok(Json(RoomInfo { code, ..room }))
}

pub async fn site(State(site): State<Arc<Site>>) -> Json<SiteInfo> {
    Json(SiteInfo { public_url: site.services.config.public_url.clone() })
}

pub async fn replay(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<Response, Refused> {
    let id = id.parse().map_err(|_| no_such_match())?;
    answer(&site, &caller, move |database| Ok(database.finished(id)?.ok_or_else(no_such_match)?.0.replay())).await
}

#[derive(Deserialize)]
pub struct Page {
    preset: Option<String>,
    offset: Option<u32>,
}

/// It is public, so a token that is missing or unknown only leaves out the caller's own row.
pub async fn leaderboard(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Query(page): Query<Page>,
    headers: HeaderMap,
) -> Result<Response, Refused> {
    let preset =
        page.preset.map_or(Some(Preset::Sprint), |text| text.trim().parse().ok()).filter(|preset| preset.is_rated());
    let preset = preset.ok_or_else(|| ErrorCode::BadRules.because("The rated presets are sprint and blitz."))?;
    let (offset, viewer) =
        (page.offset.unwrap_or(0), site.lobby.signer.verify(&bearer(&headers)).map(|viewer| viewer.id));
    answer(&site, &caller, move |database| records::leaderboard(database, preset, offset, viewer)).await
}
