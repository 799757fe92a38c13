//! Times with no "pm", which the rest of their list places in the evening.

use super::{
    atom::{ClockTime, Face, HALF_DAY, HOUR},
    unresolved::Pending,
};

const EVENING: i32 = 17 * HOUR;
/// How much later than a list's other evenings one may start.
const MOST_LATER: i32 = 2 * HOUR;

/// Among talks "at 7.30", one "at 8" is in the evening too, unless its day has another event.
pub(super) fn settle(items: &mut [Pending]) {
    let is_doubtful = |time: &ClockTime| time.face == Face::OpenTwelve && time.minutes < HALF_DAY;
    let starts = || items.iter().filter_map(|item| item.plan.hours.start);
    let settled = || starts().filter(|start| !is_doubtful(start)).map(|start| start.minutes);
    let Some(latest) = settled().max().filter(|_| settled().all(|start| start >= EVENING)) else {
        return;
    };
    let day = |item: &Pending| (item.plan.first.month, item.plan.first.day);
    if starts().filter(is_doubtful).any(|start| start.minutes + HALF_DAY > latest + MOST_LATER)
        || items.windows(2).any(|pair| day(&pair[0]) == day(&pair[1]))
    {
        return;
    }
    for hours in items.iter_mut().map(|item| &mut item.plan.hours) {
        if hours.start.is_some() && hours.start.iter().chain(&hours.end).all(is_doubtful) {
            hours.start.iter_mut().chain(&mut hours.end).for_each(|time| time.minutes += HALF_DAY);
        }
    }
}
