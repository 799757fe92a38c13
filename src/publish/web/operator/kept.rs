//! The pages that are kept of a site, read again as a crawl would read them.

use std::{io::Read, sync::Arc};

use flate2::bufread::GzDecoder;
use jiff::ZonedDateTime;
use rusqlite::{Connection, Result};

use super::View;
use crate::{
    config::Site,
    crawl::RecentPage,
    event::Record,
    extract::{self, Context, Reading, Source},
    store::{held, pages, patterns, sightings},
};

pub struct KeptPage {
    /// Which page it is, to begin a sentence.
    pub name: String,
    pub fetched: Arc<RecentPage>,
    /// The place in the site's file of the `url` that leads to it, from 0.
    pub address: u32,
    /// Its key among the site's pages, where that is known.
    pub key: Option<i64>,
}

impl KeptPage {
    /// The page for which the site is held.
    pub fn held(connection: &Connection, site: &Site) -> Result<Option<Self>> {
        Ok(held::page(connection, &site.name)?.map(|page| {
            let url = page.url.parse().unwrap_or_else(|_| site.url().clone());
            let body = unpacked(GzDecoder::new(&page.body[..]));
            Self {
                name: match site.urls.len() {
                    1 => "The page that was held".to_owned(),
                    _ => format!("The page of url {} that was held", page.address + 1),
                },
                fetched: RecentPage { body, charset: page.charset, url, at: page.fetched_at }
                    .into(),
                address: page.address,
                key: Some(page.key),
            }
        }))
    }

    /// The last page that the daemon downloaded, or else the one that the pattern was learned from.
    pub(super) fn latest(view: &View, site: &Site) -> Result<Option<Self>> {
        if let Some(fetched) = view.recent.and_then(|recent| recent.page(&site.name)) {
            return Ok(Some(Self { name: "The last page".into(), fetched, address: 0, key: None }));
        }
        let versions = patterns::versions(view.connection, &site.name)?;
        let in_use = versions.iter().filter(|version| version.in_use).min_by_key(|it| it.url);
        in_use.map(|version| Self::learned(view.connection, site, version)).transpose()
    }

    pub(super) fn learned(
        connection: &Connection,
        site: &Site,
        version: &patterns::PatternVersion,
    ) -> Result<Self> {
        let address = version.url - 1;
        let body = unpacked(patterns::page(connection, &site.name, version.version)?);
        let url = site.urls.get(address as usize).map_or(site.url(), |it| it.url()).clone();
        Ok(Self {
            name: format!("The page that pattern {} was learned from", version.version),
            fetched: RecentPage { body, charset: None, url, at: version.learned_at }.into(),
            address,
            key: None,
        })
    }

    /// The records that were last accepted from this page, or else from the whole site.
    pub fn known(&self, connection: &Connection, site: &Site) -> Result<Vec<Record>> {
        match self.key.map(|key| pages::records(connection, &site.name, key)).transpose()? {
            Some(own) if !own.is_empty() => Ok(own),
            _ => listed(connection, &site.name),
        }
    }

    /// Reads it with the site's pattern and events.
    pub fn read(
        &self,
        connection: &Connection,
        site: &Site,
    ) -> Result<Result<Reading, extract::Error>> {
        let pattern = patterns::current(connection, &site.name, self.address)?;
        let (known, now) = (&self.known(connection, site)?, &self.time_in(site));
        let context =
            Context { pattern: pattern.as_ref(), known, ..Context::new(&site.extract, now) };
        Ok(extract::read(self.source(), context))
    }

    /// Reads it with no pattern, as when one is learned.
    pub fn read_afresh(&self, site: &Site, known: &[Record]) -> Result<Reading, extract::Error> {
        let now = &self.time_in(site);
        extract::read(self.source(), Context { known, ..Context::new(&site.extract, now) })
    }

    pub fn time_in(&self, site: &Site) -> ZonedDateTime {
        self.fetched.at.to_zoned_datetime(site.zone.clone())
    }

    fn source(&self) -> Source<'_> {
        let RecentPage { body, charset, url, .. } = &*self.fetched;
        Source { bytes: body, charset: charset.as_deref(), url }
    }
}

pub(super) fn listed(connection: &Connection, site: &str) -> Result<Vec<Record>> {
    Ok(sightings::listed(connection, site)?.records)
}

/// Of a damaged page, as much as can be read.
fn unpacked(mut packed: impl Read) -> Vec<u8> {
    let mut body = Vec::new();
    let _ = packed.read_to_end(&mut body);
    body
}
