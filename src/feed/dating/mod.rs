//! When a draft starts and ends.

mod end;
pub(super) mod order;
mod value;

use jiff::{
    civil::{Date, Time},
    tz::{Offset, TimeZone},
};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::value::{DateValue, read_on, start_of};
use super::{draft::Draft, icalendar, times::Written};
use crate::{
    mapping::Slot,
    source::{Context, Reading},
    when::{self, Clues, Dialect, Mention, Moment, Occurrence, RecordDate},
};

/// The occurrences of each draft. They are read together, because the order of day and month, a
/// missing year and a midnight that means "no time" show only in the whole list.
pub(super) fn occurrences(
    drafts: &[Draft],
    language: Option<&str>,
    context: Context<'_>,
    reading: &mut Reading,
) -> Vec<Vec<Occurrence>> {
    let site = context.now.time_zone();
    let mut starts: Vec<_> = drafts.iter().map(|draft| start_of(draft, language, site)).collect();
    drop_midnights(&mut starts, site);
    let dialect = dialect_of(drafts, &starts, language, site);
    let dates = starts.iter().map(|start| RecordDate {
        own: start.text().map(|text| dialect.find(text)).unwrap_or_default(),
        ..RecordDate::default()
    });
    let dates: Vec<_> = dates.collect();
    let first_seen = first_seen(drafts, &dates, context);
    reading.first_seen.extend(first_seen.iter().flatten());
    let mut dated = when::resolve(&dates, &Clues { now: context.now, url: None });

    for (at, occurrences) in dated.iter_mut().enumerate() {
        let (draft, start) = (&drafts[at], &starts[at]);
        let own = own_zone(draft).unwrap_or_else(|| site.clone());
        // A text is read as on the day that it was written. One in another zone is read again
        // there, in the year that the list gave it.
        let posted = draft.posted.as_deref().and_then(Written::parse).map(Written::date);
        let written_on = posted.or(first_seen[at].map(|(_, day)| day));
        let listed = occurrences.first().filter(|_| own != *site).map(|it| it.starts_at.date());
        match (start, written_on.or(listed)) {
            (DateValue::Written(written), _) => {
                occurrences.extend(written.moment(&own, &own).map(|starts_at| Occurrence {
                    starts_at,
                    ends_at: None,
                    year_inferred: false,
                    is_doors: false,
                }));
            }
            (DateValue::Text(text), Some(day)) => *occurrences = read_on(day, text, &dialect, &own),
            _ => {}
        }
        let is_one = occurrences.len() == 1;
        for occurrence in occurrences {
            let end = end::stated(draft, occurrence.starts_at, &own, &dialect, is_one)
                .or(occurrence.ends_at)
                .or_else(|| end::after_duration(draft, occurrence.starts_at, &own));
            occurrence.ends_at = end.map(|end| shown_in(site, end));
            occurrence.starts_at = shown_in(site, occurrence.starts_at);
            if draft.is_set(Slot::AllDay)
                || fills_whole_days(occurrence)
                || lacks_hour(draft, occurrence)
            {
                *occurrence = as_days(*occurrence, start.written());
            }
            if let Some(doors) = doors(draft, occurrence.starts_at, &dialect, &own) {
                (occurrence.starts_at, occurrence.is_doors) = (shown_in(site, doors), true);
            }
        }
    }
    dated
}

/// Where every start is at midnight, the feed knows only the days.
fn drop_midnights(starts: &mut [DateValue], site: &TimeZone) {
    if starts.iter().filter_map(|start| start.written()?.time()).any(|time| time != Time::MIN) {
        return;
    }
    for start in starts {
        if let Some(written) = start.written().filter(|written| !written.is_evening(site)) {
            *start = DateValue::Written(Written::Day(written.date()));
        }
    }
}

fn dialect_of(
    drafts: &[Draft],
    starts: &[DateValue],
    language: Option<&str>,
    site: &TimeZone,
) -> Dialect {
    let texts = starts.iter().filter_map(DateValue::text);
    let ends = drafts.iter().filter_map(|draft| draft.get(Slot::EndsAt));
    let sample: Vec<_> = texts.chain(ends.filter(|end| Written::parse(end).is_none())).collect();
    // A language with a region settles the order of day and month, so the zone is not asked.
    let has_region = language.is_some_and(|tag| tag.contains(['-', '_']));
    let zone = if has_region { TimeZone::UTC } else { site.clone() };
    Dialect::of_page(&sample.join("\n"), language, &zone)
}

