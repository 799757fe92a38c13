//! What went wrong with a crawl's pages, and how much that matters to the site.

use jiff::Timestamp;

use super::{context::Crawl, stop::Stop};
use crate::{
    drift::Doubt,
    fetch::{self, ErrorKind},
};

/// Why a crawl does not confirm its site.
#[derive(Clone, Debug)]
pub(super) enum Setback {
    Failed(String),
    Held(Doubt),
}

impl Setback {
    pub fn reason(&self) -> &str {
        match self {
            Self::Failed(reason) | Self::Held(Doubt { reason, .. }) => reason,
        }
    }
}

#[derive(Default)]
pub(super) struct Troubles {
    /// The first trouble with a page that the site needs.
    pub setback: Option<Setback>,
    /// Why a page that had events is no more.
    pub vanished: Option<String>,
    /// A page that the operator named does not exist.
    pub is_not_found: bool,
    /// There are further pages, which were not read.
    pub truncated: bool,
    /// The host asked for no request before this.
    pub retry_at: Option<Timestamp>,
    pub warnings: Vec<String>,
}

impl Troubles {
    pub fn note_failure(&mut self, crawl: &Crawl, stop: &Stop, error: &fetch::Error) {
        if stop.is_named {
            self.retry_at = self.retry_at.max(error.retry_at);
            self.is_not_found |= error.is_not_found();
        }
        if stop.is_named || !is_absent(error) {
            return self.note_setback(crawl, stop, Setback::Failed(error.to_string()));
        }
        if had_events(crawl, stop) {
            self.vanished.get_or_insert_with(|| error.to_string());
        }
        // A series ends in a page that does not exist.
        if !stop.is_in_series() {
            self.warnings.push(error.to_string());
        }
    }

    /// A link that has never led to events may be broken for good, and must not fail its site.
    pub fn note_setback(&mut self, crawl: &Crawl, stop: &Stop, setback: Setback) {
        if stop.is_named || had_events(crawl, stop) {
            self.setback.get_or_insert(setback);
        } else {
            self.truncated = true;
            self.warnings.push(setback.reason().to_owned());
        }
    }
}

/// The page does not exist or may not be fetched, so trying again will not help.
pub(super) fn is_absent(error: &fetch::Error) -> bool {
    error.is_not_found() || error.kind == ErrorKind::Forbidden
}

fn had_events(crawl: &Crawl, stop: &Stop) -> bool {
    let page = crawl.earlier_page(stop.key());
    page.is_some_and(|page| page.content.is_some() || !page.next.is_empty())
}
