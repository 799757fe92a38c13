//! Knows a page that has not changed, without reading it.

use xxhash_rust::xxh3::xxh3_64;

use super::{context::Crawl, stop::Stop};
use crate::{
    fetch::{Origin, Response, Validators},
    page::Shown,
    store::pages::{Page, PageVersion},
};

/// A page that must be read.
pub(super) struct ChangedPage {
    pub response: Response,
    version: PageVersion,
    /// Only if it was needed for comparing.
    shown: Option<Shown>,
}

pub(super) enum Comparison {
    /// The page as it is remembered, under its latest version, and the origin of its links.
    Same(Box<Page>, Origin),
    Changed(Box<ChangedPage>),
}

/// What lets the server answer that a page has not changed.
pub(super) fn validators(crawl: &Crawl, stop: &Stop) -> Option<Validators> {
    still_valid(crawl, stop)?.1.validators.clone().map(Validators::from)
}

/// Tries the cheapest sign first: the server's word, the bytes, and then what the page shows.
pub(super) fn compare(crawl: &Crawl, stop: &Stop, response: Response) -> Comparison {
    let version = PageVersion {
        validators: response.validators.as_ref().map(|text| text.as_str().to_owned()),
        bytes: xxh3_64(&response.body) ^ setting_of(&response),
        digest: None,
        settings: crawl.settings,
        reread_at: None,
    };
    let mut new = Box::new(ChangedPage { response, version, shown: None });
    let Some((page, old)) = still_valid(crawl, stop) else { return Comparison::Changed(new) };
    let version = if new.response.not_modified {
        old.clone()
    } else if old.bytes == new.version.bytes || old.digest.is_some_and(|it| it == new.digest()) {
        PageVersion { digest: old.digest, reread_at: old.reread_at, ..new.version }
    } else {
        return Comparison::Changed(new);
    };
    let page = Page { version: Some(version), ..page.clone() };
    Comparison::Same(Box::new(page), new.response.links)
}

impl ChangedPage {
    /// The response, what it shows, and the version to know it by.
    pub fn into_parts(mut self) -> (Response, Shown, PageVersion) {
        self.digest();
        let shown = self.shown.unwrap_or_else(|| Shown::of(&self.response.body));
        (self.response, shown, self.version)
    }

    fn digest(&mut self) -> u64 {
        *self.version.digest.get_or_insert_with(|| {
            self.shown.insert(Shown::of(&self.response.body)).digest() ^ setting_of(&self.response)
        })
    }
}

/// Where a page landed and its charset decide its links and its text, as its bytes do.
fn setting_of(response: &Response) -> u64 {
    let charset = response.charset.as_deref().unwrap_or("");
    xxh3_64(response.url.as_str().as_bytes()) ^ xxh3_64(charset.as_bytes())
}

/// The page as it was last fetched, if the same bytes would still be read the same way.
fn still_valid<'a>(crawl: &'a Crawl, stop: &Stop) -> Option<(&'a Page, &'a PageVersion)> {
    let page = crawl.earlier_page(stop.key())?;
    let version = page.version.as_ref()?;
    let is_due = version.reread_at.is_some_and(|time| time <= crawl.now.timestamp());
    (version.settings == crawl.settings && !is_due).then_some((page, version))
}
