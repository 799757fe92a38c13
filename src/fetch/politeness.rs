//! One request on the host's terms: robots.txt, the delay, Retry-After and bounded retries.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{StatusCode, header::RETRY_AFTER};
use tokio::time::{Instant, sleep};

use super::{
    Error, ErrorKind, Fetcher, Origin, Request,
    hosts::Host,
    redirects::MAX_REDIRECTS,
    robots::{self, Robots},
    transport::{Call, RawResponse},
};

const ROBOTS_LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// The pause before the first retry. It doubles for each further one.
const FIRST_BACK_OFF: Duration = Duration::from_millis(250);
/// A longer Retry-After is reported as a time to come back.
const LONGEST_RETRY_SLEPT: Duration = Duration::from_secs(5);
/// One wrong header must not silence a site for good.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

impl Fetcher {
    pub(super) async fn visit(
        &self,
        call: &Call<'_>,
        request: Request<'_>,
    ) -> Result<RawResponse, Error> {
        let host = self.hosts.get(call.url);
        let crawl_delay = match request.origin {
            Origin::Operator if request.options.ignore_robots => Duration::ZERO,
            _ => self.consult_robots(&host, call, request).await?,
        };
        self.persist(&host, call, crawl_delay, request).await
    }

    /// The Crawl-delay, if the request is allowed at all.
    async fn consult_robots(
        &self,
        host: &Host,
        call: &Call<'_>,
        request: Request<'_>,
    ) -> Result<Duration, Error> {
        let asked = Instant::now();
        let mut known = host.robots.lock().await;
        let is_fresh = known.fetched.as_ref().is_some_and(|(at, _)| at.elapsed() < ROBOTS_LIFETIME);
        // Those who queued behind a failure share it, or each would wait out its own timeout.
        let just_failed = known.failed.as_ref().is_some_and(|failed| failed.0 > asked);
        if !is_fresh && !just_failed {
            match Box::pin(self.fetch_robots(host, call, request)).await {
                Ok(robots) => {
                    self.hosts.count(&robots);
                    known.fetched = Some((Instant::now(), robots));
                    known.failed = None;
                }
                Err(error) if error.kind == ErrorKind::Forbidden => return Err(error),
                Err(error) => known.failed = Some(Box::new((Instant::now(), error))),
            }
        }
        // While the file is unreachable, an old copy stands. With none, nothing is allowed.
        match (&known.fetched, &known.failed) {
            (Some((_, robots)), _) if robots.allows(call.url) => Ok(robots.crawl_delay),
            (None, Some(failed)) => Err(failed.1.clone()),
            _ => Err(Error::ruled_out(request.origin)),
        }
    }

    async fn fetch_robots(
        &self,
        host: &Host,
        page: &Call<'_>,
        request: Request<'_>,
    ) -> Result<Robots, Error> {
        let mut url = page.url.join("/robots.txt").map_err(Error::other)?;
        let mut reach = page.reach;
        for hop in 0..=MAX_REDIRECTS {
            let whole = Call::get(&url, reach, request.options);
            let call = Call { max_bytes: robots::MAX_BYTES, truncate: true, ..whole };
            let reply = match self.persist(host, &call, Duration::ZERO, request).await {
                Ok(reply) => reply,
                Err(error) if error.kind == ErrorKind::Forbidden && hop > 0 => break,
                Err(error) if matches!(error.kind, ErrorKind::Status(_)) => {
                    return Err(
                        error.context("nothing may be crawled until robots.txt can be read")
                    );
                }
                Err(error) => return Err(error),
            };
            if reply.status.is_success() {
                return Ok(Robots::parse(&reply.body));
            }
            let Ok(Some(next)) = reply.redirect(&url) else { break };
            (url, reach) = (next, reach.min(reply.network));
        }
        // The file is "unavailable", which allows everything (RFC 9309, 2.3.1.2 and 2.3.1.3).
        Ok(Robots::default())
    }

    /// Makes the call in its turn, again if need be. A fault of the server's comes back as an
    /// error, and any other status as a reply.
    async fn persist(
        &self,
        host: &Host,
        call: &Call<'_>,
        crawl_delay: Duration,
        Request { options, now, .. }: Request<'_>,
    ) -> Result<RawResponse, Error> {
        let mut retries = if call.is_repeatable { options.retries } else { 0 };
        let mut back_off = FIRST_BACK_OFF;
        loop {
            let _turn = host.turn(options.delay, crawl_delay, now).await?;
            let (error, asked) = match self.transport.exchange(call).await {
                Ok(reply) if is_server_fault(reply.status) => {
                    (Error::status(reply.status), retry_after(&reply, now))
                }
                // On a redirect, it is the least time to wait before following.
                Ok(reply)
                    if reply.is_redirect()
                        && let Some(wait) = retry_after(&reply, now) =>
                {
                    if wait <= LONGEST_RETRY_SLEPT {
                        sleep(wait).await;
                        return Ok(reply);
                    }
                    (Error::status(reply.status), Some(wait))
                }
                Err(error) if error.kind == ErrorKind::Interrupted => (error, None),
                outcome => return outcome,
            };
            match asked {
                Some(wait) if wait > LONGEST_RETRY_SLEPT || retries == 0 => {
                    return Err(error.until(host.close_for(wait, now)));
                }
                None if retries == 0 => return Err(error),
                _ => host.pause(asked.unwrap_or(back_off)),
            }
            (retries, back_off) = (retries - 1, (back_off * 2).min(LONGEST_RETRY_SLEPT));
        }
    }
}

pub(super) fn is_server_fault(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500..)
}

/// Seconds or an HTTP date (RFC 9110, 10.2.3). A time that has passed asks for nothing.
fn retry_after(reply: &RawResponse, now: Timestamp) -> Option<Duration> {
    let text = reply.headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let wait = if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        Duration::from_secs(text.parse().unwrap_or(u64::MAX))
    } else {
        httpdate::parse_http_date(text).ok()?.duration_since(now.try_into().ok()?).ok()?
    };
    (!wait.is_zero()).then(|| wait.min(LONGEST_RETRY_AFTER))
}
