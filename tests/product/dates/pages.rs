//! What is and is not a mention in the text of a page.

use hedgerow::when::{self, Clues, Dialect, Mention, RecordDate};
use jiff::tz::TimeZone;

use super::{brief, today};

fn mentions(text: &str, language: &str) -> Vec<Mention> {
    Dialect::of_page(text, Some(language), &TimeZone::UTC).find(text)
}

fn found<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    mentions(text, language).into_iter().map(|mention| &text[mention.span]).collect()
}

#[test]
fn other_numbers_and_words_are_no_mentions() {
    let english = [
        "Call 312-555-0142, 312.555.0142 or (312) 555-2019",
        "Tickets $12.50, $5-10 or 10.30 euros",
        "4054 N. Lincoln Ave, Suite 2020, Room 10a",
        "2019 W. 5th Street, 3rd Floor",
        "Version 3.12.10, v1.2.3 and 10.0.0.12",
        "They won 3-1 and 21-14",
        "You may march, and 5 may be late",
        "May we help?",
        "Open 24/7, with 1/2 off",
        "The Sun Ra Arkestra sat in",
        "Midnight Oil",
        "Book today! Today we open, so join now",
        "Read John 5:16 and Mk. 10:17-31",
        "© 2026 The Town",
        "Ordinance 2026-04 was adopted",
        "Our 25th Annual Fair",
    ];
    let japanese = [
        "東京都港区芝1-22-7 TEL 03-5555-2027",
        "前売 2,000円 / 当日 2500円",
        "3日間の第2日、5日前まで",
        "本日は晴天なり",
        "一時中止となる日本の水族館",
        "小学3年生、12.5キロ、定員 8/10人",
    ];
    let german = ["So geht es am 3. Stand weiter", "Eintritt 12.50 €, Dauer 1h30"];
    for (language, texts) in [("en", &english[..]), ("ja", &japanese), ("de", &german)] {
        for text in texts {
            assert_eq!(found(text, language), [""; 0], "{text}");
        }
    }
}

#[test]
fn a_mention_holds_the_whole_expression_and_no_more() {
    let text = "May Events\nBoard - Monday, May 3 (9:30 am) in Room 5\n2027\nPosted May 1, 2027 May 2, 2027";
    assert_eq!(
        found(text, "en"),
        ["May", "Monday, May 3 (9:30 am)", "2027", "May 1, 2027", "May 2, 2027"]
    );
    let text = "令和9年度\n17日 勉強会\n12(水) 開場18:00 開演19:00〜 落語会\n水";
    assert_eq!(found(text, "ja"), ["令和9年度", "17日", "12(水) 開場18:00 開演19:00〜", "水"]);
}

#[test]
fn a_mention_says_what_it_has() {
    let [day, doors, range, list] =
        &mentions("Fri 14\nDoors 7pm\nMay 3-5, 2027\nMay 3 and 5, 7-9pm", "en")[..]
    else {
        panic!("not four mentions")
    };
    assert!(day.has_day() && day.has_weekday() && !day.has_month() && !day.has_time());
    assert!(doors.is_doors() && doors.has_time() && !doors.has_day());
    assert!(range.is_range() && range.has_year() && range.occurrences() == 1);
    assert!(!list.is_range() && !list.is_doors() && list.occurrences() == 2);
    assert_eq!(list.starts(), [19 * 60]);
    assert!(!list.without_times().has_time() && !list.only_times().has_day());
}

#[test]
fn the_page_decides_the_order_of_day_and_month() {
    let first = |text: &str, language, zone| {
        let dialect = Dialect::of_page(text, language, &TimeZone::get(zone).unwrap());
        let own = dialect.find(text).into_iter().take(1).collect();
        let clues = Clues { now: &today(), url: None };
        brief(&when::resolve(&[RecordDate { own, inherited: Vec::new() }], &clues)[0])
    };
    let (may, march) = ("27-05-03", "27-03-05");
    assert_eq!(first("5/3/2027\nx", Some("en"), "America/Chicago"), may);
    assert_eq!(first("5/3/2027\nx", Some("en-US"), "Europe/London"), march);
    assert_eq!(first("5/3/2027\nx", None, "Europe/Rome"), march);
    assert_eq!(first("5/3/2027\n25/3/2027", Some("en"), "America/Chicago"), march);
    assert_eq!(first("5/3/2027\n3/25/2027", Some("en"), "Europe/London"), may);
    assert_eq!(first("5/3/2027\nFri 2/4/2027", Some("en"), "America/Chicago"), march);
    assert_eq!(first("5/3/2027\nOpen 24/7, rated 19/10", Some("en"), "America/Chicago"), may);
    assert_eq!(first("5/3/2027\n3. März\n4. März", Some("en-US"), "UTC"), march);
}

#[test]
fn relative_days_count_from_the_day_that_the_caller_gives() {
    let text = "Tonight 8pm Jazz\nNow – 30 June\nTomorrow\nToday, 5 March";
    let entry = |mention| RecordDate { own: vec![mention], inherited: Vec::new() };
    let mut entries: Vec<_> = mentions(text, "en").into_iter().map(entry).collect();
    entries.iter_mut().for_each(|entry| entry.count_from(jiff::civil::date(2027, 3, 1)));
    let relative: Vec<_> =
        entries.iter().map(|entry| entry.own.iter().any(Mention::is_relative)).collect();
    assert_eq!(relative, [true, true, true, false]);
    let read = when::resolve(&entries, &Clues { now: &today(), url: None }).concat();
    assert_eq!(brief(&read), "27-03-01T20:00 27-03-01>27-06-30 27-03-02 27-03-05");
}

#[test]
fn midnight_after_an_evening_is_the_next_day() {
    let read = |text| {
        let entry = |mention| RecordDate { own: vec![mention], inherited: Vec::new() };
        let entries: Vec<_> = mentions(text, "fr").into_iter().map(entry).collect();
        brief(&when::resolve(&entries, &Clues { now: &today(), url: None }).concat())
    };
    assert_eq!(read("12 mars 21:00\n12 mars 00:30"), "27-03-12T21:00 27-03-13T00:30");
    assert_eq!(read("12 mars 00:30\n12 mars 21:00"), "27-03-12T00:30 27-03-12T21:00");
    assert_eq!(
        read("13 mars 20:00\n12 mars 21:00\n12 mars 00:30"),
        "27-03-13T20:00 27-03-12T21:00 27-03-12T00:30"
    );
}

#[test]
fn a_site_means_its_own_clock_by_its_own_abbreviation() {
    for (zone, text, hour) in [
        ("America/Phoenix", "MT", "15"),
        ("America/Phoenix", "ET", "12"),
        ("Asia/Shanghai", "CST", "15"),
        ("Europe/London", "GMT", "15"),
        ("Europe/London", "UTC", "16"),
    ] {
        let now = today().with_time_zone(TimeZone::get(zone).unwrap());
        let read = when::read(&format!("July 21, 3 pm {text}"), Some("en"), &now);
        assert_eq!(brief(&read), format!("27-07-21T{hour}:00"), "{text} in {zone}");
    }
}
