//! A page as lines, with what its markup says of each.

use std::{cell::OnceCell, ops::Range};

use rustc_hash::FxHashMap;

use crate::{
    hedge::{Hedge, Node, NodeId},
    listing::vocabulary::{Senses, WORDS},
    page::{Grid, Page},
    when::Dialect,
};

/// How far back a heading is looked for.
const LONGEST_SECTION: usize = 60;

pub(super) struct Lines<'a> {
    hedge: &'a Hedge,
    spans: Vec<Range<usize>>,
    grids: OnceCell<FxHashMap<NodeId, Grid<'a>>>,
    pub page_title: &'a str,
    pub dialect: &'a Dialect,
}

impl<'a> Lines<'a> {
    pub fn of(page: &'a Page, dialect: &'a Dialect) -> Self {
        let mut start = 0;
        let spans = page.hedge.text().split('\n').map(|line| {
            let span = start..start + line.len();
            start = span.end + 1;
            span
        });
        let page_title = page.title.as_deref().unwrap_or_default();
        Self {
            hedge: &page.hedge,
            spans: spans.collect(),
            grids: OnceCell::new(),
            page_title,
            dialect,
        }
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The line that holds a byte of the page's text.
    pub fn at(&self, offset: usize) -> usize {
        self.spans.partition_point(|span| span.end < offset)
    }

    pub fn text(&self, line: usize) -> &'a str {
        self.spans.get(line).map_or("", |span| &self.hedge.text()[span.clone()])
    }

    /// The nearest element with one of some names that holds the start of a line.
    pub fn within(&self, line: usize, names: &[&str]) -> Option<Node<'a>> {
        let node = self.hedge.node_at(self.spans.get(line)?.start)?;
        node.lineage().find(|node| names.contains(&node.name()))
    }

    /// Whether a text is mostly dates and times.
    pub fn is_date(&self, text: &str) -> bool {
        2 * self.dialect.find(text).iter().map(|date| date.span.len()).sum::<usize>() > text.len()
    }

    /// From 1 for `h1`.
    pub fn level(&self, line: usize) -> Option<u8> {
        let heading =
            self.within(line, &["h1", "h2", "h3", "h4", "h5", "h6", "caption", "summary"])?;
        Some(heading.name().trim_start_matches('h').parse().unwrap_or(6))
    }

    /// It is set off as the name of what follows: bold, a term, or ending in a colon.
    pub fn is_label(&self, line: usize) -> bool {
        let text = self.text(line);
        let is_whole = |node: Node| node.text().len() + 3 >= text.len();
        text.len() <= 120
            && (text.ends_with([':', '：', '】'])
                || text.starts_with(['■', '●', '◆', '◇', '□', '○', '◎'])
                || self.within(line, &["b", "strong", "dt", "th"]).is_some_and(is_whole))
    }

    /// The headings that a line stands under, nearest first.
    pub fn headings(&self, line: usize) -> Vec<usize> {
        let mut level = self.level(line).unwrap_or(u8::MAX);
        let earlier = (0..line).rev().take(LONGEST_SECTION);
        let is_outer = |&earlier: &usize| {
            self.level(earlier).filter(|own| *own < level).map(|own| level = own).is_some()
        };
        earlier.filter(is_outer).collect()
    }

    /// The lines of the table row that a line is in, if that is a row of data.
    pub fn row(&self, line: usize) -> Option<Range<usize>> {
        let row = self.within(line, &["tr"]).filter(|row| row.children().count() > 1)?;
        let lines = self.at(row.span().start)..self.at(row.span().end) + 1;
        (lines.len() <= 12).then_some(lines)
    }

    /// It is a heading, and not one such as "Where?", which only labels a fact.
    pub fn begins_section(&self, line: usize) -> bool {
        let (text, labels) = (self.text(line), Senses::TIME_LABEL | Senses::PLACE_LABEL);
        self.level(line).is_some()
            && !(WORDS.senses(text).has(labels) && WORDS.covers(text, labels))
    }

    /// The cell that a line is in, and its table.
    pub fn cell(&self, line: usize) -> Option<(Node<'a>, &Grid<'a>)> {
        let (cell, table) = (self.within(line, &["td", "th"])?, self.within(line, &["table"])?);
        let grids = self.grids.get_or_init(|| {
            let tables = self.hedge.nodes().filter(|node| node.name() == "table");
            tables.map(|table| (table.id(), Grid::of(table))).collect()
        });
        Some((cell, grids.get(&table.id())?))
    }

    /// The text at the top of the column that a line is in, in a table of entries.
    pub fn column_heading(&self, line: usize) -> Option<&'a str> {
        let (cell, grid) = self.entry_row(line).and_then(|_| self.cell(line))?;
        grid.heading(cell).filter(|heading| *heading != cell).map(Node::text)
    }

    /// The first line of each cell below a line's own.
    pub fn column_under(&self, line: usize) -> impl Iterator<Item = usize> {
        let cells = self.cell(line).and_then(|(top, grid)| {
            let column = grid.column(top)?;
            Some(grid.rows_below(top.parent()?).filter_map(move |row| grid.cell_in(row, column)))
        });
        cells.into_iter().flatten().map(|cell| self.at(cell.span().start))
    }

    /// The lines of the table row that a line is in, if each row is an entry of its own. With two
    /// cells, a row is more often one fact about the same thing.
    pub fn entry_row(&self, line: usize) -> Option<Range<usize>> {
        self.within(line, &["tr"]).filter(|row| row.children().count() > 2)?;
        self.row(line)
    }
}
