//! What became of a listing page that was fetched.

use url::Url;

use super::context::Crawl;
use crate::{
    drift::Doubt,
    event::Record,
    extract,
    fetch::Origin,
    store::pages::{Page, PageVersion},
};

pub(super) enum PageFate {
    /// With the further pages that it links to.
    Trusted(PageVisit, Vec<Url>),
    /// With the reason inside.
    Doubted(Page),
    Unreadable(String),
}

/// A page that can be trusted.
pub(super) struct PageVisit {
    pub page: Page,
    /// The place in the site's file of the `url` that leads here.
    pub address: u32,
    /// The origin of its links.
    pub links: Origin,
    /// None if the page is as it was.
    pub records: Option<Vec<Record>>,
    pub memo: Option<Vec<u8>>,
    /// How many more records the site's filters left out.
    pub filtered_out: usize,
}

impl PageFate {
    /// A page that is as it was, and so gets the same verdict.
    pub fn unchanged(page: Page, address: u32, links: Origin) -> Self {
        if page.doubt.is_some() {
            return Self::Doubted(page);
        }
        let next = page.next_urls();
        Self::Trusted(
            PageVisit { page, address, links, records: None, memo: None, filtered_out: 0 },
            next,
        )
    }
}

/// A doubted page is remembered as it was last accepted. It is vetted again each day, since the
/// events that it lacks may have passed.
pub(super) fn doubted(crawl: &Crawl, key: i64, version: PageVersion, doubt: Doubt) -> Page {
    let version = PageVersion { reread_at: extract::tomorrow(&crawl.now), ..version };
    let accepted = crawl.earlier_page(key).cloned().unwrap_or_default();
    Page { key, version: Some(version), doubt: Some(doubt), ..accepted }
}

pub(super) fn visit_of(visits: &[PageVisit], key: i64) -> Option<&PageVisit> {
    visits.iter().find(|visit| visit.page.key == key)
}
