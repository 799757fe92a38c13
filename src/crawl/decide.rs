//! Turns a crawl's pages into what is to be written.

use jiff::{SignedDuration, Timestamp, civil::Date};
use rustc_hash::FxHashSet;

use super::pipeline::{Crawl, Setback, Visit};
use crate::{
    drift::{Circumstances, Doubt, Ground, Plan, Sighting, vet_emptiness},
    event::Record,
    store::{self, pages, sightings},
};

/// A list that shrinks again within this time is judged on its losses together.
const LOSSES_ADD_UP_FOR: SignedDuration = SignedDuration::from_hours(8 * 24);

#[derive(Default)]
pub(super) struct Decision {
    /// Why the crawl does not confirm the site. Other pages' news may be stored all the same.
    pub setback: Option<Setback>,
    /// The pages that were visited are to be remembered as accepted.
    pub accepts_pages: bool,
    pub update: Option<Update>,
}

/// What the pages mean for the sightings.
pub(super) struct Update {
    pub plan: Plan,
    pub listed: usize,
    pub last_day: Option<Date>,
}

impl Decision {
    pub fn refusal(setback: Setback) -> Self {
        Self { setback: Some(setback), ..Self::default() }
    }
}

impl Crawl {
    /// Decides without the sightings where no page has brought anything new.
    pub fn decide_at_once(&self) -> Option<Decision> {
        if self.visits.iter().any(|visit| visit.records.is_some()) {
            return None;
        }
        let memory = &self.before.memory;
        let accepted = memory.pages.iter().filter(|page| page.content.is_some());
        let visited =
            self.visits.iter().map(|visit| &visit.page).filter(|page| page.content.is_some());
        let has_same_pages = accepted.map(|page| page.key).eq(visited.map(|page| page.key));
        (self.setback.is_some() || memory.settled && has_same_pages).then(|| Decision {
            setback: self.setback.clone(),
            accepts_pages: true,
            update: None,
        })
    }

    pub fn decide(&mut self, records: Vec<Record>) -> Result<Decision, store::Error> {
        self.hold_for_lost_pages(&records)?;
        let setback = self.setback.clone();
        let pushed_off = self.advance_histories(setback.is_none())?;
        let memory = &self.before.memory;
        let is_edited = memory.settings != self.settings;
        let circumstances = Circumstances {
            redesigned: self.relearned.is_some() || self.is_retaught() || memory.rolled_back,
            incomplete: setback.is_some(),
            truncated: self.truncated,
            newly_filtered: if is_edited { self.filtered_out } else { 0 },
            pushed_off,
            recent_losses: self.recent_losses(),
            withdraw_at: self.versions.withdraw_at,
        };
        let nothing_found = self.nothing_found(&records);
        let count = records.len();
        let last_day = records.iter().map(|r| r.ends_at.unwrap_or(r.starts_at).date()).max();
        let stored = self.candidates(&records)?;
        let mut plan = Plan::new(records, &stored, circumstances, &self.now);

        let other_kind = self.other_kind().filter(|_| !plan.added.is_empty());
        let doubts =
            [other_kind, self.unvouched_for(count, &plan), nothing_found, plan.doubt.take()];
        if let Some(doubt) = doubts.into_iter().flatten().find(|doubt| self.upholds(doubt)) {
            self.remember_hold(&doubt);
            return Ok(Decision::refusal(setback.unwrap_or(Setback::Held(doubt))));
        }
        let was_listed = stored.iter().filter(|old| old.listed).count();
        let listed = was_listed + plan.added.len() + plan.returned - plan.missing.len();
        Ok(Decision {
            setback,
            accepts_pages: true,
            update: Some(Update { plan, listed, last_day }),
        })
    }

