//! What a list as a whole says of its entries' years and months.

use hedgerow::when::{self, Clues, Dialect, RecordDate};
use jiff::tz::TimeZone;

use super::{brief, today};

/// Entries are parted by `;`, and each is `own < nearest heading < next heading`.
fn resolved_at(url: Option<&str>, list: &str) -> String {
    let dialect = Dialect::of_page(list, None, &TimeZone::UTC);
    let entry = |text: &str| {
        let mut parts = text.split('<').map(|part| dialect.find(part));
        RecordDate { own: parts.next().unwrap(), inherited: parts.flatten().collect() }
    };
    let entries: Vec<_> = list.split(';').map(entry).collect();
    let lists = when::resolve(&entries, &Clues { now: &today(), url });
    lists.iter().map(|list| brief(list)).collect::<Vec<_>>().join("; ")
}

fn resolved(list: &str) -> String {
    resolved_at(None, list)
}

#[test]
fn order_carries_a_list_over_the_new_year() {
    assert_eq!(
        resolved("Feb 2; Jun 1; Nov 5; Dec 20; Jan 9; Feb 20"),
        "27-02-02; 27-06-01; 27-11-05; 27-12-20; 28-01-09; 28-02-20"
    );
    assert_eq!(
        resolved("Feb 20; Jan 9; Dec 20; Aug 5; May 1"),
        "27-02-20; 27-01-09; 26-12-20; 26-08-05; 26-05-01"
    );
    assert_eq!(resolved("Sep 5; Nov 5; Jan 5; Apr 5"), "26-09-05; 26-11-05; 27-01-05; 27-04-05");
    assert_eq!(
        resolved("Mar 20; Aug 5; Dec 5; Jan 5; May 5"),
        "27-03-20; 27-08-05; 27-12-05; 28-01-05; 28-05-05"
    );
    assert_eq!(
        resolved("Jan 5; Jun 5; Dec 5; Jan 9; Jun 9; Dec 9"),
        "27-01-05; 27-06-05; 27-12-05; 27-01-09; 27-06-09; 27-12-09"
    );
    assert_eq!(
        resolved("Feb 9; Dec 9; Jun 9; Sep 9; May 9; Mar 9; Jan 9; Nov 9"),
        "27-02-09; 26-12-09; 26-06-09; 26-09-09; 26-05-09; 26-03-09; 26-01-09; 25-11-09"
    );
    assert_eq!(resolved("Dec 5, 2019; Jan 9; Feb 6"), "19-12-05; 20-01-09; 20-02-06");
}

#[test]
fn an_unsorted_list_stays_together() {
    // Two columns, read row by row.
    assert_eq!(
        resolved("Jan 2; Jul 3; Feb 6; Aug 7; Mar 6; Sep 4; Jun 5; Dec 4"),
        "27-01-02; 27-07-03; 27-02-06; 27-08-07; 27-03-06; 27-09-04; 27-06-05; 27-12-04"
    );
    // One category after another, over the new year.
    assert_eq!(
        resolved("Dec 5; Mar 20; Dec 9; Feb 2; Apr 1"),
        "26-12-05; 27-03-20; 26-12-09; 27-02-02; 27-04-01"
    );
}

#[test]
fn a_heading_gives_the_year() {
    assert_eq!(
        resolved("Oct 5 < 2019; Nov 5 < 2019; Dec 5 < 2019; Jan 5 < 2019"),
        "19-10-05; 19-11-05; 19-12-05; 20-01-05"
    );
    assert_eq!(
        resolved("Jan 5 < 2019; Jun 5 < 2019; Dec 5 < 2019; Jan 9 < 2019; Jun 9 < 2019"),
        "19-01-05; 19-06-05; 19-12-05; 19-01-09; 19-06-09"
    );
    assert_eq!(resolved("4月5日 < 平成28年度; 5日 < 1月 < 平成28年度"), "16-04-05; 17-01-05");
    assert_eq!(resolved("Sep 5 < 2019-20; Mar 5 < 2019-20"), "19-09-05; 20-03-05");
    assert_eq!(resolved("Mar 5 < 2019 - 2020"), "20-03-05");
    assert_eq!(resolved("Mar 5 <20 19"), "19-03-05");
    assert_eq!(
        resolved("Jan 22 < 2019; Jun 5 < 2019; Dec 5 < 2019; Jan 22 < 2019"),
        "19-01-22; 19-06-05; 19-12-05; 19-01-22"
    );
    assert_eq!(resolved("Jan 3 < December 2026"), "27-01-03");
}

