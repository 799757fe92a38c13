//! The crawls under way, for the daemon and for `hedgerow crawl` alike.
//!
//! Each may hold a page in memory, so only a few are at work at once, besides those that wait for
//! slow hosts.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    task::{JoinError, JoinSet},
    time::sleep,
};

use super::{crawler::Crawler, outcome::Outcome};
use crate::{config::Site, drift::Ground, store};

const FEW: usize = 16;

/// Each crawl is known by a key of the caller's choosing.
pub struct Crawls<K> {
    running: JoinSet<Progress<K>>,
    leaving: UnboundedSender<K>,
    left: UnboundedReceiver<K>,
    /// The ground for a hold that every crawl overrules.
    waived: Option<Ground>,
    pace: CrawlPace,
    /// Only the pace kept another from starting.
    is_paced: bool,
}

pub enum Progress<K> {
    /// A crawl has done with its host, and has only its commit to wait for.
    Left(K),
    /// An error is the database's.
    Ended(K, Arc<Site>, Result<Outcome, store::Error>),
    /// Enough time has passed to let more crawls in.
    Paused,
}

impl<K: Clone + Send + Sync + 'static> Crawls<K> {
    /// While a core is free, more crawls are let in after each `pause`. A short one gets past many
    /// slow hosts sooner, and a long one holds fewer pages in memory.
    pub fn new(pause: Duration, waived: Option<Ground>) -> Self {
        let ((leaving, left), pace) = (unbounded_channel(), CrawlPace::new(pause));
        Self { running: JoinSet::new(), leaving, left, waived, pace, is_paced: false }
    }

    /// Crawls the sites that `next` gives, while there is room.
    pub fn start(
        &mut self,
        crawler: &Crawler,
        concurrency: usize,
        mut next: impl FnMut() -> Option<(K, Site)>,
    ) {
        let backlog = crawler.writer().backlog();
        let room = self.pace.room(backlog.at_work(self.count()), crawler.cores.are_idle());
        self.is_paced = false;
        while backlog.has_room() && backlog.at_work(self.count()) < concurrency {
            self.is_paced = backlog.at_work(self.count()) >= room;
            let Some((key, site)) = (!self.is_paced).then(&mut next).flatten() else { return };
            let (crawler, site) = (crawler.clone(), Arc::new(site));
            let (waived, leaving) = (self.waived, self.leaving.clone());
            self.running.spawn(async move {
                let outcome =
                    crawler.try_crawl(&site, waived, || _ = leaving.send(key.clone())).await;
                Progress::Ended(key, site, outcome)
            });
        }
    }

    /// Waits until there may be room for another. Nothing is lost if it is dropped first.
    pub async fn wait(&mut self) -> Result<Progress<K>, JoinError> {
        tokio::select! {
            // In this order, no crawl is said to leave after it has ended.
            biased;
            Some(key) = self.left.recv() => Ok(Progress::Left(key)),
            Some(ended) = self.running.join_next() => ended,
            () = sleep(self.pace.pause), if self.is_paced => Ok(Progress::Paused),
        }
    }

    pub fn count(&self) -> usize {
        self.running.len()
    }

    /// Cuts short the crawls that have not reached their commit.
    pub async fn abort(mut self) {
        self.running.shutdown().await;
    }
}

struct CrawlPace {
    pause: Duration,
    stepped_at: Instant,
    /// An estimate: the crawls that were at work when all were last waiting, less one a step since.
    waiting_for_hosts: usize,
}

impl CrawlPace {
    fn new(pause: Duration) -> Self {
        Self { pause, stepped_at: Instant::now(), waiting_for_hosts: 0 }
    }

    /// The room changes at most once in each pause.
    fn room(&mut self, at_work: usize, are_all_waiting: bool) -> usize {
        if self.stepped_at.elapsed() >= self.pause {
            self.stepped_at = Instant::now();
            self.waiting_for_hosts =
                if are_all_waiting { at_work } else { self.waiting_for_hosts.saturating_sub(1) };
        }
        FEW + self.waiting_for_hosts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crawls_that_hang_keep_their_extra_room_while_others_come_and_go() {
        let mut pace = CrawlPace::new(Duration::ZERO);
        assert_eq!(pace.room(80, true), 80 + FEW);
        assert_eq!(pace.room(90, false), 79 + FEW);
        assert_eq!((0..100).map(|_| pace.room(20, false)).last(), Some(FEW));
    }
}
