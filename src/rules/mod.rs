//! The rule language (Miyake et al.), and CSS selectors.
//!
//! A page is laid out as a `stream` of tags and text. Each item of a `pattern` has its `hits`
//! there, which the `matcher` strings together into delimiters. Between them lie ranges and
//! `terms`, which go to the assembler, and from there to a site's events or to `tables`.

mod brackets;
mod columns;
mod dates;
mod edit;
mod fold;
mod hits;
mod matcher;
mod noun;
mod parse;
mod pattern;
mod search;
mod selectors;
mod stream;
mod tables;
mod terms;
#[cfg(test)]
mod tests;

use std::ops::Range as Span;

use jiff::ZonedDateTime;
use serde::Deserialize;

use self::{edit::Expression, fold::Folding, pattern::Pattern};
pub use self::{selectors::Selectors, tables::Table};
use crate::{
    assemble::term::{Field, Range, Role},
    hedge::Hedge,
    page,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Rules {
    ranges: Vec<RangeRule>,
    terms: Vec<TermRule>,
    records: Vec<RecordRule>,
    settings: Settings,
    kept_tags: Vec<page::TagName>,
    unwrapped_tags: Vec<page::TagName>,
}

/// What `distinguish` leaves folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Settings {
    tags: Folding,
    text: Folding,
    respells: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { tags: Folding::ALL, text: Folding::ALL, respells: true }
    }
}

#[derive(Clone, Debug)]
struct RangeRule {
    line: usize,
    role: Role,
    id: String,
    opening: Pattern,
    closing: Pattern,
}

#[derive(Clone, Debug)]
struct TermRule {
    line: usize,
    range: String,
    opening: Pattern,
    /// None where the term is an attribute of one of the opening's tags.
    closing: Option<Pattern>,
    field: Field,
    value: Expression,
    checks: Vec<Expression>,
}

#[derive(Clone, Debug)]
struct RecordRule {
    file: String,
    columns: Vec<(String, Field)>,
    /// The ranges that it reads; all of them if it names none.
    ranges: Vec<String>,
}

impl RecordRule {
    fn reads(&self, range: &str) -> bool {
        self.ranges.is_empty() || self.ranges.iter().any(|own| own == range)
    }
}

/// What is wrong with some rules, where in their text, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}; {hint}")]
pub struct Mistake {
    pub span: Span<usize>,
    pub message: String,
    pub hint: String,
}

impl TryFrom<String> for Rules {
    type Error = Mistake;

    fn try_from(text: String) -> Result<Self, Mistake> {
        text.parse()
    }
}

impl std::str::FromStr for Rules {
    type Err = Mistake;

    fn from_str(text: &str) -> Result<Self, Mistake> {
        parse::rules(text)
    }
}

impl Rules {
    /// Makes a page keep what the rules name.
    pub fn prepare(&self, options: &mut page::Options) {
        options.keep_tags.extend_from_slice(&self.kept_tags);
        // An option would go with the menu around it.
        let named = |tag: &str| page::TagName::try_from(tag.to_owned()).ok();
        if named("option").is_some_and(|option| self.kept_tags.contains(&option)) {
            options.keep_tags.extend(named("select"));
        }
        options.unwrap_tags.extend_from_slice(&self.unwrapped_tags);
        options.every_attribute = true;
    }

    pub fn ranges(&self, hedge: &Hedge) -> Vec<Range> {
        terms::find(self, hedge).ranges.into_iter().map(|(_, range)| range).collect()
    }

    /// An empty table for each `record`.
    pub fn tables(&self) -> Vec<Table> {
        self.records.iter().map(Table::new).collect()
    }

    /// Adds a page's rows to [`Self::tables`], and says which rules came to nothing.
    pub fn fill(&self, tables: &mut [Table], hedge: &Hedge, now: &ZonedDateTime) -> Vec<String> {
        let found = terms::find(self, hedge);
        for (table, record) in tables.iter_mut().zip(&self.records) {
            table.rows.extend(tables::rows(self, record, &found.ranges, hedge, now));
        }
        found.warnings
    }
}

/// The field that a term's name stands for, in any case.
fn field_named(name: &str) -> Field {
    match name.to_ascii_uppercase().as_str() {
        "EVENT" | "TITLE" => Field::Title,
        "PLACE" => Field::Place,
        "YEAR" => Field::Year,
        "MONTH" => Field::Month,
        "DAY" => Field::Day,
        "DATE" => Field::Date,
        "TIME" => Field::Time,
        "URL" => Field::Url,
        "DESCRIPTION" => Field::Description,
        "IMAGE" => Field::Image,
        "PRICE" => Field::Price,
        "STATUS" => Field::Status,
        _ => Field::Other(name.to_owned()),
    }
}
