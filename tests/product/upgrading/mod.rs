//! What version 1 stored opens whole. Its files in `version-1/` are never made again.

use std::{fs, path::PathBuf};

use rusqlite::Connection;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Installation, Server};

const NOW: &str = "2032-05-08";
/// Where the pages were served when the database was made.
const OLD_SERVER: &str = "http://127.0.0.1:18417";
const SITES: [(&str, &str, &str); 3] = [
    ("guide", "/guide.ics", "UTC"),
    ("kaikan", "/kaikan.html", "Asia/Tokyo"),
    ("reserve", "/reserve.html", "UTC"),
];

const FACTS: [&str; 5] = [
    "SELECT id, title, starts_at, ends_at, place, url, status, tags, timezone, sequence, created_at FROM events",
    "SELECT id, event_id, site, source_id, title, starts_at, place, url, status, listed, first_seen_at FROM sightings",
    "SELECT sighting_id, together, apart, hidden FROM merge_decisions",
    "SELECT id, event_id, sighting_id FROM event_redirects",
    "SELECT id, event_id, field, old_value, new_value FROM event_changes",
];

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/product/upgrading/version-1", name.trim_start_matches('/')]
        .iter()
        .collect()
}

fn text_of(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

/// Three crawled sites, an import, an edit, a withdrawal, and a `hide`, a `merge` and a `split`.
fn version_1() -> (Installation, Server) {
    let (home, server) = (Installation::new(), Server::start());
    let mut dump = text_of("database.sql");
    for (site, path, zone) in SITES {
        let url = server.page(path, text_of(path));
        home.site(site, &url, &format!("details = false\ntimezone = {zone:?}"));
        // Pages are stored under a hash of their address, whose port is new at each run.
        let [old, new] = [format!("{OLD_SERVER}{path}"), url]
            .map(|url| xxh3_64(url.as_bytes()).cast_signed().to_string());
        assert!(dump.contains(&old));
        dump = dump.replace(&old, &new);
    }
    Connection::open(home.path("data/hedgerow.db")).unwrap().execute_batch(&dump).unwrap();
    (home, server)
}

fn facts(home: &Installation) -> [Vec<String>; 5] {
    FACTS.map(|sql| home.query(&format!("{sql} ORDER BY 1")))
}

fn uids(home: &Installation) -> Vec<String> {
    let calendar = home.run(&["events", "--all", "--format", "ics", "--now", NOW]).succeeds();
    let lines =
        calendar.stdout.lines().filter(|it| it.starts_with("UID") || it.starts_with("SEQUENCE"));
    lines.map(str::to_owned).collect()
}

#[test]
fn rows_ids_decisions_and_uids_outlast_the_migration_and_a_crawl() {
    let (home, _server) = version_1();
    let before = facts(&home);
    assert!(before.iter().all(|rows| !rows.is_empty()));
    for command in ["status", "crawl", "rebuild"] {
        let output = home.run(&[command, "--now", NOW]).succeeds();
        assert!(!output.stdout.contains("re-learned"), "{}", output.stdout);
        assert_eq!(facts(&home), before, "after {command}");
        assert_eq!(uids(&home), Vec::from_iter(text_of("uids.txt").lines()), "after {command}");
    }
    home.run(&["events", "--search", "陶芸", "--now", NOW]).says("親子陶芸教室");
    home.run(&["backup", "copy.db"]).succeeds();
    let files = fs::read_dir(home.path("data")).unwrap().map(|file| file.unwrap().path());
    assert_eq!(files.filter(|file| file.extension().unwrap() == "bak").count(), 1);
}

#[test]
fn a_site_is_still_compared_with_its_last_accepted_page() {
    let (home, server) = version_1();
    server.page("/reserve.html", "<title>Closed for works</title><p>Please come back soon.</p>");
    home.crawl(NOW).exits(1).says("where it was").says("Diary - Fenside Reserve");
}

#[test]
fn a_site_that_this_version_reads_differently_is_published_with_a_warning() {
    let (home, _server) = version_1();
    // As if version 1 had taken every event's place for its title, and another date for its start.
    let misread = "UPDATE sightings SET title = place || id, starts_at = '2032-08-0' || (id % 9 + 1) \
        WHERE site = 'reserve'";
    let titles = "SELECT title FROM sightings WHERE site = 'reserve' AND listed";
    let right = home.query(titles);
    Connection::open(home.path("data/hedgerow.db")).unwrap().execute(misread, []).unwrap();
    home.crawl(NOW).succeeds().says("this version reads the page differently");
    let published = home.query(titles);
    assert!(right.iter().all(|title| published.contains(title)), "{published:?}");
}

#[test]
fn a_file_that_is_renamed_along_with_the_upgrade_is_known() {
    let (home, _server) = version_1();
    let events = home.query(FACTS[0]);
    fs::rename(home.path("sites/reserve.toml"), home.path("sites/fen.toml")).unwrap();
    home.crawl(NOW).succeeds();
    assert_eq!(
        home.query("SELECT name FROM sites ORDER BY name"),
        ["fen", "guide", "kaikan", "tips"]
    );
    assert_eq!(home.query(FACTS[0]), events);
}

#[test]
fn a_saved_pattern_still_matches() {
    let home = Installation::new();
    home.write(
        "4.html",
        "<h1>Lichen Hunt</h1><p class=when>2 July 2032</p><p class=where>Churchyard</p>",
    );
    let matched = home.run(&["match", fixture("event.pattern").to_str().unwrap(), "4.html"]);
    matched.succeeds().says("100%").says("Lichen Hunt").says("Churchyard");
}
