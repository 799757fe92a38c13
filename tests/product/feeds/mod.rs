//! Every kind of source, `extract` and `add`.

mod adding;
mod csv;
mod filters;
mod icalendar;
mod json;
mod offers;
mod platforms;
mod producers;
mod recurrence;
mod rss;
mod schema_org;
mod shapes;

use crate::support::{Installation, Output, Server};

const NOW: &str = "2031-03-01";
const LONDON: &str = "timezone = 'Europe/London'\n";

/// Runs `extract` on a source that a loopback site serves as `text/html`, whatever it is.
fn extract(body: impl AsRef<[u8]>, settings: &str) -> Output {
    let (home, server) = (Installation::new(), Server::start());
    let zone = if settings.contains("timezone =") { "" } else { LONDON };
    home.site("hall", &server.page("/events", body), &format!("{zone}{settings}"));
    home.run(&["extract", "--site", "sites/hall.toml", "--now", NOW, "--format", "jsonl"])
}

/// Some fields of each record, joined by `|`.
fn fields(output: &Output, names: &str) -> Vec<String> {
    let row = |record: &serde_json::Value| {
        let values = names.split(' ').map(|name| match &record[name] {
            serde_json::Value::Null => String::new(),
            value => value.as_str().map_or_else(|| value.to_string(), String::from),
        });
        values.collect::<Vec<_>>().join("|")
    };
    output.json_lines().iter().map(row).collect()
}

#[track_caller]
fn read(body: impl AsRef<[u8]>, settings: &str, names: &str) -> Vec<String> {
    fields(&extract(body, settings).succeeds(), names)
}

/// The `events` table after one crawl of a loopback site.
#[track_caller]
fn crawled(body: impl AsRef<[u8]>, settings: &str) -> Vec<String> {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.page("/events", body), &format!("{LONDON}{settings}"));
    home.run(&["check"]).succeeds();
    home.crawl(NOW).succeeds();
    home.query("SELECT starts_at, title, place FROM events ORDER BY starts_at")
}

#[test]
fn a_file_that_is_no_page_or_feed_is_named() {
    extract(b"%PDF-1.7\n\x00\xff", "").exits(1).says("it is a PDF");
    extract(b"PK\x03\x04\x00\xff", "").exits(1).says("it is a zip file");
}

#[test]
fn a_saved_page_takes_the_sites_address_and_makes_no_request() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.url("/a/events"), LONDON);
    home.write("saved", "title,date,url\nSeed Swap,2031-03-10,swap\n");
    let output = home.run(&["extract", "saved", "--site", "sites/hall.toml", "--format", "jsonl"]);
    assert_eq!(fields(&output, "url"), [server.url("/a/swap")]);
    assert!(server.requests().is_empty());
    assert!(!home.path("data/hedgerow.db").exists());
}

#[test]
fn the_manuals_site_files_are_valid() {
    let home = Installation::new();
    let examples = include_str!("../../../docs/sources.md").split("```toml\n").skip(1);
    for (number, example) in examples.enumerate() {
        home.write(format!("sites/{number}.toml"), example.split_once("```").unwrap().0);
    }
    assert!(home.path("sites/6.toml").exists());
    home.run(&["check"]).succeeds();
}
