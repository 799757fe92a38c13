//! A newcomer's first minute: the sample sites, on any day.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use crate::support::Installation;

const SITES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sites");

#[test]
fn the_samples_give_upcoming_merged_events_on_any_day() {
    for day in ["2027-01-01", "2027-04-18", "2028-02-29", "2029-07-02", "2031-10-30", "2040-12-31"]
    {
        let installation = Installation::new();
        installation.run(&["crawl", "--sites", SITES, "--now", day]).succeeds();
        let offsets = installation.query(&format!(
            "SELECT DISTINCT starts_at LIKE '%+09:00' FROM events WHERE starts_at >= '{day}'
             AND (SELECT count(DISTINCT site) FROM sightings WHERE event_id = events.id) > 1"
        ));
        assert_eq!(offsets.len(), 2, "{day}: merged events in both towns");
        let pages = "SELECT site, count(*) FROM sightings WHERE site != 'library' GROUP BY site";
        assert_eq!(
            installation.query(pages),
            ["arts-trust|8", "ikegaki-city|12", "ikegaki-tourism|7", "town-council|16"],
            "{day}"
        );
    }
}

#[test]
fn the_daemon_shows_what_is_coming_once_it_has_crawled() {
    let installation = Installation::new();
    let arguments = ["run", "--sites", SITES, "--listen", "0", "--now", "2027-12-01"];
    let mut command = installation.command(&arguments);
    let mut daemon = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(daemon.stdout.take().unwrap()).lines().map(Result::unwrap);
    let table: Vec<_> = lines.take_while(|line| !line.contains("http://127.0.0.1:")).collect();
    daemon.kill().and_then(|()| daemon.wait()).unwrap();
    for title in ["Lantern Parade", "除夜の鐘つき"] {
        assert_eq!(table.iter().filter(|row| row.contains(title)).count(), 1, "{table:#?}");
    }
}
