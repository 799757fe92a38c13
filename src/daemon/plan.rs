//! When a site runs next, given how its last run went.

use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::xxh3_64;

use crate::{config::Site, store::schedule::NextCrawl};

/// Even a site that has failed for weeks is tried daily.
const LONGEST_BACK_OFF: SignedDuration = SignedDuration::from_hours(24);

/// How a run ended, as far as the schedule cares.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ending {
    pub(super) failed: bool,
    /// The host asked to be left alone until then.
    pub(super) retry_at: Option<Timestamp>,
}

/// The first failure costs nothing. Each further one doubles the wait, by skipping runs.
pub(super) fn after_run(site: &Site, began: Timestamp, failures: u32, ending: Ending) -> NextCrawl {
    let in_zone = |time: Timestamp| time.to_zoned_datetime(site.zone.clone());
    let failures = if ending.failed { failures.saturating_add(1) } else { 0 };
    let mut last = began;
    if failures > 1 {
        let period = site.schedule.period(&in_zone(began));
        let wait = period.saturating_mul(2_i32.saturating_pow(failures - 1)).min(LONGEST_BACK_OFF);
        last = began.checked_add((wait - period).max(SignedDuration::ZERO)).unwrap_or(began);
    }
    let due_at = site.schedule.next_after(&in_zone(last), xxh3_64(site.name.as_bytes()));
    NextCrawl {
        due_at: due_at.max(ending.retry_at.unwrap_or(due_at)),
        planned_at: began,
        failures,
        fingerprint: site.fingerprint,
    }
}

/// A run that the database could not take is no fault of the site's, and is soon made again.
pub(super) fn after_unstored_run(site: &Site, began: Timestamp) -> NextCrawl {
    let plan = after_run(site, began, 0, Ending::default());
    let soon = began.checked_add(SignedDuration::from_mins(15)).unwrap_or(began);
    NextCrawl { due_at: plan.due_at.min(soon), ..plan }
}

/// For settings that were good and no longer are, as when the folder of a local page has gone.
pub(super) fn after_no_run(began: Timestamp) -> NextCrawl {
    let due_at = began.checked_add(SignedDuration::from_hours(1)).unwrap_or(began);
    NextCrawl { due_at, planned_at: began, failures: 0, fingerprint: 0 }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::config::Settings;

    fn site(schedule: &str) -> Site {
        let text = format!("url = 'https://a.example'\ntimezone = 'UTC'\nschedule = '{schedule}'");
        Site::parse(Path::new("a.toml"), &text, &Settings::default()).unwrap()
    }

    fn hours_between_failures(schedule: &str) -> Vec<i64> {
        let site = site(schedule);
        let mut plan = after_run(&site, Timestamp::UNIX_EPOCH, 0, Ending::default());
        let fail = |_| {
            let failed = Ending { failed: true, retry_at: None };
            plan = after_run(&site, plan.due_at, plan.failures, failed);
            plan.due_at.duration_since(plan.planned_at).as_hours()
        };
        (0..7).map(fail).collect()
    }

    #[test]
    fn failures_double_the_wait_up_to_a_day() {
        assert_eq!(hours_between_failures("1h"), [1, 2, 4, 8, 16, 24, 24]);
        assert_eq!(hours_between_failures("0 * * * *"), [1, 2, 4, 8, 16, 24, 24]);
        assert_eq!(hours_between_failures("7d"), [168; 7]);
    }

    #[test]
    fn success_ends_the_back_off_but_not_a_wait_that_the_host_asked_for() {
        let (site, began) = (site("0 * * * *"), Timestamp::UNIX_EPOCH);
        let plan = after_run(&site, began, u32::MAX, Ending::default());
        assert_eq!((plan.failures, plan.due_at.as_second()), (0, 3600));
        let retry_at = Timestamp::from_second(9000).ok();
        let plan = after_run(&site, began, 0, Ending { failed: true, retry_at });
        assert_eq!(Some(plan.due_at), retry_at);
    }
}
