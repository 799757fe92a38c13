//! Turns what a crawl found into its verdict, the site's new state and the rest that is written.

use std::{mem::take, sync::Arc};

use jiff::Timestamp;
use serde_json::Value;

use super::{
    commit::Writes,
    context::Crawl,
    decide::{CrawlDecision, Update},
    details::Followed,
    lost_listing::ListingSearch,
    standing::last_crawl,
    troubles::Setback,
    walk::Walk,
    webhook::alert_body,
};
use crate::{
    drift::Verdict,
    store::{
        crawls::{ChangeCounts, LoggedCrawl},
        pages::Read,
        sites::{self, LastCrawl, Memory, State},
    },
};

/// What the stages gave.
pub(super) struct Findings {
    pub walk: Box<Walk>,
    /// None if the crawl had no need to look at the records.
    pub followed: Option<Followed>,
    pub decision: CrawlDecision,
    pub search: ListingSearch,
}

impl Findings {
    /// Of a crawl that fails with no page to show.
    pub fn failure(reason: String, retry_at: Option<Timestamp>) -> Self {
        let mut walk = Box::<Walk>::default();
        walk.troubles.retry_at = retry_at;
        let decision = CrawlDecision::refusal(Setback::Failed(reason));
        Self { walk, followed: None, decision, search: ListingSearch::NotMade }
    }

    fn verdict(&self, crawl: &Crawl) -> (Verdict, Option<String>) {
        let CrawlDecision { setback, update, .. } = &self.decision;
        let learning = update.as_ref().map(|_| &self.walk.learning);
        let relearned = learning.and_then(|it| it.relearned.clone()).or_else(|| {
            let is_relearned = self.followed.as_ref()?.is_relearned;
            is_relearned.then(|| "the detail pages no longer fit their pattern".to_owned())
        });
        let is_news = update.as_ref().is_some_and(|update| !update.plan.is_empty())
            || learning.is_some_and(|it| !it.learned.is_empty())
            || crawl.before.confirmed_at.is_none();
        match setback {
            Some(Setback::Failed(reason)) => (Verdict::Failed, Some(reason.clone())),
            Some(Setback::Held(doubt)) => (Verdict::Held, Some(doubt.reason.clone())),
            None if relearned.is_some() => (Verdict::Relearned, relearned),
            None if crawl.waiver.is_some() => (Verdict::Accepted, Some("by the operator".into())),
            None if is_news => (Verdict::Accepted, None),
            None => (Verdict::Unchanged, None),
        }
    }
}

pub(super) fn remember(crawl: &Crawl, findings: Findings) -> Writes {
    let Crawl { site, before, .. } = crawl;
    let now = crawl.now.timestamp();
    let (verdict, reason) = findings.verdict(crawl);
    let Findings { mut walk, mut followed, decision, search } = findings;
    let CrawlDecision { setback, accepts_pages, update } = decision;
    let hold = match &setback {
        Some(Setback::Held(doubt)) => Some(doubt),
        _ => None,
    };
    let held_page =
        hold.and_then(|hold| walk.suspects.page_to_keep(crawl, hold, &walk.doubted, &walk.visits));

    let mut memory = before.memory.clone();
    memory.retry_at = walk.troubles.retry_at.filter(|_| verdict == Verdict::Failed);
    memory.ground = hold.map(|hold| hold.ground);
    memory.warnings = take(&mut walk.troubles.warnings);
    match search {
        ListingSearch::NotNeeded => (memory.searched_at, memory.moved_to) = (None, None),
        ListingSearch::NotMade => {}
        ListingSearch::Made { at, found } => {
            (memory.searched_at, memory.moved_to) = (Some(at), found)
        }
    }
    if let Some(followed) = &mut followed {
        memory.details_due_at = followed.due_at;
        memory.warnings.append(&mut followed.warnings);
    }
    if let Some(update) = &update {
        remember_update(crawl, update, verdict, &mut memory);
    }
    match accepts_pages {
        true => walk.versions.remember(crawl, &walk.visits, verdict.is_good(), &mut memory),
        false => walk.visits.clear(),
    }
    let (read_pages, dropped_pages) = remember_pages(crawl, &mut walk, verdict, &mut memory);
    let last = last_crawl(crawl, verdict, reason.clone(), &memory);
    let alerts = alerts(crawl, &last, &mut memory);

    let is_repeat = before.last.as_ref().is_some_and(|earlier| match verdict {
        Verdict::Unchanged => earlier.verdict.is_good(),
        Verdict::Held | Verdict::Failed => earlier.reason == reason,
        Verdict::Accepted | Verdict::Relearned => false,
    });
    let was_troubled = before.last.as_ref().is_some_and(|last| !last.verdict.is_good());
    let new_warnings = memory.warnings.iter().filter(|it| !before.memory.warnings.contains(it));
    let (timezone, priority) = (sites::zone_name(&site.zone), site.priority);
    Writes {
        site: Arc::clone(site),
        now,
        entry: LoggedCrawl {
            crawled_at: now,
            verdict,
            reason,
            read_by: walk.learning.read_by,
            listed: memory.listed as u32,
            changes: ChangeCounts::default(),
        },
        is_news: !is_repeat,
        new_warnings: new_warnings.cloned().collect(),
        last_confirmed: before.confirmed_at,
        may_withdraw: verdict.is_good() && walk.versions.are_all_current(),
        has_new_settings: crawl.has_new_settings(),
        histories: walk.versions.into_changed_histories().filter(|_| update.is_some()),
        learned: if update.is_some() { walk.learning.learned } else { Vec::new() },
        plan: update.map(|update| update.plan).unwrap_or_default(),
        merges_all: !crawl.is_new() && (before.timezone != timezone || before.priority != priority),
        merge: Arc::clone(&crawl.crawler.merge),
        held_page,
        recovers: was_troubled && verdict.is_good(),
        details: followed.map(|followed| followed.changes).unwrap_or_default(),
        read_pages,
        dropped_pages,
        alerts,
        state: State {
            timezone: timezone.to_owned(),
            priority,
            confirmed_at: if verdict.is_good() { Some(now) } else { before.confirmed_at },
            last: Some(last),
            revision: before.revision,
            memory,
        },
    }
}

