//! Runs a crawl's stages in order.

use std::{any::Any, ops::ControlFlow, panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;

use super::{
    commit::Writes,
    context::Crawl,
    crawler::Crawler,
    decide::{self, CrawlDecision},
    details::{self, Details, Followed},
    lost_listing,
    outcome::Outcome,
    remember::{Findings, remember},
    walk::Walk,
};
use crate::{config::Site, drift::Ground, store};

/// A crawl starts again if another process has changed its site meanwhile.
const MOST_ATTEMPTS: usize = 4;

impl Crawler {
    /// Crawls a site, overruling the ground that it is held for. An error is the database's.
    /// `leave` is called when the crawl has done with its host and has only its commit to wait for.
    pub async fn try_crawl(
        &self,
        site: &Arc<Site>,
        waived: Option<Ground>,
        leave: impl Fn(),
    ) -> Result<Outcome, store::Error> {
        let _promise = self.writer().backlog().expect();
        for _ in 0..MOST_ATTEMPTS {
            let crawl = Crawl::begin(self, site, waived)?;
            if crawl.is_new() {
                if self.has_lost_its_file(&site.name) {
                    return Ok(Outcome::unrecorded(site, "its file has just gone".to_owned()));
                } else if Box::pin(self.follow_rename(site)).await? {
                    continue;
                }
            }
            // Boxed, so that a crawl which waits for its commit is small.
            let writes = Box::pin(prepare(crawl)).await?;
            let committed = writes.commit(self.writer());
            leave();
            if let Some(outcome) = committed.await? {
                Box::pin(self.send_alerts(&site.name)).await?;
                return Ok(outcome);
            }
        }
        Ok(Outcome::unrecorded(site, "another process keeps changing this site".to_owned()))
    }
}

/// Does all of a crawl but the writing. A panic fails the crawl like any other trouble.
async fn prepare(crawl: Arc<Crawl>) -> Result<Box<Writes>, store::Error> {
    let findings = match AssertUnwindSafe(explore(&crawl)).catch_unwind().await {
        Ok(findings) => findings?,
        Err(panic) => Findings::failure(reason_for(&*panic), None),
    };
    Ok(Box::new(remember(&crawl, findings)))
}

async fn explore(crawl: &Arc<Crawl>) -> Result<Findings, store::Error> {
    // The host has asked not to be visited yet.
    let retry_at = crawl.before.memory.retry_at.filter(|time| *time > crawl.now.timestamp());
    let last_reason = crawl.before.last.as_ref().and_then(|last| last.reason.as_ref());
    if let (Some(_), Some(reason)) = (retry_at, last_reason) {
        return Ok(Findings::failure(reason.clone(), retry_at));
    }

    let walk = Walk::run(crawl).await?;
    let (walk, followed, decision) = match decide::without_sightings(crawl, &walk) {
        Some(decision) if !details::are_due(crawl, &walk) => (walk, None, decision),
        _ => complete_and_decide(crawl, walk).await?,
    };
    let search = lost_listing::look(crawl, &walk, &decision).await;
    Ok(Findings { walk, followed, decision, search })
}

type Decided = (Box<Walk>, Option<Followed>, CrawlDecision);

async fn complete_and_decide(
    crawl: &Arc<Crawl>,
    mut walk: Box<Walk>,
) -> Result<Decided, store::Error> {
    let finish = |crawl: &Crawl, mut walk: Box<Walk>, details: Details| {
        let (records, followed) = details.finish(crawl, &walk);
        let decision = decide::decide(crawl, &mut walk, records, &followed)?;
        Ok((walk, Some(followed), decision))
    };
    // With no detail page to fetch, as is usual, the crawl is decided without leaving its core.
    let begun = crawl.compute(move |crawl| {
        let records = walk.records(crawl)?;
        let details = Details::new(crawl, &walk, records)?;
        Ok(match details.has_pages_to_fetch() {
            true => ControlFlow::Continue((walk, details)),
            false => ControlFlow::Break(finish(crawl, walk, details)?),
        })
    });
    match begun.await? {
        ControlFlow::Break(decided) => Ok(decided),
        ControlFlow::Continue((walk, details)) => {
            let details = Box::pin(details.fetch(crawl)).await?;
            crawl.compute(move |crawl| finish(crawl, walk, details)).await
        }
    }
}

fn reason_for(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let message = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    format!("a fault in hedgerow ({message}); please report it, with the page")
}
