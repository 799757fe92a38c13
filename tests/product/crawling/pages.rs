//! Sites of several pages.

use super::*;

fn linked(outings: &[Outing], next: Option<&str>) -> String {
    let link = next.map(|url| format!("<a rel=\"next\" href=\"{url}\">Next page</a>"));
    frame("Diary", &format!("<section>{}</section>{}", cards(outings), link.unwrap_or_default()))
}

/// Three pages, the last of which links back to the first.
fn three_pages(settings: &str) -> Reserve {
    let reserve = Reserve::new(settings);
    reserve.server.page("/diary", linked(&OUTINGS[..3], Some("/diary/2")));
    reserve.server.page("/diary/2", linked(&OUTINGS[3..6], Some("/diary/3")));
    reserve.server.page("/diary/3", linked(&OUTINGS[6..], Some("/diary#top")));
    assert_eq!(verdict_of(reserve.crawl_on(1)), "accepted");
    reserve
}

fn listing_hits(reserve: &Reserve) -> usize {
    reserve.server.paths().iter().filter(|path| path.starts_with("/diary")).count()
}

#[test]
fn next_links_are_followed_once_and_within_max_pages() {
    let reserve = three_pages("");
    assert_eq!((reserve.titles("listed").len(), listing_hits(&reserve)), (8, 3));
    let reserve = three_pages("max_pages = 2");
    assert_eq!((reserve.titles("listed").len(), listing_hits(&reserve)), (6, 2));
}

#[test]
fn a_later_page_is_read_though_the_first_is_unchanged() {
    let reserve = three_pages("");
    reserve
        .server
        .page("/diary/3", linked(&[OUTINGS[6], OUTINGS[7], (30, "Newt Night", "Pond")], None));
    assert_eq!(verdict_of(reserve.crawl_on(2)), "accepted");
    assert_eq!(reserve.titles("listed").len(), 9);
}

#[test]
fn a_page_that_fails_withdraws_nothing_and_stops_no_other() {
    let reserve = three_pages("");
    let renamed =
        linked(&OUTINGS[..3], Some("/diary/2")).replace("Chorus Walk", "Chorus Walk and Breakfast");
    reserve.server.page("/diary", renamed);
    let closed = Reply::ok(frame("Closed for works", ""));
    let empty = Reply::ok(frame("Diary", "<p>Nothing was found.</p>"));
    for (day, reply) in [(2, Reply::status(500)), (4, Reply::status(404)), (6, closed), (8, empty)]
    {
        reserve.server.reply("/diary/2", reply);
        reserve.crawl_on(day).exits(1).says("/diary/2");
        reserve.crawl_on(day + 1).exits(1);
        assert_eq!(reserve.titles("listed AND status = 'scheduled'").len(), 8);
    }
    assert_eq!(reserve.titles("listed")[0], "Dawn Chorus Walk and Breakfast");

    reserve.server.page("/diary/2", linked(&OUTINGS[3..6], Some("/diary/3")));
    assert_eq!(verdict_of(reserve.crawl_on(9)), "unchanged");
}

#[test]
fn a_page_whose_stored_records_are_unreadable_withdraws_nothing() {
    let reserve = three_pages("");
    reserve.home.database().execute("UPDATE pages SET records = '[7]'", []).unwrap();
    reserve
        .server
        .page("/diary/3", linked(&[OUTINGS[6], OUTINGS[7], (30, "Newt Night", "Pond")], None));
    reserve.crawl_on(2).exits(1).says("cannot be read");
    reserve.crawl_on(4).succeeds();
    assert_eq!(reserve.titles("listed").len(), 9);
}

#[test]
fn a_link_that_never_worked_is_only_a_warning() {
    let reserve = Reserve::new("");
    reserve.answer(1, Reply::ok(linked(&OUTINGS, Some("/diary/2")))).succeeds().says("404");
    reserve.run_on(1, &["status"]).succeeds().says("/diary/2");
}

#[test]
fn an_event_pushed_past_max_pages_is_not_withdrawn() {
    let reserve = three_pages("max_pages = 1");
    let page = linked(&[(9, "Newt Night", "Pond"), OUTINGS[0], OUTINGS[1]], Some("/diary/2"));
    assert_eq!([2, 4].map(|day| reserve.verdict(day, &page)), ["accepted", "unchanged"]);
    assert_eq!(reserve.titles("status = 'scheduled'").len(), 4);
}

#[test]
fn numbered_pages_end_where_one_repeats_or_is_absent() {
    let reserve = Reserve::new("");
    reserve.home.site("reserve", &reserve.server.url("/diary?page={page}"), "");
    reserve.server.page("/diary?page=1", diary(&OUTINGS[..4]));
    reserve.server.page("/diary", diary(&OUTINGS[4..]));
    reserve.crawl_on(1).succeeds();
    assert_eq!((reserve.titles("listed").len(), listing_hits(&reserve)), (8, 3));

    // The list has got shorter, and its events have moved up.
    reserve.server.page("/diary?page=1", diary(&OUTINGS[4..]));
    assert_eq!(verdict_of(reserve.answer(18, Reply::status(404))), "accepted");
    assert_eq!(reserve.titles("listed").len(), 4);
}

