//! Servers and invitations, as people type and paste them.

use crate::protocol::{BadCode, MatchId, RoomCode, Token};
use http::Uri;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

pub const DEFAULT_PORT: u16 = 2048;
const WATCH_QUERY: &str = "?watch";

/// Where a server is, in one form however it was typed.
///
/// ```
/// use race2048_shared::protocol::Origin;
///
/// assert_eq!("Example.org".parse::<Origin>()?.socket_url(), "ws://example.org:2048/ws");
/// assert_eq!("wss://example.org/ws".parse::<Origin>()?.to_string(), "https://example.org");
/// # Ok::<(), race2048_shared::protocol::BadLink>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Origin {
    secure: bool,
    host: String,
    port: u16,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLink {
    #[error("a server is a host, host:port, or an http, https, ws or wss URL")]
    Server,
    #[error("race2048 is served from the root of its host, so give the address without a path")]
    Path,
    #[error("a port is a number from 1 to 65535")]
    Port,
    #[error("this link names no room: an invitation ends in /r/CODE")]
    NoRoom,
    #[error("this link names no replay: one ends in /m/ and 32 letters and digits")]
    NoMatch,
    #[error("this link carries no identity: one ends in /me#key= and a token")]
    NoIdentity,
    #[error(transparent)]
    Code(#[from] BadCode),
}

impl Origin {
    /// For an address that links will be built on, where dropping a path would make every one of them wrong.
    pub fn without_path(text: &str) -> Result<Self, BadLink> {
        let after_scheme = text.split_once("://").map_or(text, |(_, rest)| rest).trim().trim_end_matches('/');
        if after_scheme.contains(['/', '?', '#']) { Err(BadLink::Path) } else { text.parse() }
    }

    pub const fn is_secure(&self) -> bool {
        self.secure
    }

    /// A name or an IP address, without brackets.
    pub fn host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub const fn port(&self) -> u16 {
        self.port
    }

    /// `host:port`, or the host alone where the scheme implies the port.
    pub fn authority(&self) -> String {
        if self.port == usual_port(self.secure) { self.host.clone() } else { format!("{}:{}", self.host, self.port) }
    }

    pub fn socket_url(&self) -> String {
        format!("{}://{}/ws", if self.secure { "wss" } else { "ws" }, self.authority())
    }

    pub fn invitation(&self, code: RoomCode) -> String {
        format!("{self}/r/{code}")
    }

    pub fn watch_link(&self, code: RoomCode) -> String {
        self.invitation(code) + WATCH_QUERY
    }

    pub fn replay_link(&self, id: MatchId) -> String {
        format!("{self}/m/{id}")
    }

    /// The token is in the fragment, which a browser does not send, so that no proxy logs it.
    pub fn identity_link(&self, token: &Token) -> String {
        format!("{self}/me#key={}", token.0)
    }

    pub fn reach(&self) -> Reach {
        match self.host().parse::<IpAddr>() {
            Ok(ip) if ip.is_loopback() => Reach::Machine,
            Ok(IpAddr::V4(ip)) if ip.is_private() || ip.is_link_local() || is_carrier_grade(ip.octets()) => {
                Reach::Network
            }
            Ok(IpAddr::V6(ip)) if ip.is_unique_local() || ip.is_unicast_link_local() => Reach::Network,
            Err(_) if self.host == "localhost" => Reach::Machine,
            Err(_) if matches!(self.host.rsplit_once('.'), None | Some((_, "local" | "lan"))) => Reach::Network,
            _ => Reach::Anywhere,
        }
    }
}

/// Who can open a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Machine,
    Network,
    Anywhere,
}

impl Reach {
    pub const fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Machine => Some("This link works on this machine only."),
            Self::Network => Some("This link works on this network only."),
            Self::Anywhere => None,
        }
    }
}

/// 100.64.0.0/10, which VPNs such as Tailscale use.
const fn is_carrier_grade(octets: [u8; 4]) -> bool {
    matches!(octets, [100, 64..=127, ..])
}

const fn usual_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

impl FromStr for Origin {
    type Err = BadLink;

