//! A document as tables. Each list of objects is a table, and each key within them a column.

use std::{borrow::Cow, ops::Range};

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::numbers;
use crate::{
    feed::times::Written,
    folding::folded,
    mapping::{
        names::{self, KeySenses},
        one_or_many, scalar,
    },
    source::text,
};

/// Past these, a document is a dictionary or a program's state, and further keys are passed over.
const MOST_KEYS: usize = 50_000;
const DEEPEST_KEY: usize = 12;

/// The first is the table of the documents themselves. A parent comes before its children.
pub(super) struct Tables<'a> {
    pub list: Vec<DataTable<'a>>,
    /// The documents are the events themselves, as a site's `events` or a platform found them.
    pub is_listed: bool,
    /// By its table, the key that it is within, and its name.
    keys: FxHashMap<(usize, usize, &'a str), ColumnKey>,
}

#[derive(Default)]
pub(super) struct DataTable<'a> {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The way to it from a row of its parent.
    pub keys: Vec<&'a str>,
    /// In the order of their parents.
    pub rows: Vec<DataRow<'a>>,
    pub columns: Vec<Column<'a>>,
}

pub(super) struct DataRow<'a> {
    pub parent: usize,
    pub value: &'a Value,
}

pub(super) struct Column<'a> {
    /// The way to it from a row.
    pub keys: Vec<&'a str>,
    /// Each with its row, in order. None is blank, and a list of plain values gives several.
    pub cells: Vec<(usize, Cow<'a, str>)>,
}

#[derive(Default)]
struct ColumnKey {
    number: usize,
    column: Option<usize>,
    table: Option<usize>,
}

/// Where a value is: its table and row, and its key, as [`Tables::keys`] finds it.
#[derive(Clone, Copy)]
struct ValuePosition<'a> {
    table: usize,
    row: usize,
    key: (usize, usize, &'a str),
}

impl DataTable<'_> {
    /// How many of its parent's rows have any of its own.
    pub fn parents(&self) -> usize {
        self.rows.chunk_by(|one, next| one.parent == next.parent).count()
    }

    pub fn rows_of(&self, parent: usize) -> Range<usize> {
        let first = |parent| self.rows.partition_point(|row| row.parent < parent);
        first(parent)..first(parent + 1)
    }
}

impl Column<'_> {
    /// Its first few dates, each beside the other column's in the same row.
    pub fn dates_beside<'c>(
        &'c self,
        other: &'c Self,
    ) -> impl Iterator<Item = (Option<Written>, Option<Written>)> + 'c {
        let first = self.cells.iter().take(8);
        first.filter_map(|(row, text)| {
            Some((Written::parse(text), Written::parse(other.in_row(*row).first()?)))
        })
    }

    /// Whether it gives another day than `other` does, as the day from which a listing is shown.
    pub fn contradicts(&self, other: &Self) -> bool {
        let mut pairs = self.dates_beside(other).filter_map(|(own, other)| own.zip(other));
        pairs.any(|(own, other)| own.date().duration_since(other.date()).as_hours().abs() > 24)
    }

    /// Whether it is the same values again, perhaps in another spelling.
    pub fn repeats(&self, other: &Self) -> bool {
        let in_utc = |date: Written| date.moment(&TimeZone::UTC, &TimeZone::UTC);
        self.dates_beside(other).all(|pair| match pair {
            (Some(own), Some(other)) => {
                own.time().is_none() || own.time() == other.time() || in_utc(own) == in_utc(other)
            }
            (None, None) => self.cells[0].1 == other.cells[0].1,
            _ => true,
        }) && !self.contradicts(other)
    }

    /// The most values that one row has.
    pub fn most_in_a_row(&self) -> usize {
        self.cells.chunk_by(|one, next| one.0 == next.0).map(<[_]>::len).max().unwrap_or(0)
    }

    pub fn is_constant(&self) -> bool {
        self.cells.iter().all(|(_, text)| *text == self.cells[0].1)
    }

    pub fn in_row(&self, row: usize) -> Vec<&str> {
        let rest = &self.cells[self.cells.partition_point(|(own, _)| *own < row)..];
        rest.iter().take_while(|(own, _)| *own == row).map(|(_, text)| text.as_ref()).collect()
    }
}

