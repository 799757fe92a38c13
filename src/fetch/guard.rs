//! Where a request may go: the hosts that links are followed to, and the addresses that a page
//! may lead to.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::Arc,
};

use serde::Deserialize;
use url::{Host, Url};

use super::{Error, Options};

/// Where a page came from. A public page may lead only to public addresses, and a private one to
/// either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Network {
    Public,
    /// Loopback, private, link-local, and all else that the internet does not route.
    Private,
}

impl Network {
    pub(super) fn of(address: IpAddr) -> Self {
        let is_public = match address.to_canonical() {
            IpAddr::V4(address) => is_public_v4(address),
            IpAddr::V6(address) => is_public_v6(address),
        };
        if is_public { Self::Public } else { Self::Private }
    }

    /// `None` for a name, which only the resolver can place.
    pub(super) fn of_literal(url: &Url) -> Option<Self> {
        match url.host()? {
            Host::Ipv4(address) => Some(Self::of(address.into())),
            Host::Ipv6(address) => Some(Self::of(address.into())),
            Host::Domain(_) => None,
        }
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    // "This network", carrier-grade NAT, protocol assignments, benchmarking, multicast and above.
    let is_reserved = matches!(
        address.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..]
    );
    !(is_reserved || address.is_loopback() || address.is_private() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 and 6to4 stand for the IPv4 address inside them.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
        }
        // Teredo hides its IPv4 address.
        [0x2001, 0, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// Who named a URL.
#[derive(Clone, Debug)]
pub enum Origin {
    /// It is in a site's file or on the command line, and may point anywhere.
    Operator,
    /// It is a link, and this is the `links` of the response that held it.
    Page(Arc<Trail>),
}

/// How a page was reached from a URL that the operator wrote.
#[derive(Debug)]
pub struct Trail {
    written: Url,
    /// Where `written` redirects to, which is as much the site's own host.
    landed: Url,
    /// Public once any step of the way has been.
    network: Network,
}

impl Origin {
    /// Whether a link stays within the site's own host and its `allow_hosts`, or within the
    /// folder of a local page. robots.txt and the link's address are judged when it is fetched.
    pub fn allows(&self, url: &Url, options: &Options) -> bool {
        let Self::Page(trail) = self else { return true };
        match url.scheme() {
            "file" => trail.written.join(".").is_ok_and(|folder| {
                folder.scheme() == "file" && url.as_str().starts_with(folder.as_str())
            }),
            "http" | "https" | "webcal" | "webcals" => {
                [&trail.written, &trail.landed].iter().any(|own| is_same_host(own, url))
                    || options.allow_hosts.iter().any(|pattern| pattern.matches(url))
            }
            _ => false,
        }
    }

    pub(super) fn check(&self, url: &Url, options: &Options) -> Result<(), Error> {
        if self.allows(url, options) {
            return Ok(());
        }
        Err(Error::forbidden(match url.host_str() {
            Some(host) => {
                format!(
                    "it is not on the site's own host; to follow it, add {host:?} to `allow_hosts`"
                )
            }
            None => "a page may lead to no file but those in its own folder".to_owned(),
        }))
    }

    pub(super) fn reach(&self) -> Network {
        match self {
            Self::Operator => Network::Private,
            Self::Page(trail) => trail.network,
        }
    }

    /// The operator's URL behind a request for `url`.
    pub(super) fn written<'a>(&'a self, url: &'a Url) -> &'a Url {
        match self {
            Self::Operator => url,
            Self::Page(trail) => &trail.written,
        }
    }

    /// The origin of the links on the page that a request for `url` found at `landed`.
    pub(super) fn onward(&self, url: &Url, landed: &Url, network: Network) -> Self {
        let (written, landed) = match self {
            Self::Operator => (url, landed),
            Self::Page(trail) => (&trail.written, &trail.landed),
        };
        let network = network.min(self.reach());
        Self::Page(Arc::new(Trail { written: written.clone(), landed: landed.clone(), network }))
    }
}

/// Sites link to themselves with and without `www.`, and over both http and https.
fn is_same_host(one: &Url, other: &Url) -> bool {
    fn name(url: &Url) -> Option<&str> {
        url.host_str().map(|host| host.strip_prefix("www.").unwrap_or(host))
    }
    name(one) == name(other) && one.port() == other.port()
}

/// `example.org`, `example.org:8080` or `*.example.org`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct HostPattern {
    host: String,
    port: Option<u16>,
    with_subdomains: bool,
}

impl HostPattern {
    fn matches(&self, url: &Url) -> bool {
        let prefix = url.host_str().and_then(|host| host.strip_suffix(&self.host));
        let is_named = prefix.is_some_and(|prefix| {
            matches!(prefix, "" | "www.") || self.with_subdomains && prefix.ends_with('.')
        });
        is_named && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

impl TryFrom<String> for HostPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern = text.trim().split_once("://").map_or(text.trim(), |(_, rest)| rest);
        let name = pattern.strip_prefix("*.").unwrap_or(pattern);
        let url = Url::parse(&format!("http://{name}")).ok().filter(|url| url.path() == "/");
        match url.as_ref().and_then(|url| Some((url.host_str()?, url.port()))) {
            Some((host, port)) if !host.contains('*') => {
                Ok(Self { host: host.to_owned(), port, with_subdomains: name != pattern })
            }
            _ => Err(format!("{text:?} is not a host; write \"example.org\" or \"*.example.org\"")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    #[test]
    fn places_addresses_however_they_are_spelled() {
        let network = |host| Network::of_literal(&url(&format!("http://{host}/")));
        let private = "127.0.0.1 127.1 2130706433 0x7f.1 017700000001 0 10.1.2.3 172.31.0.1 \
            192.168.0.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 [::] [::1] \
            [fe80::1] [fd00::1] [ff02::1] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::a00:1] \
            [64:ff9b:1::1] [2002:7f00:1::] [2001::1]";
        for host in private.split_whitespace() {
            assert_eq!(network(host), Some(Network::Private), "{host}");
        }
        let public = "203.0.113.7 172.32.0.1 100.128.0.1 [2001:db8::1] [::ffff:203.0.113.7] \
            [64:ff9b::cb00:7107]";
        for host in public.split_whitespace() {
            assert_eq!(network(host), Some(Network::Public), "{host}");
        }
    }

    #[test]
    fn a_trail_that_has_been_public_stays_public() {
        let page = url("https://example.org/");
        let inside = Origin::Operator.onward(&page, &page, Network::Private);
        assert_eq!(inside.reach(), Network::Private);
        let outside = inside.onward(&page, &page, Network::Public);
        assert_eq!(outside.onward(&page, &page, Network::Private).reach(), Network::Public);
    }

    #[test]
    fn links_stay_on_the_sites_hosts() {
        let options = toml::from_str("allow_hosts = ['*.Tickets.test', 'https://hall.test:8443/']");
        let options: Options = options.unwrap();
        let (written, landed) = (url("http://example.org/a"), url("https://example.net/"));
        let origin = Origin::Operator.onward(&written, &landed, Network::Public);
        for (link, allowed) in [
            ("https://www.example.org/b", true),
            ("webcal://example.net/feed", true),
            ("https://a.b.tickets.test/", true),
            ("https://hall.test:8443/", true),
            ("https://hall.test/", false),
            ("https://faketickets.test/", false),
            ("https://example.org:8080/", false),
            ("https://example.org.other.test/", false),
            ("https://example.org@other.test/", false),
            ("ftp://example.org/", false),
            ("file:///srv/page.html", false),
        ] {
            assert_eq!(origin.allows(&url(link), &options), allowed, "{link}");
        }
    }
}
