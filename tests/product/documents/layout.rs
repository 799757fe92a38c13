//! What is rebuilt from the places of a PDF's glyphs and lines.

use super::{
    files::{Sheet, pdf},
    outline,
};

fn sheet() -> Sheet {
    Sheet::default()
}

fn read(sheet: Sheet) -> Vec<String> {
    outline(&pdf(&[sheet]))
}

#[test]
fn large_text_is_a_heading_and_a_blank_ends_a_paragraph() {
    let page = (sheet().sized(18, 50, 100, "Board meetings"))
        .rows(&[50], 140, 12, &["March 4", "April 8"])
        .in_font("Bold", 10, 50, 190, "Fish & <chips>");
    assert_eq!(
        read(page),
        [
            "<h1>Board meetings</h1>",
            "<p>March 4<br/>April 8</p>",
            "<p><b>Fish &amp; &lt;chips&gt;</b></p>"
        ]
    );
}

#[test]
fn a_ruled_cell_keeps_its_wrapped_text_and_its_span() {
    let page = (sheet().grid(&[50, 110, 170, 270], &[100, 160]).line((110, 130), (270, 130)))
        .text(55, 133, "March")
        .rows(&[115, 175], 112, 12, &["4|Planning and Zoning", "|Commission"])
        .rows(&[115, 175], 145, 12, &["11|Council"]);
    assert_eq!(
        read(page),
        ["<td rowspan=\"2\">March|4|Planning and Zoning Commission", "11|Council"]
    );
}

#[test]
fn rows_with_no_line_between_them_are_parted() {
    let rows = ["4/8|入学式", "4/15|遠足", "4/22|授業参観"];
    let page = sheet().grid(&[50, 100, 250], &[100, 150]).rows(&[55, 105], 113, 15, &rows);
    assert_eq!(read(page), rows);
}

#[test]
fn the_lines_of_a_calendars_cells_are_not_parted() {
    let rows = ["March 4, 2031|March 5, 2031", "7:00 pm|6:00 pm", "Town Hall|Library"];
    let page = sheet().grid(&[50, 200, 350], &[100, 150]).rows(&[55, 205], 113, 12, &rows);
    assert_eq!(
        read(page),
        ["March 4, 2031<br/>7:00 pm<br/>Town Hall|March 5, 2031<br/>6:00 pm<br/>Library"]
    );
}

#[test]
fn tabs_make_a_table_whose_rows_may_be_centred() {
    let page = (sheet().rows(&[50, 120, 260], 100, 20, &["March 4|Seed Swap|Library"]))
        .text(50, 132, "March 9")
        .rows(
            &[120],
            120,
            12,
            &["Jazz night with the Riverside", "big band and some of their", "friends"],
        )
        .text(260, 132, "Quay Hall");
    assert_eq!(
        read(page),
        [
            "March 4|Seed Swap|Library",
            "March 9|Jazz night with the Riverside big band and some of their friends|Quay Hall"
        ]
    );
}

#[test]
fn text_boxes_side_by_side_are_a_table() {
    let page = (sheet().rows(&[50], 100, 14, &["March 4", "March 9", "April 2"])).rows(
        &[150],
        100,
        14,
        &["Seed Swap", "Film", "Repair Cafe"],
    );
    assert_eq!(read(page), ["March 4|Seed Swap", "March 9|Film", "April 2|Repair Cafe"]);
}

#[test]
fn columns_are_read_one_after_another() {
    let page = (sheet().rows(&[50], 100, 12, &["March 4", "April 8"])).rows(
        &[300],
        100,
        12,
        &["May 6", "June 3"],
    );
    assert_eq!(read(page), ["<p>March 4<br/>April 8</p>", "<p>May 6<br/>June 3</p>"]);
}

#[test]
fn a_folded_table_is_unfolded() {
    let rows = ["Date|Event|Date|Event", "3/4|Fair|5/6|Walk", "4/8|Film|6/3|Talk"];
    let page = sheet().grid(&[50, 100, 200, 250, 350], &[100, 120, 140, 160]);
    assert_eq!(
        read(page.rows(&[55, 105, 205, 255], 114, 20, &rows)),
        ["Date|Event", "3/4|Fair", "4/8|Film", "Date|Event", "5/6|Walk", "6/3|Talk"]
    );
}

