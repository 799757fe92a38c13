//! When a draft ends.

use jiff::{Span, civil::Time, tz::TimeZone};

use super::value::{DateValue, lacks_day, read_on};
use crate::{
    feed::draft::Draft,
    mapping::Slot,
    when::{Dialect, Moment},
};

/// An end's date counts only if the draft `is_one` occurrence. Its hour counts for each of several.
pub(super) fn stated(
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
    let end = match DateValue::of(date.or(Some(&same_day)), time, zone) {
        DateValue::None => None,
        DateValue::Written(written)
            if start.time().is_none() && written.time() == Some(Time::MIN) =>
        {
            // An all-day event that ends at midnight ends as that day begins.
            let is_exclusive = draft.is_set(Slot::AllDay) && written.date() > start.date();
            Some(Moment::Day(if is_exclusive {
                written.date().yesterday().ok()?
            } else {
                written.date()
            }))
        }
        DateValue::Written(written) => written.moment(zone, zone),
        DateValue::Text(text) => {
            Some(read_on(start.date(), &text, dialect, zone).first()?.starts_at)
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

pub(super) fn after_duration(draft: &Draft, start: Moment, zone: &TimeZone) -> Option<Moment> {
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
