//! `hedgerow.toml`: the daemon's settings, and defaults for every site.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Error, Export, Listen, Notify, Web,
    document::{Document, read_text},
    site_keys::SiteKeys,
};
use crate::{fetch, merge};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub daemon: DaemonSettings,
    pub fetch: fetch::FetchSettings,
    pub merge: merge::Options,
    pub web: Web,
    /// The `[defaults]` table, as the text of a site file.
    pub(super) defaults: String,
    default_zone: OnceLock<TimeZone>,
    text: String,
}

/// The keys of `hedgerow.toml` that belong to no other module.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DaemonSettings {
    /// Where the daemon serves its web pages. By default, "127.0.0.1:8750".
    #[schemars(with = "Option<super::listen::WrittenListen>")]
    pub listen: Option<Listen>,
    /// The loopback port of the operator's pages. By default, any free one.
    pub operator_port: Option<u16>,
    /// The most sites that the daemon crawls at one time. Most of them are waiting for a host.
    pub concurrency: NonZeroUsize,
    /// An address, or a "${VARIABLE}" that holds one, which is sent JSON when a site is re-learned,
    /// held, failing or quiet, and when it recovers.
    #[schemars(with = "Option<String>")]
    pub webhook: Option<super::Webhook>,
    /// Files of events that the daemon keeps up to date.
    pub export: Vec<Export>,
    /// Webhooks that are told of new and changed events.
    pub notify: Vec<Notify>,
}

impl Default for DaemonSettings {
    fn default() -> Self {
        Self {
            listen: None,
            operator_port: None,
            webhook: None,
            export: Vec::new(),
            notify: Vec::new(),
            concurrency: const { NonZeroUsize::new(512).unwrap() },
        }
    }
}

impl Settings {
    /// Where the settings are unless the operator says otherwise: beside the folder of sites.
    pub fn path_beside(sites: &Path) -> PathBuf {
        match sites.file_name() {
            Some(_) => sites.with_file_name("hedgerow.toml"),
            None => sites.join("../hedgerow.toml"),
        }
    }

    /// The file is optional: without it, every setting has its default.
    pub fn load(path: &Path) -> Result<Self, Error> {
        match path.try_exists() {
            Ok(false) => Ok(Self::default()),
            _ => Self::parse(path, &read_text(path)?),
        }
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let mut document = Document::parse(path, text)?;
        let mut defaults = document.section("defaults")?;
        let mut merge = document.section("merge")?;
        let mut web = document.section("web")?;
        let mut settings = Self {
            daemon: document.take()?,
            fetch: document.take()?,
            merge: merge::Options {
                tags: document.take::<merge::Tagging>()?.tags,
                ..merge.take()?
            },
            web: web.take()?,
            defaults: defaults.to_toml()?,
            default_zone: OnceLock::new(),
            text: text.to_owned(),
        };
        for key in ["url", "display_name", "rules_file", "body"] {
            if let Some(span) = defaults.span_of(key) {
                return Err(defaults.error(format!("`{key}` belongs in a site's file"), Some(span)));
            }
        }
        let keys = SiteKeys::take(&mut defaults)?;
        if let Some(name) = keys.fetch.headers.first_secret() {
            let message = format!("the header `{name}` is a secret, and would go to every site");
            let help = "put it in the file of the site that it is for".to_owned();
            return Err(defaults.error(message, defaults.span_of("headers")).help(help));
        }
        if let Some(zone) = keys.basics.timezone {
            settings.default_zone = zone.into();
        }
        document.refuse_keys_of(&defaults, "under a [defaults] line")?;
        defaults.refuse_keys_of(&document, "above the first [table] line")?;
        [document, defaults, merge, web].iter().try_for_each(Document::finish)?;
        Ok(settings)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.text == other.text
    }

    pub fn has_defaults_of(&self, other: &Self) -> bool {
        self.defaults == other.defaults
    }

    /// The zone of a site that names none: that of `[defaults]`, or else this machine's.
    pub fn default_zone(&self) -> &TimeZone {
        self.default_zone.get_or_init(crate::zones::system)
    }
}
