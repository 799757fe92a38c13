//! Finding events with nothing but the page.

mod examples;
mod fields;
mod patterns;
mod skipping;
mod titles;
mod traps;

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::{Installation, Output};

const PAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/listings/pages");
const TODAY: &str = "2027-03-01";

fn extract(page: &str, settings: &str, options: &[&str]) -> Output {
    let installation = Installation::new();
    installation.write("page.html", page);
    installation.site("site", "https://example.org/events", settings);
    let command = ["extract", "page.html", "--site", "sites/site.toml", "--now", TODAY];
    installation.run(&[&command, options].concat())
}

fn events(page: &str, settings: &str) -> Vec<Value> {
    extract(page, settings, &["--format", "jsonl"]).json_lines()
}

/// An event as `start | title | place`, with its status unless it is scheduled.
fn summary(event: &Value) -> String {
    let text = |field: &str| event[field].as_str().unwrap_or_default();
    let start = text("starts_at").get(..16).unwrap_or(text("starts_at"));
    let status = Some(text("status")).filter(|&status| status != "scheduled");
    let fields: Vec<_> = [start, text("title"), text("place")].into_iter().chain(status).collect();
    fields.join(" | ").replace("|  |", "| |").trim_end().to_owned()
}

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(PAGES).join(name)).unwrap()
}

#[test]
fn the_end_link_description_image_and_price_are_taken() {
    let card = |day: u8, title: &str| {
        format!(
            "<li><img src=/{day}.jpg><h3><a href=/e/{day}>{title}</a></h3><p>{day} May 2027, 7pm - 9pm\
             <p>Bring a friend and a cushion, and stay for tea with the players.<p>£{day}"
        )
    };
    let page = format!("<ul>{}{}</ul>", card(4, "Harp Recital"), card(9, "Folk Session"));
    let event = &events(&page, "")[1];
    assert!(event["ends_at"].as_str().unwrap().starts_with("2027-05-09T21:00"));
    assert_eq!(event["url"], "https://example.org/e/9");
    assert_eq!(event["image"], "https://example.org/9.jpg");
    assert_eq!(event["price"], "£9");
    assert!(event["description"].as_str().unwrap().starts_with("Bring a friend"));
}

#[test]
fn a_description_keeps_its_dates_and_a_price_stops_at_the_next_label() {
    let card = |day: u8| {
        format!(
            "<div><h3>陶芸教室 その{day}</h3><p>日時：5月{day}日 10:00　費用：800円　申込：4月9日から\
             <p>作品は窯で焼き、6月20日 10:00から窓口でお渡しします。</div>"
        )
    };
    let events = events(&[4, 11, 18].map(card).concat(), "");
    assert_eq!(events.len(), 3);
    assert_eq!(events[0]["price"], "800円");
    assert_eq!(events[0]["description"], "作品は窯で焼き、6月20日 10:00から窓口でお渡しします。");
}

#[test]
fn an_example_settles_a_year_that_the_page_leaves_out() {
    let page =
        "<ul><li>January 8: Tree Survey<li>January 22: Bat Count<li>February 5: Pond Dip</ul>";
    let events = events(page, "[[example]]\ntitle = 'Bat Count'\nstarts_at = '2028-01-22'");
    let starts: Vec<_> = events.iter().map(|event| event["starts_at"].clone()).collect();
    assert_eq!(starts, ["2028-01-08", "2028-01-22", "2028-02-05"]);
}

#[test]
fn explain_shows_the_pattern_what_was_inherited_and_what_was_passed_over() {
    let explained = |name| extract(&sample(name), "", &["--explain"]).succeeds();
    let shows =
        |output: &Output, text: &str| assert!(output.stdout.contains(text), "{}", output.stdout);
    let cards = explained("cards-with-posting-and-sale-dates.html");
    shows(&cards, "title = X");
    shows(&cards, "\"Posted on 2 January 2027\": it is the date of a post or an edit");
    shows(
        &explained("month-only-in-heading.html"),
        "month \"7月\", from \"7月のイベント\", for 3 of",
    );
}

#[test]
fn two_days_side_by_side_are_a_range_unless_a_like_record_has_three() {
    let page = |dates: &str| {
        let cards = [("Old Glass", "3", "9"), ("Quilts", "12", "20"), ("Sea Charts", "22", "28")];
        let cards = cards.map(|(title, from, to)| {
            format!("<li><h3>{title}</h3>{}", dates.replace("FROM", from).replace("TO", to))
        });
        cards.concat()
    };
    let times = "<time>FROM March</time><time>TO March</time>";
    for dates in [
        times,
        "<span>FROM March 2027</span><span>TO March 2027</span>",
        "<div class=start>FROM March 2027</div><div class=end>TO March 2027</div>",
    ] {
        let events = events(&page(dates), "");
        assert_eq!(events.len(), 3, "{dates}");
        assert_eq!(summary(&events[1]), "2027-03-12 | Quilts |", "{dates}");
        assert_eq!(events[1]["ends_at"], "2027-03-20", "{dates}");
    }
    let edited = "<time>FROM March</time><time class=updated>TO March</time>";
    let posts = events(&page(edited), "");
    assert!(!posts.is_empty() && posts.iter().all(|post| post["ends_at"].is_null()));
    assert_eq!(events(&(page(times) + "<time>30 March</time>"), "").len(), 7);
}

#[test]
fn a_year_early_in_a_sentence_is_that_of_its_days() {
    let page = "<h1>Drainage Board</h1><p>In 2028 the board will meet on 8 February, 9 May and \
        12 September at 6pm.";
    assert_eq!(events(page, "")[1]["starts_at"].as_str().unwrap()[..16], *"2028-05-09T18:00");
}

#[test]
fn an_entry_on_consecutive_days_of_a_month_grid_is_one_event() {
    let cell = |day: usize| {
        let entry = match day {
            4 => "Harp Recital",
            9..=11 => "Quilt Show",
            19 => "Seed Swap",
            27 => "Folk Session",
            _ => return format!("<td><b>{day}</b>"),
        };
        format!("<td><b>{day}</b><p><a href=/e/{}>{entry}</a>", entry.replace(' ', "-"))
    };
    let days = Vec::from_iter((1..=31).map(cell));
    let weeks: String = days.chunks(7).map(|week| format!("<tr>{}", week.concat())).collect();
    let head = "<tr><th>Mon<th>Tue<th>Wed<th>Thu<th>Fri<th>Sat<th>Sun";
    let events = events(&format!("<h1>March 2027</h1><table>{head}{weeks}</table>"), "");
    assert_eq!(
        Vec::from_iter(events.iter().map(summary)),
        [
            "2027-03-04 | Harp Recital |",
            "2027-03-09 | Quilt Show |",
            "2027-03-19 | Seed Swap |",
            "2027-03-27 | Folk Session |"
        ]
    );
    assert_eq!(events[1]["ends_at"], "2027-03-11");
}
