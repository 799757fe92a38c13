//! Counts the crawls that wait for their commit, and those still to come. The writer uses this to
//! size its batches, and whoever starts crawls to bound the memory that they hold.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Backlog {
    /// The memory that the crawls of one commit may hold.
    pub(super) batch_bytes: usize,
    /// The crawls that have begun, whether they are still at work or wait here.
    begun: AtomicUsize,
    crawls: AtomicUsize,
    bytes: AtomicUsize,
}

/// A crawl's promise that it will write, until it is dropped.
pub struct Promise<'a>(&'a Backlog);

/// A crawl's place in the backlog, until it is dropped.
pub(super) struct Ticket<'a> {
    backlog: &'a Backlog,
    bytes: usize,
}

impl Backlog {
    pub(super) fn new(batch_bytes: usize) -> Self {
        Self { batch_bytes, begun: 0.into(), crawls: 0.into(), bytes: 0.into() }
    }

    pub fn expect(&self) -> Promise<'_> {
        self.begun.fetch_add(1, Relaxed);
        Promise(self)
    }

    pub(super) fn expects_more(&self) -> bool {
        self.at_work(self.begun.load(Relaxed)) > 0
    }

    pub(super) fn join(&self, bytes: usize) -> Ticket<'_> {
        self.crawls.fetch_add(1, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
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
}

impl Drop for Promise<'_> {
    fn drop(&mut self) {
        self.0.begun.fetch_sub(1, Relaxed);
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.backlog.crawls.fetch_sub(1, Relaxed);
        self.backlog.bytes.fetch_sub(self.bytes, Relaxed);
    }
}
