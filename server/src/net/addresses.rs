//! How a listening server is reached.

use race2048_shared::protocol::Origin;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// Interfaces that lead to containers and virtual machines, not to a friend.
const VIRTUAL_INTERFACES: [&str; 7] = ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vEthernet"];

/// How this machine reaches a server that listens on `address`.
pub fn from_here(address: SocketAddr) -> Origin {
    let ip = match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    };
    SocketAddr::new(ip, address.port()).into()
}

/// How a friend on the local network reaches it.
pub fn from_network(address: SocketAddr) -> Origin {
    let outward = if_addrs::get_if_addrs()
        .into_iter()
        .flatten()
        .filter(|interface| interface.ip().is_ipv4() && !interface.is_loopback() && !interface.is_link_local())
        .min_by_key(|interface| {
            let is_virtual = VIRTUAL_INTERFACES.iter().any(|prefix| interface.name.starts_with(prefix));
            (!interface.is_oper_up(), is_virtual, interface.is_p2p())
        });
    match outward {
        Some(interface) if address.ip().is_unspecified() => SocketAddr::new(interface.ip(), address.port()).into(),
        _ => from_here(address),
    }
}
