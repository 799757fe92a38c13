//! An `eventSchedule`, as a start and an iCalendar rule.

use jiff::{Span, civil::Date};
use serde_json::Value;

use super::graph::{members, text};
use crate::{
    feed::{draft::Draft, icalendar::RULE_ALONE, repeats::WEEKDAYS, times::Written},
    mapping::{Slot, one_or_many, scalar},
};

/// The event's draft with the schedule's times. None if the schedule has no day.
pub(super) fn draft(schedule: &Value, event: &Draft, today: Date) -> Option<Draft> {
    let written = |property| Written::parse(&text(schedule, property)?);
    let of_event = |slot| Written::parse(event.get(slot)?);
    let opening = written("startDate").or(written("startTime")).or(of_event(Slot::StartsAt));
    // With no start, only weekdays are known to hold from now on.
    let first =
        opening.map(Written::date).or(members(schedule, "byDay").next().and(Some(today)))?;
    let closing = written("endDate").or(of_event(Slot::EndsAt).filter(|end| end.date() > first));
    if closing.is_some_and(|end| end.date() < first) {
        return None;
    }

    let mut draft = event.clone();
    Slot::TIMES.into_iter().for_each(|slot| draft.clear(slot));
    let hour = |property| {
        let given = text(schedule, property)?;
        let clock = given.rsplit('T').next()?.to_owned();
        Written::parse(&format!("{first}T{clock}")).map(|_| clock)
    };
    let start = hour("startTime").or_else(|| Some(opening?.time()?.to_string()));
    draft.set(Slot::StartsAt, &start.map_or(first.to_string(), |clock| format!("{first}T{clock}")));
    draft.set(
        Slot::EndTime,
        hour("endTime").unwrap_or_default().get(.."19:00".len()).unwrap_or_default(),
    );
    for (property, slot) in [("duration", Slot::Duration), ("scheduleTimezone", Slot::Timezone)] {
        text(schedule, property).inspect(|value| draft.set(slot, value));
    }
    if let Some(lines) = lines(schedule, first, closing.map(Written::date)) {
        draft.set(Slot::Repeats, &lines);
    }
    Some(draft)
}

/// None for a schedule that does not repeat.
fn lines(schedule: &Value, first: Date, last: Option<Date>) -> Option<String> {
    let (weekdays, of_month) = (weekdays(schedule), numbers(schedule, "byMonthDay"));
    let is_by_month = !of_month.is_empty() || weekdays.iter().any(|day| day.len() > "MO".len());
    let (frequency, interval) = match frequency(schedule) {
        Some(("WEEKLY" | "DAILY", _)) | None if is_by_month => ("MONTHLY", 1),
        None if !weekdays.is_empty() => ("WEEKLY", 1),
        stated => stated?,
    };
    let count = numbers(schedule, "repeatCount");
    let until = last.filter(|_| count.is_empty()).map(|last| last.strftime("%Y%m%d").to_string());
    // Fortnights are counted from the schedule's first day.
    let week_start = WEEKDAYS[first.weekday().to_monday_zero_offset() as usize];
    let mut lines =
        format!("RRULE:FREQ={frequency};INTERVAL={};WKST={week_start}", interval.max(1));
    let parts = [
        ("BYDAY", weekdays),
        ("BYMONTHDAY", of_month),
        ("BYMONTH", numbers(schedule, "byMonth")),
        ("COUNT", count),
        ("UNTIL", until.into_iter().collect()),
    ];
    for (name, values) in parts.iter().filter(|(_, values)| !values.is_empty()) {
        lines += &format!(";{name}={}", values.join(","));
    }
    let exceptions = one_or_many(&schedule["exceptDate"]).iter();
    for day in exceptions.filter_map(|date| Written::parse(date.as_str()?)) {
        lines += &format!("\nEXDATE;VALUE=DATE:{}", day.date().strftime("%Y%m%d"));
    }
    Some(format!("{lines}\n{RULE_ALONE}"))
}

/// `repeatFrequency` is a duration such as "P2W", or a word such as "Weekly".
fn frequency(schedule: &Value) -> Option<(&'static str, i32)> {
    let given = text(schedule, "repeatFrequency")?.to_ascii_uppercase();
    let span = given.parse::<Span>().unwrap_or_default();
    let units = [
        ("YEARLY", i32::from(span.get_years())),
        ("MONTHLY", span.get_months()),
        ("WEEKLY", span.get_weeks()),
        ("DAILY", span.get_days()),
    ];
    units.into_iter().find(|(name, count)| *count > 0 || *name == given)
}

/// As BYDAY has them, from "Tuesday" with any `byMonthWeek`, or from iCalendar's own "2TU,4TU".
fn weekdays(schedule: &Value) -> Vec<String> {
    let weeks = numbers(schedule, "byMonthWeek");
    let given = members(schedule, "byDay").flat_map(|list| list.split(',')).take(35);
    let named = given.map(str::trim).filter_map(|day| {
        let (week, name) = day.split_at(day.find(char::is_alphabetic)?);
        let name = name.to_ascii_uppercase();
        Some((week.parse::<i8>().ok(), WEEKDAYS.into_iter().find(|own| name.starts_with(own))?))
    });
    let all = named.flat_map(|(week, day)| match week {
        Some(week) => vec![format!("{week}{day}")],
        None if weeks.is_empty() => vec![day.to_owned()],
        None => weeks.iter().map(|week| format!("{week}{day}")).collect(),
    });
    all.collect()
}

fn numbers(schedule: &Value, property: &str) -> Vec<String> {
    let given = one_or_many(&schedule[property]).iter().take(31);
    given.filter_map(|own| Some(scalar(own)?.parse::<i32>().ok()?.to_string())).collect()
}
