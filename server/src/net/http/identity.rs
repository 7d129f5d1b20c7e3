//! `/api/identity`: a browser's name, and a copy of its token in a cookie.
//!
//! Safari deletes what scripts have stored after a week without a visit, but spares a cookie that the server set.

use super::{Caller, Refused, bearer};
use crate::net::Site;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use race2048_shared::protocol::{Name, Token};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The longest that browsers allow. Each visit begins it again.
const COOKIE_LIFE: Duration = Duration::days(400);

#[derive(Deserialize)]
pub struct Request {
    name: Option<Name>,
    /// Whether the page came over https, which a server behind a proxy cannot see.
    #[serde(default)]
    secure: bool,
}

/// Both are null if the server knows neither the token nor the cookie.
#[derive(Default, Serialize)]
struct Known {
    token: Option<Token>,
    name: Option<Name>,
}

pub async fn keep(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    Json(request): Json<Request>,
) -> Result<Response, Refused> {
    let lobby = &site.lobby;
    // Cookies ignore ports, and one host may run several servers.
    let cookie_name = format!("race2048-{}", lobby.signer.fingerprint());
    let from_cookie = find_cookie(&headers, &cookie_name).map(|cookie| Token(cookie.value().to_owned()));
    let player = match (lobby.identify(&bearer(&headers)).await, from_cookie) {
        (Err(_), Some(token)) => lobby.identify(&token).await,
        (player, _) => player,
    };
    let cookie = Cookie::build((cookie_name, "")).path("/api/identity").same_site(SameSite::Strict).http_only(true);
    let Ok(player) = player else {
        // An erased player's token still holds their first name.
        return Ok(([(header::SET_COOKIE, cookie.removal().to_string())], Json(Known::default())).into_response());
    };
    let name = lobby.rename(&player, request.name.as_ref().unwrap_or(&player.name), caller.address).await?;
    let (token, mut cookie) =
        (lobby.signer.issue(&player.bearer), cookie.max_age(COOKIE_LIFE).secure(request.secure).build());
    cookie.set_value(token.0.clone());
    Ok(([(header::SET_COOKIE, cookie.to_string())], Json(Known { token: Some(token), name: Some(name) }))
        .into_response())
}

fn find_cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<Cookie<'a>> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name)
}
