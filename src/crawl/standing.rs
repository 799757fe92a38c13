//! How a site is doing after a crawl.

use jiff::{SignedDuration, ZonedDateTime};

use super::context::Crawl;
use crate::{
    drift::{Health, Verdict},
    store::sites::{LastCrawl, Memory},
};

/// A site is quiet once nothing is to come and it has added nothing for this long, which is longer
/// than a summer break.
const QUIET_AFTER: SignedDuration = SignedDuration::from_hours(90 * 24);

pub(super) fn is_quiet(memory: &Memory, now: &ZonedDateTime) -> bool {
    memory.last_day.is_none_or(|day| day < now.date())
        && memory.grew_at.is_some_and(|time| time.duration_until(now.timestamp()) > QUIET_AFTER)
}

/// `memory` is what this crawl leaves.
pub(super) fn last_crawl(
    crawl: &Crawl,
    verdict: Verdict,
    reason: Option<String>,
    memory: &Memory,
) -> LastCrawl {
    const RULES_BROKEN: &str =
        "its rules no longer read the page, and a learned pattern does; update or remove them";
    const QUIET: &str =
        "nothing is to come or has been added for 90 days; check whether the listing has moved";
    let (health, reason) = match verdict {
        Verdict::Failed => (Health::Failing, reason),
        Verdict::Held => (Health::Held, reason),
        _ if memory.pages.iter().any(|page| page.rules_broken) => {
            (Health::RulesBroken, Some(RULES_BROKEN.into()))
        }
        _ if is_quiet(memory, &crawl.now) => (Health::Quiet, Some(QUIET.into())),
        _ => (Health::Ok, reason),
    };
    let now = crawl.now.timestamp();
    let lasting = crawl.before.last.as_ref().filter(|earlier| earlier.health == health);
    LastCrawl {
        health,
        health_since: lasting.map_or(now, |earlier| earlier.health_since),
        verdict,
        reason,
        crawled_at: now,
        failures: match verdict {
            Verdict::Failed => lasting.map_or(0, |earlier| earlier.failures).saturating_add(1),
            _ => 0,
        },
    }
}
