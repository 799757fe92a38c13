//! The steps of a crawl, and what they share.

use std::{any::Any, sync::Arc};

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Crawler, decide::Decision, held::Suspects, versions::Versions};
use crate::{
    config::Site,
    drift::{Doubt, Ground, Waiver},
    event::Record,
    fetch::Origin,
    store::{self, crawls::ReadBy, pages::Page, patterns::Learned, sightings, sites},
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
    /// The listed sightings, loaded when a page first needs reading.
    listed: Option<(Vec<i64>, Vec<Record>)>,

    pub pages_left: usize,
    /// The pages that can be trusted, in the order they were fetched.
    pub visits: Vec<Visit>,
    /// The pages that cannot.
    pub doubted: Vec<Page>,
    pub suspects: Suspects,
    pub versions: Versions,
    pub learned: Vec<Learned>,
    pub details: store::details::Changes,
    pub read_by: Option<ReadBy>,
    /// Why a stored pattern was replaced.
    pub relearned: Option<String>,
    pub filtered_out: usize,
    /// The first trouble with a page that the site needs.
    pub setback: Option<Setback>,
    /// Why a page that had events is no more.
    pub vanished: Option<String>,
    /// A page that the operator named does not exist.
    pub is_not_found: bool,
    /// There are further pages, which were not read.
    pub truncated: bool,
    pub retry_at: Option<Timestamp>,
    pub warnings: Vec<String>,
}

pub(super) struct Visit {
    pub page: Page,
    pub address: u32,
    /// The origin of its links.
    pub links: Origin,
    /// None if the page is as it was.
    pub records: Option<Vec<Record>>,
}

#[derive(Clone, Debug)]
pub(super) enum Setback {
    Failed(String),
    Held(Doubt),
}

impl Setback {
    pub fn reason(&self) -> &str {
        match self {
            Self::Failed(reason) | Self::Held(Doubt { reason, .. }) => reason,
        }
    }
}

pub(super) fn settings_of(site: &Site) -> u64 {
    xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), site.fingerprint)
}

impl Crawl {
    pub fn begin(
        crawler: Crawler,
        site: Arc<Site>,
        waived: Option<Ground>,
    ) -> Result<Box<Self>, store::Error> {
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
        Ok(Box::new(Self {
            settings: settings_of(&site),
            pages_left: site.max_pages,
            crawler,
            site,
            now,
            before,
            waiver,
            listed: None,
            visits: Vec::new(),
            doubted: Vec::new(),
            suspects: Suspects::default(),
            versions: Versions::default(),
            learned: Vec::new(),
            details: store::details::Changes::default(),
            read_by: None,
            relearned: None,
            filtered_out: 0,
            setback: None,
            vanished: None,
            is_not_found: false,
            truncated: false,
            retry_at: None,
            warnings: Vec::new(),
        }))
    }

    pub async fn run(mut self: Box<Self>) -> Result<(Box<Self>, Decision), store::Error> {
        if let Some((time, reason)) = self.unfinished_wait() {
            self.retry_at = Some(time);
            return Ok((self, Decision::refusal(Setback::Failed(reason))));
        }
        self = self.walk().await?;
        let decision;
        (self, decision) = match self.decide_at_once().filter(|_| !self.are_details_due()) {
            Some(decision) => (self, decision),
            None => self.decide_with_details().await?,
        };
        self.look_for_listing(&decision).await;
        Ok((self, decision))
    }

    /// The time before which the host asked not to be visited, if it is still to come.
    fn unfinished_wait(&self) -> Option<(Timestamp, String)> {
        let time = self.before.memory.retry_at.filter(|time| *time > self.now.timestamp())?;
        Some((time, self.before.last.as_ref()?.reason.clone()?))
    }

    pub fn abandon(self: Box<Self>, panic: &(dyn Any + Send)) -> (Box<Self>, Decision) {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let message = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let reason = format!("a fault in hedgerow ({message}); please report it, with the page");
        (self, Decision::refusal(Setback::Failed(reason)))
    }

    /// Runs a step off the async threads.
    pub async fn compute<T: Send + 'static>(
        mut self: Box<Self>,
        step: impl FnOnce(&mut Self) -> Result<T, store::Error> + Send + 'static,
    ) -> Result<(Box<Self>, T), store::Error> {
        let cores = Arc::clone(&self.crawler.cores);
        cores.run(move || step(&mut self).map(|value| (self, value))).await
    }

    /// The listed sightings' ids and records, to be given back with [`Self::keep_listed`].
    pub fn take_listed(&mut self) -> Result<(Vec<i64>, Vec<Record>), store::Error> {
        match self.listed.take() {
            Some(listed) => Ok(listed),
            None => {
                let listed = self.crawler.query(|db| sightings::listed(db, &self.site.name))?;
                Ok(listed.into_iter().unzip())
            }
        }
    }

    pub fn keep_listed(&mut self, listed: (Vec<i64>, Vec<Record>)) {
        self.listed = Some(listed);
    }

    pub fn earlier_page(&self, key: i64) -> Option<&Page> {
        self.before.memory.pages.iter().find(|page| page.key == key)
    }

    /// A site that can have only one page needs no copy of its records: they are its sightings.
    pub fn keeps_page_records(&self) -> bool {
        self.site.max_pages > 1 || self.site.urls.len() > 1
    }

    pub fn earlier_records(&self, page: i64) -> Result<Vec<Record>, store::Error> {
        self.crawler.query(|db| store::pages::records(db, &self.site.name, page))
    }

    pub fn examples(&self) -> u64 {
        xxh3_64(&serde_json::to_vec(&self.site.extract.examples).unwrap_or_default())
    }

    /// The operator has changed the examples, so what was learned and stored is no guide.
    pub fn is_retaught(&self) -> bool {
        let memory = &self.before.memory;
        let is_edited = memory.settings != 0 && memory.settings != self.settings;
        is_edited && memory.examples != self.examples()
    }

    pub fn upholds(&self, doubt: &Doubt) -> bool {
        self.waiver.as_ref().is_none_or(|waiver| !waiver.covers(doubt))
    }
}
