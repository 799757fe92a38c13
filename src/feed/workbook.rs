//! A workbook whose sheets have named columns, each read as CSV is.

use super::csv;
use crate::{
    document::{SheetCell, sheets},
    source::{Context, Reading, Source},
};

/// None for any other page, and for a workbook that is laid out for the eye, such as a calendar.
/// That is read as a web page is.
pub(super) fn read(source: Source<'_>, context: Context<'_>) -> Option<Result<Reading, String>> {
    let (mut all, mut first_error) = (Reading::default(), None);
    let is_mapped = context.options.fields.columns().next().is_some();
    for (number, rows) in (1..).zip(sheets(source.bytes)?) {
        let in_sheet = |text: String| match text.strip_prefix("line ") {
            Some(rest) => format!("sheet {number}, filled row {rest}"),
            None => format!("sheet {number}: {text}"),
        };
        let text = as_csv(&rows);
        let is_named = if is_mapped { csv::is_table } else { csv::has_header };
        match is_named(&text, context).then(|| csv::read(&text, source.url, context)) {
            Some(Ok(sheet)) => {
                all.records.extend(sheet.records);
                all.first_seen.extend(sheet.first_seen);
                all.undated.extend(sheet.undated);
                all.notes.extend(sheet.notes.into_iter().map(in_sheet));
                all.warnings.extend(sheet.warnings.into_iter().map(in_sheet));
                all.unsure = all.unsure.or(sheet.unsure.map(in_sheet));
                all.reread_at = all.reread_at.or(sheet.reread_at);
            }
            Some(Err(why)) => {
                all.notes.push(in_sheet(format!("left out, since {why}")));
                first_error.get_or_insert(in_sheet(why));
            }
            None => {}
        }
    }
    match all.records.is_empty() {
        false => Some(Ok(all)),
        true => is_mapped.then(|| first_error.map_or(Ok(all), Err)),
    }
}

fn as_csv(rows: &[Vec<SheetCell>]) -> String {
    let quoted = |cell: &SheetCell| format!("\"{}\"", cell.text.replace('"', "\"\""));
    rows.iter().map(|row| row.iter().map(quoted).collect::<Vec<_>>().join(",") + "\n").collect()
}
