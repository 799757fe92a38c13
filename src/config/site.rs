//! One site's file.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use jiff::tz::TimeZone;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Address, Error, Schedule, Settings,
    document::{Document, read_text},
    rules::parse_rules,
    site_keys::{SiteKeys, Urls},
    site_name,
};
use crate::{extract, fetch};

const DEFAULT_MAX_PAGES: usize = 20;

/// A site, with the defaults of `hedgerow.toml` filled in.
#[derive(Clone, Debug)]
pub struct Site {
    pub name: String,
    pub display_name: Option<String>,
    /// Never empty.
    pub urls: Vec<Address>,
    pub zone: TimeZone,
    pub schedule: Schedule,
    pub priority: i32,
    pub max_pages: usize,
    pub fetch: fetch::Options,
    pub extract: extract::Options,
    /// Changes with the file, its rules file, the defaults and the zone.
    pub fingerprint: u64,
}

impl Site {
    pub fn load(path: &Path, settings: &Settings) -> Result<Self, Error> {
        SiteFile::read(path)?.parse(path, settings)
    }

    /// The site that a file holding only this URL, or this path, would give.
    pub fn for_url(url: &str, settings: &Settings) -> Result<Self, Error> {
        Self::parse(Path::new("page"), &format!("url = {}", toml::Value::from(url)), settings)
    }

    /// The site that `text` would give if it were saved at `path`.
    pub fn parse(path: &Path, text: &str, settings: &Settings) -> Result<Self, Error> {
        SiteFile::with_text(path, text)?.parse(path, settings)
    }

    /// The first address.
    pub fn url(&self) -> &Url {
        self.urls[0].url()
    }
}

/// A site's text as it was on disk. It is a small part of a [`Site`]'s size, so the daemon keeps
/// this and parses it again for each crawl.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SiteFile {
    text: Box<str>,
    rules: Option<Box<(PathBuf, String)>>,
}

impl SiteFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::with_text(path, &read_text(path)?)
    }

    fn with_text(path: &Path, text: &str) -> Result<Self, Error> {
        let mut rules = None;
        if text.contains("rules_file") {
            let document = Document::parse(path, text)?;
            if let Some(name) = document.text_of("rules_file") {
                let file = folder_of(path).join(name);
                let text = read_text(&file).map_err(|error| {
                    document.error(error.to_string(), document.span_of("rules_file"))
                })?;
                rules = Some(Box::new((file, text)));
            }
        }
        Ok(Self { text: text.into(), rules })
    }

    /// The file that `rules_file` names.
    pub fn rules_path(&self) -> Option<&Path> {
        self.rules.as_ref().map(|rules| rules.0.as_path())
    }

    /// TOML's own error would point at `rules` as a whole. This one points at the mistake in them.
    fn mistake_in_rules(&self, path: &Path, document: &Document<'_>) -> Option<Error> {
        if let Some((path, text)) = self.rules.as_deref() {
            return parse_rules(text, path, text, 0).err();
        }
        let span = document.span_of("rules")?;
        let written = self.text.get(span.clone())?;
        // Where escapes have changed the rules, their offsets are not the file's.
        let start = span.start + written.find(document.text_of("rules")?)?;
        parse_rules(document.text_of("rules")?, path, &self.text, start).err()
    }

    pub fn parse(&self, path: &Path, settings: &Settings) -> Result<Site, Error> {
        let mut document = Document::parse(path, &self.text)?;
        let url_span = document.span_of("url");
        let rules = self.rules.as_ref().map_or("", |rules| &rules.1);
        if let (Some(span), Some(_)) = (document.span_of("rules_file"), &self.rules) {
            if document.span_of("rules").is_some() {
                return Err(document.error("give `rules` or `rules_file`, not both", Some(span)));
            }
            document.set("rules", rules, span);
        }
        document.fill_from(Document::parse(path, &settings.defaults)?);
        let SiteKeys { basics, mut fetch, mut extract } = SiteKeys::take(&mut document)
            .map_err(|error| self.mistake_in_rules(path, &document).unwrap_or(error))?;
        document.finish().map_err(|error| match site_name(path).as_str() {
            "hedgerow" => error.help("hedgerow.toml goes beside this folder, not in it".to_owned()),
            _ => error,
        })?;

        let urls = match basics.url {
            Some(Urls::One(url)) => vec![url],
            Some(Urls::Many(urls)) if !urls.is_empty() => urls,
            // A site of [[recurring]] events alone has no source, so its own file stands in for one.
            None if extract.recurring.as_ref().is_some_and(|stated| !stated.is_empty()) => {
                extract.has_no_source = true;
                vec![format!("./{}", path.file_name().unwrap_or_default().to_string_lossy())]
            }
            _ => {
                let help = "add a line such as url = \"https://example.org/events\"".to_owned();
                return Err(document.error("the site has no `url`", url_span).help(help));
            }
        };
        let urls = urls.iter().map(|url| Address::parse(url, folder_of(path)));
        let urls = urls.collect::<Result<_, _>>().map_err(|why| document.error(why, url_span))?;
        let zone = basics.timezone.unwrap_or_else(|| settings.default_zone().clone());
        fetch.zone = zone.clone();
        let sources = [&*self.text, rules, &settings.defaults, zone.iana_name().unwrap_or("")];
        Ok(Site {
            name: site_name(path),
            display_name: basics.display_name.filter(|name| !name.trim().is_empty()),
            urls,
            fingerprint: xxh3_64(sources.join("\0").as_bytes()),
            zone,
            schedule: basics.schedule.unwrap_or_default(),
            priority: basics.priority.unwrap_or(0),
            max_pages: basics.max_pages.map_or(DEFAULT_MAX_PAGES, NonZeroUsize::get),
            fetch,
            extract,
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
