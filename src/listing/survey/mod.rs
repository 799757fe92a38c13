//! A page as a reader meets it: lines of text, the dates in them, and how each is marked up.

mod bare_days;
mod bare_times;
mod dates_as_titles;
mod distant_years;
mod in_order;
mod label;
mod leading_days;
mod markup;
mod misreadings;
mod notice;
mod numbered_days;
mod outline;
mod split_dates;
mod unit_cells;
mod unmarked_ends;

use std::{
    cell::{Cell, OnceCell, RefCell},
    ops::Range,
};

use rustc_hash::FxHashMap;

pub(super) use self::markup::{
    Prominence, class_of, is_inline, is_struck, leads_somewhere, link_around,
};
use self::{in_order::InOrder, markup::items, outline::Outline};
use super::vocabulary::{Senses, WORDS};
use crate::{
    assemble::term::{Field, Term},
    hedge::{Hedge, Node, NodeId},
    page::Grid,
    when::{Dialect, Mention, Part},
};

pub(super) type Span = Range<usize>;

pub(super) struct Survey<'a> {
    pub hedge: &'a Hedge,
    pub text: &'a str,
    pub dialect: &'a Dialect,
    pub this_year: i16,
    pub lines: InOrder<Line<'a>>,
    /// In page order, with split dates joined and the bare day numbers of calendars read.
    pub mentions: InOrder<Mention>,
    unmarked_ends: Vec<usize>,
    outline: OnceCell<Outline>,
    /// For each node, a hash of the names of the blocks from the root down to it.
    paths: Vec<u64>,
    markup: Vec<Cell<Option<Senses>>>,
    /// The senses of the classes met so far, by their hashes, since records repeat them.
    classes: RefCell<FxHashMap<u64, Senses>>,
    /// The `<h1>` elements, unless there are so many that they head records.
    page_headings: Vec<NodeId>,
    /// The tables that have a date or a time in a cell of their own.
    grids: FxHashMap<NodeId, Grid<'a>>,
    /// The rows of headings that have a table to themselves.
    detached_headings: OnceCell<Vec<NodeId>>,
}

pub(super) struct Line<'a> {
    pub span: Span,
    /// The text node with which it starts.
    pub node: Node<'a>,
    prominence: OnceCell<Prominence>,
    senses: OnceCell<Senses>,
    is_label: OnceCell<bool>,
    outer_label: OnceCell<Option<(Span, Senses)>>,
}

impl<'a> Survey<'a> {
    pub fn of(hedge: &'a Hedge, dialect: &'a Dialect, this_year: i16) -> Self {
        let text = hedge.text();
        let mut survey = Self {
            hedge,
            text,
            dialect,
            this_year,
            lines: InOrder::new(lines(hedge)),
            mentions: InOrder::new(dialect.find(text)),
            unmarked_ends: Vec::new(),
            outline: OnceCell::new(),
            paths: markup::paths(hedge),
            markup: vec![Cell::new(None); hedge.len()],
            classes: RefCell::default(),
            page_headings: page_headings(hedge),
            grids: FxHashMap::default(),
            detached_headings: OnceCell::new(),
        };
        distant_years::forget(&mut survey);
        misreadings::forget_prices(&mut survey);
        misreadings::forget_counts(&mut survey);
        survey.add_grids();
        for find in [
            split_dates::find,
            unit_cells::find,
            leading_days::find,
            bare_days::find,
            numbered_days::find,
            bare_times::find,
            misreadings::showings,
            misreadings::replaced,
            misreadings::counted_days,
        ] {
            let better = find(&survey);
            survey.mentions.prefer(better);
        }
        dates_as_titles::forget(&mut survey);
        notice::forget(&mut survey);
        survey.unmarked_ends = unmarked_ends::find(&survey);
        survey.add_grids();
        survey
    }

    /// Lays out the tables that have dates or times, so that their columns' headings are known.
    fn add_grids(&mut self) {
        let dated = self.mentions.iter().filter(|it| it.has_day() || it.has_time());
        for table in dated.filter_map(|date| table_of(self.hedge.node_at(date.span.start)?)) {
            self.grids.entry(table.id()).or_insert_with(|| Grid::of(table));
        }
    }

