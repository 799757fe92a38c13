//! The dates that a page gives one by one outrank its rules.

use jiff::{ToSpan, ZonedDateTime, civil::Date};

use super::{DAYS_AHEAD, RuleEvents, names::name_in, record};
use crate::{
    event::{Record, Status},
    folding::folded,
    listing::vocabulary::{Senses, WORDS},
    source::Reading,
};

/// A meeting that is moved stays within this many days of its usual one.
const FURTHEST_MOVE: i64 = 14;

/// Whether one of some records is an occurrence of a rule. A weekly rule shares a day with one
/// record in seven by chance, so its time must agree as well.
pub(super) fn include(listed: &[Record], series: &RuleEvents, now: &ZonedDateTime) -> bool {
    let recurrence = &series.statement.recurrence;
    let years = now.date().saturating_sub(1.year())..=now.date().saturating_add(1.year());
    let days: Vec<Date> = recurrence.days(years).collect();
    let times = || series.occurrences.iter().map(|one| one.starts_at.time());
    listed.iter().any(|one| {
        days.binary_search(&one.starts_at.date()).is_ok()
            && (recurrence.days_a_week().is_none()
                || times().any(|time| time.is_none() || time == one.starts_at.time()))
    })
}

/// Whether a list is of agendas and minutes, and was added to lately.
pub(super) fn are_recent_papers(reading: &Reading, text: &str, today: Date) -> bool {
    let is_recent = |one: &Record| one.starts_at.date() >= today.saturating_sub(DAYS_AHEAD.days());
    let entries = reading.listing.as_ref().map_or(&[][..], |listing| &listing.extents);
    let papers = entries.iter().filter_map(|entry| text.get(entry.clone()));
    let papers = papers.filter(|entry| WORDS.senses(entry).has(Senses::DOCUMENT));
    reading.records.iter().any(is_recent) && 2 * papers.count() > entries.len()
}

/// The records of both. Of a list that is not trusted, only what bears on a rule is kept.
pub(super) fn combine(
    mut listed: Vec<Record>,
    is_trusted: bool,
    all: &[RuleEvents],
) -> Vec<Record> {
    // A rule's limits and exceptions are dates too, but no events.
    let is_mentioned = |one: &Record| {
        all.iter().any(|series| series.statement.recurrence.mentions(one.starts_at.date()))
    };
    listed.retain(|one| one.status != Status::Scheduled || !is_mentioned(one));
    let mut records = Vec::new();
    for series in all {
        let ruled = series.occurrences.iter().map(|occurrence| Record {
            place: series.place.clone(),
            ..record(&series.title.text, &series.statement.phrase, occurrence)
        });
        let mut ruled: Vec<Record> = ruled.collect();
        listed.retain(|own| match replaced_by(own, &ruled, all.len() == 1) {
            Some(index) => {
                records.push(in_place_of(ruled.remove(index), own.clone()));
                false
            }
            None => true,
        });
        records.append(&mut ruled);
    }
    records.extend(listed.into_iter().filter(|one| is_trusted || is_mentioned(one)));
    records.sort_by_key(|one| (one.starts_at.date(), one.starts_at.time()));
    records
}

/// The occurrence that a record stands for: that of its day, or the only one of its month if the
/// record is plainly the same meeting, moved.
fn replaced_by(own: &Record, ruled: &[Record], is_only_rule: bool) -> Option<usize> {
    let (day, time) = (own.starts_at.date(), own.starts_at.time());
    if day < ruled.first()?.starts_at.date().first_of_month() {
        return None;
    }
    let on_its_day = ruled.iter().position(|other| {
        other.starts_at.date() == day
            && (is_only_rule || time.is_none() || other.starts_at.time() == time)
    });
    on_its_day.or_else(|| {
        let is_in_month =
            |index: &usize| ruled[*index].starts_at.date().first_of_month() == day.first_of_month();
        let [index] = (0..ruled.len()).filter(is_in_month).collect::<Vec<_>>()[..] else {
            return None;
        };
        let usual = &ruled[index];
        let is_near =
            usual.starts_at.date().duration_since(day).abs().as_hours() <= 24 * FURTHEST_MOVE;
        let is_named_alike =
            name_in(&own.title).is_none_or(|name| folded(&name) == folded(&usual.title));
        let is_same = time.is_some() && time == usual.starts_at.time() && is_named_alike;
        (is_near && is_same && own.status == Status::Scheduled).then_some(index)
    })
}

/// The page's own start and place, under the name that the rest of the series has.
fn in_place_of(mut usual: Record, own: Record) -> Record {
    if own.starts_at.time().is_some() && own.starts_at != usual.starts_at {
        (usual.starts_at, usual.ends_at) = (own.starts_at, None);
    }
    usual.ends_at = own.ends_at.or(usual.ends_at);
    usual.place = own.place.clone().or(usual.place);
    usual.note = None;
    usual.fill_from(own);
    usual
}
