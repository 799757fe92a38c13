//! Reports the files that have an error, to the database and the webhook. A crawl cannot, since
//! after a restart such a site is not crawled at all.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use tokio::{sync::watch::Receiver, time::timeout};

use super::queue::SiteName;
use crate::{
    config,
    crawl::{Clock, Crawler},
    drift::Alert,
    store::{self, bad_files, sites},
};

/// The settings are listed among the sites under this name while they have an error.
pub(super) const SETTINGS_FILE: &str = "hedgerow.toml";
const RETRY_AFTER: Duration = Duration::from_secs(300);
/// An error may quote a secret, which must not leave the machine.
const REASON: &str = "`hedgerow check` shows the error";

/// Each bad file's error, by its site.
pub(super) type Errors = BTreeMap<SiteName, String>;

pub(super) struct Reporter {
    pub(super) errors: Receiver<Errors>,
    pub(super) crawler: Receiver<Crawler>,
    pub(super) folder: PathBuf,
    pub(super) clock: Clock,
}

impl Reporter {
    /// Runs until it is dropped. Every file must have been read first.
    pub(super) async fn run(mut self) {
        loop {
            // A database that cannot be written is reported by the schedule.
            let _ = self.report().await;
            if let Ok(Err(_)) = timeout(RETRY_AFTER, self.errors.changed()).await {
                return;
            }
        }
    }

    async fn report(&mut self) -> Result<(), store::Error> {
        let (errors, now) = (self.errors.borrow_and_update().clone(), self.clock.now());
        let crawler = self.crawler.borrow().clone();
        let written = crawler.writer().write(move |batch| {
            let mut news = Vec::new();
            for old in bad_files::all(batch)? {
                if !errors.contains_key(&*old.site) && bad_files::forget(batch, &old.site)? {
                    let last = sites::load(batch, &old.site)?.and_then(|state| state.last);
                    let is_well = last.is_none_or(|last| !last.health.needs_attention());
                    news.extend(is_well.then_some((old.site, Alert::Recovered)));
                }
            }
            for (site, error) in &errors {
                let is_told = bad_files::note(batch, site, error, now)?;
                news.extend((!is_told).then(|| (site.to_string(), Alert::BadFile)));
            }
            Ok(news)
        });
        let mut news = written.await?;
        // A file that was removed has not recovered.
        news.retain(|(site, alert)| {
            *alert == Alert::BadFile
                || site == SETTINGS_FILE
                || config::site_path(&self.folder, site).exists()
        });
        for (site, alert) in news {
            if !crawler.alert(&site, alert, Some(REASON)).await {
                break;
            }
            crawler.writer().write(move |batch| bad_files::note_told(batch, &site)).await?;
        }
        Ok(())
    }
}
