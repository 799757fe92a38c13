//! What the operator can say about fetching.

use std::{collections::BTreeMap, fmt, num::NonZeroU8, time::Duration};

use jiff::{SignedDuration, tz::TimeZone};
use reqwest::header::{HeaderName, HeaderValue};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error as _};

use super::{guard::HostPattern, secrets::is_secret_name};

const MEGABYTE: usize = 1_000_000;

/// The keys of `hedgerow.toml` that concern fetching.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FetchSettings {
    /// An email address or URL at which a site's owner can reach you. It is sent in User-Agent.
    #[serde(deserialize_with = "contact")]
    pub contact: Option<String>,
    /// The browser for `render`: a program, or a DevTools address such as
    /// "http://127.0.0.1:9222". By default, Chromium or Chrome on PATH.
    pub browser: Option<String>,
    /// The most pages that are rendered at one time. By default, 2.
    pub max_browsers: Option<NonZeroU8>,
    /// Starts Chromium without its sandbox, for a container that cannot provide one.
    pub browser_without_sandbox: bool,
}

/// The keys of a site file that concern fetching.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The pause between requests to this host. By default, "1s".
    #[serde(deserialize_with = "duration")]
    #[schemars(with = "Option<String>", transform = without_default)]
    pub delay: Duration,
    /// How long one request may take, to its last byte. By default, "30s".
    #[serde(deserialize_with = "timeout")]
    #[schemars(with = "Option<String>", transform = without_default)]
    pub timeout: Duration,
    /// The largest page, in megabytes after decompression.
    pub max_megabytes: u16,
    /// How often a broken connection or a server's passing fault is tried again.
    pub retries: u8,
    /// Request headers, sent only to the origin of `url`. `${NAME}` is read from the environment.
    #[schemars(with = "BTreeMap<String, String>")]
    pub headers: Headers,
    /// How `url` is requested. By default, "POST" if there is a `body`, and otherwise "GET".
    pub method: Option<HttpMethod>,
    /// What is posted to `url`: JSON or a form. It may hold `${NAME}`, `{today+90}`, and
    /// `{nonce@/events}` for a token that a page of the site has.
    pub body: Option<String>,
    /// Other hosts that links may be followed to, such as "tickets.example.org" or
    /// "*.example.org".
    #[schemars(with = "Vec<String>")]
    pub allow_hosts: Vec<HostPattern>,
    /// Fetches `url` whatever robots.txt says, for a source that you own or have leave to read.
    /// Links are still subject to robots.txt.
    pub ignore_robots: bool,
    /// Runs the page's JavaScript in headless Chromium before reading it.
    pub render: bool,
    /// With `render`: a CSS selector that must match before the page is read.
    pub wait_for: Option<String>,
    /// With `render`: a further pause once the page has loaded, such as "2s".
    #[serde(deserialize_with = "duration")]
    #[schemars(with = "Option<String>", transform = without_default)]
    pub wait: Duration,
    /// With `render`: scrolls to the end of the page for as long as that adds to it.
    pub scroll: bool,
    /// With `render`: the CSS selector of a button to click for as long as that adds to the page.
    pub load_more: Option<String>,
    /// With `render`: the most times that the page is scrolled or `load_more` is clicked.
    pub max_loads: u16,
    /// The site's zone, which says what day `{today}` is.
    #[serde(skip)]
    pub zone: TimeZone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum HttpMethod {
    #[serde(alias = "get")]
    Get,
    #[serde(alias = "post")]
    Post,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            delay: Duration::from_secs(1),
            timeout: Duration::from_secs(30),
            max_megabytes: 32,
            retries: 2,
            headers: Headers::default(),
            method: None,
            body: None,
            allow_hosts: Vec::new(),
            ignore_robots: false,
            render: false,
            wait_for: None,
            wait: Duration::ZERO,
            scroll: false,
            load_more: None,
            max_loads: 20,
            zone: TimeZone::UTC,
        }
    }
}

impl Options {
    pub(super) fn is_post(&self) -> bool {
        self.method.map_or(self.body.is_some(), |method| method == HttpMethod::Post)
    }

    pub(super) fn max_bytes(&self) -> usize {
        usize::from(self.max_megabytes).saturating_mul(MEGABYTE)
    }
}

pub(super) fn too_large(max_bytes: usize) -> super::Error {
    let megabytes = max_bytes / MEGABYTE;
    super::Error::other(format!(
        "it is over {megabytes} MB; if that is right, raise `max_megabytes`"
    ))
}

/// Names, and values that may still hold `${NAME}`.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Headers(pub(super) Vec<(HeaderName, String)>);

impl Headers {
    /// The first one that holds a `${VARIABLE}` or is named like a secret.
    pub fn first_secret(&self) -> Option<&str> {
        let mut headers = self.0.iter().map(|(name, value)| (name.as_str(), value));
        Some(headers.find(|(name, value)| is_secret_name(name) || value.contains("${"))?.0)
    }
}

impl TryFrom<BTreeMap<String, String>> for Headers {
    type Error = String;

    fn try_from(table: BTreeMap<String, String>) -> Result<Self, String> {
        let header = |(name, value): (String, String)| match HeaderName::try_from(name.trim()) {
            Err(_) => Err(format!("{name:?} is not a header's name")),
            Ok(_) if HeaderValue::from_str(value.trim()).is_err() => {
                Err(format!("the header {name} holds a line break or a control character"))
            }
            Ok(name) => Ok((name, value)),
        };
        table.into_iter().map(header).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.0.iter().map(|(name, _secret)| name)).finish()
    }
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    let text = String::deserialize(deserializer)?;
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    match words.parse::<SignedDuration>().ok().and_then(|signed| Duration::try_from(signed).ok()) {
        Some(duration) if duration <= Duration::from_secs(3600) => Ok(duration),
        _ => Err(D::Error::custom(format!(
            "{text:?} is not a duration of up to an hour; write \"500ms\", \"2s\" or \"1m\""
        ))),
    }
}

fn timeout<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    match duration(deserializer)? {
        Duration::ZERO => Err(D::Error::custom("no request can finish within a timeout of zero")),
        timeout => Ok(timeout),
    }
}

fn contact<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(deserializer)?;
    match text.trim() {
        "" => Ok(None),
        text if text.chars().all(|c| matches!(c, ' '..='~')) => Ok(Some(text.to_owned())),
        _ => Err(D::Error::custom("`contact` is sent in a header, so write it in plain ASCII")),
    }
}

/// A `Duration` would be shown as seconds and nanoseconds, which is not how it is written.
fn without_default(schema: &mut schemars::Schema) {
    schema.remove("default");
}
