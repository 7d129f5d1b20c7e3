//! From an HTTP request to a WebSocket.

use super::{Caller, Refused};
use crate::net::connection::{self, Socket};
use crate::net::{Session, Site, listener};
use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use race2048_shared::protocol::ErrorCode;
use std::sync::Arc;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::Role;

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
) -> Result<Response, Refused> {
    // Only its `hello` can show whether it has a seat to return to.
    let is_over_limit = site.services.limiter.requests.check_key(&caller.address).is_err();
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| Refused(ErrorCode::BadMessage.because(format!("This address is for WebSockets. {error}"))))?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        if let Some(socket) = take_socket(upgrade).await
            && let Some(count) = caller.claim_socket(&site)
        {
            let mut session = Session::new(site, caller.address);
            session.is_on_sufferance = is_over_limit;
            connection::spawn(socket, session, &count);
        }
    });
    Ok(response)
}

/// Takes the bare socket back from hyper, and lets hyper's buffers go.
async fn take_socket(upgrade: OnUpgrade) -> Option<Socket> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let (stream, config) = (parts.io.into_inner(), Some(connection::socket_config()));
    // From here on its heartbeat decides.
    listener::limit_stalls(&stream, None);
    Some(Socket::from_partially_read(connection::meter(stream), parts.read_buf.to_vec(), Role::Server, config).await)
}
