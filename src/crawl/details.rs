//! Follows records' links for the date, time or place that the listing leaves out.

use std::hash::BuildHasher;

use jiff::{SignedDuration, Timestamp, civil::Date};
use rustc_hash::{FxBuildHasher, FxHashMap};
use url::Url;

use super::{decide::Decision, pipeline::Crawl, walk::key_of};
use crate::{
    detail::{self, Detail, Facts},
    event::Record,
    extract::{Context, Source},
    fetch::{self, ErrorKind, Origin, Request, Response},
    store::{
        self,
        details::{self, Known},
    },
};

/// Pages are read this many at a time, which bounds the memory that they take.
const BATCH: usize = 10;
/// After so many failures in a row, the rest wait for the next crawl.
const MOST_FAILURES: usize = 3;
const RETRY_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// A page that is no longer linked is kept for this long, in case its record comes back.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// A link that is worth following.
struct Lead {
    url: Url,
    origin: Origin,
    title: String,
    listed_as: u64,
    /// None if the listing gives no date.
    last_day: Option<Date>,
}

/// A crawl's records, while their gaps are being filled.
struct Work {
    records: Vec<Record>,
    leads: Vec<Lead>,
    known: FxHashMap<i64, Known>,
}

enum Step {
    Decided(Decision),
    Fetch(Work),
}

impl Crawl {
    pub fn are_details_due(&self) -> bool {
        let due = self.before.memory.details_due_at;
        self.setback.is_none() && due.is_some_and(|time| time <= self.now.timestamp())
    }

    /// Gathers the records, completes them from their own pages, and decides.
    pub async fn decide_with_details(
        self: Box<Self>,
    ) -> Result<(Box<Self>, Decision), store::Error> {
        let (mut crawl, step) = self.compute(Self::begin_details).await?;
        let mut work = match step {
            Step::Decided(decision) => return Ok((crawl, decision)),
            Step::Fetch(work) => work,
        };
        let mut failures = 0;
        for batch in crawl.due_leads(&work).chunks(BATCH) {
            let mut fetched = Vec::new();
            for &index in batch {
                if failures == MOST_FAILURES {
                    break;
                }
                let lead = &work.leads[index];
                let (options, now) = (&crawl.site.fetch, crawl.now.timestamp());
                let request = Request {
                    url: &lead.url,
                    options,
                    validators: None,
                    origin: &lead.origin,
                    now,
                };
                match crawl.crawler.fetcher.get(request).await {
                    Ok(response) => {
                        failures = 0;
                        fetched.push((index, response));
                    }
                    Err(error) => {
                        let is_lasting = error.is_not_found() || error.kind == ErrorKind::Forbidden;
                        failures += usize::from(!is_lasting);
                        crawl.warnings.push(error.to_string());
                        let retry_at = now.saturating_add(RETRY_AFTER).ok().max(error.retry_at);
                        crawl.note_detail(&mut work, index, None, retry_at.filter(|_| !is_lasting));
                    }
                }
            }
            let read =
                move |crawl: &mut Self| crawl.read_details(&mut work, &fetched).map(|()| work);
            (crawl, work) = crawl.compute(read).await?;
        }
        crawl.compute(|crawl| crawl.end_details(work)).await
    }

    fn begin_details(&mut self) -> Result<Step, store::Error> {
        let records = self.records()?;
        let leads = self.leads(&records);
        let known = match leads.is_empty() {
            true => FxHashMap::default(),
            false => self.crawler.query(|db| details::load(db, &self.site.name))?,
        };
        let work = Work { records, leads, known };
        Ok(match self.due_leads(&work).is_empty() {
            true => Step::Decided(self.end_details(work)?),
            false => Step::Fetch(work),
        })
    }

    /// One for each page.
    fn leads(&self, records: &[Record]) -> Vec<Lead> {
        if !self.site.extract.details || self.site.max_pages == 1 {
            return Vec::new();
        }
        let is_hidden = self.visits.iter().any(|visit| visit.page.hides_status);
        let lacks_status =
            |record: &Record| is_hidden && record.starts_at.date() >= self.now.date();
        let dated = detail::with_gaps(records, lacks_status).filter_map(|record| {
            Some((
                record.url.as_ref()?,
                &record.title,
                Some(record.ends_at.unwrap_or(record.starts_at)),
            ))
        });
        let undated = self.visits.iter().flat_map(|visit| &visit.page.undated);
        let (mut leads, mut by_page) = (Vec::<Lead>::new(), FxHashMap::<i64, usize>::default());
        for (link, title, last) in
            undated.map(|entry| (&entry.url, &entry.title, None)).chain(dated)
        {
            let Some(url) = link.parse().ok().filter(detail::is_page) else { continue };
            let (key, last_day) = (key_of(&url), last.map(|last| last.date()));
            if let Some(index) = by_page.get(&key) {
                let lead = &mut leads[*index];
                lead.last_day = lead.last_day.and(lead.last_day.max(last_day));
            } else if self.visits.iter().all(|visit| visit.page.key != key)
                && let Some(visit) =
                    self.visits.iter().find(|visit| visit.links.allows(&url, &self.site.fetch))
            {
                by_page.insert(key, leads.len());
                let listed_as = FxBuildHasher.hash_one((title, last, self.settings));
                leads.push(Lead {
                    url,
                    origin: visit.links.clone(),
                    title: title.clone(),
                    listed_as,
                    last_day,
                });
            }
        }
        leads
    }

