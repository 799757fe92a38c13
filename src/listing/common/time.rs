//! The time that a line outside the records gives for them: "All meetings begin at 7 pm."

use crate::{
    assemble::term::{Field, Term},
    listing::{
        Example,
        survey::{Survey, width_of},
        vocabulary::{Senses, WORDS},
    },
    when::Mention,
};

const SHORT_LINE: usize = 70;

pub(in crate::listing) fn stated_time(
    survey: &Survey,
    line: usize,
    is_near: bool,
    examples: &[Example],
) -> Option<Term> {
    let span = &survey.lines[line].span;
    // A sentence with a day in it speaks of that day alone, unless a colon leads on to the list.
    let leads_on = is_near && survey.slice(span).ends_with(':');
    let is_general = |time: &&Mention| {
        leads_on
            || !survey.mentions_in(&survey.sentence_around(&time.span)).iter().any(Mention::has_day)
    };
    let times = survey
        .mentions_in(span)
        .iter()
        .filter(|it| it.has_time() && !it.has_day())
        .take(8)
        .filter(is_general);
    let taught =
        times.clone().find(|time| examples.iter().any(|example| example.may_start_at(time)));
    let stated = || {
        let is_short = span.len() < 3 * SHORT_LINE && width_of(survey.slice(span)) <= SHORT_LINE;
        let is_footnote = survey.slice(span).starts_with(['*', '†']);
        let is_held = times.clone().next().is_some() && speaks_in_general(survey, line);
        let starts = times.clone().filter(|time| {
            let label = survey.lead_in(&time.span) | survey.outer_senses(line);
            let is_labelled = label.has(Senses::TIME_LABEL);
            !is_footnote
                && !label.has(Senses::ENDING)
                && (is_labelled || !is_of_other_matter(survey, time, label, is_short))
                && (is_held || is_near && (is_short || is_labelled))
        });
        // Of a closed session's time and the regular meeting's, the list is about the second.
        starts.min_by_key(|time| {
            let lead = survey.sentence_around(&time.span).start..time.span.start;
            let clause = WORDS.senses(survey.between_mentions(&lead).last().unwrap_or_default());
            let words = WORDS.senses(survey.slice(&(lead.start..time.span.end)));
            let is_regular = words.has(Senses::LISTING) && words.has(Senses::HELD);
            (time.is_doors() || clause.has(Senses::REFRESHMENTS), !is_regular)
        })
    };
    taught.or_else(stated).map(|time| survey.term(Field::Time, time.span.clone()))
}

/// Whether a line, or the one that it goes on from, says when or where events are held.
pub(super) fn speaks_in_general(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    let above = &survey.lines[line.saturating_sub(usize::from(span.len() < 2 * SHORT_LINE))].span;
    let start =
        survey.text.ceil_char_boundary(above.start.max(span.start.saturating_sub(2 * SHORT_LINE)));
    WORDS.senses(survey.slice(&(start..span.end))).has(Senses::HELD)
}

/// Whether a time's label or sentence speaks of a deadline, of office hours or of whom to call.
fn is_of_other_matter(survey: &Survey, time: &Mention, label: Senses, is_short: bool) -> bool {
    let sentence = survey.sentence_around(&time.span);
    let words = WORDS.senses(survey.slice(&(sentence.start..time.span.start)));
    let is_other =
        words.has(Senses::NOT_EVENT | Senses::NEWS) || is_short && words.has(Senses::OTHER_LABEL);
    label.has(Senses::NOT_EVENT | Senses::POSTING | Senses::OTHER_LABEL)
        || is_other && !words.has(Senses::HELD)
}
