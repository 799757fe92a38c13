//! What the daemon keeps up to date: exported files, and the search index.

use std::{fs, io::Read, os::unix::fs::MetadataExt};

use super::{NOW, import, towns};
use crate::support::{Installation, Server, eventually, listing};

#[test]
fn exports_follow_crawls_imports_and_settings_and_are_replaced_whole() {
    let (installation, server) = (towns(), Server::start());
    let settings = "[[export]]\nfile = \"public/all.ics\"\n\
        [[export]]\nfile = \"art.CSV\"\nfilter = { tag = \"art\" }\n";
    installation.write("hedgerow.toml", settings);
    let daemon = installation.daemon(&["--now", NOW]);
    let has = |file: &str, text: &str| {
        eventually(text, || {
            fs::read_to_string(installation.path(file)).is_ok_and(|it| it.contains(text))
        });
    };
    has("public/all.ics", "River Regatta");
    has("art.CSV", "Maps of the Marsh");
    let art = || fs::metadata(installation.path("art.CSV")).unwrap();
    let (untouched, mut opened) =
        (art().ino(), fs::File::open(installation.path("public/all.ics")).unwrap());
    assert_eq!(art().mode() & 0o777, 0o644);

    let page = listing(&[
        ("3 August 2027", "Bat Walk"),
        ("9 August 2027", "Moth Night"),
        ("20 August 2027", "Owl Prowl"),
    ]);
    installation.site("wildlife", &server.page("/", page), "");
    has("public/all.ics", "Bat Walk");
    import(
        &installation,
        r#"{"site":"b","source_id":1,"title":"Quiz","starts_at":"2027-09-01"}"#,
        "UTC",
        NOW,
    );
    has("public/all.ics", "Quiz");
    let mut earlier = String::new();
    opened.read_to_string(&mut earlier).unwrap();
    assert!(earlier.ends_with("END:VCALENDAR\r\n") && !earlier.contains("Bat Walk"));
    assert_eq!(art().ino(), untouched);

    installation.write("hedgerow.toml", format!("{settings}[[export]]\nfile = \"new.json\"\n"));
    has("new.json", "\"next\":null");
    daemon.stop();
    assert_eq!(fs::read_dir(installation.path("public")).unwrap().count(), 1);
}

#[test]
fn an_export_that_fails_is_logged_and_recovers() {
    let installation = towns();
    installation.write("hedgerow.toml", "[[export]]\nfile = \"public/all.ics\"\n");
    let obstacle = installation.write("public", "");
    let daemon = installation.daemon(&["--now", NOW]);
    eventually("it is logged", || daemon.log().contains("cannot export"));
    fs::remove_file(obstacle).unwrap();
    eventually("it is written", || installation.path("public/all.ics").exists());
    assert_eq!(daemon.stop().matches("cannot export").count(), 1);
}

#[test]
fn a_bad_export_is_refused_with_its_line() {
    let installation = Installation::new();
    for (lines, complaint) in [
        ("file = \"data/hedgerow.db\"", "ends in .ics"),
        ("filter.when = \"soon\"\nfile = \"a.ics\"", "is no day"),
        ("filter.tags = \"art\"\nfile = \"a.ics\"", "`tag`"),
    ] {
        installation.write("hedgerow.toml", format!("[[export]]\n{lines}\n"));
        installation.run(&["check"]).exits(2).says(complaint).says("hedgerow.toml:2");
    }
}

#[test]
fn the_daemon_indexes_what_another_process_wrote() {
    let installation = Installation::new();
    let daemon = installation.daemon(&["--now", NOW]);
    let record = |n| {
        format!(
            "{{\"site\":\"a\",\"source_id\":{n},\"title\":\"Talk\",\"starts_at\":\"{}-01-01\"}}\n",
            2030 + n
        )
    };
    import(&installation, &(0..60).map(record).collect::<String>(), "UTC", NOW);
    eventually("they are indexed", || {
        installation.query("SELECT count(*) FROM search_index") == ["60"]
    });
    assert_eq!(daemon.get("/events.jsonl?q=talk").1.lines().count(), 60);
}
