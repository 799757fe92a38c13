//! Edits that take effect without a restart.

use std::{fs, os::unix::fs::symlink};

use super::{add_site, await_hits, await_rows};
use crate::support::{Installation, Server, eventually};

#[test]
fn editing_one_file_crawls_that_site_and_no_other() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "");
    add_site(&installation, &server, "b", "");
    let daemon = installation.daemon(&[]);
    await_rows(&installation, "SELECT site FROM schedule", &["a", "b"]);
    installation.write("sites/.a.toml.swp", b"\xff");
    add_site(&installation, &server, "a", "priority = 1");
    await_hits(&server, "/a", 2);
    daemon.signal("HUP");
    eventually("it has reloaded", || daemon.log().contains("reloaded"));
    assert!(!daemon.stop().contains("ERROR"));
    assert_eq!((server.hits("/a"), server.hits("/b")), (2, 1));
}

#[test]
fn a_broken_file_keeps_its_last_good_settings_and_stops_nothing() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "schedule = '1s'");
    installation.write("sites/never-good.toml", "url = 'https://example.org/?key=hunter2' oops");
    let daemon = installation.daemon(&[]);
    await_hits(&server, "/a", 1);
    installation.site("a", &server.url("/elsewhere"), "shedule = '1s'");
    installation.write("hedgerow.toml", "nonsense");
    eventually("both are reported", || {
        daemon.log().contains("a.toml:3: unknown key") && daemon.log().contains("hedgerow.toml:1")
    });
    await_hits(&server, "/a", server.hits("/a") + 2);
    assert_eq!(server.hits("/elsewhere"), 0);
    assert!(!daemon.stop().contains("hunter2"));
}

#[test]
fn removing_a_file_ends_the_crawls_and_loses_nothing() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "schedule = '1s'");
    add_site(&installation, &server, "b", "schedule = '1s'");
    let _daemon = installation.daemon(&[]);
    await_rows(&installation, "SELECT site FROM schedule", &["a", "b"]);
    fs::remove_file(installation.path("sites/a.toml")).unwrap();
    await_rows(&installation, "SELECT site FROM schedule", &["b"]);
    await_hits(&server, "/b", server.hits("/b") + 1);
    let hits = server.hits("/a");
    await_hits(&server, "/b", server.hits("/b") + 2);
    assert_eq!(server.hits("/a"), hits);
    let kept = installation.query("SELECT count(*) FROM sightings WHERE site = 'a' AND listed");
    assert_eq!(kept, ["3"]);
}

#[test]
fn new_defaults_reach_every_site() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "");
    let _daemon = installation.daemon(&[]);
    await_hits(&server, "/a", 1);
    let settings = "contact = 'clerk@example.org'\n[defaults]\nheaders = { X-Town = 'Quickthorn' }";
    installation.write("hedgerow.toml", settings);
    await_hits(&server, "/a", 2);
    let request = server.requests().pop().unwrap();
    assert_eq!(request.header("x-town"), Some("Quickthorn"));
    assert!(request.header("user-agent").unwrap().contains("clerk@example.org"));
}

#[test]
fn follows_linked_files_and_a_folder_that_is_replaced() {
    let (installation, server) = (Installation::new(), Server::start());
    let site = |path| format!("url = '{}'\ndelay = '0s'", server.url(path));
    let target = installation.write("available/a.toml", site("/first"));
    symlink(target, installation.path("sites/a.toml")).unwrap();
    let _daemon = installation.daemon(&[]);
    await_hits(&server, "/first", 1);
    installation.write("available/a.toml", site("/second"));
    await_hits(&server, "/second", 1);

    installation.write("next/b.toml", site("/third"));
    fs::rename(installation.path("sites"), installation.path("old")).unwrap();
    fs::rename(installation.path("next"), installation.path("sites")).unwrap();
    await_rows(&installation, "SELECT site FROM schedule", &["b"]);
    assert_eq!(server.hits("/third"), 1);
}