#[test]
fn a_table_goes_on_past_headers_and_footers() {
    let page = |number: usize, row| {
        (sheet().text(50, 40, "Parish Council").rows(&[50, 150], 120, 14, &["Date|Meeting", row]))
            .text(280, 810, &format!("Page {number} of 2"))
    };
    assert_eq!(
        outline(&pdf(&[page(1, "March 4|Finance"), page(2, "April 8|Planning")])),
        [
            "<p>Parish Council</p>",
            "Date|Meeting",
            "March 4|Finance",
            "April 8|Planning",
            "<footer>Page 1 of 2</footer>"
        ]
    );
}

#[test]
fn vertical_japanese_is_read_from_the_right() {
    let column = |sheet: Sheet, (x, text)| sheet.in_font("Vertical", 10, x, 100, text);
    let page =
        [(486, "五月三日　こども祭"), (500, "四月八日　入学式")].into_iter().fold(sheet(), column);
    assert_eq!(read(page), ["<p>四月八日 入学式<br/>五月三日 こども祭</p>"]);
}

#[test]
fn furigana_and_spread_letters_leave_words_whole() {
    let page = (sheet().sized(5, 50, 90, "にゅうがく").text(50, 100, "入学式")).rows(
        &[50, 80, 92],
        112,
        12,
        &["会|場|：体育館"],
    );
    assert_eq!(read(page), ["<p>入学式<br/>会場：体育館</p>"]);
}

#[test]
fn a_page_that_is_drawn_sideways_is_turned() {
    let page = Sheet("0 1 -1 0 842 0 cm\n".into());
    let rows = ["March 4|Fair", "April 8|Film"];
    assert_eq!(read(page.rows(&[50, 150], 300, 14, &rows)), rows);
}

#[test]
fn an_overprinted_title_is_a_heading_and_a_line_through_is_struck() {
    let page = sheet().text(50, 100, "Fall Fair").text(50, 100, "Fall Fair").text(50, 112, "Film");
    assert_eq!(read(page.line((50, 109), (70, 109))), ["<h1>Fall Fair</h1>", "<p><s>Film</s></p>"]);
}

#[test]
fn a_slanted_watermark_and_text_off_the_page_are_left_out() {
    let mut page = sheet().text(50, 100, "March 4").text(700, 100, "Last year's");
    page.0 += "BT /Latin 60 Tf 0.7 0.7 -0.7 0.7 60 600 Tm (DRAFT) Tj ET";
    assert_eq!(read(page), ["<p>March 4</p>"]);
}

#[test]
fn a_year_planner_is_read_month_by_month() {
    let planner = |rows: [&str; 3]| {
        let page = sheet().grid(&[50, 100, 200, 300], &[100, 120, 140, 160]);
        read(page.rows(&[55, 105, 205], 114, 20, &rows))
    };
    assert_eq!(
        planner(["日|4月|5月", "1|入学式|", "2||遠足"]),
        ["<h3>4月</h3>", "1|入学式", "2|", "<h3>5月</h3>", "1|", "2|遠足"]
    );
    assert_eq!(
        planner(["Board|April|May", "Parks|8|", "Finance|9|7"]),
        ["8 April|Parks", "9 April|Finance", "7 May|Finance"]
    );
    let terms = ["Spring|January|March", "Summer|April|July", "Autumn|September|December"];
    assert_eq!(planner(terms), terms);
}

#[test]
fn a_title_in_a_tables_first_row_is_its_heading() {
    let page = sheet().grid(&[50, 250], &[100, 120]).grid(&[50, 150, 250], &[120, 140]);
    let page = page.text(110, 114, "March 2031").rows(&[55, 155], 134, 0, &["4|Fair"]);
    assert_eq!(read(page), ["<h3>March 2031</h3>", "4|Fair"]);
}
