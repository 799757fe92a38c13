//! Keeps the page for which a site is held, so that the operator can see it.

use rustc_hash::FxHashSet;

use super::{
    context::Crawl,
    stop::Stop,
    visit::{PageFate, PageVisit, visit_of},
};
use crate::{
    drift::Doubt,
    fetch::{self, Response},
    store::{held, pages::Page},
};

/// Past this, a crawl keeps only the pages that are doubted in themselves.
const MOST_BYTES: usize = 1 << 20;

/// The pages that a hold could turn out to be for.
#[derive(Default)]
pub(super) struct Suspects(Vec<(Stop, Response)>);

impl Suspects {
    pub fn note(&mut self, crawl: &Crawl, stop: Stop, response: Response, seen: &PageFate) {
        let bytes: usize = self.0.iter().map(|(_, kept)| kept.body.len()).sum();
        let is_suspect = match seen {
            PageFate::Doubted(_) => true,
            // A new page that has events cannot have lost any.
            PageFate::Trusted(PageVisit { page, .. }, _) => {
                bytes < MOST_BYTES
                    && (page.content.is_none() || crawl.earlier_page(page.key).is_some())
            }
            PageFate::Unreadable(_) => false,
        };
        if is_suspect {
            self.0.push((stop, response));
        }
    }

    /// None if the page is as it was when it was first held, or if no page is to blame.
    pub fn page_to_keep(
        &self,
        crawl: &Crawl,
        hold: &Doubt,
        doubted: &[Page],
        visits: &[PageVisit],
    ) -> Option<held::HeldPage> {
        let is_blamed =
            |page: &&Page| page.doubt.as_ref().is_some_and(|it| hold.reason.ends_with(&it.reason));
        let mut suspects = self.0.iter();
        let (stop, response) = match doubted.iter().find(is_blamed) {
            Some(page) => suspects.find(|(stop, _)| stop.key() == page.key)?,
            None => suspects.rev().max_by_key(|(stop, _)| lost_from(crawl, visits, stop.key()))?,
        };
        Some(held::HeldPage {
            address: stop.address,
            key: stop.key(),
            url: fetch::redact(&response.url),
            charset: response.charset.clone(),
            fetched_at: crawl.now.timestamp(),
            body: crawl.packed(&response.body),
        })
    }
}

/// How many of a page's earlier records are no longer on it.
fn lost_from(crawl: &Crawl, visits: &[PageVisit], key: i64) -> usize {
    let records = visit_of(visits, key).into_iter().flat_map(|it| it.records.iter().flatten());
    let found: FxHashSet<_> = records.map(|it| (it.starts_at, &it.title)).collect();
    let earlier = crawl.earlier_records(key).unwrap_or_default();
    earlier.iter().filter(|it| !found.contains(&(it.starts_at, &it.title))).count()
}