    /// The records of every trusted page, changed or not.
    pub fn records(&mut self) -> Result<Vec<Record>, store::Error> {
        if !self.keeps_page_records() {
            // Left in place as an empty list, which still marks the page as read.
            let only = self.visits.first_mut().and_then(|visit| visit.records.as_mut());
            return Ok(only.map(std::mem::take).unwrap_or_default());
        }
        let mut all = Vec::new();
        for visit in &mut self.visits {
            if let Some(records) = &visit.records {
                all.extend_from_slice(records);
                continue;
            }
            let (site, key) = (&self.site.name, visit.page.key);
            let stored = self.crawler.query(|db| pages::records_if_readable(db, site, key))?;
            if stored.map(|records| all.extend(records)).is_none() {
                visit.page.version = None;
                let reason =
                    "what was stored of a page cannot be read; the next crawl will read it again";
                self.setback.get_or_insert(Setback::Failed(reason.to_owned()));
            }
        }
        Ok(all)
    }

    /// The listed sightings, and those others that are still to come or that a record could be.
    fn candidates(&mut self, records: &[Record]) -> Result<Vec<Sighting>, store::Error> {
        let (ids, listed) = self.take_listed()?;
        let known: FxHashSet<_> = listed.iter().map(Record::essence).collect();
        let strangers = records.iter().filter(|record| !known.contains(&record.essence()));
        let days = strangers.map(|record| record.starts_at.date());
        let first_day = days.fold(self.now.date(), Date::min);
        let unlisted =
            self.crawler.query(|db| sightings::unlisted_from(db, &self.site.name, first_day))?;
        let sighting = |listed| move |(id, record)| Sighting { id, record, listed };
        let listed = ids.into_iter().zip(listed).map(sighting(true));
        Ok(listed.chain(unlisted.into_iter().map(sighting(false))).collect())
    }

    fn recent_losses(&self) -> usize {
        let is_recent =
            |at: Timestamp| at.duration_until(self.now.timestamp()) <= LOSSES_ADD_UP_FOR;
        self.before.memory.losses.filter(|(_, at)| is_recent(*at)).map_or(0, |(lost, _)| lost)
    }

    /// With no accepted page to compare it with, a page is trusted only for its known events.
    fn unvouched_for(&self, records: usize, plan: &Plan) -> Option<Doubt> {
        let knows_none = plan.added.len() == records;
        (self.before.memory.was_lost && knows_none).then(|| {
            Ground::AnotherPage.because(
                "what was stored of the site's pages cannot be read, and this one has none of the \
                 known events; `hedgerow accept` it if it is right",
            )
        })
    }

    /// Servers send a web page for a feed that is down, and data for a page. Only pages have looks,
    /// so neither could be compared with what it replaced.
    fn other_kind(&self) -> Option<Doubt> {
        self.visits.iter().find_map(|Visit { page, .. }| {
            let earlier = self.earlier_page(page.key)?;
            let reason = match (&earlier.look, &page.look) {
                (Some(_), None) => "a feed has taken the place of the web page",
                (None, Some(_)) if earlier.content.is_some() => {
                    "a web page has taken the place of the feed"
                }
                _ => return None,
            };
            Some(Ground::AnotherPage.because(reason))
        })
    }

    /// Whether a site with no records is empty, or only unread. An empty feed is plainly empty.
    fn nothing_found(&self, records: &[Record]) -> Option<Doubt> {
        let first = &self.visits.first()?.page;
        let look = first.look.as_ref().filter(|_| records.is_empty() && self.filtered_out == 0)?;
        if self.before.confirmed_at.is_none() {
            return Some(Ground::Unread.because(
                "no events were found; if the page lists some, add one as an [[example]], or set \
                 `render = true` if scripts add them",
            ));
        }
        // Its links passed for entries until their own pages turned out to have no dates.
        let before = self.earlier_page(first.key)?.look.as_ref()?;
        vet_emptiness(look, before).filter(|_| self.before.memory.listed > 0)
    }

    /// Where one page is the whole site, the doubt is that page's, and it need not be read again.
    fn remember_hold(&mut self, doubt: &Doubt) {
        if let [visit] = &self.visits[..]
            && self.site.urls.len() == 1
            && self.pages_left + 1 == self.site.max_pages
            && let Some(version) = visit.page.version.clone()
        {
            self.doubted.push(self.held_page(visit.page.key, version, doubt.clone()));
        }
    }
}
