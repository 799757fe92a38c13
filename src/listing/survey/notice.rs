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
/// How many lines after its date an event's own time may stand.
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
    let days: Vec<_> = survey.mentions.iter().filter(|it| it.has_day()).collect();
    let announced: Vec<_> = days.iter().copied().filter(|day| is_announced(survey, day)).collect();
    let listed = days.iter().filter(|day| is_listed(survey, day)).count();
    if announced.is_empty()
        || listed.max(announced.len()) > MOST_ANNOUNCED
        || days.len() > MOST_DAYS
    {
        return;
    }
    let is_passing = |day: &&Mention| {
        !announced.contains(day) && !is_listed(survey, day) && !is_in_series(survey, day)
    };
    let mut forgotten: Vec<Span> =
        days.into_iter().filter(is_passing).map(|day| day.span.clone()).collect();
    if let [only] = announced[..] {
        forgotten.extend(timetable(survey, only));
    }
    survey.mentions.retain(|mention| !forgotten.contains(&mention.span));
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
        && (label.has(WHEN_LABEL)
            || day.has_time() && (is_alone || is_held)
            || is_alone && own_time(survey, day).is_some())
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
            || survey.senses(line).has(Senses::TIME_LABEL)
            || survey.is_only(&survey.lines[line].span, Senses::SMALL)
                && is_in_table(line) == is_in_table(first)
    };
    let lines = (first..survey.lines.len()).take(1 + NEAR_LINES).filter(is_own);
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
    if times.len() < SHORTEST_TIMETABLE { Vec::new() } else { times[kept..].to_vec() }
}
