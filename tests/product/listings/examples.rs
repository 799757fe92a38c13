//! One example corrects a wrong guess for the whole page.

use super::{events, extract, sample, summary};

const SEMINARS: &str = "<h1>Thursdays</h1>\
    <div><h3>Dr A. Reed</h3><p>4 March 2027, 4pm<p>Knots and their shadows<p>Newton</div>\
    <div><h3>Prof. B. Sedge</h3><p>11 March 2027, 4pm<p>Counting lattice paths<p>Euler</div>\
    <div><h3>Dr C. Rush</h3><p>18 March 2027, 4pm<p>Primes in short intervals<p>Newton</div>";

#[test]
fn an_example_says_which_part_is_the_title_and_which_the_place() {
    let read = |title: &str, place: &str| {
        let example =
            format!("[[example]]\ntitle = '{title}'\nstarts_at = '2027-03-11'\nplace = '{place}'");
        events(SEMINARS, &example).iter().map(summary).collect::<Vec<_>>()
    };
    assert_eq!(
        read("Counting lattice paths", "Euler"),
        [
            "2027-03-04T16:00 | Knots and their shadows | Newton",
            "2027-03-11T16:00 | Counting lattice paths | Euler",
            "2027-03-18T16:00 | Primes in short intervals | Newton",
        ]
    );
    assert_eq!(
        read("Prof. B. Sedge", "Euler"),
        [
            "2027-03-04T16:00 | Dr A. Reed | Newton",
            "2027-03-11T16:00 | Prof. B. Sedge | Euler",
            "2027-03-18T16:00 | Dr C. Rush | Newton",
        ]
    );
}

#[test]
fn an_example_brings_in_a_list_that_was_passed_over() {
    let page = sample("news-posts.html");
    assert!(events(&page, "").is_empty());
    let example = "[[example]]\ntitle = 'Otters have returned'\nstarts_at = '2027-02-19'";
    assert_eq!(events(&page, example).len(), 3);
}

#[test]
fn an_example_that_is_not_on_the_page_is_told_what_came_closest() {
    let example = "[[example]]\ntitle = 'Counting lattice paths'\nstarts_at = '2027-03-12'";
    extract(SEMINARS, example, &[])
        .says("is not on the page")
        .says("\"Counting lattice paths\" at 2027-03-11");
}

#[test]
fn an_example_gives_every_record_a_time_that_the_page_states_far_from_them() {
    let page = "<h1>Talks</h1><ul><li>4 March 2027: Knots<li>11 March 2027: Paths\
        <li>18 March 2027: Primes</ul><h2>About us</h2><p>We began in a shed.<p>Tea is free.\
        <h2>Visiting</h2><p>The gate opens at 3pm.<p>Be seated by 4.15pm.";
    let example = "[[example]]\ntitle = 'Paths'\nstarts_at = '2027-03-11T16:15'";
    assert_eq!(summary(&events(page, example)[2]), "2027-03-18T16:15 | Primes |");
}

#[test]
fn an_example_with_the_time_of_the_introduction_leaves_each_record_its_title() {
    let page = "<h1>User Group</h1><p>We meet at 6:30pm in the Central Library.</p>\
        <h3>March 11, 2027</h3><p>Virtual Threads<h3>April 8, 2027</h3><p>Lightning Talks\
        <h3>May 13, 2027</h3><p>Records in Practice";
    let example = "[[example]]\ntitle = 'Virtual Threads'\nstarts_at = '2027-03-11T18:30'";
    let last = summary(&events(page, example)[2]);
    assert_eq!(last, "2027-05-13T18:30 | Records in Practice | the Central Library");
}

#[test]
fn an_example_with_the_place_above_the_list_leaves_each_record_its_title() {
    let page = "<h1>Talks</h1><p>Venue: Village Hall<p>10 March, 7pm<br>Roman Roads\
        <p>6 April, 7pm<br>Viking Ships<p>11 May, 7pm<br>Old Mills";
    let example = "title = 'Roman Roads'\nstarts_at = '2027-03-10T19:00'\nplace = 'Village Hall'";
    let last = summary(&events(page, &format!("[[example]]\n{example}"))[2]);
    assert_eq!(last, "2027-05-11T19:00 | Old Mills | Village Hall");
}

#[test]
fn an_example_that_is_one_item_of_a_timetable_makes_each_item_a_record() {
    let page = "<h1>Content Salon</h1><p>31 July 2027<p>14:00<p>Opening words<p>14:10\
        <p>Content as a service<p>14:50<p>Headless systems<p>15:30<p>Questions";
    let example = "[[example]]\ntitle = 'Content as a service'\nstarts_at = '2027-07-31T14:10'";
    assert_eq!(summary(&events(page, example)[2]), "2027-07-31T14:50 | Headless systems |");
}

#[test]
fn an_example_takes_no_time_or_place_from_another_events_record() {
    let page = "<h1>Meetings</h1><ul><li>9 March 2027: City Council<li>16 March 2027: Budget Workshop\
        <li>14 April 2027, 5:30pm: Drain Board, Room B</ul>";
    let example = "title = 'Budget Workshop'\nstarts_at = '2027-03-16T17:30'\nplace = 'Room B'";
    let first = summary(&events(page, &format!("[[example]]\n{example}"))[0]);
    assert_eq!(first, "2027-03-09 | City Council |");
}

#[test]
fn an_example_that_is_over_says_nothing_of_the_same_day_of_another_month() {
    let row = |day, title| format!("<tr><td>{day}日<td><b>{title}</b><td>開場 18:30<br>開演 19:00");
    let rows = [row(2, "冬眠あけ"), row(5, "雪どけセッション"), row(8, "白昼夢ツアー")].concat();
    let page = format!("<meta charset=utf-8><h1>2027年4月のライブ</h1><table>{rows}</table>");
    let example = "[[example]]\ntitle = 'ネオン商店街'\nstarts_at = '2026-10-08T18:30'";
    assert_eq!(summary(&events(&page, example)[0]), "2027-04-02T19:00 | 冬眠あけ |");
}

#[test]
fn an_example_whose_title_takes_two_lines_keeps_them_in_one_record() {
    let page = "<h1>Concerts</h1><table>\
        <tr><td>1 July 2027<td><b>Twenty Years On<br>The Harbour Strings Summer Tour</b><td>18:30\
        <tr><td>2 July 2027<td><b>Lena Marsh</b><td>19:00\
        <tr><td>3 July 2027<td><b>Dock Street Band<br>Farewell Concert</b><td>18:30</table>";
    let example =
        "title = 'Twenty Years On The Harbour Strings Summer Tour'\nstarts_at = '2027-07-01T18:30'";
    assert_eq!(events(page, &format!("[[example]]\n{example}")).len(), 3);
}

#[test]
fn an_example_may_take_its_title_from_a_sentence_above_the_list() {
    let page = "<h1>Agendas</h1><p>Everyone may attend the Harbour Commission, which sits upstairs.\
        <ul><li>9 March 2027, 6pm<li>13 April 2027, 6pm<li>11 May 2027, 6pm</ul>";
    let example = "[[example]]\ntitle = 'Harbour Commission'\nstarts_at = '2027-03-09T18:00'";
    assert_eq!(events(page, example)[2]["title"], "Harbour Commission");
}
