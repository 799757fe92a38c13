//! What all the crawls into one database share.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use rusqlite::Connection;

use super::{clock::Clock, cores::Cores, recent::Recent};
use crate::{
    config::{Settings, Webhook},
    fetch::Fetcher,
    merge,
    store::{self, Store, Writer},
};

/// Crawls sites into one database. Clones share everything.
#[derive(Clone)]
pub struct Crawler {
    pub(super) fetcher: Fetcher,
    // Dropped before the writer: only a writer that closes last empties the log into the file.
    reader: Arc<Mutex<Store>>,
    writer: Writer,
    pub(super) cores: Arc<Cores>,
    pub(super) clock: Clock,
    pub(super) merge: Arc<merge::Options>,
    pub(super) webhook: Option<Arc<Webhook>>,
    pub(super) recent: Option<Arc<Recent>>,
    /// Where the sites' files are.
    pub(super) folder: Option<Arc<Path>>,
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

    /// The same crawler, which also keeps its latest pages there.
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

    pub(super) fn query<T>(
        &self,
        queries: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, store::Error> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner).read(queries)
    }
}
