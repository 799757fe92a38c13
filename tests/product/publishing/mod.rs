//! `events`, the exports, the schema's views and the web pages.

mod agenda;
mod browser;
mod command;
mod exports;
mod files;
mod guide;
mod notify;
mod operator;
mod pages;
mod recipes;
mod search;

use serde_json::Value;

use crate::support::Installation;

/// A Wednesday. In Tokyo it is already Thursday.
const NOW: &str = "2027-07-14T16:00:00Z";

/// Markup, a formula, a terminal's escape and a calendar's punctuation, none of which may act.
const AWKWARD: &str = "=1+1 <script>alert(\"x\")</script> a;b,c\\d \u{1b}[2J END:VEVENT";

/// Two towns' events, which docs/querying.md also uses.
fn towns() -> Installation {
    let installation = Installation::new();
    for (records, zone, now) in [
        (include_str!("london.jsonl"), "Europe/London", "2027-07-01T09:00:00Z"),
        (include_str!("tokyo.jsonl"), "Asia/Tokyo", "2027-07-13T09:00:00Z"),
        (include_str!("london-later.jsonl"), "Europe/London", "2027-07-14T09:00:00Z"),
    ] {
        import(&installation, records, zone, now);
    }
    installation
}

fn import(installation: &Installation, records: &str, zone: &str, now: &str) {
    installation.write("records.jsonl", records);
    installation.run(&["import", "records.jsonl", "--timezone", zone, "--now", now]).succeeds();
}

/// An import would clean it, so it is put into the database with SQL.
fn add_awkward(installation: &Installation) {
    let record = r#"{"site":"awkward","source_id":"1","title":"Odd","starts_at":"2027-07-20"}"#;
    import(installation, record, "Europe/London", NOW);
    let sql = "UPDATE sightings SET title = ?1, place = ?1, description = ?1, price = ?1,
        tags = json_array(?1), url = ?2, links = json_array(json_object('label', ?1, 'url', ?2))
        WHERE site = 'awkward'";
    installation.database().execute(sql, [AWKWARD, "javascript:alert(1)"]).unwrap();
    installation.run(&["rebuild", "--now", NOW]).succeeds();
}

fn events(installation: &Installation, format: &str, arguments: &[&str]) -> String {
    let arguments = [&["events", "--now", NOW, "--format", format], arguments].concat();
    installation.run(&arguments).succeeds().stdout
}

fn titles(installation: &Installation, arguments: &[&str]) -> Vec<String> {
    let lines = events(installation, "jsonl", arguments);
    lines.lines().map(|line| title(&serde_json::from_str(line).unwrap())).collect()
}

fn title(event: &Value) -> String {
    event["title"].as_str().unwrap().to_owned()
}

fn id_of(installation: &Installation, title: &str) -> String {
    installation.query(&format!("SELECT id FROM events WHERE title LIKE '{title}%'")).remove(0)
}
