//! The ways to cut a list into records. Each date has a *scope*, the part of the page that is
//! about it. Where a date heads several events, a *split* divides its scope.

mod run;
mod split;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(super) use self::{
    run::{Opening, Run, is_after_break},
    split::{Kind, Split},
};
use super::{
    anchor::Anchor,
    survey::{Prominence, Span, Survey, cell_of, is_inline},
    vocabulary::Senses,
};
use crate::{hedge::Node, when::Mention};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cut {
    pub scope: Scope,
    pub split: Option<Split>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scope {
    /// The block that lies so many levels above the date's own. It may hold several dates.
    Element(usize),
    /// The date's line, or its share of a line of several.
    Line,
    Run(Run),
    /// Everything up to the next date, as on the programme of a day.
    Section,
    /// The cells below the date's cell.
    Column,
}

/// The part of the page that one entry takes up.
#[derive(Clone, Debug)]
pub(super) struct Extent<'a> {
    pub anchor: &'a Anchor<'a>,
    pub span: Span,
    /// What it has in common with its neighbours: a date's heading, or cells that span rows.
    pub shared: Vec<Span>,
}

/// The dates of one list, and those of all the page's events, both in page order.
#[derive(Clone, Copy)]
pub(super) struct Dates<'d, 'a> {
    pub own: &'d [&'a Anchor<'a>],
    pub all: &'d [&'a Anchor<'a>],
}

impl<'a> Extent<'a> {
    pub fn spans(&self) -> impl Iterator<Item = &Span> + Clone {
        self.shared.iter().chain([&self.span])
    }

    /// Days of a month grid share no record, or each blank one would have its neighbour's event.
    fn within_its_day(mut self, survey: &Survey) -> Self {
        let date = &self.anchor.span;
        let is_number = |day: &Mention| day.has_day() && day.span.len() <= 2;
        let has_other_day = || {
            let before = survey.mentions_in(&(self.span.start..date.start)).iter().rev().take(4);
            before
                .chain(survey.mentions_in(&(date.end..self.span.end)).iter().take(4))
                .any(is_number)
        };
        if self.anchor.is_bare_number() && has_other_day() {
            let cell = cell_of(self.anchor.node).map(Node::span);
            self.span = cell
                .filter(|it| it.len() < self.span.len())
                .unwrap_or_else(|| survey.whole_lines(date));
        }
        self
    }

    /// Tells it from the page's other records.
    pub fn key(&self) -> u64 {
        (self.span.start * 31 + self.span.end) as u64
    }

    /// The heading of its column, and then those above it with their prominence, nearest first.
    pub fn headings(
        &self,
        survey: &Survey<'a>,
    ) -> impl Iterator<Item = (Span, Option<Prominence>)> {
        const MOST: usize = 4;
        let column = survey.column_heading(self.anchor.node);
        let column = column.filter(|_| !self.anchor.is_bare_number()).map(|it| (it.span(), None));
        let first = survey.line_at(self.span.start).min(self.anchor.line);
        let above = survey.outline().above(survey, first).take(MOST);
        let heading =
            |line: usize| (survey.lines[line].span.clone(), Some(survey.prominence(line)));
        column.into_iter().chain(above.map(heading))
    }

    /// The record as a hedge: the largest nodes within its text, up to its first few dozen.
    pub fn nodes(&self, survey: &Survey<'a>) -> Vec<Node<'a>> {
        const MOST: usize = 40;
        let mut nodes = Vec::new();
        for span in self.spans() {
            let mut at = span.start;
            while at < span.end && nodes.len() < MOST {
                let text = survey.node_at(at);
                let is_within = |node: &Node| {
                    span.start <= node.span().start
                        && node.span().end <= span.end
                        && !matches!(node.name(), "body" | "main" | "tbody")
                };
                let within = text.lineage().take_while(is_within);
                let node = within.filter(|node| !is_list_of_one(*node)).last().unwrap_or(text);
                if nodes.last() != Some(&node) {
                    nodes.push(node);
                }
                at = node.span().end.max(at + 1);
            }
        }
        nodes
    }

    /// Its nodes and their descendants, with the pictures and empty links between and around them.
    pub fn elements(
        &self,
        survey: &Survey<'a>,
    ) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        const MOST: usize = 400;
        let (hedge, mut ids) = (survey.hedge, survey.nodes_of(&self.span));
        let last = hedge.node(ids.end - 1);
        for end in [hedge.node(ids.start), last] {
            let is_within = |node: &Node| {
                self.span.start <= node.span().start && node.span().end <= self.span.end
            };
            let subtree = end.lineage().take_while(is_within).last().unwrap_or(end).subtree();
            ids = ids.start.min(subtree.start)..ids.end.max(subtree.end);
        }
        ids.take(MOST).map(move |id| hedge.node(id))
    }
}

