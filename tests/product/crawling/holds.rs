//! What cannot be trusted changes nothing.

use super::*;

/// News in the diary's own markup, with nothing to say that its dates are those of posts.
const STORIES: [Outing<'static>; 3] = [
    (4, "Bittern heard again", "Reed Bed"),
    (11, "New boardwalk opens", "North Hide"),
    (23, "Our warden retires", "Visitor Centre"),
];

fn news() -> String {
    let post = |(day, title)| {
        format!(
            "<article><h2>{title}</h2><p>Published {day} April 2032</p><p>Read the story.</p></article>"
        )
    };
    let posts =
        [(4, "Bittern heard again"), (11, "New boardwalk opens"), (23, "Our warden retires")];
    frame("Latest", &posts.map(post).concat())
}

/// Pages that a server sends in place of the diary, with a part of the reason for holding each.
fn impostors() -> Vec<(String, &'static str)> {
    let good = diary(&OUTINGS);
    vec![
        (frame("Closed for works", "<p>We reopen on 9 June 2032 at 10am.</p>"), "title is"),
        (frame("メンテナンス中", "<p>しばらくお待ちください。</p>"), "title is"),
        ("<title>One moment</title><script src=/check.js></script>".into(), "render = true"),
        (good[..good.find("Glow-worm").unwrap() + 4].into(), "cut off"),
        (good[..good.rfind("<div").unwrap()].replace("<section>", ""), "cut off"),
        ("<title>Diary - Fenside Reserve</title>No database connection".into(), "lost the site's"),
        (
            "<title>Diary - Fenside Reserve</title><section><div class=outing><h2>Notice</h2>\
             <p class=when>9 June 2032, 6pm</div></section>"
                .into(),
            "most of its text has gone",
        ),
        (news(), "posts"),
        (frame("Latest", &cards(&STORIES).replace("May 2032, 6pm", "April 2032")), "title is"),
    ]
}

#[test]
fn a_bad_page_is_held_until_the_site_recovers() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    let untitled = diary(&OUTINGS.map(|(day, _, place)| (day, "undefined", place)));
    let shrunk = [
        (diary(&[]), "8 had yet to happen"),
        (diary(&OUTINGS[..3]), "5 of the 8"),
        (untitled, "lose their titles"),
    ];
    for (page, reason) in impostors().into_iter().chain(shrunk) {
        for day in [2, 2, 4] {
            reserve.answer(day, Reply::ok(&page)).exits(1).says("held").says(reason);
        }
        reserve.run_on(4, &["status"]).exits(1).says(reason);
        assert_eq!(reserve.events(), before);
        assert_eq!(reserve.titles("listed").len(), 8);
    }
    assert_eq!(reserve.home.query("SELECT confirmed_at FROM sites"), ["2032-05-01T00:00:00Z"]);
    assert_eq!(reserve.verdict(5, &diary(&OUTINGS)), "unchanged");
    reserve.run_on(5, &["status"]).succeeds();
    assert_eq!(reserve.events(), before);
    assert_eq!(reserve.home.query("SELECT count(*) FROM patterns"), ["1"]);
}

#[test]
fn a_bad_page_is_held_even_when_no_event_is_to_come() {
    let reserve = Reserve::crawled();
    for (page, _) in impostors() {
        assert_eq!(reserve.verdict(30, &page), "held", "{page}");
    }
    assert_eq!(reserve.titles("listed").len(), 8);
}

#[test]
fn an_emptied_list_is_accepted_once_its_last_event_has_passed() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    let empty = frame("Diary", "<p>Nothing is planned just now.</p><script>count()</script>");
    assert_eq!(reserve.verdict(27, &empty), "held");
    assert_eq!(reserve.verdict(29, &empty), "accepted");
    assert_eq!(reserve.verdict(31, &empty), "unchanged");
    assert_eq!(reserve.events(), before);
    assert!(reserve.titles("listed").is_empty());
}

#[test]
fn a_listing_that_can_no_longer_be_read_is_not_taken_for_an_empty_one() {
    let reserve = Reserve::crawled();
    let undated = diary(&OUTINGS).replace("May 2032, 6pm", "of the merry month, at dusk");
    reserve.answer(30, Reply::ok(undated)).exits(1).says("no events can be read");
}

#[test]
fn a_dated_notice_under_the_listings_title_is_no_event() {
    let notices = [
        "<p>We reopen on 9 June 2032 at 10am.</p>",
        "<h2>Planned outage</h2><p>Starts: 9 June 2032 09:00</p><p>Ends: 11 June 2032 17:00</p>",
        "<p>システム更新のため、2032年6月9日 9:00まで休止します。</p>",
    ];
    let reserve = Reserve::crawled();
    let before = reserve.events();
    for _ in ["after the list", "after an empty list"] {
        for notice in notices {
            reserve.verdict(30, &frame("Diary", notice));
            assert_eq!(reserve.events(), before, "{notice}");
        }
        assert!(["accepted", "unchanged"].contains(&&*reserve.verdict(30, &diary(&[]))));
    }
    assert_eq!(reserve.verdict(30, &diary(&[(31, "Nightjar Watch", "North Hide")])), "accepted");
    assert_eq!(reserve.home.query("SELECT count(*) FROM patterns"), ["1"]);
    assert_eq!(reserve.titles("listed"), ["Nightjar Watch"]);
}

