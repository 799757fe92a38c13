//! The state in which a crawl leaves its site.

use std::mem::take;

use jiff::{SignedDuration, Timestamp};

use super::{
    decide::Update,
    pipeline::{Crawl, Setback},
};
use crate::{
    drift::{Health, Verdict},
    store::{
        pages::{Page, Read},
        sites::{LastCrawl, Memory},
    },
};

/// A site is quiet once nothing is to come and it has added nothing for this long, which is longer
/// than a summer break.
const QUIET_AFTER: SignedDuration = SignedDuration::from_hours(90 * 24);

impl Crawl {
    pub fn verdict(
        &self,
        setback: Option<&Setback>,
        update: Option<&Update>,
    ) -> (Verdict, Option<String>) {
        let changes_sightings = update.is_some_and(|update| !update.plan.is_empty());
        let is_first = self.before.confirmed_at.is_none();
        match setback {
            Some(Setback::Failed(reason)) => (Verdict::Failed, Some(reason.clone())),
            Some(Setback::Held(doubt)) => (Verdict::Held, Some(doubt.reason.clone())),
            None if self.relearned.is_some() => (Verdict::Relearned, self.relearned.clone()),
            None if self.waiver.is_some() => {
                (Verdict::Accepted, Some("by the operator".to_owned()))
            }
            None if changes_sightings || is_first || !self.learned.is_empty() => {
                (Verdict::Accepted, None)
            }
            None => (Verdict::Unchanged, None),
        }
    }

    pub fn remember_update(&self, memory: &mut Memory, update: &Update, verdict: Verdict) {
        memory.settled = verdict.is_good();
        memory.rolled_back &= !verdict.is_good();
        memory.was_lost &= !verdict.is_good();
        let (lost, earlier) = (update.plan.losses, memory.losses.take());
        if lost > 0 && self.waiver.is_none() {
            let has_changed = earlier.is_none_or(|(before, _)| lost != before);
            memory.losses = Some((lost, self.now.timestamp())).filter(|_| has_changed).or(earlier);
        }
        memory.listed = update.listed;
        memory.last_day = update.last_day;
        if memory.settings != self.settings && verdict.is_good() {
            (memory.settings, memory.examples) = (self.settings, self.examples());
        }
        if !update.plan.added.is_empty() || memory.grew_at.is_none() {
            memory.grew_at = Some(self.now.timestamp());
        }
    }

    /// Gives what to keep of each page that was read, and the pages that are no more.
    pub fn remember_pages(
        &mut self,
        memory: &mut Memory,
        verdict: Verdict,
    ) -> (Vec<Read>, Vec<i64>) {
        let keeps_records = self.keeps_page_records();
        let (mut pages, mut records) = (Vec::<Page>::new(), Vec::new());
        for visit in self.visits.drain(..) {
            records.extend(
                visit
                    .records
                    .map(|all| Read { key: visit.page.key, records: keeps_records.then_some(all) }),
            );
            pages.push(visit.page);
        }
        pages.append(&mut self.doubted);
        let mut others = take(&mut memory.pages);
        others.retain(|old| pages.iter().all(|page| page.key != old.key));
        if !verdict.is_good() {
            // The crawl may not have got as far as these. Those never accepted say nothing.
            pages.extend(
                others.extract_if(.., |page| page.content.is_some() || page.look.is_some()),
            );
        }
        memory.warnings = take(&mut self.warnings);
        memory.warnings.extend(pages.iter().flat_map(|page| &page.warnings).cloned());
        memory.warnings.dedup();
        memory.pages = pages;
        (records, others.into_iter().map(|page| page.key).collect())
    }

    pub fn is_quiet(&self, memory: &Memory) -> bool {
        let is_long_ago = |time: Timestamp| time.duration_until(self.now.timestamp()) > QUIET_AFTER;
        memory.last_day.is_none_or(|day| day < self.now.date())
            && memory.grew_at.is_some_and(is_long_ago)
    }

    pub fn last_crawl(
        &self,
        earlier: Option<&LastCrawl>,
        verdict: Verdict,
        reason: Option<String>,
        memory: &Memory,
    ) -> LastCrawl {
        let now = self.now.timestamp();
        let (health, reason) = match verdict {
            Verdict::Failed => (Health::Failing, reason),
            Verdict::Held => (Health::Held, reason),
            _ if memory.pages.iter().any(|page| page.rules_broken) => (
                Health::RulesBroken,
                Some("its rules no longer read the page, and a learned pattern does; update or remove them".into()),
            ),
            _ if self.is_quiet(memory) => (
                Health::Quiet,
                Some("nothing is to come or has been added for 90 days; check whether the listing has moved".into()),
            ),
            _ => (Health::Ok, reason),
        };
        let lasting = earlier.filter(|earlier| earlier.health == health);
        LastCrawl {
            health,
            health_since: lasting.map_or(now, |earlier| earlier.health_since),
            verdict,
            reason,
            crawled_at: now,
            failures: match verdict {
                Verdict::Failed => lasting.map_or(0, |earlier| earlier.failures).saturating_add(1),
                _ => 0,
            },
        }
    }
}
