//! Who sees how much of the operator's pages.
//!
//! A proxy that rewrites `Host` and adds no header of its own cannot be told from a browser on this
//! machine. So whatever could be private is served on a second port, to which no proxy leads.

use std::net::IpAddr;

use axum::http::{HeaderMap, uri::Authority};

const PROXY_HEADERS: [&str; 4] = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

/// The socket that a request came in by.
#[derive(Clone, Copy)]
pub(super) enum Door {
    Public,
    Loopback,
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Reader,
    /// Each site's name, health and counts, and no text from its pages, its file or its server.
    Summary,
    Operator,
}

impl Access {
    /// `chosen` is the setting `operator_pages`.
    pub fn of(
        door: Door,
        chosen: Option<bool>,
        host: Option<&Authority>,
        headers: &HeaderMap,
    ) -> Self {
        // The `Host` is checked against DNS rebinding, in which another site's name leads to loopback.
        let is_local = host.is_none_or(|host| is_loopback(host.host()));
        let is_forwarded = PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
        match (chosen, door) {
            (Some(true), _) => Self::Operator,
            (None, Door::Operator) if is_local => Self::Operator,
            (None, Door::Loopback) if is_local && !is_forwarded => Self::Summary,
            _ => Self::Reader,
        }
    }
}

pub(crate) fn is_loopback(name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_address_hides_the_operators_pages_whatever_a_request_claims() {
        let host = Authority::from_static("localhost");
        assert_eq!(Access::of(Door::Public, None, Some(&host), &HeaderMap::new()), Access::Reader);
    }
}
