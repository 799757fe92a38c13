//! What the operator overrules by accepting a held crawl.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Doubt, Ground};

/// Covers the ground that the site is held for. A hold names only its first ground, and there may
/// be later ones. Those are covered too if the very same reason comes up again, which shows that
/// this is the page that the operator looked at.
#[derive(Debug)]
pub struct Waiver {
    ground: Ground,
    /// As the operator was told it, perhaps after a page's address.
    reason: String,
    has_recurred: AtomicBool,
}

impl Waiver {
    pub fn new(ground: Ground, reason: String) -> Self {
        Self { ground, reason, has_recurred: AtomicBool::new(false) }
    }

    pub fn covers(&self, doubt: &Doubt) -> bool {
        if doubt.ground == self.ground {
            self.has_recurred.fetch_or(self.reason.ends_with(&doubt.reason), Relaxed);
            return true;
        }
        doubt.ground > self.ground && self.has_recurred.load(Relaxed)
    }
}
