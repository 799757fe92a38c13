//! A source's values as plain text.

use crate::page;

/// One line, with character references decoded. None if nothing is left.
pub fn line(text: &str) -> Option<String> {
    let words = |text: &str| {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let line = match without_markup(text) {
        Some(plain) => words(&plain),
        None => words(&htmlize::unescape_attribute(text)),
    };
    Some(line).filter(|line| !line.is_empty())
}

/// One line, with a comma where each of several ended.
pub fn address(text: &str) -> Option<String> {
    let text = paragraphs(text)?;
    let lines: Vec<_> = text.lines().filter_map(|own| line(own.trim_end_matches(','))).collect();
    Some(lines.join(", ")).filter(|line| !line.is_empty())
}

pub fn paragraphs(text: &str) -> Option<String> {
    let plain = without_markup(text).unwrap_or_else(|| htmlize::unescape_attribute(text).into());
    Some(plain.trim().replace("\r\n", "\n")).filter(|text| !text.is_empty())
}

/// None for a text that is not HTML, such as "Ages <5".
fn without_markup(text: &str) -> Option<String> {
    let is_markup = ["</", "<br", "<BR", "<p>", "<img "].iter().any(|tag| text.contains(tag));
    let page =
        is_markup.then(|| page::read(text.as_bytes(), Some("utf-8"), &page::Options::default()))?;
    Some(page.ok()?.hedge.text().to_owned())
}

pub fn is_link(text: &str) -> bool {
    ["http://", "https://", "/", "www."].iter().any(|start| text.starts_with(start))
        && !text.contains('\n')
}

/// A key that a program made up, such as a UUID, `room_12_b` or `projects/town/events/7`.
pub fn is_code(text: &str) -> bool {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:=".contains(&byte));
    let is_path = text.is_ascii() && !text.contains(' ') && text.matches('/').nth(3).is_some();
    let has_digit = || text.contains(|c: char| c.is_ascii_digit());
    is_path || is_plain && (text.contains('_') || text.len() >= 12 && has_digit())
}
