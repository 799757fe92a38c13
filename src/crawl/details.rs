//! Completes records from the pages that they link to.

use std::{mem::take, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;

use super::{context::Crawl, leads::Lead, stop::key_of, troubles::is_absent, walk::Walk};
use crate::{
    detail::{self, DetailPage, Facts},
    event::Record,
    extract::{Context, Source},
    fetch::{Request, Response},
    store::{
        self,
        details::{self, DetailChanges, KnownDetail},
    },
};

/// Pages are read this many at a time, which bounds the memory that they take.
const BATCH: usize = 10;
/// After so many failures in a row, the rest wait for the next crawl.
const MOST_FAILURES: usize = 3;
const RETRY_AFTER: SignedDuration = SignedDuration::from_hours(1);
/// A page that is no longer linked is kept for this long, in case its record comes back.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// A crawl's records, while their gaps are being filled.
pub(super) struct Details {
    records: Vec<Record>,
    leads: Vec<Lead>,
    known: FxHashMap<i64, KnownDetail>,
    /// The leads to fetch now, by index.
    due: Vec<usize>,
    followed: Followed,
}

/// What following the links gave, besides the records.
#[derive(Default)]
pub(super) struct Followed {
    pub changes: DetailChanges,
    /// When a detail page is next to be fetched.
    pub due_at: Option<Timestamp>,
    /// The detail pages no longer fit their stored pattern.
    pub is_relearned: bool,
    /// How many records the site's filters left out, once they were complete.
    pub filtered_out: usize,
    pub warnings: Vec<String>,
}

/// Whether a detail page is to be fetched even if the listing is as it was.
pub(super) fn are_due(crawl: &Crawl, walk: &Walk) -> bool {
    let due_at = crawl.before.memory.details_due_at;
    walk.troubles.setback.is_none() && due_at.is_some_and(|time| time <= crawl.now.timestamp())
}

impl Details {
    /// Chooses as many pages as `max_pages` allows: those of events to come before past ones, and
    /// the new before the stale.
    pub fn new(crawl: &Crawl, walk: &Walk, records: Vec<Record>) -> Result<Self, store::Error> {
        let (now, today) = (crawl.now.timestamp(), crawl.now.date());
        let leads = Lead::all(crawl, &walk.visits, &records);
        let known = if leads.is_empty() { <_>::default() } else { crawl.stored(details::load)? };
        let due = leads.iter().enumerate().filter_map(|(index, lead)| {
            let due_at = lead.due_at(&known, today).filter(|time| *time <= now)?;
            Some((lead.is_past(today), due_at, lead.last_day, index))
        });
        let mut due: Vec<_> = due.collect();
        due.sort_unstable();
        let due = due.into_iter().take(walk.pages_left).map(|(.., index)| index).collect();
        Ok(Self { records, leads, known, due, followed: Followed::default() })
    }

    pub fn has_pages_to_fetch(&self) -> bool {
        !self.due.is_empty()
    }

    pub async fn fetch(mut self, crawl: &Arc<Crawl>) -> Result<Self, store::Error> {
        let (options, now) = (&crawl.site.fetch, crawl.now.timestamp());
        let mut failures = 0;
        for batch in take(&mut self.due).chunks(BATCH) {
            let mut fetched = Vec::new();
            for &index in batch {
                if failures == MOST_FAILURES {
                    break;
                }
                let Lead { url, origin, .. } = &self.leads[index];
                let request = Request { url, options, validators: None, origin, now };
                match crawl.crawler.fetcher.get(request).await {
                    Ok(response) => {
                        failures = 0;
                        fetched.push((index, response));
                    }
                    Err(error) => {
                        let may_pass = !is_absent(&error);
                        failures += usize::from(may_pass);
                        self.followed.warnings.push(error.to_string());
                        let retry_at = now.saturating_add(RETRY_AFTER).ok().max(error.retry_at);
                        self.note(crawl, index, None, retry_at.filter(|_| may_pass));
                    }
                }
            }
            self = crawl.compute(move |crawl| self.read(crawl, &fetched).map(|()| self)).await?;
        }
        Ok(self)
    }

    fn read(&mut self, crawl: &Crawl, fetched: &[(usize, Response)]) -> Result<(), store::Error> {
        let Followed { changes, is_relearned, .. } = &mut self.followed;
        let pattern = match &changes.pattern {
            Some(learned) => Some(learned.clone()),
            None => crawl.stored(details::pattern)?,
        };
        let context = Context::new(&crawl.site.extract, &crawl.now);
        let (mut indices, mut pages, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (index, Response { body, charset, url, .. }) in fetched {
            let source = Source { bytes: body, charset: charset.as_deref(), url };
            let page = DetailPage::read(source, &self.leads[*index].title, context);
            if page.is_some() { &mut indices } else { &mut others }.push(*index);
            pages.extend(page);
        }
        let (facts, learned) = detail::read(&pages, pattern.as_ref(), context);
        *is_relearned |= learned.is_some() && pattern.is_some() && changes.pattern.is_none();
        changes.pattern = learned.or(changes.pattern.take());
        let unread = others.into_iter().map(|index| (index, None));
        for (index, facts) in indices.into_iter().zip(facts.into_iter().map(Some)).chain(unread) {
            self.note(crawl, index, facts, None);
        }
        Ok(())
    }

    /// A page that fails, or has lost its date, keeps what it last said.
    fn note(
        &mut self,
        crawl: &Crawl,
        index: usize,
        mut facts: Option<Facts>,
        retry_at: Option<Timestamp>,
    ) {
        let Lead { key, listed_as, .. } = self.leads[index];
        if let Some(Facts { image, .. }) = &mut facts {
            *image = image.take().and_then(|link| crawl.concealer().link(link));
        }
        let old = self.known.remove(&key).and_then(|known| known.facts);
        let facts = facts
            .filter(|new| new.is_event() || !old.as_ref().is_some_and(Facts::is_event))
            .or(old);
        let due_at =
            retry_at.unwrap_or_else(|| crawl.site.extract.refresh_details.after(&crawl.now));
        let known = KnownDetail { listed_as, due_at, facts };
        self.followed.changes.pages.push((key, Some(known.clone())));
        self.known.insert(key, known);
    }

    /// Fills the records' gaps from all that is known of their pages.
    pub fn finish(self, crawl: &Crawl, walk: &Walk) -> (Vec<Record>, Followed) {
        let Self { mut records, leads, mut known, mut followed, .. } = self;
        let Crawl { site, now, .. } = crawl;
        let due_at = leads.iter().filter_map(|lead| lead.due_at(&known, now.date())).min();
        if walk.pages_left > 0 {
            followed.due_at = due_at;
        } else if due_at == Some(Timestamp::MIN) {
            let warning =
                "`max_pages` leaves no room for detail pages; raise it to have times and places";
            followed.warnings.push(warning.to_owned());
        }

        let linked = leads.iter().filter_map(|it| Some((it.key, known.remove(&it.key)?.facts?)));
        let facts: FxHashMap<_, _> = linked.collect();
        known.retain(|_, unlinked| unlinked.due_at.duration_until(now.timestamp()) > KEPT_FOR);
        followed.changes.pages.extend(known.into_keys().map(|key| (key, None)));
        if !facts.is_empty() {
            let undated = walk.visits.iter().flat_map(|visit| &visit.page.undated);
            let facts_of = |link: &str| facts.get(&key_of(&link.parse().ok()?));
            followed.filtered_out =
                detail::complete(&mut records, undated, facts_of, &site.zone, &site.extract);
        }
        (records, followed)
    }
}
