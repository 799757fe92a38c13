//! What the daemon remembers of its crawls for the operator's pages, and does not store.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use jiff::Timestamp;
use url::Url;

use crate::{drift::Verdict, fetch::Response};

/// Storing every page would cost more than the rest of its crawl, so only the latest are kept, in
/// memory.
const MOST_BYTES: usize = 16 << 20;
const MOST_PAGES: usize = 256;

const VERDICTS: [Verdict; 5] =
    [Verdict::Unchanged, Verdict::Accepted, Verdict::Relearned, Verdict::Held, Verdict::Failed];

pub struct RecentPage {
    pub body: Vec<u8>,
    pub charset: Option<String>,
    pub url: Url,
    pub at: Timestamp,
}

#[derive(Default)]
pub struct Recent(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// By site, the oldest first.
    pages: VecDeque<(String, Arc<RecentPage>)>,
    bytes: usize,
    crawls: [u64; VERDICTS.len()],
}

impl Recent {
    pub(super) fn keep_page(&self, site: &str, response: &Response, at: Timestamp) {
        let Response { body, charset, url, .. } = response;
        let page = (body.len() <= MOST_BYTES / 4).then(|| RecentPage {
            body: body.clone(),
            charset: charset.clone(),
            url: url.clone(),
            at,
        });
        let mut kept = self.kept();
        if let Some(earlier) = kept.pages.iter().position(|(name, _)| name == site) {
            kept.forget(earlier);
        }
        let Some(page) = page else { return };
        kept.bytes += body.len();
        kept.pages.push_back((site.to_owned(), Arc::new(page)));
        while kept.bytes > MOST_BYTES || kept.pages.len() > MOST_PAGES {
            kept.forget(0);
        }
    }

    pub fn count(&self, verdict: Verdict) {
        self.kept().crawls[verdict as usize] += 1;
    }

    /// The first page of a site, as it was last downloaded.
    pub fn page(&self, site: &str) -> Option<Arc<RecentPage>> {
        self.kept().pages.iter().find(|(name, _)| name == site).map(|(_, page)| page.clone())
    }

    pub fn crawls(&self) -> [(Verdict, u64); VERDICTS.len()] {
        let counts = self.kept().crawls;
        VERDICTS.map(|verdict| (verdict, counts[verdict as usize]))
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn forget(&mut self, index: usize) {
        self.bytes -= self.pages.remove(index).map_or(0, |(_, page)| page.body.len());
    }
}