fn remember_update(crawl: &Crawl, update: &Update, verdict: Verdict, memory: &mut Memory) {
    let now = crawl.now.timestamp();
    memory.settled = verdict.is_good();
    memory.rolled_back &= !verdict.is_good();
    memory.was_lost &= !verdict.is_good();
    memory.losses = match (update.plan.losses, memory.losses) {
        (lost, _) if lost == 0 || crawl.waiver.is_some() => None,
        (lost, Some((before, at))) if lost == before => Some((lost, at)),
        (lost, _) => Some((lost, now)),
    };
    memory.listed = update.listed;
    memory.last_day = update.last_day;
    if crawl.has_new_settings() && verdict.is_good() {
        (memory.settings, memory.examples) = (crawl.settings, crawl.examples());
    }
    if !update.plan.added.is_empty() || memory.grew_at.is_none() {
        memory.grew_at = Some(now);
    }
}

/// Gives what to keep of each page that was read, and the pages that are no more.
fn remember_pages(
    crawl: &Crawl,
    walk: &mut Walk,
    verdict: Verdict,
    memory: &mut Memory,
) -> (Vec<Read>, Vec<i64>) {
    let mut others = take(&mut memory.pages);
    let mut read = Vec::new();
    memory.pages.reserve_exact(walk.visits.len() + walk.doubted.len());
    for visit in walk.visits.drain(..) {
        if let Some(records) = visit.records {
            let records = crawl.keeps_page_records().then_some(records);
            read.push(Read { key: visit.page.key, records, memo: visit.memo });
        }
        memory.pages.push(visit.page);
    }
    memory.pages.append(&mut walk.doubted);
    others.retain(|old| memory.pages.iter().all(|page| page.key != old.key));
    if !verdict.is_good() {
        // The crawl may not have got as far as these. Those never accepted say nothing.
        let accepted =
            others.extract_if(.., |page| page.content.is_some() || page.fingerprint.is_some());
        memory.pages.extend(accepted);
    }
    memory.warnings.extend(memory.pages.iter().flat_map(|page| &page.warnings).cloned());
    memory.warnings.dedup();
    (read, others.iter().map(|page| page.key).collect())
}

/// What to post to the webhook, if there is one.
fn alerts(crawl: &Crawl, last: &LastCrawl, memory: &mut Memory) -> Vec<Value> {
    let alerts = memory.watch.alerts(last.verdict, last.health, last.failures).into_iter();
    let body = |alert| alert_body(&crawl.site.name, alert, last.reason.as_deref(), last.crawled_at);
    alerts.filter(|_| crawl.crawler.webhook.is_some()).map(body).collect()
}
