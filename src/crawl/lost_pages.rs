//! A page that has gone or gone blank, and taken its events with it.

use rustc_hash::FxHashSet;

use super::{
    context::Crawl,
    stop::key_of,
    troubles::Setback,
    visit::{PageVisit, visit_of},
    walk::Walk,
};
use crate::{
    drift::{FEWEST_FOR_ALARM, Ground, is_upcoming},
    event::Record,
    store,
};

/// A list that gets shorter loses its last page, but not that page's events. If they are on no
/// other page, the crawl is held, and the page is remembered as it was.
pub(super) fn hold_for_lost_pages(
    crawl: &Crawl,
    Walk { visits, troubles, .. }: &mut Walk,
    records: &[Record],
) -> Result<(), store::Error> {
    let is_emptied = |visit: &&PageVisit| {
        let earlier = crawl.earlier_page(visit.page.key);
        visit.page.content.is_none() && earlier.is_some_and(|page| page.content.is_some())
    };
    // A site with no events left at all is judged as a whole.
    let emptied = visits.iter().filter(|_| !records.is_empty()).filter(is_emptied);
    let emptied: Vec<_> = emptied.map(|visit| visit.page.key).collect();
    if troubles.setback.is_some() || troubles.vanished.is_none() && emptied.is_empty() {
        return Ok(());
    }

    let found: FxHashSet<_> = records.iter().map(|r| (r.starts_at.date(), &r.title)).collect();
    let is_lost = |r: &&Record| {
        is_upcoming(r.starts_at, &crawl.now) && !found.contains(&(r.starts_at.date(), &r.title))
    };
    let mut lost = 0;
    for key in crawl.before.memory.pages.iter().map(|page| page.key) {
        if emptied.contains(&key) || visit_of(visits, key).is_none() {
            lost += crawl.earlier_records(key)?.iter().filter(is_lost).count();
        }
    }

    // A link promises events. A page that the site's file names, such as a month's, does not.
    let mut links = visits.iter().flat_map(|visit| visit.page.next_urls());
    let linked = links.find(|url| emptied.contains(&key_of(url)));
    let (page, fewest) = match (&troubles.vanished, linked) {
        (Some(why), _) => (why.clone(), 1),
        (None, Some(url)) => (format!("{url}, which is still linked but lists none"), 1),
        (None, None) => ("a page that now lists none".to_owned(), FEWEST_FOR_ALARM),
    };
    let doubt = Ground::PageGone.because(format!("{lost} upcoming events were on {page}"));
    if lost >= fewest && crawl.upholds(&doubt) {
        troubles.setback = Some(Setback::Held(doubt));
        visits.retain(|visit| !emptied.contains(&visit.page.key));
    }
    Ok(())
}
