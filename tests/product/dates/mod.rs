//! Date expressions: alone, on a page and in a list.

mod lists;
mod pages;
mod parts;
mod properties;
mod recurrences;
mod recurring;

use hedgerow::when::{self, Moment, Occurrence};
use jiff::{ZonedDateTime, civil::date};

use crate::support::Installation;

/// A Wednesday.
fn today() -> ZonedDateTime {
    date(2027, 3, 10).in_tz("UTC").unwrap()
}

/// As in `expressions.txt`: with no century, seconds or offset.
fn brief(occurrences: &[Occurrence]) -> String {
    let moment = |moment: Moment| moment.to_string().chars().take(16).skip(2).collect::<String>();
    let each = occurrences.iter().map(|one| match one.ends_at {
        Some(end) => format!("{}>{}", moment(one.starts_at), moment(end)),
        None => moment(one.starts_at),
    });
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_listed_expression_is_read() {
    let lines = include_str!("expressions.txt").lines();
    let mut wrong = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [language, text, expected] = cells[..] else { panic!("not three cells: {line}") };
        let (text, language) =
            (text.replace("\\n", "\n"), Some(language).filter(|tag| *tag != "-"));
        let mut found = when::read(&text, language, &today());
        if found.is_empty() {
            found = when::read_months(&text, language, &today());
        }
        if brief(&found) != expected {
            wrong.push(format!("{line}\n    gave {}", brief(&found)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_command_prints_each_occurrence_in_its_zone() {
    let text = "March 13 & 14, 7-9pm";
    let output = Installation::new()
        .run(&[
            "date",
            text,
            "--timezone",
            "America/Chicago",
            "--now",
            "2027-03-10",
            "--format",
            "jsonl",
        ])
        .succeeds();
    let row = |start, end| serde_json::json!({ "starts_at": start, "ends_at": end });
    assert_eq!(
        output.json_lines(),
        [
            row("2027-03-13T19:00:00-06:00", "2027-03-13T21:00:00-06:00"),
            row("2027-03-14T19:00:00-05:00", "2027-03-14T21:00:00-05:00"),
        ]
    );
}

#[test]
fn the_command_reads_whole_months() {
    let output =
        Installation::new().run(&["date", "3月から6ヶ月間", "--now", "2027-03-10"]).succeeds();
    assert_eq!(output.stdout, "STARTS      ENDS\n2027-03-01  2027-08-31\n");
}

#[test]
fn the_command_names_what_is_wrong() {
    let installation = Installation::new();
    installation.run(&["date", "soon"]).exits(1).says("no date in \"soon\"");
    installation.run(&["date", "May 3", "--timezone", "Tokyo"]).exits(2).says("Asia/Tokyo");
    installation.run(&["date", "May 3", "--language", "english"]).exits(2).says("en, ja");
}