#[test]
fn a_cut_is_seen_though_the_page_has_grown_or_ends_as_it_did() {
    let reserve = Reserve::crawled();
    let grown = diary(&[&STORIES[..], &OUTINGS].concat());
    let cut = &grown[..grown.find("Glow-worm").unwrap()];
    reserve.answer(1, Reply::ok(cut)).exits(1).says("cut off");

    let bare = diary(&OUTINGS).replace("<footer>A registered charity</footer>", "");
    assert_eq!(reserve.verdict(1, &bare), "unchanged");
    let cut = &bare[..bare.find("<div class=\"outing\"><h2><a href=\"/outings/22").unwrap()];
    reserve.answer(1, Reply::ok(cut)).exits(1).says("cut off");
}

#[test]
fn a_dated_error_in_a_feeds_place_is_no_event() {
    let reserve = Reserve::new("");
    let row = |(day, title, _): Outing| format!("2032-05-{day},{title}\n");
    let feed = format!("date,title\n{}", OUTINGS.map(row).concat());
    assert_eq!(reserve.verdict(1, &feed), "accepted");
    let before = reserve.events();
    let data = r#"{"title": "Service Unavailable", "date": "2032-05-26T10:00:00Z"}"#;
    reserve.answer(26, Reply::ok(data)).exits(1).says("one new entry has replaced the list");
    let page = frame("Down", "<h2>Planned outage</h2><p>Starts: 9 June 2032 09:00</p>");
    for day in [26, 30] {
        reserve.answer(day, Reply::ok(&page)).exits(1).says("taken the place of the feed");
    }
    assert_eq!(reserve.verdict(30, &feed), "unchanged");
    assert_eq!(reserve.events(), before);
}

#[test]
fn one_command_accepts_a_page_that_is_doubted_on_two_grounds() {
    let reserve = Reserve::crawled();
    let replaced = frame("Coming up", &cards(&[(30, "Nightjar Watch", "North Hide")]));
    reserve.answer(2, Reply::ok(&replaced)).exits(1).says("does not look like the listing");
    reserve.server.page("/diary", frame("Error", "<p>Try again later.</p>"));
    reserve.run_on(2, &["accept", "reserve"]).exits(1).says("8 had yet to happen");

    assert_eq!(reserve.verdict(2, &replaced), "held");
    reserve.run_on(2, &["accept", "reserve"]).succeeds();
    assert_eq!(reserve.titles("listed"), ["Nightjar Watch"]);
}

#[test]
fn a_whole_page_with_careless_markup_is_not_held() {
    let careless = |outings| diary(outings).replace("</section>", "").replace("</body></html>", "");
    assert_eq!(Reserve::new("").verdict(1, &careless(&OUTINGS)), "accepted");
    assert_eq!(Reserve::crawled().verdict(2, &careless(&OUTINGS[..7])), "accepted");
}

#[test]
fn a_new_site_with_no_events_says_so() {
    let reserve = Reserve::new("");
    reserve
        .answer(1, Reply::ok(frame("Diary", "<p>Welcome.</p>")))
        .exits(1)
        .says("no events were found");
    assert_eq!(reserve.verdict(1, &diary(&OUTINGS)), "accepted");
}

#[test]
fn accepting_a_hold_overrules_that_doubt_and_no_other() {
    let reserve = Reserve::crawled();
    reserve.run_on(2, &["accept", "reserve"]).exits(1).says("not held");
    let shrunk = diary(&OUTINGS[..2]);
    assert_eq!(reserve.verdict(2, &shrunk), "held");
    reserve.server.page("/diary", news());
    reserve.run_on(2, &["accept", "reserve"]).exits(1).says("posts");

    assert_eq!(reserve.verdict(2, &shrunk), "held");
    reserve.run_on(2, &["accept", "reserve"]).succeeds();
    assert_eq!(reserve.verdict(3, &shrunk), "unchanged");
    assert_eq!(reserve.titles("status = 'withdrawn'").len(), 6);
}

#[test]
fn a_host_that_asks_for_a_rest_gets_it_across_runs() {
    let reserve = Reserve::crawled();
    let busy = Reply::status(503).header("Retry-After", "7200");
    assert_eq!(verdict_of(reserve.answer(2, busy)), "failed");
    reserve.server.page("/diary", diary(&OUTINGS));
    let requests = reserve.server.requests().len();
    reserve.home.crawl("2032-05-02T01:00:00Z").exits(1).says("no request before");
    assert_eq!(reserve.server.requests().len(), requests);
    reserve.home.crawl("2032-05-02T02:00:01Z").succeeds();
}