    /// A span that is known to be one part of a date.
    fn read_as(&self, part: Part, span: Span) -> Option<Mention> {
        let mut mention = self.dialect.read_as(part, self.slice(&span))?;
        mention.span = span;
        Some(mention)
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(self))
    }

    /// A span without the gaps at its ends.
    pub fn without_gaps(&self, span: Span) -> Span {
        let text = self.slice(&span).trim_end_matches([' ', '\n']);
        let end = span.start + text.len();
        end - text.trim_start_matches([' ', '\n']).len()..end
    }

    pub fn line_text(&self, line: usize) -> &'a str {
        self.slice(&self.lines[line].span)
    }

    /// The senses of all the words of a line.
    pub fn senses(&self, line: usize) -> Senses {
        *self.lines[line].senses.get_or_init(|| WORDS.senses(self.line_text(line)))
    }

    /// Whether a span has only dates, and words of some senses. A long one never has.
    pub fn is_only(&self, span: &Span, senses: Senses) -> bool {
        const LONGEST: usize = 400;
        span.len() <= LONGEST && self.between_mentions(span).all(|text| WORDS.covers(text, senses))
    }

    /// Whether a day ends a range that has no mark between its days.
    pub fn is_unmarked_end(&self, day: &Mention) -> bool {
        self.unmarked_ends.binary_search(&day.span.start).is_ok()
    }

    pub fn has_time(&self, span: &Span) -> bool {
        self.mentions_in(span).iter().any(Mention::has_time)
    }

    pub fn slice(&self, span: &Span) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// The index of the line that holds an offset.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.count_before(offset.saturating_add(1)).saturating_sub(1)
    }

    /// The indices of the lines that a span touches.
    pub fn lines_in(&self, span: &Span) -> Range<usize> {
        self.lines.touched_by(span)
    }

    /// A span widened to the ends of its lines.
    pub fn whole_lines(&self, span: &Span) -> Span {
        let last = self.line_at(span.end.saturating_sub(1).max(span.start));
        self.lines[self.line_at(span.start)].span.start..self.lines[last].span.end
    }

    pub fn mentions_in(&self, span: &Span) -> &[Mention] {
        &self.mentions[self.mentions.touched_by(span)]
    }

    /// The stretches of a span that lie between its mentions.
    pub fn between_mentions(&self, span: &Span) -> impl Iterator<Item = &'a str> {
        let mut from = span.start;
        let stops = self.mentions_in(span).iter().map(|mention| mention.span.clone());
        stops.chain(std::iter::once(span.end..span.end)).map(move |stop| {
            let stretch = self.slice(&(from..stop.start));
            from = stop.end;
            stretch
        })
    }

    /// Whether a span has more letters than so many besides dates and the words of some senses.
    pub fn says_more(&self, span: &Span, senses: Senses, letters: usize) -> bool {
        let counts = self.between_mentions(span).map(|it| WORDS.sift(it, senses, letters).letters);
        counts.sum::<usize>() > letters
    }

    /// The text node at an offset. The page has text, since the offset came from it.
    pub fn node_at(&self, offset: usize) -> Node<'a> {
        self.hedge.node_at(offset).unwrap_or_else(|| self.hedge.node(0))
    }

    /// The nodes from a span's first text to its last.
    pub fn nodes_of(&self, span: &Span) -> Range<NodeId> {
        self.node_at(span.start).id()
            ..self.node_at(span.end.saturating_sub(1).max(span.start)).id() + 1
    }

    /// The sentence that holds a span. A full stop after a short word is an abbreviation's.
    pub fn sentence_around(&self, span: &Span) -> Span {
        const REACH: usize = 300;
        let line = self.whole_lines(span);
        let start = self.text.ceil_char_boundary(line.start.max(span.start.saturating_sub(REACH)));
        let near = start..self.text.floor_char_boundary(line.end.min(span.end + REACH));
        let text = self.slice(&near);
        let mut stops = text.match_indices(['.', '。', '!', ';']).filter_map(|(at, mark)| {
            let word = text[..at].rsplit([' ', '.']).next().unwrap_or_default();
            let is_stop = mark != "."
                || word.len() > 3
                    && !WORDS.senses(word).has(Senses::STREET)
                    && text[at + 1..].chars().next().is_none_or(|next| next == ' ');
            is_stop.then_some(start + at..start + at + mark.len())
        });
        let from = stops.clone().take_while(|stop| stop.end <= span.start).last();
        let to = stops.find(|stop| stop.start >= span.end);
        from.map_or(near.start, |stop| stop.end)..to.map_or(near.end, |stop| stop.start)
    }

    pub fn term(&self, field: Field, span: Span) -> Term {
        let text = self.slice(&span).replace('\n', " ");
        Term { field, text, node: self.node_at(span.start).id(), span }
    }

    /// The heading of the table column that a node stands in.
    pub fn column_heading(&self, node: Node<'a>) -> Option<Node<'a>> {
        let cell = cell_of(node)?;
        let heading = self.grid(cell)?.heading(cell)?;
        let is_data = self.mentions_in(&heading.parent()?.span()).iter().any(Mention::has_day);
        if is_data { self.detached_heading(cell) } else { Some(heading).filter(|it| *it != cell) }
    }

    /// Headings that stay in view while the rows scroll are often a table of their own.
    fn detached_heading(&self, cell: Node<'a>) -> Option<Node<'a>> {
        let rows = self.detached_headings.get_or_init(|| {
            let is_detached = |row: &Node| {
                row.name() == "tr"
                    && row.children().all(|cell| cell.name() == "th")
                    && table_of(*row).is_some_and(|table| table.span() == row.span())
            };
            self.hedge.nodes().filter(is_detached).map(Node::id).collect()
        });
        let above = self.hedge.node(*rows[..rows.partition_point(|&row| row < cell.id())].last()?);
        let is_as_wide = above.children().count() == cell.parent()?.children().count();
        above.children().nth(self.column(cell)?).filter(|_| is_as_wide)
    }

    pub fn grid(&self, part: Node<'_>) -> Option<&Grid<'a>> {
        self.grids.get(&table_of(part)?.id())
    }

    pub fn column(&self, cell: Node<'a>) -> Option<usize> {
        self.grid(cell)?.column(cell)
    }
}

fn page_headings(hedge: &Hedge) -> Vec<NodeId> {
    const MOST: usize = 2;
    let headings = hedge.nodes().filter(|node| node.name() == "h1" && !node.text().is_empty());
    let headings: Vec<NodeId> = headings.map(Node::id).take(MOST + 1).collect();
    if headings.len() > MOST { Vec::new() } else { headings }
}

fn table_of(node: Node<'_>) -> Option<Node<'_>> {
    node.lineage().find(|node| node.name() == "table")
}

pub(super) fn cell_of(node: Node<'_>) -> Option<Node<'_>> {
    node.lineage().find(|node| matches!(node.name(), "td" | "th"))
}

/// Roughly how much a text says, in Latin letters: a kanji or a kana counts for more.
pub(super) fn width_of(text: &str) -> usize {
    match text.is_ascii() {
        true => text.len(),
        false => text.chars().map(|c| if c < '\u{1100}' { 1 } else { 2 }).sum(),
    }
}

fn lines(hedge: &Hedge) -> Vec<Line<'_>> {
    let mut texts = hedge.nodes().filter(|node| node.is_text()).peekable();
    let mut start = 0;
    let lines = hedge.text().split('\n').filter_map(|line| {
        let span = start..start + line.len();
        start = span.end + 1;
        while texts.next_if(|node| node.span().end <= span.start).is_some() {}
        Some(Line {
            span,
            node: *texts.peek()?,
            prominence: OnceCell::new(),
            senses: OnceCell::new(),
            is_label: OnceCell::new(),
            outer_label: OnceCell::new(),
        })
    });
    lines.collect()
}
