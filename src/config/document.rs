//! A TOML file whose keys belong to several option types.
//!
//! serde's `flatten` would join the types too, but it forgets line numbers and cannot refuse an
//! unknown key. So each type is given just the keys that are its fields.

use std::{collections::BTreeSet, fs::File, io::Read, ops::Range, path::Path};

use serde::de::{Deserialize, DeserializeOwned};
use toml::{
    Spanned,
    de::{DeString, DeTable, DeValue, ValueDeserializer},
};

use super::{
    Error,
    fields::fields_of,
    help::{in_plain_words, move_up, syntax_help, type_help},
};
use crate::typos::closest;

/// A file of venue aliases for a large city is a tenth of this.
const LARGEST_FILE: u64 = 4 << 20;

pub(super) fn read_text(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::with_capacity(1024);
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::new(path, format!("cannot read the file: {error}")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::new(path, "the file is over 4 MiB, which is too large for settings"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::new(path, "the file's encoding is not UTF-8; save it as UTF-8")),
    }
}

pub(super) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    keys: DeTable<'a>,
    /// The keys that some type has asked for.
    known: Vec<&'static str>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(path: &'a Path, text: &'a str) -> Result<Self, Error> {
        let mut document = Self { path, text, keys: DeTable::new(), known: Vec::new() };
        document.keys = DeTable::parse(text)
            .map_err(|error| {
                let error = document.error(error.message(), error.span());
                let help = syntax_help(error.line_text());
                error.help(help)
            })?
            .into_inner();
        document.keys.iter_mut().for_each(|(_, value)| quote_dates(value, text));
        Ok(document)
    }

    /// Takes out a table, as a document of its own.
    pub(super) fn section(&mut self, name: &'static str) -> Result<Self, Error> {
        self.known.push(name);
        let keys = match self.keys.remove(name).map(|value| (value.span(), value.into_inner())) {
            None => DeTable::new(),
            Some((_, DeValue::Table(keys))) => keys,
            Some((span, _)) => {
                return Err(self.error(format!("`{name}` is a table: write [{name}]"), Some(span)));
            }
        };
        Ok(Self { keys, known: Vec::new(), ..*self })
    }

    pub(super) fn span_of(&self, key: &str) -> Option<Range<usize>> {
        self.keys.get(key).map(Spanned::span)
    }

    pub(super) fn text_of(&self, key: &str) -> Option<&str> {
        self.keys.get(key)?.get_ref().as_str()
    }

    /// Sets a key whose faults are to be shown at `span`.
    pub(super) fn set(&mut self, key: &'static str, text: &'a str, span: Range<usize>) {
        let value = Spanned::new(span.clone(), DeValue::String(text.into()));
        self.keys.insert(Spanned::new(span, key.into()), value);
    }

    /// Supplies the keys that the file leaves out.
    pub(super) fn fill_from(&mut self, defaults: Self) {
        for (key, value) in defaults.keys {
            self.keys.entry(key).or_insert(value);
        }
    }

    /// The keys as TOML, without the file's comments and layout.
    pub(super) fn to_toml(&self) -> Result<String, Error> {
        let keys = Spanned::new(0..0, DeValue::Table(self.keys.clone()));
        let table = toml::Table::deserialize(ValueDeserializer::from(keys));
        table.map(|table| table.to_string()).map_err(|error| self.bad_value(&error))
    }

    /// Reads the keys that are fields of `T`.
    pub(super) fn take<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        let fields = fields_of::<T>();
        self.known.extend(fields);
        let own = self.keys.iter().filter(|(key, _)| fields.contains(&key.get_ref().as_ref()));
        let own = own.map(|(key, value)| (key.clone(), value.clone())).collect();
        T::deserialize(ValueDeserializer::from(Spanned::new(0..0, DeValue::Table(own))))
            .map_err(|error| self.bad_value(&error))
    }

    fn unclaimed(&self) -> impl Iterator<Item = &Spanned<DeString<'a>>> {
        self.keys.keys().filter(|key| !self.known.contains(&key.get_ref().as_ref()))
    }

    /// Refuses any key that no type has asked for.
    pub(super) fn finish(&self) -> Result<(), Error> {
        match self.unclaimed().min_by_key(|key| key.span().start) {
            None => Ok(()),
            Some(key) => Err(self.unknown("key", key.get_ref(), &self.known, Some(key.span()))),
        }
    }

    /// Refuses a key of `other` that was written here, saying where it goes.
    pub(super) fn refuse_keys_of(&self, other: &Self, place: &str) -> Result<(), Error> {
        match self.unclaimed().find(|key| other.known.contains(&key.get_ref().as_ref())) {
            None => Ok(()),
            Some(key) => Err(self.error(format!("`{key}` belongs {place}"), Some(key.span()))),
        }
    }

    /// A setting added at the end of a file belongs to the last table. If that table takes any key,
    /// as `[headers]` does, nothing else would report the mistake.
    pub(super) fn refuse_settings_inside(&self, table: &str) -> Result<(), Error> {
        let inside = self.keys.get(table).and_then(|table| table.get_ref().as_table());
        match self.known.iter().find_map(|key| inside?.get_key_value(*key)) {
            None => Ok(()),
            Some((key, _)) => {
                let error = self.error(format!("`{key}` is inside [{table}]"), Some(key.span()));
                Err(error.help(move_up(key.get_ref())))
            }
        }
    }

    pub(super) fn error(&self, message: impl AsRef<str>, span: Option<Range<usize>>) -> Error {
        let error = Error::new(self.path, message.as_ref());
        match span {
            Some(span) if span != (0..0) => error.at(self.text, span),
            _ => error,
        }
    }

    fn bad_value(&self, error: &toml::de::Error) -> Error {
        // serde words these as "unknown field `a`, expected `b` or `c`".
        let mut quoted = error.message().split('`');
        let kind = match quoted.next() {
            Some("unknown field ") => "key",
            Some("unknown variant ") => "value",
            _ => {
                let help = type_help(error.message());
                return self.error(in_plain_words(error.message()), error.span()).help(help);
            }
        };
        let word = quoted.next().unwrap_or_default();
        let known: Vec<_> = quoted.skip(1).step_by(2).collect();
        let error = self.unknown(kind, word, &known, error.span());
        if self.known.contains(&word) {
            return error.help(move_up(word));
        }
        error
    }

    fn unknown(&self, kind: &str, word: &str, known: &[&str], span: Option<Range<usize>>) -> Error {
        let help = match closest(word, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                let sorted = Vec::from_iter(BTreeSet::from_iter(known.iter().copied()));
                format!("the {kind}s here are {}", sorted.join(", "))
            }
        };
        self.error(format!("unknown {kind} `{}`", word.escape_debug()), span).help(help)
    }
}

/// Turns TOML's own dates into strings, so that a date means the same with or without quotes.
fn quote_dates<'a>(value: &mut Spanned<DeValue<'a>>, text: &'a str) {
    let written = text.get(value.span()).unwrap_or_default();
    // The parser bounds the depth of nesting.
    match value.get_mut() {
        date @ DeValue::Datetime(_) => *date = DeValue::String(written.into()),
        DeValue::Array(items) => items.iter_mut().for_each(|item| quote_dates(item, text)),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, item)| quote_dates(item, text)),
        _ => {}
    }
}
