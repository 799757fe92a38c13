use super::{crawled, extract, fields, read};

const ALL: &str = "starts_at ends_at title place";

#[test]
fn is_crawled_like_any_page() {
    let table = "Title,Date,Time,Venue\n\"Tea, Tunes\",2031-03-10,19:00,Yard\n";
    assert_eq!(crawled(table, ""), ["2031-03-10T19:00:00+00:00|Tea, Tunes|Yard"]);
}

#[test]
fn a_spreadsheets_habits_change_nothing() {
    let clean =
        "Subject,Start Date,Start Time,End Time,Location\nCeilidh,2031-03-14,22:00,01:00,Barn\n";
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t"));
    for table in [
        clean.into(),
        format!("\u{feff}Spring programme;;\r\n;;\r\n{};;;;\r\n", clean.replace(',', ";"))
            .into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.replace("2031-03-14,22:00,01:00", "3/14/2031,10:00 PM,1:00 AM").into(),
        clean.replace("2031-03-14", "47921").into(),
        clean.replace("Start Date", " START\u{a0}DATE (UK) ").into(),
    ] {
        assert_eq!(
            read(table, "", ALL),
            ["2031-03-14T22:00:00+00:00|2031-03-15T01:00:00+00:00|Ceilidh|Barn"]
        );
    }
}

#[test]
fn japanese_open_data_needs_only_its_encoding() {
    let table = "NO,イベント名,イベント名_カナ,開始日,終了日,開始時間,終了時間,場所名称,住所\n\
        1,星空観察会,ホシゾラ,2031/7/12,2031/7/12,19:00,20:30,市民センター,本町1-1\n\
        2,写真展,シャシン,令和13年8月1日,令和13年8月9日,,,図書館,本町2-2\n";
    let bytes = encoding_rs::SHIFT_JIS.encode(table).0;
    extract(&bytes, "").exits(1).says("encoding");
    assert_eq!(
        read(&bytes, "timezone = 'Asia/Tokyo'\nencoding = 'shift_jis'", ALL),
        [
            "2031-07-12T19:00:00+09:00|2031-07-12T20:30:00+09:00|星空観察会|市民センター",
            "2031-08-01|2031-08-09|写真展|図書館",
        ]
    );
}

#[test]
fn the_order_of_day_and_month_is_decided_for_the_whole_file() {
    let table = "title,date\nFair,04/05/2031\nWalk,04/25/2031\n";
    assert_eq!(read(table, "", "starts_at"), ["2031-04-05", "2031-04-25"]);
    let doubtful = "title,date\nFair,04/05/2031\n";
    extract(doubtful, "").succeeds().says("\"04/05/2031\" is read as 2031-05-04");
    assert_eq!(read(doubtful, "language = 'en-US'", "starts_at"), ["2031-04-05"]);
}

#[test]
fn unknown_columns_are_listed_and_can_be_mapped() {
    let table = "Act,Night\nOwl Trio,2031-03-12\n";
    extract(table, "").exits(1).says("[\"Act\", \"Night\"]");
    let mapping = "[fields]\ntitle = 'act'\nstarts_at = 'Night'\n";
    assert_eq!(read(table, mapping, ALL), ["2031-03-12||Owl Trio|"]);
    extract(table, &format!("{mapping}place = 'Room'")).exits(1).says("no column \"Room\"");
}

#[test]
fn a_bad_row_is_named_and_an_open_quotation_refused() {
    let output =
        extract("title,date\nFair,soon\nWalk,2031-04-25\n", "").says("line 2: skipped \"Fair\"");
    assert_eq!(fields(&output, "title"), ["Walk"]);
    extract("title,date\n\"Fair,2031-04-01\nWalk,2031-04-25\n", "").exits(1).says("line 2");
}

#[test]
fn beside_a_date_start_and_end_are_hours() {
    let table =
        "Title,Date,Start,End\nQuiz,14 March 2031,7:00 PM,9:00 PM\nFair,15 March 2031,TBA,\n";
    assert_eq!(
        read(table, "", "starts_at ends_at"),
        ["2031-03-14T19:00:00+00:00|2031-03-14T21:00:00+00:00", "2031-03-15|"]
    );
}

#[test]
fn a_descriptions_meta_tag_is_not_the_files_encoding() {
    let table = "Title,Date,Description\nCafé,2031-03-14,<meta charset=windows-1252><p>Hello\n";
    assert_eq!(read(table, "", "title"), ["Café"]);
}

#[test]
fn dates_with_dots_are_as_doubtful_as_those_with_slashes() {
    extract("Title,Date\nQuiz,01.04.2031\n", "").succeeds().says("is read as 2031-04-01");
}

#[test]
fn a_merged_date_holds_for_the_rows_under_it() {
    let table = "Date,Title,Venue\n2031-03-10,Fair,Yard\n,Quiz,Barn\n,Walk,Park\n,Bring a cup,\n\
        2031-03-11,Choir,Barn\n,,\n,Picnic,Park\n";
    assert_eq!(
        read(table, "", "starts_at title"),
        ["2031-03-10|Fair", "2031-03-10|Quiz", "2031-03-10|Walk", "2031-03-11|Choir"]
    );
}

#[test]
fn a_blank_date_is_unknown_where_dates_group_no_rows() {
    for table in [
        "Date,Title\n2031-03-10,Fair\n2031-03-10,Quiz\n,Walk\n",
        "Title,Date\nFair,2031-03-10\nQuiz,2031-03-11\nWalk,\n",
    ] {
        assert_eq!(read(table, "", "title"), ["Fair", "Quiz"]);
    }
}

#[test]
fn a_sheet_with_no_titles_says_so() {
    extract("Title,Date\n,04/05/2031\n", "").exits(1).says("it has no title");
}

#[test]
fn a_first_row_with_a_date_is_no_header() {
    let output = extract("Fair,2031-04-01\nWalk,2031-04-25\nQuiz,2031-04-28\n", "").exits(1);
    assert!(output.json_lines().is_empty());
}
