//! What a first crawl of an address would find.

use std::sync::Arc;

use anyhow::Context;
use jiff::civil::Date;
use url::Url;

use super::Preview;
use crate::{
    detail,
    event::Record,
    extract::{self, Reading},
    fetch::{Response, redact},
    folding::folded,
};

/// How many frames, schedules and later months are tried for a page with no events of its own.
const MOST_ONWARD: usize = 3;

pub struct TrialCrawl {
    /// As it was asked for.
    pub url: Url,
    pub response: Arc<Response>,
    /// Of the page with the events, which may be one that the first leads on to.
    pub reading: Reading,
    /// The page that `reading` is of.
    pub listing: Arc<Response>,
    /// The feeds that the first page offers.
    pub feeds: Vec<Url>,
    /// Pages that it leads on to, which are on other hosts and were not followed.
    pub elsewhere: Vec<Url>,
    /// Another host that has the page's schedule, and that a crawl must be allowed.
    pub needed_host: Option<String>,
    /// How the events were reached, in sentences.
    pub notes: Vec<String>,
    today: Date,
}

impl Preview {
    pub async fn trial(
        &mut self,
        url: &Url,
        response: Arc<Response>,
    ) -> anyhow::Result<TrialCrawl> {
        let reading = self
            .on_thread(&response, extract::read)
            .await
            .with_context(|| redact(&response.url))?;
        let is_allowed = |url: &Url| response.links.allows(url, &self.site.fetch);
        // Site builders keep their customers' files on hosts of their own.
        let (onward, elsewhere): (Vec<_>, Vec<_>) = reading
            .next_pages
            .iter()
            .cloned()
            .partition(|url| is_allowed(url) || !detail::is_page(url));
        let mut trial = TrialCrawl {
            url: url.clone(),
            response: Arc::clone(&response),
            feeds: reading.feeds.clone(),
            reading,
            listing: Arc::clone(&response),
            elsewhere,
            needed_host: None,
            notes: Vec::new(),
            today: self.now.date(),
        };
        let mut origin = response.links.clone();
        for url in onward.iter().take(MOST_ONWARD) {
            let has_enough = |reading: &Reading| match detail::is_page(url) {
                true => reading.records.len() + reading.undated.len() > 0,
                false => trial.upcoming().count() > 2,
            };
            if !has_enough(&trial.reading)
                && let Some(inner) = self.fetch_further(url, &response.links).await
                && let Ok(found) = self.on_thread(&inner, extract::read).await
                && (
                    found.records.iter().filter(|it| trial.is_upcoming(it)).count(),
                    found.records.len() + found.undated.len(),
                ) > (trial.upcoming().count(), trial.reading.records.len())
            {
                trial.notes = vec![format!(
                    "The events are on {}, which each crawl will follow.",
                    redact(url)
                )];
                let host = url.host_str().filter(|_| !response.links.allows(url, &self.site.fetch));
                trial.needed_host = host.map(String::from);
                (origin, trial.reading, trial.listing) = (inner.links.clone(), found, inner);
            }
        }
        trial.notes.extend(self.follow_undated(&mut trial.reading, &origin).await);
        Ok(trial)
    }
}

impl TrialCrawl {
    pub fn is_sure(&self) -> bool {
        !self.reading.records.is_empty() && self.reading.unsure.is_none()
    }

    pub fn upcoming(&self) -> impl Iterator<Item = &Record> {
        self.reading.records.iter().filter(|record| self.is_upcoming(record))
    }

    fn is_upcoming(&self, record: &Record) -> bool {
        record.ends_at.unwrap_or(record.starts_at).date() >= self.today
    }

    /// The share of the other's upcoming events that this has too.
    pub(super) fn share_of(&self, other: &Self) -> f64 {
        const SAMPLE: usize = 100;
        let has = |wanted: &&Record| {
            let title = folded(&wanted.title);
            let same_day =
                self.upcoming().filter(|own| own.starts_at.date() == wanted.starts_at.date());
            same_day
                .map(|own| folded(&own.title))
                .any(|own| own.contains(&title) || title.contains(&own))
        };
        let wanted = || other.upcoming().take(SAMPLE);
        wanted().filter(has).count() as f64 / wanted().count().max(1) as f64
    }
}
