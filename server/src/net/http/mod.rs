//! The HTTP routes.

mod api;
mod identity;
mod me;
mod monitoring;
mod pages;
mod preview;
mod upgrade;

use crate::host::too_many_requests;
use crate::net::{PENALTY_TIME, Site};
use crate::ops::{Address, OpenSocket, Permit, is_among};
use crate::store::{Database, Job};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, MatchedPath, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use race2048_shared::protocol::{ErrorCode, MOST_CLIENT_BYTES, Refusal, ServerMessage, Token};
use serde::Serialize;
use std::net::IpAddr;
use std::sync::Arc;

/// Who made a request.
#[derive(Clone)]
pub struct Caller {
    pub address: Address,
    /// The other end of the socket, which may be a proxy.
    pub peer: IpAddr,
    pub socket: Arc<OpenSocket>,
}

impl Caller {
    /// A proxy's socket counts against the caller's address too, for as long as this is kept.
    fn claim_socket(&self, site: &Site) -> Option<Arc<OpenSocket>> {
        let limiter = &site.services.limiter;
        let is_proxied = is_among(&limiter.proxies.read(), self.peer);
        if is_proxied { site.services.admit_socket(Some(self.address)) } else { Some(self.socket.clone()) }
    }

    /// Returns false at once if the address has no socket left to wait on.
    async fn wait_out_penalty(&self, site: &Site) -> bool {
        let Some(_counted) = self.claim_socket(site) else { return false };
        tokio::time::sleep(PENALTY_TIME).await;
        true
    }
}

/// A refusal over HTTP has the same body as over WebSocket.
pub struct Refused(Refusal);

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::NoSuchMatch | ErrorCode::NoSuchRoom => StatusCode::NOT_FOUND,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::StorageFailed => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::BadToken => StatusCode::UNAUTHORIZED,
            _ => StatusCode::BAD_REQUEST,
        };
        let challenge = (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, Extension(self.0.code), Json(ServerMessage::Error(self.0))).into_response()
    }
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

pub fn router(site: Arc<Site>) -> Router {
    let api = Router::new()
        .route("/api/live", get(api::live))
        .route("/api/matches/{id}", get(api::replay))
        .route("/api/leaderboard", get(api::leaderboard))
        .route("/api/me", get(me::history).delete(me::forget))
        .route("/api/me/data", get(me::data))
        .route("/api/rooms/{code}", get(api::room))
        .route("/api/site", get(api::site))
        .route("/api/identity", post(identity::keep).layer(DefaultBodyLimit::max(MOST_CLIENT_BYTES)))
        .route_layer(middleware::from_fn_with_state(site.clone(), limit_api));
    pages::router()
        .route("/healthz", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .layer(middleware::from_fn_with_state(site.clone(), limit_pages))
        .merge(api)
        .route("/ws", get(upgrade::upgrade))
        .with_state(site)
}

async fn limit_api(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    // The path itself may hold a room's code.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let is_let_in = site.services.limiter.requests.check_key(&caller.address).is_ok()
        || request.uri().path().starts_with("/api/rooms/") && site.lobby.way_back(&bearer(request.headers())).is_some();
    let response = if is_let_in {
        next.run(request).await
    } else {
        caller.wait_out_penalty(&site).await;
        Refused(too_many_requests()).into_response()
    };
    if let Some(&code) = response.extensions().get::<ErrorCode>() {
        site.services.metrics.count_refusal(code);
        tracing::debug!(address = %caller.address, route = route.as_ref().map(MatchedPath::as_str), code = <&str>::from(code), "refused");
    }
    response
}

async fn limit_pages(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    if site.services.limiter.pages.check_key(&caller.address).is_err() && !caller.wait_out_penalty(&site).await {
        return Refused(too_many_requests()).into_response();
    }
    next.run(request).await
}

/// Reads and encodes in the caller's turn. A large answer counts against their address until it has been sent.
async fn answer<T: Serialize>(site: &Site, caller: &Caller, query: impl Job<T>) -> Result<Response, Refused> {
    let encode = |database: &Database| Ok(serde_json::to_vec(&query(database)?)?);
    json_response(site, caller, site.services.read_for(caller.address, encode).await?)
}

fn json_response(site: &Site, caller: &Caller, mut body: Vec<u8>) -> Result<Response, Refused> {
    struct Counted(Vec<u8>, #[expect(dead_code, reason = "dropping it is its use")] Option<Permit>);

    impl AsRef<[u8]> for Counted {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }

    let permit = site.services.hold(caller.address, body.len())?;
    body.shrink_to_fit();
    Ok(([(header::CONTENT_TYPE, "application/json")], Bytes::from_owner(Counted(body, permit))).into_response())
}

fn bearer(headers: &HeaderMap) -> Token {
    let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    Token(credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).unwrap_or_default().1.to_owned())
}
