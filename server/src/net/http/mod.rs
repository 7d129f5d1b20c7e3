//! The HTTP routes.

mod api;
mod identity;
mod monitoring;
mod pages;
mod preview;
mod upgrade;

use crate::host::unreadable;
use crate::net::Site;
use crate::ops::{Address, Permit};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use race2048_shared::protocol::{ErrorCode, MOST_CLIENT_BYTES, Refusal, ServerMessage};
use std::net::IpAddr;
use std::sync::Arc;

/// Who made a request.
#[derive(Clone)]
pub struct Caller {
    pub address: Address,
    /// The other end of the socket, which may be a proxy.
    pub peer: IpAddr,
    pub socket: Arc<Permit>,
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
        (status, Json(ServerMessage::Error(self.0))).into_response()
    }
}

impl From<anyhow::Error> for Refused {
    fn from(error: anyhow::Error) -> Self {
        Self(unreadable(error))
    }
}

pub fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/ws", get(upgrade::upgrade))
        .route("/api/live", get(api::live))
        .route("/api/matches/{id}", get(api::replay))
        .route("/api/leaderboard", get(api::leaderboard))
        .route("/api/me", get(api::history))
        .route("/api/rooms/{code}", get(api::room))
        .route("/api/site", get(api::site))
        .route("/api/identity", post(identity::keep).layer(DefaultBodyLimit::max(MOST_CLIENT_BYTES)))
        .route_layer(middleware::from_fn_with_state(site.clone(), limit_rate))
        .route("/healthz", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .merge(pages::router())
        .with_state(site)
}

async fn limit_rate(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Result<Response, Refused> {
    if site.services.limiter.requests.check_key(&caller.address).is_err() {
        site.services.metrics.count_refusal(ErrorCode::RateLimited);
        return Err(Refused(ErrorCode::RateLimited.because("Too many requests from your address. Wait a moment.")));
    }
    Ok(next.run(request).await)
}

fn bearer(headers: &HeaderMap) -> &str {
    headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
        .unwrap_or_default()
}
