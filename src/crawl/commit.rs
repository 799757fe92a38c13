//! Writes a crawl: all of it, or none.

use std::{mem::take, sync::Arc};

use jiff::Timestamp;
use serde_json::Value;

use super::{
    Outcome,
    decide::Decision,
    pipeline::{Crawl, Setback},
    walk::key_of,
    webhook,
};
use crate::{
    config::Site,
    drift::{Plan, Verdict},
    merge,
    store::{
        self, Batch, alerts,
        crawls::{self, Changes, Entry},
        held,
        histories::{self, Histories},
        pages,
        patterns::{self, Learned},
        sightings,
        sites::{self, State},
    },
};

/// Everything that one crawl writes.
struct Writes {
    site: Arc<Site>,
    now: Timestamp,
    /// The site's new state, but at the revision that the crawl began with.
    state: State,
    entry: Entry,
    /// The crawl did not just repeat the last.
    is_news: bool,
    last_confirmed: Option<Timestamp>,
    plan: Plan,
    /// The crawl shows that what was missing still is.
    may_withdraw: bool,
    /// The site's file is new or has changed.
    is_edited: bool,
    histories: Option<Histories>,
    /// The site's zone or priority has changed, which any of its events may depend on.
    merges_all: bool,
    merge: Arc<merge::Options>,
    learned: Vec<Learned>,
    held_page: Option<held::Page>,
    /// The last crawl may have left a held page, which this one makes stale.
    recovers: bool,
    details: store::details::Changes,
    read_pages: Vec<pages::Read>,
    dropped_pages: Vec<i64>,
    alerts: Vec<Value>,
}

impl Crawl {
    /// Gives nothing, and writes nothing, if another process has changed the site meanwhile.
    pub async fn commit(
        mut self: Box<Self>,
        decision: Decision,
    ) -> Result<Option<Outcome>, store::Error> {
        let old_warnings = take(&mut self.before.memory.warnings);
        let mut writes = self.writes(decision);
        let memory = &writes.state.memory;
        let warnings = memory.warnings.iter().filter(|warning| !old_warnings.contains(warning));
        let outcome = Outcome {
            site: self.site.name.clone(),
            verdict: writes.entry.verdict,
            reason: writes.entry.reason.clone(),
            listed: memory.listed,
            changes: Changes::default(),
            retry_at: memory.retry_at,
            warnings: warnings.cloned().collect(),
        };
        let writer = self.crawler.writer.clone();
        drop(self);
        let changes = writer.write_crawl(writes.bytes(), move |batch| writes.apply(batch)).await?;
        Ok(changes.map(|changes| Outcome { changes, ..outcome }))
    }

    fn writes(&mut self, decision: Decision) -> Writes {
        let Decision { setback, accepts_pages, update } = decision;
        let now = self.now.timestamp();
        if update.is_none() {
            self.learned.clear();
        }
        let (verdict, reason) = self.verdict(setback.as_ref(), update.as_ref());
        let held_page = self.page_to_keep(setback.as_ref());
        let was_troubled = self.before.last.as_ref().is_some_and(|last| !last.verdict.is_good());
        let mut memory = take(&mut self.before.memory);
        let is_edited = memory.settings != self.settings;
        memory.retry_at = self.retry_at.filter(|_| verdict == Verdict::Failed);
        memory.ground = match &setback {
            Some(Setback::Held(doubt)) => Some(doubt.ground),
            _ => None,
        };
        if let Some(update) = &update {
            self.remember_update(&mut memory, update, verdict);
        }
        if accepts_pages {
            self.remember_old_copies(&mut memory, verdict.is_good());
        } else {
            self.visits.clear();
        }
        let (read_pages, dropped_pages) = self.remember_pages(&mut memory, verdict);

        let earlier = self.before.last.take();
        let last = self.last_crawl(earlier.as_ref(), verdict, reason.clone(), &memory);
        let alerts = memory.watch.alerts(verdict, last.health, last.failures);
        let alerts = alerts.into_iter().filter(|_| self.crawler.webhook.is_some());
        let alerts: Vec<_> = alerts
            .map(|alert| {
                webhook::alert_body(&self.site.name, alert, last.reason.as_deref(), last.crawled_at)
            })
            .collect();
        let is_repeat = earlier.is_some_and(|earlier| match verdict {
            Verdict::Unchanged => earlier.verdict.is_good(),
            Verdict::Held | Verdict::Failed => earlier.reason == reason,
            Verdict::Accepted | Verdict::Relearned => false,
        });
        let (timezone, priority) = (sites::zone_name(&self.site.zone), self.site.priority);
        Writes {
            site: Arc::clone(&self.site),
            now,
            entry: Entry {
                crawled_at: now,
                verdict,
                reason,
                read_by: self.read_by,
                listed: memory.listed as u32,
                changes: Changes::default(),
            },
            is_news: !is_repeat,
            last_confirmed: self.before.confirmed_at,
            histories: self.versions.take_changed_histories().filter(|_| update.is_some()),
            may_withdraw: verdict.is_good() && self.versions.are_all_current(),
            is_edited,
            plan: update.map(|update| update.plan).unwrap_or_default(),
            merges_all: self.before.revision > 0
                && (self.before.timezone != timezone || self.before.priority != priority),
            merge: Arc::clone(&self.crawler.merge),
            learned: take(&mut self.learned),
            held_page,
            recovers: was_troubled && verdict.is_good(),
            details: take(&mut self.details),
            read_pages,
            dropped_pages,
            alerts,
            state: State {
                timezone: timezone.to_owned(),
                priority,
                confirmed_at: if verdict.is_good() { Some(now) } else { self.before.confirmed_at },
                last: Some(last),
                revision: self.before.revision,
                memory,
            },
        }
    }
}

