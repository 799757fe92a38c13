//! Events in JSON and XML of any shape.
//!
//! `json` first rewrites roundabout forms as plain objects. A document is then laid out as
//! `tables`. The `evidence` of each column's name and `values` gives it a role (`roles`, `start`),
//! the `layout` picks the tables that are events, and their `rows` become drafts.
//! A site's mapping, a known platform and an example each settle some of those choices beforehand.

mod choice;
pub(crate) mod embedded;
mod evidence;
mod full_calendar;
mod headings;
pub(super) mod json;
mod layout;
mod next_page;
mod numbers;
mod references;
mod roles;
mod rows;
mod start;
mod tables;
mod taught;
mod values;

use rustc_hash::FxHashSet;
use serde_json::Value;
use url::Url;

use self::{choice::Inquiry, layout::DataLayout, tables::Tables};
use super::{
    ReadPage,
    draft::Drafts,
    examples::KnownEvent,
    platform::{self, Platform},
    records,
};
use crate::{
    mapping::{JsonMapping, Slot, names::KeySenses},
    source::{Context, Kind, Reading, Source},
};

const HOW_TO_TEACH: &str = "give one event as an [[example]], or say where they are with `events` \
    under [json], and `title` and `starts_at` under [fields]";
const KEYS_SHOWN: usize = 40;

/// Reads a source that is wholly data. JSON Lines are several documents.
pub(super) fn read(
    documents: &[Value],
    url: &Url,
    context: Context<'_>,
    read_page: ReadPage<'_>,
) -> Result<Reading, String> {
    let mapping = &context.options.json;
    let platform = documents.first().and_then(platform::of_response);
    let found = find(documents, platform, url, false, context)?;
    let entries = found.entries;
    let says_none = documents.iter().all(|document| has_empty_list(document, mapping));
    let mut reading = match found {
        // Beside an empty list of events, a doubtful list or a lone object is something else.
        FoundRecords { reading, is_solid, .. }
            if has_entries(&reading) && (is_solid || !says_none) =>
        {
            reading
        }
        _ if says_none || platform.is_some() && mapping.events.is_none() => Reading::default(),
        _ => match &mapping.events {
            Some(path) => {
                return Err(format!(
                    "{} finds nothing that has a title and a start{}",
                    path.0,
                    keys_seen(documents)
                ));
            }
            None => markup_within(documents, url, read_page).ok_or_else(|| {
                format!(
                    "nothing in it has a title and a start; {HOW_TO_TEACH}{}",
                    keys_seen(documents)
                )
            })?,
        },
    };
    if let Some(document) = documents.last() {
        let by_platform = || platform?.next_page(url, entries);
        reading.next_pages.extend(next_page::find(document, url, mapping).or_else(by_platform));
    }
    if let Some(platform) = platform {
        platform.note_in(&mut reading);
    }
    Ok(reading)
}

/// The fields that the keys of a flat table's rows hold, by their words and their values.
pub(super) fn fields_of(rows: &[Value], url: &Url, context: Context<'_>) -> Vec<(Slot, String)> {
    let (tables, fields) = (&Tables::of(rows, true), &context.options.fields);
    let inquiry = Inquiry { tables, fields, examples: &[], url, context, is_in_page: false };
    let columns = roles::Roles::of(0, inquiry).columns.into_iter();
    columns.map(|(slot, _, column)| (slot, column.keys.concat())).collect()
}

#[derive(Default)]
struct FoundRecords {
    reading: Reading,
    /// How many items a mapping or a platform found, whatever became of them.
    entries: usize,
    /// The events are a list, and there is no doubt of it.
    is_solid: bool,
}

fn has_entries(reading: &Reading) -> bool {
    reading.records.len() + reading.undated.len() + reading.warnings.len() > 0
}

