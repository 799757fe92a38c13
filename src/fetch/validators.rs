//! ETag and Last-Modified, which let a server say that nothing has changed.

use std::time::Duration;

use reqwest::header::{
    CACHE_CONTROL, DATE, ETAG, HeaderMap, HeaderValue, IF_MODIFIED_SINCE, IF_NONE_MATCH,
    LAST_MODIFIED,
};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

/// A response's validators, as one text to store.
///
/// They name the URL that gave them: once a redirect leads somewhere new, the old page's date says
/// nothing about the new one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Validators(String);

impl Validators {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn of(url: &Url, headers: &HeaderMap) -> Option<Self> {
        // No browser revalidates such a page (RFC 9111, 5.2.2.5), so nobody notices if its
        // validators are those of the script that writes it, and never change.
        let directives =
            headers.get_all(CACHE_CONTROL).iter().filter_map(|value| value.to_str().ok());
        if directives
            .flat_map(|list| list.split(','))
            .any(|directive| directive.trim().eq_ignore_ascii_case("no-store"))
        {
            return None;
        }
        let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let time = |name| httpdate::parse_http_date(text(name)?).ok();
        // A page changed in the second it was sent may change again within it (RFC 9110, 8.8.2.2).
        // One dated later still would pass for unchanged until that time.
        let age = time(DATE).zip(time(LAST_MODIFIED)).map(|(sent, at)| sent.duration_since(at));
        let is_too_fresh = matches!(age, Some(Ok(Duration::ZERO) | Err(_)));
        let modified = text(LAST_MODIFIED).filter(|_| !is_too_fresh).unwrap_or_default();
        let etag = text(ETAG).unwrap_or_default();
        (!etag.is_empty() || !modified.is_empty())
            .then(|| Self(format!("{}\n{etag}\n{modified}", key(url))))
    }

    /// Makes a request for `url` conditional, and says whether it could.
    pub(super) fn apply(&self, url: &Url, headers: &mut HeaderMap) -> bool {
        let mut lines = self.0.split('\n');
        if lines.next() != Some(&key(url)) {
            return false;
        }
        for (name, text) in [IF_NONE_MATCH, IF_MODIFIED_SINCE].into_iter().zip(lines) {
            if let Some(value) = HeaderValue::from_str(text).ok().filter(|value| !value.is_empty())
            {
                headers.insert(name, value);
            }
        }
        true
    }
}

impl From<String> for Validators {
    fn from(stored: String) -> Self {
        Self(stored)
    }
}

fn key(url: &Url) -> String {
    format!("{:x}", xxh3_64(url.as_str().as_bytes()))
}
