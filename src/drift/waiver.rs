//! What the operator overrules by accepting a held crawl.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Doubt, Ground};

/// Covers the ground of the hold. Once the very reason that the operator read has come up again, it
/// also covers the grounds that lay hidden behind it, or the two could only be waived in turn.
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
