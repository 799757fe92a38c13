//! One date over several events: a day's heading, a cell of a month grid, or a cell that spans rows.

use std::collections::BTreeSet;

use super::extent::Draft;
use crate::{
    extract::listing::{
        survey::{Prominence, Span, Survey, cell_of, class_of},
        vocabulary::{Senses, WORDS},
    },
    hedge::Node,
};

pub(super) fn divided<'a>(survey: &Survey<'a>, drafts: Vec<Draft<'a>>) -> Vec<Draft<'a>> {
    let starts: Vec<usize> = drafts.iter().map(|draft| draft.anchor.span.start).collect();
    let is_undated = |node: &Node| {
        let next = starts.partition_point(|&start| start < node.span().start);
        starts.get(next).is_none_or(|&start| start >= node.span().end)
    };
    let days: Vec<Draft> =
        drafts.into_iter().flat_map(|draft| with_later_rows(survey, draft, is_undated)).collect();
    let events: Vec<Vec<Node>> =
        days.iter().map(|day| events_within(survey, day, |events| events.len() > 1)).collect();
    // Where some days have several events, a day's only event is laid out as they are.
    let layouts: BTreeSet<u64> = events.iter().flatten().map(|&event| survey.path(event)).collect();
    let mut divided = Vec::new();
    for (day, mut events) in days.into_iter().zip(events) {
        if events.is_empty() && !layouts.is_empty() {
            events =
                events_within(survey, &day, |events| layouts.contains(&survey.path(events[0])));
        }
        let part = |&item: &Node<'a>| Draft {
            item,
            span: item.span(),
            list: survey.path(item),
            ..day.clone()
        };
        divided.extend(events.iter().map(part));
        divided.extend(events.is_empty().then_some(day));
    }
    divided.sort_by_key(|draft| draft.span.start);
    divided
}

fn with_later_rows<'a>(
    survey: &Survey<'a>,
    mut draft: Draft<'a>,
    is_undated: impl Fn(&Node) -> bool,
) -> Vec<Draft<'a>> {
    let later = later_rows(survey, &draft, &is_undated);
    draft.shared = cells_spanning_into(survey, draft.item);
    let part = |&item: &Node<'a>| Draft {
        item,
        span: item.span(),
        shared: match item.name() {
            "tr" => cells_spanning_into(survey, item),
            _ => row_heading(survey, &draft, item).into_iter().collect(),
        },
        ..draft.clone()
    };
    match draft.item.name() {
        _ if later.is_empty() => vec![draft],
        "tr" => [draft.item].iter().chain(&later).map(part).collect(),
        _ => later.iter().map(part).collect(),
    }
}

/// The parts of later table rows that go with a date: the rows that its cell spans or that leave
/// its column empty, or, under a row of days, the cells of its column.
fn later_rows<'a>(
    survey: &Survey<'a>,
    draft: &Draft<'a>,
    is_undated: impl Fn(&Node) -> bool,
) -> Vec<Node<'a>> {
    let Some((cell, row)) =
        cell_of(draft.anchor.node).and_then(|cell| Some((cell, cell.parent()?)))
    else {
        return Vec::new();
    };
    let rows = row.later_siblings().take_while(is_undated).filter(|row| !row.text().is_empty());
    let below = |row: Node<'a>| survey.grid(cell)?.cell_in(row, survey.column(cell)?);
    if draft.item == row {
        let continues = |later: &Node<'a>| {
            let is_left_empty =
                |below: Node| below.text().is_empty() && later.children().nth(1).is_some();
            below(*later).is_some_and(|below| below == cell || is_left_empty(below))
        };
        rows.take_while(continues).collect()
    } else if draft.item == cell && heads_column(survey, cell) {
        let is_own = |below: &Node| {
            cell.text().len() <= 2
                || survey.grid(cell).is_some_and(|grid| grid.columns(*below).len() == 1)
        };
        let cells = rows.filter_map(|row| below(row).filter(|below| below.parent() == Some(row)));
        cells.filter(|cell| is_filled(cell.text())).filter(is_own).collect()
    } else {
        Vec::new()
    }
}

/// A day's number, or a date with no time in a table's first row.
fn heads_column(survey: &Survey, cell: Node) -> bool {
    let is_on_top = || survey.grid(cell).and_then(|grid| grid.heading(cell)) == Some(cell);
    cell.text().len() <= 2
        || is_on_top()
            && !survey.has_time(&cell.span())
            && survey.is_only(&cell.span(), Senses::SMALL)
}

