//! The machine misbehaves, and no crawl is lost or half applied.

mod database;
mod panics;
mod processes;

use crate::support::Installation;

const EVENTS: usize = 40;

/// Writes a local feed for a site, every title of which names the edition.
fn publish(home: &Installation, site: usize, edition: usize) {
    let event = |n| {
        format!(
            "BEGIN:VEVENT\r\nUID:{n}\r\nSUMMARY:Talk {site}-{n}, edition {edition}\r\n\
             LOCATION:Room {site}\r\nDTSTART:2040{:02}{:02}T{site:02}0000Z\r\nEND:VEVENT\r\n",
            1 + n / 28,
            1 + n % 28,
        )
    };
    let events: String = (0..EVENTS).map(event).collect();
    let feed = format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{events}END:VCALENDAR\r\n");
    home.write(format!("feeds/{site}.ics"), feed);
}

/// Sites crawled at edition 0.
fn crawled(sites: usize, settings: &str) -> Installation {
    let home = Installation::new();
    for site in 0..sites {
        publish(&home, site, 0);
        home.site(&format!("s{site}"), &format!("../feeds/{site}.ics"), settings);
    }
    home.run(&["crawl"]).succeeds();
    assert_eq!(editions(&home), vec![0; sites]);
    home
}

/// Each site's edition, having checked that all its sightings and events are of that one.
#[track_caller]
fn editions(home: &Installation) -> Vec<usize> {
    assert_eq!(home.query("PRAGMA integrity_check"), ["ok"]);
    let rows = home.query(
        "SELECT count(*), count(DISTINCT edition), sum(merged), min(edition) FROM (
            SELECT site, substr(s.title, instr(s.title, 'edition') + 8) AS edition,
                s.title = e.title AS merged
            FROM sightings s LEFT JOIN events e ON e.id = event_id)
         GROUP BY site ORDER BY site",
    );
    let whole = format!("{EVENTS}|1|{EVENTS}|");
    rows.iter().map(|row| row.strip_prefix(&whole).expect(row).parse().unwrap()).collect()
}
