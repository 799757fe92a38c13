//! Scores a page's links, feeds and frames by how likely each is to list the site's events.

use rustc_hash::FxHashMap;
use url::{Position, Url};

use super::{
    LinkKind, ListingCandidate,
    link::{PageLink, decoded, links},
    schedules::is_schedule,
    words::SpacedText,
};
use crate::{detail, page::Page, paging, source::Context};

const MOST: usize = 10;
pub(super) const PROMISING: f64 = 1.5;

/// What each list of `data/link-words.txt` is worth when it is the whole of a link's text.
const WORDS: [(&str, f64); 4] =
    [("listing", 6.0), ("yearly", 6.0), ("likely", 4.0), ("possible", 1.5)];
/// A word in the address counts for this much of one in the text.
const IN_ADDRESS: f64 = 0.6;
const IN_MENU: f64 = 1.0;
/// For each of up to three pages beneath it that are linked to, as a listing's events are.
const CHILD: f64 = 0.4;
/// For each folder that it lies in. The shorter of two addresses is the fuller list.
const DEPTH: f64 = -0.4;
const OTHER_SUBJECT: f64 = -5.0;
const PAST_YEAR: f64 = -3.0;
const ONE_DAY: f64 = -3.0;
/// A link to another site, or to a calendar of opening days, keeps this share of its words' worth.
const LESSER: f64 = 0.3;
const PLATFORM: f64 = 2.0;
const DOCUMENT: f64 = -2.0;
/// Below a menu's "Events", since a feed or a frame may hold only some of them.
const FEED: f64 = 6.0;
const FRAME: f64 = 2.0;

pub(super) fn ranked(
    page: &Page,
    url: &Url,
    base: &Url,
    context: Context<'_>,
) -> Vec<ListingCandidate> {
    let links = links(page, base, |_, _| true).filter(|link| plain(&link.url) != plain(url));
    let links: Vec<_> = links.map(|link| link.with_heading(page)).collect();
    let mut addresses: Vec<_> = links.iter().map(|link| plain(&link.url)).collect();
    addresses.sort_unstable();
    addresses.dedup();

    let embedded =
        |kind, score: f64, url| ListingCandidate { url, kind, label: String::new(), score };
    let feeds =
        paging::feeds(page, base).into_iter().map(|url| embedded(LinkKind::Feed, FEED, url));
    let frames = paging::frames(page, base, 0).into_iter().map(|frame| {
        let says = worth(&SpacedText::of(&decoded(frame.as_str())));
        embedded(
            LinkKind::Frame,
            if says > 0.0 { FRAME + says } else { 0.0 } + platform(&frame),
            frame,
        )
    });
    let linked = links.iter().filter_map(|link| {
        let kind = if link.is_document() { LinkKind::Document } else { LinkKind::Page };
        let is_readable =
            if link.is_document() { is_schedule(link) } else { detail::is_page(&link.url) };
        let score = is_readable.then(|| score(link, url, &addresses, context))?;
        Some(ListingCandidate { url: link.url.clone(), kind, label: link.label.to_owned(), score })
    });

    let (mut best, mut places) = (Vec::<ListingCandidate>::new(), FxHashMap::default());
    for candidate in feeds.chain(frames).chain(linked).filter(|it| it.score > 0.0) {
        let place = *places.entry(plain(&candidate.url)).or_insert(best.len());
        match best.get_mut(place) {
            None => best.push(candidate),
            Some(known) if known.kind != LinkKind::Feed && known.score < candidate.score => {
                *known = candidate
            }
            Some(_) => {}
        }
    }
    best.sort_by(|a, b| b.score.total_cmp(&a.score));
    best.truncate(MOST);
    best.iter_mut().for_each(|it| it.score = (10.0 * it.score).round() / 10.0);
    best
}

fn score(link: &PageLink<'_>, page: &Url, addresses: &[String], context: Context<'_>) -> f64 {
    let is_own = is_same_site(&link.url, page) || platform(&link.url) > 0.0 || link.is_document();
    // A site's calendar may have a host of its own, such as events.example.org.
    let subdomain = link.url.host_str().filter(|_| link.url.host() != page.host());
    let subdomain = subdomain.and_then(|host| host.split('.').next()).unwrap_or_default();
    let address = worth(&link.name).max(worth(&SpacedText::of(subdomain)));
    let share = if is_own && !link.words.has("lesser") { 1.0 } else { LESSER };
    let says = share * (worth(&link.words) + IN_ADDRESS * address);

    let beneath = |mark: &str| {
        let folder = plain(&link.url) + mark;
        let later = &addresses[addresses.partition_point(|other| *other < folder)..];
        later.iter().take(3).take_while(|other| other.starts_with(&folder)).count()
    };
    let children = beneath("/").max(beneath("?"));
    let depth = |url: &Url| plain(url).matches(['/', '?']).count();
    let signs = [
        (is_own && link.is_in_menu(), IN_MENU),
        (says > 0.0, CHILD * children as f64),
        (true, DEPTH * depth(&link.url).saturating_sub(depth(page) + 1).min(3) as f64),
        (link.has("other"), OTHER_SUBJECT),
        (says > 0.0 && link.year().is_some_and(|year| year < context.now.year()), PAST_YEAR),
        (says > 0.0 && link.names_a_day(), ONE_DAY),
        (link.is_document(), DOCUMENT),
    ];
    let signs = signs.into_iter().filter(|(applies, _)| *applies).map(|(_, weight)| weight);
    says + signs.sum::<f64>() + if says > 0.0 { 0.0 } else { platform(&link.url) }
}

/// A word within a long text is worth half of one that stands alone.
fn worth(words: &SpacedText) -> f64 {
    let each =
        WORDS.iter().filter_map(|(list, weight)| Some(weight * (1.0 + words.share(list)?) / 2.0));
    each.fold(0.0, f64::max)
}

fn platform(url: &Url) -> f64 {
    if SpacedText::of(url.host_str().unwrap_or_default()).has("platform") { PLATFORM } else { 0.0 }
}

fn is_same_site(link: &Url, page: &Url) -> bool {
    let [link, page] = [link, page].map(|url| url.host_str().unwrap_or_default());
    let page = page.trim_start_matches("www.");
    link.strip_suffix(page).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// An address without what a site's links to one page differ in.
fn plain(url: &Url) -> String {
    let path = url[Position::BeforeHost..Position::AfterPath].trim_start_matches("www.");
    let (folder, file) = path.rsplit_once('/').unwrap_or((path, ""));
    let path = if file.is_empty() || file.starts_with("index.") { folder } else { path };
    [path, &url[Position::AfterPath..Position::AfterQuery]].concat().to_lowercase()
}
