//! `[[notify]]`: each new or changed event reaches its webhook once.

use serde_json::Value;

use super::{NOW, import};
use crate::support::{Installation, Reply, Server, eventually, listing};

/// An installation that posts the events with "board" in them to a server's `/hook`.
fn watching() -> (Installation, Server) {
    let (installation, server) = (Installation::new(), Server::start());
    let hook = server.reply("/hook", Reply::status(204));
    let settings = format!("[[notify]]\nwebhook = {hook:?}\nfilter = {{ search = \"board\" }}");
    installation.write("hedgerow.toml", settings);
    (installation, server)
}

fn posted(server: &Server) -> Vec<Value> {
    let posts = server.requests().into_iter().filter(|request| request.path == "/hook");
    posts.map(|request| serde_json::from_str(&request.body).unwrap()).collect()
}

fn titles(server: &Server) -> Vec<String> {
    posted(server).iter().map(super::title).collect()
}

#[test]
fn a_crawl_posts_what_is_new_or_changed_but_not_a_sites_first_events() {
    let (installation, server) = watching();
    let mut events = vec![
        ("20 July 2027, 7pm", "Planning Board"),
        ("22 July 2027, 7pm", "Library Board"),
        ("24 July 2027, 7pm", "Summer Concert"),
    ];
    let crawl = |events: &[(&str, &str)]| {
        installation.site("town", &server.page("/", listing(events)), "");
        installation.crawl(NOW).succeeds();
    };
    crawl(&events);
    assert_eq!(titles(&server), [""; 0]);

    events[0].0 = "20 July 2027, 8pm";
    events.extend([
        ("27 July 2027, 7pm", "Harbour &lt;!here&gt; Board"),
        ("28 July 2027, 7pm", "Seed Swap"),
    ]);
    crawl(&events);
    crawl(&events);
    assert_eq!(titles(&server), ["Changed: Planning Board", "New: Harbour <!here> Board"]);
    let [changed, new] = &posted(&server)[..] else { unreachable!() };
    assert_eq!(changed["changes"][0]["new_value"], "2027-07-20T20:00:00+00:00");
    assert_eq!(new["event"]["starts_at"], "2027-07-27T19:00:00+00:00");
    assert!(new["text"].as_str().unwrap().starts_with("New: Harbour &lt;!here&gt; Board\nTue 27"));

    // Another site, with its own words for a known event.
    let other = [
        ("22 July 2027, 7pm", "Library Board of Trustees"),
        ("29 July 2027, 7pm", "School Board"),
        ("30 July 2027, 7pm", "Water Board"),
    ];
    installation.site("paper", &server.page("/paper", listing(&other)), "");
    crawl(&events);
    assert_eq!(installation.query("SELECT count(*) FROM events"), ["7"]);
    assert_eq!(posted(&server).len(), 2);
}

#[test]
fn the_daemon_posts_an_imports_events_when_the_webhook_is_back() {
    let (installation, server) = watching();
    let add = |title: &str| {
        let record = format!(r#"{{"site":"town","title":"{title}","starts_at":"2027-07-20"}}"#);
        import(&installation, &record, "UTC", NOW);
    };
    add("Planning Board");
    let daemon = installation.daemon(&["--now", NOW]);
    eventually("it watches", || installation.query("SELECT count(*) FROM notice_marks") == ["1"]);
    server.reply("/hook", Reply::status(503));
    add("Harbour Board");
    eventually("it has failed", || daemon.log().contains("will be tried again"));
    daemon.stop();

    let failures = posted(&server).len();
    server.reply("/hook", Reply::status(204));
    add("Water Board");
    let _daemon = installation.daemon(&["--now", NOW]);
    eventually("both are sent", || posted(&server).len() >= failures + 2);
    assert_eq!(titles(&server)[failures..], ["New: Harbour Board", "New: Water Board"]);
}
