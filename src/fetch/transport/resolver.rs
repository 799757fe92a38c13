//! The address guard as it applies to names.

use std::{io, net::SocketAddr, sync::Arc};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::Url;

use crate::fetch::guard::Network;

#[derive(Debug, thiserror::Error)]
#[error("it is a private address, to which only a URL in a site's file may lead")]
pub(super) struct PrivateAddress;

/// Hands the connector public addresses alone. What is checked is what is connected to, so a name
/// gains nothing by changing its answer.
pub(super) struct PublicOnly(pub(super) Proxies);

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let is_proxy = self.0.0.iter().any(|proxy| proxy == name.as_str());
        Box::pin(async move {
            let mut addresses = look_up(name.as_str()).await?;
            addresses.retain(|address| is_proxy || Network::of(address.ip()) == Network::Public);
            if addresses.is_empty() {
                return Err(PrivateAddress.into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// The hosts of the proxies that reqwest finds in the environment.
#[derive(Clone, Default)]
pub(super) struct Proxies(Arc<[String]>);

impl Proxies {
    pub(super) fn from_environment() -> Self {
        let names = ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY"];
        let names = names.into_iter().flat_map(|name| [name.to_owned(), name.to_lowercase()]);
        let hosts = names.filter_map(|name| {
            let value = std::env::var(name).ok()?;
            let authority = value.split_once("://").map_or(&*value, |(_, rest)| rest);
            Some(Url::parse(&format!("http://{authority}")).ok()?.host_str()?.to_owned())
        });
        Self(hosts.collect())
    }

    /// Behind a proxy, neither the resolver nor the connection sees a site's address, so its name
    /// is looked up beforehand. These are the outermost and innermost networks that it is on. A
    /// name that only the proxy can resolve counts as public.
    pub(super) async fn place(&self, url: &Url) -> Option<(Network, Network)> {
        if self.0.is_empty() {
            return None;
        }
        let addresses = look_up(url.host_str()?).await.unwrap_or_default();
        let networks = addresses.iter().map(|address| Network::of(address.ip()));
        networks.clone().min().zip(networks.max()).or(Some((Network::Public, Network::Public)))
    }
}

async fn look_up(name: &str) -> io::Result<Vec<SocketAddr>> {
    Ok(tokio::net::lookup_host((name, 0)).await?.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_private_proxy_may_be_connected_to_but_not_led_to() {
        let proxies = Proxies(["localhost".to_owned()].into());
        let resolves =
            async |proxies| PublicOnly(proxies).resolve("localhost".parse().unwrap()).await.is_ok();
        assert!(resolves(proxies.clone()).await);
        assert!(!resolves(Proxies::default()).await);
        let placed = proxies.place(&"http://localhost/".parse().unwrap()).await;
        assert_eq!(placed, Some((Network::Private, Network::Private)));
    }
}
