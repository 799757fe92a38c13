//! The cookies of one chain of redirects, by a browser's rules (RFC 6265).

use cookie_store::{CookieStore, RawCookie};
use reqwest::header::{COOKIE, HeaderMap, HeaderValue, SET_COOKIE};
use url::Url;

#[derive(Default)]
pub(super) struct Cookies(CookieStore);

impl Cookies {
    pub(super) fn keep(&mut self, url: &Url, headers: &HeaderMap) {
        let texts = headers.get_all(SET_COOKIE).iter().filter_map(|value| value.to_str().ok());
        let cookies = texts.filter_map(|text| RawCookie::parse(text.to_owned()).ok());
        self.0.store_response_cookies(cookies, url);
    }

    /// Adds them to a request. A `Cookie` header that the operator wrote stands.
    pub(super) fn send(&self, url: &Url, headers: &mut HeaderMap) {
        let pairs: Vec<_> =
            self.0.get_request_values(url).map(|(name, value)| format!("{name}={value}")).collect();
        if !pairs.is_empty()
            && let Ok(value) = HeaderValue::from_str(&pairs.join("; "))
        {
            headers.entry(COOKIE).or_insert(value);
        }
    }

    /// Adds them to the page's own headers, for the browser, which sees none of the redirects.
    pub(super) fn hand_over(&self, url: &Url, headers: &mut HeaderMap) {
        let earlier = self.0.matches(url).into_iter().filter_map(|cookie| {
            let mut raw = RawCookie::from(cookie.clone());
            raw.set_path(String::from(&cookie.path));
            HeaderValue::from_str(&raw.to_string()).ok()
        });
        // The page's own come last, and so replace any of the same name.
        let all: Vec<_> = earlier.chain(headers.get_all(SET_COOKIE).iter().cloned()).collect();
        headers.remove(SET_COOKIE);
        for cookie in all {
            headers.append(SET_COOKIE, cookie);
        }
    }
}
