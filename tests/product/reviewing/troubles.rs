//! What the daemon's own pages say of a site in trouble.

use super::{LATER, NOW, Review, WALKS, fits, import, shows};
use crate::support::{Browser, Daemon, Installation, Reply, Server, eventually, listing};

fn daemon(installation: &Installation) -> Daemon {
    installation.write("hedgerow.toml", "[web]\noperator_pages = true");
    installation.daemon(&["--now", LATER])
}

fn open(daemon: &Daemon, path: &str) -> Browser {
    let browser = Browser::start();
    browser.open(&format!("http://{}{path}", daemon.address));
    browser
}

#[track_caller]
fn has_all(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

#[test]
fn a_held_second_url_shows_its_own_page_and_the_kept_events_after_a_restart() {
    let (installation, server) = (Installation::new(), Server::start());
    let talks = [
        ("1 September 2031", "On Bees"),
        ("2 September 2031", "On Elms"),
        ("4 September 2031", "On Eels"),
    ];
    let urls = [server.page("/talks", listing(&talks)), server.page("/walks", listing(&WALKS))];
    installation.write("sites/trust.toml", format!("url = {urls:?}\ndelay = '0s'"));
    installation.crawl(NOW).succeeds();
    server.page("/walks", listing(&WALKS[..2]).replace("</h1>", "</h1><p>Half a list</p>"));
    installation.crawl(LATER).exits(1);

    let daemon = daemon(&installation);
    let browser = &open(&daemon, "/sites/trust");
    let trouble = browser.text(".trouble");
    has_all(&trouble, &["but kept: 6 upcoming events", "Owl Prowl", "hedgerow accept trust"]);
    assert!(
        !trouble.contains("Bat Walk") && !trouble.contains("On Bees") && !trouble.contains('`')
    );
    has_all(&browser.text("main"), &["The page of url 2 that was held", "Half a list"]);
    fits(browser, "held");

    server.page("/walks", listing(&WALKS));
    installation.crawl(LATER).succeeds();
    assert!(installation.query("SELECT site FROM held_pages").is_empty());
}

#[test]
fn a_failing_site_names_the_events_that_are_kept_and_the_next_step() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("walks", &server.page("/", listing(&WALKS)), "");
    installation.crawl(NOW).succeeds();
    server.reply("/", Reply::status(503).header("Retry-After", "7200"));
    installation.crawl(LATER).exits(1);
    let page = daemon(&installation).get("/sites/walks").1;
    has_all(&page, &["503", "Kept as they are: 8 upcoming events", "Hedge Laying", "Next step"]);
}

#[test]
fn a_redesign_shows_what_moved_and_what_was_lost() {
    let (installation, server) = (Installation::new(), Server::start());
    let class = "tribe-events-calendar-list__event-title-link-with-a-long-end";
    let before =
        listing(&WALKS).replace("</p></li>", "</p><p class=venue>Venue: Alder Wood</p></li>");
    installation.site("walks", &server.page("/", before), "");
    installation.crawl(NOW).succeeds();
    let rows = WALKS[..7]
        .iter()
        .map(|(day, title)| format!("<tr><td class=day>{day}<td><b class={class}>{title}</b>"));
    server.page(
        "/",
        format!(
            "<title>What's on</title><h1>What's on</h1><table>{}</table></html>",
            String::from_iter(rows)
        ),
    );
    installation.crawl(LATER).succeeds().says("re-learned");

    let daemon = daemon(&installation);
    let browser = &open(&daemon, "/sites/walks");
    let moved = ["li.event › h3", class, "not found"];
    has_all(&browser.text(".moves"), &moved);
    has_all(
        &browser.text("main"),
        &["7 events lost the place", "1 upcoming event left", "Hedge Laying"],
    );
    let is_cut =
        "[...document.querySelectorAll('.page code')].some(it => it.scrollWidth > it.clientWidth)";
    assert_eq!(browser.evaluate(is_cut), false);
    assert_eq!(browser.text(".scale"), "8\n0");
    fits(browser, "redesign");
    assert!(daemon.get("/sites").1.contains("re-learned just now"));
}

