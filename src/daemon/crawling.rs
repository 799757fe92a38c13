//! Starts each site's crawl when it is due, and plans the next when it ends.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::{sleep, timeout},
};
use tracing::error;

use super::{
    ledger::Plans,
    plan::{self, Ending},
    queue::Name,
    roster::{Roster, Run},
};
use crate::{
    crawl::{Clock, Crawler, Crawls},
    drift::Verdict,
    store::schedule::Plan,
};

/// While a core is free, more of a backlog is started this often.
const STEP_PAUSE: Duration = Duration::from_millis(5);

pub(super) struct Crawling {
    pub roster: Roster,
    pub crawler: Crawler,
    crawls: Crawls<(Name, Plan)>,
    /// Carries the name of a crawl that has done with its host.
    leaving: UnboundedSender<Name>,
    left: UnboundedReceiver<Name>,
    /// With `--now` the schedule starts at that time, but must still move on.
    clock_offset: SignedDuration,
}

impl Crawling {
    pub fn new(roster: Roster, crawler: Crawler, clock: Clock) -> Self {
        let (leaving, left) = unbounded_channel();
        let clock_offset = clock.now().duration_since(Timestamp::now());
        Self { roster, crawler, crawls: Crawls::new(STEP_PAUSE), leaving, left, clock_offset }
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
        self.crawls.start(&self.crawler, concurrency, || {
            Some(crawl(self.crawler.clone(), self.roster.start(now)?, now, self.leaving.clone()))
        });
        let due_at = self.roster.next_due().filter(|due_at| *due_at > now)?;
        Some(due_at.duration_since(now).unsigned_abs())
    }

    /// Returns when another crawl may be able to start. Nothing is lost if it is dropped first.
    pub async fn wait(&mut self, until_due: Option<Duration>) -> anyhow::Result<()> {
        tokio::select! {
            () = sleep(until_due.unwrap_or_default()), if until_due.is_some() => {}
            Some(name) = self.left.recv() => self.roster.leave_host(&name),
            ended = self.crawls.wait(&self.crawler) => if let Some(ended) = ended {
                let (name, plan) = ended.context("the schedule has lost track of a site")?;
                self.roster.finish(name, plan, self.now());
            },
        }
        Ok(())
    }

    /// Lets the crawls under way finish for a while, and gives the plans that are not yet saved.
    pub async fn wind_down(mut self, patience: Duration) -> Plans {
        let now = self.now();
        let mut running = self.crawls.into_running();
        let finishing = async {
            while let Some(Ok((name, plan))) = running.join_next().await {
                self.roster.finish(name, plan, now);
            }
        };
        let _ = timeout(patience, finishing).await;
        running.shutdown().await;
        self.roster.unsaved
    }
}

async fn crawl(
    crawler: Crawler,
    run: Run,
    began: Timestamp,
    leaving: UnboundedSender<Name>,
) -> (Name, Plan) {
    let plan = match run.source.site() {
        Ok(site) => {
            let site = Arc::new(site);
            let outcome = crawler.crawl(&site, || _ = leaving.send(run.name.clone())).await;
            let failed = outcome.verdict == Verdict::Failed;
            match failed && crawler.writer().fault().is_some() {
                true => plan::after_unstored_run(&site, began),
                false => plan::after_run(
                    &site,
                    began,
                    run.failures,
                    Ending { failed, retry_at: outcome.retry_at },
                ),
            }
        }
        Err(error) => {
            error!(site = %run.name, %error, "cannot crawl");
            plan::after_no_run(began)
        }
    };
    (run.name, plan)
}
