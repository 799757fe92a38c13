//! A listing page to fetch.

use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use super::context::Crawl;
use crate::{
    fetch::Origin,
    paging::{self, Series},
};

#[derive(Clone)]
pub(super) struct Stop {
    pub url: Url,
    /// The place in the site's file of the `url` that leads here.
    pub address: u32,
    /// The operator named this very page, so the site is not whole without it.
    pub is_named: bool,
    pub origin: Origin,
    /// The series that it belongs to, and its place there.
    numbered: Option<(Series, usize)>,
}

impl Stop {
    /// The named pages, and then the months ahead, the nearest first.
    pub fn first_of(crawl: &Crawl) -> impl Iterator<Item = Self> {
        let mut stops = Vec::new();
        for (address, written) in (0..).zip(&crawl.site.urls) {
            let all = paging::series(written.template(), &crawl.now, &crawl.site.extract);
            let firsts = all.into_iter().filter_map(|series| Self::numbered(series, 0, address));
            stops.extend(firsts.enumerate());
        }
        stops.sort_by_key(|(months_ahead, _)| *months_ahead);
        stops.into_iter().map(|(_, stop)| stop)
    }

    /// A page that this one links to.
    pub fn linked(&self, url: Url, origin: Origin) -> Self {
        Self { url, address: self.address, is_named: false, origin, numbered: None }
    }

    pub fn next_in_series(self) -> Option<Self> {
        let (series, index) = self.numbered?;
        Self::numbered(series, index + 1, self.address)
    }

    pub fn is_in_series(&self) -> bool {
        self.numbered.is_some()
    }

    pub fn key(&self) -> i64 {
        key_of(&self.url)
    }

    fn numbered(series: Series, index: usize, address: u32) -> Option<Self> {
        let (url, is_named) = (series.page(index)?, index == 0 && !series.is_ahead);
        let numbered = Some((series, index));
        Some(Self { url, address, is_named, origin: Origin::Operator, numbered })
    }
}

/// What a page is stored under. Its address will not do, since that may hold a secret.
pub fn key_of(url: &Url) -> i64 {
    xxh3_64(url[..Position::AfterQuery].as_bytes()).cast_signed()
}
