//! Looks for a listing that is gone or has stayed quiet, so that `status` can say where it went.
//!
//! The site's file is never changed: a page that lists events may still be the wrong one.

use jiff::{SignedDuration, Timestamp};
use url::Url;

use super::{
    context::Crawl, decide::CrawlDecision, standing::is_quiet, troubles::Setback, walk::Walk,
};
use crate::{
    config::Site,
    drift::Ground,
    extract,
    fetch::{Origin, redact},
    preview::{Preview, TrialCrawl},
};

const BETWEEN_SEARCHES: SignedDuration = SignedDuration::from_hours(7 * 24);

pub(super) enum ListingSearch {
    /// The listing is where it should be, so any earlier search is out of date.
    NotNeeded,
    /// What the last search found still stands.
    NotMade,
    Made {
        at: Timestamp,
        found: Option<String>,
    },
}

pub(super) async fn look(crawl: &Crawl, walk: &Walk, decision: &CrawlDecision) -> ListingSearch {
    let Crawl { site, now, before, .. } = crawl;
    let has_news = decision.update.as_ref().is_some_and(|it| !it.plan.added.is_empty());
    let is_missing = match &decision.setback {
        Some(Setback::Failed(_)) => walk.troubles.is_not_found,
        Some(Setback::Held(doubt)) => matches!(doubt.ground, Ground::AnotherPage | Ground::Unread),
        None if has_news || !is_quiet(&before.memory, now) => return ListingSearch::NotNeeded,
        None => true,
    };
    let is_due = (before.memory.searched_at)
        .is_none_or(|at| at.duration_until(now.timestamp()).abs() >= BETWEEN_SEARCHES);
    if !is_missing || !is_due || walk.pages_left == 0 || before.confirmed_at.is_none() {
        return ListingSearch::NotMade;
    }
    let searching = Box::pin(async {
        let site = Site { max_pages: walk.pages_left, ..for_other_pages(site) };
        search(Preview::new(crawl.crawler.fetcher.clone(), site, now.clone())).await
    });
    ListingSearch::Made { at: now.timestamp(), found: searching.await.map(|url| redact(&url)) }
}

/// Without what the operator set for the listing alone.
fn for_other_pages(site: &Site) -> Site {
    let mut other = Site { extract: extract::Options::default(), ..site.clone() };
    other.extract.language.clone_from(&site.extract.language);
    other.extract.page.encoding = site.extract.page.encoding;
    let fetch = &mut other.fetch;
    (fetch.method, fetch.body, fetch.render, fetch.ignore_robots) = (None, None, false, false);
    other
}

/// Begins at the folder above the listing, which on a shared host is the site's own home page.
async fn search(mut preview: Preview) -> Option<Url> {
    let known: Vec<_> = preview.site.urls.iter().map(|address| address.url().clone()).collect();
    let own = known.first().filter(|url| url.has_host())?;
    let above = if own.path().ends_with('/') { ".." } else { "." };
    for start in [above, "/"].into_iter().filter_map(|path| own.join(path).ok()) {
        if let Some(home) = preview.try_link(&start, &Origin::Operator).await {
            let found = preview.search(&home, &known, &|_| ()).await;
            let is_listing = |it: &TrialCrawl| {
                !known.contains(&it.url) && it.is_sure() && it.upcoming().next().is_some()
            };
            if let Some(listing) = found.into_iter().chain([home]).find(is_listing) {
                return Some(listing.url);
            }
        }
    }
    None
}
