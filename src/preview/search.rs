//! Tries the best few of a page's candidates, and takes the one that reads best.

use rustc_hash::FxHashSet;
use url::Url;

use super::{Preview, TrialCrawl};
use crate::{
    extract::Kind,
    fetch::Origin,
    find::{self, ListingCandidate},
};

const MOST_TRIED: usize = 5;
const MOST_FEEDS: usize = 2;
/// A link on a page that was itself only tried counts for this much.
const SECOND_HAND: f64 = 0.8;
/// A feed has the same events if it has this share of a page's.
const SAME_EVENTS: f64 = 0.8;

impl Preview {
    /// The best listing that the page leads to, apart from the `known` addresses.
    pub async fn search(
        &mut self,
        start: &TrialCrawl,
        known: &[Url],
        on_try: &(dyn Fn(&Url) + Sync),
    ) -> Option<TrialCrawl> {
        let mut seen: FxHashSet<_> =
            known.iter().chain([&start.url, &start.response.url]).cloned().collect();
        let mut queue = self.leads(start, 1.0).await;
        let mut best: Option<(Merit, TrialCrawl)> = None;
        for _ in 0..MOST_TRIED {
            queue.retain(|(candidate, _)| !seen.contains(&candidate.url));
            queue.sort_by(|(a, _), (b, _)| b.score.total_cmp(&a.score));
            let Some((candidate, origin)) = queue.first().cloned() else { break };
            let is_settled = best.as_ref().is_some_and(|(merit, _)| merit.is_good());
            if is_settled && !candidate.is_promising() {
                break;
            }
            seen.insert(candidate.url.clone());
            on_try(&candidate.url);
            let Some(trial) = self.try_link(&candidate.url, &origin).await else { continue };
            if known.contains(&trial.response.url) {
                continue;
            }
            if trial.upcoming().next().is_none() {
                queue.extend(
                    self.leads(&trial, SECOND_HAND)
                        .await
                        .into_iter()
                        .filter(|it| it.0.is_promising()),
                );
            }
            let merit = Merit::of(&trial, &candidate);
            // Any page may mention a date, so one that nothing spoke for has to read well.
            let counts =
                merit.is_good() || candidate.is_promising() && !trial.reading.records.is_empty();
            if counts && best.as_ref().is_none_or(|(other, _)| merit > *other) {
                best = Some((merit, trial));
            }
        }
        let (_, page) = best?;
        Some(self.feed_for(&page, start).await.unwrap_or(page))
    }

    /// Whether a listing that was found should be taken in place of the page that led to it. A home
    /// page that has events of its own often shows only the next few.
    pub fn is_better(found: &TrialCrawl, start: &TrialCrawl) -> bool {
        let has_as_many = found.upcoming().count() >= start.upcoming().count();
        match start.is_sure() && start.upcoming().next().is_some() {
            true => found.is_sure() && has_as_many && found.share_of(start) >= 0.5,
            false => {
                start.reading.records.is_empty()
                    || found.is_sure() && found.upcoming().next().is_some()
            }
        }
    }

    async fn leads(&self, trial: &TrialCrawl, weight: f64) -> Vec<(ListingCandidate, Origin)> {
        let TrialCrawl { response, .. } = trial;
        let mut candidates = self.on_thread(response, find::candidates).await.unwrap_or_default();
        let is_own =
            |candidate: &ListingCandidate| response.links.allows(&candidate.url, &self.site.fetch);
        candidates.retain(|it| is_own(it) || it.is_promising() && it.url.has_host());
        let weighed = |it: ListingCandidate| {
            (ListingCandidate { score: weight * it.score, ..it }, response.links.clone())
        };
        candidates.into_iter().map(weighed).collect()
    }

    pub async fn try_link(&mut self, url: &Url, origin: &Origin) -> Option<TrialCrawl> {
        let response = self.fetch_further(url, origin).await?;
        self.trial(url, response).await.ok()
    }

    /// A feed that has the page's events, since no redesign can break a feed.
    async fn feed_for(&mut self, page: &TrialCrawl, start: &TrialCrawl) -> Option<TrialCrawl> {
        let offered = [page, start].into_iter().filter(|_| page.reading.kind == Kind::Html);
        let feeds: Vec<_> = offered
            .flat_map(|it| it.feeds.iter().map(move |url| (url, &it.response.links)))
            .collect();
        for (url, origin) in feeds.into_iter().take(MOST_FEEDS) {
            if let Some(feed) = self.try_link(url, origin).await
                && feed.reading.kind != Kind::Html
                && feed.share_of(page) >= SAME_EVENTS
            {
                return Some(feed);
            }
        }
        None
    }
}

/// Compared in the order of its fields.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    is_sure: bool,
    has_upcoming: bool,
    worth: f64,
}

impl Merit {
    /// More events count for less and less, so that a clean list with a telling name beats a long,
    /// doubtful one. A document is for one year, and the page that links to it outlasts it.
    fn of(trial: &TrialCrawl, candidate: &ListingCandidate) -> Self {
        let upcoming = trial.upcoming().count();
        let events = upcoming as f64 + 0.1 * (trial.reading.records.len() - upcoming) as f64;
        let confidence = trial.reading.listing.as_ref().map_or(1.0, |it| f64::from(it.confidence));
        let lasting = if candidate.kind == find::LinkKind::Document { 0.5 } else { 1.0 };
        let worth = confidence * events.ln_1p() * candidate.score.sqrt() * lasting;
        Self { is_sure: trial.is_sure(), has_upcoming: upcoming > 0, worth }
    }

    fn is_good(&self) -> bool {
        self.is_sure && self.has_upcoming
    }
}
