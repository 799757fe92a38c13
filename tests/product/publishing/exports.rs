//! Each export, read back by another program's parser.

use std::process::Command;

use serde_json::{Value, json};

use super::{AWKWARD, NOW, add_awkward, events, import, towns};
use crate::support::{Installation, Output};

pub fn read_by_python(installation: &Installation) -> Vec<Value> {
    let calendar = events(installation, "ics", &["--all"]);
    assert!(calendar.split("\r\n").all(|line| line.len() <= 75 && !line.contains('\n')));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/publishing/read_calendar.py");
    let file = installation.write("events.ics", calendar);
    Output::of(Command::new("python3").arg(script).arg(file)).succeeds().json_lines()
}

fn named<'a>(events: &'a [Value], summary: &str) -> &'a Value {
    events.iter().find(|event| event["SUMMARY"] == summary).unwrap()
}

fn unix(time: &str) -> Value {
    time.parse::<jiff::Timestamp>().unwrap().as_second().into()
}

#[test]
fn python_reads_the_calendar_back_to_the_same_instants_and_text() {
    let installation = towns();
    add_awkward(&installation);
    let read = read_by_python(&installation);
    let stored = installation.run(&["events", "--all", "--format", "jsonl"]).json_lines();
    assert_eq!((read.len(), stored.len()), (12, 12));
    for (read, stored) in read.iter().zip(&stored) {
        let text = |key: &str| json!(stored[key].as_str().map(|text| text.replace('\u{1b}', " ")));
        let start = stored["starts_at"].as_str().unwrap();
        assert_eq!(read["DTSTART"], if start.contains('T') { unix(start) } else { start.into() });
        assert_eq!(
            (&read["LOCATION"], &read["DESCRIPTION"]),
            (&text("place"), &text("description"))
        );
        assert!(read["SUMMARY"] == text("title") || stored["status"] != "scheduled");
    }
    assert_eq!(named(&read, "Maps of the Marsh")["DTEND"], "2027-09-01");
    assert_eq!(named(&read, "朝市")["DTEND"], "2027-07-15");
    assert_eq!(named(&read, "River Regatta")["DTEND"], unix("2027-07-17T16:00Z"));
    assert_eq!(named(&read, "Winter Fair")["DTEND"], unix("2027-12-06T00:00Z"));
    assert_eq!(named(&read, "Planning Committee")["DTEND"], Value::Null);
    assert_eq!(named(&read, "Cancelled: Café Concert")["STATUS"], "CANCELLED");
    assert_eq!(named(&read, &AWKWARD.replace('\u{1b}', " "))["URL"], Value::Null);
}

#[test]
fn an_edited_event_keeps_its_uid_and_raises_its_sequence() {
    let installation = towns();
    let before = read_by_python(&installation);
    let edit = r#"{"site":"ikegaki","source_id":"2","title":"東京の写真展","starts_at":"2027-07-25","status":"postponed"}"#;
    import(&installation, edit, "Asia/Tokyo", "2027-07-14T10:00:00Z");
    let after = read_by_python(&installation);
    let (old, new) = (named(&before, "東京の写真展"), named(&after, "【延期】東京の写真展"));
    assert_eq!(
        (&old["UID"], &old["SEQUENCE"], &new["SEQUENCE"]),
        (&new["UID"], &json!(0), &json!(1))
    );
    let elsewhere = read_by_python(&towns());
    assert_ne!(named(&elsewhere, "東京の写真展")["UID"], old["UID"]);
}

#[test]
fn a_spreadsheet_gets_japanese_intact_and_no_formula() {
    let installation = towns();
    add_awkward(&installation);
    let file = events(&installation, "csv", &[]);
    assert!(
        file.starts_with("\u{feff}id,title,starts_at,ends_at,place,url,") && file.ends_with("\r\n")
    );
    let mut reader = csv::Reader::from_reader(file.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 8);
    assert_eq!((&rows[3][1], &rows[3][2]), ("夏の星空観察会", "2027-07-17T19:00:00+09:00"));
    assert!(rows[3][6].contains("必要です。\n雨天"));
    assert_eq!(rows[6].iter().filter(|cell| cell.starts_with("'=1+1")).count(), 7);
    assert!(!rows.iter().flatten().any(|cell| cell.starts_with('=')));
}

#[test]
fn the_feed_has_the_newest_events_first() {
    let installation = towns();
    add_awkward(&installation);
    let entries = |arguments: &[&str]| -> Vec<String> {
        let feed = events(&installation, "atom", arguments);
        let document = roxmltree::Document::parse(&feed).unwrap();
        let titles = document.descendants().filter(|node| node.has_tag_name("title")).skip(1);
        titles.map(|title| title.text().unwrap().to_owned()).collect()
    };
    assert_eq!(entries(&["-n", "2"]), [&AWKWARD.replace('\u{1b}', " "), "夏の星空観察会"]);
    assert_eq!(entries(&["--site", "council"]), ["River Regatta", "Planning Committee"]);
    installation.run(&["index", "--now", NOW]).succeeds();
    assert_eq!(entries(&["-q", "市民"]), ["夏の星空観察会", "東京の写真展"]);
}
