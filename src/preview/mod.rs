//! Fetches and reads a site's pages without storing anything.

mod search;
mod trial;

use std::{panic::resume_unwind, sync::Arc};

use anyhow::Context as _;
use jiff::ZonedDateTime;
use rustc_hash::FxHashMap;
use tokio::task::JoinError;
use url::Url;

pub use self::trial::TrialCrawl;
use crate::{
    config::Site,
    detail::{self, DetailPage},
    document::DocumentFormat,
    extract::{self, Context, Reading, Source},
    fetch::{self, Fetcher, Origin, Request, Response},
    find::{self, ListingCandidate},
    paging,
};

/// Enough to learn their pattern from, and soon fetched at a page a second.
const SAMPLED_DETAILS: usize = 5;

/// Asks for no page twice, and for no more than the site's `max_pages`.
pub struct Preview {
    pub site: Site,
    pub now: ZonedDateTime,
    fetcher: Fetcher,
    fetched: FxHashMap<Url, Result<Arc<Response>, fetch::Error>>,
}

impl Preview {
    pub fn new(fetcher: Fetcher, site: Site, now: ZonedDateTime) -> Self {
        Self { site, now, fetcher, fetched: FxHashMap::default() }
    }

    /// The first page of an address that may be a template.
    pub fn first_page(&self, template: &str) -> anyhow::Result<Url> {
        let series = paging::series(template, &self.now, &self.site.extract);
        let first = series.first().and_then(|series| series.page(0));
        first.context("the address is not valid once it is filled in")
    }

    pub async fn fetch(
        &mut self,
        url: &Url,
        origin: &Origin,
    ) -> Result<Arc<Response>, fetch::Error> {
        if let Some(known) = self.fetched.get(url) {
            return known.clone();
        }
        let mut options = self.site.fetch.clone();
        // The caller chose this host. The guard against private addresses still applies.
        if !origin.allows(url, &options) {
            options
                .allow_hosts
                .extend(url.host_str().and_then(|host| host.to_owned().try_into().ok()));
        }
        let request =
            Request { url, options: &options, validators: None, origin, now: self.now.timestamp() };
        let response = self.fetcher.get(request).await.map(Arc::new);
        self.fetched.insert(url.clone(), response.clone());
        response
    }

    /// A page that is not needed, so that a failure or the end of `max_pages` only leaves it out.
    async fn fetch_further(&mut self, url: &Url, origin: &Origin) -> Option<Arc<Response>> {
        if self.fetched.len() >= self.site.max_pages && !self.fetched.contains_key(url) {
            return None;
        }
        self.fetch(url, origin).await.ok()
    }

    /// `url` is what the page's links are relative to.
    pub fn read(&self, response: &Response, url: &Url) -> anyhow::Result<Reading> {
        extract::read(source(response, url), self.context())
            .with_context(|| fetch::redact(&response.url))
    }

    pub fn candidates(
        &self,
        response: &Response,
        url: &Url,
    ) -> anyhow::Result<Vec<ListingCandidate>> {
        find::candidates(source(response, url), self.context())
            .with_context(|| fetch::redact(&response.url))
    }

    /// Reads on a thread of its own, since other sites' requests share the caller's.
    async fn on_thread<T: Send + 'static>(
        &self,
        response: &Arc<Response>,
        read: impl FnOnce(Source<'_>, Context<'_>) -> T + Send + 'static,
    ) -> T {
        let (response, options, now) =
            (Arc::clone(response), self.site.extract.clone(), self.now.clone());
        let work = move || read(source(&response, &response.url), Context::new(&options, &now));
        match tokio::task::spawn_blocking(work).await.map_err(JoinError::try_into_panic) {
            Ok(done) => done,
            Err(Ok(panic)) => resume_unwind(panic),
            // The runtime is shutting down, and will drop this task.
            Err(Err(_)) => std::future::pending().await,
        }
    }

    fn context(&self) -> Context<'_> {
        Context::new(&self.site.extract, &self.now)
    }

    async fn read_detail(&self, response: &Arc<Response>, title: String) -> Option<DetailPage> {
        self.on_thread(response, move |source, context| DetailPage::read(source, &title, context))
            .await
    }

    /// Reads the first few entries that have no date from their own pages, and says so if that helped.
    pub async fn follow_undated(
        &mut self,
        reading: &mut Reading,
        origin: &Origin,
    ) -> Option<String> {
        let sampled = if self.site.extract.details { SAMPLED_DETAILS } else { 0 };
        let (mut links, mut pages) = (Vec::new(), Vec::new());
        for entry in reading.undated.iter().take(sampled) {
            if let Some(url) =
                entry.url.parse().ok().filter(|url| origin.allows(url, &self.site.fetch))
                && let Some(response) = self.fetch_further(&url, origin).await
                && let Some(page) = self.read_detail(&response, entry.title.clone()).await
            {
                links.push(entry.url.as_str());
                pages.push(page);
            }
        }
        let (facts, _) = detail::read(&pages, None, self.context());
        let facts_of = |link: &str| facts.get(links.iter().position(|own| *own == link)?);
        let before = reading.records.len();
        reading.filtered_out += detail::complete(
            &mut reading.records,
            reading.undated.iter(),
            facts_of,
            &self.site.zone,
            &self.site.extract,
        );
        (reading.records.len() > before).then(|| {
            format!(
                "{} entries are dated only on their own pages, of which {} were read.",
                reading.undated.len(),
                pages.len()
            )
        })
    }
}

/// Such as "a web page" or "a PDF".
pub fn kind_of(response: &Response, reading: &Reading) -> String {
    DocumentFormat::behind(&response.body)
        .map_or(reading.kind.to_string(), |format| format.to_string())
}

fn source<'a>(response: &'a Response, url: &'a Url) -> Source<'a> {
    Source { bytes: &response.body, charset: response.charset.as_deref(), url }
}
