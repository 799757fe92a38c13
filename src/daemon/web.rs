//! The daemon's listening sockets.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Context;
use tokio::net::TcpListener;

use crate::config::Listen;

const DEFAULT_PORT: u16 = 8750;

/// It never takes another port, since a proxy or a subscriber expects this one.
pub(super) async fn bind(chosen: Option<Listen>) -> anyhow::Result<TcpListener> {
    let address = chosen.map_or(loopback(DEFAULT_PORT), |Listen(address)| address);
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

/// Links lead there, so any port will do.
pub(super) async fn bind_operator(port: Option<u16>) -> anyhow::Result<TcpListener> {
    let address = loopback(port.unwrap_or(0));
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("cannot listen on {address}; choose another `operator_port`"))
}

/// Browsers refuse 0.0.0.0, so a link to every interface names this machine's own.
pub(super) fn link_to(address: SocketAddr) -> String {
    let is_anywhere = address.ip().is_unspecified();
    format!("http://{}/", if is_anywhere { loopback(address.port()) } else { address })
}

fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_to_every_interface_is_one_that_a_browser_opens() {
        assert_eq!(link_to(([0, 0, 0, 0], 8750).into()), "http://127.0.0.1:8750/");
        assert_eq!(link_to(([192, 0, 2, 7], 80).into()), "http://192.0.2.7:80/");
    }
}
