//! What systemd and the operator rely on.

use std::{net::TcpListener, os::unix::net::UnixDatagram, time::Duration};

use serde_json::Value;

use super::{add_site, await_hits, await_rows};
use crate::support::{Daemon, Installation, Output, Server, eventually};

#[test]
fn tells_systemd_of_each_state() {
    let installation = Installation::new();
    let systemd = UnixDatagram::bind(installation.path("notify")).unwrap();
    systemd.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let await_message = |state: &str| loop {
        let mut message = [0; 512];
        let length = systemd.recv(&mut message).unwrap();
        if String::from_utf8_lossy(&message[..length]).lines().any(|line| line == state) {
            break;
        }
    };
    let mut command = installation.command(&["run"]);
    command.env("NOTIFY_SOCKET", installation.path("notify"));
    let daemon = Daemon::start(command);
    await_message("READY=1");
    await_message("WATCHDOG=1");
    daemon.signal("HUP");
    await_message("RELOADING=1");
    await_message("READY=1");
    daemon.signal("TERM");
    await_message("STOPPING=1");
}

#[test]
#[cfg(target_os = "linux")]
fn tells_systemd_on_an_abstract_socket() {
    use std::os::{linux::net::SocketAddrExt, unix::net::SocketAddr};

    let installation = Installation::new();
    let name = installation.path("notify").display().to_string();
    let systemd = UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    systemd.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut command = installation.command(&["run"]);
    command.env("NOTIFY_SOCKET", format!("@{name}"));
    let _daemon = Daemon::start(command);
    assert!(systemd.recv(&mut [0; 512]).unwrap() > 0);
}

#[test]
fn a_second_daemon_is_refused_until_the_first_has_died() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "");
    let first = installation.daemon(&[]);
    await_rows(&installation, "SELECT site FROM schedule", &["a"]);
    std::os::unix::fs::symlink("data/hedgerow.db", installation.path("alias.db")).unwrap();
    for db in ["data/hedgerow.db", "alias.db"] {
        installation.run(&["run", "--listen", "0", "--db", db]).exits(1).says("another daemon");
    }
    installation.run(&["crawl"]).succeeds();
    drop(first);
    installation.daemon(&[]).stop();
}

#[test]
fn an_address_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let output = Installation::new().run(&["run", "--listen", &address]);
    output.exits(1).says(&format!("cannot listen on {address}"));
}

#[test]
fn is_unhealthy_while_it_cannot_write_and_then_recovers() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "schedule = '1s'");
    let daemon = installation.daemon(&[]);
    await_rows(&installation, "SELECT site FROM schedule", &["a"]);
    let database = installation.database();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON schedule
        BEGIN SELECT raise(FAIL, 'refused'); END";
    database.execute_batch(refuse).unwrap();
    eventually("it is unhealthy", || daemon.get("/healthz").0 == 503);
    await_hits(&server, "/a", server.hits("/a") + 1);
    database.execute_batch("DROP TRIGGER refuse").unwrap();
    eventually("it is healthy", || daemon.get("/healthz").0 == 200);
    assert_eq!(daemon.stop().matches("cannot write to the database").count(), 1);
}

#[test]
fn logs_json_on_request() {
    let (installation, server) = (Installation::new(), Server::start());
    add_site(&installation, &server, "a", "");
    let daemon = installation.daemon(&["--log-format", "json"]);
    await_rows(&installation, "SELECT site FROM schedule", &["a"]);
    let log = daemon.stop();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["message"] == "running" && line["sites"] == 1), "{log}");
}

#[test]
fn zone_data_that_is_older_than_our_own_is_not_used() {
    let installation = Installation::new();
    // A zone file of version 1 that says UTC+1 for ever: its header, one type and its name.
    let counts = [0_u32, 0, 0, 0, 1, 4].map(u32::to_be_bytes).concat();
    let zone = [&b"TZif"[..], &[0; 16], &counts, &3600_u32.to_be_bytes(), b"\0\0ODD\0"].concat();
    installation.write("zones/Asia/Tokyo", zone);
    installation.write("fair.csv", "date,title\n2097-03-05 19:00,Plum Fair\n");
    installation.site("fair", "../fair.csv", "timezone = 'Asia/Tokyo'");
    for (version, offset) in [("2020a", "+09:00"), ("2999a", "+01:00")] {
        installation.write("zones/tzdata.zi", format!("# version {version}\n"));
        let mut crawl = installation.command(&["crawl", "--db", &format!("data/{version}.db")]);
        Output::of(crawl.env("TZDIR", installation.path("zones"))).succeeds();
        let events = ["events", "--format", "jsonl", "--db", &format!("data/{version}.db")];
        installation.run(&events).says(&format!("2097-03-05T19:00:00{offset}"));
    }
}
