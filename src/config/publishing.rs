//! The `[web]` table, each `[[export]]` and each `[[notify]]`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use url::Url;

use crate::filter::Filter;

/// The web pages, and the name and language of the exports.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    /// The name of the agenda, the calendar and the feed. By default, "What’s on".
    #[serde(deserialize_with = "unless_blank")]
    pub title: Option<String>,
    /// "en", "en-US" or "ja". By default, each reader's browser chooses.
    pub language: Option<Language>,
    /// "12h" or "24h". By default, what is usual in the reader's language.
    pub clock: Option<ClockStyle>,
    /// The agenda's public address, for the link that subscribes to it. By default, the host that
    /// the reader asked for.
    #[schemars(with = "Option<String>")]
    #[serde(deserialize_with = "folder_address")]
    pub url: Option<Url>,
    /// Whether `listen` serves the operator's pages to everyone, or nothing serves them. By default
    /// `operator_port` does, and a loopback `listen` gives this machine a summary.
    pub operator_pages: Option<bool>,
    /// Whether `listen` serves /metrics to everyone. They give the sites' names and counts alone.
    pub metrics: bool,
    /// An upcoming event is marked as stale once no site has confirmed it for so many days.
    pub stale_after_days: u16,
}

impl Default for Web {
    fn default() -> Self {
        Self {
            title: None,
            language: None,
            clock: None,
            url: None,
            operator_pages: None,
            metrics: false,
            stale_after_days: 8,
        }
    }
}

fn unless_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(String::deserialize(deserializer)?).filter(|text| !text.trim().is_empty()))
}

/// With a slash at its end, so that a page's name can be joined to it.
fn folder_address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let url = Url::parse(&format!("{}/", text.trim().trim_end_matches('/'))).ok();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
    url.map(Some)
        .ok_or_else(|| de::Error::custom("give an address such as \"https://example.org/events/\""))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    /// English with the 12-hour clock.
    #[serde(rename = "en-US")]
    EnUs,
    Ja,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum ClockStyle {
    #[serde(rename = "12h")]
    Twelve,
    #[serde(rename = "24h")]
    TwentyFour,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Notify {
    /// An address, or a "${VARIABLE}" that holds one, which is sent each new or changed event.
    #[schemars(with = "String")]
    pub webhook: super::Webhook,
    /// Which events, with the keys that `hedgerow events` has as options.
    #[serde(default)]
    pub filter: Filter,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Where to write, relative to this file. It ends in .ics, .csv, .json, .jsonl, .geojson, .atom,
    /// .md or .html.
    #[schemars(with = "String")]
    pub file: ExportFile,
    /// Which events, with the keys that `hedgerow events` has as options.
    #[serde(default)]
    pub filter: Filter,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct ExportFile {
    pub path: PathBuf,
    pub format: ExportFormat,
}

impl TryFrom<PathBuf> for ExportFile {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = clap::ValueEnum::from_str(&extension, true).map_err(
            |_| "an export's name ends in .ics, .csv, .json, .jsonl, .geojson, .atom, .md or .html",
        )?;
        Ok(Self { path, format })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ExportFormat {
    Jsonl,
    Json,
    Csv,
    Ics,
    Atom,
    Geojson,
    #[value(alias = "md")]
    Markdown,
    Html,
}

impl ExportFormat {
    /// Whether it is written for people, with the name and language of `[web]`.
    pub fn is_worded(self) -> bool {
        matches!(self, Self::Ics | Self::Atom | Self::Markdown | Self::Html)
    }
}
