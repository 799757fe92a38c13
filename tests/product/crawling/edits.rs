//! A sighting's life: edited, moved, taken off, back, and past.

use super::*;

#[test]
fn edits_keep_ids_and_leave_a_history() {
    let reserve = Reserve::crawled();
    let edit = |text: &str| text.replace("Orchid Count", "Orchid Count with Ann Lee");
    let expected =
        edit(&reserve.events().join("\n")).replace("05-22T", "05-23T").replace("12T18", "12T19");
    let page = edit(&diary(&OUTINGS))
        .replace("22 May", "23 May")
        .replace("12 May 2032, 6", "12 May 2032, 7");
    let output = reserve.answer(2, Reply::ok(page)).succeeds();
    assert_eq!(output.json_lines()[0]["changed"], 3);
    assert_eq!(reserve.events().join("\n"), expected);
    let history = reserve.home.query("SELECT old_value FROM event_changes WHERE field = 'title'");
    assert_eq!(history, ["Orchid Count"]);
}

#[test]
fn a_missing_event_is_withdrawn_after_a_day_and_comes_back_under_its_id() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    let without = diary(&[&OUTINGS[..3], &OUTINGS[4..]].concat());
    assert_eq!(reserve.verdict(2, &without), "accepted");
    reserve.home.crawl("2032-05-02T23:00:00Z").succeeds();
    assert_eq!(verdict_of(reserve.answer(4, Reply::status(404))), "failed");
    assert_eq!(reserve.events(), before);

    assert_eq!(reserve.verdict(4, &without), "unchanged");
    let withdrawn = "SELECT title FROM events WHERE status = 'withdrawn'";
    assert_eq!(reserve.home.query(withdrawn), [OUTINGS[3].1]);
    let last_seen = reserve.home.query("SELECT last_seen_at FROM sightings WHERE NOT listed");
    assert_eq!(last_seen, ["2032-05-01T00:00:00Z"]);

    assert_eq!(reserve.verdict(6, &diary(&OUTINGS)), "accepted");
    assert_eq!(reserve.events(), before);
}

#[test]
fn an_event_that_is_back_by_the_next_crawl_is_never_withdrawn() {
    let reserve = Reserve::crawled();
    reserve.verdict(2, &diary(&OUTINGS[..7]));
    reserve.verdict(5, &diary(&OUTINGS));
    assert_eq!(reserve.home.query("SELECT count(*) FROM event_changes"), ["0"]);
}

#[test]
fn past_events_stay_as_they_were_when_their_titles_come_round_again() {
    let reserve = Reserve::crawled();
    let before = reserve.events();
    assert_eq!(reserve.verdict(30, &diary(&OUTINGS).replace("May", "June")), "accepted");
    reserve.home.crawl("2032-06-02").succeeds();
    let after = reserve.events();
    assert_eq!((&after[..8], after.len()), (&before[..], 16));
}

#[test]
fn a_page_without_years_does_not_roll_into_the_next() {
    let reserve = Reserve::new("");
    let page = diary(&OUTINGS).replace(" 2032", "");
    reserve.verdict(1, &page);
    let before = reserve.events();
    for now in ["2032-11-20", "2033-04-01", "2034-05-01"] {
        reserve.server.page(
            "/diary",
            page.replace("A registered charity", &format!("Visitor {}", &now[2..4])),
        );
        reserve.home.crawl(now).succeeds();
        assert_eq!(reserve.events(), before, "{now}");
    }
}

#[test]
fn a_new_filter_is_not_mistaken_for_an_outage() {
    let reserve = Reserve::crawled();
    reserve.home.site("reserve", &reserve.server.url("/diary"), "include = [\"Orchid\"]");
    assert_eq!(verdict_of(reserve.crawl_on(2)), "accepted");
    assert_eq!(reserve.titles("listed"), ["Orchid Count"]);
}
