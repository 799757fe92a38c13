//! Whether a rule gives events. Most on the web give opening hours, closed days or deliveries.

use jiff::civil::Date;

use super::{
    lines::Lines,
    names::without_asides,
    statements::RuleStatement,
    title::label_lines,
    words::{ENDED, EVENT, HOURS, MEETS, NO_EVENT, SCHEDULE, TERM},
};

/// What happens on so many days of the week is more likely a door standing open.
const MANY_DAYS: usize = 4;
/// In a longer line, a weekday with no time is only mentioned.
const SHORT_LINE: usize = 80;

pub(super) enum ScheduleVerdict {
    Event,
    Doubtful(&'static str),
    NoEvent,
}

/// `follows_rule` says that the line above gave events.
pub(super) fn of(
    statement: &RuleStatement,
    follows_rule: bool,
    lines: &Lines,
    today: Date,
) -> ScheduleVerdict {
    let RuleStatement { recurrence, line, before, phrase, after, .. } = statement;
    let sentence = without_asides(&format!("{before}{phrase} {after}"));
    let labels = label_lines(lines, *line).into_iter().map(|at| lines.text(at));
    let labels: Vec<&str> = labels.chain(lines.column_heading(*line)).collect();
    let headings: Vec<&str> = lines.headings(*line).into_iter().map(|at| lines.text(at)).collect();
    let (label, heading) = (labels.join("\n"), headings.first().copied().unwrap_or_default());
    let denies = |text: &str| HOURS.is_meant_in(text) || NO_EVENT.is_meant_in(text);

    let sentence_says = EVENT.is_in(&sentence);
    let is_named = sentence_says || EVENT.is_in(&label) || EVENT.is_in(heading);
    let is_in_furniture =
        lines.within(*line, &["nav", "footer", "blockquote", "del", "s"]).is_some();
    let is_like_hours = recurrence.days_a_week() >= Some(MANY_DAYS) || recurrence.fills_the_day();
    // "Friday 6 pm" is every Friday only under words such as "Training times", or in a list of rules.
    let is_scheduled = || {
        let mut near = [&*sentence, &label, heading].into_iter();
        let is_listed = follows_rule && lines.within(*line, &["li", "tr"]).is_some();
        recurrence.has_time() && (is_listed || near.any(|text| SCHEDULE.is_in(text)))
    };
    // "The Parking Board meets on Mondays, and is open to all."
    let is_meeting =
        MEETS.is_in(before) && !MEETS.split(before).last().is_some_and(|it| denies(it));
    if denies(&sentence) && !is_meeting
        || ENDED.is_in(&sentence)
        || !sentence_says && (ENDED.is_in(&label) || ENDED.is_in(heading))
        || headings.iter().any(|heading| is_of_past_year(heading, lines, today))
        || (!sentence_says && (denies(&label) || denies(heading) || is_in_furniture))
        || (is_like_hours && !is_named)
        || (!recurrence.is_explicit && !is_scheduled())
    {
        return ScheduleVerdict::NoEvent;
    }
    let page_says = || headings.iter().chain([&lines.page_title]).any(|text| EVENT.is_in(text));
    let is_short = lines.text(*line).len() <= SHORT_LINE;
    let is_monthly = recurrence.days_a_week().is_none();
    match (is_named, recurrence.has_time()) {
        _ if recurrence.days_a_week() >= Some(MANY_DAYS) => {
            match sentence_says && recurrence.has_time() {
                true => ScheduleVerdict::Doubtful(
                    "it is on most days of the week, as opening hours are",
                ),
                false => ScheduleVerdict::NoEvent,
            }
        }
        (true, true) => ScheduleVerdict::Event,
        (true, false) if is_monthly || (sentence_says && sentence.len() <= 3 * SHORT_LINE) => {
            ScheduleVerdict::Event
        }
        (true, false) if is_short => ScheduleVerdict::Doubtful("it gives no time"),
        (false, true) if page_says() => ScheduleVerdict::Event,
        (false, true) => ScheduleVerdict::Doubtful("nothing near it says that it is an event"),
        (false, false) if is_monthly && page_says() => {
            ScheduleVerdict::Doubtful("it gives no time")
        }
        (_, false) => ScheduleVerdict::NoEvent,
    }
}

/// "2019 meeting schedule" or "Fall 2019" on a page that was left standing. A school year runs on into the next.
fn is_of_past_year(heading: &str, lines: &Lines, today: Date) -> bool {
    let start = TERM.find(heading).last().map_or(0, |term| term.end);
    let dates = [heading, heading[start..].trim_start()].map(|text| lines.dialect.find(text));
    let mut years =
        dates.iter().filter_map(|dates| dates.first().filter(|date| date.span.start == 0)?.year());
    years.any(|year| year < today.year() - i16::from(today.month() <= 8))
}
