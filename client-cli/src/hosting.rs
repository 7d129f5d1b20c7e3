//! The server inside this process.

use crate::args::Options;
use crate::profile::{self, Memory};
use anyhow::Context;
use race2048_server::net::addresses::from_here;
use race2048_server::{Config, Server, bind};
use race2048_shared::protocol::{DEFAULT_PORT, Origin};
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

const EVERYWHERE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), DEFAULT_PORT);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OpenTo {
    /// For bots, ghosts and the history.
    ThisMachine,
    Friends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hosting {
    pub address: SocketAddr,
    #[serde(rename = "audience")]
    pub open_to: OpenTo,
}

/// For friends it listens where the options say, or else wherever it can, the usual port first.
/// `previous` comes before all that, unless the options contradict it.
pub fn start(
    open_to: OpenTo,
    options: &Options,
    previous: Option<Hosting>,
    data: PathBuf,
) -> anyhow::Result<(Server, Hosting)> {
    let agrees = |old: &Hosting| {
        options.listen.is_none_or(|new| new.ip() == old.address.ip() && [0, old.address.port()].contains(&new.port()))
    };
    let again = previous.filter(agrees).and_then(|old| Some((bind(old.address).ok()?, old.open_to)));
    let (listener, open_to) = match (again, open_to, options.listen) {
        (Some(again), ..) => again,
        (None, OpenTo::ThisMachine, _) => (bind((Ipv4Addr::LOCALHOST, 0).into())?, open_to),
        (None, _, Some(address)) => (bind(address)?, open_to),
        (None, _, None) => (bind(EVERYWHERE).or_else(|_| bind(SocketAddr::new(EVERYWHERE.ip(), 0)))?, open_to),
    };
    let mut config = Config::from_flags(&[]).context("a RACE2048_ variable is wrong")?;
    (config.data, config.public_url) = (Some(data), options.public_url.clone());
    let server = Server::start(listener, config)?;
    let address = server.address();
    Ok((server, Hosting { address, open_to }))
}

/// Where to look when no server is named: copies that are hosting, a server that was started on this machine
/// with the same settings, and then the last server.
pub fn likely_servers(memory: &Memory, listen: Option<SocketAddr>) -> Vec<Origin> {
    let hosts = profile::running_hosts()
        .into_iter()
        .filter(|other| other.open_to == OpenTo::Friends)
        .map(|other| other.address);
    let usual = Some(listen.unwrap_or(EVERYWHERE)).filter(|address| address.port() != 0);
    hosts.chain(usual).map(from_here).chain(memory.last_server.clone()).collect()
}
