//! Connections to a server, plain or encrypted.

use anyhow::{Context, anyhow};
use http_body_util::{BodyExt, Limited};
use race2048_shared::protocol::{ErrorCode, Origin, Refusal, Token};
use race2048_shared::record::MOST_BYTES;
use reqwest::{Body, Certificate, Client, ClientBuilder, Upgraded};
use rustls::pki_types::{CertificateDer, pem::PemObject};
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

/// Built once, because reading the system's certificates takes a while.
static SECURE: OnceLock<Client> = OnceLock::new();

/// From now on, servers are verified against the certificates in this PEM file instead of the system's.
pub fn trust(file: &Path) -> anyhow::Result<()> {
    let unreadable = |error: anyhow::Error| anyhow!("cannot read {}: {}", file.display(), error.root_cause());
    let read = || anyhow::Ok(CertificateDer::pem_file_iter(file)?.collect::<Result<Vec<_>, _>>()?);
    let mut found = read().map_err(unreadable)?;
    // Bundles often hold an old certificate or two that no longer parse.
    found.retain(|certificate| rustls::RootCertStore::empty().add(certificate.clone()).is_ok());
    anyhow::ensure!(!found.is_empty(), "{} holds no certificate; --ca-cert needs a PEM file", file.display());
    let authorities: Result<Vec<_>, _> = found.iter().map(|der| Certificate::from_der(der)).collect();
    let client = builder().tls_certs_only(authorities?).build()?;
    SECURE.get_or_init(|| client);
    Ok(())
}

fn builder() -> ClientBuilder {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with only a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would carry the token elsewhere, and a kept connection may have died since.
    Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).pool_max_idle_per_host(0)
}

fn client(origin: &Origin) -> reqwest::Result<Client> {
    match SECURE.get() {
        _ if !origin.is_secure() => builder().tls_certs_only([]).build(),
        Some(client) => Ok(client.clone()),
        None => builder().build().map(|client| SECURE.get_or_init(|| client).clone()),
    }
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
    let cut_short = |error| anyhow!("cannot download from {origin}: {}", anyhow::Error::from_boxed(error).root_cause());
    let body = body.map_err(cut_short)?.to_bytes();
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
