//! Where a title begins and ends.

use super::events;

/// The titles that are read from a list of cards with these headings.
fn titles(headings: [&str; 3], date: impl Fn(usize) -> String) -> Vec<String> {
    let card = |at: usize| format!("<li><h3>{}</h3><p>{}</p>", headings[at], date(4 + at));
    let page = format!("<meta charset=utf-8><ul>{}</ul>", [0, 1, 2].map(card).concat());
    events(&page, "").iter().map(|event| event["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_title_keeps_the_day_that_it_is_about() {
    let english = ["Harp Recital", "Remembering January 6", "The Road to 4 July"];
    assert_eq!(titles(english, |day| format!("{day} May 2027, 7pm")), english);
    let japanese = ["親子陶芸教室", "3月11日を忘れない", "星空観察会"];
    assert_eq!(titles(japanese, |day| format!("2027年5月{day}日 14:00")), japanese);
}

#[test]
fn a_title_loses_the_day_of_its_own_event() {
    let headings = ["Harp Recital 4 May", "Folk Session 5 May", "Seed Swap 6 May"];
    let read = titles(headings, |day| format!("{day} May 2027, 7pm"));
    assert_eq!(read, ["Harp Recital", "Folk Session", "Seed Swap"]);
}

#[test]
fn a_category_in_small_print_is_no_part_of_the_title() {
    let headings = [
        "Harp Recital <small>Music</small>",
        "Folk Session <small>Music</small>",
        "Seed Swap <small>Gardening</small>",
    ];
    let read = titles(headings, |day| format!("{day} May 2027, 7pm"));
    assert_eq!(read, ["Harp Recital", "Folk Session", "Seed Swap"]);
}
