//! A start time that stands apart from its date: elsewhere in the record, or once for the list.

use crate::{
    extract::{
        listing::{
            discover::Draft,
            evidence::{Case, OfTime},
            lesson::Lesson,
            survey::{Survey, extent_of, link_around},
            vocabulary::{Senses, WORDS},
        },
        term::{Field, Term},
    },
    hedge::Node,
    when::Mention,
};

const SHORT_LINE: usize = 70;

pub(super) fn own_time(survey: &Survey, draft: &Draft, lessons: &[Lesson]) -> Option<Term> {
    let times = draft.spans().flat_map(|span| survey.mentions_in(span)).filter(|m| is_time(m));
    let cases: Vec<(&Mention, Case<OfTime>)> = times
        .take(24)
        .map(|mention| {
            let mut case = case(survey, mention);
            case.note(OfTime::InRecord, true);
            case.note(OfTime::BesideDate, survey.line_at(mention.span.start) == draft.anchor.line);
            case.note(
                OfTime::Taught,
                lessons.iter().any(|lesson| lesson.is_of(draft) && lesson.is_time(mention)),
            );
            (mention, case)
        })
        .collect();
    let (start, _) = best(cases.iter().copied())?;
    let line = survey.line_at(start.span.start);
    // Doors and start are told apart by their labels, which may stand apart from both.
    let label = survey
        .outer_label(line)
        .filter(|label| WORDS.senses(survey.slice(label)).has(Senses::DOORS));
    let mut term = survey.term(Field::Time, start.span.clone());
    if let Some(label) = label {
        term.text = format!("{} {}", survey.slice(&label), survey.slice(&survey.lines[line].span));
    } else if let Some((end, _)) = cases.iter().find(|(_, case)| case.has(OfTime::Ending))
        && !start.is_range()
        && end.span.start > start.span.start
    {
        term.text = format!("{} - {}", term.text, survey.slice(&end.span));
    }
    Some(term)
}

/// A record's time, or each of its showings where that is on a line of times that are links.
pub(super) fn showings(survey: &Survey, time: Term) -> Vec<Term> {
    let line = survey.whole_lines(&time.span);
    if !survey.is_only(&line, Senses::SMALL) || !survey.mentions_in(&line).iter().all(is_time) {
        return vec![time];
    }
    let nodes = survey.nodes_of(&line).map(|id| survey.hedge.node(id));
    let texts = nodes.filter(|node| node.is_text() && node.text().contains(char::is_alphanumeric));
    let showing = |text: Node| {
        let is_button =
            link_around(text)?.span() == text.span() && text.text().starts_with(char::is_numeric);
        is_button.then(|| survey.term(Field::Time, text.span()))
    };
    let showings: Option<Vec<Term>> = texts.map(showing).collect();
    showings.filter(|showings| showings.len() > 1).unwrap_or_else(|| vec![time])
}

/// The time that a line outside the records gives for them: "All meetings begin at 7 pm."
pub(in crate::extract::listing) fn stated_time(
    survey: &Survey,
    line: usize,
    is_near: bool,
    lessons: &[Lesson],
) -> Option<Term> {
    let span = &survey.lines[line].span;
    let cases =
        survey.mentions_in(span).iter().filter(|m| is_time(m)).take(8).filter_map(|mention| {
            let mut case = case(survey, mention);
            let is_held = speaks_in_general(survey, line);
            // A sentence with a day in it speaks of that day alone.
            if survey
                .mentions_in(&survey.sentence_around(&mention.span))
                .iter()
                .any(Mention::has_day)
            {
                return None;
            }
            case.note(OfTime::Held, is_held);
            case.note(OfTime::Footnote, survey.slice(span).starts_with(['*', '†']));
            case.note(
                OfTime::Taught,
                lessons.iter().any(|lesson| lesson.is_located() && lesson.is_time(mention)),
            );
            (is_near || is_held || case.has(OfTime::Taught)).then_some((mention, case))
        });
    best(cases).map(|(mention, _)| survey.term(Field::Time, mention.span.clone()))
}

/// Whether a line, or the one that it goes on from, says when or where events are held.
pub(in crate::extract::listing) fn speaks_in_general(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    let above = &survey.lines[line.saturating_sub(usize::from(span.len() < 2 * SHORT_LINE))].span;
    let start =
        survey.text.ceil_char_boundary(above.start.max(span.start.saturating_sub(2 * SHORT_LINE)));
    WORDS.senses(survey.slice(&(start..span.end))).has(Senses::HELD)
}

fn is_time(mention: &Mention) -> bool {
    mention.has_time() && !mention.has_day()
}

fn best<'a>(
    cases: impl Iterator<Item = (&'a Mention, Case<OfTime>)>,
) -> Option<(&'a Mention, Case<OfTime>)> {
    cases.filter(|(_, case)| case.score() > 0.0).min_by(|a, b| b.1.score().total_cmp(&a.1.score()))
}

fn case(survey: &Survey, mention: &Mention) -> Case<OfTime> {
    let line = survey.line_at(mention.span.start);
    let whole = &survey.lines[line].span;
    let lead_in = survey.lead_in(&mention.span);

    let markup = survey.markup_around(survey.node_at(mention.span.start), whole.len() + 20);
    let label =
        lead_in | survey.outer_senses(line) | markup.within(Senses::DOORS | Senses::TIME_LABEL);
    let is_short = whole.len() < 3 * SHORT_LINE && extent_of(survey.slice(whole)) <= SHORT_LINE;
    let is_start = label.has(Senses::TIME_LABEL);
    let calls_itself_start = || WORDS.senses(survey.slice(&mention.span)).has(Senses::TIME_LABEL);
    let other_matter = Senses::NOT_EVENT | Senses::POSTING | Senses::OTHER_LABEL;
    let mut case = Case::new();
    case.note(OfTime::Labelled, is_start && !label.has(Senses::ENDING));
    case.note(OfTime::Prominent, is_short);
    case.note(OfTime::InProse, !is_short);
    case.note(OfTime::Doors, mention.is_doors() || label.has(Senses::DOORS) && !is_start);
    case.note(OfTime::Hidden, markup.has(Senses::HIDDEN));
    case.note(OfTime::Ending, (label | markup).has(Senses::ENDING));
    let is_other_matter = || {
        label.has(other_matter) && !calls_itself_start()
            || follows_other_matter(survey, mention, is_short)
    };
    case.note(OfTime::OtherMatter, !is_start && is_other_matter());
    case
}

/// Whether a time's sentence has spoken of a deadline, of office hours or of whom to call.
fn follows_other_matter(survey: &Survey, time: &Mention, is_short: bool) -> bool {
    let sentence = survey.sentence_around(&time.span);
    let words = WORDS.senses(survey.slice(&(sentence.start..time.span.start)));
    let is_other =
        words.has(Senses::NOT_EVENT | Senses::NEWS) || is_short && words.has(Senses::OTHER_LABEL);
    is_other && !words.has(Senses::HELD)
}
