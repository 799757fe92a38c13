//! The rule language of Miyake, Okabe, Torigoe and Yokota, "Extracting event information from HTML
//! documents" (HTML文書からのイベント情報抽出), and CSS `selectors`, which give the same output.
//!
//! Rules mark *ranges* of a page by the patterns before and after them, and *terms* within ranges in
//! the same way. An event range holds events. A common range holds what they leave out, such as the
//! month in a heading.
//!
//! | In the paper | Here |
//! |---|---|
//! | 3.1: preprocessing | [`crate::page`]; `fold` for width and case; `stream` for spellings of dates |
//! | 3.2: matching patterns and ranges | `parse`, `pattern`, `hits`, `matcher`; `terms` |
//! | 3.3: terms and their edits | `terms`, `expression` |
//! | 3.4: records | [`crate::assemble`], which learned patterns use too; `tables` for CSV |
//! | 4: checks; ranges and lists of dates | `expression`; `dates` |
//! | 4: brackets, nouns, cells by heading | `brackets`, `noun`, `columns` |
//! | The worked examples | `tests.rs` |
//!
//! A page is laid out as a `stream` of tags and text. Each item of a `pattern` has its `hits`
//! there, which the `matcher` strings together.

mod brackets;
mod columns;
mod dates;
mod expression;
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

use self::{expression::Expression, fold::Folding, pattern::MatchingPattern};
pub use self::{selectors::Selectors, tables::RecordTable};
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
    leniency: Leniency,
    kept_tags: Vec<page::TagName>,
    unwrapped_tags: Vec<page::TagName>,
}

/// Which differences of spelling are ignored. A `distinguish` rule turns these off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Leniency {
    tags: Folding,
    text: Folding,
    respells: bool,
}

impl Default for Leniency {
    fn default() -> Self {
        Self { tags: Folding::ALL, text: Folding::ALL, respells: true }
    }
}

#[derive(Clone, Debug)]
struct RangeRule {
    line: usize,
    role: Role,
    id: String,
    opening: MatchingPattern,
    closing: MatchingPattern,
}

#[derive(Clone, Debug)]
struct TermRule {
    line: usize,
    range: String,
    opening: MatchingPattern,
    /// None where the term is an attribute of one of the opening's tags.
    closing: Option<MatchingPattern>,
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
    /// Sets the options so that reading a page keeps the tags and attributes that the rules name.
    pub fn prepare(&self, options: &mut page::Options) {
        options.keep_tags.extend_from_slice(&self.kept_tags);
        // An `<option>` would be dropped with the `<select>` around it.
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
    pub fn tables(&self) -> Vec<RecordTable> {
        self.records.iter().map(RecordTable::new).collect()
    }

    /// Adds a page's rows to [`Self::tables`], and returns a warning for each rule that found nothing.
    pub fn fill(
        &self,
        tables: &mut [RecordTable],
        hedge: &Hedge,
        now: &ZonedDateTime,
    ) -> Vec<String> {
        let found = terms::find(self, hedge);
        for (table, record) in tables.iter_mut().zip(&self.records) {
            table.rows.extend(tables::rows(self, record, &found.ranges, hedge, now));
        }
        found.warnings
    }
}

/// The field that a term's name stands for, in any case.
fn field_named(name: &str) -> Field {
    use Field::*;
    if name.eq_ignore_ascii_case("event") {
        return Title;
    }
    let fields =
        [Title, Place, Year, Month, Day, Date, Time, Url, Description, Image, Price, Status];
    let field = fields.into_iter().find(|field| field.name().eq_ignore_ascii_case(name));
    field.unwrap_or_else(|| Other(name.to_owned()))
}
