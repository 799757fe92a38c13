//! The form of a letter, a memo or a notice, which would hide what it announces.

use super::month::has_whole_date;
use crate::{
    document::{
        blocks::{Block, Table, TableCell},
        text::TextLine,
    },
    folding::folded,
    listing::vocabulary::{Senses, WORDS},
    mapping::names::lists,
    when::Dialect,
};

/// How many lines a letterhead, an address and a greeting may take.
const HEAD_LINES: usize = 20;
const LONGEST_GREETING: usize = 60;
const LABELS: Senses = Senses::DATE_LABEL.or(Senses::TIME_LABEL).or(Senses::PLACE_LABEL);

/// The day on which it was written goes to its foot, and a memo's subject becomes its title.
pub(super) fn rewrite(blocks: Vec<Block>, dialect: &Dialect) -> Vec<Block> {
    let blocks: Vec<_> = blocks.into_iter().map(with_plain_labels).collect();
    let head = blocks.iter().flat_map(Block::lines).take(HEAD_LINES);
    let head: Vec<_> = head.map(TextLine::text).collect();
    // "From" and "To" may also be an event's hours.
    let is_person =
        |text: &str| value_of("person", text).is_some_and(|it| dialect.find(it).is_empty());
    let is_memo = head.iter().filter(|text| is_person(text)).count() > 1;
    let above_greeting = &head[..head.iter().position(|text| is_greeting(text)).unwrap_or(0)];
    let is_day = |text: &str| {
        matches!(&dialect.find(text)[..], [date] if has_whole_date(date)
            && !date.has_time() && !date.is_range() && date.span.len() == text.trim().len())
    };
    let is_written = |text: &&String| value_of("date", text).is_some_and(is_day);
    let written = (head.iter().filter(|_| is_memo).find(is_written))
        .or_else(|| above_greeting.iter().find(|text| is_day(text)));
    let subject = head.iter().filter(|_| is_memo).find_map(|text| value_of("subject", text));
    let is_form = |text: &String| {
        Some(text) == written
            || is_memo && head.contains(text) && is_person(text)
            || subject.is_some() && (value_of("subject", text) == subject || is_word("form", text))
    };
    let body = blocks.into_iter().filter_map(|block| match block {
        Block::Heading(_, line) if is_form(&line.text()) => None,
        Block::Paragraph(mut lines) => {
            lines.retain(|line| !is_form(&line.text()));
            (!lines.is_empty()).then_some(Block::Paragraph(lines))
        }
        other => Some(other),
    });
    let title = subject.map(|text| Block::Heading(1, TextLine::plain(text)));
    let day = written.map(|text| value_of("date", text).unwrap_or(text));
    let foot = day.map(|text| Block::Footer(vec![TextLine::plain(text)]));
    title.into_iter().chain(body).chain(foot).collect()
}

fn words(key: &str) -> impl Iterator<Item = String> {
    let all = lists(include_str!("../../../data/letter-words.txt"));
    all.filter(move |(own, _)| *own == key).flat_map(|(_, words)| words).map(folded)
}

fn is_word(key: &str, text: &str) -> bool {
    let text = folded(text);
    words(key).any(|word| word == text)
}

/// What follows a label of one kind.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (label, value) = text.split_once([':', '：'])?;
    Some(value.trim()).filter(|value| !value.is_empty() && is_word(key, label))
}

fn is_greeting(text: &str) -> bool {
    let plain = folded(text);
    text.len() <= LONGEST_GREETING
        && (words("greeting end").any(|word| plain.ends_with(&word))
            || text.ends_with([',', ':']) && words("greeting").any(|word| plain.starts_with(&word)))
}

/// "When: …" and "Where: …" as lines, whether they were aligned as a table or numbered as a list.
fn with_plain_labels(block: Block) -> Block {
    match block {
        Block::Table(table) => labelled_lines(&table).map_or(Block::Table(table), Block::Paragraph),
        Block::Paragraph(lines) => Block::Paragraph(lines.into_iter().map(unnumbered).collect()),
        other => other,
    }
}

fn labelled_lines(table: &Table) -> Option<Vec<TextLine>> {
    let row = |cells: &[TableCell]| {
        let [label, value] = cells else { return None };
        let (label, mut lines) = (label.text(), value.lines().cloned());
        if !label.ends_with([':', '：']) || label.contains(char::is_numeric) {
            return None;
        }
        let mut first = TextLine::plain(&label);
        first.continue_with(lines.next()?);
        Some(std::iter::once(first).chain(lines).collect::<Vec<_>>())
    };
    let lines = table.rows().map(row).collect::<Option<Vec<_>>>()?.concat();
    table.rows().any(|row| is_label(&row[0].text())).then_some(lines)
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
