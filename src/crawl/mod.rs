//! One site through the pipeline: fetch everything, decide, then write in one transaction.
//!
//! `walk` fetches the pages and `read` reads those that changed. `decide` turns them into a
//! verdict and a plan, which `commit` writes. Most crawls find every page as it was, and go from
//! the first step straight to the last.

mod clock;
mod commit;
mod cores;
mod decide;
mod details;
mod held;
mod learning;
mod lost_pages;
mod outcome;
mod pace;
mod pipeline;
mod read;
mod recent;
mod remember;
mod renamed;
mod versions;
mod walk;
mod webhook;
mod whereabouts;

use std::{
    panic::AssertUnwindSafe,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use futures_util::FutureExt;
use rusqlite::Connection;

pub use self::{
    clock::Clock,
    outcome::Outcome,
    pace::Crawls,
    recent::{Fetched, Recent},
    webhook::{alert_body, message_body},
};
use self::{cores::Cores, pipeline::Crawl};
use crate::{
    config::{Settings, Site, Webhook},
    drift::Ground,
    fetch::Fetcher,
    merge,
    store::{self, Store, Writer},
};

/// A crawl starts again if another process has changed its site meanwhile.
const MOST_ATTEMPTS: usize = 4;

/// Crawls sites into one database. Clones share everything.
#[derive(Clone)]
pub struct Crawler {
    fetcher: Fetcher,
    // Dropped before the writer: only a writer that closes last empties the log into the file.
    reader: Arc<Mutex<Store>>,
    writer: Writer,
    cores: Arc<Cores>,
    clock: Clock,
    merge: Arc<merge::Options>,
    webhook: Option<Arc<Webhook>>,
    recent: Option<Arc<Recent>>,
    /// Where the sites' files are.
    folder: Option<Arc<Path>>,
}

impl Crawler {
    pub fn new(store: Store, settings: &Settings, clock: Clock) -> Result<Self, store::Error> {
        Ok(Self {
            fetcher: Fetcher::new(&settings.fetch),
            reader: Arc::new(Mutex::new(Store::open_read_only(store.path())?.with_small_cache()?)),
            writer: Writer::start(store),
            cores: Arc::new(Cores::start()),
            clock,
            merge: Arc::new(settings.merge.clone()),
            webhook: settings.daemon.webhook.clone().map(Arc::new),
            recent: None,
            folder: None,
        })
    }

    /// The same crawler, which also notes its crawls and pages there.
    pub fn remembering(self, recent: &Arc<Recent>) -> Self {
        Self { recent: Some(Arc::clone(recent)), ..self }
    }

    /// The same crawler, which also knows a site whose file there has been renamed.
    pub fn following_renames_in(self, folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// A crawler of the same database under other settings.
    pub fn with_settings(&self, settings: &Settings) -> Self {
        Self {
            fetcher: Fetcher::new(&settings.fetch),
            merge: Arc::new(settings.merge.clone()),
            webhook: settings.daemon.webhook.clone().map(Arc::new),
            ..self.clone()
        }
    }

    pub fn writer(&self) -> &Writer {
        &self.writer
    }

    /// Whether no page is being read.
    pub fn is_idle(&self) -> bool {
        self.cores.are_idle()
    }

    /// Crawls a site and logs how it went. Whatever goes wrong fails this site alone.
    pub async fn crawl(&self, site: &Arc<Site>, leave: impl Fn()) -> Outcome {
        let outcome = self.try_crawl(site, None, leave).await;
        let outcome = outcome.unwrap_or_else(|error| Outcome::unrecorded(site, error.to_string()));
        outcome.log();
        self.recent.as_ref().inspect(|recent| recent.count(outcome.verdict));
        outcome
    }

    /// Crawls a site, overruling the ground that it is held for. An error is the database's.
    /// `leave` is called when the crawl has done with its host and has only its commit to wait for.
    pub async fn try_crawl(
        &self,
        site: &Arc<Site>,
        waived: Option<Ground>,
        leave: impl Fn(),
    ) -> Result<Outcome, store::Error> {
        let _notice = self.writer.backlog().expect();
        for _ in 0..MOST_ATTEMPTS {
            let begin = || Crawl::begin(self.clone(), Arc::clone(site), waived);
            let crawl = begin()?;
            if crawl.before.revision == 0 {
                if self.has_lost_its_file(&site.name) {
                    return Ok(Outcome::unrecorded(site, "its file has just gone".to_owned()));
                } else if Box::pin(self.follow_rename(site)).await? {
                    continue;
                }
            }
            // Boxed, so that a crawl which waits for its commit is small.
            let run = Box::pin(crawl.run());
            let (crawl, decision) = match AssertUnwindSafe(run).catch_unwind().await {
                Ok(decided) => decided?,
                Err(panic) => begin()?.abandon(&*panic),
            };
            leave();
            if let Some(outcome) = crawl.commit(decision).await? {
                Box::pin(self.send_alerts(&site.name)).await?;
                return Ok(outcome);
            }
        }
        Ok(Outcome::unrecorded(site, "another process keeps changing this site".to_owned()))
    }

    fn query<T>(
        &self,
        queries: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, store::Error> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner).read(queries)
    }
}
