//! Which pattern a page is read with, and what is kept of one that it teaches.

use std::io::Read;

use super::{
    held::without_secrets,
    pipeline::{Crawl, Visit},
    walk::Stop,
};
use crate::{
    extract::{self, Context, Reading, Source},
    listing::{Method, Pattern},
    store::{
        self,
        crawls::ReadBy,
        patterns::{self, Learned},
    },
};

impl Crawl {
    pub fn pattern_for(&self, stop: &Stop) -> Result<Option<Pattern>, store::Error> {
        if let Some(learned) = self.learned.iter().find(|learned| learned.address == stop.address) {
            return Ok(Some(learned.pattern.clone()));
        }
        if self.is_retaught() {
            return Ok(None);
        }
        match self.crawler.query(|db| patterns::current(db, &self.site.name, stop.address))? {
            None if self.before.memory.rolled_back => self.learned_again(stop),
            stored => Ok(stored),
        }
    }

    /// The operator has gone back to a pattern that an earlier hedgerow stored, so it is learned
    /// again from its page.
    fn learned_again(&self, stop: &Stop) -> Result<Option<Pattern>, store::Error> {
        let versions = self.crawler.query(|db| patterns::versions(db, &self.site.name))?;
        let Some(version) = versions.iter().find(|it| it.in_use && it.url == stop.address + 1)
        else {
            return Ok(None);
        };
        let (mut stored, mut page) = (
            self.crawler.query(|db| patterns::page(db, &self.site.name, version.version))?,
            Vec::new(),
        );
        let reading = stored.read_to_end(&mut page).ok().and_then(|_| {
            let source = Source { bytes: &page, charset: None, url: &stop.url };
            extract::read(source, Context::new(&self.site.extract, &self.now)).ok()
        });
        Ok(reading.and_then(|reading| Some(reading.listing?.learned?.0)))
    }

    /// Notes how an accepted page was read, and keeps the pattern that it taught.
    pub fn keep_learned(&mut self, stop: &Stop, reading: &mut Reading, page: &[u8]) {
        let Some(listing) = &mut reading.listing else { return };
        self.read_by = self.read_by.max(Some(match listing.method {
            Method::Matched => ReadBy::Pattern,
            Method::Rules => ReadBy::Rules,
            Method::Discovered | Method::Widened | Method::Relearned => ReadBy::Discovery,
        }));
        let Some((pattern, mut reason)) = listing.learned.take() else { return };
        let replaces = listing.method == Method::Relearned;
        // An odd later page is read for what it has, but the first says what the site looks like.
        let is_settled =
            |visit: &Visit| visit.address == stop.address && visit.page.content.is_some();
        if replaces && self.visits.iter().any(is_settled) {
            return;
        }
        if replaces {
            self.relearned.get_or_insert_with(|| reason.clone());
        } else if self.is_retaught() {
            reason = "learned from the changed examples".to_owned();
        } else if listing.method == Method::Discovered
            && self.earlier_page(stop.key()).is_some_and(|it| it.content.is_some())
        {
            reason = "learned again from the stored events".to_owned();
        }
        match self.learned.iter_mut().find(|learned| learned.address == stop.address) {
            Some(learned) => learned.pattern = pattern,
            None => {
                let page = patterns::compress(&without_secrets(page, &stop.url, &self.site.fetch));
                self.learned.push(Learned { address: stop.address, pattern, reason, page });
            }
        }
    }
}
