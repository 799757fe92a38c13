//! One date over several events: a day's heading, a cell of a month grid, or a timetable.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Extent, block_above};
use crate::{
    hedge::Node,
    listing::{
        survey::{Prominence, Span, Survey, cell_of, class_of, is_inline},
        vocabulary::{Senses, WORDS},
    },
    when::Mention,
};

/// A record that opens at a line runs on for at most this many.
const MOST_LINES: usize = 12;
const MOST_CLAUSES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::listing) enum Split {
    /// Each element of this kind is a record.
    Elements(Kind),
    /// Each that has a time is one, as in a programme among other lists.
    TimedElements(Kind),
    /// Each cell beside a time is one, as with parallel tracks.
    Cells,
    /// Each line of this style opens one.
    Style(u64),
    /// Each line with a time opens one, and so does each clause that starts with a time.
    Times,
    /// Each line is one.
    Lines,
}

/// Hashes of where an element lies and, if that matters, of its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(in crate::listing) struct Kind {
    path: u64,
    class: Option<u64>,
}

impl Kind {
    pub fn of(survey: &Survey, node: Node, by_class: bool) -> Self {
        let class = || xxh3_64_with_seed(class_of(node).unwrap_or_default().as_bytes(), 0);
        Self {
            path: survey.path(node) ^ u64::from(node.name() == "a"),
            class: by_class.then(class),
        }
    }
}

impl Split {
    /// The records of a scope. It has none if nothing follows its date.
    pub fn parts<'a>(self, survey: &Survey<'a>, scope: &Extent<'a>) -> Vec<Extent<'a>> {
        let anchor = &scope.anchor.span;
        let date =
            if scope.anchor.is_bare_number() { anchor.clone() } else { survey.whole_lines(anchor) };
        let mut spans = match self {
            Self::Elements(kind) => {
                let is_item = |node: &Node| Kind::of(survey, *node, kind.class.is_some()) == kind;
                Self::candidates(survey, scope).filter(is_item).map(Node::span).collect()
            }
            Self::TimedElements(kind) => {
                let mut parts = Self::Elements(kind).parts(survey, scope);
                parts
                    .retain(|part| survey.has_time(&part.span) && !part.span.contains(&date.start));
                return parts;
            }
            Self::Cells => return cells(survey, scope, date),
            Self::Style(style) => runs(survey, scope, |line| survey.style(line) == style),
            Self::Times => {
                let runs = runs(survey, scope, |line| Self::opens_with_time(survey, scope, line));
                runs.into_iter().flat_map(|run| timed_clauses(survey, run)).collect()
            }
            Self::Lines => runs(survey, scope, |_| true),
        };
        spans.retain(|span| {
            !survey.is_only(span, Senses::FURNITURE)
                || survey.has_time(span) && !span.contains(&date.start)
        });
        spans.retain(|span| !has_own_date_cell(survey, scope.anchor.node, span));
        let part = |span: Span| {
            let date = if date.contains(&span.start) { anchor } else { &date };
            let heading = Some(date.clone()).filter(|date| !span.contains(&date.start));
            Extent {
                anchor: scope.anchor,
                shared: heading.into_iter().chain(scope.shared.clone()).collect(),
                span,
            }
        };
        spans.into_iter().map(part).collect()
    }

    /// On the date's own line, a time opens a record only if a title follows it.
    pub fn opens_with_time(survey: &Survey, scope: &Extent, line: usize) -> bool {
        const SHORT_LINE: usize = 120;
        let span = &survey.lines[line].span;
        let time = survey.mentions_in(span).iter().take(4).find(|mention| mention.has_time());
        time.is_some_and(|time| match line == scope.anchor.line {
            true => !survey.is_only(&(time.span.end..span.end), Senses::FURNITURE | Senses::DOORS),
            false => {
                !time.has_day() && (time.span.start < span.start + 12 || span.len() < SHORT_LINE)
            }
        })
    }

    /// The elements of a scope that could be its records: whole lines, from its date on.
    pub fn candidates<'a>(
        survey: &Survey<'a>,
        scope: &Extent<'a>,
    ) -> impl Iterator<Item = Node<'a>> {
        let (ids, date, span) =
            (survey.nodes_of(&scope.span), scope.anchor.span.start, scope.span.clone());
        // A month grid sets its links as blocks.
        let (first, is_number) = (survey.hedge.node(ids.start), scope.anchor.is_bare_number());
        let nodes = first.lineage().skip(1).chain(ids.map(|id| survey.hedge.node(id)));
        nodes.filter(move |node| {
            let own = node.span();
            let is_card = || node.name() == "a" && (is_number || survey.whole_lines(&own) == own);
            span.start <= own.start
                && own.end <= span.end
                && own.end > date
                && !own.is_empty()
                && (!is_inline(*node) || is_card())
        })
    }
}

