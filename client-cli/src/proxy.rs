//! The proxy that the environment names for a server.

use http::Uri;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use race2048_server::net::addresses::is_here;
use race2048_shared::protocol::Origin;
use tokio::net::TcpStream;
use tower_service::Service;

/// By `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`, which reqwest reads in the same way.
pub fn to(origin: &Origin) -> Option<Intercept> {
    by(&Matcher::from_system(), origin)
}

fn by(rules: &Matcher, origin: &Origin) -> Option<Intercept> {
    rules.intercept(&origin.to_string().parse().ok()?).filter(|_| !is_here(origin))
}

/// A connection to `origin`, by way of a CONNECT request to an HTTP proxy.
pub async fn connect(proxy: &Intercept, origin: &Origin) -> anyhow::Result<TcpStream> {
    let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    let stream = tunnel.call(origin.to_string().parse::<Uri>()?).await?.into_inner();
    stream.set_nodelay(true)?;
    Ok(stream)
}

#[cfg(test)]
mod tests {
    use super::*;
    use race2048_server::net::addresses::from_network;

    #[test]
    fn this_machine_and_exempt_hosts_are_reached_directly() {
        let rules = Matcher::builder().all("http://proxy.test:3128").no(".office.test").build_lossy();
        let is_proxied = |origin: &str| by(&rules, &origin.parse().unwrap()).is_some();
        assert!(is_proxied("https://race.test") && is_proxied("race.test:2048"));
        let own = from_network("0.0.0.0:2048".parse().unwrap()).to_string();
        for origin in ["https://race.office.test", "localhost", "a.localhost", "127.0.0.2", "::1", "0.0.0.0", &own] {
            assert!(!is_proxied(origin), "{origin}");
        }
    }
}
