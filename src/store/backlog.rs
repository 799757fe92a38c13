//! The crawls that wait for their commit.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tokio::sync::Notify;

pub struct Backlog {
    /// The memory that the crawls of one commit may hold.
    batch_bytes: usize,
    crawls: AtomicUsize,
    bytes: AtomicUsize,
    grew: Notify,
}

/// A crawl's place in the backlog, until it is dropped.
pub(super) struct Ticket<'a> {
    backlog: &'a Backlog,
    bytes: usize,
}

impl Backlog {
    pub(super) fn new(batch_bytes: usize) -> Self {
        Self { batch_bytes, crawls: 0.into(), bytes: 0.into(), grew: Notify::new() }
    }

    pub(super) fn join(&self, bytes: usize) -> Ticket<'_> {
        self.crawls.fetch_add(1, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
        self.grew.notify_one();
        Ticket { backlog: self, bytes }
    }

    /// How many of so many running crawls are still fetching or reading.
    pub fn at_work(&self, running: usize) -> usize {
        running.saturating_sub(self.crawls.load(Relaxed))
    }

    /// One batch can gather while another is written.
    pub fn has_room(&self) -> bool {
        self.bytes.load(Relaxed) < 2 * self.batch_bytes
    }

    /// Returns when a crawl has joined, so that another can start in its place.
    pub async fn grown(&self) {
        self.grew.notified().await;
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.backlog.crawls.fetch_sub(1, Relaxed);
        self.backlog.bytes.fetch_sub(self.bytes, Relaxed);
    }
}
