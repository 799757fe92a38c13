//! Looks after the database, and makes its troubles known by ways that do not need it.

use std::time::Duration;

use tokio::{
    sync::watch::Receiver,
    task::spawn_blocking,
    time::{sleep, timeout},
};
use tracing::{error, info, warn};

use super::lock::Lock;
use crate::{
    crawl::Crawler,
    drift::{Alert, Health},
    store::{Inspector, Writer},
};

const PAUSE: Duration = Duration::from_secs(1);
const RETRY_AFTER: Duration = Duration::from_secs(60);
/// On a disk that is nearly full, small writes succeed between the failures.
const CALM_BEFORE_RECOVERY: Duration = Duration::from_secs(5);

/// Runs until it is dropped, or until it has found a lasting fault and stopped all writing.
pub(super) async fn inspect(mut inspector: Inspector, writer: Writer) {
    loop {
        sleep(PAUSE).await;
        let looked = spawn_blocking(move || (inspector.inspect(), inspector));
        let Ok((found, back)) = looked.await else { return };
        inspector = back;
        if let Err(fault) = found {
            return writer.halt(fault).await;
        }
    }
}

/// Tells the log, and `status` through the lock's file. Runs until it is dropped.
pub(super) async fn note_troubles(mut troubles: Receiver<Option<String>>, lock: &mut Lock) {
    while troubles.changed().await.is_ok() {
        let trouble = troubles.borrow_and_update().clone();
        match &trouble {
            Some(trouble) => error!(trouble, "cannot write to the database"),
            None => info!("the database can be written again"),
        }
        if let Err(error) = lock.note(trouble.as_deref()) {
            warn!(%error, "`status` will not show it");
        }
    }
}

/// Tells the webhook once of a trouble, and once of its end. Runs until it is dropped.
pub(super) async fn alert(mut troubles: Receiver<Option<String>>, crawler: Receiver<Crawler>) {
    let mut told = None;
    loop {
        let trouble = troubles.borrow_and_update().clone();
        if trouble != told {
            let alert = match trouble {
                Some(_) => Alert::Became(Health::Failing),
                None if timeout(CALM_BEFORE_RECOVERY, troubles.changed()).await.is_ok() => continue,
                None => Alert::Recovered,
            };
            let crawler = crawler.borrow().clone();
            if crawler.alert("database", alert, trouble.as_deref()).await {
                told = trouble;
            }
        }
        if let Ok(Err(_)) = timeout(RETRY_AFTER, troubles.changed()).await {
            return;
        }
    }
}
