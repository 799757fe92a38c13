//! The connections that pages are read through, off the async threads and few at a time.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use jiff::tz::TimeZone;
use rusqlite::Connection;
use tokio::{
    sync::Semaphore,
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::reply::{Failure, Reply};
use crate::store::{Store, query::summary};

/// A search that no index serves is stopped, so that it cannot keep others waiting.
const LONGEST_PAGE: Duration = Duration::from_secs(10);
const LONGEST_QUEUE: Duration = Duration::from_secs(30);
/// How long an edit of a site's zone may go unnoticed. A new site is noticed at once.
const KNOWN_FOR: Duration = Duration::from_secs(60);
/// More sites than this are not offered in a menu.
const LONGEST_MENU: u32 = 200;

/// Each has its own queue, so that searches and downloads delay neither the agenda nor the metrics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Quick,
    Filtered,
    Lengthy,
    Operator,
}

pub(super) struct Readers {
    db: PathBuf,
    lanes: [Arc<Semaphore>; 4],
    idle: Arc<Mutex<Vec<Store>>>,
    known: Mutex<Option<Arc<KnownSites>>>,
}

/// What every page needs to know of the sites, which is slow to read when they are many.
pub(super) struct KnownSites {
    /// The commonest first.
    pub zones: Vec<TimeZone>,
    /// Their names and display names, if they are few.
    pub sites: Vec<(String, String)>,
    newest_site: i64,
    read_at: Instant,
}

impl Readers {
    pub fn new(db: PathBuf) -> Self {
        let lanes = [4, 2, 2, 1].map(|width| Arc::new(Semaphore::new(width)));
        Self { db, lanes, idle: Arc::default(), known: Mutex::default() }
    }

    pub async fn run(
        &self,
        lane: Lane,
        work: impl FnOnce(&Connection) -> Result<Reply, Failure> + Send + 'static,
    ) -> Result<Reply, Failure> {
        let turn = timeout(LONGEST_QUEUE, self.lanes[lane as usize].clone().acquire_owned());
        let turn = turn.await??;
        let (db, spare) = (self.db.clone(), locked(&self.idle).pop());
        let store = match spare {
            Some(store) => store,
            None => spawn_blocking(move || Store::open_for_pages(&db)).await??,
        };
        let (idle, running) = (self.idle.clone(), store.connection().get_interrupt_handle());
        // A task of its own, since this one is dropped if the reader hangs up.
        let alarm = matches!(lane, Lane::Quick | Lane::Filtered).then(|| {
            tokio::spawn(async move {
                sleep(LONGEST_PAGE).await;
                running.interrupt();
            })
        });
        let reading = spawn_blocking(move || {
            let reply = store.read_at_once(|connection| Ok(work(connection)));
            alarm.inspect(|alarm| alarm.abort());
            locked(&idle).push(store);
            drop(turn);
            reply
        });
        reading.await??
    }

    pub fn known(&self, connection: &Connection) -> rusqlite::Result<Arc<KnownSites>> {
        let newest_site = summary::newest_site(connection)?;
        let mut known = locked(&self.known);
        known.take_if(|old| old.newest_site != newest_site || old.read_at.elapsed() > KNOWN_FOR);
        if let Some(known) = &*known {
            return Ok(known.clone());
        }
        let mut sites = summary::site_names(connection, LONGEST_MENU + 1)?;
        if sites.len() > LONGEST_MENU as usize {
            sites.clear();
        }
        let (zones, read_at) = (summary::zones(connection)?, Instant::now());
        Ok(known.insert(Arc::new(KnownSites { zones, sites, newest_site, read_at })).clone())
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
