//! Starts each site's crawl when it is due, and plans the next when it ends.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use tokio::time::{sleep, timeout};
use tracing::error;

use super::{
    ledger::Plans,
    plan::{self, Ending},
    roster::{Roster, Run},
};
use crate::{
    config::Site,
    crawl::{Clock, Crawler, Crawls, Outcome, Progress, Recent},
    drift::Verdict,
    store,
};

/// While a core is free, more of a backlog is started this often.
const STEP_PAUSE: Duration = Duration::from_millis(5);

pub(super) struct Crawling {
    pub roster: Roster,
    pub crawler: Crawler,
    crawls: Crawls<Run>,
    recent: Arc<Recent>,
    /// With `--now` the schedule starts at that time, but must still move on.
    clock_offset: SignedDuration,
}

impl Crawling {
    pub fn new(roster: Roster, crawler: Crawler, recent: Arc<Recent>, clock: Clock) -> Self {
        let clock_offset = clock.now().duration_since(Timestamp::now());
        Self { roster, crawler, crawls: Crawls::new(STEP_PAUSE, None), recent, clock_offset }
    }

    pub fn now(&self) -> Timestamp {
        Timestamp::now().checked_add(self.clock_offset).unwrap_or(Timestamp::MAX)
    }

    pub fn under_way(&self) -> usize {
        self.crawls.count()
    }

    /// Gives how long it is until the next site is due, unless one is waiting for room.
    pub fn start_due(&mut self, concurrency: usize) -> Option<Duration> {
        if self.crawler.writer().is_halted() {
            return None;
        }
        let now = self.now();
        self.crawls.start(&self.crawler, concurrency, || next_due(&mut self.roster, now));
        let due_at = self.roster.next_due().filter(|due_at| *due_at > now)?;
        Some(due_at.duration_since(now).unsigned_abs())
    }

    /// Returns when another crawl may be able to start. Nothing is lost if it is dropped first.
    pub async fn wait(&mut self, until_due: Option<Duration>) -> anyhow::Result<()> {
        let progress = tokio::select! {
            () = sleep(until_due.unwrap_or_default()), if until_due.is_some() => return Ok(()),
            progress = self.crawls.wait() => progress,
        };
        match progress.context("the schedule has lost track of a site")? {
            Progress::Left(run) => self.roster.leave_host(&run.name),
            Progress::Ended(run, site, outcome) => self.finish(run, &site, outcome),
            Progress::Paused => {}
        }
        Ok(())
    }

    fn finish(&mut self, run: Run, site: &Site, outcome: Result<Outcome, store::Error>) {
        let outcome = outcome.unwrap_or_else(|error| Outcome::unrecorded(site, error.to_string()));
        outcome.log();
        self.recent.count(outcome.verdict);
        let ending =
            Ending { failed: outcome.verdict == Verdict::Failed, retry_at: outcome.retry_at };
        let plan = match ending.failed && self.crawler.writer().fault().is_some() {
            true => plan::after_unstored_run(site, run.began),
            false => plan::after_run(site, run.began, run.failures, ending),
        };
        self.roster.finish(run.name, plan, self.now());
    }

    /// Lets the crawls under way finish for a while, and gives the plans that are not yet saved.
    pub async fn wind_down(mut self, patience: Duration) -> Plans {
        let finishing = async { while self.under_way() > 0 && self.wait(None).await.is_ok() {} };
        let _ = timeout(patience, finishing).await;
        self.crawls.abort().await;
        self.roster.unsaved
    }
}

fn next_due(roster: &mut Roster, now: Timestamp) -> Option<(Run, Site)> {
    loop {
        let (run, site) = roster.start(now)?;
        match site {
            Ok(site) => return Some((run, site)),
            Err(error) => {
                error!(site = %run.name, %error, "cannot crawl");
                roster.finish(run.name, plan::after_no_run(now), now);
            }
        }
    }
}
