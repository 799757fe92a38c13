//! The crawls under way, and how many may be at work at once.
//!
//! Each may hold a page in memory, so there are only a few, besides those that wait for slow hosts.

use std::time::{Duration, Instant};

use tokio::{
    task::{JoinError, JoinSet},
    time::sleep,
};

use super::Crawler;

const FEW: usize = 16;

pub struct Crawls<T> {
    running: JoinSet<T>,
    pace: Pace,
    /// Only the pace kept another from starting.
    is_paced: bool,
}

impl<T: Send + 'static> Crawls<T> {
    /// While a core is free, more crawls are let in after each `pause`.
    pub fn new(pause: Duration) -> Self {
        Self { running: JoinSet::new(), pace: Pace::new(pause), is_paced: false }
    }

    /// Starts the crawls that `next` gives, while there is room.
    pub fn start<F>(
        &mut self,
        crawler: &Crawler,
        concurrency: usize,
        mut next: impl FnMut() -> Option<F>,
    ) where
        F: Future<Output = T> + Send + 'static,
    {
        let backlog = crawler.writer().backlog();
        let room = self.pace.room(backlog.at_work(self.running.len()), crawler.is_idle());
        self.is_paced = false;
        while backlog.has_room() && backlog.at_work(self.running.len()) < concurrency {
            self.is_paced = backlog.at_work(self.running.len()) >= room;
            let Some(crawl) = (!self.is_paced).then(&mut next).flatten() else { return };
            self.running.spawn(crawl);
        }
    }

    /// Waits until there may be room for another, and gives the crawl that has ended, if one has.
    pub async fn wait(&mut self, crawler: &Crawler) -> Option<Result<T, JoinError>> {
        tokio::select! {
            biased;
            Some(ended) = self.running.join_next() => Some(ended),
            () = crawler.writer().backlog().grown() => None,
            () = sleep(self.pace.pause), if self.is_paced => None,
        }
    }

    pub fn count(&self) -> usize {
        self.running.len()
    }

    pub fn into_running(self) -> JoinSet<T> {
        self.running
    }
}

struct Pace {
    pause: Duration,
    stepped_at: Instant,
    /// An estimate: the crawls that were at work when all were last waiting, less one a step since.
    waiting_for_hosts: usize,
}

impl Pace {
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
        let mut pace = Pace::new(Duration::ZERO);
        assert_eq!(pace.room(80, true), 80 + FEW);
        assert_eq!(pace.room(90, false), 79 + FEW);
        assert_eq!((0..100).map(|_| pace.room(20, false)).last(), Some(FEW));
    }
}
