//! What particular producers of iCalendar write.

use super::{LONDON, NOW, read};
use crate::support::{Installation, Server};

/// A calendar with one event. Lines are separated by `|`.
fn calendar(head: &str, event: &str) -> String {
    format!(
        "BEGIN:VCALENDAR|{head}|BEGIN:VEVENT|UID:1|SUMMARY:Quiz|{event}|END:VEVENT|END:VCALENDAR|"
    )
    .replace('|', "\r\n")
}

#[test]
fn a_feeds_own_zone_beats_a_guess_from_its_name() {
    let zone = "BEGIN:VTIMEZONE|TZID:Tokyo Standard Time|BEGIN:STANDARD|DTSTART:16010101T000000|\
        TZOFFSETFROM:+0800|TZOFFSETTO:+0800|END:STANDARD|END:VTIMEZONE";
    let feed = calendar(zone, "DTSTART;TZID=Tokyo Standard Time:20310314T190000");
    assert_eq!(read(feed, "", "starts_at"), ["2031-03-14T11:00:00+00:00"]);
}

#[test]
fn an_exception_in_utc_holds_after_the_clocks_change_on_either_clock() {
    for hour in [17, 18] {
        let event = format!(
            "DTSTART:20310325T180000Z|RRULE:FREQ=WEEKLY;COUNT=3|EXDATE:20310401T{hour}0000Z"
        );
        assert_eq!(
            read(calendar("X-WR-TIMEZONE:Europe/London", &event), "", "starts_at"),
            ["2031-03-25T18:00:00+00:00", "2031-04-08T18:00:00+01:00"]
        );
    }
}

#[test]
fn outlooks_all_day_flag_holds_in_every_form_of_time() {
    for times in [
        "DTSTART:20310613T230000Z|DTEND:20310615T230000Z",
        "DTSTART:20310614T000000Z|DTEND:20310616T000000Z",
        "DTSTART:20310614T000000|DTEND:20310615T235900",
    ] {
        let feed = calendar("", &format!("{times}|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"));
        assert_eq!(read(feed, "", "starts_at ends_at"), ["2031-06-14|2031-06-15"], "{times}");
    }
}

#[test]
fn an_american_cancellation_coordinates_and_attachments_are_read() {
    let event = "DTSTART:20310314T190000Z|STATUS:CANCELED|GEO:51.5;-0.12|\
        ATTACH;FILENAME=Agenda:https://example.org/a.pdf|ATTACH;FMTTYPE=image/png:https://example.org/a.png";
    assert_eq!(
        read(calendar("", event), "", "status coordinates links"),
        [
            r#"cancelled|{"latitude":51.5,"longitude":-0.12}|[{"label":"Agenda","url":"https://example.org/a.pdf"}]"#
        ]
    );
}

#[test]
fn an_export_of_no_bytes_is_valid_unless_events_are_still_to_come() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("hall", &server.page("/events/?ical=1", ""), LONDON);
    home.crawl(NOW).succeeds();
    server.page("/events/?ical=1", calendar("", "DTSTART:20310314T190000Z"));
    home.crawl("2031-03-02").succeeds();
    server.page("/events/?ical=1", "");
    home.crawl("2031-03-03").exits(1);
    home.crawl("2031-03-20").succeeds();
    assert_eq!(home.query("SELECT status FROM events"), ["scheduled"]);
}
