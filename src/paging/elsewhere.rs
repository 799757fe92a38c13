//! Other sources that a page points to: its frames and its feeds.

use rustc_hash::FxHashSet;
use url::{Position, Url};

use crate::{
    page::Page,
    source::links::{absolute, is_calendar},
};

/// The frames that may hold the listing: any, if the page itself lists next to nothing.
pub(crate) fn frames(page: &Page, base: &Url, records: usize) -> Vec<Url> {
    let has = |frame: &Url, words: &[&str]| words.iter().any(|word| frame.as_str().contains(word));
    let media =
        ["youtube", "vimeo", "/maps", "googletagmanager", "facebook", "twitter", "recaptcha"];
    let frames = page
        .frames
        .iter()
        .filter_map(|frame| absolute(frame, base))
        .filter(|frame| !has(frame, &media));
    frames
        .filter(|frame| records < 3 || has(frame, &["calendar", "event", "schedule", "agenda"]))
        .collect()
}

/// The feeds that a page advertises, calendars first. A link for one event is no feed.
pub(crate) fn feeds(page: &Page, base: &Url) -> Vec<Url> {
    let declared = |kind: &'static str| {
        let links = page.links.iter().filter(move |link| link.media_type.contains(kind));
        links.filter_map(|link| absolute(&link.href, base))
    };
    let hrefs = page
        .hedge
        .nodes()
        .filter(|node| node.name() == "a")
        .filter_map(|node| node.attribute("href"));
    let mut linked: Vec<_> =
        hrefs.filter(|href| is_calendar(href)).filter_map(|href| absolute(href, base)).collect();
    linked.dedup();
    if linked.len() > 2 {
        linked.retain(|link| link.scheme() == "webcal");
    }
    let embedded = page.frames.iter().filter_map(|frame| google_calendar(&absolute(frame, base)?));
    let of_events = ["rss", "atom"].into_iter().flat_map(declared).filter(|link| {
        let address = link[Position::BeforePath..].to_ascii_lowercase();
        ["event", "calendar"].iter().any(|word| address.contains(word))
            && !address.contains("comments")
    });
    let mut seen = FxHashSet::default();
    let all = declared("calendar").chain(linked).chain(embedded).chain(of_events);
    all.filter(|feed| seen.insert(feed[Position::BeforeHost..].to_owned())).take(3).collect()
}

/// The feed behind an embedded Google calendar.
fn google_calendar(frame: &Url) -> Option<Url> {
    let is_embedded =
        frame.host_str()?.ends_with(".google.com") && frame.path().starts_with("/calendar/");
    let (_, id) =
        frame.query_pairs().find(|(name, id)| is_embedded && name == "src" && id.contains('@'))?;
    let mut feed = Url::parse("https://calendar.google.com/calendar/ical").ok()?;
    feed.path_segments_mut().ok()?.extend([&id, "public", "basic.ics"]);
    Some(feed)
}
