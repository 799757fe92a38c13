//! When a draft starts and ends.

use jiff::{
    Span, ToSpan, ZonedDateTime,
    civil::{Date, Time},
    tz::TimeZone,
};

use super::{draft::Draft, icalendar, times::Written};
use crate::{
    mapping::Slot,
    source::Context,
    when::{self, Clues, Dialect, Mention, Moment, Occurrence, RecordDate},
};

/// The occurrences of each draft. They are read together, because the order of day and month, a
/// missing year and a midnight that means "no time" show only in the whole list.
pub(super) fn occurrences(
    drafts: &[Draft],
    language: Option<&str>,
    context: Context<'_>,
) -> Vec<Vec<Occurrence>> {
    let site = context.now.time_zone();
    let mut starts: Vec<_> = drafts.iter().map(|draft| start_of(draft, language, site)).collect();
    let timed = starts.iter().filter_map(|start| start.written()?.time()).collect::<Vec<_>>();
    let are_days = timed.iter().all(|time| *time == Time::MIN);
    for start in starts.iter_mut().filter(|_| are_days) {
        if let Some(written) = start.written().filter(|written| !is_evening(*written, site)) {
            *start = Value::Written(Written::Day(written.date()));
        }
    }

    let texts = starts.iter().filter_map(Value::text);
    let ends = drafts.iter().filter_map(|draft| draft.get(Slot::EndsAt));
    let sample: Vec<_> = texts.chain(ends.filter(|end| Written::parse(end).is_none())).collect();
    // A page's "en-US" is often a default, but the operator's is meant, and outranks the zone.
    let zone =
        if language.is_some_and(|tag| tag.contains(['-', '_'])) { &TimeZone::UTC } else { site };
    let dialect = Dialect::of_page(&sample.join("\n"), language, zone);
    let entries: Vec<_> = starts.iter().map(|start| entry(&dialect, start.text())).collect();
    let resolved = when::resolve(&entries, &Clues { now: context.now, url: None });

    let dated =
        drafts.iter().zip(&starts).zip(resolved).map(|((draft, start), mut occurrences)| {
            let own = own_zone(draft).unwrap_or_else(|| site.clone());
            // A text takes a missing year from its posting, or keeps the one that the list gave it.
            let posted = draft.posted.as_deref().and_then(Written::parse).map(Written::date);
            let listed =
                occurrences.first().filter(|_| own != *site).map(|first| first.starts_at.date());
            match (start, posted.or(listed).and_then(|day| midnight(day, &own))) {
                (Value::Written(written), _) => {
                    let occurrence = |starts_at| Occurrence {
                        starts_at,
                        ends_at: None,
                        year_inferred: false,
                        is_doors: false,
                    };
                    occurrences.extend(written.moment(&own, &own).map(occurrence));
                }
                (Value::Text(text), Some(then)) => occurrences = read(&dialect, text, &then),
                _ => {}
            }
            let is_one = occurrences.len() == 1;
            for occurrence in &mut occurrences {
                let end = end(draft, occurrence.starts_at, &own, &dialect, is_one);
                let end = end
                    .or(occurrence.ends_at)
                    .or_else(|| after_duration(draft, occurrence.starts_at, &own));
                occurrence.ends_at = end.map(|end| shown_in(site, end));
                occurrence.starts_at = shown_in(site, occurrence.starts_at);
                if draft.is_set(Slot::AllDay)
                    || fills_whole_days(occurrence)
                    || lacks_hour(draft, occurrence)
                {
                    *occurrence = as_days(*occurrence, start.written());
                } else if let Some(doors) = doors(draft, occurrence.starts_at, &own) {
                    (occurrence.starts_at, occurrence.is_doors) = (shown_in(site, doors), true);
                }
            }
            occurrences
        });
    dated.collect()
}

enum Value {
    None,
    Written(Written),
    Text(String),
}

impl Value {
    fn written(&self) -> Option<Written> {
        if let Self::Written(written) = self { Some(*written) } else { None }
    }

    fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Joins a date and a time that have a field each.
    fn of(date: Option<&str>, time: Option<&str>, site: &TimeZone) -> Self {
        let in_full = time.and_then(Written::parse).filter(|written| written.time().is_some());
        // A spreadsheet puts a time with no date on its day zero, in 1899.
        let clock = in_full.filter(|full| full.date().year() <= 1970).and_then(Written::time);
        if let Some(written) = in_full.filter(|_| clock.is_none()) {
            return Self::Written(written);
        }
        let clock = clock.or_else(|| time.filter(|time| !time.contains('-'))?.parse().ok());
        let Some(date) = date.or(time) else { return Self::None };
        let Some(written) = Written::parse(date).or_else(|| spreadsheet_day(date)) else {
            let time = time.filter(|time| *time != date).unwrap_or_default();
            return Self::Text(format!("{date} {time}").replace('\n', " "));
        };
        let day = match written.moment(site, site) {
            _ if written.time().is_none_or(|time| time == Time::MIN) => written.date(),
            Some(moment) if moment.time() == Some(Time::MIN) => moment.date(),
            _ => return Self::Written(written),
        };
        match (clock, time) {
            (Some(clock), _) => Self::Written(Written::Local(day.to_datetime(clock))),
            (None, Some(time)) => Self::Text(format!("{day} {time}").replace('\n', " ")),
            (None, None) => Self::Written(written),
        }
    }
}

fn start_of(draft: &Draft, language: Option<&str>, site: &TimeZone) -> Value {
    let in_parts = draft.get(Slot::Month).zip(draft.get(Slot::Day)).map(|(month, day)| {
        let year = draft.get(Slot::Year).map(|year| year.trim_end_matches('年'));
        let (month, day) = (month.trim_end_matches('月'), day.trim_end_matches('日'));
        match (year, month.parse::<u8>()) {
            (Some(year), Ok(_)) => format!("{year}年{month}月{day}日"),
            (None, Ok(_)) => format!("{month}月{day}日"),
            (year, Err(_)) => format!("{day} {month} {}", year.unwrap_or_default()),
        }
    });
    let (start, time) = (draft.get(Slot::StartsAt), draft.get(Slot::StartTime));
    let day = in_parts.as_deref().or(draft.get(Slot::Day));
    // Beside "Date", "Start" is the hour.
    if let Some((start, day)) = start.zip(draft.second_start().or(day))
        && lacks_day(start, |text| Dialect::of_page(text, language, site).find(text))
    {
        return Value::of(Some(day), time.or(Some(start)), site);
    }
    Value::of(start.or(day), time, site)
}

fn lacks_day(text: &str, mentions: impl FnOnce(&str) -> Vec<Mention>) -> bool {
    Written::parse(text).or_else(|| spreadsheet_day(text)).is_none()
        && !mentions(text).iter().any(Mention::has_day)
}

/// A date whose cell lost its format: the days since 1900, and the time as a fraction.
fn spreadsheet_day(text: &str) -> Option<Written> {
    let days = text.parse::<f64>().ok().filter(|days| (36_526.0..73_050.0).contains(days))?;
    let minutes = ((days * 1440.0).round() as i64).minutes();
    let local = Date::constant(1899, 12, 30).at(0, 0, 0, 0).checked_add(minutes).ok()?;
    Some(if days.fract() == 0.0 { Written::Day(local.date()) } else { Written::Local(local) })
}

/// A zone such as "UTC+0" is a default that nobody changed, so only a place's zone is believed.
pub(super) fn own_zone(draft: &Draft) -> Option<TimeZone> {
    let is_of_a_place = |name: &&str| name.contains('/') || name.ends_with(" Time");
    icalendar::zone_named(draft.get(Slot::Timezone).filter(is_of_a_place)?)
}

/// In the Americas, midnight UTC is when shows begin.
fn is_evening(written: Written, site: &TimeZone) -> bool {
    let local = written.moment(site, site).and_then(Moment::time);
    local.is_some_and(|time| (16..=21).contains(&time.hour()))
}

fn midnight(day: Date, zone: &TimeZone) -> Option<ZonedDateTime> {
    zone.to_zoned_datetime(day.into()).ok()
}

