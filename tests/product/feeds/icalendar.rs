use super::{LONDON, NOW, crawled, extract, fields, read};
use crate::support::{Installation, Output, Server};

/// Each event's properties are separated by spaces.
pub(super) fn calendar(events: &[&str]) -> String {
    let events = events.iter().map(|event| format!("BEGIN:VEVENT {event} END:VEVENT "));
    let lines = format!("BEGIN:VCALENDAR VERSION:2.0 {}END:VCALENDAR ", events.collect::<String>());
    lines.replace(' ', "\r\n").replace('~', " ")
}

#[track_caller]
pub(super) fn starts(event: &str) -> Vec<String> {
    read(calendar(&[&format!("UID:a SUMMARY:Choir {event}")]), "", "starts_at")
}

#[test]
fn is_crawled_like_any_page() {
    let feed =
        calendar(&["UID:a SUMMARY:Seed~Swap DTSTART:20310310T100000 LOCATION:Hall\\,~Room~2"]);
    assert_eq!(crawled(feed, ""), ["2031-03-10T10:00:00+00:00|Seed Swap|Hall, Room 2"]);
}

#[test]
fn times_are_given_in_the_sites_zone() {
    for (start, local) in [
        ("DTSTART:20310701T190000", "2031-07-01T19:00:00+01:00"),
        ("DTSTART:20310701T190000Z", "2031-07-01T20:00:00+01:00"),
        ("DTSTART;TZID=Asia/Tokyo:20310701T190000", "2031-07-01T11:00:00+01:00"),
        ("DTSTART;TZID=\"Eastern~Standard~Time\":20310701T120000", "2031-07-01T17:00:00+01:00"),
    ] {
        assert_eq!(starts(start), [local]);
    }
}

/// Noon on 8 and 9 March, in a zone whose observances have these properties.
fn noons(name: &str, standard: &str, daylight: &str) -> Output {
    let zone = format!(
        "BEGIN:VTIMEZONE TZID:{name} BEGIN:STANDARD TZOFFSETTO:-0330 {standard} END:STANDARD \
         BEGIN:DAYLIGHT TZOFFSETTO:-0230 {daylight} END:DAYLIGHT END:VTIMEZONE"
    );
    let event =
        format!("SUMMARY:A DTSTART;TZID=\"{name}\":20310308T120000 RRULE:FREQ=DAILY;COUNT=2");
    let zone = zone.replace(' ', "\r\n").replace('~', " ");
    extract(calendar(&[&event]).replace("VERSION:2.0", &zone), "").succeeds()
}

#[test]
fn a_zone_that_names_no_place_is_read_from_its_definition() {
    let yearly = |rule| format!("DTSTART:16010101T020000 RRULE:FREQ=YEARLY;{rule}");
    for (name, second_sunday) in [
        ("Ours", "BYMONTH=3;BYDAY=2SU"),
        ("EST", "BYMONTH=3;BYDAY=SU;BYSETPOS=2"),
        ("(UTC-03:30)~Ours", "BYMONTH=3;BYDAY=SU;BYMONTHDAY=8,9,10,11,12,13,14"),
    ] {
        let output = noons(name, &yearly("BYMONTH=11;BYDAY=1SU"), &yearly(second_sunday));
        let expected = ["2031-03-08T15:30:00+00:00", "2031-03-09T14:30:00+00:00"];
        assert_eq!(fields(&output, "starts_at"), expected, "{name}");
    }
}

#[test]
fn a_zone_whose_clocks_change_by_no_rule_is_not_taken_for_a_fixed_one() {
    let output = noons("Ours", "DTSTART:19991031T020000", "DTSTART:19990404T020000");
    assert_eq!(fields(&output, "starts_at")[1], "2031-03-09T15:30:00+00:00");
    noons("Ours", "DTSTART:20311102T020000", "DTSTART:20310309T020000").says("\"Ours\" is unknown");
}

#[test]
fn a_series_keeps_its_own_clock_when_the_clocks_change() {
    let rule = "RRULE:FREQ=WEEKLY;UNTIL=20310401T180000Z";
    assert_eq!(
        starts(&format!("DTSTART;TZID=Europe/London:20310325T190000 {rule}")),
        ["2031-03-25T19:00:00+00:00", "2031-04-01T19:00:00+01:00"]
    );
    assert_eq!(
        starts("DTSTART:20310325T190000Z RRULE:FREQ=WEEKLY;COUNT=2"),
        ["2031-03-25T19:00:00+00:00", "2031-04-01T20:00:00+01:00"]
    );
}

#[test]
fn dates_are_added_and_taken_out() {
    let series = "DTSTART;VALUE=DATE:20310328 RRULE:FREQ=MONTHLY;BYDAY=-1FR;UNTIL=20310530 \
        EXDATE;VALUE=DATE:20310425 RDATE;VALUE=DATE:20310601,20310602";
    assert_eq!(starts(series), ["2031-03-28", "2031-05-30", "2031-06-01", "2031-06-02"]);
}

