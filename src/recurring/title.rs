//! The title of a rule's events.

use super::{
    lines::Lines,
    names::{LONGEST_NAME, is_mark, name_in},
    place::is_place,
    statements::RuleStatement,
    words::{EVENT, PLACE_LABEL, SENTENCE, SMALL, VERB},
};
use crate::folding::{folded, is_kana_or_kanji};

/// How many lines may part a rule from its label or its place.
pub(super) const NEAR: usize = 8;

#[derive(Clone)]
pub(super) struct Title {
    pub text: String,
    /// It stands with the rule, and is not the name of a section or of the page.
    pub is_own: bool,
}

impl Title {
    pub fn differs_from(&self, other: &Self) -> bool {
        let (own, others) = (folded(&self.text), folded(&other.text));
        self.is_own && other.is_own && !own.contains(&others) && !others.contains(&own)
    }
}

/// The nearest words that name something: in the sentence, a label, a heading, or the page's title.
pub(super) fn of(statement: &RuleStatement, lines: &Lines) -> Title {
    let headings = lines.headings(statement.line).into_iter().map(|line| lines.text(line));
    let parts = lines.page_title.split(['|', '｜', '–', '—']).flat_map(|part| part.split(" - "));
    let outer: Vec<String> =
        headings.chain(parts).filter(|text| !lines.is_date(text)).filter_map(name_in).collect();
    let Some(own) = own_name(statement, lines) else {
        let best =
            outer.iter().find(|name| is_prose(statement) && EVENT.is_in(name)).or(outer.first());
        let last_resort = Some(lines.page_title).filter(|title| !title.is_empty());
        let text = best.map(String::as_str).or(last_resort).unwrap_or(&statement.phrase);
        return Title { text: text.to_owned(), is_own: false };
    };
    // "The council" is short for the heading's "Parish Council".
    let in_full =
        outer.into_iter().find(|name| !own.contains(' ') && name.ends_with(&format!(" {own}")));
    Title { text: in_full.unwrap_or(own), is_own: true }
}

fn is_prose(statement: &RuleStatement) -> bool {
    VERB.is_in(&statement.before) || SENTENCE.is_in(&statement.before)
}

fn own_name(statement: &RuleStatement, lines: &Lines) -> Option<String> {
    let RuleStatement { line, before, after, clause, .. } = statement;
    if let Some(name) = clause.as_deref().and_then(subject).or_else(|| subject(before)) {
        return Some(name);
    }
    // What stands above a sentence is its name only if it sounds like an event.
    let is_prose = is_prose(statement);
    let is_name_after = !is_prose
        && !after.starts_with(',')
        && !is_place(after)
        && !after.trim_start_matches(is_mark).starts_with(char::is_lowercase);
    let cells_after = lines.entry_row(*line).into_iter().flat_map(|row| line + 1..row.end);
    let heading_above = line.checked_sub(1).filter(|above| lines.level(*above) > Some(1));
    let near = label_lines(lines, *line).into_iter().chain(cells_after).chain(heading_above);
    let near =
        near.filter(|line| !lines.column_heading(*line).is_some_and(|it| PLACE_LABEL.is_in(it)));
    let texts = is_name_after
        .then_some(after.as_str())
        .into_iter()
        .chain(near.map(|line| lines.text(line)));
    texts
        .filter(|text| !lines.is_date(text))
        .filter_map(name_in)
        .find(|name| !is_prose || EVENT.is_in(name))
}

/// What a sentence is about: the words before its verb, or as in "we hold a quiz", after it.
fn subject(text: &str) -> Option<String> {
    let name = |text: &str| {
        let mut text = text.trim_start_matches(is_mark);
        while let Some(article) =
            SMALL.find(text).next().filter(|word| word.start == 0 && text[..word.end].is_ascii())
        {
            text = text[article.end..].trim_start_matches(is_mark);
        }
        let name = name_in(text)?;
        let mut letters = name.chars();
        let first = letters.next().filter(|_| !name.contains(is_kana_or_kanji));
        Some(first.map_or(name.clone(), |first| first.to_uppercase().chain(letters).collect()))
    };
    let parts = VERB.split(text);
    name(parts.first()?).or_else(|| name(parts.last()?).filter(|name| EVENT.is_in(name)))
}

/// The lines that say what a line is about, nearest first: the cells before it, or else a label
/// above it.
pub(super) fn label_lines(lines: &Lines, line: usize) -> Vec<usize> {
    if let Some(row) = lines.row(line).filter(|row| row.start < line) {
        return (row.start..line).collect();
    }
    let section = (0..line).rev().take(NEAR).take_while(|&above| lines.level(above).is_none());
    let is_apart = |above: &usize| {
        lines.text(*above).len() > 2 * LONGEST_NAME
            || lines.row(*above).is_some_and(|row| row.end <= line)
    };
    section
        .take_while(|above| !is_apart(above))
        .find(|&above| lines.is_label(above))
        .into_iter()
        .collect()
}
