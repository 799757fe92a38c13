//! A series of dates claims its records, and the other dates within them are passed over.

use super::anchor::Anchor;
use crate::{
    extract::listing::{
        evidence::OfDate,
        survey::{Span, Survey, cell_of, items},
        vocabulary::Senses,
    },
    hedge::Node,
};

/// This many dates inside one record are a list of their own.
const INNER_LIST: usize = 3;
/// What holds more dates than this is no record.
const MOST_DATES: usize = 64;
const LONGEST_LONE_ROW: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Open,
    Event,
    PassedOver(&'static str),
}

/// A series may mix its records' dates with others set in the same way. Those that are labelled,
/// have a line to themselves or open their lines mark out the records first.
pub(super) fn claim(
    survey: &Survey,
    anchors: &[Anchor],
    members: &[usize],
    verdicts: &mut [Verdict],
) {
    let open: Vec<usize> =
        members.iter().copied().filter(|&member| verdicts[member] == Verdict::Open).collect();
    let is_labelled = |anchor: &Anchor| anchor.case.has(OfDate::Labelled);
    let has_line = |anchor: &Anchor| survey.is_only(&survey.lines[anchor.line].span, Senses::SMALL);
    let opens_line = |anchor: &Anchor| anchor.case.has(OfDate::OpensLine);
    let kinds: [&dyn Fn(&Anchor) -> bool; 3] = [&is_labelled, &has_line, &opens_line];
    let typical = kinds.into_iter().find_map(|is_typical| {
        let typical: Vec<usize> =
            open.iter().copied().filter(|&member| is_typical(&anchors[member])).collect();
        (typical.len() >= 2 && typical.len() * 5 >= open.len() * 2).then_some(typical)
    });
    for members in typical.iter().chain([&open]) {
        let events = accept(survey, anchors, members, verdicts);
        for (event, record) in events.iter().zip(records(survey, anchors, &events)) {
            pass_over_others(survey, anchors, &anchors[*event], &record, verdicts);
        }
    }
}

fn accept(
    survey: &Survey,
    anchors: &[Anchor],
    members: &[usize],
    verdicts: &mut [Verdict],
) -> Vec<usize> {
    let mut events = Vec::new();
    for &member in members {
        if verdicts[member] != Verdict::Open {
            continue;
        }
        let follows_on_line = member.checked_sub(1).is_some_and(|before| {
            verdicts[before] == Verdict::Event
                && shares_line(survey, &anchors[before], &anchors[member])
        });
        if follows_on_line {
            verdicts[member] = Verdict::PassedOver("its line has a date already");
        } else {
            verdicts[member] = Verdict::Event;
            events.push(member);
        }
    }
    events
}

/// The text that surely belongs to each event: its item if that repeats, else its row or line.
fn records(survey: &Survey, anchors: &[Anchor], events: &[usize]) -> Vec<Span> {
    let items = items(&events.iter().map(|&event| anchors[event].node).collect::<Vec<Node>>());
    let record = |(position, (&event, item)): (usize, (&usize, &Node))| {
        let neighbours = &items[position.saturating_sub(1)..items.len().min(position + 2)];
        let repeats = neighbours.iter().any(|other| other != item && other.name() == item.name());
        let anchor = &anchors[event];
        survey.whole_lines(&match row_of(anchor) {
            _ if repeats => item.span(),
            Some(row) if row.text().len() < LONGEST_LONE_ROW => row.span(),
            _ => anchor.span.clone(),
        })
    };
    events.iter().zip(&items).enumerate().map(record).collect()
}

fn row_of<'a>(anchor: &Anchor<'a>) -> Option<Node<'a>> {
    anchor.node.lineage().take(6).find(|node| matches!(node.name(), "tr" | "li"))
}

fn pass_over_others(
    survey: &Survey,
    anchors: &[Anchor],
    event: &Anchor,
    record: &Span,
    verdicts: &mut [Verdict],
) {
    let first = anchors.partition_point(|other| other.span.start < record.start);
    let inside = first..anchors.partition_point(|other| other.span.start < record.end);
    if inside.len() > MOST_DATES {
        return;
    }
    let is_peer = |other: &Anchor| {
        other.case.has(OfDate::OpensLine)
            && !other.is_same_day(event)
            && other.score >= event.case.score() - 1.5
    };
    let is_in_inner_list = |other: &Anchor| {
        let alike = anchors[inside.clone()].iter().filter(|alike| alike.series == other.series);
        alike.filter(|alike| is_peer(alike)).count() >= INNER_LIST
    };
    let is_next_column = |other: &Anchor| {
        other.path == event.path
            && other.series != event.series
            && cell_of(other.node) != cell_of(event.node)
            && is_peer(other)
    };
    let is_next_row = |other: &Anchor| {
        other.series == event.series
            && !event.case.has(OfDate::Labelled)
            && row_of(other) != row_of(event)
            && is_peer(other)
    };
    let is_alongside =
        |other: &Anchor| other.line == event.line && !shares_line(survey, event, other);
    for (other, verdict) in anchors[inside.clone()].iter().zip(&mut verdicts[inside.clone()]) {
        if *verdict == Verdict::Open
            && !(is_next_column(other)
                || is_next_row(other)
                || is_alongside(other)
                || is_in_inner_list(other))
        {
            *verdict = Verdict::PassedOver("its record has a better date");
        }
    }
}

/// Whether two dates belong to one statement, rather than to two set side by side.
fn shares_line(survey: &Survey, a: &Anchor, b: &Anchor) -> bool {
    let between = survey.slice(&(a.span.end.min(b.span.end)..a.span.start.max(b.span.start)));
    let are_listed = a.path == b.path
        && !a.is_same_day(b)
        && (between.trim().is_empty()
            || between.trim_end().ends_with([',', ';', '|', '•', '、', '/']));
    a.line == b.line && !are_listed
}
