//! The fields beside the title, the start and the place.

use super::{events, extract, summary};

fn page(extra: [&str; 3]) -> String {
    let titles = ["Harp Recital", "Folk Session", "Seed Swap"];
    let card = |at: usize| {
        let (title, day, extra) = (titles[at], 4 + at, extra[at]);
        format!("<li><h3><a href=/e/{day}>{title}</a></h3><p>{day} May 2027, 7pm</p>{extra}")
    };
    format!("<h1>What's on</h1><ul>{}</ul>", [0, 1, 2].map(card).concat())
}

fn column(page: &str, settings: &str, field: &str) -> Vec<String> {
    let text = |event: &serde_json::Value| event[field].as_str().unwrap_or_default().to_owned();
    events(page, settings).iter().map(text).collect()
}

#[test]
fn a_remark_is_kept_as_the_note() {
    let page = page(["<p>Sold out", "<p>Tentative", "<p>満員"]);
    assert_eq!(column(&page, "", "note"), ["Sold out", "Tentative", "満員"]);
    assert_eq!(column(&page, "", "status"), ["scheduled"; 3]);
}

#[test]
fn a_remark_in_a_title_is_kept_as_the_note_by_every_reader() {
    let title = "SOLD OUT: Harp Recital";
    let calendar = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART:20270504T190000\nSUMMARY:";
    for source in [
        page(["", "", ""]).replace("Harp Recital", title),
        format!("Date,Title\n2027-05-04,{title}\n"),
        format!("{calendar}{title}\nEND:VEVENT\nEND:VCALENDAR\n"),
    ] {
        let first = &events(&source, "")[0];
        assert_eq!([&first["title"], &first["note"]], ["Harp Recital", "SOLD OUT"], "{source}");
    }
}

#[test]
fn a_price_may_be_in_any_currency() {
    let page = page(["<p>120 Kč", "<p>CHF 25.–", "<p>₹400"]);
    let prices = column(&page, "", "price");
    assert!(["120 Kč", "CHF 25", "₹400"].iter().zip(&prices).all(|(it, price)| price.contains(it)));
}

#[test]
fn a_lazily_loaded_picture_is_taken_and_not_its_placeholder() {
    let page = page([
        "<img src='data:image/gif;base64,R0lGOD' data-src=/a.jpg>",
        "<img src=/blank.png data-lazy-src=/b.jpg>",
        "<img srcset='/c.jpg 800w'>",
    ]);
    let expected = ["a", "b", "c"].map(|name| format!("https://example.org/{name}.jpg"));
    assert_eq!(column(&page, "", "image"), expected);
}

#[test]
fn papers_are_kept_as_links() {
    let events = events(&page(["<p><a href=/4.pdf>Agenda</a>", "", ""]), "");
    assert_eq!(events[0]["links"][0]["url"], "https://example.org/4.pdf");
    assert_eq!(events[0]["url"], "https://example.org/e/4");
}

#[test]
fn a_selector_that_matches_nothing_is_named() {
    let select = "[select]\nrecord = 'li'\ntitle = 'h3'\ndate = 'p'\nplace = '.venue'";
    extract(&page([""; 3]), select, &[]).says("the selector for `place` matches nothing");
}

#[test]
fn each_time_that_a_selector_matches_is_a_showing() {
    let select = "[select]\nrecord = 'li'\ntitle = 'h3'\ndate = 'p'\ntime = '.time'";
    let page = page([
        "<a class=time href=/b>14:00</a> <a class=time href=/b>20:30</a>",
        "<a class=time href=/b>18:00</a>",
        "<a class=time href=/b>18:00</a>",
    ])
    .replace(", 7pm", "");
    let starts = column(&page, select, "starts_at");
    let times: Vec<&str> = starts.iter().map(|start| &start[11..16]).collect();
    assert_eq!(times, ["14:00", "20:30", "18:00", "18:00"]);
}

#[test]
fn each_list_takes_the_time_that_is_stated_just_before_it() {
    let page = "<h1>Board meetings</h1><p>Spring meetings start at 6pm.\
        <ul><li>March 4, 2027<li>April 1, 2027<li>May 6, 2027</ul><p>Summer meetings start at 7pm.\
        <ul><li>June 3, 2027<li>July 1, 2027<li>August 5, 2027</ul>";
    let events = events(page, "");
    let hours = events.iter().map(|event| &event["starts_at"].as_str().unwrap()[11..13]);
    assert_eq!(hours.collect::<Vec<_>>(), ["18", "18", "18", "19", "19", "19"]);
}

