//! The HTTP clients, and the bound on the connections that they keep open.

use std::{
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use reqwest::{Client, redirect, retry};
use rustc_hash::FxHashMap;
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    resolver::{Proxies, PublicOnly},
    tls,
};
use crate::fetch::{Error, guard::Network};

/// reqwest bounds idle connections for each host but not in all. So only this many hosts at a
/// time go through a client that keeps them: each holds a buffer of up to 400 kB.
const HOSTS_KEPT_ALIVE: usize = 20;
const IDLE_PER_HOST: usize = 1;
const IDLE_TIME: Duration = Duration::from_secs(4);

/// Cookies and content policies outgrow the library's 100 headers and, over HTTP/2, its 16 kB.
const MOST_HEADERS: usize = 256;
const MOST_HEADER_BYTES: u32 = 400_000;

pub(super) struct Clients {
    user_agent: String,
    proxies: Proxies,
    tls: OnceLock<Result<rustls::ClientConfig, rustls::Error>>,
    /// By reach, then by whether connections are kept. Each has its own pool, so a connection
    /// made for the operator is never reused for a public page.
    clients: [[OnceLock<Result<Client, Error>>; 2]; 2],
    /// The hosts that may have idle connections, and when each was last used.
    kept_alive: Mutex<FxHashMap<u64, Instant>>,
}

impl Clients {
    pub(super) fn new(user_agent: String, proxies: Proxies) -> Self {
        Self {
            user_agent,
            proxies,
            tls: OnceLock::new(),
            clients: Default::default(),
            kept_alive: Mutex::default(),
        }
    }

    pub(super) fn get(&self, url: &Url, reach: Network) -> Result<&Client, Error> {
        let keep_alive = self.may_keep_alive(url);
        let client = &self.clients[reach as usize][usize::from(keep_alive)];
        client.get_or_init(|| self.build(reach, keep_alive)).as_ref().map_err(Error::clone)
    }

    fn may_keep_alive(&self, url: &Url) -> bool {
        let (host, now) = (xxh3_64(url[..Position::BeforePath].as_bytes()), Instant::now());
        let mut hosts = self.kept_alive.lock().unwrap_or_else(PoisonError::into_inner);
        if hosts.len() >= HOSTS_KEPT_ALIVE && !hosts.contains_key(&host) {
            // The pool looks for expired connections once in each `IDLE_TIME`.
            hosts.retain(|_, used| now.duration_since(*used) < 2 * IDLE_TIME);
            if hosts.len() >= HOSTS_KEPT_ALIVE {
                return false;
            }
        }
        hosts.insert(host, now);
        true
    }

    fn build(&self, reach: Network, keep_alive: bool) -> Result<Client, Error> {
        let tls = self.tls.get_or_init(tls::config).clone().map_err(Error::other)?;
        let mut builder = Client::builder()
            .tls_backend_preconfigured(tls)
            .user_agent(&self.user_agent)
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .pool_idle_timeout(IDLE_TIME)
            .pool_max_idle_per_host(if keep_alive { IDLE_PER_HOST } else { 0 })
            .http1_max_headers(MOST_HEADERS)
            .http2_max_header_list_size(MOST_HEADER_BYTES)
            // Browsers forgive these, so old servers have never had to mend them.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true);
        if reach == Network::Public {
            builder = builder.dns_resolver(Arc::new(PublicOnly(self.proxies.clone())));
        }
        builder.build().map_err(|error| Error::other(format!("cannot set up HTTP: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_so_many_hosts_keep_connections() {
        let clients = Clients::new(String::new(), Proxies::default());
        let keeps = |n| clients.may_keep_alive(&format!("http://{n}.test/").parse().unwrap());
        assert_eq!((0..1000).filter(|&n| keeps(n)).count(), HOSTS_KEPT_ALIVE);
        assert!(keeps(0));
    }
}
