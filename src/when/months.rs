//! Finds the month of days that are listed without one.

use jiff::{ToSpan, civil::Date};

use super::{
    atom::{PartialDate, Year},
    unresolved::Pending,
};

/// A day this much smaller than the one before begins another month.
const TURN: i8 = 15;

/// Gives a month to days that have none at all: that of the address, or else the nearest in
/// which their weekdays are right. With neither, they stay unresolved.
pub(super) fn infer(items: &mut [Pending], addressed: Option<Date>, today: Date) {
    let mut days: Vec<(&mut Pending, i32)> = Vec::new();
    for item in items.iter_mut().filter(|item| item.plan.first.month.is_none()) {
        let turns =
            days.last().map_or(0, |(before, turns)| turns + i32::from(is_turn(before, item)));
        days.push((item, turns));
    }
    let month_after =
        |month: Date, turns: i32| month.checked_add(jiff::Span::new().try_months(turns).ok()?).ok();
    let agreeing = |first: &Date| {
        let agrees = |(item, turns): &&(&mut Pending, i32)| {
            let parts = item.plan.first;
            let date = || month_after(*first, *turns)?.with().day(parts.day?).build().ok();
            parts.weekday.is_some() && date().is_some_and(|date| parts.agrees_with(date))
        };
        days.iter().filter(agrees).count()
    };
    if days.is_empty() {
        return;
    }
    let nearby =
        [0, 1, -1, 2, 3, -2].map(|months| today.first_of_month().saturating_add(months.months()));
    let by_weekday = || {
        nearby
            .into_iter()
            .rev()
            .max_by_key(agreeing)
            .filter(|first| 2 * agreeing(first) > days.len())
    };
    let Some(first) = addressed.or_else(by_weekday) else { return };
    for (item, turns) in days {
        if let Some(month) = month_after(first, turns) {
            item.plan
                .first
                .fill(PartialDate { month: Some(month.month()), ..PartialDate::default() });
            item.heading = item.heading.or(Some(Year::Full(month.year())));
            item.is_guessed = addressed.is_none();
        }
    }
}

fn is_turn(before: &Pending, item: &Pending) -> bool {
    before.plan.first.day.zip(item.plan.first.day).is_some_and(|(before, day)| before - day >= TURN)
}

/// A day under a month's heading whose weekday is wrong there, but right just across the month's
/// edge, belongs to the neighbouring month: grids and lists spill over by up to a week.
pub(super) fn across_edge(parts: &PartialDate, date: Date) -> Date {
    let step = match date.day() {
        _ if parts.agrees_with(date) => return date,
        ..=7 => 1,
        23.. => -1,
        _ => return date,
    };
    let other = date.saturating_add(step.months());
    if other.day() == date.day() && parts.agrees_with(other) { other } else { date }
}
