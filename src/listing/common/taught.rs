//! What an example or a stored event has and its record lacks, where the page states it somewhere
//! else. It then holds for every record that has none of its own.

use super::{governing, time::speaks_in_general};
use crate::{
    assemble::term::{Field, Range, Term},
    event::Record,
    listing::{Example, cut::Extent, entry::Entry, fields::stated_times, survey::Survey},
    when::Mention,
};

const MOST_LOOKED_AT: usize = 200;

pub(super) fn taught(survey: &Survey, extents: &[&Extent], example: &Example) -> Option<Range> {
    let (date, _) = example.start()?;
    let on_its_day =
        extents.iter().copied().filter(|it| it.anchor.falls_on(Some(date.month()), date.day()));
    let own = Vec::from_iter(on_its_day);
    // What another record says is about that event alone.
    let is_outside = |offset: usize| !extents.iter().any(|it| it.span.contains(&offset));
    let terms = [time(survey, &own, example, is_outside), place(survey, &own, example, is_outside)];
    let terms = Vec::from_iter(terms.into_iter().flatten());
    Some(governing(survey.nodes_of(&terms.first()?.span), 0..survey.hedge.len(), terms))
}

/// The title of an example that is in no record, and heads none: a body's name in a sentence, say.
pub(in crate::listing) fn title(
    survey: &Survey,
    entries: &[&Entry],
    example: &Example,
) -> Option<Term> {
    let title = example.title.as_deref().map(str::trim).filter(|title| !title.is_empty())?;
    let has_it = |entry: &&Entry| {
        entry.extent.spans().chain(entry.title()).any(|span| survey.slice(span).contains(title))
    };
    let start = survey.text.find(title).filter(|_| !entries.iter().any(has_it))?;
    Some(survey.term(Field::Title, start..start + title.len()))
}

/// A redesign may part a list from the sentence that gives its time. The stored events, if they all
/// had that time, show that it still holds.
pub(in crate::listing) fn remembered_time(survey: &Survey, known: &[Record]) -> Option<Range> {
    let time = known.first()?.starts_at.time()?;
    if known.iter().any(|record| record.starts_at.time() != Some(time)) {
        return None;
    }
    let stated = survey.mentions.iter().find(|it| it.may_be_at(time) && is_general(survey, it))?;
    let terms = vec![survey.term(Field::Time, stated.span.clone())];
    Some(governing(survey.nodes_of(&stated.span), 0..survey.hedge.len(), terms))
}

fn is_general(survey: &Survey, time: &Mention) -> bool {
    !time.has_day() && speaks_in_general(survey, survey.line_at(time.span.start))
}

/// Once the example has left the page, only a general statement can be the one that it meant.
fn time(
    survey: &Survey,
    own: &[&Extent],
    example: &Example,
    is_outside: impl Fn(usize) -> bool,
) -> Option<Term> {
    let is_its_time = |time: &&Mention| example.may_start_at(time);
    if own.iter().any(|extent| stated_times(survey, extent).any(|time| is_its_time(&time))) {
        return None;
    }
    let times = survey.mentions.iter().filter(is_its_time);
    let time = times.clone().find(|time| is_general(survey, time)).or_else(|| {
        times.take(MOST_LOOKED_AT).find(|it| !own.is_empty() && is_outside(it.span.start))
    })?;
    Some(survey.term(Field::Time, time.span.clone()))
}

fn place(
    survey: &Survey,
    own: &[&Extent],
    example: &Example,
    is_outside: impl Fn(usize) -> bool,
) -> Option<Term> {
    let place = example.place.as_deref().filter(|place| !place.is_empty())?;
    let has_it = |extent: &&Extent| extent.spans().any(|span| survey.slice(span).contains(place));
    let mut found = survey.text.match_indices(place).map(|(start, _)| start).take(MOST_LOOKED_AT);
    let start = found
        .find(|start| is_outside(*start))
        .filter(|_| !own.is_empty() && !own.iter().any(has_it))?;
    Some(survey.term(Field::Place, start..start + place.len()))
}
