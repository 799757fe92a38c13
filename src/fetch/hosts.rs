//! What is remembered of each host: whose turn it is, and its robots.txt.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, sleep_until},
};
use url::{Position, Url};

use super::{Error, robots::Robots};

/// Past this, idle hosts are forgotten, which costs each one request for its robots.txt.
const MEMORY_BUDGET: usize = 64 << 20;
/// A host's share of the budget apart from its rules: its state, its name and its slot in the map.
const BYTES_PER_HOST: usize = 400;

/// More than one, so that a page that hangs does not hold up the other sites on its host.
const REQUESTS_PER_HOST: usize = 4;

/// A longer Crawl-delay is reported as a time to come back, not slept.
const LONGEST_CRAWL_DELAY_SLEPT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Hosts(Mutex<HostTable>);

#[derive(Default)]
struct HostTable {
    hosts: HashMap<Box<str>, Arc<Host>>,
    /// What the last sweep left, plus all that has been added since.
    bytes: usize,
}

/// A scheme, name and port: the scope of a robots.txt.
pub(super) struct Host {
    in_flight: Semaphore,
    /// Held while waiting out the delay. It is fair, so sites take turns.
    queue: tokio::sync::Mutex<()>,
    pace: Mutex<HostPace>,
    /// Held while robots.txt is fetched, so that it is fetched once.
    pub(super) robots: tokio::sync::Mutex<KnownRobots>,
}

#[derive(Default)]
pub(super) struct KnownRobots {
    pub(super) fetched: Option<(Instant, Robots)>,
    pub(super) failed: Option<Box<(Instant, Error)>>,
}

#[derive(Default)]
struct HostPace {
    /// When a request last began or ended, and the pause that it asked for.
    last: Option<(Instant, Duration)>,
    /// The end of a long wait, by the real clock and by the caller's.
    closed_until: Option<(Instant, Timestamp)>,
}

/// The right to make one request. The pause is counted again from its end.
pub(super) struct Turn<'a> {
    host: &'a Host,
    pause: Duration,
    _permit: SemaphorePermit<'a>,
}

impl Hosts {
    pub(super) fn get(&self, url: &Url) -> Arc<Host> {
        let name = &url[..Position::BeforePath];
        let mut table = lock(&self.0);
        if let Some(host) = table.hosts.get(name) {
            return host.clone();
        }
        let host = Arc::new(Host {
            in_flight: Semaphore::new(REQUESTS_PER_HOST),
            queue: Default::default(),
            pace: Default::default(),
            robots: Default::default(),
        });
        table.hosts.insert(name.into(), host.clone());
        table.grow(BYTES_PER_HOST);
        host
    }

    pub(super) fn count(&self, robots: &Robots) {
        lock(&self.0).grow(robots.bytes());
    }
}

impl HostTable {
    /// Hosts are forgotten in no order. Crawls come round in a cycle, so forgetting the least
    /// recent would always forget the next one needed.
    fn grow(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.bytes <= MEMORY_BUDGET {
            return;
        }
        let (now, target) = (Instant::now(), MEMORY_BUDGET / 4 * 3);
        let mut kept = 0;
        self.hosts.retain(|_, host| {
            let keep = kept < target || Arc::strong_count(host) > 1 || host.is_owed_a_pause(now);
            kept += if keep { host.bytes() } else { 0 };
            keep
        });
        // Busy hosts may hold more than the target; that must not bring a sweep for each new host.
        self.bytes = kept.min(target);
    }
}

impl Host {
    /// Waits until `delay` has passed since the last request, and whatever that one asked for.
    pub(super) async fn turn(
        &self,
        delay: Duration,
        crawl_delay: Duration,
        now: Timestamp,
    ) -> Result<Turn<'_>, Error> {
        let _first_in_line = self.queue.lock().await;
        let permit = self.in_flight.acquire().await.map_err(Error::other)?;
        while let Some(ready) = self.not_before(delay, now)? {
            sleep_until(ready).await;
        }
        let mut pause = delay;
        if crawl_delay > LONGEST_CRAWL_DELAY_SLEPT {
            self.close_for(crawl_delay, now);
        } else {
            pause = pause.max(crawl_delay);
        }
        self.pause(pause);
        Ok(Turn { host: self, pause, _permit: permit })
    }

    fn not_before(&self, delay: Duration, now: Timestamp) -> Result<Option<Instant>, Error> {
        let (pace, instant) = (lock(&self.pace), Instant::now());
        if let Some((_, time)) = pace.closed_until.filter(|end| instant < end.0 && now < end.1) {
            return Err(Error::other("put off by Retry-After or Crawl-delay").until(time));
        }
        Ok(pace.last.map(|(at, pause)| at + pause.max(delay)).filter(|ready| *ready > instant))
    }

    /// Makes the next request wait at least this long.
    pub(super) fn pause(&self, pause: Duration) {
        let (mut pace, now) = (lock(&self.pace), Instant::now());
        let owed = pace.last.map(|(at, pause)| (at + pause).saturating_duration_since(now));
        pace.last = Some((now, pause.max(owed.unwrap_or_default())));
    }

    /// Makes requests fail for this long, and says when that ends.
    pub(super) fn close_for(&self, wait: Duration, now: Timestamp) -> Timestamp {
        let time = now.checked_add(wait).unwrap_or(Timestamp::MAX);
        lock(&self.pace).closed_until = Some((Instant::now() + wait, time));
        time
    }

    fn is_owed_a_pause(&self, now: Instant) -> bool {
        let pace = lock(&self.pace);
        pace.last.is_some_and(|(at, pause)| now < at + pause)
            || pace.closed_until.is_some_and(|(end, _)| now < end)
    }

    fn bytes(&self) -> usize {
        let known = self.robots.try_lock().ok();
        let rules = known.and_then(|known| Some(known.fetched.as_ref()?.1.bytes()));
        BYTES_PER_HOST + rules.unwrap_or(0)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.host.pause(self.pause);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_hosts_are_forgotten_but_not_those_in_use_or_owed_a_wait() {
        let hosts = Hosts::default();
        let host = |name: &str| hosts.get(&format!("http://{name}.test/").parse().unwrap());
        let in_use = host("busy");
        host("closed").close_for(Duration::from_secs(3600), Timestamp::UNIX_EPOCH);
        let file = format!("User-agent: *\nDisallow: /{}", "a".repeat(100_000));
        let robots = Robots::parse(file.as_bytes());
        for n in 0..3000 {
            let fetched = (Instant::now(), robots.clone());
            host(&format!("h{n}")).robots.try_lock().unwrap().fetched = Some(fetched);
            hosts.count(&robots);
        }
        let bytes: usize = lock(&hosts.0).hosts.values().map(|host| host.bytes()).sum();
        assert!((MEMORY_BUDGET / 2..MEMORY_BUDGET + 400_000).contains(&bytes), "{bytes}");
        assert!(Arc::ptr_eq(&in_use, &host("busy")));
        assert!(host("closed").is_owed_a_pause(Instant::now()));
    }
}