#[test]
fn months_are_filled_in_and_a_month_ahead_may_be_absent() {
    let reserve = Reserve::new("");
    reserve.home.site("reserve", &reserve.server.url("/diary/{year}-{month}"), "horizon = \"3mo\"");
    reserve.server.page("/diary/2032-05", diary(&OUTINGS));
    reserve.server.page("/diary/2032-07", diary(&OUTINGS[..3]).replace("May", "July"));
    assert_eq!([1, 2].map(|day| verdict_of(reserve.crawl_on(day))), ["accepted", "unchanged"]);
    assert_eq!(reserve.titles("listed").len(), 11);
}

#[test]
fn each_url_of_a_site_has_its_own_pattern() {
    let reserve = Reserve::new("");
    let urls = [reserve.server.url("/diary"), reserve.server.url("/classes")];
    reserve
        .home
        .write("sites/reserve.toml", format!("url = {urls:?}\ndelay = \"0s\"\nmax_pages = 1"));
    for (day, last) in [(1, 7), (2, 8)] {
        reserve.server.page("/classes", table(&OUTINGS[4..last]));
        assert_eq!(reserve.verdict(day, &diary(&OUTINGS[..last - 4])), "accepted");
    }
    assert_eq!(reserve.titles("listed").len(), 8);
    assert_eq!(reserve.home.query("SELECT address FROM patterns"), ["0", "1"]);
}

#[test]
fn a_key_in_a_link_is_not_stored() {
    let reserve = Reserve::new("");
    reserve.server.page("/diary/2", linked(&OUTINGS[4..], None));
    let page = linked(&OUTINGS[..4], Some("/diary/2?token=opensesame"));
    assert_eq!([1, 2].map(|day| reserve.verdict(day, &page)), ["accepted", "unchanged"]);
    assert_eq!(
        reserve.server.paths().iter().filter(|path| path.ends_with("opensesame")).count(),
        2
    );
    assert!(!reserve.home.query("SELECT * FROM sites")[0].contains("opensesame"));
}

#[test]
fn a_secret_that_a_page_repeats_is_sent_back_and_not_stored() {
    for (address, settings) in
        [("/diary?k=KEY", ""), ("/KEY/diary?a=1", ""), ("/diary?k=KEY", "render = true")]
    {
        let reserve = Reserve::new("");
        let written = reserve.server.url(&address.replace("KEY", "${DIARY_KEY}"));
        reserve.home.site("reserve", &written, settings);
        let first = address.replace("KEY", "opensesame");
        let second = format!("{first}&p=2");
        let page = linked(&OUTINGS[..4], Some(&second)).replace("/10\"", "/10?k=opensesame\"");
        reserve.server.page(&first, page);
        reserve.server.page(&second, linked(&OUTINGS[4..], None));
        let mut crawl = reserve.home.command(&["crawl", "--now", "2032-05-01"]);
        Output::of(crawl.env("DIARY_KEY", "opensesame")).succeeds();
        assert_eq!(reserve.titles("listed").len(), 8, "{address} {settings}");
        assert_eq!(reserve.titles("url LIKE '%/outings/10'"), [OUTINGS[0].1]);
        let save = ["patterns", "reserve", "--page", "1", "--output", "page.html"];
        reserve.home.run(&save).succeeds();
        for file in ["data/hedgerow.db", "page.html"] {
            let bytes = std::fs::read(reserve.home.path(file)).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("opensesame"), "{address}: {file}");
        }
    }
}

#[test]
fn a_secret_in_a_detail_pages_picture_is_not_stored() {
    let reserve = Reserve::new("");
    reserve.home.site("reserve", &reserve.server.url("/diary?k=${DIARY_KEY}"), "");
    let row = |day| format!("<li><a href=/outings/{day}>Moth Walk {day}</a> <p>{day} May 2032");
    reserve.server.page("/diary?k=opensesame", format!("<ul>{}</ul>", [4, 5, 6].map(row).concat()));
    let markup = r#"{"@type": "Event", "name": "Moth Walk 4", "startDate": "2032-05-04T21:00",
        "image": "/moth.jpg?k=opensesame"}"#;
    let detail = format!("<script type=application/ld+json>{markup}</script><h1>Moth Walk 4</h1>");
    reserve.server.page("/outings/4", detail);
    let mut crawl = reserve.home.command(&["crawl", "--now", "2032-05-01"]);
    Output::of(crawl.env("DIARY_KEY", "opensesame")).succeeds();
    assert_eq!(reserve.titles("image LIKE '%/moth.jpg'"), ["Moth Walk 4"]);
    let stored = std::fs::read(reserve.home.path("data/hedgerow.db")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("opensesame"));
}

#[test]
fn a_secret_written_in_the_address_is_not_in_the_stored_page() {
    let reserve = Reserve::new("");
    reserve.home.site("reserve", &reserve.server.url("/diary?key=opensesame"), "");
    let page = diary(&OUTINGS).replace("<nav>", "<nav><a href=?key=opensesame>Diary</a>");
    reserve.server.page("/diary?key=opensesame", page);
    reserve.crawl_on(1).succeeds();
    reserve.home.run(&["patterns", "reserve", "--page", "1", "--output", "page.html"]).succeeds();
    let stored = std::fs::read_to_string(reserve.home.path("page.html")).unwrap();
    assert!(stored.contains("<a href=?key=") && !stored.contains("opensesame"), "{stored}");
}
