//! What a detail page says, and how that fills the gaps of a listing's record.

use jiff::{civil::Time, tz::TimeZone};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{
    event::{Record, Status},
    folding::{are_alike, folded},
    listing::Markers,
    source::{Options, Undated},
    when::Moment,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// Each start, with its end.
    pub(super) dates: Vec<(Moment, Option<Moment>)>,
    pub(super) year_inferred: bool,
    /// The date is an event's, so the page can stand for one that the listing does not date.
    pub(super) is_event: bool,
    /// The hours, where the page states them with no date.
    pub(super) hours: Option<(Time, Option<Time>)>,
    pub(super) place: Option<String>,
    pub(super) price: Option<String>,
    pub(super) description: Option<String>,
    pub image: Option<String>,
    pub(super) status: Status,
}

/// The records whose own page may have the time, place or status that they lack. A page that
/// different events link to, as a feed's may all link to the calendar, is the page of none.
pub fn with_gaps(
    records: &[Record],
    lacks_status: impl Fn(&Record) -> bool,
) -> impl Iterator<Item = &Record> {
    let (mut titles, mut shared) = (FxHashMap::default(), FxHashSet::default());
    for record in records.iter().filter(|record| record.url.is_some()) {
        let first = *titles.entry(&record.url).or_insert(&record.title);
        if *first != record.title && !are_alike(&folded(first), &folded(&record.title)) {
            shared.insert(&record.url);
        }
    }
    records.iter().filter(move |record| {
        (record.starts_at.time().is_none() || record.place.is_none() || lacks_status(record))
            && !shared.contains(&record.url)
    })
}

/// Fills the records' gaps and adds the undated entries, from the facts of each link. Gives the
/// number of records that the site's filters then leave out.
pub fn complete<'a>(
    records: &mut Vec<Record>,
    undated: impl Iterator<Item = &'a Undated>,
    facts_of: impl Fn(&str) -> Option<&'a Facts>,
    zone: &TimeZone,
    options: &Options,
) -> usize {
    for record in records.iter_mut() {
        if let Some(facts) = record.url.as_deref().and_then(&facts_of) {
            facts.fill(record, zone);
        }
    }
    let mut linked: FxHashSet<_> = records.iter().filter_map(|record| record.url.clone()).collect();
    let new = undated.filter(|entry| linked.insert(entry.url.clone()));
    let read: Vec<_> = new.filter_map(|entry| Some((entry, facts_of(&entry.url)?))).collect();
    // In a list of news or of services, only the odd page mentions a date.
    if 3 * read.iter().filter(|(_, facts)| facts.is_event).count() >= read.len() {
        records.extend(
            read.into_iter().flat_map(|(entry, facts)| facts.records(entry, zone, options)),
        );
    }
    records.extract_if(.., |record| !options.wants(record)).count()
}

impl Facts {
    pub fn is_event(&self) -> bool {
        self.is_event
    }

    /// Fills only what the record lacks. Times are taken only for the record's own day.
    fn fill(&self, record: &mut Record, zone: &TimeZone) {
        let day = record.starts_at.date();
        let on_day = self.dates.iter().find(|(start, _)| start.date() == day);
        if let Some((start, end)) = on_day
            .filter(|(start, _)| record.starts_at.time().is_none() || *start == record.starts_at)
        {
            record.starts_at = *start;
            record.ends_at =
                record.ends_at.filter(|own| own.date() > day || own.time().is_some()).or(*end);
        } else if let Some((start, end)) = self.hours.filter(|_| record.starts_at.time().is_none())
        {
            record.starts_at = Moment::local(day, Some(start), zone).unwrap_or(record.starts_at);
            let end =
                end.filter(|end| *end > start).and_then(|end| Moment::local(day, Some(end), zone));
            record.ends_at = record.ends_at.or(end);
        }
        // A page about another date of a series may be cancelled while this one is not.
        let is_this_date = on_day.is_some() || self.dates.is_empty();
        record.fill_from(Record {
            status: if is_this_date { self.status } else { Status::Scheduled },
            place: self.place.clone(),
            price: self.price.clone(),
            description: self.description.clone(),
            image: self.image.clone(),
            ..Record::new("", record.starts_at)
        });
    }

    /// The records of an entry that the listing does not date, before the site's filters.
    fn records(&self, entry: &Undated, zone: &TimeZone, options: &Options) -> Vec<Record> {
        let Markers { title, status, note } = Markers::of(&entry.title);
        let records = self.dates.iter().filter(|_| self.is_event).map(|(start, _)| {
            let mut record = Record {
                url: Some(entry.url.clone()),
                status,
                note: note.clone(),
                year_inferred: self.year_inferred,
                ..Record::new(title.clone(), *start)
            };
            self.fill(&mut record, zone);
            options.fixed.apply(&mut record);
            record
        });
        records.collect()
    }
}
