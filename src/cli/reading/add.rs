//! `add`.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail};
use jiff::tz::TimeZone;
use toml::{Table, Value};
use url::Url;

use super::preview::{self, Preview, say};
use crate::{
    cli::{Globals, Usage, output::Format},
    config::{self, Address, Settings, Site},
    extract::{Reading, listing::Example, locale},
    fetch::{Origin, Response, redact},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Add {
    /// The page or feed that lists the events, or a file
    url: String,
    /// The site's name, and so its file's [default: from the URL]
    #[arg(long)]
    name: Option<String>,
    /// An event on the page, to correct a wrong guess: "2027-07-17T19:00 | Title | Place". The
    /// title and the place may be left out
    #[arg(long, value_name = "EVENT", value_parser = example)]
    example: Vec<Example>,
    /// The site's zone, such as Asia/Tokyo [default: from the page]
    #[arg(long, value_name = "ZONE", value_parser = config::zone_named)]
    timezone: Option<TimeZone>,
    /// The language of its dates, such as ja or en-GB [default: from the page]
    #[arg(long)]
    language: Option<String>,
    /// Its encoding, such as shift_jis, if it declares none or the wrong one
    #[arg(long)]
    encoding: Option<String>,
    /// Run the page's JavaScript in headless Chromium
    #[arg(long)]
    render: bool,
    /// Write the file even if the site lists no events today
    #[arg(long)]
    allow_empty: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Add {
    pub(super) fn run(mut self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let settings = globals.settings()?;
        let address = preview::address(&self.url)?;
        self.url = address.template().to_owned();
        let path = self.free_path(&address, &globals.sites, &settings)?;
        let mut site = self.site(&settings)?;
        let now = globals.now_in(&site.zone);
        let preview = Preview::new(&settings)?;
        let first_page = preview::first_page(&address, &site, &now)?;
        let mut response = preview.fetch(&first_page, &Origin::Operator, &site, &now)?;
        let read = |response: &Response, site: &Site| {
            preview::read(response, &response.url, site, &globals.now_in(&site.zone))
        };

        let outer = read(&response, &site)?;
        say(format!("{} is {}.", redact(&response.url), outer.kind));
        self.assume_locale(&outer, &response.url, &site);
        site = self.site(&settings)?;
        let mut reading = read(&response, &site)?;
        // The events may be in a frame, or begin next month.
        let (onward, elsewhere): (Vec<_>, Vec<_>) =
            outer.next_pages.iter().partition(|url| response.links.allows(url, &site.fetch));
        for url in onward.into_iter().take(site.max_pages.min(4) - 1) {
            if reading.records.is_empty()
                && reading.undated.is_empty()
                && let Ok(inner) = preview.fetch(url, &response.links, &site, &now)
                && let Ok(found) = read(&inner, &site)
                && !(found.records.is_empty() && found.undated.is_empty())
            {
                say(format!("The events are on {}, which each crawl will follow.", redact(url)));
                (response, reading) = (inner, found);
            }
        }

        preview.follow_undated(&mut reading, &response.links, &site, &globals.now_in(&site.zone));
        preview::warn(&reading);
        if reading.records.is_empty() {
            let remedy =
                preview::remedy(&reading, &site, "--render (`render = true`)", "--example");
            say(format!("No events were found. {remedy}"));
            for url in elsewhere {
                say(format!("It leads on to another host; try: hedgerow add {}", quoted(url)));
            }
        } else {
            preview::print(&reading.records, self.format)?;
        }
        for feed in &outer.feeds {
            say(format!(
                "The page offers a feed, which a redesign cannot break: hedgerow add {}",
                quoted(feed)
            ));
        }
        if reading.records.is_empty() && !self.allow_empty {
            say("Nothing was written. To add the site all the same, give --allow-empty.");
            return Ok(ExitCode::FAILURE);
        }
        create(&path, &self.text()).with_context(|| format!("cannot write {}", path.display()))?;
        let name = config::site_name(&path);
        let count = reading.records.len();
        let plural = if count == 1 { "" } else { "s" };
        say(format!(
            "Found {count} event{plural} and wrote {}. Next: hedgerow crawl {name}",
            path.display()
        ));
        Ok(ExitCode::SUCCESS)
    }

    fn assume_locale(&mut self, reading: &Reading, url: &Url, site: &Site) {
        // A page's "en" must not undo a default of "en-GB", which settles the order of its dates.
        let adds_something = |guess: &locale::Guess<String>| {
            let default = site.extract.language.as_deref().unwrap_or_default().to_lowercase();
            self.language.is_none() && !default.starts_with(&guess.value.to_lowercase())
        };
        if let Some(guess) = locale::language(reading).filter(adds_something) {
            say(format!(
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
            say(format!("Assumed the time zone {name}, {reason} (--timezone sets it)."));
            self.timezone = Some(zone);
        }
    }

    fn text(&self) -> String {
        let zone = self.timezone.as_ref().and_then(TimeZone::iana_name);
        let keys = [
            ("url", Some(Value::from(self.url.as_str()))),
            ("timezone", zone.map(Value::from)),
            ("language", self.language.as_deref().map(Value::from)),
            ("encoding", self.encoding.as_deref().map(Value::from)),
            ("render", self.render.then_some(true.into())),
        ];
        let lines =
            keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
        let examples = self.example.iter().filter_map(|example| Table::try_from(example).ok());
        lines.chain(examples.map(|example| format!("\n[[example]]\n{example}"))).collect()
    }

    fn site(&self, settings: &Settings) -> Result<Site, config::Error> {
        Site::parse(Path::new("the new site"), &self.text(), settings)
    }

    /// A file that is not there yet. A name that was not given is lengthened until it is free:
    /// by the end of the address's path, and then by a number.
    fn free_path(
        &self,
        address: &Address,
        folder: &Path,
        settings: &Settings,
    ) -> anyhow::Result<PathBuf> {
        let is_plain = |name: &str| {
            name.starts_with(char::is_alphanumeric) && slug(name) == name.to_lowercase()
        };
        let name = match &self.name {
            Some(name) if is_plain(name) => name.clone(),
            Some(name) => bail!(Usage(format!("--name {name:?}: use letters, digits, - and _"))),
            None => name_of(address.url()),
        };
        let mut path = config::site_path(folder, &name);
        let numbers = (2_u32..).map(|number| number.to_string());
        for suffix in last_words(address.url()).into_iter().chain(numbers) {
            if path.symlink_metadata().is_err() {
                break;
            }
            if Site::load(&path, settings).is_ok_and(|site| site.urls.contains(address)) {
                bail!("{} already has this URL, and was left as it is", path.display());
            } else if self.name.is_some() {
                bail!("{} already exists; choose another --name", path.display());
            }
            path = config::site_path(folder, &format!("{name}-{suffix}"));
        }
        Ok(path)
    }
}

fn example(text: &str) -> Result<Example, String> {
    let mut parts = text.splitn(3, ['|', '｜']).map(str::trim);
    let starts_at = parts.next().unwrap_or_default().to_owned();
    if starts_at.parse::<jiff::civil::DateTime>().is_err() {
        return Err(
            "begin with the event's start, as in \"2027-07-17T19:00 | Title | Place\"".into()
        );
    }
    let mut part = || parts.next().filter(|part| !part.is_empty()).map(String::from);
    Ok(Example { starts_at, title: part(), place: part() })
}

fn name_of(url: &Url) -> String {
    let file =
        url.to_file_path().ok().and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
    let host = url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
    Some(slug(&host.or(file).unwrap_or_default()))
        .filter(|name| !name.is_empty())
        .unwrap_or("site".into())
}

/// What tells a page from others of its host: `library` in `/library/index.html`. A name is
/// public, so nothing that could be a private feed's key is taken.
fn last_words(url: &Url) -> Option<String> {
    let stems = url.path_segments()?.filter_map(|segment| segment.split('.').next());
    let last = stems.rev().find(|stem| !["", "index"].contains(stem))?;
    let is_word = |word: &str| word.len() <= 12 && word.bytes().all(|c| c.is_ascii_lowercase());
    (url.has_host() && last.len() <= 30 && last.split(['-', '_']).all(is_word)).then(|| slug(last))
}

fn slug(text: &str) -> String {
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// As a shell would take it, since the user may paste it into one.
fn quoted(url: &Url) -> String {
    format!("'{}'", redact(url).replace('\'', "%27"))
}

/// The whole file appears at once, so a running daemon never reads half of it.
fn create(path: &Path, text: &str) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o644))
        .tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(())
}
