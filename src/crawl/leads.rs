//! The links that are worth following, for the date, time or place that the listing leaves out.

use std::hash::BuildHasher;

use jiff::{Timestamp, civil::Date};
use rustc_hash::{FxBuildHasher, FxHashMap};
use url::Url;

use super::{
    context::Crawl,
    stop::key_of,
    visit::{PageVisit, visit_of},
};
use crate::{detail, event::Record, fetch::Origin, store::details::KnownDetail};

pub(super) struct Lead {
    pub url: Url,
    pub key: i64,
    pub origin: Origin,
    pub title: String,
    /// A hash of what the listing says of the page. When that changes, the page is read again.
    pub listed_as: u64,
    /// None if the listing gives no date.
    pub last_day: Option<Date>,
}

impl Lead {
    /// One for each page.
    pub fn all(crawl: &Crawl, visits: &[PageVisit], records: &[Record]) -> Vec<Self> {
        if !crawl.site.extract.details || crawl.site.max_pages == 1 {
            return Vec::new();
        }
        let is_hidden = visits.iter().any(|visit| visit.page.hides_status);
        let lacks_status =
            |record: &Record| is_hidden && record.starts_at.date() >= crawl.now.date();
        let dated = detail::with_gaps(records, lacks_status).filter_map(|record| {
            let last = record.ends_at.unwrap_or(record.starts_at);
            Some((record.url.as_ref()?, &record.title, Some(last)))
        });
        let undated = visits.iter().flat_map(|visit| &visit.page.undated);
        let links = undated.map(|entry| (&entry.url, &entry.title, None)).chain(dated);

        let (mut leads, mut by_page) = (Vec::<Self>::new(), FxHashMap::<i64, usize>::default());
        for (link, title, last) in links {
            let Some(url) = link.parse().ok().filter(detail::is_page) else { continue };
            let (key, last_day) = (key_of(&url), last.map(|last| last.date()));
            let mut origins = visits.iter().map(|visit| &visit.links);
            if let Some(index) = by_page.get(&key) {
                let lead = &mut leads[*index];
                lead.last_day = lead.last_day.and(lead.last_day.max(last_day));
            } else if visit_of(visits, key).is_none()
                && let Some(origin) = origins.find(|it| it.allows(&url, &crawl.site.fetch)).cloned()
            {
                by_page.insert(key, leads.len());
                let listed_as = FxBuildHasher.hash_one((title, last, crawl.settings));
                leads.push(Self { url, key, origin, title: title.clone(), listed_as, last_day });
            }
        }
        leads
    }

    pub fn is_past(&self, today: Date) -> bool {
        self.last_day.is_some_and(|day| day < today)
    }

    /// When the page is to be fetched. That of a past event is read once.
    pub fn due_at(&self, known: &FxHashMap<i64, KnownDetail>, today: Date) -> Option<Timestamp> {
        match known.get(&self.key).filter(|known| known.listed_as == self.listed_as) {
            None => Some(Timestamp::MIN),
            Some(_) if self.is_past(today) => None,
            Some(known) => Some(known.due_at),
        }
    }
}
