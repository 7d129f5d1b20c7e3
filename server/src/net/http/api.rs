//! The routes under `/api`.

use super::{Caller, Refused, bearer};
use crate::host::Door;
use crate::lobby::no_such_match;
use crate::net::Site;
use crate::records;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::{Extension, Json};
use race2048_shared::protocol::{ErrorCode, History, Leaderboard, LiveList, RoomInfo, SiteInfo, Token};
use race2048_shared::record::Replay;
use race2048_shared::rules::Preset;
use serde::Deserialize;
use std::cmp::Reverse;
use std::sync::Arc;

const MOST_LISTED: usize = 100;

pub async fn live(State(site): State<Arc<Site>>) -> Json<LiveList> {
    let mut matches = site.lobby.live_matches();
    let total = matches.len();
    matches.sort_by_key(|live| Reverse((!live.deserted, live.watching, live.scores[0] + live.scores[1])));
    matches.truncate(MOST_LISTED);
    Json(LiveList { matches, total })
}

/// Who is in a room and on what rules, for its invitation. Asking takes no seat, and with a token tells of one's own.
pub async fn room(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Path(code): Path<String>,
    headers: HeaderMap,
) -> Result<Json<RoomInfo>, Refused> {
    let code =
        code.parse().map_err(|problem| Refused(ErrorCode::NoSuchRoom.because(format!("No such room: {problem}."))))?;
    let (host, door) = site.lobby.look_up(code, caller.address).map_err(Refused)?;
    let asker = site.lobby.identify(&Token(bearer(&headers).to_owned())).ok().filter(|_| door == Door::Code);
    let room = host.read(|room| room.invitation(asker.map(|asker| asker.id), site.services.clock.now()));
    Ok(Json(RoomInfo { code, ..room }))
}

pub async fn site(State(site): State<Arc<Site>>) -> Json<SiteInfo> {
    Json(SiteInfo { public_url: site.services.config.public_url.clone() })
}

pub async fn replay(State(site): State<Arc<Site>>, Path(id): Path<String>) -> Result<Json<Replay>, Refused> {
    let missing = || Refused(no_such_match());
    let id = id.parse().map_err(|_| missing())?;
    let replay =
        site.services.store.read(move |database| database.finished(id)?.map(|(found, _)| found.replay()).transpose());
    replay.await?.map(Json).ok_or_else(missing)
}

#[derive(Deserialize)]
pub struct Page {
    preset: Option<String>,
    offset: Option<u32>,
    before: Option<i64>,
}

/// It is public, so a token that is missing or unknown only leaves out the caller's own row.
pub async fn leaderboard(
    State(site): State<Arc<Site>>,
    Query(page): Query<Page>,
    headers: HeaderMap,
) -> Result<Json<Leaderboard>, Refused> {
    let preset =
        page.preset.map_or(Some(Preset::Sprint), |text| text.trim().parse().ok()).filter(|preset| preset.is_rated());
    let preset =
        preset.ok_or_else(|| Refused(ErrorCode::BadRules.because("The rated presets are sprint and blitz.")))?;
    let offset = page.offset.unwrap_or(0);
    let viewer = site.lobby.identify(&Token(bearer(&headers).to_owned())).ok().map(|viewer| viewer.id);
    Ok(Json(site.services.store.read(move |database| records::leaderboard(database, preset, offset, viewer)).await?))
}

/// A history holds the ids of private matches, so it needs the player's token.
pub async fn history(
    State(site): State<Arc<Site>>,
    Query(page): Query<Page>,
    headers: HeaderMap,
) -> Result<Json<History>, Refused> {
    let player = site.lobby.identify(&Token(bearer(&headers).to_owned())).map_err(Refused)?.id;
    Ok(Json(site.services.store.read(move |database| records::history(database, player, page.before)).await?))
}
