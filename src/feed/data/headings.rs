//! Rows of cells, whose headings are their first row or a list beside them.

use serde_json::{Map, Value};

/// A longer text is no column's name.
const LONGEST_HEADING: usize = 100;
/// As in `meta.view.columns`.
const DEEPEST_HEADINGS: usize = 3;

/// Makes an object of each row, in a document that is such a table or has one as a member.
pub(super) fn apply(document: &mut Value) {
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

fn as_objects(rows: &[Value], apart: Option<&[String]>) -> Option<Value> {
    let first = rows.first()?.as_array()?;
    let (headings, rows) = match apart.filter(|headings| headings.len() == first.len()) {
        Some(headings) => (headings.to_vec(), rows),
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