#[test]
fn a_merged_event_shows_the_operator_why_and_readers_nothing_of_it() {
    let installation = Installation::new();
    import(
        &installation,
        &[
            "hall | 2031-07-10T19:00 | Marlowe Quartet | Quay Hall",
            "guide | 2031-07-10T19:00 | The Marlowe Quartet | Quay Hall",
        ],
    );
    let daemon = installation.daemon(&["--now", LATER]);
    has_all(
        &daemon.get("/events/1").1,
        &["Merged: the evidence is enough", "../sites/hall", "../sites/guide"],
    );
    assert!(!daemon.request("GET", "/events/1", "Host: town.example").2.contains("sites/"));
    fits(&open(&daemon, "/events/1"), "merged");
}

#[test]
fn the_list_is_searched_and_turned_and_fits_a_long_name() {
    let (installation, server) = (Installation::new(), Server::start());
    let (long, url) = ("w".repeat(92), server.page("/", listing(&WALKS)));
    installation.site(&long, &url, "");
    installation.site("gone", &server.url("/gone"), "");
    installation.crawl(NOW).exits(1);
    installation.site("typo", &url, "max_pages = 0");
    (0..110).for_each(|n| drop(installation.site(&format!("saved-{n:03}"), "saved.html", "")));

    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/sites");
    let names = "[...document.querySelectorAll('tbody th')].map(it => it.innerText.slice(0, 4))";
    browser.click("a", "Next");
    shows(browser, ".pager", "Page 2 of 2");
    browser.click("a", "Previous");
    shows(browser, ".pager", "Page 1 of 2");
    let host = server.address.to_string();
    for (sought, found) in
        [("fail", "gone"), ("Bad File", "typo"), (&url, "gone,wwww"), (&host, "gone,wwww")]
    {
        browser.fill("[name=q]", sought);
        browser.press("Enter");
        shows(browser, "main > .note", &format!("“{sought}”"));
        assert_eq!(browser.read(names), found);
    }
    fits(browser, "sites");
    assert_eq!(
        browser.evaluate(
            "[...document.querySelectorAll('.scroll')].some(it => it.scrollWidth > it.clientWidth)"
        ),
        false
    );
}

#[test]
fn a_bad_file_shows_its_line_in_plain_words() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("typo", &server.url("/"), "max_pages = 0");
    let daemon = daemon(&installation);
    eventually("the line is shown", || daemon.get("/sites/typo").1.contains("max_pages = 0"));
    for path in ["/sites", "/sites/typo"] {
        let page = daemon.get(path).1;
        assert!(page.contains("a whole number from 1 up") && !page.contains("usize"), "{page}");
    }
}

#[test]
fn an_example_that_matches_nothing_stays_on_show_until_it_is_mended() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.page("/", listing(&WALKS[..7]));
    installation.site("walks", &url, "");
    installation.crawl(NOW).succeeds();
    let review = Review::start(&installation, &[]);
    let browser = review.browse("/sites");
    let crawl_and_look = |path| {
        installation.crawl(LATER);
        review.open(&browser, path);
        browser.text("main")
    };

    let example = "[[example]]\ntitle = 'Otter Watch'\nstarts_at = '2031-08-05'";
    installation.site("walks", &url, example);
    has_all(&crawl_and_look("/sites"), &["Otter Watch"]);
    server.page("/", listing(&WALKS));
    has_all(&crawl_and_look("/sites"), &["Otter Watch"]);
    installation.site("walks", &url, &format!("priority = 1\n{example}"));
    has_all(&crawl_and_look("/sites"), &["Otter Watch"]);
    has_all(&crawl_and_look("/sites/walks"), &["Otter Watch"]);

    installation.site("walks", &url, "[[example]]\ntitle = 'Bat Walk'\nstarts_at = '2031-08-03'");
    installation.crawl(LATER).succeeds();
    let list = crawl_and_look("/sites");
    assert!(!list.contains("Otter Watch") && !list.contains("warning"), "{list}");
}
