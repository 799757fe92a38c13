//! Quoted text and regular expressions, found in folded text.

use std::ops::Range as Span;

use memchr::memmem;
use regex::{Regex, RegexBuilder};

use super::fold::Folding;

/// A regex may scan the rest of the text for each of its matches, which is quadratic. Searching in
/// windows keeps the time linear, and finds any match of up to this many bytes.
const LONGEST_MATCH: usize = 1024;
const LARGEST_REGEX: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(super) enum Needle {
    Text(String),
    Regex(Regex),
}

impl Needle {
    pub fn text(text: &str, folding: Folding) -> Self {
        Self::Text(folding.fold(&text.replace(['\u{a0}', '\u{3000}'], " ")))
    }

    /// On failure, says what is wrong in one line.
    pub fn regex(source: &str, folding: Folding) -> Result<Self, String> {
        let width = Folding { case: false, ..folding };
        // A full-width bracket or star is a letter, whatever it folds to.
        let pieces = source.split_inclusive(|c: char| c.is_ascii()).map(|piece| {
            let wide = piece.trim_end_matches(|c: char| c.is_ascii());
            regex::escape(&width.fold(wide)) + &piece[wide.len()..]
        });
        let regex = RegexBuilder::new(&pieces.collect::<String>())
            .case_insensitive(folding.case)
            .multi_line(true)
            .size_limit(LARGEST_REGEX)
            .build();
        regex.map(Self::Regex).map_err(|error| {
            let error = error.to_string();
            error.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
        })
    }

    pub fn source(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Regex(regex) => regex.as_str(),
        }
    }

    /// Every match, from the left, without overlaps.
    pub fn find_in(&self, text: &str) -> Vec<Span<usize>> {
        let regex = match self {
            Self::Regex(regex) => regex,
            Self::Text(own) => {
                return memmem::find_iter(text.as_bytes(), own)
                    .map(|at| at..at + own.len())
                    .collect();
            }
        };
        let (mut spans, mut from) = (Vec::new(), 0);
        while from <= text.len() {
            let window = window(text, from);
            let trusted = text.ceil_char_boundary(from + LONGEST_MATCH);
            let is_whole = |span: &Span<usize>| span.start < trusted || window.len() == text.len();
            from = match regex.find_at(window, from).map(|found| found.range()).filter(is_whole) {
                Some(span) => {
                    let step = text[span.end..].chars().next().map_or(1, char::len_utf8);
                    let next = span.end + if span.is_empty() { step } else { 0 };
                    spans.push(span);
                    next
                }
                None if window.len() == text.len() => break,
                None => trusted,
            };
        }
        spans
    }

    /// The first group that takes part in the match at `start`, or else the whole match.
    pub fn group(&self, text: &str, found: Span<usize>) -> Span<usize> {
        let Self::Regex(regex) = self else { return found };
        let groups = regex.captures_at(window(text, found.start), found.start);
        groups
            .and_then(|groups| Some(groups.iter().skip(1).flatten().next()?.range()))
            .unwrap_or(found)
    }
}

fn window(text: &str, from: usize) -> &str {
    &text[..text.ceil_char_boundary(from + 2 * LONGEST_MATCH)]
}
