//! An `eventSchedule`, as a first occurrence and an iCalendar rule.

use jiff::{Span, ToSpan, civil::Date};
use serde_json::Value;

use super::graph::{members, text};
use crate::{
    feed::{draft::Draft, times::Written},
    mapping::{Slot, one_or_many, scalar},
};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
/// How far past its `startDate` a schedule's first day is looked for.
const DAYS_SEARCHED: usize = 400;

/// The days that a schedule is limited to. An empty list limits nothing.
struct Days {
    /// Each weekday from Monday as 0, and which of the month's it is, counted from the end if negative.
    weekdays: Vec<(usize, Option<i8>)>,
    of_month: Vec<i8>,
    months: Vec<i8>,
}

/// The event's draft with the schedule's times. None if the schedule has no day.
pub(super) fn draft(schedule: &Value, event: &Draft, today: Date) -> Option<Draft> {
    let written = |property| Written::parse(&text(schedule, property)?);
    let of_event = |slot| Written::parse(event.get(slot)?);
    let days = Days::of(schedule);
    let frequency = frequency(schedule, &days);
    let opening = written("startDate").or(written("startTime")).or(of_event(Slot::StartsAt));
    // With no start, only weekdays are known to hold from now on.
    let from = opening.map(Written::date).or((!days.weekdays.is_empty()).then_some(today))?;
    let first = from.series(1.day()).take(DAYS_SEARCHED).find(|day| days.include(*day))?;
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
    let Some(frequency) = frequency else { return Some(draft) };
    let count = text(schedule, "repeatCount").and_then(|count| count.parse::<u32>().ok());
    let end = match (count, closing) {
        (Some(count), _) => format!(";COUNT={count}"),
        (None, Some(last)) => format!(";UNTIL={}", last.date().strftime("%Y%m%d")),
        (None, None) => String::new(),
    };
    let exceptions = one_or_many(&schedule["exceptDate"]).iter().filter_map(|date| {
        Some(format!(
            "\nEXDATE;VALUE=DATE:{}",
            Written::parse(date.as_str()?)?.date().strftime("%Y%m%d")
        ))
    });
    draft.set(
        Slot::Repeats,
        &format!("RRULE:{frequency}{}{end}{}", days.as_rule(), exceptions.collect::<String>()),
    );
    Some(draft)
}

/// `repeatFrequency` is a duration such as "P2W", or a word such as "Weekly".
fn frequency(schedule: &Value, days: &Days) -> Option<String> {
    let given = text(schedule, "repeatFrequency").unwrap_or_default().to_ascii_uppercase();
    let span = given.parse::<Span>().unwrap_or_default();
    let units = [
        ("YEARLY", i32::from(span.get_years())),
        ("MONTHLY", span.get_months()),
        ("WEEKLY", span.get_weeks()),
        ("DAILY", span.get_days()),
    ];
    let stated = units.into_iter().find(|(name, count)| *count > 0 || *name == given);
    let is_by_month =
        !days.of_month.is_empty() || days.weekdays.iter().any(|(_, week)| week.is_some());
    let (name, count) = match stated {
        Some(("WEEKLY" | "DAILY", _)) | None if is_by_month => ("MONTHLY", 1),
        None if !days.weekdays.is_empty() => ("WEEKLY", 1),
        stated => stated?,
    };
    Some(format!("FREQ={name};INTERVAL={}", count.max(1)))
}

impl Days {
    fn of(schedule: &Value) -> Self {
        let numbers = |property| -> Vec<i8> {
            one_or_many(&schedule[property])
                .iter()
                .take(31)
                .filter_map(|own| scalar(own)?.parse().ok())
                .collect()
        };
        let weeks = numbers("byMonthWeek");
        // "Tuesday", or iCalendar's "2TU,4TU".
        let named = members(schedule, "byDay")
            .flat_map(|list| list.split(','))
            .take(35)
            .filter_map(|day| {
                let (week, name) = day.trim().split_at(day.trim().find(char::is_alphabetic)?);
                let name = name.to_ascii_uppercase();
                Some((WEEKDAYS.iter().position(|own| name.starts_with(own))?, week.parse().ok()))
            });
        let weekdays = named.flat_map(|(day, week)| match week {
            None if !weeks.is_empty() => weeks.iter().map(|week| (day, Some(*week))).collect(),
            week => vec![(day, week)],
        });
        Self {
            weekdays: weekdays.collect(),
            of_month: numbers("byMonthDay"),
            months: numbers("byMonth"),
        }
    }

    fn include(&self, day: Date) -> bool {
        let from_end = day.day() - day.days_in_month() - 1;
        let weeks = [(day.day() + 6) / 7, (from_end - 6) / 7];
        let is_its_weekday = |(own, week): &(usize, Option<i8>)| {
            *own == day.weekday().to_monday_zero_offset() as usize
                && week.is_none_or(|week| weeks.contains(&week))
        };
        (self.weekdays.is_empty() || self.weekdays.iter().any(is_its_weekday))
            && (self.of_month.is_empty()
                || self.of_month.iter().any(|own| [day.day(), from_end].contains(own)))
            && (self.months.is_empty() || self.months.contains(&day.month()))
    }

    fn as_rule(&self) -> String {
        let weekdays = self.weekdays.iter().map(|(day, week)| {
            format!("{}{}", week.map(|week| week.to_string()).unwrap_or_default(), WEEKDAYS[*day])
        });
        let parts: [(_, Vec<_>); 3] = [
            ("BYDAY", weekdays.collect()),
            ("BYMONTHDAY", self.of_month.iter().map(i8::to_string).collect()),
            ("BYMONTH", self.months.iter().map(i8::to_string).collect()),
        ];
        let given = parts.iter().filter(|(_, values)| !values.is_empty());
        given.map(|(name, values)| format!(";{name}={}", values.join(","))).collect()
    }
}
