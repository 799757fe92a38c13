use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use super::*;
use crate::support::{eventually, listing};

/// Makes the browser a script that notes the process id of each start.
fn note_starts(installation: &Installation) {
    let starts = installation.write("starts", "");
    // Under root, the script runs as nobody.
    fs::set_permissions(&starts, Permissions::from_mode(0o666)).unwrap();
    let script = format!("#!/bin/sh\necho $$ >> {}\nexec chromium \"$@\"", starts.display());
    let program = installation.write("browser", script);
    fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
    installation.write("hedgerow.toml", format!("browser = {program:?}\nmax_browsers = 1"));
}

fn starts(installation: &Installation) -> Vec<String> {
    fs::read_to_string(installation.path("starts")).unwrap().lines().map(str::to_owned).collect()
}

fn has_ended(process: &str) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

#[test]
fn only_a_site_that_renders_needs_a_browser() {
    let server = serving("", "more()");
    let installation = installed(&server.url("/"), "");
    let events = BATCHES[1].map(|title| ("4 April 2031", title));
    installation.site("plain", &server.page("/plain", listing(&events)), "");
    let mut command = installation.command(&["crawl", "--now", NOW]);
    Output::of(command.env("PATH", "")).exits(1).says("`render` needs Chromium");
    assert_eq!(titles(&installation).len(), 3);
}

#[test]
fn a_browser_that_cannot_start_under_systemd_names_the_drop_in() {
    let server = serving("", "more()");
    let installation = installed(&server.url("/"), "");
    installation.write("hedgerow.toml", "browser = 'false'");
    let mut command = installation.command(&["crawl", "--now", NOW]);
    Output::of(command.env("NOTIFY_SOCKET", "none")).exits(1).says("install rendering.conf");
}

#[test]
fn sites_share_a_browser_which_leaves_nothing_behind() {
    let server = serving("", "more()");
    let installation = installed(&server.url("/"), "");
    installation.site("other", &server.url("/"), "render = true");
    note_starts(&installation);
    let scratch = tempfile::tempdir().unwrap();
    let mut command = installation.command(&["crawl", "--now", NOW]);
    Output::of(command.env("TMPDIR", scratch.path())).succeeds();
    let [process] = &starts(&installation)[..] else { panic!("not started exactly once") };
    eventually("the browser has ended", || has_ended(process));
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn the_browser_has_its_sandbox_and_is_not_root() {
    let server = serving("", "more()");
    let installation = installed(&server.url("/"), "");
    note_starts(&installation);
    let script = fs::read_to_string(installation.path("browser")).unwrap();
    fs::write(installation.path("browser"), script.replace("$$", "$(id -u) $*")).unwrap();
    installation.crawl(NOW).succeeds();
    let first = starts(&installation).remove(0);
    assert!(!first.starts_with("0 ") && !first.contains("--no-sandbox"), "{first}");
}

#[test]
fn a_browser_that_cannot_have_its_sandbox_is_not_started_without() {
    let server = serving("", "more()");
    let installation = installed(&server.url("/"), "");
    note_starts(&installation);
    let script = fs::read_to_string(installation.path("browser")).unwrap();
    let refusal =
        "case \"$*\" in *--no-sandbox*) ;; *) echo No usable sandbox >&2; exit 1;; esac\n";
    let script = script.replacen('\n', &format!("\n{refusal}"), 1);
    fs::write(installation.path("browser"), script).unwrap();
    installation.crawl(NOW).exits(1).says("`browser_without_sandbox = true`");

    let settings = fs::read_to_string(installation.path("hedgerow.toml")).unwrap();
    installation.write("hedgerow.toml", format!("browser_without_sandbox = true\n{settings}"));
    installation.crawl(NOW).succeeds();
}

#[test]
fn a_page_that_never_yields_costs_only_its_own_browser() {
    let (stuck, sound) = (serving("", "for (;;);"), Server::start());
    let installation = installed(&stuck.url("/"), "timeout = '2s'");
    note_starts(&installation);
    let started = installation.path("starts");
    sound.handle("/events", |request| batch(&request.body));
    let url = sound.handle("/", move |_| {
        eventually("the stuck page has the browser", || fs::metadata(&started).unwrap().len() > 0);
        Reply::ok(shell("", "more()"))
    });
    installation.site("sound", &url, "render = true");
    installation.crawl(NOW).exits(1).says("timed out in the browser");
    assert_eq!(titles(&installation), BATCHES[0]);
    assert_eq!(starts(&installation).len(), 2);
}

#[test]
fn the_browser_ends_with_a_daemon_that_is_killed() {
    let server = serving("", "more()");
    let installation = installed(&server.url("/"), "");
    note_starts(&installation);
    let mut command = installation.command(&["run"]);
    let scratch = tempfile::tempdir().unwrap();
    command.env("TMPDIR", scratch.path());
    let daemon = crate::support::Daemon::start(command);
    eventually("the page is running", || server.hits("/events") > 0);
    drop(daemon);
    eventually("the browser has ended", || has_ended(&starts(&installation)[0]));
}

#[test]
fn a_remote_browser_is_used_and_is_kept_off_the_network_too() {
    let unnamed = Server::start();
    let server = serving("", &format!("new WebSocket('ws://{}/'); more()", unnamed.address));
    let installation = installed(&server.url("/"), "");
    let flags = "--headless --remote-debugging-port=0 --user-data-dir=profile --no-first-run \
        --disable-gpu --disable-quic --disable-background-networking --disable-component-update \
        --disable-sync";
    let mut command = Command::new("chromium");
    command.args(flags.split(' ')).arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if std::os::unix::fs::MetadataExt::uid(&installation.path("").metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let mut browser =
        command.current_dir(installation.path("")).stderr(Stdio::null()).spawn().unwrap();
    let port_file = || fs::read_to_string(installation.path("profile/DevToolsActivePort"));
    eventually("the browser listens", || port_file().is_ok_and(|text| text.contains('\n')));
    let port = port_file().unwrap().lines().next().unwrap().to_owned();
    installation.write("hedgerow.toml", format!("browser = 'http://localhost:{port}'"));

    let output = installation.crawl(NOW);
    browser.kill().unwrap();
    browser.wait().unwrap();
    output.succeeds();
    assert_eq!(titles(&installation), BATCHES[0]);
    assert_eq!(unnamed.connections(), 0);
}
