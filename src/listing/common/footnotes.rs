//! Footnotes that give the marked days of a list another time or place.

use super::{governing, place::stated_place};
use crate::{
    assemble::term::{Field, Range},
    listing::{cut::Extent, survey::Survey},
};

const MARKS: [char; 4] = ['*', '†', '‡', '＊'];
const LONGEST_MARK: usize = 6;

/// The mark that a line opens with. Only the first line with each is its footnote.
pub(super) fn mark<'a>(survey: &Survey<'a>, line: usize) -> Option<&'a str> {
    Some(marks_at(survey.line_text(line))).filter(|mark| (1..=LONGEST_MARK).contains(&mark.len()))
}

/// What a footnote says of the records that carry its mark. None if no record does.
pub(super) fn ranges(
    survey: &Survey,
    line: usize,
    mark: &str,
    extents: &[&Extent],
) -> Option<Vec<Range>> {
    let whole = &survey.lines[line].span;
    let has_mark = |extent: &&&Extent| {
        let date = &extent.anchor.span;
        let rest = survey.slice(&(date.end..survey.whole_lines(date).end));
        marks_at(rest.trim_start()) == mark
    };
    let marked = Vec::from_iter(extents.iter().filter(has_mark));
    let time = survey.mentions_in(whole).iter().find(|it| it.has_time() && !it.has_day());
    let time = time.map(|time| survey.term(Field::Time, time.span.clone()));
    let terms = Vec::from_iter(time.into_iter().chain(stated_place(survey, line, true, &[])));
    let range = |extent: &&&Extent| {
        let nodes = survey.nodes_of(&extent.anchor.span);
        governing(nodes.clone(), nodes, terms.clone())
    };
    (!marked.is_empty()).then(|| marked.iter().map(range).collect())
}

fn marks_at(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(MARKS).len()]
}
