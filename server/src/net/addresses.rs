//! How a listening server is reached.

use race2048_shared::protocol::Origin;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// How the names of interfaces begin that lead to containers and virtual machines, not to a friend.
const VIRTUAL_INTERFACES: [&str; 12] = [
    "docker",
    "podman",
    "br-",
    "veth",
    "virbr",
    "lxdbr",
    "vmnet",
    "vboxnet",
    "bridge",
    // Windows gives the names that its settings show.
    "vEthernet",
    "VMware Network Adapter",
    "VirtualBox Host-Only",
];
/// Newer versions of Windows call this adapter "Ethernet 2" or the like, so only its address gives it away.
const VIRTUALBOX_HOST: Ipv4Addr = Ipv4Addr::new(192, 168, 56, 1);

/// Whether `origin` is on this machine, by loopback or by one of its own addresses.
pub fn is_here(origin: &Origin) -> bool {
    let is_own = |ip| if_addrs::get_if_addrs().into_iter().flatten().any(|interface| interface.ip() == ip);
    match origin.host().parse::<IpAddr>().map(|ip| ip.to_canonical()) {
        Ok(ip) => ip.is_loopback() || ip.is_unspecified() || is_own(ip),
        Err(_) => origin.host().rsplit('.').next() == Some("localhost"),
    }
}

/// How this machine reaches a server that listens on `address`.
pub fn from_here(address: SocketAddr) -> Origin {
    near_end(address).into()
}

pub(super) fn near_end(address: SocketAddr) -> SocketAddr {
    let ip = match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
        ip => ip,
    };
    SocketAddr::new(ip, address.port())
}

/// How a friend on the local network reaches it.
pub fn from_network(address: SocketAddr) -> Origin {
    let outward = if_addrs::get_if_addrs()
        .into_iter()
        .flatten()
        .filter(|interface| interface.ip().is_ipv4() && !interface.is_loopback() && !interface.is_link_local())
        .min_by_key(|interface| {
            (!interface.is_oper_up(), is_virtual(&interface.name, interface.ip()), interface.is_p2p())
        });
    match outward {
        Some(interface) if address.ip().is_unspecified() => SocketAddr::new(interface.ip(), address.port()).into(),
        _ => from_here(address),
    }
}

fn is_virtual(name: &str, ip: IpAddr) -> bool {
    ip == VIRTUALBOX_HOST || VIRTUAL_INTERFACES.iter().any(|prefix| name.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn virtual_adapters_are_known_on_every_system() {
        let home = IpAddr::from([192, 168, 1, 7]);
        for name in ["docker0", "bridge100", "vEthernet (WSL)", "VMware Network Adapter VMnet8"] {
            assert!(is_virtual(name, home), "{name}");
        }
        for name in ["eth0", "br0", "en0", "Wi-Fi", "Ethernet 2"] {
            assert!(!is_virtual(name, home), "{name}");
        }
        assert!(is_virtual("Ethernet 2", [192, 168, 56, 1].into()));
    }
}
