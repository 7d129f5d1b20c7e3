//! Connections to a server, plain or encrypted.

use crate::proxy;
use anyhow::{Context, anyhow};
use http_body_util::{BodyExt, Limited};
use race2048_shared::protocol::{ErrorCode, Origin, Refusal, SiteInfo, Token};
use race2048_shared::record::MOST_BYTES;
use reqwest::{Body, Certificate, Client, ClientBuilder, Method};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Bytes;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};
use tokio_util::either::Either;

/// Of a list. Reading it can take many times as much memory.
const MOST_PAGE_BYTES: usize = 1 << 20;
const RATE_LIMIT_TRIES: u32 = 5;
const DOWNLOAD_TIME: Duration = Duration::from_secs(120);
const ANSWER_TIME: Duration = Duration::from_secs(5);

static AUTHORITIES: OnceLock<Vec<Certificate>> = OnceLock::new();
/// Each built once, because reading the system's certificates takes a while.
static DIRECT: OnceLock<Client> = OnceLock::new();
static PROXIED: OnceLock<Client> = OnceLock::new();

/// From now on, servers are verified against the certificates in this PEM file instead of the system's.
pub fn trust(file: &Path) -> anyhow::Result<()> {
    let unreadable = |error: anyhow::Error| anyhow!("cannot read {}: {}", file.display(), error.root_cause());
    let read = || anyhow::Ok(CertificateDer::pem_file_iter(file)?.collect::<Result<Vec<_>, _>>()?);
    let mut found = read().map_err(unreadable)?;
    // Bundles often hold an old certificate or two that no longer parse.
    found.retain(|certificate| rustls::RootCertStore::empty().add(certificate.clone()).is_ok());
    anyhow::ensure!(!found.is_empty(), "{} holds no certificate; --ca-cert needs a PEM file", file.display());
    let authorities = found.iter().map(|der| Certificate::from_der(der)).collect::<Result<_, _>>()?;
    AUTHORITIES.get_or_init(|| authorities);
    Ok(())
}

fn builder() -> ClientBuilder {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with only a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would carry the token elsewhere, and a kept connection may have died since.
    Client::builder().redirect(reqwest::redirect::Policy::none()).pool_max_idle_per_host(0)
}

fn client(origin: &Origin) -> reqwest::Result<Client> {
    let (kept, builder) = match proxy::to(origin) {
        Some(proxy) if origin.is_secure() || proxy.uri().scheme_str() == Some("https") => (&PROXIED, builder()),
        None if origin.is_secure() => (&DIRECT, builder().no_proxy()),
        // A machine with no certificates can still play without TLS.
        Some(_) => return builder().tls_certs_only([]).build(),
        None => return builder().no_proxy().tls_certs_only([]).build(),
    };
    let client = match (kept.get(), AUTHORITIES.get()) {
        (Some(client), _) => return Ok(client.clone()),
        (None, Some(authorities)) => builder.tls_certs_only(authorities.clone()).build()?,
        (None, None) => builder.build()?,
    };
    Ok(kept.get_or_init(|| client).clone())
}

pub async fn open_socket(
    origin: &Origin,
) -> anyhow::Result<WebSocketStream<impl AsyncRead + AsyncWrite + Unpin + use<>>> {
    let request = origin.socket_url().into_client_request()?;
    let config = Some(WebSocketConfig::default().read_buffer_size(4096).max_message_size(Some(1 << 20)));
    // reqwest would ask the proxy to forward a plain request, and proxies drop the upgrade from those.
    if let Some(proxy) =
        proxy::to(origin).filter(|proxy| !origin.is_secure() && proxy.uri().scheme_str() == Some("http"))
    {
        let stream = Either::Left(proxy::connect(&proxy, origin).await?);
        return Ok(client_async_with_config(request, stream, config).await?.0);
    }
    let answer = client(origin)?.get(format!("{origin}/ws")).headers(request.into_parts().0.headers).send().await?;
    anyhow::ensure!(answer.status().is_informational(), "it answered {}", answer.status());
    Ok(WebSocketStream::from_raw_socket(Either::Right(answer.upgrade().await?), Role::Client, config).await)
}

/// The body of a reply. A refusal comes back in the server's own words.
pub async fn get(origin: &Origin, path: &str, token: Option<&Token>) -> anyhow::Result<Bytes> {
    request(Method::GET, origin, path, token).await
}

pub async fn request(method: Method, origin: &Origin, path: &str, token: Option<&Token>) -> anyhow::Result<Bytes> {
    let ask = async {
        let request = client(origin)?.request(method, format!("{origin}{path}"));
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
    anyhow::ensure!(body.len() <= MOST_PAGE_BYTES, "{origin} sent a longer page than a race2048 server would");
    serde_json::from_slice(&body).with_context(|| format!("{origin} is not a race2048 server"))
}

/// Where others reach the server, for links that are passed on.
pub async fn public_origin(origin: &Origin) -> Origin {
    let site = get_json::<SiteInfo>(origin, "/api/site", None).await.unwrap_or_default();
    site.public_url.unwrap_or_else(|| origin.clone())
}

/// One line for a server that cannot be reached.
pub fn unreachable(origin: &Origin, cause: &str) -> String {
    let proxy = proxy::to(origin).and_then(|proxy| proxy.uri().authority().cloned());
    let advice = match (cause.contains("certificate"), origin.is_secure()) {
        (true, _) => "If it has a private certificate, give its authority with --ca-cert.",
        _ if proxy.is_some() => "Check the address, or put its host in NO_PROXY.",
        (false, true) => "Check the address and its https, and that the host is running.",
        (false, false) => "Check the address, and that the host is running.",
    };
    let way = proxy.map(|proxy| format!(" through the proxy {proxy}")).unwrap_or_default();
    format!("Cannot reach {origin}{way}: {cause}. {advice}")
}