#[test]
fn a_changed_occurrence_replaces_its_own_and_keeps_its_id() {
    let feed = calendar(&[
        "UID:a RECURRENCE-ID:20310311T190000Z DTSTART:20310312T200000 SUMMARY:Choir~(late)",
        "UID:a SUMMARY:Choir DTSTART:20310304T190000 RRULE:FREQ=WEEKLY;COUNT=5",
        "UID:a RECURRENCE-ID:20310318T190000 STATUS:CANCELLED",
        "UID:a RECURRENCE-ID;RANGE=THISANDFUTURE:20310325T190000 DTSTART:20310325T180000",
    ]);
    assert_eq!(
        read(feed, "", "starts_at title status source_id"),
        [
            "2031-03-04T19:00:00+00:00|Choir|scheduled|a/2031-03-04T19:00:00",
            "2031-03-12T20:00:00+00:00|Choir (late)|scheduled|a/2031-03-11T19:00:00",
            "2031-03-18T19:00:00+00:00|Choir|cancelled|a/2031-03-18T19:00:00",
            "2031-03-25T18:00:00+00:00|Choir|scheduled|a/2031-03-25T19:00:00",
            "2031-04-01T18:00:00+01:00|Choir|scheduled|a/2031-04-01T19:00:00",
        ]
    );
}

#[test]
fn an_end_is_the_last_day_or_the_last_moment() {
    let feed = calendar(&[
        "SUMMARY:Fair DTSTART;VALUE=DATE:20310307 DTEND;VALUE=DATE:20310310",
        "SUMMARY:Talk DTSTART:20310311T190000 DURATION:PT1H30M",
        "SUMMARY:Walk DTSTART:20310312T190000",
        "SUMMARY:Slip DTSTART:20310313T190000 DTEND:20310313T070000",
    ]);
    let output = extract(feed, "").succeeds().says("the end is dropped");
    assert_eq!(fields(&output, "ends_at"), ["2031-03-09", "2031-03-11T20:30:00+00:00", "", ""]);
}

#[test]
fn an_endless_rule_stops_at_the_horizon() {
    let feed = calendar(&["SUMMARY:Market DTSTART;VALUE=DATE:19500101 RRULE:FREQ=DAILY"]);
    let days = read(feed, "horizon = '10d'", "starts_at");
    assert_eq!((days[0].as_str(), days[days.len() - 1].as_str()), ("2030-03-01", "2031-03-11"));
}

#[test]
fn one_bad_event_loses_no_other() {
    let feed = calendar(&[
        "SUMMARY:No~day DTSTART:20310231T100000",
        "SUMMARY:Ticking DTSTART:20310302T100000 RRULE:FREQ=SECONDLY",
        "SUMMARY:Never~again DTSTART:20310303T100000 RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
        "SUMMARY:Garbled DTSTART:20310304T100000 RRULE:FREQ=OFTEN",
        "SUMMARY:Dentist DTSTART:20310305T100000 CLASS:PRIVATE",
        "SUMMARY:Good DTSTART:20310306T100000",
    ]);
    let output = extract(feed, "").succeeds().says("\"No day\"").says("twice an hour");
    assert_eq!(fields(&output, "title"), ["Ticking", "Never again", "Garbled", "Good"]);
}

#[test]
fn rules_that_would_never_finish_are_refused() {
    let feed = calendar(&["SUMMARY:Tick DTSTART:20310302T100000 RRULE:FREQ=HOURLY"; 40]);
    extract(feed, "").exits(1).says("set a shorter `horizon`");
    let long = format!("DTSTART:20310302T100000 RRULE:FREQ=DAILY SUMMARY:{}", "a".repeat(1 << 20));
    extract(calendar(&[&long]), "").exits(1).says("set a shorter `horizon`");
}

#[test]
fn a_feed_that_is_cut_off_is_refused() {
    let feed = calendar(&["SUMMARY:A DTSTART:20310306T100000"]);
    let cut = feed.replace("END:VCALENDAR", "BEGIN:VEV");
    extract(&cut, "").exits(1).says("cut off");
    extract(feed + &cut, "").exits(1).says("cut off");
}

#[test]
fn line_ends_and_trailing_spaces_change_nothing() {
    for end in ["\n", "\r", " \r\n\r\n"] {
        let feed = calendar(&["SUMMARY:Fair DTSTART:20310306T100000"]).replace("\r\n", end);
        assert_eq!(read(feed, "", "title"), ["Fair"]);
    }
}

