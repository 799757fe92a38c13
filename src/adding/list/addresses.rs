//! Web addresses as they are typed and pasted.

use unicode_normalization::UnicodeNormalization;

/// Without the spaces, brackets and invisible marks that came with it.
pub(super) fn cleaned(text: &str) -> String {
    let text = text.replace(['\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'], "");
    let text = text.trim_matches(|c: char| c.is_whitespace() || "<>\"'“”‘’,;".contains(c));
    // Typed with a Japanese keyboard.
    if text.starts_with(|c| ('Ａ'..='ｚ').contains(&c)) {
        text.nfkc().collect()
    } else {
        text.to_owned()
    }
}

pub(super) fn has_scheme(text: &str) -> bool {
    let is_scheme = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
    cleaned(text).split_once("://").is_some_and(|(name, _)| is_scheme(name))
}

/// None unless it has a scheme or begins with a host, as `example.org/events` does.
pub(super) fn with_scheme(text: &str) -> Option<String> {
    let text = cleaned(text);
    if has_scheme(&text) {
        return Some(text);
    }
    let host = text.split(['/', '?', ':']).next()?;
    let (_, ending) = host.rsplit_once('.')?;
    let is_host = host.chars().all(|c| c.is_alphanumeric() || ".-".contains(c))
        && ending.len() >= 2
        && ending.chars().all(|c| c.is_ascii_alphabetic())
        && !text.contains(char::is_whitespace);
    is_host.then(|| format!("https://{text}"))
}
