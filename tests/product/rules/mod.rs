//! The rule language and CSS selectors.

mod command;
mod manual;
mod sites;

use std::fs;

use crate::support::{Installation, Output};

/// Runs `hedgerow rules` on one page, into the folder `out`.
fn run(here: &Installation, page: &str, rules: &str) -> Output {
    here.write("page.html", page);
    here.write("a.rules", rules);
    here.run(&["rules", "a.rules", "page.html", "--out", "out"])
}

/// The one file that some rules write.
fn csv(page: &str, rules: &str) -> String {
    let here = Installation::new();
    run(&here, page, rules).succeeds();
    let files: Vec<_> = fs::read_dir(here.path("out")).unwrap().collect();
    assert_eq!(files.len(), 1);
    fs::read_to_string(files[0].as_ref().unwrap().path()).unwrap()
}

/// Crawls a page as a site with these settings, and queries the database.
fn crawled(page: &str, settings: &str, sql: &str) -> Vec<String> {
    let here = Installation::new();
    here.write("sites/page.html", page);
    here.site("town", "page.html", settings);
    here.crawl("2027-06-01").succeeds();
    here.query(sql)
}
