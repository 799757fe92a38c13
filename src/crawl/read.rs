//! Reads and vets a page that has changed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    context::Crawl,
    learning::Learning,
    stop::Stop,
    visit::{self, PageFate, PageVisit},
};
use crate::{
    config::Site,
    drift::{self, Accepted, Fingerprint},
    event::Record,
    extract::{self, Context, Kind, Reading, Source, Undated},
    fetch::{self, Response},
    page::Shown,
    store::{
        self,
        pages::{self, Page, PageVersion},
    },
};

/// For each page. A feed can have a warning for each of its thousands of entries.
const WARNINGS_KEPT: usize = 5;

/// `visits` has the pages that this crawl has trusted so far.
pub(super) fn read(
    crawl: &Crawl,
    stop: &Stop,
    response: &Response,
    shown: &Shown,
    mut version: PageVersion,
    learning: &mut Learning,
    visits: &[PageVisit],
) -> Result<PageFate, store::Error> {
    let Crawl { site, now, before, .. } = crawl;
    tracing::debug!(site = site.name, url = fetch::redact(&stop.url), "reading");
    let (earlier_page, is_retaught) = (crawl.earlier_page(stop.key()), crawl.is_retaught());
    let listed = &crawl.listed()?.records;
    let own = match crawl.keeps_page_records() {
        true => crawl.earlier_records(stop.key())?,
        false => Vec::new(),
    };
    let known = if own.is_empty() { listed } else { &own };
    let pattern = learning.pattern_for(crawl, stop)?;
    let memo = crawl.stored(|db, site| pages::memo(db, site, stop.key()))?;
    let source =
        Source { bytes: &response.body, charset: response.charset.as_deref(), url: &response.url };
    let context = Context {
        options: &site.extract,
        now,
        pattern: pattern.as_ref(),
        known: if is_retaught { &[] } else { known },
        first_seen: earlier_page.map_or(&[], |page| &page.first_seen),
        memo: memo.as_deref(),
    };
    let mut reading = match extract::read(source, context) {
        Ok(reading) => reading,
        Err(error) => return Ok(PageFate::Unreadable(error.to_string())),
    };
    if let Some(listing) = &reading.listing {
        tracing::debug!(
            site = site.name,
            unchanged = listing.unchanged,
            parsed = listing.memo.dates.parsed,
            "entries kept their marks"
        );
    }
    let listing_url = listing_url(site, stop).filter(|_| reading.kind == Kind::Html);
    for record in &mut reading.records {
        record.keep_links(|link| crawl.concealer().link(link));
        record.listing_url = listing_url.filter(|_| record.url.is_none()).map(String::from);
    }
    drift::keep_years(&mut reading.records, listed, &site.zone);
    let out_of_sight = &crawl.out_of_sight()?.records;
    extract::keep_dateless(&mut reading, listed.iter().chain(out_of_sight), context);

    version.reread_at = reading.reread_at;
    // The digest passes over what HTML does not show, which in a feed may be the events.
    version.digest = version.digest.filter(|_| reading.kind == Kind::Html);
    // A published page that has no pattern has lost it to an upgrade.
    let has_new_reader = pattern.is_none()
        && crawl.has_new_settings()
        && !is_retaught
        && earlier_page
            .is_some_and(|page| page.content.is_some() && is_much_the_same(page, &reading));
    let earlier = Accepted {
        fingerprint: earlier_page.and_then(|page| page.fingerprint.as_ref()),
        records: known,
        listed,
        confirmed_on: before.confirmed_at.map(|time| site.zone.to_datetime(time).date()),
        rolled_back: before.memory.rolled_back,
        retaught: is_retaught,
        is_same_page: has_new_reader
            || earlier_page.is_some_and(|page| {
                page.doubt.is_none()
                    && page.version.as_ref().is_some_and(|it| it.bytes == version.bytes)
            }),
    };
    let doubts = drift::vet_page(&reading, earlier, now);
    if let Some(doubt) = doubts.into_iter().find(|doubt| crawl.upholds(doubt)) {
        return Ok(PageFate::Doubted(visit::doubted(crawl, stop.key(), version, doubt)));
    }
    learning.has_new_reader |= has_new_reader;
    learning.keep(crawl, stop, &mut reading, shown.bytes(), visits);
    let visit = PageVisit {
        page: remembered(stop.key(), version, &mut reading),
        address: stop.address,
        links: response.links.clone(),
        memo: reading.listing.and_then(|listing| listing.memo.to_bytes()),
        records: Some(reading.records),
        filtered_out: reading.filtered_out,
    };
    Ok(PageFate::Trusted(visit, reading.next_pages))
}

fn is_much_the_same(page: &Page, reading: &Reading) -> bool {
    let both = page.fingerprint.as_ref().zip(Fingerprint::of(reading));
    !reading.records.is_empty() && both.is_some_and(|(before, now)| now.is_much_as(before))
}

/// The page to send readers to: a list's first, since events move from one to the next.
fn listing_url<'a>(site: &'a Site, stop: &'a Stop) -> Option<&'a str> {
    let named = site.urls.get(stop.address as usize)?;
    let url = if named.template().contains('{') { &stop.url } else { named.url() };
    let is_public = url.scheme() != "file" && !fetch::has_secrets(url, &site.fetch);
    is_public.then_some(url.as_str())
}

/// A hash of a page's entries, if it has any.
fn content(records: &[Record], undated: &[Undated], filtered: Option<i64>) -> Option<u64> {
    let dated = records.iter().map(|record| (&record.title, Some(record.starts_at)));
    let entries: Vec<_> = dated.chain(undated.iter().map(|link| (&link.title, None))).collect();
    (!entries.is_empty() || filtered.is_some()).then(|| FxBuildHasher.hash_one((entries, filtered)))
}

fn remembered(key: i64, version: PageVersion, reading: &mut Reading) -> Page {
    let next: Vec<_> = reading.next_pages.iter().map(fetch::redact).collect();
    // A link with a secret in it is not stored, so its page is read each time to find it.
    let has_links =
        next.iter().zip(&reading.next_pages).all(|(stored, url)| stored == url.as_str());

    // What a filter left out cannot be compared, so such a page is taken to be unlike any other.
    let filtered = (reading.filtered_out > 0).then_some(key);
    let content = content(&reading.records, &reading.undated, filtered);
    let mut warnings = std::mem::take(&mut reading.warnings);
    if warnings.len() > WARNINGS_KEPT {
        let more = warnings.drain(WARNINGS_KEPT..).count();
        warnings.push(format!("{more} more warnings, which `hedgerow extract` shows"));
    }
    Page {
        key,
        version: has_links.then_some(version),
        doubt: None,
        fingerprint: Fingerprint::of(reading),
        next,
        undated: std::mem::take(&mut reading.undated),
        content,
        first_seen: std::mem::take(&mut reading.first_seen),
        hides_status: reading.hides_status,
        rules_broken: reading.listing.as_ref().is_some_and(|listing| listing.rules_broken),
        warnings,
    }
}