impl Cut {
    pub fn extents<'a>(&self, survey: &Survey<'a>, dates: Dates<'_, 'a>) -> Vec<Extent<'a>> {
        self.divide(survey, &self.scope.extents(survey, dates))
    }

    /// The records in some scopes.
    pub fn divide<'a>(&self, survey: &Survey<'a>, scopes: &[Extent<'a>]) -> Vec<Extent<'a>> {
        let mut extents = Vec::with_capacity(scopes.len());
        for scope in scopes {
            let parts = self.split.map(|split| split.parts(survey, scope)).unwrap_or_default();
            extents.extend(parts.is_empty().then(|| scope.clone()));
            extents.extend(parts);
        }
        for extent in &mut extents {
            let spanning = cells_spanning_into(survey, &extent.span);
            extent.shared.retain(|span| !spanning.iter().any(|cell| cell.contains(&span.start)));
            extent.shared.extend(spanning);
        }
        extents
    }
}

impl Scope {
    pub fn extents<'a>(&self, survey: &Survey<'a>, dates: Dates<'_, 'a>) -> Vec<Extent<'a>> {
        let spans = match self {
            Self::Element(level) => {
                let span = |anchor: &&Anchor| {
                    let block = block_above(anchor.node, *level).span();
                    block.start..block.end.max(anchor.span.end)
                };
                dates.own.iter().map(span).collect()
            }
            Self::Line => line_shares(survey, dates.own),
            Self::Run(run) => run.spans(survey, dates),
            Self::Section => {
                let section = |anchor: &&Anchor| {
                    let end = dates.next_start(survey, anchor).unwrap_or(survey.text.len());
                    survey.lines[anchor.line].span.start..end.max(anchor.span.end)
                };
                dates.own.iter().map(section).collect()
            }
            Self::Column => {
                return dates.own.iter().flat_map(|anchor| column(survey, anchor, dates)).collect();
            }
        };
        let extent = |(&anchor, span): (&&'a Anchor<'a>, Span)| Extent {
            anchor,
            span: survey.without_gaps(match self {
                Self::Run(_) | Self::Section => {
                    let end =
                        dates.end_of_list(anchor, &span).min(dates.footer(survey, anchor, &span));
                    span.start..span.end.min(end)
                }
                _ => span,
            }),
            shared: Vec::new(),
        };
        dates.own.iter().zip(spans).map(extent).map(|it| it.within_its_day(survey)).collect()
    }
}

impl<'a> Dates<'_, 'a> {
    /// Where several days are the items of one list, and a record each, the last ends with that list.
    fn end_of_list(&self, anchor: &Anchor, span: &Span) -> usize {
        let item =
            |anchor: &Anchor<'a>| Some(block_above(anchor.node, 0)).filter(|it| it.name() == "li");
        let end = || {
            let at = self.own.partition_point(|other| other.index < anchor.index);
            let (own, before) =
                (item(self.own.get(at)?)?, item(self.own.get(at.checked_sub(1)?)?)?);
            own.parent()
                .filter(|_| !span.contains(&before.span().start) && own.parent() == before.parent())
        };
        end().map_or(usize::MAX, |list| list.span().end)
    }

    /// Where the page's footer starts, if the last record would run on into it.
    fn footer(&self, survey: &Survey, anchor: &Anchor, span: &Span) -> usize {
        if self.own.last().is_none_or(|last| last.index != anchor.index) {
            return usize::MAX;
        }
        let later = anchor.node.id()..survey.nodes_of(span).end;
        let is_the_pages = |node: &Node| {
            node.name() == "footer"
                && !node.contains(anchor.node)
                && node
                    .parent()
                    .is_some_and(|it| it.name() != "article" && it.contains(self.own[0].node))
        };
        later
            .map(|id| survey.hedge.node(id))
            .find(is_the_pages)
            .map_or(usize::MAX, |it| it.span().start)
    }

    /// The line of the next date that is in the list, or leads its line and is not just the same days.
    fn next_start(&self, survey: &Survey, anchor: &Anchor) -> Option<usize> {
        let later = &self.all[self.all.partition_point(|other| other.line <= anchor.line)..];
        let parts = |other: &&&Anchor| {
            let is_one_of_its_days = other.days.len() < anchor.days.len()
                || anchor.mention.is_range() && !other.mention.is_range();
            other.path == anchor.path
                || other.opens_line && (!other.is_same_day(anchor) || is_one_of_its_days)
        };
        later.iter().find(parts).map(|next| survey.lines[next.line].span.start)
    }
}

/// A wrapper around a single block, such as a `<ul>` of one item, is not part of the record.
fn is_list_of_one(node: Node<'_>) -> bool {
    let mut children = node.children();
    let holds_one_block =
        children.next().is_some_and(|child| !is_inline(child)) && children.next().is_none();
    let siblings = node.parent().into_iter().flat_map(Node::children).take(20);
    let is_repeated = siblings.filter(|other| other.name() == node.name()).count() > 1;
    holds_one_block && (matches!(node.name(), "ul" | "ol") || !is_repeated)
}

