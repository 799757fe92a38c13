//! An event is withdrawn only where a crawl should have shown it.

use super::*;

const NEWTS: Outing<'static> = (9, "Newt Night", "Pond");

impl Reserve {
    fn withdrawn(&self) -> Vec<String> {
        self.titles("status = 'withdrawn'")
    }
}

fn with_newts(outings: &[Outing]) -> String {
    diary(&[&[NEWTS], outings].concat())
}

#[test]
fn an_event_pushed_off_a_full_list_is_withdrawn_only_when_its_turn_passes() {
    let reserve = Reserve::crawled();
    for day in [2, 4, 6] {
        reserve.verdict(day, &with_newts(&OUTINGS[..7]));
    }
    assert_eq!(reserve.titles("status = 'scheduled'").len(), 9);
    for day in [10, 11] {
        reserve.verdict(day, &diary(&[&OUTINGS[..7], &[(30, "Nightjar Watch", "Heath")]].concat()));
    }
    assert_eq!(reserve.withdrawn(), [OUTINGS[7].1]);
}

#[test]
fn an_event_that_was_pushed_off_may_come_back_sold_out() {
    let reserve = Reserve::crawled();
    reserve.verdict(2, &with_newts(&OUTINGS[..7]));
    reserve.verdict(10, &diary(&OUTINGS).replace("28 May 2032, 6pm", "Sold out"));
    assert_eq!(reserve.titles("listed AND note = 'Sold out'"), [OUTINGS[7].1]);
}

#[test]
fn an_older_version_changes_nothing_unless_it_stays() {
    let reserve = Reserve::crawled();
    let (old, new) =
        (diary(&OUTINGS), with_newts(&OUTINGS).replace("12 May 2032, 6", "12 May 2032, 7"));
    reserve.verdict(2, &new);
    let newer = reserve.events();
    reserve.answer(3, Reply::ok(&old)).succeeds().says("older version");
    assert_eq!(reserve.events(), newer);
    assert_eq!(reserve.verdict(5, &old), "accepted");
    assert_eq!(reserve.withdrawn(), [NEWTS.1]);
    assert!(reserve.titles("starts_at LIKE '%T19%'").is_empty());
}

#[test]
fn one_old_copy_after_another_has_not_stayed() {
    let reserve = Reserve::crawled();
    let toads = (29, "Toad Patrol", "Lane");
    let versions = [&[][..], &[NEWTS], &[NEWTS, toads]].map(|it| diary(&[&OUTINGS, it].concat()));
    reserve.verdict(2, &versions[1]);
    reserve.verdict(3, &versions[2]);
    for (day, version) in [(4, 0), (5, 1), (6, 1), (7, 2)] {
        assert_eq!(reserve.verdict(day, &versions[version]), "unchanged", "day {day}");
    }
}

#[test]
fn an_edit_that_takes_back_some_of_the_last_one_counts_at_once() {
    // The first pair is past, and the second still to come.
    for (first, second) in [(3, 4), (29, 30)] {
        let reserve = Reserve::new("");
        reserve.verdict(19, &diary(&OUTINGS));
        let added = [(first, "Newt Night", "Pond"), (second, "Toad Patrol", "Lane")];
        reserve.verdict(20, &diary(&[&OUTINGS[..], &added].concat()));
        assert_eq!(reserve.verdict(21, &diary(&[&OUTINGS[..], &added[..1]].concat())), "accepted");
        assert_eq!(reserve.titles("NOT listed"), ["Toad Patrol"]);
    }
}

#[test]
fn a_site_that_has_served_an_old_copy_before_is_given_a_week() {
    let reserve = Reserve::crawled();
    let (old, new) =
        (diary(&OUTINGS), diary(&[&OUTINGS[..], &[(30, "Newt Night", "Pond")]].concat()));
    for (day, page) in [(2, &new), (3, &old), (4, &new), (5, &old), (8, &old), (11, &old)] {
        reserve.verdict(day, page);
        assert_eq!(reserve.titles("listed").len(), 9, "on day {day}");
    }
    reserve.verdict(13, &old);
    assert_eq!(reserve.withdrawn(), ["Newt Night"]);
}

#[test]
fn an_entry_keeps_its_date_when_a_remark_takes_its_place() {
    for (page, date) in
        [(diary(&OUTINGS), "14 May 2032, 6pm"), (table(&OUTINGS), "2032-05-14 18:00")]
    {
        let reserve = Reserve::new("details = false");
        reserve.verdict(1, &page);
        let row = || {
            reserve
                .home
                .query("SELECT starts_at, status, note FROM events WHERE title LIKE 'Moth%'")
        };
        let remarks = [
            (2, "Sold out", "scheduled|Sold out"),
            (4, "Postponed: new date soon", "postponed|"),
            (6, "Date TBC", "postponed|Date TBC"),
            (8, "CANCELLED", "cancelled|"),
        ];
        for (day, remark, stored) in remarks {
            for day in [day, day + 1] {
                reserve.verdict(day, &page.replace(date, remark));
                assert_eq!(row(), [format!("2032-05-14T18:00:00+00:00|{stored}")]);
            }
        }
    }
}

