//! Keeps the page for which a site is held, so that the operator can see it.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use url::Url;

use super::{
    pipeline::{Crawl, Setback, Visit},
    walk::{Seen, Stop},
};
use crate::{
    fetch::{self, Response},
    store::{held, patterns},
};

/// Past this, a crawl keeps only the pages that are doubted in themselves.
const MOST_BYTES: usize = 1 << 20;

/// The pages that a hold could turn out to be for.
#[derive(Default)]
pub(super) struct Suspects(Vec<(Stop, Response)>);

impl Crawl {
    pub fn note_suspect(&mut self, stop: Stop, response: Response, seen: &Seen) {
        let bytes: usize = self.suspects.0.iter().map(|(_, kept)| kept.body.len()).sum();
        let is_suspect = match seen {
            Seen::Doubted(_) => true,
            // A new page that has events cannot have lost any.
            Seen::Trusted(Visit { page, .. }, _) => {
                bytes < MOST_BYTES
                    && (page.content.is_none() || self.earlier_page(page.key).is_some())
            }
            Seen::Unreadable(_) => false,
        };
        if is_suspect {
            self.suspects.0.push((stop, response));
        }
    }

    /// None if the page is as it was when it was first held, or if no page is to blame.
    pub fn page_to_keep(&self, setback: Option<&Setback>) -> Option<held::Page> {
        let Some(Setback::Held(hold)) = setback else { return None };
        let mut doubted = self.doubted.iter();
        let blamed = doubted
            .find(|it| it.doubt.as_ref().is_some_and(|it| hold.reason.ends_with(&it.reason)));
        let mut suspects = self.suspects.0.iter();
        let (stop, response) = match blamed {
            Some(page) => suspects.find(|(stop, _)| stop.key() == page.key)?,
            None => suspects.rev().max_by_key(|(stop, _)| self.lost_from(stop.key()))?,
        };
        Some(held::Page {
            address: stop.address,
            key: stop.key(),
            url: fetch::redact(&response.url),
            charset: response.charset.clone(),
            fetched_at: self.now.timestamp(),
            body: patterns::compress(&without_secrets(&response.body, &stop.url, &self.site.fetch)),
        })
    }

    /// How many of a page's earlier records are no longer on it.
    fn lost_from(&self, key: i64) -> usize {
        let visit = self.visits.iter().find(|visit| visit.page.key == key);
        let records = visit.iter().flat_map(|visit| visit.records.iter().flatten());
        let found: FxHashSet<_> = records.map(|it| (it.starts_at, &it.title)).collect();
        let earlier = self.earlier_records(key).unwrap_or_default();
        earlier.iter().filter(|it| !found.contains(&(it.starts_at, &it.title))).count()
    }
}

/// A page is stored where any reader of the database can see it.
pub(super) fn without_secrets<'a>(
    page: &'a [u8],
    url: &Url,
    options: &fetch::Options,
) -> Cow<'a, [u8]> {
    if !fetch::has_secrets(url, options) {
        return page.into();
    }
    let (conceal, mut clean) = (fetch::concealer(url, options), Vec::new());
    for chunk in page.utf8_chunks() {
        clean.extend(conceal(chunk.valid()).bytes().chain(chunk.invalid().iter().copied()));
    }
    clean.into()
}
