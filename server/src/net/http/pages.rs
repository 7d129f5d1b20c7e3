//! The web client, from inside the binary.

use super::preview;
use crate::net::Site;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use std::sync::Arc;

/// Every address that the page draws for itself.
const PAGES: [&str; 9] = ["/", "/r/{code}", "/r/{code}/", "/m/{id}", "/duel", "/solo", "/tv", "/top", "/me"];
const PAGE_FILE: &str = "index.html";
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/// An asset's name holds a hash of its contents.
const FOR_EVER: &str = "public, max-age=31536000, immutable";

#[derive(rust_embed::Embed)]
#[folder = "assets"]
struct Assets;

pub fn router() -> Router<Arc<Site>> {
    let asset = async |Path(name): Path<String>, request: HeaderMap| serve(&name, &request);
    let router = PAGES.into_iter().fold(Router::new(), |router, path| router.route(path, get(page)));
    router
        .route("/assets/{name}", get(asset))
        .route(preview::PICTURE_PATH, get(([(header::CONTENT_TYPE, "image/png")], preview::PICTURE)))
        .fallback(async |site, uri, request| (StatusCode::NOT_FOUND, page(site, uri, request).await))
}

async fn page(State(site): State<Arc<Site>>, uri: Uri, request: HeaderMap) -> Response {
    let Some(file) = Assets::get(PAGE_FILE) else { return StatusCode::NOT_FOUND.into_response() };
    let tags = preview::tags(site.services.config.public_url.as_ref(), &uri, &request).unwrap_or_default();
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        // A room's code is in the address, so no other site is told it.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, Html(String::from_utf8_lossy(&file.data).replace("</head>", &(tags + "</head>")))).into_response()
}

fn serve(name: &str, request: &HeaderMap) -> Response {
    let Some(file) = Assets::get(name).filter(|_| name != PAGE_FILE) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, FOR_EVER),
        (header::VARY, "accept-encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // The bundle holds each asset ready compressed.
    let mut codings = [("br", "br"), ("gzip", "gz")].into_iter().filter(|(coding, _)| accepts(accepted, coding));
    match codings.find_map(|(coding, ending)| Some((coding, Assets::get(&format!("{name}.{ending}"))?))) {
        Some((coding, smaller)) => (headers, [(header::CONTENT_ENCODING, coding)], smaller.data).into_response(),
        None => (headers, file.data.clone()).into_response(),
    }
}

/// A coding's own weight comes before that of `*`, and a weight of 0 refuses it.
fn accepts(header: &str, coding: &str) -> bool {
    let header = header.to_ascii_lowercase().replace([' ', '\t'], "");
    let weight_of = |name| {
        let mut entries = header.split(',').map(|entry| entry.split_once(";q=").unwrap_or((entry, "1")));
        entries.find(|&(found, _)| found == name).and_then(|(_, weight)| weight.parse::<f32>().ok())
    };
    weight_of(coding).or_else(|| weight_of("*")).is_some_and(|weight| weight > 0.0)
}
