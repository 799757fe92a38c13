//! The events that share a UID: a series, and the occurrences that were changed.

use std::collections::{BTreeMap, BTreeSet};

use calcard::icalendar::ICalendarValue as Value;
use jiff::{
    Span,
    civil::{Date, DateTime},
};

use super::{
    event::VEvent,
    recurrence::Expander,
    stamp::{Form, Stamp},
};
use crate::{event::Record, feed::limits::Room, source::Reading};

pub(super) fn occurrences(
    events: &[VEvent<'_>],
    expander: &mut Expander,
    room: &mut Room,
    reading: &mut Reading,
) -> Result<(), String> {
    let (mut changes, mut originals): (Vec<_>, Vec<_>) =
        events.iter().partition(|event| event.replaces.is_some());
    // A higher SEQUENCE is a revision. At the same one, a producer has reused the UID.
    let latest = originals.iter().map(|event| event.sequence).max();
    originals.retain(|event| Some(event.sequence) == latest);
    changes.sort_by_key(|event| event.sequence);
    let Some(first) = originals.first().or(changes.first()).copied() else { return Ok(()) };

    let changes: BTreeMap<DateTime, &VEvent> = changes
        .into_iter()
        .filter_map(|change| Some((slot_of_exception(change.replaces.as_ref()?, first), change)))
        .collect();
    let mut onward = changes.clone();
    onward.retain(|_, change| change.replaces_later_ones);
    let is_single = events
        .iter()
        .all(|event| event.rules.is_empty() && event.added.is_empty() && event.replaces.is_none())
        && originals.len() == 1;

    let mut add = |event: &VEvent, slot: DateTime, mut record: Record| {
        if record.title.is_empty() {
            record.title.clone_from(&first.record.title);
        }
        record.source_id =
            event.uid.map(|uid| if is_single { uid.to_owned() } else { format!("{uid}/{slot}") });
        room.take_for(&record).map(|()| {
            if !(event.is_private || first.is_private) {
                reading.records.push(record);
            }
        })
    };
    let mut first_exclusions = None;
    for original in &originals {
        let (starts, exclusions) = starts(original, expander, &mut reading.warnings);
        first_exclusions.get_or_insert(exclusions);
        for (local, length) in starts {
            let start = original.start.at(local);
            let slot = slot(&start, &first.start);
            match onward.range(..slot).next_back() {
                _ if changes.contains_key(&slot) => {}
                Some((from, change)) => {
                    let moved = change.start.local.saturating_add(slot.duration_since(*from));
                    add(change, slot, change.occurrence(&change.start.at(moved), change.length))?;
                }
                None => add(original, slot, original.occurrence(&start, length))?,
            }
        }
    }
    let excluded = first_exclusions.unwrap_or_default();
    for (slot, change) in changes.into_iter().filter(|(slot, _)| !excluded.contains(*slot)) {
        add(change, slot, change.occurrence(&change.start, change.length))?;
    }
    Ok(())
}

/// The start that an RDATE or RECURRENCE-ID stands for in a series.
fn slot(stamp: &Stamp, series: &Stamp) -> DateTime {
    match (&stamp.zone, &series.zone) {
        (Some(_), Some(_)) => stamp.on_clock_of(series),
        _ => stamp.local.date().to_datetime(series.local.time()),
    }
}

/// X-WR-TIMEZONE makes a series in UTC repeat on the calendar's clock. Its producer may still write
/// an EXDATE or a RECURRENCE-ID with the hour that the first occurrence has in UTC.
fn slot_of_exception(stamp: &Stamp, series: &VEvent<'_>) -> DateTime {
    let start = &series.start;
    let are_in_utc = (stamp.form, start.form) == (Form::Utc, Form::Utc) && !series.rules.is_empty();
    let apart = stamp.instant().zip(start.instant()).map(|(own, first)| own.duration_since(first));
    match apart.filter(|apart| are_in_utc && apart.as_secs() % 86_400 == 0) {
        Some(whole_days) => start.local.saturating_add(whole_days),
        None => slot(stamp, start),
    }
}

/// The event's starts, each with its length, and what was taken out of them.
fn starts(
    event: &VEvent<'_>,
    expander: &mut Expander,
    warnings: &mut Vec<String>,
) -> (BTreeMap<DateTime, Option<Span>>, Exclusions) {
    let mut expand = |rules: &[&Value], property, is_first| {
        rules.iter().try_fold(BTreeSet::new(), |mut starts, rule| {
            starts.extend(expander.expand(rule, property, is_first, &event.start)?);
            Ok::<_, String>(starts)
        })
    };
    // Without its exceptions, a series would list what does not take place.
    let expanded = expand(&event.rules, "RRULE", !event.is_rule_alone)
        .and_then(|found| Ok((found, expand(&event.excluding_rules, "EXRULE", false)?)));
    let (found, ruled_out) = expanded.unwrap_or_else(|why| {
        warnings.push(format!("{:?} is listed once: {why}", event.record.title));
        ([event.start.local].into(), BTreeSet::new())
    });
    let mut starts: BTreeMap<_, _> = found.into_iter().map(|start| (start, event.length)).collect();
    if event.rules.is_empty() || !(event.is_rule_alone || expander.is_long_past(event.start.local))
    {
        starts.insert(event.start.local, event.length);
    }
    for (added, length) in &event.added {
        starts.insert(slot(added, &event.start), length.or(event.length));
    }
    let excluded = Exclusions::of(event, ruled_out);
    starts.retain(|start, _| !excluded.contains(*start));
    (starts, excluded)
}

/// What EXRULEs and EXDATEs take out. An EXDATE that is a date takes out the whole day.
#[derive(Default)]
struct Exclusions {
    days: BTreeSet<Date>,
    starts: BTreeSet<DateTime>,
}

impl Exclusions {
    fn of(event: &VEvent<'_>, ruled_out: BTreeSet<DateTime>) -> Self {
        let mut exclusions = Self { days: BTreeSet::new(), starts: ruled_out };
        for stamp in &event.excluded {
            match stamp.zone {
                None => exclusions.days.insert(stamp.local.date()),
                Some(_) => exclusions.starts.insert(slot_of_exception(stamp, event)),
            };
        }
        exclusions
    }

    fn contains(&self, start: DateTime) -> bool {
        self.days.contains(&start.date()) || self.starts.contains(&start)
    }
}