/// For each draft that says "today" or the like, its key and the day on which it first did, so
/// that a stale feed moves nothing. A draft is new again once the next written day has changed.
fn first_seen(
    drafts: &[Draft],
    dates: &[RecordDate],
    context: Context<'_>,
) -> Vec<Option<(u64, Date)>> {
    let earlier: FxHashMap<_, _> = context.first_seen.iter().copied().collect();
    let hash =
        |seed, text: Option<&str>| xxh3_64_with_seed(text.unwrap_or_default().as_bytes(), seed);
    let (mut seen, mut next_written) = (vec![None; drafts.len()], None);
    for (at, draft) in drafts.iter().enumerate().rev() {
        if dates[at].own.iter().any(Mention::is_relative) {
            let own = [Slot::Id, Slot::Title, Slot::StartsAt].map(|slot| draft.get(slot));
            let key = own.into_iter().chain([next_written]).fold(0, hash);
            seen[at] = Some((key, earlier.get(&key).copied().unwrap_or(context.now.date())));
        } else {
            next_written = draft.get(Slot::StartsAt);
        }
    }
    seen
}

/// A zone such as "UTC+0" is a default that nobody changed, so only a place's zone is believed.
pub(super) fn own_zone(draft: &Draft) -> Option<TimeZone> {
    let is_of_a_place = |name: &&str| name.contains('/') || name.ends_with(" Time");
    icalendar::zone_named(draft.get(Slot::Timezone).filter(is_of_a_place)?)
}

fn fills_whole_days(occurrence: &Occurrence) -> bool {
    let end = occurrence.ends_at.and_then(Moment::time);
    occurrence.starts_at.time() == Some(Time::MIN)
        && end.is_some_and(|end| end == Time::MIN || end >= Time::constant(23, 59, 0, 0))
}

/// A date alone is often stored as its midnight. An event that really starts then usually has an
/// end, an hour or an all-day flag to show it.
fn lacks_hour(draft: &Draft, occurrence: &Occurrence) -> bool {
    occurrence.starts_at.time() == Some(Time::MIN)
        && occurrence.ends_at.is_none()
        && [Slot::StartTime, Slot::AllDay].into_iter().all(|slot| draft.get(slot).is_none())
        && draft.get(Slot::StartsAt).is_some_and(|text| {
            ["T00:00:00", " 00:00:00", "12:00:00 AM"].iter().any(|midnight| text.contains(midnight))
                || matches!(Written::parse(text), Some(Written::Exact(_, Offset::UTC)))
        })
}

/// The time at which the doors open on a day that has no start.
fn doors(draft: &Draft, start: Moment, dialect: &Dialect, zone: &TimeZone) -> Option<Moment> {
    let text =
        draft.get(Slot::Doors).filter(|_| start.time().is_none() && !draft.is_set(Slot::AllDay))?;
    let doors = match DateValue::of(Some(&start.date().to_string()), Some(text), zone) {
        DateValue::Text(text) => read_on(start.date(), &text, dialect, zone).first()?.starts_at,
        other => other.written()?.moment(zone, zone)?,
    };
    Some(doors).filter(|doors| doors.date() == start.date() && doors.time().is_some())
}

/// A day that is written as midnight somewhere is that day here too.
fn as_days(occurrence: Occurrence, written: Option<Written>) -> Occurrence {
    let Occurrence { starts_at, ends_at, .. } = occurrence;
    let first = written.filter(|written| written.time() == Some(Time::MIN));
    let first = first.map_or(starts_at.date(), Written::date);
    let last = ends_at.map(|end| match starts_at.instant().zip(end.instant()) {
        // An hour is allowed for a change of clocks.
        Some((start, end)) => {
            let days = (end.duration_since(start).as_mins() - 61).max(0) / 1440;
            first.saturating_add(jiff::SignedDuration::from_hours(24 * days))
        }
        None => end.date(),
    });
    Occurrence { starts_at: Moment::Day(first), ends_at: last.map(Moment::Day), ..occurrence }
}

fn shown_in(zone: &TimeZone, moment: Moment) -> Moment {
    moment
        .instant()
        .map_or(moment, |instant| Moment::from(&instant.to_zoned_datetime(zone.clone())))
}
