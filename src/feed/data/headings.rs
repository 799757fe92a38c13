//! Rows of cells, whose headings are their first row or a list beside them.

use serde_json::{Map, Value};

use crate::mapping::names::is_value;

/// A longer text is no column's name.
const LONGEST_HEADING: usize = 100;
/// As in `meta.view.columns`.
const DEEPEST_HEADINGS: usize = 3;

/// Makes an object of each row, in a document that is such a table or has one as a member.
pub(super) fn apply(document: &mut Value) {
    if let Some(rows) = google_chart(&document["table"]) {
        *document = rows;
    }
    let apart = given_apart(document, 0);
    for part in parts(document) {
        if let Some(objects) = part.as_array().and_then(|rows| as_objects(rows, apart.as_deref())) {
            *part = objects;
        }
    }
}

/// Where a document's list may be: each of its members, or else the whole.
pub(super) fn parts(document: &mut Value) -> Vec<&mut Value> {
    match document {
        Value::Object(members) => members.values_mut().collect(),
        other => vec![other],
    }
}

/// A Google sheet, as its `gviz` address gives it. A cell has a value `v` and a shown form `f`.
fn google_chart(table: &Value) -> Option<Value> {
    let cell = |cell: &Value| {
        let date = || {
            let numbers = cell["v"].as_str()?.strip_prefix("Date(")?.strip_suffix(')')?.split(',');
            let numbers: Option<Vec<u16>> = numbers.map(|own| own.trim().parse().ok()).collect();
            // Months count from 0, and a time alone is on a day in 1899.
            match numbers?[..] {
                [year, month, day, ref time @ ..] if year >= 1900 && month < 12 => {
                    let time = time.first_chunk().map(|[h, m, s]| format!("T{h:02}:{m:02}:{s:02}"));
                    Some(format!("{year}-{:02}-{day:02}{}", month + 1, time.unwrap_or_default()))
                }
                _ => None,
            }
        };
        date().map_or_else(|| cell.get("f").unwrap_or(&cell["v"]).clone(), Value::from)
    };
    let rows = table["rows"].as_array()?.iter();
    let rows = rows.map(|row| Some(row["c"].as_array()?.iter().map(cell).collect()));
    let headings = names(table["cols"].as_array()?).filter(|all| !all.concat().is_empty());
    as_objects(&rows.collect::<Option<Vec<Value>>>()?, headings.as_deref())
}

fn as_objects(rows: &[Value], apart: Option<&[String]>) -> Option<Value> {
    let first = rows.first()?.as_array()?;
    let (headings, rows) = match apart.filter(|headings| headings.len() == first.len()) {
        Some(headings) => (headings.to_vec(), rows),
        // A table that a script draws has its headings in the page.
        None if first.len() > 2 && first.iter().filter_map(Value::as_str).any(is_value) => {
            ((1..=first.len()).map(|column| format!("column {column}")).collect(), rows)
        }
        None if rows.len() > 1 && first.iter().all(Value::is_string) => (names(first)?, &rows[1..]),
        None => return None,
    };
    let object = |row: &Value| {
        let cells = headings.iter().cloned().zip(row.as_array()?.iter().cloned());
        Some(Value::from(cells.collect::<Map<_, _>>()))
    };
    rows.iter().map(object).collect()
}

fn given_apart(value: &Value, depth: usize) -> Option<Vec<String>> {
    let members = value.as_object().filter(|_| depth < DEEPEST_HEADINGS)?;
    let keys = ["columns", "cols", "fields", "headers", "header"];
    let own = keys.iter().find_map(|key| names(members.get(*key)?.as_array()?));
    own.or_else(|| members.values().find_map(|member| given_apart(member, depth + 1)))
}

fn names(headings: &[Value]) -> Option<Vec<String>> {
    let name = |heading: &Value| {
        let named =
            || ["name", "label", "title", "id"].iter().find_map(|key| heading[key].as_str());
        let name = heading.as_str().or_else(named)?;
        (name.len() <= LONGEST_HEADING).then(|| name.to_owned())
    };
    headings.iter().map(name).collect()
}
