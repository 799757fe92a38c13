//! Fetches a site's listing pages, each once, and knows the unchanged ones without reading them.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use super::pipeline::{Crawl, Setback, Visit};
use crate::{
    fetch::{self, ErrorKind, Origin, Request, Response, Validators},
    page::Shown,
    paging::{self, Series},
    store::{
        self,
        pages::{Page, Version},
    },
};

/// A page to fetch.
#[derive(Clone)]
pub(super) struct Stop {
    pub url: Url,
    /// The place in the site's file of the `url` that leads here.
    pub address: u32,
    /// The operator named this very page, so the site is not whole without it.
    pub is_named: bool,
    origin: Origin,
    /// The series that it belongs to, and its place there.
    numbered: Option<(Series, usize)>,
}

impl Stop {
    pub fn key(&self) -> i64 {
        key_of(&self.url)
    }

    fn numbered(series: Series, index: usize, address: u32) -> Option<Self> {
        let (url, is_named) = (series.page(index)?, index == 0 && !series.is_ahead);
        Some(Self {
            url,
            address,
            is_named,
            origin: Origin::Operator,
            numbered: Some((series, index)),
        })
    }
}

pub(super) fn key_of(url: &Url) -> i64 {
    xxh3_64(url[..Position::AfterQuery].as_bytes()).cast_signed()
}

/// A page that has changed.
pub(super) struct Fetched {
    pub response: Response,
    pub shown: Shown,
}

/// What became of a page that was fetched.
pub(super) enum Seen {
    Trusted(Visit, Vec<Url>),
    /// With the reason inside.
    Doubted(Page),
    Unreadable(String),
}

impl Seen {
    /// A page that is as it was, and so gets the same verdict.
    fn unchanged(page: Page, address: u32, links: Origin) -> Self {
        if page.doubt.is_some() {
            return Self::Doubted(page);
        }
        let next = page.next_urls();
        Self::Trusted(Visit { page, address, links, records: None }, next)
    }
}

impl Crawl {
    pub async fn walk(mut self: Box<Self>) -> Result<Box<Self>, store::Error> {
        let mut queue = self.first_stops();
        let mut fetched = FxHashSet::default();
        let mut contents = FxHashSet::default();
        while let Some(stop) = queue.pop_front() {
            if !fetched.insert(stop.key()) {
                continue;
            }
            // Entries that have no date are of no use without their own pages.
            let undated = self.visits.iter().map(|visit| visit.page.undated.len());
            let reserved = undated.sum::<usize>().min(self.site.max_pages * 3 / 4);
            if self.pages_left <= reserved && !stop.is_named {
                self.truncated = true;
                break;
            }
            self.pages_left = self.pages_left.saturating_sub(1);
            let response = match self.fetch(&stop).await {
                Ok(response) => response,
                Err(error) => {
                    self.note_failure(&stop, &error);
                    continue;
                }
            };
            if let Some(recent) = &self.crawler.recent
                && fetched.len() == 1
                && !response.not_modified
            {
                recent.keep_page(&self.site.name, &response, self.now.timestamp());
            }
            if response.has_moved && stop.is_named {
                let [old, new] = [&stop.url, &response.url].map(fetch::redact);
                self.warnings.push(format!("{old} has moved for good to {new}; update `url`"));
            }
            fetched.insert(key_of(&response.url));
            let links = response.links.clone();
            let seen;
            (self, seen) = self.see(&stop, response).await?;
            let Some((visit, next)) = self.trust(&stop, seen) else { continue };

            // Past its end, a list comes back empty or repeats a page.
            let is_new = visit.page.content.map(|content| contents.insert(content));
            if is_new != Some(false) {
                let allowed = next.into_iter().filter(|url| links.allows(url, &self.site.fetch));
                let link = |url| Stop {
                    url,
                    is_named: false,
                    origin: links.clone(),
                    numbered: None,
                    ..stop
                };
                queue.extend(allowed.map(link));
            }
            if let (Some(true), Some((series, index))) = (is_new, stop.numbered) {
                queue.extend(Stop::numbered(series, index + 1, stop.address));
            }
            self.visits.push(visit);
        }
        self.pass_over_old_copies();
        Ok(self)
    }

    /// The named pages, and then the months ahead, the nearest first.
    pub fn first_stops(&self) -> VecDeque<Stop> {
        let mut stops = Vec::new();
        for (address, written) in (0..).zip(&self.site.urls) {
            let all = paging::series(written.template(), &self.now, &self.site.extract);
            let firsts = all.into_iter().filter_map(|series| Stop::numbered(series, 0, address));
            stops.extend(firsts.enumerate());
        }
        stops.sort_by_key(|(months_ahead, _)| *months_ahead);
        stops.into_iter().map(|(_, stop)| stop).collect()
    }

