//! Fetches a site's listing pages, each once, and reads those that have changed.

use std::{collections::VecDeque, mem::take, sync::Arc};

use rustc_hash::FxHashSet;
use url::Url;

use super::{
    context::Crawl,
    held::Suspects,
    learning::Learning,
    read::read,
    stop::{Stop, key_of},
    troubles::{Setback, Troubles},
    unchanged::{self, ChangedPage, Comparison},
    versions::Versions,
    visit::{PageFate, PageVisit},
};
use crate::{
    event::Record,
    fetch::{self, Request, Response},
    store::{
        self,
        pages::{self, Page},
    },
};

/// What the listing pages turned out to be.
#[derive(Default)]
pub(super) struct Walk {
    /// The pages that can be trusted, in the order they were fetched.
    pub visits: Vec<PageVisit>,
    /// The pages that cannot.
    pub doubted: Vec<Page>,
    /// How much of `max_pages` is unused.
    pub pages_left: usize,
    pub troubles: Troubles,
    pub learning: Learning,
    pub versions: Versions,
    pub suspects: Suspects,
}

impl Walk {
    pub async fn run(crawl: &Arc<Crawl>) -> Result<Box<Self>, store::Error> {
        let mut walk = Box::new(Self { pages_left: crawl.site.max_pages, ..Self::default() });
        let mut queue: VecDeque<_> = Stop::first_of(crawl).collect();
        let (mut fetched, mut contents) = (FxHashSet::default(), FxHashSet::default());
        while let Some(stop) = queue.pop_front() {
            if !fetched.insert(stop.key()) {
                continue;
            }
            if !stop.is_named && !walk.has_room(crawl) {
                walk.troubles.truncated = true;
                break;
            }
            let Some(response) = walk.fetch(crawl, &stop).await else { continue };
            if let Some(recent) = &crawl.crawler.recent
                && fetched.len() == 1
                && !response.not_modified
            {
                recent.keep_page(&crawl.site.name, &response, crawl.now.timestamp());
            }
            fetched.insert(key_of(&response.url));
            let seen;
            (walk, seen) = match unchanged::compare(crawl, &stop, response) {
                Comparison::Same(page, links) => {
                    (walk, PageFate::unchanged(*page, stop.address, links))
                }
                Comparison::Changed(page) => {
                    let stop = stop.clone();
                    let read = move |crawl: &_| walk.read(crawl, stop, *page).map(|it| (walk, it));
                    crawl.compute(read).await?
                }
            };
            let Some((visit, next)) = walk.trust(crawl, &stop, seen) else { continue };

            // Past its end, a list comes back empty or repeats a page.
            let is_new = visit.page.content.map(|content| contents.insert(content));
            if is_new != Some(false) {
                let next =
                    next.into_iter().filter(|url| visit.links.allows(url, &crawl.site.fetch));
                queue.extend(next.map(|url| stop.linked(url, visit.links.clone())));
            }
            if is_new == Some(true) {
                queue.extend(stop.next_in_series());
            }
            walk.visits.push(visit);
        }
        let warning = walk.versions.pass_over_old_copies(crawl, &mut walk.visits);
        walk.troubles.warnings.extend(warning);
        Ok(walk)
    }

    /// The records of every trusted page, changed or not.
    pub fn records(&mut self, crawl: &Crawl) -> Result<Vec<Record>, store::Error> {
        if !crawl.keeps_page_records() {
            // Left in place as an empty list, which still marks the page as read.
            let only = self.visits.first_mut().and_then(|visit| visit.records.as_mut());
            return Ok(only.map(take).unwrap_or_default());
        }
        let mut all = Vec::new();
        for PageVisit { page, records, .. } in &mut self.visits {
            if let Some(records) = records {
                all.extend_from_slice(records);
            } else if let Some(stored) =
                crawl.stored(|db, site| pages::records_if_readable(db, site, page.key))?
            {
                all.extend(stored);
            } else {
                page.version = None;
                let reason =
                    "what was stored of a page cannot be read; the next crawl will read it again";
                self.troubles.setback.get_or_insert(Setback::Failed(reason.to_owned()));
            }
        }
        Ok(all)
    }

    /// Entries that have no date are of no use without their own pages, so room is kept for those.
    fn has_room(&self, crawl: &Crawl) -> bool {
        let undated = self.visits.iter().map(|visit| visit.page.undated.len());
        self.pages_left > undated.sum::<usize>().min(crawl.site.max_pages * 3 / 4)
    }

    async fn fetch(&mut self, crawl: &Crawl, stop: &Stop) -> Option<Response> {
        self.pages_left = self.pages_left.saturating_sub(1);
        let validators = unchanged::validators(crawl, stop);
        let request = Request {
            url: &stop.url,
            options: &crawl.site.fetch,
            validators: validators.as_ref(),
            origin: &stop.origin,
            now: crawl.now.timestamp(),
        };
        let fetched = crawl.crawler.fetcher.get(request).await;
        let response =
            fetched.map_err(|error| self.troubles.note_failure(crawl, stop, &error)).ok()?;
        if response.has_moved && stop.is_named {
            let [old, new] = [&stop.url, &response.url].map(fetch::redact);
            self.troubles.warnings.push(format!("{old} has moved for good to {new}; update `url`"));
        }
        Some(response)
    }

    fn read(
        &mut self,
        crawl: &Crawl,
        stop: Stop,
        page: ChangedPage,
    ) -> Result<PageFate, store::Error> {
        let (response, shown, version) = page.into_parts();
        let mut seen =
            read(crawl, &stop, &response, &shown, version, &mut self.learning, &self.visits)?;
        self.suspects.note(crawl, stop, response, &seen);
        self.versions.compare(crawl, &mut seen)?;
        Ok(seen)
    }

    /// Gives a trusted page, and notes the trouble with any other.
    fn trust(
        &mut self,
        crawl: &Crawl,
        stop: &Stop,
        seen: PageFate,
    ) -> Option<(PageVisit, Vec<Url>)> {
        let at = |reason: &str| format!("{}: {reason}", fetch::redact(&stop.url));
        let setback = match seen {
            PageFate::Trusted(visit, next) => return Some((visit, next)),
            PageFate::Unreadable(reason) => Setback::Failed(at(&reason)),
            PageFate::Doubted(page) => {
                let mut doubt = page.doubt.clone()?;
                if !stop.is_named || crawl.site.urls.len() > 1 {
                    doubt.reason = at(&doubt.reason);
                }
                self.doubted.push(page);
                Setback::Held(doubt)
            }
        };
        self.troubles.note_setback(crawl, stop, setback);
        None
    }
}
