//! Dates that a page splits over several blocks, as on a tear-off calendar: `Oct` `4` `Tue`.

use super::{Prominence, Survey, cell_of, link_around};
use crate::{
    hedge::Node,
    listing::vocabulary::{Senses, WORDS},
    when::Mention,
};

const LONGEST_FRAGMENT: usize = 24;
const MOST_FRAGMENTS: usize = 8;
const RANGE_MARKS: [char; 6] = ['-', '–', '—', '~', '〜', '～'];

/// The mentions that appear once neighbouring fragments are read as one line.
pub(super) fn find(survey: &Survey) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut first = 0;
    while first < survey.lines.len() {
        let joined = (first + 1..survey.lines.len()).take_while(|&line| continues(survey, line));
        let last = joined.last().unwrap_or(first);
        if (1..MOST_FRAGMENTS).contains(&(last - first)) {
            let span = survey.lines[first].span.start..survey.lines[last].span.end;
            for mut mention in survey.dialect.find(&survey.slice(&span).replace('\n', " ")) {
                mention.span = mention.span.start + span.start..mention.span.end + span.start;
                let is_row_number = !mention.has_month() && has_day_in_row(survey, last);
                if survey.slice(&mention.span).contains('\n') && !is_row_number {
                    found.push(mention);
                }
            }
        }
        first = last + 1;
    }
    found
}

/// Whether the cell after a line's has a whole date, as the last of `2` `Tuesday` `Sep 14` has.
fn has_day_in_row(survey: &Survey, line: usize) -> bool {
    let next = cell_of(survey.lines[line].node).and_then(|cell| cell.later_siblings().next());
    let first = next.and_then(|cell| Some((cell, survey.mentions_in(&cell.span()).first()?)));
    first.is_some_and(|(cell, it)| {
        it.span.start == cell.span().start && it.has_day() && it.has_month()
    })
}

/// Whether a line goes on with a date that the line before it began.
fn continues(survey: &Survey, line: usize) -> bool {
    let (before, after) = (&survey.lines[line - 1], &survey.lines[line]);
    if !(is_within_range(survey, line)
        || is_fragment(survey, line - 1) && is_fragment(survey, line))
    {
        return false;
    }
    // A link to the last month stands beside this one.
    let is_month = |line: &super::Line| matches!(survey.mentions_in(&line.span), [it] if it.has_month() && !it.has_day());
    let are_months =
        is_month(before) && is_month(after) && link_around(before.node) != link_around(after.node);
    if are_months || heads_days(survey, line) {
        return false;
    }
    // A heading, or the next record, is not part of this date.
    before.node.common_ancestor(after.node).is_some_and(|shared| {
        let is_heading = |line| matches!(survey.prominence(line), Prominence::Heading(_));
        let is_date_box = shared.text().len() <= 3 * LONGEST_FRAGMENT;
        let is_near = |line: &super::Line| line.node.lineage().take(4).any(|node| node == shared);
        let fills_cell =
            |line: &&super::Line| cell_of(line.node).is_some_and(|cell| cell.span() == line.span);
        let [first, second] = [before, after].map(|line| cell_of(line.node));
        let is_across_rows = first.and_then(Node::parent) != second.and_then(Node::parent)
            && first.and_then(Node::parent).is_some_and(|row| row.children().nth(1).is_some());
        !matches!(shared.name(), "ul" | "ol")
            && !is_across_rows
            && (shared.name() != "tr" || [before, after].iter().all(fills_cell))
            && (is_date_box
                || (!matches!(shared.name(), "table" | "tbody")
                    && is_near(before)
                    && is_near(after)
                    && !is_heading(line - 1)))
    })
}

/// Whether a line starts within a range, whose mark may be on either line or on one of its own.
fn is_within_range(survey: &Survey, line: usize) -> bool {
    let start = survey.lines[line].span.start;
    let later = survey.mentions.count_before(start);
    let (Some(first), Some(last)) =
        (survey.mentions.get(later.wrapping_sub(1)), survey.mentions.get(later))
    else {
        return false;
    };
    let between = survey.slice(&(first.span.end..last.span.start));
    if between.len() > 8 || between.contains(char::is_alphanumeric) {
        return false;
    }
    let has_mark = between.contains(RANGE_MARKS)
        || survey.slice(&first.span).ends_with(RANGE_MARKS)
        || survey.slice(&last.span).starts_with(RANGE_MARKS);
    // "13:00～" has an open end, unless it has a day and the next line gives a day and an end.
    let ends_there =
        first.has_day() && last.has_time() && !survey.slice(&last.span).ends_with(RANGE_MARKS);
    let is_open = first.has_time() && last.has_day() && !ends_there && between == "\n";
    // Where the next date has a dash too, each dash only leads to its own date's text.
    let is_listed = between.ends_with('\n')
        && survey.text[last.span.end..].trim_start_matches(' ').starts_with(['-', '–', '—']);
    has_mark && !is_open && !is_listed
}

/// Whether the line before a day is a heading, or a cell that spans rows, and so is for several days.
fn heads_days(survey: &Survey, day: usize) -> bool {
    let rows = |line: usize| {
        let written = cell_of(survey.lines[line].node).and_then(|cell| cell.attribute("rowspan"));
        written.and_then(|rows| rows.parse().ok()).unwrap_or(1_usize)
    };
    let has_day =
        |line: usize| survey.mentions_in(&survey.lines[line].span).iter().any(Mention::has_day);
    let is_above = survey.prominence(day - 1) > survey.prominence(day).max(Prominence::Bold);
    has_day(day) && !has_day(day - 1) && (is_above || rows(day - 1) > rows(day))
}

/// A year, a month, a weekday or a number, alone on its line.
fn is_fragment(survey: &Survey, line: usize) -> bool {
    let span = &survey.lines[line].span;
    let is_partial =
        |mention: &Mention| !(mention.has_time() || mention.has_day() && mention.has_month());
    span.len() <= LONGEST_FRAGMENT
        && survey.mentions_in(span).iter().all(is_partial)
        && survey.between_mentions(span).all(|rest| {
            rest.chars().filter(|c| c.is_alphabetic()).nth(3).is_none()
                && (!rest.contains(char::is_alphabetic)
                    || WORDS.covers(rest, Senses::SMALL)
                    || rest.len() == span.len() && rest.len() <= 3)
        })
}
