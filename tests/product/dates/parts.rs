//! Texts that are known to be one part of a date.

use hedgerow::when::{self, Clues, Dialect, Part, RecordDate};
use jiff::tz::TimeZone;

use super::{brief, today};

fn japanese() -> Dialect {
    Dialect::of_page("", Some("ja"), &TimeZone::UTC)
}

#[test]
fn parts_combine_in_any_order() {
    let read = |parts: &[(Part, &str)]| {
        let own = parts.iter().map(|&(part, text)| japanese().read_as(part, text).expect(text));
        let entry = RecordDate { own: own.collect(), inherited: Vec::new() };
        brief(&when::resolve(&[entry], &Clues { now: &today(), url: None })[0])
    };
    let (year, month, day, time) = (Part::Year, Part::Month, Part::Day, Part::Time);
    assert_eq!(read(&[(day, "17"), (month, "July"), (year, "H28")]), "16-07-17");
    assert_eq!(
        read(&[(year, "27"), (month, "７"), (day, "十七"), (time, "19.30")]),
        "27-07-17T19:30"
    );
    assert_eq!(read(&[(month, "Okt"), (day, "3-5"), (time, "1900")]), "27-10-03T19:00>27-10-05");
    assert_eq!(read(&[(month, "07"), (day, "3, 10")]), "27-07-03 27-07-10");
    assert_eq!(japanese().read_as(day, "32"), None);
    assert_eq!(japanese().read_as(month, "未定"), None);
}

#[test]
fn ranges_durations_and_lists_expand() {
    let cases: [(Part, &str, &[i16]); 15] = [
        (Part::Month, "3月から6ヶ月間", &[3, 4, 5, 6, 7, 8]),
        (Part::Month, "3月から6月まで", &[3, 4, 5, 6]),
        (Part::Month, "3～6月に", &[3, 4, 5, 6]),
        (Part::Month, "3～6", &[3, 4, 5, 6]),
        (Part::Month, "11月～2月", &[11, 12, 1, 2]),
        (Part::Month, "3月・6月", &[3, 6]),
        (Part::Month, "3月と6月に", &[3, 6]),
        (Part::Month, "9月、12月", &[9, 12]),
        (Part::Month, "July", &[7]),
        (Part::Day, "14日から3日間", &[14, 15, 16]),
        (Part::Day, "4月29日～5月2日", &[29, 30, 1, 2]),
        (Part::Day, "5/14,15", &[14, 15]),
        (Part::Year, "H28", &[2016]),
        (Part::Year, "2025年～2027年", &[2025, 2026, 2027]),
        (Part::Month, "未定", &[]),
    ];
    for (part, text, expected) in cases {
        assert_eq!(japanese().expand(part, text), expected, "{text}");
    }
}

#[test]
fn other_spellings_come_to_one_form() {
    assert_eq!(when::normalise("July"), "7月");
    assert_eq!(when::normalise("大晦日"), "12月31日");
    assert_eq!(when::normalise("大晦日の鐘、十二月三日(Fri)"), "12月31日の鐘、12月3日(金)");
    assert_eq!(when::normalise("You may come on Friday"), "You may come on 金曜日");
}