impl<'a> Tables<'a> {
    pub fn of(documents: impl IntoIterator<Item = &'a Value>, is_listed: bool) -> Self {
        let mut tables =
            Self { list: vec![DataTable::default()], is_listed, keys: FxHashMap::default() };
        for document in documents {
            tables.add_row(0, 0, document);
        }
        (1..tables.list.len()).rev().for_each(|table| tables.fold_if_single(table));
        let columns = tables.list.iter_mut().flat_map(|table| &mut table.columns);
        columns.for_each(numbers::spell_out_hours);
        tables
    }

    /// Some systems wrap every field in a list: `"title": [{"value": "Quiz"}]`. A list that never
    /// has two items, and does not look like a list of events or dates, is a part of its row.
    fn fold_if_single(&mut self, index: usize) {
        let table = &self.list[index];
        let lists = KeySenses::EVENT | KeySenses::OCCURRENCE | KeySenses::DATE | KeySenses::FILLER;
        let has = |senses| {
            table
                .columns
                .iter()
                .filter_map(|own| own.keys.last())
                .any(|key| KeySenses::of(key).has(senses))
        };
        let Some(parent) = table.parent.filter(|parent| {
            (*parent > 0 || self.is_listed)
                && table.rows.is_sorted_by(|one, next| one.parent < next.parent)
                && !KeySenses::of_head(&table.keys).has(lists)
                && !(has(KeySenses::TITLE) && has(KeySenses::START | KeySenses::DATE))
        }) else {
            return;
        };
        let DataTable { children, keys, rows, columns, .. } = std::mem::take(&mut self.list[index]);
        let prefixed =
            |own: &[&'a str]| keys.iter().chain(own).take(DEEPEST_KEY).copied().collect();
        for child in &children {
            let child = &mut self.list[*child];
            (child.parent, child.keys) = (Some(parent), prefixed(&child.keys));
            child.rows.iter_mut().for_each(|row| row.parent = rows[row.parent].parent);
        }
        let parent = &mut self.list[parent];
        parent.children.extend(children);
        for mut column in columns {
            column.cells.iter_mut().for_each(|(row, _)| *row = rows[*row].parent);
            parent.columns.push(Column { keys: prefixed(&column.keys), ..column });
        }
    }

    fn add_row(&mut self, table: usize, parent: usize, value: &'a Value) -> ValuePosition<'a> {
        let rows = &mut self.list[table].rows;
        let place = ValuePosition { table, row: rows.len(), key: (table, 0, "") };
        rows.push(DataRow { parent, value });
        self.add(value, place, &mut Vec::new());
        place
    }

    /// `keys` lead from the row to the value. The parser bounds the depth.
    fn add(&mut self, value: &'a Value, place: ValuePosition<'a>, keys: &mut Vec<&'a str>) {
        match value {
            _ if let Some(date) = keys.last().and_then(|key| numbers::in_parts(key, value)) => {
                self.add_cell(date.into(), place, keys);
            }
            Value::Array(items)
                if (place.table > 0 || self.is_listed)
                    && let Some(members) = as_members(items) =>
            {
                self.add_members(members, place, keys);
            }
            Value::Array(items) => {
                for item in items {
                    match item.is_object() {
                        true => drop(self.add_item(item, place, keys)),
                        false => self.add(item, place, keys),
                    }
                }
            }
            Value::Object(members) if is_list(members) => {
                for (key, member) in members {
                    for item in one_or_many(member) {
                        // Under {"2027-03-14": […]}, the key is the date of each item.
                        if let Some(row) = self.add_item(item, place, keys)
                            && matches!(Written::parse(key), Some(Written::Day(_)))
                        {
                            let key_place = ValuePosition { key: (row.table, 0, "\0"), ..row };
                            self.add_cell(key.as_str().into(), key_place, &["date"]);
                        }
                    }
                }
            }
            Value::Object(members) => {
                self.add_members(members.iter().map(|(key, own)| (&key[..], own)), place, keys);
            }
            _ => drop(scalar(value).and_then(|text| self.add_cell(text, place, keys))),
        }
    }

    fn add_members(
        &mut self,
        members: impl IntoIterator<Item = (&'a str, &'a Value)>,
        place: ValuePosition<'a>,
        keys: &mut Vec<&'a str>,
    ) {
        let within = self.key(place).filter(|_| keys.len() < DEEPEST_KEY).map(|key| key.number);
        let Some(within) = within else { return };
        for (key, member) in members {
            keys.push(key);
            self.add(member, ValuePosition { key: (place.table, within, key), ..place }, keys);
            keys.pop();
        }
    }

    fn add_item(
        &mut self,
        item: &'a Value,
        place: ValuePosition<'a>,
        keys: &[&'a str],
    ) -> Option<ValuePosition<'a>> {
        let new = self.list.len();
        let table = *self.key(place)?.table.get_or_insert(new);
        if table == new {
            self.list[place.table].children.push(new);
            self.list.push(DataTable {
                parent: Some(place.table),
                keys: keys.into(),
                ..DataTable::default()
            });
        }
        Some(self.add_row(table, place.row, item))
    }

    fn add_cell(
        &mut self,
        text: Cow<'a, str>,
        place: ValuePosition<'a>,
        keys: &[&'a str],
    ) -> Option<()> {
        let new = self.list[place.table].columns.len();
        let column = *self.key(place)?.column.get_or_insert(new);
        let columns = &mut self.list[place.table].columns;
        if column == new {
            columns.push(Column { keys: keys.into(), cells: Vec::new() });
        }
        // Drupal's views export each date as it would be shown.
        let shown = text.starts_with("<time").then(|| text::line(&text)).flatten();
        columns[column].cells.push((place.row, shown.map_or(text, Cow::Owned)));
        Some(())
    }

    fn key(&mut self, place: ValuePosition<'a>) -> Option<&mut ColumnKey> {
        match self.keys.len() + 1 {
            MOST_KEYS.. => self.keys.get_mut(&place.key),
            number => Some(
                self.keys.entry(place.key).or_insert(ColumnKey { number, ..ColumnKey::default() }),
            ),
        }
    }
}

/// A list can be an object whose items carry their keys: `{"name": "start", "value": …}`, or the
/// two sides of a match, `{"side": "home", …}`.
fn as_members(items: &[Value]) -> Option<Vec<(&str, &Value)>> {
    let members = items.iter().map(|item| {
        let members = item.as_object()?;
        let named = |names: &[&str]| {
            let is_named = |key: &str| names.iter().any(|name| key.eq_ignore_ascii_case(name));
            members.iter().find(|(key, _)| is_named(key)).map(|(_, value)| value)
        };
        let pair = || named(&["name", "key", "label"])?.as_str().zip(named(&["value"]));
        let side = || named(&["homeaway", "side", "qualifier"])?.as_str().zip(Some(item));
        let is_dated = |key: &String| KeySenses::of(key).has(KeySenses::START | KeySenses::DATE);
        pair().or_else(side).filter(|_| !members.keys().any(is_dated))
    });
    members.collect()
}

/// An object can be a list whose items are kept under their ids, dates or slugs.
fn is_list(members: &Map<String, Value>) -> bool {
    let is_nested = |value: &Value| value.is_object() || value.is_array();
    let has_digit = |key: &&String| key.contains(|c: char| c.is_ascii_digit());
    let shapes = || {
        members.values().map(|value| value.as_object().filter(|own| own.len() > 1)?.keys().next())
    };
    // An event's own fields are alike too, where each is `{"type": …, "value": …}`.
    let are_fields = || {
        let usual = members.keys().filter(|key| names::meaning(&folded(key)).is_some());
        usual.count() > 1 || members.values().all(|own| own.get("value").is_some())
    };
    let are_alike = || {
        let first = shapes().next().flatten();
        members.len() > 3 && first.is_some() && shapes().all(|own| own == first) && !are_fields()
    };
    members.values().all(is_nested)
        && (2 * members.keys().filter(has_digit).count() > members.len() || are_alike())
}