    /// The page as it was last fetched, if the same bytes would still be read the same way.
    pub fn still_valid(&self, stop: &Stop) -> Option<(&Page, &Version)> {
        let page = self.earlier_page(stop.key())?;
        let version = page.version.as_ref()?;
        let is_due = version.reread_at.is_some_and(|time| time <= self.now.timestamp());
        (version.settings == self.settings && !is_due).then_some((page, version))
    }

    async fn fetch(&self, stop: &Stop) -> Result<Response, fetch::Error> {
        let stored = self.still_valid(stop).and_then(|(_, version)| version.validators.clone());
        let validators = stored.map(Validators::from);
        let request = Request {
            url: &stop.url,
            options: &self.site.fetch,
            validators: validators.as_ref(),
            origin: &stop.origin,
            now: self.now.timestamp(),
        };
        self.crawler.fetcher.get(request).await
    }

    async fn see(
        self: Box<Self>,
        stop: &Stop,
        response: Response,
    ) -> Result<(Box<Self>, Seen), store::Error> {
        // Where a page landed and its charset decide its links and its text, as its bytes do.
        let charset = response.charset.as_deref().unwrap_or("");
        let context = xxh3_64(response.url.as_str().as_bytes()) ^ xxh3_64(charset.as_bytes());
        let mut shown = None;
        let mut version = Version {
            validators: response.validators.as_ref().map(|text| text.as_str().to_owned()),
            bytes: xxh3_64(&response.body) ^ context,
            digest: None,
            settings: self.settings,
            reread_at: None,
        };
        if let Some((page, old)) = self.still_valid(stop) {
            let same = if response.not_modified {
                Some(old.clone())
            } else {
                let is_same = old.bytes == version.bytes || {
                    version.digest = old
                        .digest
                        .map(|_| shown.insert(Shown::of(&response.body)).digest() ^ context);
                    version.digest.is_some() && version.digest == old.digest
                };
                is_same.then(|| Version {
                    digest: old.digest,
                    reread_at: old.reread_at,
                    ..version.clone()
                })
            };
            if same.is_some() {
                let page = Page { version: same, ..page.clone() };
                return Ok((self, Seen::unchanged(page, stop.address, response.links)));
            }
        }
        let stop = stop.clone();
        self.compute(move |crawl| {
            let shown = shown.unwrap_or_else(|| Shown::of(&response.body));
            version.digest = version.digest.or_else(|| Some(shown.digest() ^ context));
            crawl.load_histories()?;
            let filtered_before = crawl.filtered_out;
            let fetched = Fetched { response, shown };
            let mut seen = crawl.read(&stop, &fetched, version)?;
            crawl.note_suspect(stop, fetched.response, &seen);
            crawl.compare(&mut seen, crawl.filtered_out - filtered_before);
            Ok(seen)
        })
        .await
    }

    fn trust(&mut self, stop: &Stop, seen: Seen) -> Option<(Visit, Vec<Url>)> {
        let at = |reason: &str| format!("{}: {reason}", fetch::redact(&stop.url));
        match seen {
            Seen::Trusted(visit, next) => return Some((visit, next)),
            Seen::Unreadable(reason) => self.note_setback(stop, Setback::Failed(at(&reason))),
            Seen::Doubted(page) => {
                let mut doubt = page.doubt.clone()?;
                if !stop.is_named || self.site.urls.len() > 1 {
                    doubt.reason = at(&doubt.reason);
                }
                self.note_setback(stop, Setback::Held(doubt));
                self.doubted.push(page);
            }
        }
        None
    }

    fn note_failure(&mut self, stop: &Stop, error: &fetch::Error) {
        let is_absent = error.is_not_found() || error.kind == ErrorKind::Forbidden;
        if stop.is_named || !is_absent {
            if stop.is_named {
                self.retry_at = self.retry_at.max(error.retry_at);
                self.is_not_found |= error.is_not_found();
            }
            return self.note_setback(stop, Setback::Failed(error.to_string()));
        }
        if self.had_events(stop) {
            self.vanished.get_or_insert_with(|| error.to_string());
        }
        // A series ends in a page that does not exist.
        if stop.numbered.is_none() {
            self.warnings.push(error.to_string());
        }
    }

    /// A link that has never led to events may be broken for good, and must not fail its site.
    fn note_setback(&mut self, stop: &Stop, setback: Setback) {
        if stop.is_named || self.had_events(stop) {
            self.setback.get_or_insert(setback);
        } else {
            self.truncated = true;
            self.warnings.push(setback.reason().to_owned());
        }
    }

    fn had_events(&self, stop: &Stop) -> bool {
        let page = self.earlier_page(stop.key());
        page.is_some_and(|page| page.content.is_some() || !page.next.is_empty())
    }
}
