//! The history of a site's pattern.

use std::fs;

use super::*;

fn versions(reserve: &Reserve) -> Vec<serde_json::Value> {
    reserve.home.run(&["patterns", "reserve", "--format", "jsonl"]).succeeds().json_lines()
}

#[test]
fn each_version_keeps_its_reason_and_its_page() {
    let reserve = Reserve::crawled();
    assert_eq!(reserve.verdict(2, &table(&OUTINGS)), "re-learned");
    let versions = versions(&reserve);
    assert_eq!(
        versions.iter().map(|version| &version["in_use"]).collect::<Vec<_>>(),
        [false, true]
    );
    reserve.home.run(&["log", "reserve"]).says(versions[1]["reason"].as_str().unwrap());

    let save = ["patterns", "reserve", "--page", "1", "--output", "old.html"];
    reserve.home.run(&save).succeeds();
    assert_eq!(fs::read_to_string(reserve.home.path("old.html")).unwrap(), diary(&OUTINGS));
    reserve.home.run(&save).exits(1).says("old.html");
}

#[test]
fn a_rollback_is_not_undone_by_the_next_crawl() {
    let reserve = Reserve::crawled();
    reserve.home.run(&["rollback", "reserve"]).exits(1).says("no earlier pattern");
    reserve.verdict(2, &table(&OUTINGS));
    reserve.home.run(&["rollback", "reserve", "7"]).exits(2).says("no version 7");
    reserve.run_on(2, &["rollback", "reserve"]).succeeds().says("version 1");
    reserve.crawl_on(3).exits(1).says("rolled back");
    assert_eq!(reserve.verdict(4, &diary(&OUTINGS)), "accepted");
    assert_eq!(versions(&reserve).len(), 3);
    assert_eq!(reserve.verdict(5, &table(&OUTINGS)), "re-learned");
}

#[test]
fn a_new_example_corrects_the_stored_events_in_place() {
    let talks = [
        ("Ada Finch", "Why Eels Travel"),
        ("Tom Reed", "Peat and Carbon"),
        ("Mei Lark", "A Year of Cranes"),
    ];
    let talk = |(day, (speaker, title))| {
        format!("<li><h2>{speaker}</h2><p>{day} May 2032, 7pm</p><p class=a>{title}</p></li>")
    };
    let reserve = Reserve::new("");
    reserve.verdict(1, &frame("Talks", &(11..).zip(talks).map(talk).collect::<String>()));
    for titles in [talks.map(|talk| talk.0), talks.map(|talk| talk.1)] {
        let example = format!("[[example]]\ntitle = {:?}\nstarts_at = 2032-05-11", titles[0]);
        reserve.home.site("reserve", &reserve.server.url("/diary"), &example);
        assert_eq!(verdict_of(reserve.crawl_on(2)), "accepted");
        assert_eq!(reserve.titles("true"), titles);
    }
}

#[test]
fn a_learned_pattern_stands_in_for_broken_selectors() {
    let selectors = "[select]\nrecord = \".outing\"\ntitle = \"h2\"\ndate = \".when\"";
    let reserve = Reserve::new(selectors);
    assert_eq!(reserve.verdict(1, &diary(&OUTINGS[..7])), "accepted");
    let renamed = diary(&OUTINGS).replace("\"outing\"", "\"trip\"");
    for day in [2, 3] {
        reserve.answer(day, Reply::ok(&renamed)).succeeds();
        reserve.run_on(day, &["status"]).exits(1).says("rules-broken");
    }
    assert_eq!(reserve.titles("true"), OUTINGS.map(|outing| outing.1));
    reserve.verdict(4, &diary(&OUTINGS));
    reserve.run_on(4, &["status"]).succeeds();
}

#[test]
fn two_templates_that_alternate_are_both_kept() {
    let reserve = Reserve::crawled();
    let verdicts = [2, 3, 4, 5].map(|day| {
        reserve.verdict(day, &if day % 2 == 0 { table(&OUTINGS) } else { diary(&OUTINGS) })
    });
    assert_eq!(verdicts[0], "re-learned");
    assert!(!verdicts[1..].contains(&"re-learned".to_owned()), "{verdicts:?}");
    assert_eq!(reserve.home.query("SELECT count(*) FROM patterns"), ["2"]);
}

#[test]
fn patterns_and_the_log_stay_bounded() {
    let reserve = Reserve::crawled();
    for n in 0..56 {
        let title = format!("Orchid Count, team {n}");
        let outings = [&OUTINGS[..4], &[(19, &*title, "Long Meadow")], &OUTINGS[5..]].concat();
        // Each of these designs is new, so each is learned.
        let wrapped =
            |depth| diary(&outings).replace("<h1>", &format!("{}<h1>", "<section>".repeat(depth)));
        let page = wrapped(n.min(14));
        reserve.answer(2, Reply::ok(page)).succeeds();
    }
    let counts = ["patterns", "crawls", "sightings", "pages"]
        .map(|table| reserve.home.query(&format!("SELECT count(*) FROM {table}")).remove(0));
    assert_eq!(counts, ["10", "50", "8", "1"]);
}
