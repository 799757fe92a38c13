//! Whether to trust a crawl, and which stored sighting each record is.
//!
//! A crawl is vetted twice. [`vet_page`] asks whether each page is still the listing, and
//! [`SightingChanges::doubt`] whether what all the pages together would do to the sightings is believable.
//! A page's [`History`] says when an event's absence means nothing.

mod changes;
mod doubt;
mod entries;
mod fingerprint;
mod health;
mod history;
mod identity;
mod overflow;
mod vet;
mod waiver;
mod years;

pub use changes::{Circumstances, FEWEST_FOR_ALARM, GRACE, SightingChanges};
pub use doubt::{Doubt, Ground};
pub use entries::{Entries, RecordDigest};
pub use fingerprint::Fingerprint;
pub use health::{Alert, Alerted, Health, Verdict};
pub use history::{History, Older};
use jiff::ZonedDateTime;
pub use overflow::PushedOff;
pub use vet::{Accepted, vet_emptiness, vet_page};
pub use waiver::Waiver;
pub use years::keep_years;

use crate::{event::Record, when::Moment};

/// A record as it is stored.
#[derive(Clone, Copy, Debug)]
pub struct Sighting<'a> {
    pub id: i64,
    pub record: &'a Record,
    pub listed: bool,
}

/// Whether a start is certainly still to come. An event with no time may be over on its day.
pub fn is_upcoming(start: Moment, now: &ZonedDateTime) -> bool {
    Moment::from(now).is_before(start)
}

#[cfg(test)]
mod samples {
    use super::*;

    pub fn at(now: &str) -> ZonedDateTime {
        format!("{now}[UTC]").parse().unwrap()
    }

    /// Reads "03-14T19:30 Title|place|link", in 2031 unless it starts with a year.
    pub fn record(line: &str) -> Record {
        let (start, rest) = line.split_once(' ').unwrap();
        let year = if start.starts_with("20") { "" } else { "2031-" };
        let offset = if start.contains('T') { ":00+00:00" } else { "" };
        let mut fields = rest.split('|').map(|field| (!field.is_empty()).then(|| field.to_owned()));
        let start = format!("{year}{start}{offset}").parse().unwrap();
        let record = Record::new(fields.next().flatten().unwrap(), start);
        Record { place: fields.next().flatten(), url: fields.next().flatten(), ..record }
    }

    pub fn records(lines: &[&str]) -> Vec<Record> {
        lines.iter().map(|line| record(line)).collect()
    }

    pub fn entries(lines: &[&str]) -> Entries {
        Entries::of(&records(lines), &[], 0, at("2031-03-10T12:00").date())
    }

    /// Of a page that had all these versions on 10 March.
    pub fn history(versions: &[&[&str]]) -> History {
        let mut history = History::default();
        for lines in versions {
            history.advance(entries(lines), &at("2031-03-10T12:00"));
        }
        history
    }

    pub fn sightings(lines: &[&str]) -> Vec<Sighting<'static>> {
        (0..)
            .zip(&*records(lines).leak())
            .map(|(id, record)| Sighting { id, record, listed: true })
            .collect()
    }
}
