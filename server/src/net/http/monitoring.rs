//! `/healthz` and `/metrics`.

use super::{Caller, Refused, bearer};
use crate::host::storage_failure;
use crate::net::Site;
use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use race2048_shared::protocol::{Origin, Reach};
use sha2::{Digest, Sha256};
use std::net::IpAddr;
use std::sync::Arc;

pub async fn health(State(site): State<Arc<Site>>) -> Result<&'static str, Refused> {
    if site.services.recorder.is_failing() { Err(Refused(storage_failure())) } else { Ok("ok\n") }
}

pub async fn metrics(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Response {
    let allowed = match &site.services.config.metrics_token {
        // Comparing digests takes a time that says nothing of the token.
        Some(token) => Sha256::digest(bearer(&headers).0) == Sha256::digest(token),
        None => comes_from_this_machine(caller.peer, &headers),
    };
    if !allowed {
        return (StatusCode::FORBIDDEN, "The metrics are for the server's operator.\n").into_response();
    }
    let kind = [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    (kind, site.services.metrics.render(site.lobby.counts())).into_response()
}

/// A proxy or a tunnel connects from loopback too, but leaves its mark on the headers.
fn comes_from_this_machine(peer: IpAddr, headers: &HeaderMap) -> bool {
    let is_mark =
        |name: &str| ["x-forwarded-", "cf-", "x-real-ip", "forwarded", "via"].iter().any(|mark| name.starts_with(mark));
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()?.parse::<Origin>().ok());
    peer.to_canonical().is_loopback()
        && host.is_some_and(|host| host.reach() == Reach::Machine)
        && !headers.keys().any(|name| is_mark(name.as_str()))
}
