//! Processes that die, overlap, or are told the wrong time.

use std::{process::Stdio, thread::sleep, time::Instant};

use super::*;
use crate::support::eventually;

#[test]
fn a_kill_at_any_moment_leaves_each_site_whole() {
    const SITES: usize = 6;
    const KILLS: u32 = 16;
    let home = crawled(SITES, "");
    let publish_all = |edition| (0..SITES).for_each(|site| publish(&home, site, edition));
    publish_all(1);
    let began = Instant::now();
    home.run(&["crawl"]).succeeds();
    let (length, mut before) = (began.elapsed(), editions(&home));

    for kill in 1..=KILLS {
        publish_all(kill as usize + 1);
        let mut crawl = home.command(&["crawl"]).stdout(Stdio::null()).spawn().unwrap();
        sleep(length * kill / KILLS);
        crawl.kill().unwrap();
        crawl.wait().unwrap();
        let after = editions(&home);
        assert!(before.iter().zip(&after).all(|(before, after)| before <= after));
        before = after;
    }
    home.run(&["crawl"]).succeeds();
    assert_eq!(editions(&home), [KILLS as usize + 1; SITES]);
}

#[test]
fn a_killed_daemon_has_kept_each_crawl_that_it_reported() {
    const SITES: usize = 6;
    let home = crawled(SITES, "schedule = \"1s\"");
    for edition in 1..=SITES {
        (0..SITES).for_each(|site| publish(&home, site, edition));
        let daemon = home.daemon(&[]);
        let mut reported = Vec::new();
        eventually("a crawl is reported", || {
            let log = daemon.log();
            let is_reported =
                |site: &usize| log.contains(&format!("crawled site=\"s{site}\" verdict=accepted"));
            reported = (0..SITES).filter(is_reported).collect();
            !reported.is_empty()
        });
        drop(daemon);
        let editions = editions(&home);
        assert!(reported.iter().all(|site| editions[*site] == edition), "{editions:?}");
    }
}

#[test]
fn crawls_of_one_new_site_at_once_store_it_once() {
    let home = Installation::new();
    publish(&home, 0, 0);
    home.site("s0", "../feeds/0.ics", "");
    let crawls = [(); 4].map(|()| home.command(&["crawl"]).stdout(Stdio::null()).spawn().unwrap());
    assert!(crawls.into_iter().all(|mut crawl| crawl.wait().unwrap().success()));
    assert_eq!(editions(&home), [0]);
}

#[test]
fn crawl_and_backup_work_beside_a_daemon() {
    let home = crawled(2, "schedule = \"1s\"");
    let daemon = home.daemon(&[]);
    for edition in 1..=5 {
        publish(&home, 0, edition);
        home.run(&["crawl"]).succeeds();
        home.run(&["backup", &format!("{edition}.db")]).succeeds();
        assert_eq!(editions(&home), [edition, 0]);
    }
    publish(&home, 1, 6);
    eventually("the daemon has crawled", || editions(&home) == [5, 6]);
    daemon.stop();
}

#[test]
fn a_clock_that_jumps_and_returns_withdraws_nothing() {
    let home = crawled(1, "");
    for (edition, now) in
        [(1, "2039-12-01"), (2, "2061-01-01"), (3, "1999-01-01"), (4, "2039-12-02")]
    {
        publish(&home, 0, edition);
        home.crawl(now);
    }
    home.crawl("2039-12-04").succeeds();
    assert_eq!(editions(&home), [4]);
    assert_eq!(home.query("SELECT DISTINCT status FROM events"), ["scheduled"]);
}
