//! What a chat program shows for a link. It looks nothing up, so it cannot tell whether a room exists.

use axum::http::{HeaderMap, Uri, header};
use race2048_shared::protocol::{Invitation, Origin, parse_replay_link};

pub const PICTURE_PATH: &str = "/preview.png";
pub const PICTURE: &[u8] = include_bytes!("../../../preview.png");

/// Open Graph tags for the page at `uri`. Only parsed values go into them, so nothing needs escaping.
pub fn tags(public_url: Option<&Origin>, uri: &Uri, headers: &HeaderMap) -> Option<String> {
    let origin = public_url.cloned().or_else(|| asked_origin(headers))?;
    let asked = format!("{origin}{}", uri.path_and_query()?);
    let (title, url) = match (asked.parse(), parse_replay_link(&asked)) {
        (Ok(Invitation { code, is_to_watch: true, .. }), _) => ("Watch this race at 2048", origin.watch_link(code)),
        (Ok(Invitation { code, .. }), _) => ("Race me at 2048", origin.invitation(code)),
        (_, Ok((_, id))) => ("Replay this race at 2048", origin.replay_link(id)),
        _ => ("race2048", format!("{origin}/")),
    };
    let picture = format!("{origin}{PICTURE_PATH}");
    let tag = |(property, content)| format!(r#"<meta property="og:{property}" content="{content}" />"#);
    Some([("type", "website"), ("title", title), ("url", &url), ("image", &picture)].map(tag).concat())
}

fn asked_origin(headers: &HeaderMap) -> Option<Origin> {
    let is_secure = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    format!("{}://{}", if is_secure { "https" } else { "http" }, headers.get(header::HOST)?.to_str().ok()?).parse().ok()
}