fn fills_whole_days(occurrence: &Occurrence) -> bool {
    let end = occurrence.ends_at.and_then(Moment::time);
    occurrence.starts_at.time() == Some(Time::MIN)
        && end.is_some_and(|end| end == Time::MIN || end >= Time::constant(23, 59, 0, 0))
}

/// A date alone is often stored as its midnight. An event that does start then says more.
fn lacks_hour(draft: &Draft, occurrence: &Occurrence) -> bool {
    occurrence.starts_at.time() == Some(Time::MIN)
        && occurrence.ends_at.is_none()
        && [Slot::StartTime, Slot::AllDay].into_iter().all(|slot| draft.get(slot).is_none())
        && draft.get(Slot::StartsAt).is_some_and(|text| {
            ["T00:00:00", " 00:00:00", "12:00:00 AM"].iter().any(|midnight| text.contains(midnight))
        })
}

/// The time at which the doors open on a day that has no start.
fn doors(draft: &Draft, start: Moment, zone: &TimeZone) -> Option<Moment> {
    let text = draft.get(Slot::Doors).filter(|_| start.time().is_none())?;
    let written =
        Written::parse(text).or_else(|| Written::parse(&format!("{}T{text}", start.date())))?;
    written
        .moment(zone, zone)
        .filter(|doors| doors.date() == start.date() && doors.time().is_some())
}

fn after_duration(draft: &Draft, start: Moment, zone: &TimeZone) -> Option<Moment> {
    let span = draft.get(Slot::Duration)?.parse::<Span>().ok().filter(|span| span.is_positive())?;
    Some(match start.instant() {
        Some(instant) => {
            Moment::from(&instant.to_zoned_datetime(zone.clone()).checked_add(span).ok()?)
        }
        None => Moment::Day(
            start
                .date()
                .checked_add(span)
                .ok()?
                .yesterday()
                .ok()
                .filter(|last| *last > start.date())?,
        ),
    })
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

fn entry(dialect: &Dialect, text: Option<&str>) -> RecordDate {
    RecordDate {
        own: text.map(|text| dialect.find(text)).unwrap_or_default(),
        ..RecordDate::default()
    }
}

fn read(dialect: &Dialect, text: &str, now: &ZonedDateTime) -> Vec<Occurrence> {
    when::resolve(&[entry(dialect, Some(text))], &Clues { now, url: None })
        .pop()
        .unwrap_or_default()
}

/// A last day belongs to a single occurrence only; an hour belongs to each.
fn end(
    draft: &Draft,
    start: Moment,
    zone: &TimeZone,
    dialect: &Dialect,
    is_one: bool,
) -> Option<Moment> {
    let (mut date, mut time) = (draft.get(Slot::EndsAt), draft.get(Slot::EndTime));
    if date.is_some_and(|date| lacks_day(date, |text| dialect.find(text))) {
        time = time.or(date.take());
    }
    let date = date.filter(|_| is_one);
    date.or(time)?;
    let same_day = start.date().to_string();
    let end = match Value::of(date.or(Some(&same_day)), time, zone) {
        Value::None => None,
        Value::Written(written) if start.time().is_none() && written.time() == Some(Time::MIN) => {
            // An all-day event that ends at midnight ends as that day begins.
            let is_exclusive = draft.is_set(Slot::AllDay) && written.date() > start.date();
            Some(Moment::Day(if is_exclusive {
                written.date().yesterday().ok()?
            } else {
                written.date()
            }))
        }
        Value::Written(written) => written.moment(zone, zone),
        Value::Text(text) => {
            Some(read(dialect, &text, &midnight(start.date(), zone)?).first()?.starts_at)
        }
    }?;
    match end {
        _ if end == start && start.time().is_some() => None,
        Moment::Day(day) if day == start.date() && start.time().is_some() => None,
        // The last day was stored as its midnight.
        Moment::At(local, _) if date.is_some() && local == start.date().into() => None,
        Moment::At(local, _) if date.is_none() && end.is_before(start) && local.hour() < 7 => {
            Moment::local(local.date().tomorrow().ok()?, end.time(), zone)
        }
        _ => Some(end),
    }
}