fn find(
    documents: &[Value],
    platform: Option<&Platform>,
    url: &Url,
    is_in_page: bool,
    context: Context<'_>,
) -> Result<FoundRecords, String> {
    let options = context.options;
    // A platform's fields are relative to its own list, which a site's may not be.
    let described = platform.filter(|_| options.json.events.is_none());
    let fields =
        &described.map_or_else(|| options.fields.clone(), |own| options.fields.over(&own.fields));
    let path = options.json.events.as_ref().or(described.and_then(|own| own.events.as_ref()));
    let listed: Option<Vec<_>> =
        path.map(|path| documents.iter().flat_map(|own| path.find(own)).collect());
    let mut found =
        FoundRecords { entries: listed.as_ref().map_or(0, Vec::len), ..FoundRecords::default() };
    found.reading.kind = if is_in_page { Kind::Html } else { Kind::Json };
    let is_listed = listed.is_some();
    // The scripts of a page have nothing to do with each other.
    let groups: Vec<Vec<&Value>> = match listed {
        Some(events) => vec![events],
        None if is_in_page => documents.iter().map(|document| vec![document]).collect(),
        None => vec![documents.iter().collect()],
    };
    let is_in_page = is_in_page && !is_listed;
    let examples = &if is_in_page { Vec::new() } else { KnownEvent::all(&options.examples) };
    let mut drafts = Drafts::default();
    for group in groups {
        let tables = &Tables::of(group, is_listed);
        let layout = DataLayout::of(Inquiry { tables, fields, examples, url, context, is_in_page });
        for table in layout.tables_of_events() {
            let (before, doubt) = (drafts.list.len(), layout.doubt(table));
            layout.add_drafts(table, &mut drafts)?;
            if drafts.list.len() > before {
                found.is_solid |= is_listed || layout.is_event(table);
                found.reading.notes.push(layout.explain(table));
                let doubt = doubt.map(|doubt| format!("{doubt}; if it is wrong, {HOW_TO_TEACH}"));
                found.reading.unsure = found.reading.unsure.take().or(doubt);
            }
        }
    }
    if let Some(platform) = platform {
        platform.correct(&mut drafts.list, context);
    }
    let dated = drafts.list.iter().filter(|draft| draft.has_start());
    let untitled = dated.filter(|draft| draft.get(Slot::Title).is_none()).count();
    if platform.is_none() && !is_in_page && 4 * untitled > drafts.list.len().max(4) {
        let doubt =
            format!("{untitled} of its entries have no title; if they are events, {HOW_TO_TEACH}");
        found.reading.unsure.get_or_insert(doubt);
    }
    records::add(drafts.list, context, &mut found.reading)?;
    // Clerks enter a meeting twice, and it gets two ids.
    let mut seen = FxHashSet::default();
    found.reading.records.retain(|own| {
        seen.insert((own.title.clone(), own.starts_at, own.ends_at, own.place.clone(), own.status))
    });
    Ok(found)
}

/// Whether a document says that there are no events, rather than something else such as an error.
fn has_empty_list(document: &Value, mapping: &JsonMapping) -> bool {
    let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    if let Some(path) = &mapping.events {
        let whole = path.0.to_string();
        let list = whole.trim_end_matches("[*]").trim_end_matches(".*").parse();
        return list.is_ok_and(|list: serde_json_path::JsonPath| {
            list.query(document).into_iter().any(is_empty)
        });
    }
    let is_said = |value: &Value| !(value.is_null() || *value == false || is_empty(value));
    let has_failed =
        is_said(&document["error"]) || is_said(&document["errors"]) || document["success"] == false;
    let mut lists = document.as_object().into_iter().flatten();
    let is_of_events =
        |key: &str| KeySenses::of_head(&[key]).has(KeySenses::EVENT | KeySenses::FILLER);
    is_empty(document)
        || !has_failed
            && lists.any(|(key, list)| is_of_events(key) && has_empty_list(list, mapping))
}

/// Some APIs answer with a piece of a page, for a script to put in place.
fn markup_within(documents: &[Value], url: &Url, read_page: ReadPage<'_>) -> Option<Reading> {
    let tables = Tables::of(documents, false);
    let columns = tables.list.iter().flat_map(|table| &table.columns);
    let pieces = columns.map(|column| {
        column
            .cells
            .iter()
            .map(|(_, text)| &**text)
            .filter(|text| text.starts_with('<'))
            .collect::<String>()
    });
    let markup = pieces.max_by_key(String::len).filter(|markup| !markup.is_empty())?;
    let source =
        Source { bytes: &[b"\xef\xbb\xbf", markup.as_bytes()].concat(), charset: None, url };
    let page = read_page(source).filter(|page| !page.records.is_empty())?;
    let doubt =
        "the events are read from HTML within it; check them, and accept them if they are right";
    Some(Reading { records: page.records, unsure: Some(doubt.into()), ..Reading::default() })
}

/// The keys of the longest list, which help to write a mapping.
fn keys_seen(documents: &[Value]) -> String {
    let tables = Tables::of(documents, false);
    let filled = tables.list.iter().filter(|table| !table.columns.is_empty());
    let Some(table) = filled.max_by_key(|table| table.rows.len() * table.columns.len()) else {
        return String::new();
    };
    let shown = |keys: &[&str]| keys.join(".").chars().take(60).collect::<String>();
    let keys: Vec<_> =
        table.columns.iter().take(KEYS_SHOWN).map(|column| shown(&column.keys)).collect();
    let list =
        if table.keys.is_empty() { String::new() } else { format!(" in {:?}", shown(&table.keys)) };
    format!(". The keys{list} are {keys:?}")
}
