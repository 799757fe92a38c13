use super::{crawled, csv};

/// A `csv` block is what the last `rules` make of the last `html`. An `sql` block is a query, with
/// its rows as comments, after a crawl of that page with the last `toml`.
#[test]
fn the_examples_in_the_manual_hold() {
    let (mut page, mut rules, mut settings, mut checked) = ("", "", "", 0);
    for block in include_str!("../../../docs/rules.md").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        match language {
            "html" => page = text,
            "rules" => rules = text,
            "toml" => settings = text,
            "csv" => assert_eq!(csv(page, rules), text),
            "sql" => {
                let (sql, rows) = text.split_once("\n-- ").unwrap();
                assert_eq!(crawled(page, settings, sql).join("\n-- "), rows.trim_end());
            }
            _ => panic!("a block of {language} is not checked"),
        }
        checked += usize::from(matches!(language, "csv" | "sql"));
    }
    assert!(checked >= 4);
}
