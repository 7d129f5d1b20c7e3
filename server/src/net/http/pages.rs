//! The web client, from inside the binary.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

/// Every address that the page draws for itself.
const PAGES: [&str; 9] = ["/", "/r/{code}", "/r/{code}/", "/m/{id}", "/duel", "/solo", "/tv", "/top", "/me"];
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/// An asset's name holds a hash of its contents.
const FOR_EVER: &str = "public, max-age=31536000, immutable";

#[derive(rust_embed::Embed)]
#[folder = "assets"]
struct Assets;

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let page = async |request: HeaderMap| {
        // A room's code is in the address, so no other site is told it.
        let policies = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "no-referrer")];
        (policies, serve("index.html", "no-cache", &request))
    };
    let asset = async |Path(name): Path<String>, request: HeaderMap| serve(&name, FOR_EVER, &request);
    let router = PAGES.into_iter().fold(Router::new(), |router, path| router.route(path, get(page)));
    router
        .route("/assets/{name}", get(asset))
        .fallback(async move |request| (StatusCode::NOT_FOUND, page(request).await))
}

fn serve(name: &str, caching: &'static str, request: &HeaderMap) -> Response {
    let Some(file) = Assets::get(name) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // The bundle holds each asset ready compressed.
    let mut codings = [("br", "br"), ("gzip", "gz")].into_iter().filter(|(coding, _)| accepted.contains(coding));
    match codings.find_map(|(coding, ending)| Some((coding, Assets::get(&format!("{name}.{ending}"))?))) {
        Some((coding, smaller)) => (headers, [(header::CONTENT_ENCODING, coding)], smaller.data).into_response(),
        None => (headers, file.data.clone()).into_response(),
    }
}
