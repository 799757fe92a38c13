//! "When: …" and "Where: …" as plain lines, whether they were aligned as a table or numbered.

use super::month::is_dated;
use crate::{
    document::{
        blocks::{Block, Table, TableCell},
        text::TextLine,
    },
    listing::vocabulary::{Senses, WORDS},
    when::Dialect,
};

const LABELS: Senses = Senses::DATE_LABEL.or(Senses::TIME_LABEL).or(Senses::PLACE_LABEL);

pub(super) fn plain(block: Block, dialect: &Dialect) -> Block {
    match block {
        Block::Table(table) => labelled_lines(&table).map_or(Block::Table(table), Block::Paragraph),
        Block::Paragraph(lines) => Block::Paragraph(
            numbered_dates(&lines, dialect)
                .unwrap_or_else(|| lines.into_iter().map(unnumbered).collect()),
        ),
        other => other,
    }
}

fn labelled_lines(table: &Table) -> Option<Vec<TextLine>> {
    let mut labels = Vec::new();
    let row = |cells: &[TableCell]| {
        let (label, value) = match cells {
            [label, value] => (label.text(), value),
            [number, label, value] if !number.text().contains(char::is_alphabetic) => {
                (label.text(), value)
            }
            _ => return None,
        };
        let (name, mut lines) = (label.trim_end_matches([':', '：']), value.lines().cloned());
        let mut first = TextLine::plain(&format!("{name}: "));
        lines.next()?.spans.iter().for_each(|span| first.push(&span.text, &span.style));
        labels.extend(is_label(name).then_some(name.len() < label.len()));
        (!name.contains(char::is_numeric))
            .then(|| std::iter::once(first).chain(lines).collect::<Vec<_>>())
    };
    let lines = table.rows().map(row).collect::<Option<Vec<_>>>()?.concat();
    // One label with no colon may be the heading of a column.
    (labels.len() > 1 || labels == [true]).then_some(lines)
}

/// The numbers of a list of dates would be read as more days.
fn numbered_dates(lines: &[TextLine], dialect: &Dialect) -> Option<Vec<TextLine>> {
    let item = |(line, number): (&TextLine, usize)| {
        let text = line.text();
        let rest =
            text.strip_prefix(&number.to_string())?.strip_prefix(['.', ')'])?.strip_prefix(' ')?;
        (!rest.starts_with(char::is_numeric) && is_dated(rest, dialect))
            .then(|| line.part(text.len() - rest.len()..))
    };
    lines.iter().zip(1..).map(item).collect::<Option<Vec<_>>>().filter(|lines| lines.len() > 2)
}

fn unnumbered(line: TextLine) -> TextLine {
    let text = line.text();
    let rest = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let number = &text[..text.len() - rest.len()];
    let parts =
        if rest.starts_with(|c: char| c.is_ascii()) { &[':'][..] } else { &[':', '：', ' '] };
    let is_numbered = number.chars().filter(|c| c.is_numeric()).count() == 1;
    if is_numbered && rest.split_once(parts).is_some_and(|(label, _)| is_label(label)) {
        line.part(number.len()..)
    } else {
        line
    }
}

fn is_label(text: &str) -> bool {
    WORDS.senses(text).has(LABELS) && WORDS.covers(text, LABELS)
}