fn cells<'a>(survey: &Survey<'a>, scope: &Extent<'a>, date: Span) -> Vec<Extent<'a>> {
    let mut parts = Vec::new();
    for row in Split::candidates(survey, scope).filter(|node| node.name() == "tr") {
        let mut cells = row.children().map(Node::span);
        let Some(time) = cells.next().filter(|first| survey.has_time(first)) else { continue };
        // Columns that are headed "Title" and "Speaker" are fields, not tracks.
        let mut headings = row.children().skip(1).filter_map(|cell| survey.column_heading(cell));
        if headings.any(|heading| WORDS.senses(heading.text()).has(Senses::TITLE_LABEL)) {
            continue;
        }
        let filled = cells.filter(|span| !survey.is_only(span, Senses::FURNITURE));
        parts.extend(filled.map(|span| Extent {
            anchor: scope.anchor,
            span,
            shared: vec![date.clone(), time.clone()],
        }));
    }
    parts
}

/// The stretches from each opening line to the next, or to a greater heading.
fn runs(survey: &Survey, scope: &Extent, opens: impl Fn(usize) -> bool) -> Vec<Span> {
    let lines = survey.lines_in(&scope.span);
    let (mut spans, mut open) = (Vec::<Span>::new(), None);
    for line in lines.start.max(scope.anchor.line)..lines.end {
        let span = &survey.lines[line].span;
        if opens(line) {
            spans.push(span.start.max(scope.span.start)..span.end.min(scope.span.end));
            open = Some(line);
            continue;
        }
        let goes_on = |first: &usize| {
            let greatest = survey.prominence(*first).max(Prominence::Bold);
            let holder = block_above(survey.lines[*first].node, 2).span();
            line < first + MOST_LINES
                && span.end <= holder.end
                && (line == first + 1 || survey.prominence(line) <= greatest)
        };
        open = open.filter(goes_on);
        if let Some(last) = spans.last_mut().filter(|_| open.is_some()) {
            last.end = span.end.min(scope.span.end);
        }
    }
    spans
}

/// A run, cut where its first line goes on to further events: "10am Coffee; 2pm Book Club".
fn timed_clauses(survey: &Survey, run: Span) -> Vec<Span> {
    let line_end = survey.lines[survey.line_at(run.start)].span.end.min(run.end);
    let times = survey.mentions_in(&(run.start..line_end)).iter().filter(|it| it.has_time());
    let times = Vec::from_iter(times.take(MOST_CLAUSES));
    let is_named = |at: usize| {
        let words = times[at].span.end..times.get(at + 1).map_or(line_end, |it| it.span.start);
        !times[at].is_doors() && !survey.is_only(&words, Senses::FURNITURE | Senses::DOORS)
    };
    let opens_clause = |time: &&Mention| {
        let before = survey.slice(&(run.start..time.span.start)).trim_end();
        !time.has_day() && before.ends_with([';', ',', '.', '/', '|', '•', '、', '／'])
    };
    if !((0..times.len()).all(is_named) && times.iter().skip(1).all(opens_clause)) {
        return vec![run];
    }
    let borders = || times.iter().skip(1).map(|time| time.span.start);
    let starts = std::iter::once(run.start).chain(borders());
    starts.zip(borders().chain([run.end])).map(|(from, to)| survey.without_gaps(from..to)).collect()
}

/// A row takes the date of one above if its own cell is blank, but not if that says "April" or
/// "to be decided".
fn has_own_date_cell(survey: &Survey, date: Node, span: &Span) -> bool {
    let cell = || {
        let above = cell_of(survey.node_at(date.span().start))?;
        let (grid, row) = (survey.grid(above)?, cell_of(survey.node_at(span.start))?.parent()?);
        // Under a date that heads its column, or has a row to itself, the cells are its events.
        let has_day = |cell: &Node| survey.mentions_in(&cell.span()).iter().any(Mention::has_day);
        let mut others = above.parent()?.children().filter(|cell| *cell != above);
        let is_in_column = !others.clone().any(|cell| has_day(&cell))
            && others.any(|cell| !cell.text().is_empty())
            && row.children().count() == above.parent()?.children().count();
        grid.cell_in(row, grid.column(above)?).filter(|cell| is_in_column && *cell != above)
    };
    cell().is_some_and(|cell| {
        survey.says_more(&cell.span(), Senses::FURNITURE | Senses::DITTO | Senses::DOORS, 1)
            || survey.mentions_in(&cell.span()).iter().any(|it| it.has_month() || it.has_weekday())
    })
}
