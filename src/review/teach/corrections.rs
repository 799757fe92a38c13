//! What a person has pointed out on a page, and how that is written into the site's file.

use anyhow::{Context, Result};
use regex::escape;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};
use unicode_normalization::UnicodeNormalization;

use crate::{listing::Example, review::visit::FormData};

#[derive(Default)]
pub(super) struct Corrections {
    pub example: Option<Example>,
    /// The file's examples that are to go, by their places in it.
    removed: Vec<usize>,
    pub left_out: Vec<LeftOut>,
}

/// A way to say that something is no event.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum LeftOut {
    /// The part of the page that a selector finds.
    Part(String),
    /// Any entry with this title.
    Title(String),
}

impl LeftOut {
    /// As a form sends it.
    pub fn code(&self) -> String {
        match self {
            Self::Part(selector) => format!("drop:{selector}"),
            Self::Title(title) => format!("exclude:{title}"),
        }
    }

    fn read(code: &str) -> Option<Self> {
        match code.split_once(':')? {
            ("drop", selector) => Some(Self::Part(selector.to_owned())),
            ("exclude", title) => Some(Self::Title(title.to_owned())),
            _ => None,
        }
    }
}

impl Corrections {
    pub fn of(form: &FormData) -> Self {
        let given = |name| Some(form.text(name).trim().to_owned()).filter(|text| !text.is_empty());
        let example = given("date").map(|date| Example {
            starts_at: given("time").map_or(date.clone(), |time| format!("{date}T{time}")),
            title: given("title"),
            place: given("place"),
        });
        Self {
            example,
            removed: form.all("removed").iter().filter_map(|place| place.parse().ok()).collect(),
            left_out: form.all("left_out").into_iter().filter_map(LeftOut::read).collect(),
        }
    }

    /// A crawl then learns the page afresh.
    pub fn changes_examples(&self) -> bool {
        self.example.is_some() || !self.removed.is_empty()
    }

    /// The site's file with the corrections in it, and its comments and layout as they were.
    /// `settings` is the text of `hedgerow.toml`.
    pub fn written_into(&self, text: &str, settings: &str) -> Result<String> {
        if !self.changes_examples() && self.left_out.is_empty() {
            return Ok(text.to_owned());
        }
        let (mut file, settings): (DocumentMut, DocumentMut) = (text.parse()?, settings.parse()?);
        for left_out in &self.left_out {
            let (key, entry) = match left_out {
                LeftOut::Part(selector) => ("drop", selector.clone()),
                LeftOut::Title(title) => ("exclude", whole_title(title)),
            };
            // A site's own list takes the place of the default one, so it begins as a copy.
            let default = settings.get("defaults").and_then(|defaults| defaults.get(key));
            let default = default.and_then(|list| list.clone().into_value().ok());
            let start = default.unwrap_or_else(|| Array::new().into()).decorated(" ", "");
            add_to_list(file.entry(key).or_insert(Item::Value(start)), entry)
                .with_context(|| format!("`{key}` is not a list"))?;
        }
        if self.changes_examples() {
            self.write_examples(&mut file).context("`example` is not a list of tables")?;
        }
        Ok(file.to_string())
    }

    fn write_examples(&self, file: &mut DocumentMut) -> Option<()> {
        let mut examples = match file.remove("example") {
            Some(Item::Value(Value::Array(list))) if list.is_empty() => ArrayOfTables::new(),
            Some(item) => item.into_array_of_tables().ok()?,
            None => ArrayOfTables::new(),
        };
        // The comments above an example that goes may be about anything, so they stay.
        let mut comments = String::new();
        for place in (0..examples.len()).rev().filter(|place| self.removed.contains(place)) {
            let above = examples.get(place)?.decor().prefix().and_then(|text| text.as_str());
            comments.insert_str(0, above.filter(|text| text.contains('#')).unwrap_or_default());
            examples.remove(place);
        }
        comments += file.trailing().as_str().unwrap_or_default();
        if let Some(Example { title, starts_at, place }) = self.example.clone() {
            let fields = [("title", title), ("starts_at", Some(starts_at)), ("place", place)];
            let fields = fields.into_iter().filter_map(|(key, text)| Some((key, value(text?))));
            let mut table = Table::from_iter(fields);
            // A setting that is commented out at the end must not end up inside the new table.
            let above = std::mem::take(&mut comments);
            let line_end = if above.trim().is_empty() { "" } else { "\n" };
            table.decor_mut().set_prefix(format!("{}{line_end}\n", above.trim_end()));
            examples.push(table);
        }
        file.set_trailing(comments);
        file.insert("example", Item::ArrayOfTables(examples));
        Some(())
    }
}

/// `exclude` may also be a table of lists by field.
fn add_to_list(item: &mut Item, entry: String) -> Option<()> {
    let list = match item.is_table_like() {
        true => item.as_table_like_mut()?.entry("title").or_insert(value(Array::new())),
        false => item,
    };
    let list = list.as_array_mut()?;
    if list.iter().all(|old| old.as_str() != Some(&entry)) {
        list.push(entry);
    }
    Some(())
}

/// Plain words would also leave out every title that contains them.
fn whole_title(title: &str) -> String {
    let plain: String = title.nfkc().collect();
    format!("/^{}$/", escape(&plain.split_whitespace().collect::<Vec<_>>().join(" ")))
}
