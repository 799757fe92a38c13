//! Dates whose place on the page shows that they are no events, whatever the model would say.

use super::{
    anchor::Anchor,
    survey::{Span, Survey, cell_of},
    vocabulary::{Senses, WORDS},
};
use crate::when::Mention;

/// Only so many of a row's or a line's dates and times are looked at.
const MOST_MENTIONS: usize = 12;
const LONGEST_LINE: usize = 2000;

pub(super) fn is_aside(survey: &Survey, anchor: &Anchor) -> bool {
    announces_another_day(survey, &anchor.span)
        || is_labelled_otherwise(survey, anchor)
        || is_in_side_column(survey, anchor)
        || is_in_later_sentence(survey, anchor)
}

/// Whether a date opens a line that goes on to say when something is held: "3月1日 【3月28日開催】".
pub(super) fn announces_another_day(survey: &Survey, date: &Span) -> bool {
    let line = survey.whole_lines(date);
    let is_held = |day: &Mention| {
        survey.text[day.span.end..].starts_with(char::is_alphabetic)
            && WORDS.at(survey.text, day.span.end, Senses::HELD).is_some()
    };
    date.start == line.start && days_in(survey, &(date.end..line.end)).next().is_some_and(is_held)
}

/// Its line opens with a label such as "Deadline:" or 休館日：.
fn is_labelled_otherwise(survey: &Survey, anchor: &Anchor) -> bool {
    let before = survey.slice(&(survey.lines[anchor.line].span.start..anchor.span.start));
    before.trim_end().ends_with([':', '：'])
        && WORDS.wholly(before, Senses::NOT_EVENT).has(Senses::NOT_EVENT)
        && !anchor.label.has(Senses::DATE_LABEL)
}

/// Its column has members' terms, or the deadlines and notices that lead up to its row's event.
fn is_in_side_column(survey: &Survey, anchor: &Anchor) -> bool {
    let heading = |date: &Span| {
        let heading = survey.column_heading(survey.node_at(date.start));
        heading.map_or(Senses::NONE, |it| WORDS.senses(it.text()))
    };
    let own = heading(&anchor.span);
    let row = cell_of(anchor.node).and_then(|cell| cell.parent());
    let Some(row) = row.filter(|_| !own.has(Senses::EVENT)) else { return false };
    let is_deadline = |heading: Senses| {
        heading.has(Senses::NOT_EVENT | Senses::POSTING) && !heading.has(Senses::EVENT)
    };
    let others = Vec::from_iter(days_in(survey, &row.span()).map(|day| heading(&day.span)));
    own.has(Senses::ROSTER)
        || is_deadline(own) && !others.iter().copied().all(is_deadline)
        || others.iter().copied().any(is_deadline) && others.iter().any(|it| it.has(Senses::EVENT))
}

/// As the last of "16 July, 7pm: AGM. Send nominations by 2 July."
fn is_in_later_sentence(survey: &Survey, anchor: &Anchor) -> bool {
    let line = &survey.lines[anchor.line].span;
    if anchor.opens_line || anchor.mention.has_time() || line.len() > LONGEST_LINE {
        return false;
    }
    let lead = survey.sentence_around(&anchor.span).start..anchor.span.start;
    let first = days_in(survey, line).next().filter(|day| day.span.start == line.start);
    first.is_some_and(|day| day.span.end < lead.start)
        && days_in(survey, &lead).next().is_none()
        && !survey.is_only(&lead, Senses::SMALL)
        && !WORDS.senses(survey.slice(&lead)).has(Senses::EVENT | Senses::MOVED)
}

fn days_in<'s>(survey: &'s Survey, span: &Span) -> impl Iterator<Item = &'s Mention> + use<'s> {
    survey.mentions_in(span).iter().take(MOST_MENTIONS).filter(|mention| mention.has_day())
}