#[test]
fn a_row_of_a_feed_keeps_its_date_when_a_remark_takes_its_place() {
    type Rows<'a> = [(&'a str, &'a str); 4];
    let csv = |rows: Rows| {
        let rows = rows.map(|(date, title)| format!("{date},18:00,{title}\n"));
        format!("Date,Time,Title\n{}", rows.concat())
    };
    let json = |rows: Rows| {
        let rows = rows.map(|(date, title)| serde_json::json!({"start": date, "title": title}));
        serde_json::json!({"events": rows}).to_string()
    };
    let xml = |rows: Rows| {
        let row =
            |(date, title)| format!("<event><date>{date}</date><title>{title}</title></event>");
        format!("<?xml version=\"1.0\"?><events>{}</events>", rows.map(row).concat())
    };
    for write in [csv, json, xml] {
        let reserve = Reserve::new("");
        let feed = |date| {
            let [first, last] = [("2032-05-12", "Bat Walk"), ("2032-05-28", "Bat Walk")];
            write([first, ("2032-05-14", "Owl Prowl"), (date, "Bat Walk"), last])
        };
        reserve.verdict(1, &feed("2032-05-21"));
        for (day, remark, stored) in [
            (2, "Sold out", "scheduled|Sold out"),
            (4, "完売", "scheduled|完売"),
            (5, "日程未定", "postponed|日程未定"),
            (6, "CANCELLED", "cancelled|"),
        ] {
            let crawl = reserve.answer(day, Reply::ok(feed(remark))).succeeds();
            assert!(!crawl.stderr.contains("skipped"), "{crawl:?}");
            let sql =
                "SELECT status, note FROM sightings WHERE listed AND starts_at LIKE '%-05-21%'";
            assert_eq!(reserve.home.query(sql), [stored], "{}", feed(remark));
            assert_eq!(reserve.events().len(), 4);
        }
    }
}

#[test]
fn a_remark_on_one_of_a_series_does_not_keep_another() {
    let reserve = Reserve::new("details = false");
    let series = OUTINGS.map(|(day, _, place)| (day, "Guided Walk", place));
    let page = |outings| diary(outings).replace("</h2>", "</h2><p>Free</p>");
    for (day, outings) in [(1, &series[..]), (2, &series[1..]), (3, &series[1..])] {
        reserve.verdict(day, &page(outings));
    }
    assert_eq!(reserve.withdrawn().len(), 1);
}

#[test]
fn a_list_that_keeps_halving_is_held() {
    let reserve = Reserve::crawled();
    let verdicts =
        [(2, 4), (3, 2), (4, 1)].map(|(day, left)| reserve.verdict(day, &diary(&OUTINGS[..left])));
    assert_eq!(verdicts, ["accepted", "held", "held"]);
    assert!(reserve.withdrawn().is_empty());
}

#[test]
fn a_new_zone_is_no_cause_for_a_hold() {
    let event = |(day, title, _): Outing| {
        format!("BEGIN:VEVENT\nDTSTART:203205{day}T180000Z\nSUMMARY:{title}\nEND:VEVENT\n")
    };
    let feed = format!("BEGIN:VCALENDAR\n{}END:VCALENDAR\n", OUTINGS.map(event).concat());
    for (page, first) in
        [(feed, "2032-05-11T03:00:00+09:00"), (diary(&OUTINGS), "2032-05-10T18:00:00+09:00")]
    {
        let reserve = Reserve::new("");
        reserve.verdict(1, &page);
        reserve.home.site("reserve", &reserve.server.url("/diary"), "timezone = 'Asia/Tokyo'");
        assert_eq!(reserve.verdict(2, &page), "accepted");
        let events = reserve.home.query("SELECT count(*), max(id), min(starts_at) FROM events");
        assert_eq!(events, [format!("8|8|{first}")]);
    }
}

#[test]
fn unreadable_state_trusts_only_a_page_of_known_events() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    reserve.home.database().execute("UPDATE sites SET memory = '{\"pages\": 7'", []).unwrap();
    let notice = frame("Works", "<h2>Planned outage</h2><p>Starts: 9 June 2032 09:00</p>");
    assert_eq!([30, 31].map(|day| reserve.verdict(day, &notice)), ["held"; 2]);
    assert_ne!(reserve.verdict(31, &diary(&OUTINGS)), "held");
    assert_eq!(reserve.events(), before);
}
