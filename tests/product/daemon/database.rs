//! A daemon whose database or settings break does not look healthy.

use std::{fs, os::unix::fs::FileExt};

use super::{add_site, await_rows};
use crate::support::{Daemon, Installation, Reply, Server, eventually};

const FILE: &str = "data/hedgerow.db";

/// One site that has been crawled, and a webhook.
fn installed(schedule: &str) -> (Installation, Server) {
    let (installation, server) = (Installation::new(), Server::start());
    let hook = server.reply("/hook", Reply::status(200));
    installation.write("hedgerow.toml", format!("webhook = {hook:?}"));
    add_site(&installation, &server, "hall", &format!("schedule = '{schedule}'"));
    installation.run(&["crawl"]).succeeds();
    (installation, server)
}

#[track_caller]
fn await_alert(server: &Server, text: &str) {
    eventually(&format!("the webhook hears {text}"), || {
        server.requests().iter().any(|request| request.body.contains(text))
    });
}

#[track_caller]
fn assert_is_known(installation: &Installation, server: &Server, daemon: &Daemon, trouble: &str) {
    await_alert(server, trouble);
    let (status, body) = daemon.get("/healthz");
    assert!(status == 503 && body.contains(trouble), "{body}");
    assert!(daemon.get("/sites").1.contains(trouble));
    eventually("status says so", || installation.run(&["status"]).stderr.contains(trouble));
    installation.run(&["status"]).exits(1);
    let (status, metrics) = daemon.get("/metrics");
    assert!(status == 503 || metrics.contains("hedgerow_database_failing 1\n"), "{metrics}");
}

/// Zeroes the first page of a table that no crawl of an unchanged page touches.
fn damage(installation: &Installation) {
    let sql = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'event_redirects'";
    let offset = installation.query(sql)[0].parse().unwrap();
    let file = fs::File::options().write(true).open(installation.path(FILE)).unwrap();
    file.write_all_at(&[0; 512], offset).unwrap();
}

fn other_database() -> Vec<u8> {
    let (other, _) = installed("6h");
    fs::read(other.path(FILE)).unwrap()
}

#[test]
fn a_database_that_is_damaged_deleted_or_replaced_stops_the_crawls_and_is_told_of() {
    type Fault = fn(&Installation);
    let faults: [(&str, Fault); 4] = [
        ("damaged", damage),
        ("deleted", |home| fs::remove_file(home.path(FILE)).unwrap()),
        ("deleted", |home| fs::remove_dir_all(home.path("data")).unwrap()),
        ("replaced", |home| drop(home.write(FILE, other_database()))),
    ];
    for (trouble, fault) in faults {
        let (installation, server) = installed("1s");
        let daemon = installation.daemon(&[]);
        await_rows(&installation, "SELECT site FROM schedule", &["hall"]);
        fault(&installation);
        assert_is_known(&installation, &server, &daemon, trouble);
        add_site(&installation, &server, "barn", "");
        eventually("the new site is seen", || daemon.log().contains("site added"));
        daemon.stop();
        assert_eq!(server.hits("/barn"), 0);
        if trouble == "replaced" {
            assert_eq!(installation.query("PRAGMA integrity_check"), ["ok"]);
            assert!(installation.query("SELECT * FROM schedule").is_empty());
        }
    }
}

#[test]
fn another_database_copied_over_it_is_noticed() {
    let (installation, server) = installed("6h");
    let daemon = installation.daemon(&[]);
    await_rows(&installation, "SELECT site FROM schedule", &["hall"]);
    fs::write(installation.path(FILE), other_database()).unwrap();
    assert_is_known(&installation, &server, &daemon, "replaced");
}

#[test]
fn a_full_disk_is_told_of() {
    let (installation, server) = installed("1s");
    // A limit on file size fails a write as a full disk does, and needs no privilege.
    let daemon = Daemon::start(installation.command_under("trap '' XFSZ; ulimit -f 80", &["run"]));
    assert_is_known(&installation, &server, &daemon, "not full");
}

#[test]
fn damage_fails_status_and_backup_with_no_daemon() {
    let (installation, _) = installed("6h");
    damage(&installation);
    installation.run(&["status"]).exits(1).says("damaged");
    installation.run(&["backup", "copy.db"]).exits(1).says(FILE).says("damaged");
    assert!(!installation.path("copy.db").exists());
}

#[test]
fn broken_settings_are_told_of_while_the_daemon_runs_on() {
    let (installation, server) = installed("6h");
    let daemon = installation.daemon(&[]);
    let good = fs::read_to_string(installation.path("hedgerow.toml")).unwrap();
    installation.write("hedgerow.toml", format!("{good}\nlisen = 1"));
    await_alert(&server, "hedgerow.toml has a bad file");
    let (_, sites) = daemon.get("/sites");
    assert!(sites.contains("hedgerow.toml") && sites.contains("1 in need of attention"), "{sites}");
    assert_eq!(daemon.get("/healthz").0, 200);
    installation.write("hedgerow.toml", good);
    await_alert(&server, "hedgerow.toml has recovered");
}
