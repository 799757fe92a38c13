//! Decides what a crawl's records mean for the site's sightings, and whether to believe that.

use jiff::{SignedDuration, Timestamp, civil::Date};
use rustc_hash::FxHashSet;

use super::{
    context::Crawl,
    details::Followed,
    lost_pages::hold_for_lost_pages,
    troubles::Setback,
    visit::{self, PageVisit},
    walk::Walk,
};
use crate::{
    drift::{Circumstances, Doubt, Ground, SightingChanges, vet_emptiness},
    event::Record,
    store,
};

/// A list that shrinks again within this time is judged on its losses together.
const LOSSES_ADD_UP_FOR: SignedDuration = SignedDuration::from_hours(8 * 24);

pub(super) struct CrawlDecision {
    /// Why the crawl does not confirm the site. Other pages' news may be stored all the same.
    pub setback: Option<Setback>,
    /// The pages that were visited are to be remembered as accepted.
    pub accepts_pages: bool,
    pub update: Option<Update>,
}

/// What the pages mean for the sightings.
pub(super) struct Update {
    pub plan: SightingChanges,
    /// How many sightings will then be listed, and the last day of any of them.
    pub listed: usize,
    pub last_day: Option<Date>,
}

impl CrawlDecision {
    pub fn refusal(setback: Setback) -> Self {
        Self { setback: Some(setback), accepts_pages: false, update: None }
    }
}

/// The decision where no page has brought anything new.
pub(super) fn without_sightings(crawl: &Crawl, walk: &Walk) -> Option<CrawlDecision> {
    if walk.visits.iter().any(|visit| visit.records.is_some()) {
        return None;
    }
    let (memory, setback) = (&crawl.before.memory, walk.troubles.setback.clone());
    let accepted = memory.pages.iter().filter(|page| page.content.is_some());
    let visited = walk.visits.iter().map(|it| &it.page).filter(|page| page.content.is_some());
    let has_same_pages = accepted.map(|page| page.key).eq(visited.map(|page| page.key));
    let is_decided = setback.is_some() || memory.settled && has_same_pages;
    is_decided.then_some(CrawlDecision { setback, accepts_pages: true, update: None })
}

pub(super) fn decide(
    crawl: &Crawl,
    walk: &mut Walk,
    records: Vec<Record>,
    followed: &Followed,
) -> Result<CrawlDecision, store::Error> {
    hold_for_lost_pages(crawl, walk, &records)?;
    let setback = walk.troubles.setback.clone();
    let filtered_out =
        followed.filtered_out + walk.visits.iter().map(|it| it.filtered_out).sum::<usize>();
    let is_relearned = walk.learning.relearned.is_some() || followed.is_relearned;
    let circumstances = Circumstances {
        redesigned: is_relearned || crawl.is_retaught() || crawl.before.memory.rolled_back,
        corrected: crawl.has_new_settings(),
        incomplete: setback.is_some(),
        truncated: walk.troubles.truncated,
        newly_filtered: if crawl.has_new_settings() { filtered_out } else { 0 },
        pushed_off: walk.versions.advance(crawl, &walk.visits, setback.is_none())?,
        recent_losses: recent_losses(crawl),
        withdraw_at: walk.versions.withdraw_at,
    };
    let count = records.len();
    let last_day = records.iter().map(|r| r.ends_at.unwrap_or(r.starts_at).date()).max();
    let mut plan = plan(crawl, records, circumstances)?;

    if let Some(Doubt { reason, .. }) = plan.doubt.take_if(|_| walk.learning.has_new_reader) {
        walk.troubles.warnings.push(format!(
            "this version reads the page differently ({reason}); if it is wrong, add an [[example]]"
        ));
    }
    let doubts = [
        other_kind(crawl, &walk.visits).filter(|_| !plan.added.is_empty()),
        lost_memory(crawl).filter(|_| plan.added.len() == count),
        walk.visits.first().filter(|_| count + filtered_out == 0).and_then(|it| unread(crawl, it)),
        plan.doubt.take(),
    ];
    if let Some(doubt) = doubts.into_iter().flatten().find(|doubt| crawl.upholds(doubt)) {
        blame_only_page(crawl, walk, &doubt);
        return Ok(CrawlDecision::refusal(setback.unwrap_or(Setback::Held(doubt))));
    }
    let listed = crawl.listed()?.ids.len() + plan.added.len() + plan.returned - plan.missing.len();
    Ok(CrawlDecision {
        setback,
        accepts_pages: true,
        update: Some(Update { plan, listed, last_day }),
    })
}