/// A link around a block is a card, and counts as that block.
pub(super) fn block_above(text: Node<'_>, level: usize) -> Node<'_> {
    let block =
        text.lineage().filter(|node| !is_inline(*node)).take(level + 1).last().unwrap_or(text);
    let mut around = block.lineage().skip(1).take_while(|node| is_inline(*node));
    around.find(|node| node.name() == "a").filter(|_| level == 0).unwrap_or(block)
}

/// Dates with words between them divide their line. Those side by side share what they have, as
/// does a day that both opens and ends the line.
fn line_shares(survey: &Survey, anchors: &[&Anchor]) -> Vec<Span> {
    let mut spans = Vec::with_capacity(anchors.len());
    for line in anchors.chunk_by(|a, b| a.line == b.line) {
        let whole = survey.whole_lines(&(line[0].span.start..line[line.len() - 1].span.end));
        let are_side_by_side = |a: &&Anchor, b: &&Anchor| {
            let restates = a.opens_line
                && a.days == b.days
                && !b.mention.has_time()
                && survey.is_only(&(b.span.end..whole.end), Senses::FURNITURE);
            restates || survey.is_only(&(a.span.end..b.span.start), Senses::SMALL)
        };
        let groups: Vec<&[&Anchor]> = line.chunk_by(are_side_by_side).collect();
        // As in "Coming up: 9 March Quiz, 13 April Fair".
        let dates_lead = line[0].opens_line
            || survey.slice(&(whole.start..line[0].span.start)).trim_end().ends_with([':', '：'])
                && !survey.is_only(&(line[line.len() - 1].span.end..whole.end), Senses::FURNITURE);
        let border = |at: usize| match at {
            0 if dates_lead && !line[0].opens_line && groups.len() > 1 => line[0].span.start,
            0 => whole.start,
            _ if at == groups.len() => whole.end,
            _ if dates_lead => groups[at][0].span.start,
            _ => groups[at - 1][groups[at - 1].len() - 1].span.end,
        };
        for (at, group) in groups.iter().enumerate() {
            spans.extend(std::iter::repeat_n(border(at)..border(at + 1), group.len()));
        }
    }
    spans
}

/// The filled cells under a date, down to the next row of dates. Each shares its row's time.
fn column<'a>(
    survey: &Survey<'a>,
    anchor: &'a Anchor<'a>,
    dates: Dates<'_, 'a>,
) -> Vec<Extent<'a>> {
    let Some((cell, row)) = cell_of(anchor.node).and_then(|cell| Some((cell, cell.parent()?)))
    else {
        return Vec::new();
    };
    let (Some(grid), Some(column)) = (survey.grid(cell), survey.column(cell)) else {
        return Vec::new();
    };
    let next = dates.own.partition_point(|other| other.span.start < row.span().end);
    let end = dates.own.get(next).map_or(usize::MAX, |next| next.span.start);
    let rows = grid.rows_below(row);
    let below = rows.take_while(|row| row.span().end <= end).filter_map(|row| {
        // A cell over several days is listed on its first.
        let is_own = |cell: &Node| cell.parent() == Some(row) && grid.column(*cell) == Some(column);
        let cell = grid.cell_in(row, column).filter(is_own)?;
        let heading =
            row.children().next().filter(|first| *first != cell && survey.has_time(&first.span()));
        let is_filled =
            cell.text().contains(|c: char| c.is_alphanumeric() || "○◯●◎★☆◆✓✔".contains(c));
        is_filled.then(|| Extent {
            anchor,
            span: cell.span(),
            shared: Vec::from_iter(heading.map(Node::span)),
        })
    });
    below.collect()
}

/// The cells of earlier rows that reach into the row with which a span starts.
fn cells_spanning_into(survey: &Survey, span: &Span) -> Vec<Span> {
    let row = cell_of(survey.node_at(span.start)).and_then(Node::parent);
    let row = row.filter(|row| row.span().start == span.start && row.span().end <= span.end);
    let Some((row, grid)) = row.and_then(|row| Some((row, survey.grid(row)?))) else {
        return Vec::new();
    };
    let cells = grid.cells_of(row).filter(|cell| cell.parent() != Some(row));
    cells.map(Node::span).filter(|span| !span.is_empty()).collect()
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scope = match self.scope {
            Scope::Element(_) => "an element around each date",
            Scope::Line => "each date's line",
            Scope::Run(Run { opening: Opening::Date | Opening::Dates, .. }) => {
                "the lines from each date on"
            }
            Scope::Run(_) => "the lines around each date",
            Scope::Section => "the section under each date",
            Scope::Column => "the cells under each date",
        };
        let split = match self.split {
            None => "",
            Some(Split::Elements(_) | Split::TimedElements(_)) => ", split into like elements",
            Some(Split::Style(_)) => ", split at like lines",
            Some(Split::Cells) => ", split into cells",
            Some(Split::Times) => ", split at its times",
            Some(Split::Lines) => ", split into lines",
        };
        write!(f, "{scope}{split}")
    }
}
