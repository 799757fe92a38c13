//! Reads and vets a page that has changed.

use std::hash::BuildHasher;

use jiff::Timestamp;
use rustc_hash::FxBuildHasher;

use super::{
    pipeline::{Crawl, Visit},
    walk::{Fetched, Seen, Stop},
};
use crate::{
    drift::{self, Doubt, Earlier, Look},
    event::Record,
    extract::{self, Context, Kind, Reading, Source, Undated},
    fetch,
    store::{
        self,
        pages::{Page, Version},
    },
};

/// For each page. A feed can have a warning for each of its thousands of entries.
const WARNINGS_KEPT: usize = 5;

impl Crawl {
    pub fn read(
        &mut self,
        stop: &Stop,
        fetched: &Fetched,
        version: Version,
    ) -> Result<Seen, store::Error> {
        tracing::debug!(site = self.site.name, url = fetch::redact(&stop.url), "reading");
        let listed = self.take_listed()?;
        let own = match self.keeps_page_records() {
            true => self.earlier_records(stop.key())?,
            false => Vec::new(),
        };
        let known = if own.is_empty() { &listed.1 } else { &own };
        let seen = self.read_knowing(stop, fetched, version, known, &listed.1);
        self.keep_listed(listed);
        seen
    }

    fn read_knowing(
        &mut self,
        stop: &Stop,
        Fetched { response, shown }: &Fetched,
        mut version: Version,
        known: &[Record],
        listed: &[Record],
    ) -> Result<Seen, store::Error> {
        let is_retaught = self.is_retaught();
        let pattern = self.pattern_for(stop)?;
        let source = Source {
            bytes: &response.body,
            charset: response.charset.as_deref(),
            url: &response.url,
        };
        let context = Context {
            options: &self.site.extract,
            now: &self.now,
            pattern: pattern.as_ref(),
            known: if is_retaught { &[] } else { known },
            first_seen: self.earlier_page(stop.key()).map_or(&[], |page| &page.first_seen),
        };
        let mut reading = match extract::read(source, context) {
            Ok(reading) => reading,
            Err(error) => return Ok(Seen::Unreadable(error.to_string())),
        };
        let conceal = fetch::concealer(&stop.url, &self.site.fetch);
        let listing_url = self.listing_url(stop).filter(|_| reading.kind == Kind::Html);
        for record in &mut reading.records {
            record.keep_links(|link| fetch::publishable(link, &conceal));
            record.listing_url = listing_url.filter(|_| record.url.is_none()).map(String::from);
        }
        drift::keep_years(&mut reading.records, listed, &self.site.zone);
        extract::keep_dateless(&mut reading, listed.iter().chain(&self.out_of_sight()?), context);

        version.reread_at = reading.reread_at;
        // The digest passes over what HTML does not show, which in a feed may be the events.
        version.digest = version.digest.filter(|_| reading.kind == Kind::Html);
        let earlier = Earlier {
            look: self.earlier_page(stop.key()).and_then(|page| page.look.as_ref()),
            records: known,
            listed,
            confirmed_on: self
                .before
                .confirmed_at
                .map(|time| self.site.zone.to_datetime(time).date()),
            rolled_back: self.before.memory.rolled_back,
            retaught: is_retaught,
            is_same_page: self.earlier_page(stop.key()).is_some_and(|page| {
                page.doubt.is_none()
                    && page.version.as_ref().is_some_and(|it| it.bytes == version.bytes)
            }),
        };
        let doubts = drift::vet_page(&reading, earlier, &self.now);
        if let Some(doubt) = doubts.into_iter().find(|doubt| self.upholds(doubt)) {
            return Ok(Seen::Doubted(self.held_page(stop.key(), version, doubt)));
        }
        self.keep_learned(stop, &mut reading, shown.bytes());
        self.filtered_out += reading.filtered_out;
        let page = remembered(stop.key(), version, &mut reading);
        Ok(Seen::Trusted(
            Visit {
                page,
                address: stop.address,
                links: response.links.clone(),
                records: Some(reading.records),
            },
            reading.next_pages,
        ))
    }

    /// A held page is vetted again each day, since the events that it lacks may have passed.
    pub fn held_page(&self, key: i64, version: Version, doubt: Doubt) -> Page {
        let reread_at = Some(self.tomorrow());
        let accepted = self.earlier_page(key).cloned().unwrap_or_default();
        Page {
            key,
            version: Some(Version { reread_at, ..version }),
            doubt: Some(doubt),
            ..accepted
        }
    }

    fn tomorrow(&self) -> Timestamp {
        extract::tomorrow(&self.now).unwrap_or(Timestamp::MIN)
    }

    /// The page to send readers to: a list's first, since events move from one to the next.
    fn listing_url<'a>(&'a self, stop: &'a Stop) -> Option<&'a str> {
        let named = self.site.urls.get(stop.address as usize)?;
        let url = if named.template().contains('{') { &stop.url } else { named.url() };
        let is_public = url.scheme() != "file" && !fetch::has_secrets(url, &self.site.fetch);
        is_public.then_some(url.as_str())
    }
}

/// A hash of a page's entries, if it has any.
fn content(records: &[Record], undated: &[Undated], filtered: Option<i64>) -> Option<u64> {
    let dated = records.iter().map(|record| (&record.title, Some(record.starts_at)));
    let entries: Vec<_> = dated.chain(undated.iter().map(|link| (&link.title, None))).collect();
    (!entries.is_empty() || filtered.is_some()).then(|| FxBuildHasher.hash_one((entries, filtered)))
}

fn remembered(key: i64, version: Version, reading: &mut Reading) -> Page {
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
        look: Look::of(reading),
        next,
        undated: std::mem::take(&mut reading.undated),
        content,
        first_seen: reading
            .listing
            .as_mut()
            .map(|it| std::mem::take(&mut it.first_seen))
            .unwrap_or_default(),
        hides_status: reading.hides_status,
        rules_broken: reading.listing.as_ref().is_some_and(|listing| listing.rules_broken),
        warnings,
    }
}
