//! Numbers whose neighbours say which part of a date they are: the columns of a table that are
//! headed "month" and "day", and a day before the Japanese for Monday, which also means "month".

use rustc_hash::FxHashSet;

use super::{Survey, cell_of, class_of, table_of};
use crate::{
    hedge::Node,
    listing::vocabulary::{Senses, WORDS, is_letter},
    page::Grid,
    when::{Mention, Part},
};

const LONGEST_HEADING: usize = 8;

pub(super) fn find(survey: &Survey) -> Vec<Mention> {
    let mut tables = FxHashSet::default();
    let headings = (1..survey.lines.len()).filter_map(|line| month_heading(survey, line - 1));
    let mut found: Vec<Mention> = headings
        .filter_map(|heading| Some((table_of(heading)?, heading)))
        .filter(|(table, _)| tables.insert(table.id()))
        .flat_map(|(table, heading)| months_and_days(survey, &Grid::of(table), heading))
        .collect();
    found.extend(mondays(survey));
    found.sort_by_key(|mention| mention.span.start);
    found.dedup_by_key(|mention| mention.span.start);
    found
}

/// A cell that says "month", before one that says "day".
fn month_heading<'a>(survey: &Survey<'a>, line: usize) -> Option<Node<'a>> {
    let (text, next) = (survey.line_text(line), survey.line_text(line + 1));
    let day_label = Senses::DAY_LABEL | Senses::DATE_LABEL;
    let is_pair = text.len().max(next.len()) <= LONGEST_HEADING
        && WORDS.wholly(text, Senses::MONTH_LABEL).has(Senses::MONTH_LABEL)
        && WORDS.wholly(next, day_label).has(day_label);
    is_pair.then(|| cell_of(survey.lines[line].node)).flatten()
}

fn months_and_days(survey: &Survey, grid: &Grid, heading: Node) -> Vec<Mention> {
    let Some(months) = grid.column(heading) else { return Vec::new() };
    let read = |cell: Node| {
        let part =
            [Part::Month, Part::Day].get(grid.column(cell)?.checked_sub(months)?).copied()?;
        let is_number =
            cell.text().starts_with(char::is_numeric) && !cell.text().contains(is_letter);
        let is_read =
            survey.mentions_in(&cell.span()).iter().any(|it| it.has_day() && it.has_month());
        survey.read_as(part, Some(cell.span()).filter(|_| is_number && !is_read)?)
    };
    grid.cells().filter(|cell| cell.id() > heading.id()).filter_map(read).collect()
}

/// `1` `月` is Monday the 1st where other weekdays are styled as that `月` is.
fn mondays(survey: &Survey) -> Vec<Mention> {
    let setting = |node: Node<'_>| {
        let class = node.parent().and_then(class_of).map(str::to_owned);
        (survey.path(node), class.filter(|_| cell_of(node).is_none()))
    };
    let ambiguous = |mention: &Mention| {
        let unit = survey.node_at(mention.span.end - 1);
        let number = survey.slice(&mention.span).strip_suffix(unit.text())?.trim_end();
        let day = mention.span.start..mention.span.start + number.len();
        let is_number = !number.is_empty() && number.chars().all(char::is_numeric);
        (is_number && is_letter_for(unit, Senses::MONTH_LABEL)).then_some((day, unit))
    };
    let candidates: Vec<_> =
        survey.mentions.iter().filter(|it| it.has_month()).filter_map(ambiguous).collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let is_weekday = |node: &Node| node.is_text() && is_letter_for(*node, Senses::WEEKDAY);
    let weekdays: FxHashSet<_> = survey.hedge.nodes().filter(is_weekday).map(setting).collect();
    let mondays = candidates.into_iter().filter(|(_, unit)| weekdays.contains(&setting(*unit)));
    mondays.filter_map(|(day, _)| survey.read_as(Part::Day, day)).collect()
}

fn is_letter_for(text: Node, sense: Senses) -> bool {
    text.text().chars().count() == 1 && WORDS.senses(text.text()).has(sense)
}
