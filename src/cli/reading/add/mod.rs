//! `add`.

mod many;

use std::{path::PathBuf, process::ExitCode};

use anyhow::bail;
use jiff::tz::TimeZone;

use super::preview::{self, say};
use crate::{
    adding::{Adder, NewSite, Proposal, free_path, name_of, quoted, slug},
    cli::{Globals, Usage, output::Format},
    config::{self, Address, Settings},
    fetch::Fetcher,
    listing::Example,
    publish::count,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Add {
    /// The page, feed or document that lists the events, or the site's home page, or a file
    #[arg(required_unless_present = "from")]
    url: Option<String>,
    /// Add every site in a list of URLs, a CSV file, a workbook or OPML
    #[arg(long, value_name = "FILE", conflicts_with = "url")]
    from: Option<PathBuf>,
    /// The site's name, and so its file's [default: from the URL]
    #[arg(long, conflicts_with = "from")]
    name: Option<String>,
    /// An event on the page, to correct a wrong guess: "2027-07-17T19:00 | Title | Place". The
    /// title and the place may be left out
    #[arg(long, value_name = "EVENT", value_parser = example, conflicts_with = "from")]
    example: Vec<Example>,
    /// The site's zone, such as Asia/Tokyo [default: from the page]
    #[arg(long, value_name = "ZONE", value_parser = config::zone_named)]
    timezone: Option<TimeZone>,
    /// The language of its dates, such as ja or en-GB [default: from the page]
    #[arg(long)]
    language: Option<String>,
    /// Its encoding, such as shift_jis, if it declares none or the wrong one. With --from, the list's
    #[arg(long)]
    encoding: Option<String>,
    /// Run the page's JavaScript in headless Chromium
    #[arg(long)]
    render: bool,
    /// Post this to the address: JSON or a form, which may hold {today} and {today+90}
    #[arg(long, conflicts_with = "from")]
    body: Option<String>,
    /// Fetch it whatever robots.txt says, for a source that you own or have leave to read
    #[arg(long, conflicts_with = "from")]
    ignore_robots: bool,
    /// Keep this address, and try none of its links
    #[arg(long)]
    here: bool,
    /// Keep this address, and write the file even if it lists no events today
    #[arg(long)]
    allow_empty: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Add {
    pub(super) fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        let settings = globals.settings()?;
        let adder = Adder {
            fetcher: Fetcher::new(&settings.fetch),
            settings,
            clock: globals.clock(),
            may_search: !self.here
                && !self.allow_empty
                && self.example.is_empty()
                && self.body.is_none()
                && !self.ignore_robots,
        };
        let new = NewSite {
            timezone: self.timezone.clone(),
            language: self.language.clone(),
            encoding: self.encoding.clone(),
            render: self.render,
            body: self.body.clone(),
            ignore_robots: self.ignore_robots,
            examples: self.example.clone(),
            ..NewSite::default()
        };
        match &self.from {
            Some(list) => many::run(list, new, adder, self.allow_empty, self.format, globals),
            None => self.add_one(new, &adder, globals),
        }
    }

    fn add_one(&self, new: NewSite, adder: &Adder, globals: &Globals) -> anyhow::Result<ExitCode> {
        let address = preview::address(self.url.as_deref().unwrap_or_default())?;
        let mut path = self.path(&address, globals, &adder.settings)?;
        let new = NewSite { url: address.template().to_owned(), ..new };
        let Proposal { new, site, trial, advice } =
            preview::runtime()?.block_on(adder.propose(new, &|text| say(text)))?;
        if new.found_from.is_some() {
            // The name stays that of the host that was given, even if the listing is on another.
            let name = self.name.clone().unwrap_or_else(|| name_of(address.url()));
            path = free_path(Some(&name), &site.urls[0], &globals.sites, &adder.settings)?;
        }

        let reading = &trial.reading;
        preview::warn(reading);
        if reading.records.is_empty() {
            let remedy = preview::remedy(reading, &site, "--render (`render = true`)", "--example");
            say(format!("No events were found. {remedy}"));
            for url in &trial.elsewhere {
                say(format!("It leads on to another host; try: hedgerow add {}", quoted(url)));
            }
        } else {
            preview::print(&reading.records, self.format)?;
        }
        advice.iter().for_each(say);
        for feed in &trial.feeds {
            say(format!(
                "The page offers a feed, which a redesign cannot break: hedgerow add {}",
                quoted(feed)
            ));
        }
        if reading.records.is_empty() && !self.allow_empty {
            say("Nothing was written. To add the site all the same, give --allow-empty.");
            return Ok(ExitCode::FAILURE);
        }
        new.create(&path)?;
        let name = config::site_name(&path);
        let found = count(reading.records.len(), "event");
        say(format!("Found {found} and wrote {}. Next: hedgerow crawl {name}", path.display()));
        Ok(preview::say_if_unsure(reading))
    }

    /// A name that was given is never changed.
    fn path(
        &self,
        address: &Address,
        globals: &Globals,
        settings: &Settings,
    ) -> anyhow::Result<PathBuf> {
        let is_plain = |name: &&String| {
            name.starts_with(char::is_alphanumeric) && slug(name) == name.to_lowercase()
        };
        if let Some(name) = self.name.as_ref().filter(|name| !is_plain(name)) {
            bail!(Usage(format!("--name {name:?}: use letters, digits, - and _")));
        }
        let path = free_path(self.name.as_deref(), address, &globals.sites, settings)?;
        match self.name.as_ref().map(|name| config::site_path(&globals.sites, name)) {
            Some(named) if named != path => {
                bail!("{} already exists; choose another --name", named.display())
            }
            _ => Ok(path),
        }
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
