//! `{today}`, `{today-7}` and `{today+365}` in a site's `url` or `body`.
//!
//! They are filled in as the request leaves, so that the page stays the same page to its crawl.

use std::{borrow::Cow, sync::LazyLock};

use jiff::{Span, civil::Date};
use regex::{Captures, Regex};

/// In a URL's path, the braces are percent-encoded.
static PLACEHOLDER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?:\{|%7B)today([+-][0-9]{1,4})?(?:\}|%7D)").ok());

pub(super) fn filled(text: &str, today: impl Fn() -> Date) -> Cow<'_, str> {
    let Some(placeholder) = text.contains("today").then(|| PLACEHOLDER.as_ref()).flatten() else {
        return text.into();
    };
    placeholder.replace_all(text, |found: &Captures| {
        let days = found.get(1).and_then(|days| days.as_str().parse::<i16>().ok());
        today().saturating_add(Span::new().days(days.unwrap_or(0))).to_string()
    })
}
