//! Pages that forward their reader with `<meta http-equiv="refresh">` or a `Refresh` header.

use std::sync::LazyLock;

use lol_html::{HtmlRewriter, Settings, element};
use regex::Regex;
use reqwest::header::REFRESH;
use url::Url;

use super::{secrets::without_login, transport::RawResponse};
use crate::page;

/// A page that waits longer is meant to be read. Its refresh ends a session or turns a display.
const LONGEST_WAIT_SECONDS: u32 = 15;
/// A page that waits at all, and shows more characters than a notice of a move, is meant to be read too.
const LONGEST_NOTICE: usize = 500;
/// A page that only forwards says so near its top, and every other page pays for the search.
const SEARCHED_BYTES: usize = 16 << 10;

/// Where a page forwards to, unless that is the page itself.
pub(super) fn target(reply: &RawResponse, from: &Url) -> Option<Url> {
    let header = reply.headers.get(REFRESH).and_then(|value| value.to_str().ok());
    let instruction = header.map(String::from).or_else(|| in_markup(reply))?;
    let (wait, address) = wait_and_address(&instruction)?;
    if wait > LONGEST_WAIT_SECONDS || wait > 0 && shows_much(reply) {
        return None;
    }
    let url = without_login(from.join(address).ok()?);
    let is_elsewhere = url[..url::Position::AfterQuery] != from[..url::Position::AfterQuery];
    (is_elsewhere && matches!(url.scheme(), "http" | "https")).then_some(url)
}

fn shows_much(reply: &RawResponse) -> bool {
    page::read(&reply.body, reply.charset().as_deref(), &page::Options::default())
        .is_ok_and(|page| page.hedge.text().chars().nth(LONGEST_NOTICE).is_some())
}

/// The parser passes over a `<meta>` in a comment, a script or a `<noscript>`.
fn in_markup(reply: &RawResponse) -> Option<String> {
    static WORD: LazyLock<Option<regex::bytes::Regex>> =
        LazyLock::new(|| regex::bytes::Regex::new("(?i-u)refresh").ok());
    let top = &reply.body[..reply.body.len().min(SEARCHED_BYTES)];
    if !super::is_html(&reply.headers, top) || !WORD.as_ref()?.is_match(top) {
        return None;
    }
    let mut content = None;
    let handler = element!("meta[http-equiv=refresh i]", |meta| {
        content = content.take().or(meta.get_attribute("content"));
        Ok(())
    });
    let settings = Settings::new().with_strict(false).append_element_content_handler(handler);
    HtmlRewriter::new(settings, |_: &[u8]| {}).write(top).ok()?;
    content.map(|content| htmlize::unescape_attribute(content).into_owned())
}

/// Reads `0; url='/new'`, which HTML lets a page write with or without each mark.
fn wait_and_address(instruction: &str) -> Option<(u32, &str)> {
    static FORM: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let address = r#"(?:'([^']*)|"([^"]*)|(.*))"#;
        Regex::new(&format!(r"(?i)^\s*([0-9]+)[0-9.]*[\s;,]+(?:url\s*=\s*)?{address}")).ok()
    });
    let parts = FORM.as_ref()?.captures(instruction)?;
    let address = parts.iter().skip(2).flatten().next()?.as_str();
    Some((parts[1].parse().ok()?, address))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_found_however_it_is_set_off() {
        for text in ["0;url=/new", " 3.5 ; URL = '/new' x", "0, /new", "10 \"/new\""] {
            assert_eq!(wait_and_address(text).map(|it| it.1), Some("/new"), "{text}");
        }
        for text in ["5", "url=/new"] {
            assert_eq!(wait_and_address(text), None, "{text}");
        }
    }
}