    /// When a page is to be fetched. That of a past event is read once.
    fn due_at(&self, lead: &Lead, work: &Work) -> Option<Timestamp> {
        match work.known.get(&key_of(&lead.url)).filter(|known| known.listed_as == lead.listed_as) {
            None => Some(Timestamp::MIN),
            Some(_) if lead.last_day.is_some_and(|day| day < self.now.date()) => None,
            Some(known) => Some(known.due_at),
        }
    }

    /// As many as `max_pages` allows: those to come before past ones, the new before the stale.
    fn due_leads(&self, work: &Work) -> Vec<usize> {
        let due = work.leads.iter().enumerate().filter_map(|(index, lead)| {
            let due_at = self.due_at(lead, work).filter(|time| *time <= self.now.timestamp())?;
            let is_past = lead.last_day.is_some_and(|day| day < self.now.date());
            Some((is_past, due_at, lead.last_day, index))
        });
        let mut due: Vec<_> = due.collect();
        due.sort_unstable();
        due.into_iter().take(self.pages_left).map(|(.., index)| index).collect()
    }

    fn read_details(
        &mut self,
        work: &mut Work,
        fetched: &[(usize, Response)],
    ) -> Result<(), store::Error> {
        let template = match &self.details.template {
            Some(learned) => Some(learned.clone()),
            None => self.crawler.query(|db| details::template(db, &self.site.name))?,
        };
        let context = Context::new(&self.site.extract, &self.now);
        let (mut indices, mut pages, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (index, response) in fetched {
            let source = Source {
                bytes: &response.body,
                charset: response.charset.as_deref(),
                url: &response.url,
            };
            let page = Detail::read(source, &work.leads[*index].title, context);
            if page.is_some() { &mut indices } else { &mut others }.push(*index);
            pages.extend(page);
        }
        let (facts, learned) = detail::read(&pages, template.as_ref(), context);
        if learned.is_some() && template.is_some() && self.details.template.is_none() {
            self.relearned
                .get_or_insert_with(|| "the detail pages no longer fit their pattern".into());
        }
        self.details.template = learned.or(self.details.template.take());
        let unread = others.into_iter().map(|index| (index, None));
        for (index, facts) in indices.into_iter().zip(facts.into_iter().map(Some)).chain(unread) {
            self.note_detail(work, index, facts, None);
        }
        Ok(())
    }

    /// A link from a page, less any secret of any of the site's addresses.
    fn publishable(&self, link: String) -> Option<String> {
        let stops = self.first_stops().into_iter();
        let mut secrets = stops.map(|stop| fetch::concealer(&stop.url, &self.site.fetch));
        secrets.try_fold(link, fetch::publishable)
    }

    /// A page that fails, or has lost its date, keeps what it last said.
    fn note_detail(
        &mut self,
        work: &mut Work,
        index: usize,
        mut facts: Option<Facts>,
        retry_at: Option<Timestamp>,
    ) {
        let lead = &work.leads[index];
        let key = key_of(&lead.url);
        if let Some(Facts { image, .. }) = &mut facts {
            *image = image.take().and_then(|link| self.publishable(link));
        }
        let old = work.known.remove(&key).and_then(|known| known.facts);
        let facts = facts
            .filter(|new| new.is_event() || !old.as_ref().is_some_and(Facts::is_event))
            .or(old);
        let due_at = retry_at.unwrap_or_else(|| self.site.extract.refresh_details.after(&self.now));
        let known = Known { listed_as: lead.listed_as, due_at, facts };
        self.details.pages.push((key, Some(known.clone())));
        work.known.insert(key, known);
    }

    fn end_details(&mut self, mut work: Work) -> Result<Decision, store::Error> {
        let due_at = work.leads.iter().filter_map(|lead| self.due_at(lead, &work)).min();
        if self.pages_left == 0 && due_at == Some(Timestamp::MIN) {
            self.warnings.push(
                "`max_pages` leaves no room for detail pages; raise it to have times and places"
                    .into(),
            );
        }
        self.before.memory.details_due_at = due_at.filter(|_| self.pages_left > 0);

        let mut facts = FxHashMap::default();
        for key in work.leads.iter().map(|lead| key_of(&lead.url)) {
            facts.extend(work.known.remove(&key).and_then(|known| Some((key, known.facts?))));
        }
        let is_forgotten =
            |known: &Known| known.due_at.duration_until(self.now.timestamp()) > KEPT_FOR;
        let forgotten = work.known.iter().filter(|(_, known)| is_forgotten(known));
        self.details.pages.extend(forgotten.map(|(key, _)| (*key, None)));
        if !facts.is_empty() {
            let undated = self.visits.iter().flat_map(|visit| &visit.page.undated);
            let facts_of = |link: &str| facts.get(&key_of(&link.parse().ok()?));
            self.filtered_out += detail::complete(
                &mut work.records,
                undated,
                facts_of,
                &self.site.zone,
                &self.site.extract,
            );
        }
        self.decide(work.records)
    }
}
