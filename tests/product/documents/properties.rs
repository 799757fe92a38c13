//! No layout makes the converter panic, however its days, months and lines are jumbled.

use hedgerow::document::convert;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::files::{Sheet, docx, pdf, word_table};

const TEXTS: [&str; 22] = [
    "",
    "March 2031",
    "April",
    "4月",
    "月",
    "日",
    "Month",
    "Board meeting",
    "Deadline",
    "3",
    "18-20",
    "Sat 5th",
    "7日（水） 遠足",
    "4 - Fair/9 - Film",
    "March 4",
    "10am Yoga",
    "Choir/7pm",
    "Mon",
    "試験（～9日）",
    "(-)",
    "31",
    "1. Welcome",
];

/// Some of a month's grid, with other texts in place of some of its days.
fn rows() -> impl Strategy<Value = Vec<Vec<String>>> {
    let cells = (0.0..0.99).prop_flat_map(|share| {
        vec(prop::option::weighted(share + 0.005, select(&TEXTS[..])), 1..36)
    });
    (cells, 1..8_usize).prop_map(|(cells, width)| {
        let text = |(day, text): (u8, Option<&str>)| text.map_or(day.to_string(), String::from);
        let texts: Vec<_> = (1..).zip(cells).map(text).collect();
        texts.chunks(width).map(<[_]>::to_vec).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_table_is_converted(rows in rows(), is_ruled: bool, step in 11..50) {
        let rows: Vec<_> = rows.iter().map(|row| row.join("|")).collect();
        let rows: Vec<_> = rows.iter().map(String::as_str).collect();
        prop_assert!(convert(docx(&(word_table(&["March 2031"]) + &word_table(&rows)))).is_ok());

        let xs: Vec<_> = (0..8).map(|column| 50 + column * (step + 20)).collect();
        let ys: Vec<_> = (0..7).map(|row| 90 + row * step).collect();
        let page = Sheet::default().text(50, 80, "March 2031").rows(&xs, 100, step, &rows);
        let page = if is_ruled { page.grid(&xs, &ys) } else { page };
        prop_assert!(convert(pdf(&[page])).is_ok());
    }
}
