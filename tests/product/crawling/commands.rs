//! `crawl`, `status` and `prune` over several sites.

use std::fs;

use super::*;

fn healths(output: &Output) -> Vec<String> {
    let health = |line: &serde_json::Value| format!("{} {}", line["site"], line["health"]);
    output.json_lines().iter().map(|line| health(line).replace('"', "")).collect()
}

#[test]
fn a_broken_file_or_site_stops_no_other() {
    let reserve = Reserve::new("");
    reserve.server.page("/diary", diary(&OUTINGS));
    reserve.home.site("gone", &reserve.server.url("/gone"), "");
    reserve.home.write("sites/broken.toml", "url =");
    reserve.crawl_on(1).exits(2).says("broken.toml").says("404");
    assert_eq!(reserve.events().len(), 8);
    reserve.run_on(1, &["crawl", "reserve", "gone"]).exits(1);
    reserve.run_on(1, &["crawl", "reserve"]).succeeds();
    reserve.run_on(1, &["crawl", "reserv"]).exits(2).says("no site named");
}

#[test]
fn status_fails_only_for_what_needs_attention() {
    let reserve = Reserve::new("");
    let status =
        |names: &[&str]| reserve.run_on(2, &[&["status", "--format", "jsonl"], names].concat());
    assert_eq!(healths(&status(&[]).succeeds()), ["reserve new"]);

    let gone = reserve.home.site("gone", &reserve.server.url("/gone"), "");
    reserve.answer(1, Reply::ok(diary(&OUTINGS))).exits(1);
    assert_eq!(healths(&status(&[]).exits(1)), ["gone failing", "reserve ok"]);
    status(&["reserve"]).succeeds();
    fs::remove_file(gone).unwrap();
    assert_eq!(healths(&status(&[]).succeeds()), ["gone removed", "reserve ok"]);

    let broken = reserve.home.site("broken", &reserve.server.url("/diary"), "shedule = '1h'");
    let output = status(&[]).exits(1).says("did you mean `schedule`");
    assert_eq!(healths(&output), ["broken bad-file", "gone removed", "reserve ok"]);
    fs::remove_file(broken).unwrap();

    // What a daemon leaves behind when it stops.
    let plan = "INSERT INTO schedule (site, due_at, planned_at, failures, fingerprint)
        VALUES ('reserve', '2032-05-01T06:00:00Z', '2032-05-01T00:00:00Z', 0, 0)";
    reserve.home.database().execute(plan, []).unwrap();
    assert_eq!(healths(&status(&["reserve"]).exits(1)), ["reserve overdue"]);
}

#[test]
fn prune_deletes_only_old_events_that_no_site_lists() {
    let reserve = Reserve::crawled();
    reserve.verdict(20, &diary(&OUTINGS[2..]));
    let before = reserve.events();
    reserve.run_on(20, &["prune"]).exits(2);
    reserve
        .run_on(20, &["prune", "--before", "2032-06-01"])
        .exits(2)
        .says("today or an earlier day");
    reserve.run_on(20, &["prune", "--before", "2032-05-20", "--dry-run"]).says("would delete 2");
    let mistyped = ["prune", "--before", "2032-05-20", "--sites", "sties"];
    reserve.run_on(20, &mistyped).exits(2).says("folder of sites");
    assert_eq!(reserve.events(), before);
    reserve.run_on(20, &["prune", "--before", "2032-05-20"]).succeeds().says("deleted 2");
    assert_eq!(reserve.events(), before[2..]);
}

#[test]
fn prune_forgets_a_site_once_its_file_has_gone() {
    let reserve = Reserve::crawled();
    reserve.home.run(&["prune", "--site", "reserve"]).exits(2).says("remove its file");
    fs::remove_file(reserve.home.path("sites/reserve.toml")).unwrap();
    reserve.home.run(&["prune", "--site", "reserve"]).succeeds();
    let with_site = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name = 'site'";
    for table in
        reserve.home.query(with_site).into_iter().chain(["sites", "events"].map(String::from))
    {
        assert_eq!(reserve.home.query(&format!("SELECT count(*) FROM {table}")), ["0"], "{table}");
    }
}
