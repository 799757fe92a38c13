//! How a crawl ended.

use jiff::Timestamp;
use serde::Serialize;

use crate::{config::Site, drift::Verdict, store::crawls::ChangeCounts};

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub site: String,
    pub verdict: Verdict,
    /// Why the site was held, failed or was learned again.
    pub reason: Option<String>,
    /// How many sightings the site now lists.
    pub listed: usize,
    #[serde(flatten)]
    pub changes: ChangeCounts,
    /// The host asked for no request before this.
    pub retry_at: Option<Timestamp>,
    /// Those that the last crawl did not give.
    pub warnings: Vec<String>,
}

impl Outcome {
    /// A failure that could not be written down.
    pub fn unrecorded(site: &Site, reason: String) -> Self {
        Self {
            site: site.name.clone(),
            verdict: Verdict::Failed,
            reason: Some(reason),
            listed: 0,
            changes: ChangeCounts::default(),
            retry_at: None,
            warnings: Vec::new(),
        }
    }

    pub fn log(&self) {
        let Self { site, verdict, reason, listed, .. } = self;
        let ChangeCounts { added, changed, missing, withdrawn } = self.changes;
        if self.changes.any() || matches!(verdict, Verdict::Accepted | Verdict::Relearned) {
            tracing::info!(site, %verdict, reason, listed, added, changed, missing, withdrawn, "crawled");
        } else {
            tracing::debug!(site, %verdict, listed, "crawled");
        }
        self.log_troubles();
    }

    pub fn log_troubles(&self) {
        let Self { site, verdict, reason, .. } = self;
        self.warnings.iter().for_each(|warning| tracing::warn!(site, warning));
        if !verdict.is_good() {
            tracing::warn!(site, reason, "{verdict}");
        }
    }
}
