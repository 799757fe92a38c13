//! Word files and workbooks.

use super::{
    events,
    files::{docx, paragraph, xlsx},
    outline,
};

#[test]
fn a_word_file_has_headings_tabbed_lists_and_merged_cells() {
    let cell = |properties, text| format!("<tc><tcPr>{properties}</tcPr>{}</tc>", paragraph(text));
    let body = [
        "<p><pPr><pStyle val='Title1'/></pPr><r><t>Programme</t></r></p>".to_owned(),
        paragraph("\t4 March\t\tFair"),
        paragraph("9 March\tFilm"),
        format!("<tbl><tr>{}{}</tr>", cell("<vMerge val='restart'/>", "April"), cell("", "Walk")),
        format!("<tr>{}{}</tr></tbl>", cell("<vMerge/>", ""), cell("", "Talk")),
    ];
    assert_eq!(
        outline(&docx(&body.concat())),
        [
            "<h1>Programme</h1>",
            "4 March|Fair",
            "9 March|Film",
            "<td rowspan=\"2\">April|Walk",
            "Talk"
        ]
    );
}

#[test]
fn what_word_does_not_show_is_left_out() {
    let text_box = format!("<txbxContent>{}</txbxContent>", paragraph("Free entry"));
    let body = format!(
        "<p><del><r><t>4</t></r></del><ins><r><t>5</t></r></ins><r><t>日</t></r>\
         <r><rPr><vanish/></rPr><t>draft</t></r>\
         <r><ruby><rt><r><t>まつり</t></r></rt><rubyBase><r><t>祭</t></r></rubyBase></ruby></r>\
         <r><AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback>\
         </AlternateContent></r></p>"
    );
    assert_eq!(outline(&docx(&body)), ["<p>5日祭</p>", "<p>Free entry</p>"]);
}

#[test]
fn each_visible_sheet_is_read_as_csv_by_its_own_header() {
    let workbook = xlsx(&[
        ("Notes", &["Ask at the desk"]),
        ("Spring", &["Our programme", "", "Date|Start time|Event name", "47917|0.8125|Seed Swap"]),
        ("Summer", &["Title|Date", "Lantern \"Walk\"|48000"]),
        (".Ideas", &["Title|Date", "Not yet public|48010"]),
    ]);
    assert_eq!(
        events(&workbook),
        ["2031-03-10T19:30:00+00:00 Seed Swap", "2031-06-01 Lantern \"Walk\""]
    );
}

#[test]
fn a_sheet_with_no_header_is_read_as_a_page() {
    let rows = ["47917|Seed Swap", "47924|Jazz Night", "47931|Lantern Walk"];
    assert_eq!(
        events(&xlsx(&[("Events", &rows)])),
        ["2031-03-10 Seed Swap", "2031-03-17 Jazz Night", "2031-03-24 Lantern Walk"]
    );
}

#[test]
fn a_memo_or_a_letter_is_not_on_the_day_that_it_was_written() {
    let list = ["Meetings are at 5:30 pm.", "March 12, 2031", "April 9, 2031", "May 14, 2031"];
    let memo =
        ["MEMO", "To:\tTrustees", "From:\tClerk", "Date:\tMarch 3, 2031", "Re:\tLibrary Board"];
    for head in [&memo[..], &["March 3, 2031", "Dear Trustees,"]] {
        let found =
            events(&docx(&head.iter().chain(&list).map(|it| paragraph(it)).collect::<String>()));
        let starts: Vec<_> = found.iter().map(|it| &it[5..16]).collect();
        assert_eq!(starts, ["03-12T17:30", "04-09T17:30", "05-14T17:30"], "{found:?}");
        assert!(head.len() == 2 || found[0].ends_with("Library Board"), "{found:?}");
    }
}

#[test]
fn the_labels_of_a_notice_are_plain_lines_but_its_hours_are_no_memo() {
    let lines =
        |lines: &[&str]| outline(&docx(&lines.iter().map(|it| paragraph(it)).collect::<String>()));
    assert_eq!(lines(&["When:\t4 May", "Where:\tMill"]), ["<p>When: 4 May<br/>Where: Mill</p>"]);
    assert_eq!(lines(&["1 日時 5月4日"]), ["<p>日時 5月4日</p>"]);
    assert_eq!(
        lines(&["1. May 4", "2. June 1", "3. July 6"]),
        ["<p>May 4<br/>June 1<br/>July 6</p>"]
    );
    assert!(lines(&["From: 10 am", "To: 2 pm"]).concat().contains("2 pm"));
}
