//! What holds for any text.

use hedgerow::when::{self, Dialect, Part};
use jiff::{ToSpan, civil::date, tz::TimeZone};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::today;

const PIECES: &str = "0|1|5|05|12|24|29|31|99|116|2027|9999|20270503|99999999999| | |\n|-|~|/|.|:|,|(|)|\
    May|Feb|Fri|th|pm|am|noon|to|and|for|days|doors|show|T|Z|+|FY|h|Uhr|moved to|tomorrow|word|é|\u{301}|\
    年|年度|月|日|時|分|半|十|九|元|令和|H|午後|深夜|から|まで|ヶ月間|年間|時間|開場|終演|大晦日|㈪|５";

fn soup() -> impl Strategy<Value = String> {
    let piece = select(PIECES.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn mentions_are_in_order_within_lines_and_ends_follow_starts(
        text in soup(),
        language in select(vec!["en", "ja", "de"]),
    ) {
        let dialect = Dialect::of_page(&text, Some(language), &TimeZone::UTC);
        let mut end = 0;
        for mention in dialect.find(&text) {
            prop_assert!(end <= mention.span.start && !mention.span.is_empty());
            prop_assert!(!text[mention.span.clone()].contains('\n'));
            end = mention.span.end;
        }
        let days = when::read(&text, Some(language), &today());
        for one in days.iter().chain(&when::read_months(&text, Some(language), &today())) {
            prop_assert!(one.ends_at.is_none_or(|end| one.starts_at.is_before(end)));
        }
        for (part, most) in [(Part::Month, 12), (Part::Day, 31), (Part::Year, i16::MAX)] {
            prop_assert!(dialect.expand(part, &text).iter().all(|number| (1..=most).contains(number)));
        }
        prop_assert_eq!(when::normalise(&text).lines().count(), text.lines().count());
    }

    #[test]
    fn a_formatted_time_reads_back(
        minutes in 0i32..20 * 365 * 24 * 60,
        (language, format) in select(vec![
            ("en", "%A, %B %-d, %Y at %-I:%M %P"),
            ("en", "%-m/%-d/%y %I:%M%p"),
            ("en", "%-I:%M %p on %a %-d %b %Y"),
            ("en-GB", "%d/%m/%Y - %H:%M"),
            ("de", "%-d.%-m.%Y, %-H.%M Uhr"),
            ("fr", "%d/%m/%Y à %Hh%M"),
            ("ja", "%Y年%-m月%-d日 %H時%M分"),
            ("ja", "%y.%m.%d (%a) %H:%M"),
        ]),
    ) {
        let time = date(2012, 1, 1).at(0, 0, 0, 0) + minutes.minutes();
        let text = time.strftime(format).to_string();
        let found = when::read(&text, Some(language), &today());
        let starts: Vec<_> = found.iter().map(|one| (one.starts_at.date(), one.starts_at.time())).collect();
        prop_assert_eq!(starts, [(time.date(), Some(time.time()))], "{}", text);
    }
}
