//! What a crawl starts from: the site, the time, and what earlier crawls have stored.

use std::sync::{Arc, OnceLock};

use jiff::{SignedDuration, ZonedDateTime, civil::Date};
use rusqlite::Connection;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::crawler::Crawler;
use crate::{
    config::{Address, Site},
    drift::{Doubt, Ground, Waiver},
    event::Record,
    fetch::Concealer,
    store::{
        self,
        pages::{self, Page},
        patterns,
        sightings::{self, SiteSightings},
        sites,
    },
};

/// A clock that has gone back by more than this was wrong, then or now.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(1);

pub(super) struct Crawl {
    pub crawler: Crawler,
    pub site: Arc<Site>,
    pub now: ZonedDateTime,
    pub before: sites::State,
    pub waiver: Option<Waiver>,
    /// A hash of the site's file and of hedgerow's version.
    pub settings: u64,
    // A crawl that finds nothing changed needs none of these.
    listed: OnceLock<SiteSightings>,
    out_of_sight: OnceLock<SiteSightings>,
    concealer: OnceLock<Concealer>,
}

pub(super) fn settings_of(site: &Site) -> u64 {
    xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), site.fingerprint)
}

impl Crawl {
    pub fn begin(
        crawler: &Crawler,
        site: &Arc<Site>,
        waived: Option<Ground>,
    ) -> Result<Arc<Self>, store::Error> {
        let now = crawler.clock.now_in(&site.zone);
        let mut before = crawler.query(|db| sites::load(db, &site.name))?.unwrap_or_default();
        let last = before.last.as_ref();
        let clock_went_back =
            last.is_some_and(|last| now.timestamp().duration_until(last.crawled_at) > CLOCK_SLACK);
        let reason = || last.and_then(|last| last.reason.clone()).unwrap_or_default();
        let waiver = waived.map(|ground| Waiver::new(ground, reason()));
        if clock_went_back {
            before.memory.retry_at = None;
        }
        if clock_went_back || waived.is_some() {
            before.memory.pages.iter_mut().for_each(|page| page.version = None);
        }
        Ok(Arc::new(Self {
            crawler: crawler.clone(),
            site: Arc::clone(site),
            now,
            before,
            waiver,
            settings: settings_of(site),
            listed: OnceLock::new(),
            out_of_sight: OnceLock::new(),
            concealer: OnceLock::new(),
        }))
    }

    /// Runs a step off the async threads.
    pub async fn compute<T: Send + 'static>(
        self: &Arc<Self>,
        step: impl FnOnce(&Self) -> Result<T, store::Error> + Send + 'static,
    ) -> Result<T, store::Error> {
        let crawl = Arc::clone(self);
        self.crawler.cores.run(move || step(&crawl)).await
    }

    /// Runs a query, which is given the site's name. Of a new site there is nothing to find.
    pub fn stored<T: Default>(
        &self,
        query: impl FnOnce(&Connection, &str) -> rusqlite::Result<T>,
    ) -> Result<T, store::Error> {
        match self.is_new() {
            true => Ok(T::default()),
            false => self.crawler.query(|db| query(db, &self.site.name)),
        }
    }

    /// The sightings of the last accepted crawl.
    pub fn listed(&self) -> Result<&SiteSightings, store::Error> {
        load_once(&self.listed, || self.stored(sightings::listed))
    }

    /// The sightings from today on that the site has stopped listing, and may list again.
    pub fn out_of_sight(&self) -> Result<&SiteSightings, store::Error> {
        load_once(&self.out_of_sight, || self.unlisted_from(self.now.date()))
    }

    pub fn unlisted_from(&self, day: Date) -> Result<SiteSightings, store::Error> {
        self.stored(|db, site| sightings::unlisted_from(db, site, day))
    }

    pub fn earlier_page(&self, key: i64) -> Option<&Page> {
        self.before.memory.pages.iter().find(|page| page.key == key)
    }

    pub fn earlier_records(&self, page: i64) -> Result<Vec<Record>, store::Error> {
        self.stored(|db, site| pages::records(db, site, page))
    }

    /// A site that can have only one page needs no copy of its records: they are its sightings.
    pub fn keeps_page_records(&self) -> bool {
        self.site.max_pages > 1 || self.site.urls.len() > 1
    }

    pub fn is_new(&self) -> bool {
        self.before.revision == 0
    }

    /// The site's file is new or has changed, or hedgerow has been upgraded.
    pub fn has_new_settings(&self) -> bool {
        self.before.memory.settings != self.settings
    }

    /// A hash of the site's examples.
    pub fn examples(&self) -> u64 {
        xxh3_64(&serde_json::to_vec(&self.site.extract.examples).unwrap_or_default())
    }

    /// The operator has changed the examples, so what was learned and stored is no guide.
    pub fn is_retaught(&self) -> bool {
        let memory = &self.before.memory;
        memory.settings != 0 && self.has_new_settings() && memory.examples != self.examples()
    }

    /// Whether a doubt stands, or the operator has overruled it.
    pub fn upholds(&self, doubt: &Doubt) -> bool {
        self.waiver.as_ref().is_none_or(|waiver| !waiver.covers(doubt))
    }

    pub fn concealer(&self) -> &Concealer {
        let urls = self.site.urls.iter().map(Address::url);
        self.concealer.get_or_init(|| Concealer::new(urls, &self.site.fetch))
    }

    /// A page as it is stored: compressed, and with no secret for the database's readers to find.
    pub fn packed(&self, page: &[u8]) -> Vec<u8> {
        patterns::compress(&self.concealer().page(page))
    }
}

fn load_once<T>(
    cell: &OnceLock<T>,
    load: impl FnOnce() -> Result<T, store::Error>,
) -> Result<&T, store::Error> {
    match cell.get() {
        Some(loaded) => Ok(loaded),
        None => load().map(|loaded| cell.get_or_init(|| loaded)),
    }
}
