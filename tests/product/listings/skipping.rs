//! A record that has not changed is skipped, and that gives exactly what reading it would.

use std::fs;

use hedgerow::{
    event::Record,
    extract::{self, Context, Options, Source},
    listing::{Listing, Pattern},
};
use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed},
};

use super::PAGES;

fn read(page: &str, pattern: Option<&Pattern>, memo: Option<&[u8]>) -> (Vec<Record>, Listing) {
    let (url, now) =
        ("https://example.org/".parse().unwrap(), "2027-03-01T00:00Z[UTC]".parse().unwrap());
    let (source, options) =
        (Source { bytes: page.as_bytes(), charset: None, url: &url }, Options::default());
    let context = Context { pattern, memo, ..Context::new(&options, &now) };
    let reading = extract::read(source, context).unwrap();
    (reading.records, reading.listing.unwrap_or_default())
}

/// What a first reading leaves for the next, as it comes back from the database.
fn learned(page: &str) -> (Option<Pattern>, Vec<u8>) {
    let (_, Listing { learned, memo, .. }) = read(page, None, None);
    (learned.map(|(pattern, _)| pattern), memo.to_bytes().unwrap_or_default())
}

#[test]
fn only_a_changed_record_is_read_again() {
    let card = |day: u8| {
        format!("<li><p>{day} May 2027, 7pm<h3>Harp Recital {day}</h3><p>Venue: Dock Hall<p>£8")
    };
    let page = |first: u8| format!("<ul>{}</ul>", (first..=28).map(card).collect::<String>());
    let (pattern, memo) = learned(&page(1));
    let edited = page(3).replace("Harp Recital 15", "Lute Songs");
    let (records, listing) = read(&edited, pattern.as_ref(), Some(&memo));
    assert_eq!((records.len(), &*records[12].title), (26, "Lute Songs"));
    // The first record has a new line above it.
    assert_eq!(listing.unchanged, 24);
}

#[test]
fn only_a_changed_date_is_parsed_again() {
    let card = |day: u8| format!("<li><p>{day} May 2027, 7pm<h3>Harp Recital</h3>");
    let page = format!("<ul>{}</ul>", (1..=28).map(card).collect::<String>());
    let (pattern, memo) = learned(&page);
    let edited = page.replace("15 May 2027, 7pm", "15 May 2027, 8pm");
    let (records, listing) = read(&edited, pattern.as_ref(), Some(&memo));
    assert_eq!(records[14].starts_at.to_string(), "2027-05-15T20:00:00+00:00");
    assert_eq!(listing.memo.dates.parsed, 1);
}

#[test]
fn a_page_keeps_its_order_of_day_and_month_when_the_date_that_showed_it_has_gone() {
    let list = "<li>4/5/2027 Harp Recital<li>6/5/2027 Folk Session<li>8/5/2027 Seed Swap</ul>";
    for (telling, first) in [("25/3/2027", "2027-05-04"), ("3/25/2027", "2027-04-05")] {
        let (pattern, memo) = learned(&format!("<ul><li>{telling} Quiz Night{list}"));
        let (records, _) = read(&format!("<ul>{list}"), pattern.as_ref(), Some(&memo));
        assert_eq!(records[0].starts_at.to_string(), first);
    }
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    /// Of the stretch from one start tag to a later one.
    Remove,
    Repeat,
    MoveToEnd,
    Before(&'static str),
    /// Put into a start tag.
    Attribute(&'static str),
    /// Put after it.
    Text(&'static str),
    NextDigit,
}

fn edits() -> impl Strategy<Value = (Edit, Index, usize)> {
    let kinds = vec![
        Edit::Remove,
        Edit::Repeat,
        Edit::MoveToEnd,
        Edit::NextDigit,
        Edit::Before("<h2>Concerts at the Corn Exchange</h2>"),
        Edit::Before("<p>Venue:</p>"),
        Edit::Before("<p>14 Canal Street</p>"),
        Edit::Before("<p>Cancelled</p>"),
        Edit::Before("<td>Place</td>"),
        Edit::Before("<ul><li>3 June 2027, 7pm: Eels<li>9 June 2027, 7pm: Bitterns</ul>"),
        Edit::Before("<a href=/elsewhere>"),
        Edit::Before("<b>"),
        Edit::Attribute(" class=venue"),
        Edit::Attribute(" class=title"),
        Edit::Attribute(" rowspan=2"),
        Edit::Attribute(" href=/moved"),
        Edit::Text("Sold out: "),
        Edit::Text("8.30pm "),
        Edit::Text("会場："),
    ];
    (prop::sample::select(kinds), any::<Index>(), 1..6_usize)
}

fn edited(page: &str, (edit, place, tags): (Edit, Index, usize)) -> String {
    let opens = |&at: &usize| page[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic());
    let starts: Vec<usize> = page.match_indices('<').map(|(at, _)| at).filter(opens).collect();
    let Some(first) = (!starts.is_empty()).then(|| place.index(starts.len())) else {
        return page.to_owned();
    };
    let (before, rest) = page.split_at(starts[first]);
    let end = starts.get(first + tags).map_or(rest.len(), |end| end - starts[first]);
    let (stretch, after) = rest.split_at(end);
    let changed = match edit {
        Edit::Remove => String::new(),
        Edit::Repeat => stretch.repeat(2),
        Edit::MoveToEnd => return [before, after, stretch].concat(),
        Edit::Before(markup) => [markup, stretch].concat(),
        Edit::Attribute(attribute) => stretch.replacen('>', &format!("{attribute}>"), 1),
        Edit::Text(text) => stretch.replacen('>', &format!(">{text}"), 1),
        Edit::NextDigit => stretch.replacen('1', "2", 1),
    };
    [before, &changed, after].concat()
}

fn pages() -> Vec<String> {
    let mut files: Vec<_> = fs::read_dir(PAGES).unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("SKIPPING_CASES").map_or(60, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(16),
        max_shrink_iters: 32,
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn skipping_gives_the_full_reading(
        page in prop::sample::select(pages()),
        edits in prop::collection::vec(edits(), 8),
    ) {
        let (pattern, memo) = learned(&page);
        for edit in edits {
            let page = edited(&page, edit);
            let (skipping, full) =
                (read(&page, pattern.as_ref(), Some(&memo)), read(&page, pattern.as_ref(), None));
            prop_assert_eq!((skipping.0, skipping.1.method), (full.0, full.1.method), "{}", page);
        }
    }
}
