//! What a site's file says about reading it.

use jiff::{Span, ToSpan, ZonedDateTime, civil::Date};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::listing::Example;

/// How a site's pages are read.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ExtractOptions")]
pub struct Options {
    /// The language of the site's dates, such as "ja" or "en-GB". By default, the page's own.
    pub language: Option<String>,
    /// Events that are, or once were, on the page. One is enough to correct a wrong guess.
    #[serde(rename = "example")]
    pub examples: Vec<Example>,
    /// How far ahead months are followed and repeating events are listed, such as "90d" or "2y".
    /// By default, "1y".
    #[schemars(with = "String")]
    pub horizon: Horizon,
    /// Other hosts whose next pages, frames and detail pages may be read, with their subdomains.
    pub allow_hosts: Vec<String>,
}

impl Options {
    /// Whether a link on a page may be followed.
    pub fn may_follow(&self, page: &Url, link: &Url) -> bool {
        let Some(host) = link.host_str().filter(|_| matches!(link.scheme(), "http" | "https"))
        else {
            return false;
        };
        let is_own = |own: &str| own.trim_start_matches("www.") == host.trim_start_matches("www.");
        let covers = |allowed: &String| {
            let outer = host.strip_suffix(&allowed.to_ascii_lowercase());
            outer.is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
        };
        page.host_str().is_some_and(is_own) || self.allow_hosts.iter().any(covers)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Horizon(Span);

impl Horizon {
    /// The last day within it.
    pub fn last_day(self, now: &ZonedDateTime) -> Date {
        now.date().saturating_add(self.0)
    }
}

impl Default for Horizon {
    fn default() -> Self {
        Self(1.year())
    }
}

impl TryFrom<String> for Horizon {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let years_0_to_10 = Date::constant(2000, 1, 2)..=Date::constant(2010, 1, 1);
        let span = text.trim().parse::<Span>().ok();
        span.filter(|span| {
            years_0_to_10.contains(&Date::constant(2000, 1, 1).saturating_add(*span))
        })
        .map(Self)
        .ok_or("give a horizon from a day to ten years, such as \"90d\", \"6mo\" or \"1y\"")
    }
}
