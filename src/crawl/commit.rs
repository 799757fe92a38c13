//! Writes a crawl: all of it, or none.

use std::{mem::take, sync::Arc};

use futures_util::TryFutureExt;
use jiff::Timestamp;
use serde_json::Value;

use super::{outcome::Outcome, stop::key_of};
use crate::{
    config::Site,
    drift::SightingChanges,
    merge,
    store::{
        self, Batch, Writer, alerts,
        crawls::{self, ChangeCounts, LoggedCrawl},
        held,
        histories::{self, Histories},
        pages,
        patterns::{self, Learned},
        sightings,
        sites::{self, State},
    },
};

/// Everything that one crawl writes.
pub(super) struct Writes {
    pub site: Arc<Site>,
    pub now: Timestamp,
    /// The site's new state, but at the revision that the crawl began with.
    pub state: State,
    pub entry: LoggedCrawl,
    /// The crawl did not just repeat the last.
    pub is_news: bool,
    /// Those that the last crawl did not give.
    pub new_warnings: Vec<String>,
    pub last_confirmed: Option<Timestamp>,
    pub plan: SightingChanges,
    /// The crawl shows that what was missing still is.
    pub may_withdraw: bool,
    pub has_new_settings: bool,
    pub histories: Option<Histories>,
    /// The site's zone or priority has changed, which any of its events may depend on.
    pub merges_all: bool,
    pub merge: Arc<merge::Options>,
    pub learned: Vec<Learned>,
    pub held_page: Option<held::HeldPage>,
    /// The last crawl may have left a held page, which this one makes stale.
    pub recovers: bool,
    pub details: store::details::DetailChanges,
    pub read_pages: Vec<pages::Read>,
    pub dropped_pages: Vec<i64>,
    pub alerts: Vec<Value>,
}

impl Writes {
    /// Joins the writer's queue at once. Gives nothing, and writes nothing, if another process has
    /// changed the site meanwhile.
    pub fn commit(
        mut self: Box<Self>,
        writer: &Writer,
    ) -> impl Future<Output = Result<Option<Outcome>, store::Error>> {
        let outcome = Outcome {
            site: self.site.name.clone(),
            verdict: self.entry.verdict,
            reason: self.entry.reason.clone(),
            listed: self.state.memory.listed,
            changes: ChangeCounts::default(),
            retry_at: self.state.memory.retry_at,
            warnings: take(&mut self.new_warnings),
        };
        let written = writer.write_crawl(self.bytes(), move |batch| self.apply(batch));
        written.map_ok(move |changes| changes.map(|changes| Outcome { changes, ..outcome }))
    }

    /// Roughly the memory that the crawl holds until it is committed.
    fn bytes(&self) -> usize {
        let kept = self.read_pages.iter().flat_map(|page| &page.records).map(Vec::len);
        let records = self.plan.added.len() + self.plan.edited.len() + kept.sum::<usize>();
        let learned = self.learned.iter().map(|learned| 8000 + 4 * learned.page.len());
        let held = self.held_page.as_ref().map_or(0, |page| page.body.len());
        let memos = self.read_pages.iter().flat_map(|page| &page.memo).map(Vec::len);
        5000 + memos.sum::<usize>() + held + 1200 * records + learned.sum::<usize>()
    }

    fn apply(&mut self, batch: &mut Batch<'_>) -> rusqlite::Result<Option<ChangeCounts>> {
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

        if self.has_new_settings {
            let display_name = self.site.display_name.as_deref();
            sites::describe(batch, site, key_of(self.site.url()), display_name)?;
        }
        let mut changed = sightings::apply(batch, site, &self.plan, self.last_confirmed, now)?;
        let withdrawn = sightings::withdraw(batch, due)?;
        self.entry.changes = ChangeCounts {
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
