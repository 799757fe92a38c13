//! Fetches and reads one source, and says what was found.

use std::path::Path;

use anyhow::Context as _;
use jiff::ZonedDateTime;
use tokio::runtime::Runtime;
use url::Url;

use crate::{
    cli::{
        Usage,
        output::{Format, flagged, printable},
    },
    config::{Address, Settings, Site},
    event::Record,
    extract::{
        self, Context, Reading, Source,
        detail::{self, Detail},
        paging,
    },
    fetch::{self, Fetcher, Origin, Request, Response},
    when::Moment,
};

/// Enough to learn their pattern from, and soon fetched at a page a second.
const SAMPLED_DETAILS: usize = 5;

pub(super) struct Preview {
    runtime: Runtime,
    fetcher: Fetcher,
}

impl Preview {
    pub(super) fn new(settings: &Settings) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { runtime, fetcher: Fetcher::new(&settings.fetch) })
    }

    pub(super) fn fetch(
        &self,
        url: &Url,
        origin: &Origin,
        site: &Site,
        now: &ZonedDateTime,
    ) -> Result<Response, fetch::Error> {
        let request =
            Request { url, options: &site.fetch, validators: None, origin, now: now.timestamp() };
        self.runtime.block_on(self.fetcher.get(request))
    }

    /// Reads the first few entries that have no date from their own pages.
    pub(super) fn follow_undated(
        &self,
        reading: &mut Reading,
        origin: &Origin,
        site: &Site,
        now: &ZonedDateTime,
    ) {
        let context = Context { options: &site.extract, now, template: None, known: &[] };
        let entries = reading.undated.iter().take(SAMPLED_DETAILS.min(site.max_pages - 1));
        let pages = entries.filter(|_| site.extract.details).filter_map(|entry| {
            let response = self.fetch(&entry.url.parse().ok()?, origin, site, now).ok()?;
            let page = Detail::read(
                Source {
                    bytes: &response.body,
                    charset: response.charset.as_deref(),
                    url: &response.url,
                },
                &entry.title,
                context,
            )?;
            Some((entry.url.as_str(), page))
        });
        let (links, pages): (Vec<_>, Vec<_>) = pages.unzip();
        let (facts, _) = detail::read(&pages, None, context);
        let facts_of = |link: &str| facts.get(links.iter().position(|own| *own == link)?);
        let before = reading.records.len();
        reading.filtered_out += detail::complete(
            &mut reading.records,
            reading.undated.iter(),
            facts_of,
            &site.zone,
            &site.extract,
        );
        if reading.records.len() > before {
            say(format!(
                "{} entries are dated only on their own pages, of which {} were read.",
                reading.undated.len(),
                pages.len()
            ));
        }
    }
}

/// An address from the command line. A bare name is a file, but may have been meant as a host.
pub(super) fn address(text: &str) -> anyhow::Result<Address> {
    let address = Address::parse(text, Path::new("")).map_err(Usage)?;
    if !text.contains(['/', '{']) && !Path::new(text.trim()).exists() {
        anyhow::bail!("{text}: there is no such file; a web address starts with https://");
    }
    Ok(address)
}

/// The first page of an address that may be a template.
pub(super) fn first_page(
    address: &Address,
    site: &Site,
    now: &ZonedDateTime,
) -> anyhow::Result<Url> {
    let series = paging::series(address.template(), now, &site.extract);
    let first = series.first().and_then(|series| series.page(0));
    Ok(first.ok_or_else(|| Usage("the address is not valid once it is filled in".into()))?)
}

pub(super) fn read(
    response: &Response,
    url: &Url,
    site: &Site,
    now: &ZonedDateTime,
) -> anyhow::Result<Reading> {
    let source = Source { bytes: &response.body, charset: response.charset.as_deref(), url };
    let context = Context { options: &site.extract, now, template: None, known: &[] };
    extract::read(source, context).with_context(|| fetch::redact(&response.url))
}

pub(super) fn print(records: &[Record], format: Format) -> std::io::Result<()> {
    let brief = |moment: Moment| match moment {
        Moment::Day(day) => day.to_string(),
        Moment::At(local, _) => local.strftime("%F %R").to_string(),
    };
    format.print(records, ["STARTS", "ENDS", "TITLE", "PLACE"], |record| {
        let ends = match record.ends_at {
            Some(Moment::At(local, _)) if local.date() == record.starts_at.date() => {
                local.strftime("%R").to_string()
            }
            other => other.map(brief).unwrap_or_default(),
        };
        let title = flagged(&record.title, record.status);
        [brief(record.starts_at), ends, title, record.place.clone().unwrap_or_default()]
    })
}

/// Writes to standard error. The text may quote a site.
pub(super) fn say(text: impl AsRef<str>) {
    for line in text.as_ref().lines() {
        eprintln!("{}", printable(line.to_owned()));
    }
}

pub(super) fn warn(reading: &Reading) {
    reading.warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
}

/// What to try when a source gave no events. `render` is how the command asks for a browser.
pub(super) fn remedy(reading: &Reading, site: &Site, render: &str, example: &str) -> String {
    let is_shell = reading.appearance.as_ref().is_some_and(|page| page.is_shell);
    if reading.filtered_out > 0 {
        format!(
            "The site's `include` and `exclude` leave out all {} of them.",
            reading.filtered_out
        )
    } else if is_shell && !site.fetch.render {
        format!("The page is an empty shell that scripts fill in: try {render}.")
    } else if reading.appearance.as_ref().is_some_and(|page| page.text_bytes == 0) {
        "The page is blank.".to_owned()
    } else if reading.appearance.is_some() {
        format!(
            "If the page does list some, give one with {example}; if scripts add them, try {render}."
        )
    } else {
        format!("It is {} with no dated event in it.", reading.kind)
    }
}
