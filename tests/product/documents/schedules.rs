//! Layouts that only paper has, each rewritten as one entry a row.

use super::{
    events,
    files::{Sheet, docx, paragraph, pdf, word_table, xlsx},
    outline,
};

fn word(parts: &[String]) -> Vec<String> {
    outline(&docx(&parts.concat()))
}

fn paragraphs(lines: &[&str]) -> String {
    lines.iter().copied().map(paragraph).collect()
}

/// March 2031, from Monday to Friday.
const WEEKS: [&str; 5] =
    ["M|T|W|T|F", "3|4|5|6|7", "10|11|12|13|14", "17|18|19|20|21", "24|25|26|27|28"];

#[test]
fn days_under_a_month_get_that_month() {
    let lines = ["March 2031", "3-5 - Book Week", "21 - 2nd term ends", "April", "Fri 4th: Fair"];
    assert_eq!(
        word(&[paragraphs(&lines)]),
        [
            "<h3>March 2031</h3>",
            "3-5 March 2031|Book Week",
            "21 March 2031|2nd term ends",
            "<h3>April</h3>",
            "Fri 4th April|Fair"
        ]
    );
}

#[test]
fn the_items_of_a_numbered_list_are_no_days() {
    let lines = ["March 2031", "1. Welcome", "2. Minutes", "3. Budget", "12 Quay Street"];
    assert_eq!(word(&[paragraphs(&lines)]), [format!("<p>{}</p>", lines.join("<br/>"))]);
}

#[test]
fn columns_of_months_days_and_weekdays_become_one() {
    let rows =
        ["月|日|曜|行事", "4|7|月|始業式", "|21|月|遠足", "5|19|月|中間考査［～21日（水）］"];
    assert_eq!(
        word(&[word_table(&rows)]),
        ["日|行事", "4/7 (月)|始業式", "4/21 (月)|遠足", "5/19 (月)～21日（水）|中間考査"]
    );
}

#[test]
fn counts_by_month_are_no_days() {
    let rows = ["Month|Visitors|Loans", "March|12|7", "April|20|9", "May|18|4"];
    assert_eq!(word(&[word_table(&rows)]), rows);
}

#[test]
fn a_months_grid_gives_a_row_for_each_entry() {
    let mut weeks = WEEKS;
    weeks[2] = "10|11/10am Yoga/Main Hall/2pm Film|12|13/Children's/Choir: 4pm|14";
    assert_eq!(
        word(&[paragraph("Library events, March 2031"), word_table(&weeks)])[1..],
        [
            "11 March 2031|10am|Yoga<br/>Main Hall",
            "11 March 2031|2pm|Film",
            "13 March 2031|4pm|Children's Choir"
        ]
    );
}

#[test]
fn a_small_calendar_only_heads_the_notes_beside_it() {
    let page = (Sheet::default().text(230, 100, "March 2031"))
        .rows(&[200, 220, 240, 260, 280], 114, 14, &WEEKS)
        .rows(&[50], 114, 14, &["4 Science Fair", "13 Early Release", "28 Concert"]);
    assert_eq!(
        events(&pdf(&[page])),
        ["2031-03-04 Science Fair", "2031-03-13 Early Release", "2031-03-28 Concert"]
    );
}

#[test]
fn a_column_for_each_committee_gives_a_row_for_each_meeting() {
    let rows = ["Month|Full Council|Parks Committee", "March|4th|-", "April|8th|15th"];
    assert_eq!(
        word(&[word_table(&rows)]),
        ["4th March|Full Council", "8th April|Full Council", "15th April|Parks Committee"]
    );
}

#[test]
fn the_deadlines_beside_a_meeting_are_left_out() {
    let rows = ["Filing deadline|Meeting date", "March 4|March 25", "April 1|April 22"];
    assert_eq!(word(&[word_table(&rows)]), ["Meeting date", "March 25", "April 22"]);
}

#[test]
fn a_sheet_with_a_column_of_months_is_read() {
    let rows =
        ["Month|Day|Event", "March|Tue 4|Seed Swap", "|Tue 11|Jazz Night", "April|Tue 1|Fair"];
    assert_eq!(
        events(&xlsx(&[("Events", &rows)])),
        ["2031-03-04 Seed Swap", "2031-03-11 Jazz Night", "2031-04-01 Fair"]
    );
}

#[test]
fn an_agenda_is_one_event() {
    let head = ["Library Board Meeting", "Wednesday, March 12, 2031", "6:00 PM", ""];
    let items = ["6:00|Call to order", "6:05|Minutes of February 12, 2031", "6:30|Budget"];
    let found = events(&docx(&(paragraphs(&head) + &word_table(&items))));
    assert_eq!(found, ["2031-03-12T18:00:00+00:00 Library Board Meeting"]);
}

#[test]
fn dates_that_are_set_in_columns_are_one_list() {
    let rows = ["March 4|May 6", "April 8|June 3"];
    assert_eq!(word(&[word_table(&rows)]), ["March 4", "April 8", "May 6", "June 3"]);
    let ranges = ["March 4|March 7", "April 8|April 11"];
    assert_eq!(word(&[word_table(&ranges)]), ranges);
}
