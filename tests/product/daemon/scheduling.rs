//! When sites are crawled. Restarts with another `--now` stand for the passing of time.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread::sleep,
    time::Duration,
};

use super::{EVENTS, add_site, await_hits, await_rows};
use crate::support::{Installation, Reply, Server, listing};

/// Runs the daemon until it has crawled all that is due. A site that is added once it is up shows
/// that it has.
fn run_at(installation: &Installation, server: &Server, now: &str) {
    let daemon = installation.daemon(&["--now", now]);
    daemon.get("/healthz");
    let hits = server.hits("/marker");
    add_site(installation, server, "marker", "");
    await_hits(server, "/marker", hits + 1);
    daemon.stop();
    std::fs::remove_file(installation.path("sites/marker.toml")).unwrap();
}

fn due_at(installation: &Installation) -> String {
    installation.query("SELECT due_at FROM schedule WHERE site = 'a'").concat()
}

#[test]
fn due_times_survive_a_restart_and_missed_runs_happen_once() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "schedule = '30 6 * * *'\ntimezone = 'America/New_York'");
    run_at(&installation, &server, "2027-03-12T12:00:00Z");
    assert_eq!((server.hits("/a"), &*due_at(&installation)), (1, "2027-03-13T11:30:00Z"));
    run_at(&installation, &server, "2027-03-13T11:00:00Z");
    assert_eq!((server.hits("/a"), &*due_at(&installation)), (1, "2027-03-13T11:30:00Z"));
    // A week later, and in summer time.
    run_at(&installation, &server, "2027-03-20T12:00:00Z");
    assert_eq!((server.hits("/a"), &*due_at(&installation)), (2, "2027-03-21T10:30:00Z"));
}

#[test]
fn a_clock_that_was_wrong_leaves_no_site_waiting() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "schedule = '0 6 * * *'");
    run_at(&installation, &server, "2037-01-01T12:00:00Z");
    run_at(&installation, &server, "2027-01-01T12:00:00Z");
    assert_eq!((server.hits("/a"), &*due_at(&installation)), (2, "2027-01-02T06:00:00Z"));
}

#[test]
fn failures_back_off_across_restarts_until_one_success() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.reply("/a", Reply::status(404));
    installation.site("a", &url, "schedule = '0 * * * *'");
    for (now, due) in [("00", "01"), ("01", "03"), ("03", "07")] {
        run_at(&installation, &server, &format!("2027-01-01T{now}:00:00Z"));
        assert_eq!(due_at(&installation), format!("2027-01-01T{due}:00:00Z"));
    }
    server.page("/a", listing(&EVENTS));
    run_at(&installation, &server, "2027-01-01T07:00:00Z");
    assert_eq!(due_at(&installation), "2027-01-01T08:00:00Z");
}

#[test]
fn a_long_retry_after_becomes_the_due_time() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.reply("/a", Reply::status(429).header("Retry-After", "7200"));
    installation.site("a", &url, "schedule = '1s'");
    let _daemon = installation.daemon(&["--now", "2027-01-01T00:00:00Z"]);
    await_rows(&installation, "SELECT due_at FROM schedule", &["2027-01-01T02:00:00Z"]);
    assert_eq!(server.hits("/a"), 1);
}

#[test]
fn a_site_never_overlaps_itself_even_when_it_is_edited() {
    let (installation, server) = (Installation::new(), Server::start());
    let (open, overlapped) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
    let witness = overlapped.clone();
    let url = server.handle("/slow", move |_| {
        witness.fetch_or(open.fetch_add(1, SeqCst) > 0, SeqCst);
        sleep(Duration::from_millis(1600));
        open.fetch_sub(1, SeqCst);
        Reply::ok(listing(&EVENTS))
    });
    installation.site("a", &url, "schedule = '1s'");
    let _daemon = installation.daemon(&[]);
    await_hits(&server, "/slow", 1);
    installation.site("a", &url, "schedule = '1s'\npriority = 1");
    await_hits(&server, "/slow", 3);
    assert!(!overlapped.load(SeqCst));
}

#[test]
fn a_hanging_host_with_many_sites_delays_nobody_and_no_stop() {
    let (installation, hanging, healthy) = (Installation::new(), Server::start(), Server::start());
    hanging.reply("*", Reply::hang());
    installation.write("hedgerow.toml", "concurrency = 8");
    for site in 0..50 {
        installation.site(&format!("a{site}"), &hanging.url(&format!("/{site}")), "timeout = '1h'");
    }
    add_site(&installation, &healthy, "z", "schedule = '1s'");
    let daemon = installation.daemon(&[]);
    await_hits(&healthy, "/z", 2);
    daemon.stop();
    assert_eq!(installation.query("SELECT site FROM schedule"), ["z"], "the others are still due");
}
