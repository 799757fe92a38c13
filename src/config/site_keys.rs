//! The keys of a site's file, which `[defaults]` may give too.

use std::{num::NonZeroUsize, path::PathBuf};

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Error, Schedule, document::Document, example::Examples};
use crate::{extract, fetch};

/// The keys of a site file that belong to no other module.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Basics {
    /// The page or feed that lists the events: an http, https or webcal URL, or a path relative to
    /// this file. It may be a list, and may hold {year}, {month} and {page}.
    pub url: Option<Urls>,
    /// What readers of the agenda see the site called. By default, its file's name.
    pub display_name: Option<String>,
    /// The zone of the site's times and of its cron schedule, such as "Asia/Tokyo". By default,
    /// this machine's.
    #[serde(default, deserialize_with = "super::zone::deserialize")]
    #[schemars(with = "Option<String>")]
    pub timezone: Option<TimeZone>,
    /// An interval from "1s" up, or five-field cron in the site's zone. By default, "6h".
    #[schemars(with = "Option<String>")]
    pub schedule: Option<Schedule>,
    /// Where sites disagree about an event, the one with the higher priority is believed. By
    /// default, 0.
    pub priority: Option<i32>,
    /// The most listing and detail pages that one crawl reads; 1 follows no link. By default, 20.
    pub max_pages: Option<NonZeroUsize>,
    /// A file that holds the site's `rules`, relative to this file.
    #[serde(rename = "rules_file")]
    _rules_file: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`url` is an address in quotes, or a list of them")]
pub(super) enum Urls {
    One(String),
    Many(Vec<String>),
}

/// All that a site's file can say, divided among the modules that own the keys.
pub(super) struct SiteKeys {
    pub basics: Basics,
    pub fetch: fetch::Options,
    pub extract: extract::Options,
}

impl SiteKeys {
    pub(super) fn take(document: &mut Document<'_>) -> Result<Self, Error> {
        let mut keys =
            Self { basics: document.take()?, fetch: document.take()?, extract: document.take()? };
        keys.extract.set_page(document.take()?);
        document.take::<Examples>()?;
        if let (Some(_), Some(span)) = (document.span_of("rules"), document.span_of("select")) {
            return Err(document.error("give `rules` or [select], not both", Some(span)));
        }
        document.refuse_settings_inside("headers")?;
        Ok(keys)
    }
}