/// A timetable's cell says something, or has a mark for "yes". A dash is for "no".
fn is_filled(text: &str) -> bool {
    text.contains(|c: char| c.is_alphanumeric() || "○◯●◎★☆◆✓✔".contains(c))
}

/// The time at the start of a timetable's row.
fn row_heading(survey: &Survey, day: &Draft, cell: Node) -> Option<Span> {
    let first = cell.parent()?.children().next()?.span();
    let corner = day.item.parent()?.children().next()?.span();
    let is_day = survey.mentions_in(&corner).iter().any(|mention| mention.has_day());
    (!is_day && survey.has_time(&first)).then_some(first)
}

fn cells_spanning_into<'a>(survey: &Survey<'a>, row: Node<'a>) -> Vec<Span> {
    let spanning = |grid: &crate::page::Grid<'a>| {
        let cells = grid.cells_of(row).filter(|cell| cell.parent() != Some(row));
        cells.map(Node::span).filter(|span| !span.is_empty()).collect()
    };
    if row.name() == "tr" { survey.grid(row).map(spanning).unwrap_or_default() } else { Vec::new() }
}

/// The like siblings, each a named event, that follow a date which stands alone.
fn events_within<'a>(
    survey: &Survey<'a>,
    draft: &Draft<'a>,
    is_list: impl Fn(&[Node]) -> bool,
) -> Vec<Node<'a>> {
    let date = &draft.anchor.span;
    let is_number = date.len() <= 2;
    let date_end = if is_number { date.end } else { survey.whole_lines(date).end };
    let rest = date_end.max(draft.span.start)..draft.span.end;
    let lead = draft.span.start..rest.start;
    if survey.has_time(&lead) {
        return Vec::new();
    }
    // A day's heading may name the day as well, if what follows is plainly a list of events.
    let is_bare_date = survey.is_only(&lead, Senses::FURNITURE);
    let is_named_day = survey.prominence(draft.anchor.line) > Prominence::Bold
        && draft.anchor.span.start == lead.start
        && !survey.senses(draft.anchor.line).has(Senses::EVENT);
    if !is_bare_date && !is_named_day {
        return Vec::new();
    }
    let says_something =
        |&line: &usize| !survey.is_only(&survey.lines[line].span, Senses::FURNITURE);
    let Some(first) = survey.lines_in(&rest).find(says_something) else { return Vec::new() };
    let is_event = |&node: &Node| {
        let (has_time, has_page) =
            (|| survey.has_time(&node.span()), || has_heading_or_page(survey, node));
        !survey.is_only(&node.span(), Senses::FURNITURE | Senses::LABEL | Senses::DOORS)
            && if is_bare_date { has_time() || has_page() } else { has_time() && has_page() }
    };
    let within = |node: &Node| rest.start <= node.span().start && node.span().end <= rest.end;
    let holders: Vec<Node> = survey
        .node_at(survey.lines[first].span.start.max(date.end + 1))
        .lineage()
        .take_while(within)
        .collect();
    let events = holders.iter().rev().find_map(|&first| {
        let is_alike =
            |node: &Node| node.name() == first.name() && class_of(*node) == class_of(first);
        let later =
            first.later_siblings().take_while(within).filter(|node| !node.text().is_empty());
        let siblings: Vec<Node> = [first].into_iter().chain(later).collect();
        let events: Vec<Node> = siblings.iter().copied().filter(is_alike).collect();
        let explained: usize = events.iter().map(|event| event.text().len() + 1).sum();
        let is_list = is_list(&events) && !matches!(first.name(), "" | "td" | "th");
        (is_list && explained * 10 >= rest.len() * 7 && events.iter().all(is_event))
            .then_some(events)
    });
    events.unwrap_or_default()
}

fn has_heading_or_page(survey: &Survey, node: Node) -> bool {
    let is_page = |link: Node| {
        link.attribute("href").is_some_and(|href| !href.to_ascii_lowercase().contains(".pdf"))
            && !WORDS.senses(link.text()).has(Senses::DOCUMENT | Senses::REPORT)
            && WORDS.says_more(link.text(), Senses::FURNITURE, 1)
    };
    let is_heading = |line| matches!(survey.prominence(line), Prominence::Heading(_));
    survey.lines_in(&node.span()).any(is_heading)
        || [node].into_iter().chain(node.descendants()).any(is_page)
}
