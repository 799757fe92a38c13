//! What is posted to a site: JSON or a form, with tokens from a page and parameters for paging.

use std::sync::LazyLock;

use lol_html::{HtmlRewriter, Settings, element};
use regex::Regex;
use reqwest::{
    Method,
    header::{CONTENT_TYPE, HeaderValue},
};
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::{Error, transport::Call};

/// `{nonce@/events}`: a name, and the path of a page on the same host.
static TOKEN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"\{([\w.-]+)@(/(?:[^/\\\s"{}][^\s"{}]*)?)\}"#).ok());

fn is_json(body: &str) -> bool {
    body.trim_start().starts_with(['{', '['])
}

/// A `Content-Type` among the site's headers stands.
pub(super) fn post(call: &mut Call<'_>, body: &str) {
    let media_type =
        if is_json(body) { "application/json" } else { "application/x-www-form-urlencoded" };
    call.headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(media_type));
    (call.method, call.body) = (Method::POST, Some(body.into()));
}

/// Each token's placeholder, name and page.
fn tokens(body: &str) -> impl Iterator<Item = (&str, [&str; 2])> {
    TOKEN.iter().flat_map(|token| token.captures_iter(body)).map(|found| found.extract())
}

pub(super) fn token_pages(body: &str) -> Vec<String> {
    let mut paths: Vec<_> = tokens(body).map(|(_, [_, path])| path.to_owned()).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Fills in the tokens of the page at `path`.
pub(super) fn with_tokens(body: &str, path: &str, page: &[u8]) -> Result<String, Error> {
    let (page, mut filled) = (String::from_utf8_lossy(page), body.to_owned());
    for (placeholder, [name, _]) in tokens(body).filter(|(_, [_, own])| *own == path) {
        let token = in_markup(name, &page).or_else(|| in_script(name, &page));
        let token = token.ok_or_else(|| Error::other(format!("it gives no value for {name:?}")))?;
        filled = match is_json(body) {
            true => filled.replace(placeholder, &token),
            false => filled.replace(
                placeholder,
                &form_urlencoded::byte_serialize(token.as_bytes()).collect::<String>(),
            ),
        };
    }
    Ok(filled)
}

/// The value of the `<input>` or `<meta>` of that name.
fn in_markup(name: &str, page: &str) -> Option<String> {
    let mut value = None;
    let handler = element!("input, meta", |field| {
        if ["name", "id"].iter().any(|key| field.get_attribute(key).is_some_and(|it| it == name)) {
            value =
                value.take().or(field.get_attribute("value")).or(field.get_attribute("content"));
        }
        Ok(())
    });
    let settings = Settings::new().with_strict(false).append_element_content_handler(handler);
    HtmlRewriter::new(settings, |_: &[u8]| {}).write(page.as_bytes()).ok()?;
    value.map(|value| htmlize::unescape_attribute(value).into_owned())
}

/// The quoted text that a script gives that name.
fn in_script(name: &str, page: &str) -> Option<String> {
    let given = r#"["']?\s*[:=]\s*["']([^"'\s]+)["']"#;
    let expression = Regex::new(&format!(r"(?-u:\b){}{given}", regex::escape(name))).ok()?;
    Some(expression.captures(page)?[1].replace('\\', ""))
}

/// The body and the address to post it to. A parameter of the address that the body also has is
/// sent in the body instead, which is how each page of a posted request has an address of its own.
pub(super) fn with_parameters(body: &str, url: &Url) -> (String, Url) {
    let (mut body, mut kept, mut target) = (body.to_owned(), Vec::new(), url.clone());
    for pair in url.query().into_iter().flat_map(|query| query.split('&')) {
        match with_parameter(&body, pair) {
            Some(changed) => body = changed,
            None => kept.push(pair),
        }
    }
    target.set_query(Some(kept.join("&")).filter(|query| !query.is_empty()).as_deref());
    (body, target)
}

/// None if the body has nothing of the name that `pair` has.
fn with_parameter(body: &str, pair: &str) -> Option<String> {
    let (name, value) = form_urlencoded::parse(pair.as_bytes()).next()?;
    if !is_json(body) {
        let mut pairs: Vec<_> = body.split('&').collect();
        let is_named = |own: &str| form_urlencoded::parse(own.as_bytes()).any(|own| own.0 == name);
        *pairs.iter_mut().find(|own| is_named(own))? = pair;
        return Some(pairs.join("&"));
    }
    let mut json: Value = serde_json::from_str(body).ok()?;
    let old = member(&mut json, &name)?;
    let number = value.parse::<i64>().ok().filter(|_| old.is_number());
    *old = number.map_or_else(|| value.into(), Value::from);
    Some(json.to_string())
}

/// The plain value under this key, at any depth.
fn member<'a>(json: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    json.as_object_mut()?.iter_mut().find_map(|(key, value)| match value.is_object() {
        true => member(value, name),
        false => (key == name).then_some(value),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_found_however_the_page_writes_it() {
        for page in [
            "<input name='key' value='a+b'>",
            "<input value=a+b type=hidden name=key>",
            "<meta content='a&#43;b' name=key>",
            r#"<script>var settings = {"key": "a+b"}</script>"#,
        ] {
            let filled = |body| with_tokens(body, "/", page.as_bytes()).ok();
            assert_eq!(filled("k={key@/}").as_deref(), Some("k=a%2Bb"), "{page}");
            assert_eq!(filled(r#"{"k":"{key@/}"}"#).as_deref(), Some(r#"{"k":"a+b"}"#), "{page}");
        }
    }
}