/// Compares the records with the listed sightings, and with those others that are still to come or
/// that a record could be.
fn plan(
    crawl: &Crawl,
    records: Vec<Record>,
    circumstances: Circumstances,
) -> Result<SightingChanges, store::Error> {
    let (listed, today) = (crawl.listed()?, crawl.now.date());
    let known: FxHashSet<_> = listed.records.iter().map(Record::essence).collect();
    let past = records.iter().filter(|record| record.starts_at.date() < today);
    let strangers = past.filter(|record| !known.contains(&record.essence()));
    let unlisted = match strangers.map(|record| record.starts_at.date()).min() {
        Some(day) => &crawl.unlisted_from(day)?,
        None => crawl.out_of_sight()?,
    };
    let stored: Vec<_> = listed.sightings(true).chain(unlisted.sightings(false)).collect();
    Ok(SightingChanges::new(records, &stored, circumstances, &crawl.now))
}

fn recent_losses(crawl: &Crawl) -> usize {
    let is_recent = |at: Timestamp| at.duration_until(crawl.now.timestamp()) <= LOSSES_ADD_UP_FOR;
    crawl.before.memory.losses.filter(|(_, at)| is_recent(*at)).map_or(0, |(lost, _)| lost)
}

/// With no accepted page to compare it with, a page is trusted only for its known events.
fn lost_memory(crawl: &Crawl) -> Option<Doubt> {
    crawl.before.memory.was_lost.then(|| {
        Ground::AnotherPage.because(
            "what was stored of the site's pages cannot be read, and this one has none of the \
             known events; `hedgerow accept` it if it is right",
        )
    })
}

/// Servers send a web page for a feed that is down, and data for a page. Only web pages have a
/// fingerprint, so neither could be compared with what it replaced.
fn other_kind(crawl: &Crawl, visits: &[PageVisit]) -> Option<Doubt> {
    visits.iter().find_map(|PageVisit { page, .. }| {
        let earlier = crawl.earlier_page(page.key)?;
        let reason = match (&earlier.fingerprint, &page.fingerprint) {
            (Some(_), None) => "a feed has taken the place of the web page",
            (None, Some(_)) if earlier.content.is_some() => {
                "a web page has taken the place of the feed"
            }
            _ => return None,
        };
        Some(Ground::AnotherPage.because(reason))
    })
}

/// Whether a site with no records is only unread, by its first page. An empty feed is plainly empty.
fn unread(crawl: &Crawl, PageVisit { page, .. }: &PageVisit) -> Option<Doubt> {
    let fingerprint = page.fingerprint.as_ref()?;
    if crawl.before.confirmed_at.is_none() {
        return Some(Ground::Unread.because(
            "no events were found; if the page lists some, add one as an [[example]], or set \
             `render = true` if scripts add them",
        ));
    }
    // Its links passed for entries until their own pages turned out to have no dates.
    let before = crawl.earlier_page(page.key)?.fingerprint.as_ref()?;
    vet_emptiness(fingerprint, before).filter(|_| crawl.before.memory.listed > 0)
}

/// Where one page is the whole site, the doubt is that page's, and it need not be read again.
fn blame_only_page(crawl: &Crawl, walk: &mut Walk, doubt: &Doubt) {
    if let [PageVisit { page, .. }] = &walk.visits[..]
        && crawl.site.urls.len() == 1
        && walk.pages_left + 1 == crawl.site.max_pages
        && let Some(version) = page.version.clone()
    {
        walk.doubted.push(visit::doubted(crawl, page.key, version, doubt.clone()));
    }
}