#[test]
fn an_hour_that_heads_a_card_and_is_its_doors_is_not_its_start() {
    let card = |(day, title)| {
        format!("<li><h3>{title}</h3><p>{day} March 2027, 7pm<p>Doors: 7pm<p>Show: 8pm")
    };
    let page = [(4, "The Reeds"), (9, "Harp Night"), (12, "Sedge Trio")].map(card).concat();
    let events = Vec::from_iter(events(&page, "").iter().map(summary));
    assert_eq!((events.len(), &*events[1]), (3, "2027-03-09T20:00 | Harp Night |"));
}

#[test]
fn a_title_does_not_end_in_the_word_that_leads_to_its_date() {
    let page = "<h1>Diary</h1><ul><li>Board meeting on 4 March 2027\
        <li>Closed session at 4pm, 9 March 2027<li>Carry On 12 March 2027</ul>";
    assert_eq!(column(page, "", "title"), ["Board meeting", "Closed session", "Carry On"]);
}

#[test]
fn headings_in_a_table_of_their_own_label_the_rows_below() {
    let row = |(day, title)| {
        format!("<table><tr><td>2027年5月{day}日<td>{title}<td>17:30<td>18:30<td>21:00</table>")
    };
    let rows =
        [(4, "春の歌謡祭"), (9, "港町ジャズの夕べ"), (12, "新緑コンサート")].map(row).concat();
    let page = format!("<table><tr><th>日付<th>催物名<th>開場<th>開演<th>終演</table>{rows}");
    let events = Vec::from_iter(events(&page, "").iter().map(summary));
    assert_eq!((events.len(), &*events[1]), (3, "2027-05-09T18:30 | 港町ジャズの夕べ |"));
}

#[test]
fn a_session_is_on_the_day_of_its_own_heading_though_both_days_are_named_above() {
    let page = "<h1>Soil Conference</h1><p>Dates: 13 and 14 April 2027\
        <h2>Tuesday 13 April</h2><table><tr><td>10:00<td>Carbon Underfoot\
        <tr><td>14:00<td>Worms as Engineers</table>\
        <h2>Wednesday 14 April</h2><table><tr><td>09:30<td>Peat Restoration\
        <tr><td>15:00<td>Closing Panel</table>";
    let starts = events(page, "").into_iter().map(|event| summary(&event));
    let peat = Vec::from_iter(starts.filter(|event| event.contains("Peat")));
    assert_eq!(peat, ["2027-04-14T09:30 | Peat Restoration |"]);
}

#[test]
fn a_numbered_day_counts_from_the_start_of_the_run_above_it() {
    for [run, first, second] in [
        ["June 30 – July 1, 2027", "Day 1: Wednesday", "Day 2: Thursday"],
        ["2027年6月30日（水）～7月1日（木）", "1日目", "2日目"],
    ] {
        let page = format!(
            "<meta charset=utf-8><h1>ParseFest</h1><p>{run}<h2>{first}</h2><table>\
             <tr><td>13:00<td>Grammars<tr><td>15:00<td>Error recovery</table><h2>{second}</h2>\
             <table><tr><td>13:30<td>Incremental parsing<tr><td>15:00<td>Closing panel</table>"
        );
        let all = events(&page, "").into_iter().map(|event| summary(&event));
        let panels = Vec::from_iter(all.filter(|event| event.contains("panel")));
        assert_eq!(panels, ["2027-07-01T15:00 | Closing panel |"], "{run}");
    }
}

#[test]
fn an_amount_beside_the_date_is_no_place() {
    let page = page(["", "", ""]).replace("7pm", "7pm CHF 20.-");
    assert_eq!(column(&page, "", "place"), [""; 3]);
}

#[test]
fn a_note_that_names_a_new_day_postpones_its_row() {
    let row = |day, note| format!("<tr><td>{day} 2027<td>Harbour Board<td>10am<td>{note}");
    let rows = [row("9 March", ""), row("6 April", "Postponed to 13 April"), row("4 May", "")];
    let statuses = column(&format!("<table>{}</table>", rows.concat()), "", "status");
    assert_eq!(statuses, ["scheduled", "postponed", "scheduled"]);
}
