//! Mistakes in rules, shown where they stand in their file.

use std::path::Path;

use super::{Error, document::read_text};
use crate::rules::{Mistake, Rules};

pub fn load_rules(path: &Path) -> Result<Rules, Error> {
    let text = read_text(path)?;
    parse_rules(&text, path, &text, 0)
}

/// Reads rules that begin at `start` in a file's text.
pub(super) fn parse_rules(
    rules: &str,
    path: &Path,
    text: &str,
    start: usize,
) -> Result<Rules, Error> {
    rules.parse().map_err(|mistake: Mistake| {
        let span = start + mistake.span.start..start + mistake.span.end;
        Error::new(path, mistake.message).at(text, span).help(mistake.hint)
    })
}
