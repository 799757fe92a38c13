//! What RFC 5545 says of rules, where a library or a first reading says otherwise.

use super::{
    extract, fields,
    icalendar::{calendar, starts},
    read,
};

/// The months and days of a series at 19:00.
#[track_caller]
fn days(first: &str, rules: &str) -> String {
    let starts = starts(&format!("DTSTART:2031{first}T190000 {rules}"));
    starts.iter().map(|start| &start[5..10]).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_exrule_takes_out_its_days() {
    let weekly = "RRULE:FREQ=WEEKLY;COUNT=7";
    for (exrule, expected) in [
        ("FREQ=MONTHLY;BYDAY=1TU", "03-11 03-18 03-25 04-08 04-15"),
        ("FREQ=MONTHLY;BYDAY=2TU;COUNT=1", "03-04 03-18 03-25 04-01 04-08 04-15"),
        ("FREQ=DAILY;BYMONTH=4;UNTIL=20310409", "03-04 03-11 03-18 03-25 04-15"),
    ] {
        assert_eq!(days("0304", &format!("{weekly} EXRULE:{exrule}")), expected);
    }
    assert_eq!(
        days("0304", "RDATE:20310308T190000,20310310T190000 EXRULE:FREQ=WEEKLY;BYDAY=SA"),
        "03-04 03-10"
    );
}

#[test]
fn a_rule_that_cannot_be_followed_invents_nothing() {
    for (rules, warning) in [
        ("RRULE:FREQ=WEEKLY EXRULE:FREQ=SOMETIMES", "its EXRULE is not valid"),
        ("RRULE:RSCALE=CHINESE;FREQ=MONTHLY", "RSCALE and SKIP are not supported"),
        ("RRULE:FREQ=WEEKLY;COUNT=1 EXDATE:11/03/2031", "its EXDATE is not valid"),
    ] {
        let feed = calendar(&[&format!("SUMMARY:Choir DTSTART:20310304T190000 {rules}")]);
        assert_eq!(fields(&extract(feed, "").says(warning), "title"), ["Choir"]);
    }
}

#[test]
fn the_first_day_counts_even_if_the_rule_does_not_give_it() {
    assert_eq!(days("0303", "RRULE:FREQ=WEEKLY;BYDAY=WE;COUNT=3"), "03-03 03-05 03-12");
}

#[test]
fn weekdays_with_and_without_a_number_are_all_meant() {
    assert_eq!(
        days("0303", "RRULE:FREQ=MONTHLY;BYDAY=1MO,FR;COUNT=7"),
        "03-03 03-07 03-14 03-21 03-28 04-04 04-07"
    );
    assert_eq!(days("0303", "RRULE:FREQ=WEEKLY;BYDAY=1MO;COUNT=2"), "03-03 03-10");
}

#[test]
fn a_position_is_counted_from_the_start_of_the_week() {
    assert_eq!(days("0305", "RRULE:FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2;COUNT=2"), "03-05 03-12");
}

#[test]
fn what_a_yearly_rule_leaves_out_is_as_on_the_first_day() {
    assert_eq!(days("0305", "RRULE:FREQ=YEARLY;BYWEEKNO=10,20"), "03-05 05-14");
    assert_eq!(days("0305", "RRULE:FREQ=YEARLY;BYMONTHDAY=5,6"), "03-05 03-06");
}

#[test]
fn hours_are_ignored_in_a_series_of_whole_days() {
    let series = "DTSTART;VALUE=DATE:20310305 RRULE:FREQ=DAILY;BYHOUR=9,15;COUNT=3";
    assert_eq!(starts(series), ["2031-03-05", "2031-03-06", "2031-03-07"]);
}

#[test]
fn a_time_that_is_skipped_or_repeated_is_read_by_the_offset_before_the_change() {
    let night =
        |day| starts(&format!("DTSTART:2031{day}T013000 RRULE:FREQ=DAILY;COUNT=2")).remove(1);
    assert_eq!(night("0329"), "2031-03-30T02:30:00+01:00");
    assert_eq!(night("1025"), "2031-10-26T01:30:00+01:00");
}

#[test]
fn times_that_leave_out_the_series_zone_are_in_it() {
    let feed = calendar(&[
        "UID:a SUMMARY:Choir DTSTART;TZID=Asia/Tokyo:20310304T190000 DTEND:20310304T200000 \
         RRULE:FREQ=DAILY;COUNT=3 EXDATE:20310305T190000",
        "UID:a RECURRENCE-ID:20310306T190000 DTSTART:20310307T120000Z",
    ]);
    assert_eq!(
        read(feed, "", "starts_at ends_at"),
        ["2031-03-04T10:00:00+00:00|2031-03-04T11:00:00+00:00", "2031-03-07T12:00:00+00:00|"]
    );
}
