//! A preprocessed page, line by line, with each field marked where it was found.
//!
//! Only the page's text is shown, and none of its markup.

use std::ops::Range;

use crate::{
    assemble::term::Field,
    extract::{Kind, Reading},
    hedge::{Hedge, Node},
};

/// A longer page is cut.
const MOST_LINES: usize = 5000;

pub(super) struct Marked {
    pub kind: Kind,
    pub records: usize,
    pub lines: Vec<MarkedLine>,
    pub is_cut: bool,
}

pub(super) struct MarkedLine {
    /// The innermost elements around it, such as `tr › td.date`.
    pub path: String,
    pub pieces: Vec<MarkedText>,
}

pub struct MarkedText {
    pub text: String,
    /// A class, and a label.
    pub mark: Option<(&'static str, String)>,
}

/// A stretch of the page's text that is a field, or a date that was passed over.
pub struct Highlight<'a> {
    pub span: &'a Range<usize>,
    pub class: &'static str,
    label: &'a str,
}

/// In the order of the page.
pub fn marks(reading: &Reading) -> Vec<Highlight<'_>> {
    let Some(listing) = &reading.listing else { return Vec::new() };
    let terms = listing.terms.iter().chain(listing.inherited.iter().map(|(term, _)| term));
    let fields =
        terms.filter(|term| !matches!(term.field, Field::Url | Field::Image)).map(|term| {
            Highlight { span: &term.span, class: class(&term.field), label: term.field.name() }
        });
    let passed = (listing.passed_over.iter()).map(|date| Highlight {
        span: &date.span,
        class: "passed",
        label: date.reason,
    });
    let mut marks: Vec<_> = fields.chain(passed).collect();
    marks.sort_by_key(|mark| mark.span.start);
    marks
}

impl Marked {
    pub fn of(reading: &Reading, conceal: &impl Fn(&str) -> String) -> Self {
        let marks = marks(reading);
        let (mut marks, mut start) = (marks.as_slice(), 0);
        let mut texts = reading.hedge.text().split('\n');
        let mut lines = Vec::new();
        for text in texts.by_ref().take(MOST_LINES) {
            let pieces = pieces(text, start, &mut marks, conceal);
            if !pieces.is_empty() {
                lines.push(MarkedLine { path: conceal(&path(&reading.hedge, start)), pieces });
            }
            start += text.len() + 1;
        }
        let (kind, records) = (reading.kind, reading.records.len());
        Self { kind, records, lines, is_cut: texts.next().is_some() }
    }
}

/// Cuts the line that begins at `start` in the page's text, and uses up the marks that end in it.
pub fn pieces(
    line: &str,
    start: usize,
    marks: &mut &[Highlight],
    conceal: &impl Fn(&str) -> String,
) -> Vec<MarkedText> {
    let hidden = conceal(line);
    if hidden != line {
        return vec![MarkedText { text: hidden, mark: None }];
    }
    let (mut pieces, mut done) = (Vec::new(), 0);
    let mut take_up_to = |end: usize, mark| {
        let end = line.floor_char_boundary(end.saturating_sub(start));
        if end > done {
            pieces.push(MarkedText { text: line[done..end].to_owned(), mark });
            done = end;
        }
    };
    let end = start + line.len();
    while let Some((Highlight { span, class, label }, rest)) = marks.split_first()
        && span.start < end
    {
        take_up_to(span.start, None);
        take_up_to(span.end, Some((*class, (*label).to_owned())));
        if span.end > end {
            break;
        }
        *marks = rest;
    }
    take_up_to(end, None);
    pieces
}

fn class(field: &Field) -> &'static str {
    match field {
        Field::Title => "title",
        Field::Place => "place",
        Field::Year | Field::Month | Field::Day | Field::Date => "date",
        Field::Time => "time",
        _ => "other",
    }
}

pub(super) fn path(hedge: &Hedge, offset: usize) -> String {
    let name = |node: Node| match node.attribute("class").and_then(|all| all.split(' ').next()) {
        Some(class) => format!("{}.{class}", node.name()),
        None => node.name().to_owned(),
    };
    let around = hedge.node_at(offset).into_iter().flat_map(Node::lineage);
    let mut names: Vec<_> = around.filter(|node| !node.is_text()).take(2).map(name).collect();
    names.reverse();
    names.join(" › ")
}
