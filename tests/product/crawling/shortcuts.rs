//! Pages that are not read again, and those that must be.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

fn with_etag(reserve: &Reserve, tag: &'static str, page: String) {
    reserve.server.handle("/diary", move |request| match request.header("if-none-match") {
        Some(sent) if sent == tag => Reply::status(304),
        _ => Reply::ok(&page).header("ETag", tag),
    });
}

fn was_conditional(reserve: &Reserve) -> bool {
    reserve.server.requests().last().unwrap().header("if-none-match").is_some()
}

#[test]
fn not_modified_repeats_the_last_verdict() {
    let reserve = Reserve::new("");
    for (tag, page, verdicts) in [
        ("\"1\"", diary(&OUTINGS), ["accepted", "unchanged"]),
        ("\"2\"", diary(&[]), ["held", "held"]),
        ("\"1\"", diary(&OUTINGS), ["unchanged", "unchanged"]),
    ] {
        with_etag(&reserve, tag, page);
        assert_eq!([1, 1].map(|day| verdict_of(reserve.crawl_on(day))), verdicts);
        assert!(was_conditional(&reserve));
    }
}

/// A sighting that is spoiled behind hedgerow's back is put right only if the page is read.
fn is_read_on(reserve: &Reserve, day: u8) -> bool {
    reserve.home.database().execute("UPDATE sightings SET price = 'spoiled'", []).unwrap();
    reserve.crawl_on(day).succeeds();
    reserve.titles("price = 'spoiled'").is_empty()
}

#[test]
fn a_page_is_read_again_only_when_it_or_the_site_file_changes() {
    let reserve = Reserve::crawled();
    assert!(!is_read_on(&reserve, 2));
    let noise =
        |n| diary(&OUTINGS).replace("<nav>", &format!("<script>n={n}</script><!--{n}--><nav>"));
    reserve.server.page("/diary", noise(1));
    reserve.crawl_on(2).succeeds();
    reserve.server.page("/diary", noise(2));
    assert!(!is_read_on(&reserve, 3));

    with_etag(&reserve, "\"1\"", diary(&OUTINGS).replace("charity", "trust"));
    assert!(is_read_on(&reserve, 4));
    reserve.home.site("reserve", &reserve.server.url("/diary"), "priority = 2");
    assert!(is_read_on(&reserve, 5) && !was_conditional(&reserve));
}

#[test]
fn a_feeds_horizon_moves_on_though_its_bytes_do_not() {
    let reserve = Reserve::new("horizon = \"10d\"");
    let feed = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:work-party\r\n\
        SUMMARY:Work party\r\nDTSTART:20320503T100000Z\r\nRRULE:FREQ=WEEKLY\r\nEND:VEVENT\r\n\
        END:VCALENDAR\r\n";
    with_etag(&reserve, "\"1\"", feed.into());
    reserve.crawl_on(1).succeeds();
    let before = reserve.events();
    assert_eq!(before.len(), 2);
    assert_eq!(verdict_of(reserve.crawl_on(16)), "accepted");
    let after = reserve.events();
    assert_eq!((&after[..2], after.len()), (&before[..], 4));
}

proptest! {
    #![proptest_config(Config {
        cases: 6,
        rng_seed: RngSeed::Fixed(10),
        max_shrink_iters: 32,
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn shortcuts_give_what_reading_every_page_gives(
        steps in prop::collection::vec((0..7_u8, 0..3_u8), 10),
    ) {
        let (quick, thorough) = (Reserve::crawled(), Reserve::crawled());
        let (mut page, mut day) = (diary(&OUTINGS), 1);
        for (n, (change, days)) in steps.into_iter().enumerate() {
            day += days;
            page = match change {
                0 => diary(&OUTINGS),
                1 => diary(&OUTINGS[..7]),
                2 => diary(&OUTINGS[..2]),
                3 => page.replace("Count<", "Count and Picnic<"),
                4 => page.replace("registered ", "registered old "),
 5 => format!("{page}<script>visit={n}</script>"),
                _ => page,
            };
            let forget = "UPDATE sites SET memory = json_set(memory, '$.pages[0].version', NULL)";
            thorough.home.database().execute(forget, []).unwrap();
            prop_assert_eq!(quick.verdict(day, &page), thorough.verdict(day, &page));
            prop_assert_eq!(quick.events(), thorough.events());
            prop_assert_eq!(quick.titles("listed"), thorough.titles("listed"));
        }
    }
}

#[test]
fn rewordings_follow_one_another_and_can_be_undone() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    let first = diary(&OUTINGS).replace("Orchid Count", "Orchid Count Revisited");
    let second = first.replace("Count Revisited", "Count Revisited Gently");
    for (page, title) in
        [(first, "Orchid Count Revisited"), (second, "Orchid Count Revisited Gently")]
    {
        assert_eq!(reserve.verdict(1, &page), "accepted");
        assert_eq!(reserve.titles("title LIKE 'Orchid%'"), [title]);
    }
    assert_eq!([1, 2].map(|day| reserve.verdict(day, &diary(&OUTINGS))), ["unchanged", "accepted"]);
    assert_eq!(reserve.events(), before);
}

#[test]
fn another_version_of_hedgerow_reads_an_unchanged_page_again() {
    let reserve = Reserve::crawled();
    // The version is part of this hash.
    let older = "UPDATE sites SET memory = json_set(memory, '$.pages[0].version.settings', 1)";
    reserve.home.database().execute(older, []).unwrap();
    assert!(is_read_on(&reserve, 1) && !is_read_on(&reserve, 1));
}
