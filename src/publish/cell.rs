//! Text from a site, in a CSV file that a spreadsheet will open.

use std::borrow::Cow;

/// Puts `'` before what a spreadsheet would run as a formula.
pub fn inert_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
