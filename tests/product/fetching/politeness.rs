use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use super::*;

/// The shortest time between requests for pages.
fn least_gap(server: &Server) -> Duration {
    let mut requests = server.requests();
    requests.retain(|request| request.path != "/robots.txt");
    requests.windows(2).map(|pair| pair[1].at - pair[0].at).min().unwrap()
}

fn three_sites(server: &Server, settings: &str) -> Installation {
    let installation = Installation::new();
    for name in ["a", "b", "c"] {
        installation.site(name, &server.url(&format!("/{name}")), settings);
    }
    installation
}

fn failing_once(server: &Server, failure: Reply) -> String {
    let requests = AtomicUsize::new(0);
    server.handle("/", move |_| match requests.fetch_add(1, Relaxed) {
        0 => failure.clone(),
        _ => Reply::ok(feed("Quiz")),
    })
}

#[test]
fn robots_txt_is_obeyed_at_each_hop_unless_the_operator_has_leave() {
    let server = Server::start();
    server.reply("/robots.txt", Reply::redirect("/rules"));
    server.page("/rules", "User-agent: hedgerow\nDisallow: /staff");
    let url = server.page("/staff", feed("Quiz"));
    refused(&url, "").says("robots.txt forbids");
    refused(&server.reply("/", Reply::redirect("/staff")), "").says("robots.txt forbids");
    assert_eq!(server.hits("/staff"), 0);
    assert_eq!(crawled(&url, "ignore_robots = true"), ["Quiz"]);
}

#[test]
fn an_unavailable_robots_txt_allows_all_and_an_unreachable_one_nothing() {
    let server = Server::start();
    let url = server.page("/", feed("Quiz"));
    for status in [503, 429] {
        server.reply("/robots.txt", Reply::status(status));
        refused(&url, "retries = 0").says("until robots.txt can be read");
    }
    assert_eq!(server.hits("/"), 0);
    for reply in [Reply::status(403), Reply::redirect("/robots.txt")] {
        server.reply("/robots.txt", reply);
        assert_eq!(crawled(&url, ""), ["Quiz"]);
    }
}

#[test]
fn sites_on_one_host_share_its_robots_txt_and_the_longer_delay() {
    for (robots, settings) in [("Crawl-delay: 0.4", ""), ("Crawl-delay: 0.01", "delay = '400ms'")] {
        let server = Server::start();
        server.page("/robots.txt", format!("User-agent: *\n{robots}"));
        server.page("*", feed("Quiz"));
        three_sites(&server, settings).crawl(NOW).succeeds();
        assert_eq!((server.hits("/robots.txt"), server.paths().len()), (1, 3));
        assert!(least_gap(&server) >= Duration::from_millis(400));
    }
}

#[test]
fn a_long_crawl_delay_is_recorded_and_not_slept() {
    let server = Server::start();
    server.page("/robots.txt", "User-agent: *\nCrawl-delay: 3600");
    server.page("*", feed("Quiz"));
    three_sites(&server, "").crawl(NOW).exits(1).says("before 2031-03-01T10:00:00Z");
    assert_eq!(server.paths().len(), 1);
}

#[test]
fn a_passing_fault_is_tried_again() {
    for failure in [Reply::status(502), Reply::raw(|_| Ok(()))] {
        let server = Server::start();
        assert_eq!(crawled(&failing_once(&server, failure), ""), ["Quiz"]);
    }
}

#[test]
fn retries_are_bounded_and_only_for_what_may_pass() {
    let server = Server::start();
    refused(&server.reply("/broken", Reply::status(500)), "").says("500 Internal Server Error");
    refused(&server.url("/missing"), "").says("404 Not Found");
    assert_eq!((server.hits("/broken"), server.hits("/missing")), (3, 1));
}

#[test]
fn a_short_retry_after_is_waited_out() {
    let server = Server::start();
    let url = failing_once(&server, Reply::status(429).header("Retry-After", "1"));
    assert_eq!(crawled(&url, ""), ["Quiz"]);
    assert!(least_gap(&server) >= Duration::from_secs(1));
}

#[test]
fn a_long_retry_after_is_recorded_and_spares_the_whole_host() {
    for (asked, until) in [
        ("7200", "2031-03-01T11:00:00Z"),
        ("Sun, 02 Mar 2031 08:00:00 GMT", "2031-03-02T08:00:00Z"),
        ("99999999999999999999999", "2031-03-08T09:00:00Z"),
    ] {
        let server = Server::start();
        server.reply("/robots.txt", Reply::status(404));
        server.reply("*", Reply::status(503).header("Retry-After", asked));
        three_sites(&server, "delay = '500ms'").crawl(NOW).exits(1).says(until);
        assert_eq!(server.paths().len(), 1);
    }
}

#[test]
fn a_redirect_is_followed_no_sooner_than_its_retry_after() {
    let server = Server::start();
    let moved = Reply::redirect(&server.page("/new", feed("Quiz")));
    assert_eq!(crawled(&server.reply("/", moved.clone().header("Retry-After", "1")), ""), ["Quiz"]);
    assert!(least_gap(&server) >= Duration::from_secs(1));
    refused(&server.reply("/", moved.header("Retry-After", "600")), "").says("T09:10:00Z");
    assert_eq!(server.hits("/new"), 1);
}
