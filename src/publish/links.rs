//! Links that came from a site, and links to maps.

use url::Url;

use crate::{
    config::Web,
    store::query::{Event, VenueRow},
};

/// The address, if it is one that is safe to follow: http or https, with no login in it.
pub(super) fn followable(address: Option<&str>) -> Option<Url> {
    let mut url =
        Url::parse(address?).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(url)
}

/// Where a reader learns more: the event's own page, or else the listing that it came from.
pub(super) fn website(event: &Event) -> Option<Url> {
    followable(event.url.as_deref()).or_else(|| followable(event.listing_url.as_deref()))
}

/// The same, or failing that the event's page on the public agenda.
pub(super) fn for_reader(event: &Event, web: &Web) -> Option<Url> {
    website(event).or_else(|| web.url.as_ref()?.join(&format!("events/{}", event.id)).ok())
}

/// Its agenda, tickets and the like, each with its label or else its host.
pub(super) fn labelled(event: &Event) -> impl Iterator<Item = (String, Url)> {
    event.links.iter().filter_map(|link| {
        let url = followable(Some(&link.url))?;
        Some((if link.label.is_empty() { host(&url) } else { &link.label }.to_owned(), url))
    })
}

pub(super) fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_start_matches("www.")
}

/// The venue on OpenStreetMap, which is asked to search for it if it has no coordinates.
pub(super) fn map(venue: &VenueRow) -> String {
    const MAP: &str = "https://www.openstreetmap.org";
    match venue.latitude.zip(venue.longitude) {
        Some((north, east)) => format!("{MAP}/?mlat={north}&mlon={east}#map=17/{north}/{east}"),
        None => {
            let sought = venue.address.as_ref().unwrap_or(&venue.name).as_bytes();
            let query: String = url::form_urlencoded::byte_serialize(sought).collect();
            format!("{MAP}/search?query={query}")
        }
    }
}
