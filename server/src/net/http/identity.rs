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
    let verify = |token: &str| lobby.signer.verify(&Token(token.to_owned()));
    let Some(player) = verify(bearer(&headers)).or_else(|| verify(find_cookie(&headers, &cookie_name)?.value())) else {
        return Ok(Json(Known::default()).into_response());
    };
    let name = match request.name {
        Some(wanted) => lobby.rename(&player, wanted, caller.address).await.map_err(Refused)?,
        None => lobby.name_of(&player).await,
    };
    let token = lobby.signer.issue(&player);
    let cookie = Cookie::build((cookie_name, token.0.clone()))
        .path("/api/identity")
        .max_age(COOKIE_LIFE)
        .same_site(SameSite::Strict)
        .secure(request.secure)
        .http_only(true);
    Ok(([(header::SET_COOKIE, cookie.to_string())], Json(Known { token: Some(token), name: Some(name) }))
        .into_response())
}

fn find_cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<Cookie<'a>> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name)
}
