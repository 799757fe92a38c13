//! XML as templates and editors really write it.

use std::borrow::Cow;

use super::limits;

/// The parser lets one entity lead to this many others.
const MOST_NESTED_ENTITIES: usize = 256;

/// The name of the first element, past any declaration and comments.
pub(super) fn root_name(mut text: &str) -> Option<&str> {
    loop {
        text = text.split_once('<')?.1;
        if let Some(comment) = text.strip_prefix("!--") {
            text = comment.split_once("-->")?.1;
        } else if !text.starts_with(['?', '!']) {
            return text.split([' ', '>', '\n', '\r', '\t']).next();
        }
    }
}

pub(super) fn declared_encoding(head: &str) -> Option<&str> {
    let (declaration, _) = head.split_once("?>")?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

/// At most how many nodes and attributes there are, once the feed's own entities are filled in.
pub(super) fn parts(text: &str) -> usize {
    let values = text.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let (before, rest) = declaration.split_once(['"', '\''])?;
        let quote = declaration[before.len()..].chars().next()?;
        // One that is still open holds the next declaration, and may run to the end.
        Some(rest.split_once(quote).map_or(text, |(value, _)| value))
    });
    let (longest, is_nested) = values.fold((0, false), |(longest, is_nested), value| {
        (value.len().max(longest), is_nested || own_references(value) > 0)
    });
    let each = longest.div_ceil("<a/>".len()) * if is_nested { MOST_NESTED_ENTITIES } else { 1 };
    let filled_in = if each == 0 { 0 } else { own_references(text).saturating_mul(each) };
    limits::parts(text, b"<=").saturating_add(filled_in)
}

fn own_references(text: &str) -> usize {
    text.split('&').skip(1).filter(|piece| !starts_with_reference(piece)).count()
}

/// Mends what one pasted title would lose the whole feed by: a control character, a bare `&`, or
/// an entity that only HTML has. Those are left as text, for [`super::text`] to decode.
pub(super) fn mended(text: &str) -> Cow<'_, str> {
    // A feed with entities of its own was written with care.
    if text.contains("<!ENTITY") {
        return text.into();
    }
    let mut mended = String::with_capacity(text.len());
    for part in text.split_inclusive("]]>") {
        let (markup, data) = part.split_at(part.find("<![CDATA[").unwrap_or(part.len()));
        let mut pieces = markup.split('&');
        mended.extend(pieces.next());
        for piece in pieces {
            mended.extend([if starts_with_reference(piece) { "&" } else { "&amp;" }, piece]);
        }
        mended.push_str(data);
    }
    mended.replace(is_forbidden, " ").into()
}

fn is_forbidden(c: char) -> bool {
    c < ' ' && !matches!(c, '\t' | '\n' | '\r')
}

fn starts_with_reference(after_ampersand: &str) -> bool {
    let Some((name, _)) = after_ampersand.split_once(';') else { return false };
    let code = match (name.strip_prefix("#x"), name.strip_prefix('#')) {
        (Some(digits), _) => u32::from_str_radix(digits, 16).ok(),
        (_, Some(digits)) => digits.parse().ok(),
        _ => return matches!(name, "amp" | "lt" | "gt" | "quot" | "apos"),
    };
    code.and_then(char::from_u32).is_some_and(|c| !is_forbidden(c))
}
