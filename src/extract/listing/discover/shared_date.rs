//! One date over several events: a day's heading, a cell of a month grid, or a cell that spans rows.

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
    let mut divided = Vec::new();
    for mut draft in drafts {
        let rows: Vec<Node> = later_rows(survey, &draft, is_undated);
        if !rows.is_empty() && draft.item.name() == "tr" {
            draft.span = draft.item.span();
        }
        let part = |item: Node<'a>, list| Draft {
            anchor: draft.anchor.clone(),
            span: item.span(),
            shared: cells_spanning_into(survey, item),
            item,
            list,
        };
        if draft.item.name() == "tr" {
            let later = rows.iter().map(|&row| part(row, draft.list));
            let own = Draft { shared: cells_spanning_into(survey, draft.item), ..draft.clone() };
            divided.extend(events_within(survey, own).into_iter().chain(later));
        } else if rows.is_empty() {
            divided.extend(events_within(survey, draft));
        } else {
            let cells = rows.iter().map(|&cell| part(cell, survey.path(cell)));
            divided.extend(cells.flat_map(|cell| events_within(survey, cell)));
        }
    }
    divided.sort_by_key(|draft| draft.span.start);
    divided
}

/// The parts of later table rows that go with a date: the rows that its cell spans or that leave
/// its column empty, or, under a week's row of day numbers, the cells of its column.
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
            later.children().nth(1).is_some()
                && below(*later).is_some_and(|below| below == cell || below.text().is_empty())
        };
        rows.take_while(continues).collect()
    } else if draft.item == cell && cell.text().len() <= 2 {
        let cells = rows.filter_map(|row| below(row).filter(|below| below.parent() == Some(row)));
        cells.filter(|cell| !cell.text().is_empty()).collect()
    } else {
        Vec::new()
    }
}

fn cells_spanning_into<'a>(survey: &Survey<'a>, row: Node<'a>) -> Vec<Span> {
    let spanning = |grid: &crate::page::Grid<'a>| {
        let cells = grid.cells_of(row).filter(|cell| cell.parent() != Some(row));
        cells.map(Node::span).filter(|span| !span.is_empty()).collect()
    };
    if row.name() == "tr" { survey.grid(row).map(spanning).unwrap_or_default() } else { Vec::new() }
}

/// A record whose date stands alone before like siblings, each a named event, is one for each.
fn events_within<'a>(survey: &Survey<'a>, draft: Draft<'a>) -> Vec<Draft<'a>> {
    let rest = survey.whole_lines(&draft.anchor.span).end.max(draft.span.start)..draft.span.end;
    let lead = draft.span.start..rest.start;
    let is_bare_date = survey.letters_besides(&lead, Senses::FURNITURE) == 0
        && !survey.mentions_in(&lead).iter().any(|mention| mention.has_time());
    let lines = survey.lines_in(&rest);
    let says_something =
        |&line: &usize| survey.letters_besides(&survey.lines[line].span, Senses::FURNITURE) > 0;
    let first = lines.clone().find(says_something).filter(|_| is_bare_date && lines.len() > 1);
    let Some(first) = first else { return vec![draft] };
    let within = |node: &Node| rest.start <= node.span().start && node.span().end <= rest.end;
    let holders: Vec<Node> = survey.lines[first].node.lineage().take_while(within).collect();
    let events = holders.iter().rev().find_map(|&first| {
        let is_alike =
            |node: &Node| node.name() == first.name() && class_of(*node) == class_of(first);
        let later =
            first.later_siblings().take_while(within).filter(|node| !node.text().is_empty());
        let siblings: Vec<Node> = [first].into_iter().chain(later).collect();
        let events: Vec<Node> = siblings.iter().copied().filter(is_alike).collect();
        let explained: usize = events.iter().map(|event| event.text().len() + 1).sum();
        let is_list = events.len() > 1 && !matches!(first.name(), "" | "td" | "th");
        (is_list
            && explained * 10 >= rest.len() * 7
            && events.iter().all(|&event| is_event(survey, event)))
        .then_some(events)
    });
    let part = |item: Node<'a>| Draft {
        item,
        span: item.span(),
        list: survey.path(item),
        ..draft.clone()
    };
    events.map_or_else(|| vec![draft.clone()], |events| events.into_iter().map(part).collect())
}

/// An event has a name, and with it a time, a heading or a page of its own.
fn is_event(survey: &Survey, node: Node) -> bool {
    let span = node.span();
    let is_page = |link: Node| {
        link.attribute("href").is_some_and(|href| !href.to_ascii_lowercase().contains(".pdf"))
            && !WORDS.senses(link.text()).has(Senses::DOCUMENT | Senses::REPORT)
            && WORDS.letters_besides(link.text(), Senses::FURNITURE) > 2
    };
    let is_heading = |line| matches!(survey.prominence(line), Prominence::Heading(_));
    survey.letters_besides(&span, Senses::FURNITURE | Senses::LABEL | Senses::DOORS) > 1
        && (survey.mentions_in(&span).iter().any(|mention| mention.has_time())
            || survey.lines_in(&span).any(is_heading)
            || [node].into_iter().chain(node.descendants()).any(is_page))
}
