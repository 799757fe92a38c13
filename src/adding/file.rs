//! A new site's file.

use std::{fs, io::Write, os::unix::fs::PermissionsExt, path::Path};

use anyhow::Context;
use jiff::tz::TimeZone;
use toml::{Table, Value};
use url::Url;

use super::locale;
use crate::{
    config::{self, Settings, Site},
    extract::Reading,
    listing::Example,
};

/// Begins the comment by which `add --from` knows that a home page has been dealt with.
pub const FOUND_FROM: &str = "# Found from ";

#[derive(Clone, Default)]
pub struct NewSite {
    pub url: String,
    /// The address that was given, if it only led to `url`.
    pub found_from: Option<String>,
    /// Why its first crawl will be held, if it will.
    pub unsure: Option<String>,
    pub display_name: Option<String>,
    pub timezone: Option<TimeZone>,
    pub language: Option<String>,
    pub encoding: Option<String>,
    pub render: bool,
    pub body: Option<String>,
    pub ignore_robots: bool,
    pub allow_hosts: Vec<String>,
    pub tags: Vec<String>,
    pub examples: Vec<Example>,
}

impl NewSite {
    /// Begins the comment by which `add --from` knows that a site has yet to be checked.
    pub const UNSURE: &str = "# Unsure when added (delete this line once you have checked): ";

    /// Fills in the language and the zone from a first reading, and says what it assumed.
    pub fn assume_locale(&mut self, reading: &Reading, url: &Url, site: &Site) -> Vec<String> {
        let mut assumed = Vec::new();
        // A page's "en" must not undo a default of "en-GB", which settles the order of its dates.
        let adds_something = |guess: &locale::Guess<String>| {
            let default = site.extract.language.as_deref().unwrap_or_default().to_lowercase();
            self.language.is_none() && !default.starts_with(&guess.value.to_lowercase())
        };
        if let Some(guess) = locale::language(reading).filter(adds_something) {
            assumed.push(format!(
                "Assumed the language {}, from {} (--language sets it).",
                guess.value, guess.reason
            ));
            self.language = Some(guess.value);
        }
        if self.timezone.is_none() {
            let language = self.language.as_ref().or(site.extract.language.as_ref());
            let (zone, reason) = match locale::zone(reading, url, language.map(String::as_str)) {
                Some(guess) => (guess.value, format!("from {}", guess.reason)),
                None => (site.zone.clone(), "the default here, as the page shows none".into()),
            };
            let name = zone.iana_name().unwrap_or("of this machine");
            assumed.push(format!("Assumed the time zone {name}, {reason} (--timezone sets it)."));
            self.timezone = Some(zone);
        }
        assumed
    }

    pub fn text(&self) -> String {
        let zone = self.timezone.as_ref().and_then(TimeZone::iana_name);
        let list = |texts: &[String]| (!texts.is_empty()).then(|| Value::from(texts.to_vec()));
        let keys = [
            ("url", Some(Value::from(self.url.as_str()))),
            ("display_name", self.display_name.as_deref().map(Value::from)),
            ("timezone", zone.map(Value::from)),
            ("language", self.language.as_deref().map(Value::from)),
            ("encoding", self.encoding.as_deref().map(Value::from)),
            ("body", self.body.as_deref().map(Value::from)),
            ("ignore_robots", self.ignore_robots.then_some(true.into())),
            ("render", self.render.then_some(true.into())),
            ("allow_hosts", list(&self.allow_hosts)),
        ];
        let comment = [(FOUND_FROM, &self.found_from), (Self::UNSURE, &self.unsure)]
            .into_iter()
            .filter_map(|(opening, text)| {
                Some(format!("{opening}{}\n", text.as_ref()?.replace(char::is_control, "")))
            });
        let lines =
            keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
        let tags = list(&self.tags).map(|tags| format!("\n[fixed]\ntags = {tags}\n"));
        let examples = self.examples.iter().filter_map(|example| Table::try_from(example).ok());
        let examples = examples.map(|example| format!("\n[[example]]\n{example}"));
        comment.chain(lines).chain(tags).chain(examples).collect()
    }

    pub fn site(&self, settings: &Settings) -> Result<Site, config::Error> {
        Site::parse(Path::new("the new site"), &self.text(), settings)
    }

    pub fn create(&self, path: &Path) -> anyhow::Result<()> {
        create_file(path, &self.text())
    }
}

/// The whole file appears at once, so a running daemon never reads half of it.
pub fn create_file(path: &Path, text: &str) -> anyhow::Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o644))
            .tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist_noclobber(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
