//! Text from a site, in a CSV file that a spreadsheet will open.

use std::borrow::Cow;

/// Puts `'` before what a spreadsheet would run as a formula.
pub fn inert_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && text.parse::<i64>().is_err();
    if is_formula { format!("'{text}").into() } else { text.into() }
}
