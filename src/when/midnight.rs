//! The small hours, which listings count with the evening before.

use super::{
    atom::{ClockTime, DAY, HOUR, TimeRole},
    unresolved::{DatePlan, Pending},
};

fn is_evening(plan: &DatePlan) -> bool {
    plan.hours.start.is_some_and(|start| start.minutes >= 17 * HOUR)
}

/// An unpadded "2:00" may as well be the afternoon.
fn is_small_hours(plan: &DatePlan) -> bool {
    plan.hours.start.is_some_and(|start| start.minutes <= 6 * HOUR && !start.is_open())
}

/// "Sat 10 July 9 pm, Sun 11 July 1 am" is one night, whose dash the style sheet draws.
pub(super) fn join_night(plans: &mut Vec<DatePlan>) {
    let timed = || plans.iter().filter(|plan| plan.hours.start.is_some());
    let mut starts = timed();
    let (Some(&first), Some(&second), None) = (starts.next(), starts.next(), starts.next()) else {
        return;
    };
    let is_next_day = match first.first.day.zip(second.first.day) {
        Some((28.., 1)) => true,
        Some((day, next)) => next == day + 1 && first.first.month == second.first.month,
        None => false,
    };
    let is_open = timed().all(|plan| plan.hours.end.is_none() && !plan.is_range());
    if is_next_day && is_open && is_evening(&first) && is_small_hours(&second) {
        let mut night = DatePlan { last: Some(second.first), ..first };
        night.hours.end =
            second.hours.start.map(|end| ClockTime { role: Some(TimeRole::End), ..end });
        *plans = vec![night];
    }
}

/// A party at 00:00 that closes Friday's list, after Friday's concert, is on Saturday.
pub(super) fn move_past_midnight(items: &mut [Pending]) {
    let day = |item: &Pending| (item.plan.first.month, item.plan.first.day);
    let is_small = |item: &Pending| is_small_hours(&item.plan);
    // A list that runs backwards, or writes 00:00 for "no time", shows nothing by its order.
    let steps = items.windows(2).map(|pair| day(&pair[1]).cmp(&day(&pair[0])) as i32);
    let opens_a_day = |pair: &[Pending]| {
        day(&pair[0]) == day(&pair[1]) && is_small(&pair[0]) && !is_small(&pair[1])
    };
    if !items.iter().any(is_small) || steps.sum::<i32>() < 0 || items.windows(2).any(opens_a_day) {
        return;
    }
    for items in items.chunk_by_mut(|one, next| day(one) == day(next)) {
        let (evening, night) = items.split_at_mut(items.partition_point(|item| !is_small(item)));
        if evening.last().is_some_and(|item| is_evening(&item.plan)) {
            for item in night.iter_mut().filter(|item| !item.plan.is_range()) {
                let hours = &mut item.plan.hours;
                hours.start.iter_mut().chain(&mut hours.end).for_each(|time| time.minutes += DAY);
            }
        }
    }
}
