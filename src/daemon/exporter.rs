//! Keeps each `[[export]]` up to date.
//!
//! It watches the database rather than the crawls, so it also follows an `import` or a `hide`.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use tokio::{
    sync::watch,
    task::{JoinHandle, spawn_blocking},
};
use tracing::{debug, error, info};

use crate::{
    config::{Export, Settings},
    crawl::Clock,
    publish::export,
    store::{
        Store,
        query::{EventSearch, summary},
    },
};

const PAUSE: Duration = Duration::from_secs(1);
/// Exports rest for so many times as long as they took, which bounds their share of a core.
const REST: u32 = 9;
/// Events also pass. Midnight in any zone is on a quarter of an hour.
const QUARTER_HOUR: i64 = 15 * 60;

type Failures = FxHashMap<PathBuf, io::ErrorKind>;

pub(super) struct Exporter {
    pub db: PathBuf,
    /// What a file's name is relative to.
    pub folder: PathBuf,
    pub settings: watch::Receiver<Arc<Settings>>,
    pub clock: Clock,
}

/// The exporter's thread.
pub(super) struct Exporting {
    stop: mpsc::Sender<()>,
    thread: JoinHandle<()>,
}

impl Exporting {
    /// Gives the last changes a moment to be written.
    pub async fn finish(self, patience: Duration) {
        drop(self.stop);
        let _ = tokio::time::timeout(patience, self.thread).await;
    }
}

impl Exporter {
    pub fn start(self) -> Exporting {
        let (stop, stopped) = mpsc::channel();
        Exporting { stop, thread: spawn_blocking(move || self.run(&stopped)) }
    }

    fn run(mut self, stopped: &mpsc::Receiver<()>) {
        let (mut store, mut written_at) = (None, None);
        let mut failures = Failures::default();
        let mut pause = Duration::ZERO;
        loop {
            let is_last = stopped.recv_timeout(pause) != Err(mpsc::RecvTimeoutError::Timeout);
            let began = Instant::now();
            let is_edited = self.settings.has_changed().unwrap_or(false);
            let settings = self.settings.borrow_and_update().clone();
            if store.is_none() && !settings.daemon.export.is_empty() {
                store = Store::open_read_only(&self.db).ok();
            }
            if let Some(store) = &store {
                let quarter = self.clock.now().as_second() / QUARTER_HOUR;
                let moment = Some((store.read(summary::version).ok(), quarter));
                if is_edited || moment != written_at || !failures.is_empty() {
                    failures = self.write_all(store, &settings, &failures);
                    written_at = moment;
                }
            }
            if is_last {
                return;
            }
            pause = PAUSE.max(began.elapsed() * REST);
        }
    }

    /// Gives the failures, and logs those that are news.
    fn write_all(&self, store: &Store, settings: &Settings, earlier: &Failures) -> Failures {
        let mut failures = Failures::default();
        for export in &settings.daemon.export {
            let path = self.folder.join(&export.file.path);
            let file = path.display();
            match self.write(store, settings, export, &path) {
                Ok(_) if earlier.contains_key(&path) => info!(%file, "exported again"),
                Ok(changed) => debug!(%file, changed, "exported"),
                Err(error) => {
                    if earlier.get(&path) != Some(&error.kind()) {
                        error!(%file, %error, "cannot export; check that its folder is writable");
                    }
                    failures.insert(path, error.kind());
                }
            }
        }
        failures
    }

    fn write(
        &self,
        store: &Store,
        settings: &Settings,
        Export { file, filter }: &Export,
        path: &Path,
    ) -> io::Result<bool> {
        let written = store.read_at_once(|connection| {
            let zones = summary::zones(connection)?;
            let search =
                EventSearch::new(connection, filter, &zones, |zone| self.clock.now_in(zone))?;
            Ok(export::replace(path, |mut out| {
                export::write(&mut out, file.format, connection, &search, &settings.web, None)
            }))
        });
        written.map_err(io::Error::other)?
    }
}
