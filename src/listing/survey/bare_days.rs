//! Days that are only a number, as in a month grid. They are known by their layout and their order.

use std::collections::BTreeMap;

use super::{Span, Survey, cell_of};
use crate::{
    hedge::Node,
    when::{Mention, Part},
};

/// A calendar counts through at least this many days in a row.
const SHORTEST_COUNT: usize = 14;

struct Number<'a> {
    span: Span,
    node: Node<'a>,
    value: u8,
}

pub(super) fn find(survey: &Survey) -> Vec<Mention> {
    let mut by_path: BTreeMap<u64, Vec<Number>> = BTreeMap::new();
    for number in (0..survey.lines.len()).filter_map(|line| leading_number(survey, line)) {
        let cell = cell_of(number.node).unwrap_or(number.node);
        if cell == number.node || cell.span().start + 12 > number.span.start {
            by_path.entry(survey.path(cell)).or_default().push(number);
        }
    }
    let mut found = Vec::new();
    for numbers in by_path.values() {
        for month in numbers.chunk_by(|a, b| a.value < b.value) {
            if is_grid(survey, month) || is_agenda(survey, month) {
                found.extend(
                    month.iter().filter_map(|day| survey.read_as(Part::Day, day.span.clone())),
                );
            }
        }
    }
    found.sort_by_key(|mention| mention.span.start);
    found
}

/// A number from 1 to 31 that is the whole first text of a line, or opens it as in "6th Bingo" and
/// "6 - Bingo".
fn leading_number<'a>(survey: &Survey<'a>, line: usize) -> Option<Number<'a>> {
    let line = &survey.lines[line];
    let text = survey.slice(&(line.span.start..line.span.end.min(line.node.span().end)));
    let (digits, rest) = text.split_at(text.bytes().take(3).take_while(u8::is_ascii_digit).count());
    let value = digits.parse().ok().filter(|day| (1..=31).contains(day))?;
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| {
        rest.strip_prefix(ending).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    });
    let is_set_off = [" - ", " – ", " — "].iter().any(|dash| {
        rest.strip_prefix(dash).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    });
    if !(rest.is_empty() || is_ordinal || is_set_off) {
        return None;
    }
    let span = line.span.start..line.span.start + digits.len() + 2 * usize::from(is_ordinal);
    let is_read = survey.mentions_in(&span).iter().any(|day| day.has_month() || day.has_time());
    (!is_read).then_some(Number { span, node: line.node, value })
}

/// A whole month in order, in rows of a week or under the names of the weekdays. A numbered
/// list counts as well, but has neither.
fn is_grid(survey: &Survey, month: &[Number]) -> bool {
    let (Some(first), Some(last)) = (month.first(), month.last()) else { return false };
    month.len() >= SHORTEST_COUNT && first.value <= 7 && (28..=31).contains(&last.value) && {
        let row = |number: &Number| cell_of(number.node).and_then(Node::parent).map(Node::id);
        let has_weeks = month.chunk_by(|a, b| row(a) == row(b)).any(|week| week.len() == 7);
        let above = survey.line_at(first.span.start).saturating_sub(16);
        let above = survey.mentions_in(&(survey.lines[above].span.start..first.span.start));
        has_weeks || above.iter().any(|mention| mention.has_weekday() || mention.has_month())
    }
}

/// Rising numbers, with gaps, directly under a month. Row numbers have no gaps.
fn is_agenda(survey: &Survey, month: &[Number]) -> bool {
    let Some(first) = month.first() else { return false };
    let line = survey.line_at(first.span.start);
    let above = survey.lines[line.saturating_sub(6)].span.start..first.span.start;
    let is_month = |mention: &Mention| mention.has_month() && !mention.has_day();
    let whole = first.span.start..month.last().map_or(0, |last| last.span.end);
    month.iter().zip(1..).any(|(number, row)| number.value != row)
        && survey.mentions_in(&above).last().is_some_and(is_month)
        && !survey.mentions_in(&whole).iter().any(|day| day.has_day() && day.has_month())
        && month.windows(2).all(|pair| pair[0].span.end + 4 < pair[1].span.start)
        && month.len() >= 2
}
