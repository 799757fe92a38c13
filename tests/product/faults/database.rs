//! A database that cannot be written, or should not be.

use std::fs;

use super::*;
use crate::support::Output;

const FILE: &str = "data/hedgerow.db";

#[test]
fn a_file_that_cannot_grow_loses_nothing() {
    let home = crawled(1, "");
    publish(&home, 0, 1);
    // A limit on file size fails a write as a full disk does, and needs no privilege.
    let mut limited = home.command_under("trap '' XFSZ; ulimit -f 64", &["crawl"]);
    Output::of(&mut limited).exits(1).says(FILE).says("full");
    assert_eq!(editions(&home), [0]);
    home.run(&["crawl"]).succeeds();
    assert_eq!(editions(&home), [1]);
}

#[test]
fn a_read_only_database_is_named_as_such_and_can_still_be_read() {
    let home = crawled(1, "");
    // Permissions do not bind root, but a "write version" above 2 makes any SQLite only read.
    let mut bytes = fs::read(home.path(FILE)).unwrap();
    bytes[18] = 3;
    home.write(FILE, bytes);
    home.run(&["crawl"]).exits(1).says(FILE).says("read-only");
    home.run(&["status"]).succeeds().says("s0");
}

#[test]
fn a_lock_is_waited_for_and_then_named() {
    let home = crawled(1, "");
    publish(&home, 0, 1);
    let other = home.database();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    home.run(&["status"]).succeeds();
    home.run(&["crawl"]).exits(1).says("locked by another process");

    let waiting = home.command(&["crawl"]).stdout(std::process::Stdio::null()).spawn();
    std::thread::sleep(std::time::Duration::from_millis(500));
    drop(other);
    assert!(waiting.unwrap().wait().unwrap().success());
    assert_eq!(editions(&home), [1]);
}

#[test]
fn a_long_reader_stops_no_crawl_and_keeps_its_view() {
    let home = crawled(1, "");
    let reader = home.database();
    let title =
        || reader.query_row("SELECT min(title) FROM events", [], |row| row.get::<_, String>(0));
    reader.execute_batch("BEGIN").unwrap();
    let before = title().unwrap();
    for edition in 1..4 {
        publish(&home, 0, edition);
        home.run(&["crawl"]).succeeds();
    }
    assert_eq!((title().unwrap(), editions(&home)), (before, vec![3]));
}

#[test]
fn a_file_that_is_not_ours_to_write_is_refused_untouched() {
    let newer = crawled(1, "");
    newer
        .database()
        .execute_batch("PRAGMA user_version = 999; PRAGMA journal_mode = DELETE")
        .unwrap();
    let [foreign, text] = [(); 2].map(|()| Installation::new());
    rusqlite::Connection::open(foreign.path(FILE))
        .unwrap()
        .execute_batch("CREATE TABLE a (b)")
        .unwrap();
    text.write(FILE, "title,date\n".repeat(100));
    for (home, cause) in
        [(newer, "newer hedgerow"), (foreign, "not a hedgerow"), (text, "not a hedgerow")]
    {
        home.site("s0", "../feeds/0.ics", "");
        let before = fs::read(home.path(FILE)).unwrap();
        for command in [&["crawl"][..], &["status"], &["prune", "--before", "2020-01-01"]] {
            home.run(command).exits(1).says(cause);
        }
        assert!(fs::read(home.path(FILE)).unwrap() == before);
    }
}

#[test]
fn a_crawl_that_has_ended_leaves_everything_in_the_one_file() {
    let home = crawled(1, "");
    publish(&home, 0, 1);
    home.run(&["crawl"]).succeeds();
    let moved = Installation::new();
    fs::copy(home.path(FILE), moved.path(FILE)).unwrap();
    assert_eq!(editions(&moved), [1]);
}

#[test]
fn a_backup_holds_what_is_only_in_the_log_and_replaces_no_file() {
    let home = crawled(2, "");
    // While this is open, commits are not moved from the log into the main file.
    let open = home.database();
    open.execute_batch("BEGIN; SELECT count(*) FROM events").unwrap();
    publish(&home, 1, 1);
    home.run(&["crawl"]).succeeds();

    let restored = Installation::new();
    let copy = restored.path(FILE);
    home.run(&["backup", copy.to_str().unwrap()]).succeeds();
    assert_eq!(editions(&restored), [0, 1]);
    home.run(&["backup", FILE]).exits(1).says("exists already");
    home.run(&["backup", "nowhere/copy.db"]).exits(1).says("nowhere");
}
