//! Small parts of sentences.

use askama::Template;

use crate::{edit::EventField, when::Moment};

/// A message that was written for a terminal, with its `backticks` shown as code.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for part in text.split('`') %}{% if loop.index % 2 == 0 %}<code>{{ part }}</code>\
        {% else %}{{ part }}{% endif %}{% endfor %}"
)]
pub struct Prose<'a> {
    text: &'a str,
}

impl askama::filters::HtmlSafe for Prose<'_> {}

pub fn prose(text: &str) -> Prose<'_> {
    Prose { text }
}

/// Such as "Sat 17 Jul 2027 19:00".
pub fn when(moment: &Moment) -> String {
    match moment {
        Moment::Day(day) => day.strftime("%a %-d %b %Y").to_string(),
        Moment::At(local, _) => local.strftime("%a %-d %b %Y %R").to_string(),
    }
}

/// Such as "1 event" or "3 events".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What a sentence calls a column of `events`.
pub(super) fn noun(column: &str) -> &str {
    EventField::named(column).map_or(column, |field| field.noun())
}
