//! A document that announces one event, such as an agenda or a circular. Its other dates and its
//! timetable are about that event, and are no events themselves.

use super::{Span, Survey, cell_of};
use crate::{
    listing::vocabulary::{Senses, WORDS},
    when::Mention,
};

/// With more days that are set apart from its sentences, a document is a schedule.
const MOST_ANNOUNCED: usize = 3;
const MOST_DAYS: usize = 16;
/// How many lines after its date an event's own time may stand, or twice as many with a label.
const NEAR_LINES: usize = 2;
const SHORTEST_TIMETABLE: usize = 3;
const OTHER_MATTER: Senses = Senses::POSTING.or(Senses::NOT_EVENT).or(Senses::ENDING);
const WHEN_LABEL: Senses = Senses::DATE_LABEL.or(Senses::TIME_LABEL);

/// Leaves those dates and times as plain words.
pub(super) fn forget(survey: &mut Survey) {
    // The converter's mark. A web page may have a list of events beside any notice.
    let mut top = survey.hedge.nodes().take(4);
    if !top.any(|node| node.name() == "main" && node.attribute("role") == Some("document")) {
        return;
    }
    let mut forgotten = incidental(survey);
    // A day alone at its foot is the day on which it was written.
    let is_at_foot = |day: &&Mention| {
        let foot = survey.node_at(day.span.start).lineage().find(|it| it.name() == "footer");
        foot.is_some_and(|foot| foot.span() == day.span)
    };
    forgotten.extend(survey.mentions.iter().filter(is_at_foot).map(|day| day.span.start));
    forgotten.sort_unstable();
    survey.mentions.retain(|mention| forgotten.binary_search(&mention.span.start).is_err());
}

/// Where each begins, in order.
fn incidental(survey: &Survey) -> Vec<usize> {
    let days: Vec<_> = survey.mentions.iter().filter(|it| it.has_day()).collect();
    let first = &days[..days.len().min(MOST_DAYS)];
    let announced: Vec<_> = first.iter().copied().filter(|day| is_announced(survey, day)).collect();
    let listed = first.iter().filter(|day| is_listed(survey, day)).count();
    if announced.is_empty()
        || listed.max(announced.len()) > MOST_ANNOUNCED
        || days.len() > MOST_DAYS
    {
        // "By a resolution adopted on 4 January, the board meets on these days:"
        let introduces_list = |day: &&Mention| {
            survey.slice(&survey.whole_lines(&day.span)).ends_with(':')
                && label(survey, day).has(OTHER_MATTER)
        };
        return days.into_iter().filter(introduces_list).map(|day| day.span.start).collect();
    }
    let is_passing = |day: &&Mention| {
        !announced.contains(day) && !is_listed(survey, day) && !is_in_series(survey, day)
    };
    let mut forgotten: Vec<Span> =
        days.iter().copied().filter(is_passing).map(|day| day.span.clone()).collect();
    if let [only] = announced[..] {
        forgotten.extend(timetable(survey, only));
        // The date of the letter, or of minutes that are to be approved.
        let date = |day: &Mention| day.year().zip(day.days().next());
        let is_earlier = |day: &&&Mention| {
            date(day).zip(date(only)).is_some_and(|(own, event)| own < event)
                && survey.is_only(&survey.whole_lines(&day.span), Senses::SMALL)
        };
        forgotten.extend(days.iter().filter(is_earlier).map(|day| day.span.clone()));
    }
    let mut starts: Vec<_> = forgotten.iter().map(|span| span.start).collect();
    starts.sort_unstable();
    starts
}

fn label(survey: &Survey, day: &Mention) -> Senses {
    survey.lead_in(&day.span) | survey.outer_senses(survey.line_at(day.span.start))
}

/// It opens its line, as the dates of a list do.
fn is_listed(survey: &Survey, day: &Mention) -> bool {
    let before = survey.whole_lines(&day.span).start..day.span.start;
    let is_lead = |text: &str| !text.contains(char::is_alphanumeric);
    let is_wrapped = survey.line_text(survey.line_at(day.span.start).saturating_sub(1)).len() > 60
        && survey.whole_lines(&day.span).end <= day.span.end + 1
        && survey.slice(&survey.whole_lines(&day.span)).ends_with('.');
    survey.between_mentions(&before).all(is_lead)
        && !is_wrapped
        && !label(survey, day).has(OTHER_MATTER)
        && !survey.senses(survey.line_at(day.span.start)).has(Senses::CONDITION)
}

/// It is labelled as the date, or has a time and is not about a deadline or a paper.
fn is_announced(survey: &Survey, day: &Mention) -> bool {
    let sentence = WORDS.senses(survey.slice(&survey.sentence_around(&day.span)));
    let label = label(survey, day);
    let is_alone = survey.is_only(&survey.whole_lines(&day.span), Senses::SMALL | WHEN_LABEL);
    let is_held = sentence.has(Senses::HELD) || !sentence.has(OTHER_MATTER | Senses::DOCUMENT);
    !label.has(OTHER_MATTER)
        && !is_fallback(survey, day)
        && (label.has(WHEN_LABEL)
            || day.has_time() && (is_alone || is_held)
            || is_alone && own_time(survey, day).is_some())
}

/// It follows words such as "in case of rain".
fn is_fallback(survey: &Survey, day: &Mention) -> bool {
    let before = survey.sentence_around(&day.span).start..day.span.start;
    WORDS.senses(survey.slice(&before)).has(Senses::CONDITION)
}

/// "We meet on 5 May, 2 June and 7 July."
fn is_in_series(survey: &Survey, day: &Mention) -> bool {
    let sentence = survey.mentions_in(&survey.sentence_around(&day.span));
    sentence.iter().flat_map(Mention::days).count() >= 3
}

/// The time in or just after a date, on a line that says nothing else.
fn own_time<'s>(survey: &'s Survey, day: &Mention) -> Option<&'s Mention> {
    let first = survey.line_at(day.span.start);
    let is_in_table = |line: usize| cell_of(survey.lines[line].node).is_some();
    let is_own = |&line: &usize| {
        line == first
            || (survey.senses(line) | survey.outer_senses(line)).has(Senses::TIME_LABEL)
            || line <= first + NEAR_LINES
                && survey.is_only(&survey.lines[line].span, Senses::SMALL)
                && is_in_table(line) == is_in_table(first)
    };
    let lines = (first..survey.lines.len()).take(1 + 2 * NEAR_LINES).filter(is_own);
    lines.flat_map(|line| survey.mentions_in(&survey.lines[line].span)).find(|it| it.has_time())
}

/// The times further down. An event of one day with no time of its own starts at the first.
fn timetable(survey: &Survey, day: &Mention) -> Vec<Span> {
    let own = own_time(survey, day);
    let end = survey.whole_lines(&own.unwrap_or(day).span).end;
    let later = survey.mentions_in(&(end..survey.text.len())).iter();
    let times: Vec<_> =
        later.filter(|it| it.has_time() && !it.has_day()).map(|it| it.span.clone()).collect();
    let kept = usize::from(own.is_none() && !day.is_range());
    let is_in_sentence = |time: &Span| {
        own.is_some() && survey.slice(&survey.whole_lines(time)).ends_with(['.', '。'])
    };
    let is_timetable = times.len() >= SHORTEST_TIMETABLE;
    times.into_iter().skip(kept).filter(|time| is_timetable || is_in_sentence(time)).collect()
}
