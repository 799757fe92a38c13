//! The real binary as a daemon.

mod database;
mod reloading;
mod samples;
mod scheduling;
mod service;

use std::fs;

use crate::support::{Installation, Server, eventually, listing};

const EVENTS: [(&str, &str); 3] = [
    ("March 5, 2097 7:00 PM", "Spring Jazz Night"),
    ("April 12, 2097 10:00 AM", "Seed Swap"),
    ("May 20, 2097 6:30 PM", "Poetry by the River"),
];

#[track_caller]
fn await_rows(installation: &Installation, sql: &str, rows: &[&str]) {
    eventually(&format!("{sql} gives {rows:?}"), || installation.query(sql) == rows);
}

/// Adds a site with a page of its own, at `/NAME`.
fn add_site(installation: &Installation, server: &Server, name: &str, settings: &str) {
    installation.site(name, &server.page(&format!("/{name}"), listing(&EVENTS)), settings);
}

#[track_caller]
fn await_hits(server: &Server, path: &str, hits: usize) {
    eventually(&format!("{path} has had {hits} requests"), || server.hits(path) >= hits);
}

#[test]
fn crawls_sees_an_edit_picks_up_a_site_merges_and_stops() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "hall", "schedule = '1s'");
    let daemon = installation.daemon(&[]);
    assert_eq!(daemon.get("/healthz"), (200, "ok\n".to_owned()));
    let titles = "SELECT title FROM events ORDER BY starts_at";
    await_rows(&installation, titles, &["Spring Jazz Night", "Seed Swap", "Poetry by the River"]);

    let mut edited = EVENTS;
    edited[1].1 = "Seed Swap and Plant Sale";
    server.page("/hall", listing(&edited));
    await_rows(&installation, titles, &edited.map(|(_, title)| title));

    let guide = [EVENTS[0], ("June 2, 2097 2:00 PM", "Regatta"), ("July 9, 2097 1:00 PM", "Fete")];
    installation.site("guide", &server.page("/guide", listing(&guide)), "");
    let merged = "SELECT events.title, count(*) FROM events JOIN sightings ON event_id = events.id
        GROUP BY events.id ORDER BY events.starts_at";
    let rows = [
        "Spring Jazz Night|2",
        "Seed Swap and Plant Sale|1",
        "Poetry by the River|1",
        "Regatta|1",
        "Fete|1",
    ];
    await_rows(&installation, merged, &rows);

    assert!(daemon.stop().ends_with("stopped\n"));
    assert!(!fs::exists(installation.path("data/hedgerow.db-wal")).unwrap(), "closed cleanly");
    assert_eq!(installation.query(merged), rows);
}
