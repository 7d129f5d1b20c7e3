//! Connections to a server, plain or encrypted.

use anyhow::{Context, anyhow};
use http_body_util::{BodyExt, Limited};
use race2048_shared::protocol::{ErrorCode, Origin, Refusal, Token};
use race2048_shared::record::MOST_BYTES;
use reqwest::{Body, Certificate, Client, Upgraded};
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Bytes;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

const RATE_LIMIT_TRIES: u32 = 5;
const DOWNLOAD_TIME: Duration = Duration::from_secs(120);
const ANSWER_TIME: Duration = Duration::from_secs(5);

static AUTHORITIES: OnceLock<Vec<Certificate>> = OnceLock::new();

/// From now on, servers are verified against the certificates in this PEM file instead of the system's.
pub fn trust(file: &Path) -> anyhow::Result<()> {
    let read = || anyhow::Ok(Certificate::from_pem_bundle(&std::fs::read(file)?)?);
    let authorities = read().map_err(|error| anyhow!("cannot read {}: {error}", file.display()))?;
    anyhow::ensure!(!authorities.is_empty(), "{} holds no certificate; --ca-cert needs a PEM file", file.display());
    AUTHORITIES.get_or_init(|| authorities);
    Ok(())
}

fn client(origin: &Origin) -> reqwest::Result<Client> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with only a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would carry the token elsewhere.
    let builder = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
    match AUTHORITIES.get() {
        // Reading the system's certificates takes a while.
        _ if !origin.is_secure() => builder.tls_certs_only([]),
        Some(authorities) => builder.tls_certs_only(authorities.clone()),
        None => builder,
    }
    .build()
}

pub async fn open_socket(origin: &Origin) -> anyhow::Result<WebSocketStream<Upgraded>> {
    let headers = origin.socket_url().into_client_request()?.into_parts().0.headers;
    let answer = client(origin)?.get(format!("{origin}/ws")).headers(headers).send().await?;
    anyhow::ensure!(answer.status().is_informational(), "it answered {}", answer.status());
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(Some(1 << 20));
    Ok(WebSocketStream::from_raw_socket(answer.upgrade().await?, Role::Client, Some(config)).await)
}

/// The body of a reply. A refusal comes back in the server's own words.
pub async fn get(origin: &Origin, path: &str, token: Option<&Token>) -> anyhow::Result<Bytes> {
    let ask = async {
        let request = client(origin)?.get(format!("{origin}{path}"));
        anyhow::Ok(token.into_iter().fold(request, |request, token| request.bearer_auth(&token.0)).send().await?)
    };
    let answer = timeout(ANSWER_TIME, ask).await.unwrap_or_else(|_| Err(anyhow!("it did not answer")));
    let answer = answer.map_err(|error| anyhow!(unreachable(origin, &error.root_cause().to_string())))?;
    let (status, body) = (answer.status(), Body::from(answer));
    let body =
        timeout(DOWNLOAD_TIME, Limited::new(body, MOST_BYTES).collect()).await.context("the download stalled")?;
    let body = body.map_err(|error| anyhow!("cannot download from {origin}: {error}"))?.to_bytes();
    if status.is_success() {
        return Ok(body);
    }
    let foreign = |_| anyhow!("{origin} answered {status}. Is it a race2048 server?");
    Err(serde_json::from_slice::<Refusal>(&body).map_or_else(foreign, Into::into))
}

pub async fn get_json<T: DeserializeOwned>(origin: &Origin, path: &str, token: Option<&Token>) -> anyhow::Result<T> {
    let mut patience = 0..RATE_LIMIT_TRIES;
    let body = loop {
        match get(origin, path, token).await {
            // A long list takes many requests.
            Err(error)
                if error.downcast_ref().is_some_and(|refusal: &Refusal| refusal.code == ErrorCode::RateLimited)
                    && patience.next().is_some() =>
            {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            answer => break answer?,
        }
    };
    serde_json::from_slice(&body).with_context(|| format!("{origin} is not a race2048 server"))
}

/// One line for a server that cannot be reached.
pub fn unreachable(origin: &Origin, cause: &str) -> String {
    let advice = match (cause.contains("certificate"), origin.is_secure()) {
        (true, _) => "If it has a private certificate, give its authority with --ca-cert.",
        (false, true) => "Check the address and its https, and that the host is running.",
        (false, false) => "Check the address, and that the host is running.",
    };
    format!("Cannot reach {origin}: {cause}. {advice}")
}
