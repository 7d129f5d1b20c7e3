//! Connections to a server, plain or encrypted.

use anyhow::{Context, anyhow};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::Bytes;
use hyper::{Request, header};
use hyper_util::rt::TokioIo;
use race2048_shared::protocol::{ErrorCode, Origin, Refusal, Token};
use race2048_shared::record::MOST_BYTES;
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

const RATE_LIMIT_TRIES: u32 = 5;
const DOWNLOAD_TIME: Duration = Duration::from_secs(120);
const ANSWER_TIME: Duration = Duration::from_secs(5);

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

static TLS: OnceCell<Arc<ClientConfig>> = OnceCell::const_new();

/// From now on, servers are verified against the certificates in this PEM file instead of the system's.
pub fn trust(file: &Path) -> anyhow::Result<()> {
    let roots: Result<Vec<_>, _> = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
    let roots = roots.map_err(|error| anyhow!("cannot read {}: {error}", file.display()))?;
    anyhow::ensure!(!roots.is_empty(), "{} holds no certificate; --ca-cert needs a PEM file", file.display());
    Ok(TLS.set(tls_config(roots)?)?)
}

async fn connect(origin: &Origin) -> anyhow::Result<Box<dyn Stream>> {
    let stream = TcpStream::connect((origin.host(), origin.port())).await?;
    stream.set_nodelay(true)?;
    if !origin.is_secure() {
        return Ok(Box::new(stream));
    }
    // Reading the system's certificates takes a while.
    let config = TLS.get_or_try_init(async || tls_config(rustls_native_certs::load_native_certs().certs)).await?;
    Ok(Box::new(TlsConnector::from(config.clone()).connect(origin.host().to_owned().try_into()?, stream).await?))
}

fn tls_config(authorities: Vec<CertificateDer<'static>>) -> anyhow::Result<Arc<ClientConfig>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(authorities);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with only a C compiler")]
    let builder = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    Ok(Arc::new(builder.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth()))
}

pub async fn open_socket(origin: &Origin) -> anyhow::Result<WebSocketStream<Box<dyn Stream>>> {
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(Some(1 << 20));
    Ok(tokio_tungstenite::client_async_with_config(origin.socket_url(), connect(origin).await?, Some(config)).await?.0)
}

/// The body of a reply. A refusal comes back in the server's own words.
pub async fn get(origin: &Origin, path: &str, token: Option<&Token>) -> anyhow::Result<Bytes> {
    let ask = async {
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(connect(origin).await?)).await?;
        tokio::spawn(connection);
        let mut request = Request::get(path).header(header::HOST, origin.authority());
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {}", token.0));
        }
        anyhow::Ok(sender.send_request(request.body(Empty::<Bytes>::new())?).await?)
    };
    let answer = timeout(ANSWER_TIME, ask).await.unwrap_or_else(|_| Err(anyhow!("it did not answer")));
    let (head, body) = answer.map_err(|error| anyhow!(unreachable(origin, &error.to_string())))?.into_parts();
    let body =
        timeout(DOWNLOAD_TIME, Limited::new(body, MOST_BYTES).collect()).await.context("the download stalled")?;
    let body = body.map_err(|error| anyhow!("cannot download from {origin}: {error}"))?.to_bytes();
    if head.status.is_success() {
        return Ok(body);
    }
    let foreign = |_| anyhow!("{origin} answered {}. Is it a race2048 server?", head.status);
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