    fn from_str(text: &str) -> Result<Self, BadLink> {
        let text = text.trim().to_ascii_lowercase();
        if let Ok(ip) = text.parse::<Ipv6Addr>() {
            return Ok(SocketAddr::from((ip, DEFAULT_PORT)).into());
        }
        let (scheme, rest) = text.split_once("://").unwrap_or(("", &text));
        let uri: Uri = format!("http://{rest}").parse().map_err(|_| BadLink::Server)?;
        let authority = uri.authority().filter(|found| !found.host().is_empty() && !found.as_str().contains('@'));
        let authority = authority.ok_or(BadLink::Server)?;
        let port = match authority.port_u16() {
            None if authority.as_str() == authority.host() => None,
            None | Some(0) => return Err(BadLink::Port),
            port => port,
        };
        let (secure, usual) = match scheme {
            "http" | "ws" => (false, usual_port(false)),
            "https" | "wss" => (true, usual_port(true)),
            // An address bar hides `https://`, but never a port.
            "" if port == Some(usual_port(true)) || port.is_none() && uri.path() != "/" => (true, usual_port(true)),
            "" => (false, DEFAULT_PORT),
            _ => return Err(BadLink::Server),
        };
        Ok(Self { secure, host: authority.host().to_owned(), port: port.unwrap_or(usual) })
    }
}

impl From<SocketAddr> for Origin {
    fn from(address: SocketAddr) -> Self {
        let host = if address.is_ipv6() { format!("[{}]", address.ip()) } else { address.ip().to_string() };
        Self { secure: false, host, port: address.port() }
    }
}

impl TryFrom<String> for Origin {
    type Error = BadLink;

    fn try_from(text: String) -> Result<Self, BadLink> {
        text.parse()
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.authority())
    }
}

/// A bare room code, or a link that carries its own server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Invitation {
    pub server: Option<Origin>,
    pub code: RoomCode,
    pub is_to_watch: bool,
}

impl FromStr for Invitation {
    type Err = BadLink;

    fn from_str(text: &str) -> Result<Self, BadLink> {
        let text = text.to_ascii_lowercase();
        let is_to_watch = text.contains(WATCH_QUERY) || text.contains("&watch") || text.contains("race2048 watch ");
        if let Some((server, word)) = find_link(&text, "/r/")? {
            return Ok(Self { server: Some(server), code: before_stop(&word).parse()?, is_to_watch });
        }
        let bare =
            ["race2048 join ", "race2048 watch ", WATCH_QUERY].iter().fold(text, |text, part| text.replace(part, ""));
        let bare = bare.trim_matches(|c: char| !c.is_alphanumeric());
        if bare.contains(['/', ':']) {
            return Err(BadLink::NoRoom);
        }
        Ok(Self { server: None, code: bare.parse()?, is_to_watch })
    }
}

/// The server and the match of a replay's page or of its JSON.
pub fn parse_replay_link(text: &str) -> Result<(Origin, MatchId), BadLink> {
    let (server, id) = find_link(text, "/m/")?.or(find_link(text, "/api/matches/")?).ok_or(BadLink::NoMatch)?;
    Ok((server, before_stop(&id).parse().map_err(|_| BadLink::NoMatch)?))
}

pub fn parse_identity_link(text: &str) -> Result<(Origin, Token), BadLink> {
    let (server, token) = find_link(text, "/me#key=")?.ok_or(BadLink::NoIdentity)?;
    Ok((server, Token(token)))
}

/// Finds a link even inside a sentence, a command or markup, and returns its server and the word after `path`.
fn find_link(text: &str, path: &str) -> Result<Option<(Origin, String)>, BadLink> {
    // In `[label](link)` the label may be a shortened link.
    let text = text.rsplit("](").find(|part| part.contains('/')).unwrap_or(text).to_ascii_lowercase();
    let Some((before, rest)) = text.split_whitespace().find_map(|word| word.split_once(path)) else { return Ok(None) };
    let scheme_at = ["https://", "http://", "wss://", "ws://"].iter().find_map(|scheme| before.rfind(scheme));
    let opens_host = |c: char| c.is_ascii_alphanumeric() || c == '[' && before.contains(']');
    let server = &before[scheme_at.or_else(|| before.find(opens_host)).unwrap_or(0)..];
    let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '.')).next().unwrap_or_default();
    Ok(Some((format!("{server}/page").parse()?, word.trim_end_matches('.').to_owned())))
}

fn before_stop(word: &str) -> &str {
    word.split('.').next().unwrap_or_default()
}
