//! `hedgerow events`.

use std::process::Stdio;

use super::{NOW, add_awkward, events, import, titles, towns};
use crate::support::{Installation, Output};

#[test]
fn upcoming_is_what_is_not_over_in_its_own_zone() {
    let installation = towns();
    let upcoming = [
        "Maps of the Marsh",
        "Planning Committee",
        "東京の写真展",
        "夏の星空観察会",
        "River Regatta",
        "Café Concert",
        "Winter Fair",
    ];
    assert_eq!(titles(&installation, &[]), upcoming);
    assert_eq!(titles(&installation, &["--limit", "2"]), upcoming[..2]);
    assert_eq!(titles(&installation, &["--all"]).len(), 11);
}

#[test]
fn each_filter_narrows_the_list() {
    let installation = towns();
    let cases: [(&[&str], &str); 13] = [
        (&["--when", "today"], "Maps of the Marsh,Morning Swim,Planning Committee,東京の写真展"),
        (&["--when", "weekend"], "Maps of the Marsh,夏の星空観察会,River Regatta,Café Concert"),
        (&["--when", "2027-12-05"], "Winter Fair"),
        (&["--when", "２０２７/１２"], "Winter Fair"),
        (&["--from", "-30d", "--to", "yesterday"], "Maps of the Marsh,Midsummer Party,朝市"),
        (&["--to", "2027-06-30"], "Maps of the Marsh,Midsummer Party"),
        (&["--place", "town"], "Maps of the Marsh,Planning Committee"),
        (&["--place", "regatta"], ""),
        (&["--site", "council"], "Planning Committee,River Regatta"),
        (
            &["--site", "museum", "--site", "ikegaki", "--tag", "art"],
            "Maps of the Marsh,東京の写真展",
        ),
        (&["--tag", "music", "--tag", "sport"], "Café Concert"),
        (&["--status", "cancelled,withdrawn"], "Café Concert,Poetry Night"),
        (&["--all", "--search", "party"], "Midsummer Party"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(titles(&installation, arguments).join(","), expected, "{arguments:?}");
    }
}

#[test]
fn a_slip_is_named() {
    let installation = towns();
    let run = |arguments: &[&str]| installation.run(&[&["events"], arguments].concat());
    run(&["--when", "2027-02-30"]).exits(2).says("is no day");
    run(&["--from", "2027-08-01", "--to", "2027-07-01"]).exits(2).says("is after the last");
    run(&["--site", "musuem"]).exits(2).says("no site named \"musuem\"");
    run(&["--status", "off"]).exits(2).says("scheduled, cancelled");
    Installation::new().run(&["events"]).exits(1).says("no database yet");
}

#[test]
fn the_table_shows_cancellations_and_confirmations_and_no_escapes() {
    let installation = towns();
    add_awkward(&installation);
    let table = events(&installation, "table", &[]);
    let row = |title| table.lines().find(|row| row.contains(title)).unwrap();
    assert!(
        row("Maps").contains("Tue 2027-06-01 to 2027-08-31") && row("Maps").contains("13 days ago")
    );
    assert!(
        row("Regatta").contains("14:00-17:00")
            && row("Regatta").ends_with("7 hours ago  arts, council")
    );
    assert!(row("Concert").contains("[cancelled] Café"));
    for format in ["table", "jsonl", "json", "csv", "ics", "atom"] {
        assert!(!events(&installation, format, &[]).contains('\u{1b}'), "{format}");
    }
}

#[test]
fn long_output_is_whole_and_a_closed_pipe_is_no_error() {
    let installation = Installation::new();
    let record = |n| {
        let day = format!("2028-{:02}-{:02}", n % 12 + 1, n % 28 + 1);
        format!(
            "{{\"site\":\"a\",\"source_id\":\"{n}\",\"title\":\"Room {n}\",\"starts_at\":\"{day}\"}}\n"
        )
    };
    import(&installation, &(0..2000).map(record).collect::<String>(), "UTC", NOW);
    let mut all = titles(&installation, &[]);
    assert_eq!(all.len(), 2000);
    all.sort();
    all.dedup();
    assert_eq!(all.len(), 2000);
    for format in ["table", "jsonl", "json", "csv", "ics", "atom"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = installation.command(&["events", "--now", NOW, "--format", format]);
        assert_eq!(
            Output::of(command.stdout(Stdio::from(writer))).succeeds().stderr,
            "",
            "{format}"
        );
    }
}
