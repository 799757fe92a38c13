//! The links that a source gives.

use url::Url;

/// A link that a reader could follow: never `javascript:`, and a file only from a file.
pub fn absolute(link: &str, base: &Url) -> Option<Url> {
    let link = link.trim();
    let url = if link.starts_with("www.") {
        Url::parse(&format!("https://{link}"))
    } else {
        base.join(link)
    };
    let is_followed = |url: &Url| match url.scheme() {
        "http" | "https" | "webcal" => true,
        scheme => scheme == "file" && base.scheme() == "file",
    };
    url.ok().filter(|url| !matches!(link, "" | "#") && is_followed(url))
}

/// Whether an address is that of an iCalendar feed, by its looks.
pub fn is_calendar(address: &str) -> bool {
    address.starts_with("webcal:")
        || address.ends_with(".ics")
        || [".ics?", "ical=1", "format=ical"].iter().any(|mark| address.contains(mark))
}

/// The address with a parameter set, in place of any of that name.
pub fn with_parameter(url: &Url, name: &str, value: &str) -> Url {
    let mut changed = url.clone();
    let others = url.query_pairs().filter(|(own, _)| own != name);
    changed.query_pairs_mut().clear().extend_pairs(others).append_pair(name, value);
    changed
}
