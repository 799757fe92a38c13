//! Links that came from a site.

use url::Url;

/// The address, if it is one that is safe to follow: http or https, with no login in it.
pub(super) fn followable(address: Option<&str>) -> Option<Url> {
    let mut url =
        Url::parse(address?).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(url)
}
