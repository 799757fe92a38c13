//! Recurring events, on a page and in a site's file.

use crate::support::{Installation, Server};

const TODAY: &str = "2027-03-10";

fn page(language: &str, body: &str) -> String {
    format!("<!doctype html><html lang={language}><meta charset=utf-8>{body}</html>")
}

/// One line for each series: its title, place, first start and number of events.
fn summary(events: &[serde_json::Value]) -> Vec<String> {
    let mut series: Vec<(String, &str, usize)> = Vec::new();
    for event in events {
        let text = |field: &str| event[field].as_str().unwrap_or_default();
        let name = [text("title"), text("place"), text("status").trim_start_matches("scheduled")];
        let name = name.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" @ ");
        let start = &text("starts_at")[5..text("starts_at").len().min(16)];
        match series.iter_mut().find(|(other, first, _)| *other == name && first[5..] == start[5..])
        {
            Some((.., count)) => *count += 1,
            None => series.push((name, start, 1)),
        }
    }
    series.iter().map(|(name, first, count)| format!("{name}, {first} x{count}")).collect()
}

#[test]
fn every_listed_page_is_read() {
    let installation = Installation::new();
    let mut wrong = Vec::new();
    for case in include_str!("recurring.txt").split("\n## ").skip(1) {
        let (head, rest) = case.split_once('\n').unwrap();
        let (language, name) = head.split_once(": ").unwrap();
        let mut parts = rest.split("\n=> ").map(str::trim);
        let file = installation.write("page.html", page(language, parts.next().unwrap()));
        let zone = match language {
            "ja" => "Asia/Tokyo",
            "en" => "Europe/London",
            _ => "Europe/Berlin",
        };
        let site = format!("url = 'https://example.org/'\ntimezone = '{zone}'");
        let site = installation.write("site.toml", site);
        let [file, site] = [&file, &site].map(|path| path.to_str().unwrap());
        let output = installation
            .run(&["extract", file, "--site", site, "--now", TODAY, "--format", "jsonl"]);
        let mut found = summary(&output.json_lines());
        found.extend(output.stderr.contains("would hold").then(|| "held".to_owned()));
        if found != parts.collect::<Vec<_>>() {
            wrong.push(format!("{name} gave {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const UPCOMING: &str =
    "SELECT min(starts_at) || ' ' || max(starts_at) || ' ' || count(*) FROM events";

#[test]
fn an_unchanged_page_rolls_on_and_a_new_exception_is_obeyed() {
    let (installation, server) = (Installation::new(), Server::start());
    let body = |more| page("en", &format!("<h1>Quay Choir</h1><p>We meet on first Mondays{more}."));
    installation.site("choir", &server.page("/", body("")), "max_pages = 1");
    installation.crawl(TODAY).succeeds();
    assert_eq!(installation.query(UPCOMING), ["2027-04-05 2027-06-07 3"]);
    assert_eq!(
        installation.query("SELECT DISTINCT note FROM events"),
        ["From a rule: first Mondays"]
    );
    installation.crawl("2027-04-20").succeeds();
    assert_eq!(installation.query(UPCOMING), ["2027-04-05 2027-07-05 4"]);
    server.page("/", body(", except June"));
    for day in ["2027-04-21", "2027-04-22", "2027-04-23"] {
        installation.crawl(day).succeeds();
    }
    let june = "SELECT count(*) || '' FROM events WHERE starts_at LIKE '2027-06%' AND status = 'scheduled'";
    assert_eq!(installation.query(june), ["0"]);
}

#[test]
fn a_site_file_states_an_event_with_or_without_a_page() {
    let stated = "[[recurring]]\ntitle = 'Repair Cafe'\nwhen = 'last Saturday of the month'\nplace = 'Quay Hall'";
    let installation = Installation::new();
    installation.write("sites/cafe.toml", format!("timezone = 'UTC'\nhorizon = '6mo'\n{stated}"));
    installation.crawl(TODAY).succeeds();
    assert_eq!(installation.query(UPCOMING), ["2027-03-27 2027-08-28 6"]);
    assert_eq!(installation.query("SELECT DISTINCT place FROM events"), ["Quay Hall"]);

    let (installation, server) = (Installation::new(), Server::start());
    let url = server.page("/", page("en", "<h1>Hall</h1><p>The club meets every Friday at 7pm."));
    installation.site("hall", &url, &format!("max_pages = 1\n{stated}"));
    installation.crawl(TODAY).succeeds();
    assert_eq!(installation.query(UPCOMING), ["2027-03-27 2027-05-29 3"]);
}

#[test]
fn a_rule_that_cannot_be_expanded_is_a_mistake_in_the_file() {
    for (when, message) in [
        ("now and then", "is not a rule"),
        ("every other Friday", "needs one of its days"),
        ("every other Friday from 5 March", "with its year"),
    ] {
        let installation = Installation::new();
        installation.write("sites/a.toml", format!("[[recurring]]\ntitle = 'A'\nwhen = '{when}'"));
        installation.run(&["check"]).says(message).says("a.toml:3");
    }
}

#[test]
fn an_example_names_the_events_of_its_rule_and_an_empty_list_turns_rules_off() {
    let body = "<h1>Notices</h1><p>The council meets on the second Tuesday of each month at 7pm.";
    let crawled = |settings: &str| {
        let (installation, server) = (Installation::new(), Server::start());
        let url = server.page("/", page("en", body));
        installation.site("parish", &url, &format!("max_pages = 1\n{settings}"));
        installation.crawl(TODAY);
        installation.query("SELECT title || ', ' || place FROM events")
    };
    let example = "title = 'Parish Council'\nstarts_at = '2027-04-13T19:00'\nplace = 'Quay Hall'";
    assert_eq!(crawled(&format!("[[example]]\n{example}")), ["Parish Council, Quay Hall"; 3]);
    assert!(crawled("recurring = []").is_empty());
}