#[test]
fn a_feed_of_bad_events_is_not_taken_for_an_empty_one() {
    extract(calendar(&["SUMMARY:Fair DTSTART:soon"]), "").exits(1).says("none of its events");
    assert!(read(calendar(&[]), "", "title").is_empty());
}

#[test]
fn a_fold_may_split_a_character() {
    let mut feed = calendar(&["DTSTART:20310306T100000 SUMMARY:星空"]).into_bytes();
    let middle = feed.iter().position(|byte| !byte.is_ascii()).unwrap() + 1;
    feed.splice(middle..middle, *b"\r\n ");
    assert_eq!(read(feed, "", "title"), ["星空"]);
}

#[test]
fn the_horizon_moves_on_while_the_feed_stays_the_same() {
    let (home, server) = (Installation::new(), Server::start());
    let feed = calendar(&["UID:a SUMMARY:Choir DTSTART:20310304T190000 RRULE:FREQ=WEEKLY"]);
    home.site("choir", &server.page("/", feed), &format!("{LONDON}horizon = '14d'"));
    home.crawl(NOW).succeeds();
    assert_eq!(home.query("SELECT count(*) FROM events"), ["2"]);
    home.crawl("2031-03-15").succeeds();
    assert_eq!(home.query("SELECT count(*) FROM events"), ["4"]);
}

#[test]
fn events_keep_their_ids_when_uids_change_or_are_missing() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.url("/"), LONDON);
    for uid in ["UID:one", "UID:two", "X-NOTE:none"] {
        let fair = format!("{uid}1 SUMMARY:Fair DTSTART:20310307T100000");
        let choir =
            format!("{uid}2 SUMMARY:Choir DTSTART:20310311T190000 RRULE:FREQ=DAILY;COUNT=2");
        server.page("/", calendar(&[&fair, &choir]));
        home.crawl(NOW).succeeds();
        assert_eq!(home.query("SELECT count(*), max(id), sum(listed) FROM sightings"), ["3|3|3"]);
    }
}

#[test]
fn a_rule_may_count_in_minutes() {
    for (rule, last) in [
        ("INTERVAL=90;COUNT=4", "13:30"),
        ("INTERVAL=15;COUNT=4", "09:45"),
        ("INTERVAL=20;UNTIL=20310310T100000Z", "10:00"),
    ] {
        let starts = starts(&format!("DTSTART:20310310T090000 RRULE:FREQ=MINUTELY;{rule}"));
        assert_eq!(starts[3..], [format!("2031-03-10T{last}:00+00:00")]);
    }
}

#[test]
fn the_lines_of_an_address_stay_apart() {
    let feed = calendar(&["SUMMARY:A DTSTART:20310310 LOCATION:Quay~Hall\\n2~Dock~Road"]);
    assert_eq!(read(feed, "", "place"), ["Quay Hall, 2 Dock Road"]);
}

#[test]
fn a_rule_as_old_as_the_calendar_loses_no_other_event() {
    let feed = calendar(&[
        "SUMMARY:Bell DTSTART:00010101T000000Z RRULE:FREQ=HOURLY",
        "SUMMARY:Good DTSTART:20310306T100000",
    ]);
    let output = extract(feed, "").succeeds().says("too long ago");
    assert_eq!(fields(&output, "title"), ["Bell", "Good"]);
}

#[test]
fn a_cancellation_cancels_its_own_events_alone() {
    let cancellation = calendar(&["UID:a SUMMARY:Choir DTSTART:20310310T100000"])
        .replace("VERSION:2.0", "VERSION:2.0\r\nMETHOD:CANCEL");
    let feed = cancellation + &calendar(&["UID:b SUMMARY:Quiz DTSTART:20310311T100000"]);
    assert_eq!(read(feed, "", "title status"), ["Choir|cancelled", "Quiz|scheduled"]);
}

#[test]
fn an_unknown_class_and_a_private_series_changed_day_are_private() {
    let feed = calendar(&[
        "UID:a SUMMARY:Therapy DTSTART:20310304T190000 RRULE:FREQ=WEEKLY CLASS:PRIVATE",
        "UID:a RECURRENCE-ID:20310311T190000 DTSTART:20310312T190000",
        "SUMMARY:Appraisal DTSTART:20310305T100000 CLASS:X-STAFF",
        "SUMMARY:Fair DTSTART:20310306T100000 CLASS:public",
    ]);
    let output = extract(feed, "").succeeds().says("CLASS:X-STAFF");
    assert_eq!(fields(&output, "title"), ["Fair"]);
}

#[test]
fn a_fold_in_utf_16_keeps_the_space_before_it() {
    let feed = calendar(&["DTSTART:20310306T100000 SUMMARY:Seed~ ~Swap"]);
    let bytes: Vec<u8> =
        format!("\u{feff}{feed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(bytes, "", "title"), ["Seed Swap"]);
}
