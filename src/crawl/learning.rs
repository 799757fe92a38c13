//! Which pattern a page is read with, and what is kept of one that it teaches.

use std::io::Read;

use super::{context::Crawl, stop::Stop, visit::PageVisit};
use crate::{
    extract::{self, Context, Reading, Source},
    listing::{Pattern, ReadHow},
    store::{
        self,
        crawls::ReadBy,
        patterns::{self, Learned},
    },
};

/// What a crawl's pages have taught so far.
#[derive(Default)]
pub(super) struct Learning {
    /// The patterns to store, at most one for each `url`.
    pub learned: Vec<Learned>,
    pub read_by: Option<ReadBy>,
    /// Why a stored pattern was replaced.
    pub relearned: Option<String>,
    /// An upgrade has taken the pattern of a page that is much as it was.
    pub has_new_reader: bool,
}

impl Learning {
    pub fn pattern_for(&self, crawl: &Crawl, stop: &Stop) -> Result<Option<Pattern>, store::Error> {
        if let Some(learned) = self.learned.iter().find(|learned| learned.address == stop.address) {
            return Ok(Some(learned.pattern.clone()));
        }
        if crawl.is_retaught() {
            return Ok(None);
        }
        match crawl.stored(|db, site| patterns::current(db, site, stop.address))? {
            None if crawl.before.memory.rolled_back => learned_again(crawl, stop),
            stored => Ok(stored),
        }
    }

    /// Notes how an accepted page was read, and keeps the pattern that it taught.
    pub fn keep(
        &mut self,
        crawl: &Crawl,
        stop: &Stop,
        reading: &mut Reading,
        page: &[u8],
        visits: &[PageVisit],
    ) {
        let Some(listing) = &mut reading.listing else { return };
        self.read_by = self.read_by.max(Some(match listing.method {
            ReadHow::Matched => ReadBy::Pattern,
            ReadHow::Rules => ReadBy::Rules,
            ReadHow::Discovered | ReadHow::Widened | ReadHow::Relearned => ReadBy::Discovery,
        }));
        let Some((pattern, mut reason)) = listing.learned.take() else { return };
        let replaces = listing.method == ReadHow::Relearned;
        // An odd later page is read for what it has, but the first says what the site looks like.
        let is_settled =
            |visit: &PageVisit| visit.address == stop.address && visit.page.content.is_some();
        if replaces && visits.iter().any(is_settled) {
            return;
        }
        if replaces {
            self.relearned.get_or_insert_with(|| reason.clone());
        } else if crawl.is_retaught() {
            reason = "learned from the changed examples".to_owned();
        } else if listing.method == ReadHow::Discovered
            && crawl.earlier_page(stop.key()).is_some_and(|it| it.content.is_some())
        {
            reason = "learned again from the stored events".to_owned();
        }
        match self.learned.iter_mut().find(|learned| learned.address == stop.address) {
            Some(learned) => learned.pattern = pattern,
            None => {
                let page = crawl.packed(page);
                self.learned.push(Learned { address: stop.address, pattern, reason, page });
            }
        }
    }
}

/// The operator has gone back to a pattern that an earlier hedgerow stored, so it is learned
/// again from its page.
fn learned_again(crawl: &Crawl, stop: &Stop) -> Result<Option<Pattern>, store::Error> {
    let versions = crawl.stored(patterns::versions)?;
    let Some(version) = versions.iter().find(|it| it.in_use && it.url == stop.address + 1) else {
        return Ok(None);
    };
    let (mut stored, mut page) = (
        crawl.crawler.query(|db| patterns::page(db, &crawl.site.name, version.version))?,
        Vec::new(),
    );
    let reading = stored.read_to_end(&mut page).ok().and_then(|_| {
        let source = Source { bytes: &page, charset: None, url: &stop.url };
        extract::read(source, Context::new(&crawl.site.extract, &crawl.now)).ok()
    });
    Ok(reading.and_then(|reading| Some(reading.listing?.learned?.0)))
}