#[test]
fn weekdays_date_a_list_but_one_slip_does_not() {
    assert_eq!(resolved("Fri May 3; Mon Jun 3"), "24-05-03; 24-06-03");
    assert_eq!(resolved("Mon May 3; Fri Jun 3; Sat Jul 3"), "27-05-03; 27-06-03; 27-07-03");
    assert_eq!(resolved("Mon May 3 < 2026; Thu Jun 3 < 2026"), "27-05-03; 27-06-03");
    assert_eq!(resolved("Mon May 3 < 2026"), "26-05-03");
}

#[test]
fn the_address_gives_what_the_page_does_not() {
    let archive = Some("https://example.org/events/2021/");
    assert_eq!(resolved_at(archive, "May 3"), "21-05-03");
    assert_eq!(resolved_at(archive, "May 3 < 2024"), "24-05-03");
    assert_eq!(
        resolved_at(Some("https://example.org/?ym=202107"), "17日; 18日"),
        "21-07-17; 21-07-18"
    );
    assert_eq!(resolved_at(Some("https://fest2021.example.org/?id=2019"), "May 3"), "27-05-03");
}

#[test]
fn days_with_no_month_need_weekdays() {
    assert_eq!(resolved("29日(木); 30日(金); 1日(土)"), "27-04-29; 27-04-30; 27-05-01");
    assert_eq!(resolved("29日; 30日"), "; ");
    assert_eq!(resolved("30日(金) < 2027年4月; 1日(土) < 2027年4月"), "27-04-30; 27-05-01");
    assert_eq!(resolved("10日～6月24日 < 2027年5月"), "27-05-10>27-06-24");
}

#[test]
fn inherited_parts_fill_only_what_is_missing() {
    assert_eq!(resolved("May 3 < 9 am; May 4 2pm < 9 am"), "27-05-03T09:00; 27-05-04T14:00");
    assert_eq!(resolved("2pm < May 3, 9 am; Talk < May 3, 9 am"), "27-05-03T14:00; 27-05-03T09:00");
    assert_eq!(resolved("May 3\nMay 3, 2027 7pm"), "27-05-03T19:00");
    assert_eq!(resolved("7pm < 2027"), "");
}

#[test]
fn only_a_year_from_the_clock_is_marked_as_inferred() {
    let inferred = |text| when::read(text, None, &today())[0].year_inferred;
    assert!(inferred("May 3") && !inferred("May 3, 2027"));
}

#[test]
fn a_season_that_opens_in_spring_turns_there() {
    assert_eq!(
        resolved("May 4 < 2027/28; Sep 7 < 2027/28; Dec 7 < 2027/28; Apr 4 < 2027/28"),
        "27-05-04; 27-09-07; 27-12-07; 28-04-04"
    );
}

#[test]
fn an_hour_with_no_pm_is_in_the_evening_if_the_rest_of_its_list_is() {
    assert_eq!(resolved("Apr 13 at 7.30; May 11 at 8"), "27-04-13T19:30; 27-05-11T20:00");
    assert_eq!(resolved("Apr 11 at 10.30; Apr 18 at 6.30"), "27-04-11T10:30; 27-04-18T18:30");
    assert_eq!(resolved("Apr 11 at 8; Apr 11 at 6.30"), "27-04-11T08:00; 27-04-11T18:30");
}

#[test]
fn both_ends_of_a_range_show_the_order_of_day_and_month() {
    let (text, zone) = ("3/9\n3/15-3/19\n4/2", TimeZone::get("Europe/London").unwrap());
    let first = &Dialect::of_page(text, None, &zone).find(text)[0];
    assert_eq!(Vec::from_iter(first.days()), [(Some(3), 9)]);
}
