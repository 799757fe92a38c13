//! Recurrence in words, as a phrase.

use hedgerow::when;
use jiff::{ToSpan, tz::TimeZone};
use proptest::prelude::*;

use super::{brief, today};
use crate::support::Installation;

/// The first few occurrences of a phrase, with no year if it is 2027.
fn first(count: usize, text: &str, language: Option<&str>, zone: &TimeZone) -> String {
    let now = zone.to_zoned_datetime(today().datetime()).unwrap();
    let found = when::read_recurrences(text, language, &now);
    let year = now.date()..=now.date() + 1.year();
    let explicit = found.iter().filter(|one| one.is_explicit);
    let mut all: Vec<_> = explicit.flat_map(|one| one.occurrences(year.clone(), zone)).collect();
    all.sort_by_key(|one| (one.starts_at.date(), one.starts_at.time()));
    all.truncate(count);
    let each = all.iter().map(|one| {
        let start = brief(&[when::Occurrence { ends_at: None, ..*one }]);
        start.strip_prefix("27-").map_or(start.clone(), str::to_owned)
    });
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_listed_phrase_is_read() {
    let mut wrong = Vec::new();
    let lines = include_str!("recurrences.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [language, text, expected] = cells[..] else { panic!("not three cells: {line}") };
        let zone = match language {
            "ja" => "Asia/Tokyo",
            "de" => "Europe/Berlin",
            "-" => "UTC",
            _ => "Europe/London",
        };
        let count = expected.split(' ').count();
        let (text, language) =
            (text.replace("\\n", "\n"), Some(language).filter(|tag| *tag != "-"));
        let found = first(count, &text, language, &TimeZone::get(zone).unwrap());
        if found != expected.trim_end_matches(" .") {
            wrong.push(format!("{line}\n    gave {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_command_shows_the_rule_and_a_year_of_it_on_the_local_clock() {
    let date = |text| {
        let options = ["--timezone", "Europe/London", "--now", "2027-03-01", "--format", "jsonl"];
        Installation::new().run(&[&["date", text], &options[..]].concat())
    };
    let output = date("second Tuesdays, 7-9pm").succeeds().says("FREQ=MONTHLY;BYDAY=2TU");
    let rows = output.json_lines();
    assert_eq!(rows.len(), 12);
    assert_eq!(rows[0]["ends_at"], "2027-03-09T21:00:00+00:00");
    assert_eq!(rows[1]["starts_at"], "2027-04-13T19:00:00+01:00");
    date("every other Tuesday").exits(1).says("no date to count them from");
    date("Mondays in term time").succeeds().says("Check it");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(600)
    })]

    #[test]
    fn any_jumble_of_its_words_is_read_without_a_panic(
        words in proptest::collection::vec(any::<proptest::sample::Index>(), 1..12),
        gap in " ?",
    ) {
        let phrases = include_str!("recurrences.txt").lines().filter_map(|line| line.split('|').nth(1));
        let all: Vec<_> = phrases.flat_map(|text| text.split_inclusive([' ', '曜', '第', '月', '('])).collect();
        let text = words.iter().map(|index| index.get(&all).trim()).collect::<Vec<_>>().join(&gap);
        let now = today();
        for one in when::read_recurrences(&text, None, &now) {
            prop_assert!(text.get(one.span.clone()).is_some() && text.get(one.sentence.clone()).is_some());
            let month = now.date()..=now.date() + 1.month();
            for occurrence in one.occurrences(month, now.time_zone()) {
                prop_assert!(occurrence.ends_at.is_none_or(|end| occurrence.starts_at.is_before(end)));
            }
        }
    }
}