impl Writes {
    /// Roughly the memory that the crawl holds until it is committed.
    fn bytes(&self) -> usize {
        let kept = self.read_pages.iter().flat_map(|page| &page.records).map(Vec::len);
        let records = self.plan.added.len() + self.plan.edited.len() + kept.sum::<usize>();
        let learned = self.learned.iter().map(|learned| 8000 + 4 * learned.page.len());
        let held = self.held_page.as_ref().map_or(0, |page| page.body.len());
        5000 + held + 1200 * records + learned.sum::<usize>()
    }

    fn apply(&mut self, batch: &mut Batch<'_>) -> rusqlite::Result<Option<Changes>> {
        let (site, now) = (self.site.name.as_str(), self.now);
        let mut due =
            if self.may_withdraw { sightings::due(batch, site, now)? } else { Vec::new() };
        let missing = self.plan.missing.iter().filter_map(|(id, at)| Some((*id, (*at)?)));
        let overdue =
            missing.chain(self.plan.still_missing.iter().copied()).filter(|(_, at)| *at <= now);
        due.extend(overdue.map(|(id, _)| id).filter(|_| self.may_withdraw));
        let is_news = self.is_news || !due.is_empty() || !self.plan.is_empty();
        let matters = is_news || !self.read_pages.is_empty() || !self.alerts.is_empty();
        let revision = self.state.revision + i64::from(matters);
        if !sites::save(batch, site, &self.state, revision)? {
            return Ok(None);
        }

        if self.is_edited {
            sites::set_url_hash(batch, site, key_of(self.site.url()))?;
            sites::set_display_name(batch, site, self.site.display_name.as_deref())?;
        }
        let mut changed = sightings::apply(batch, site, &self.plan, self.last_confirmed, now)?;
        let withdrawn = sightings::withdraw(batch, due)?;
        self.entry.changes = Changes {
            added: self.plan.added.len() as u32,
            changed: self.plan.edited.len() as u32,
            missing: self.plan.missing.len() as u32,
            withdrawn: withdrawn.len() as u32,
        };
        changed.extend(withdrawn);
        if self.merges_all {
            changed = sightings::ids_of(batch, site)?;
        }
        batch.merge(changed, &self.merge, now);

        self.read_pages.iter().try_for_each(|page| pages::save(batch, site, page))?;
        self.dropped_pages.iter().try_for_each(|page| pages::forget(batch, site, *page))?;
        self.learned.iter().try_for_each(|learned| patterns::add(batch, site, learned, now))?;
        self.histories.iter().try_for_each(|all| histories::save(batch, site, all))?;
        self.held_page.iter().try_for_each(|page| held::keep(batch, site, page))?;
        if self.recovers {
            held::forget(batch, site)?;
        }
        store::details::save(batch, site, &self.details)?;
        self.alerts.iter().try_for_each(|body| alerts::add(batch, site, body))?;
        if is_news {
            crawls::log(batch, site, revision, &self.entry)?;
        }
        Ok(Some(self.entry.changes))
    }
}
