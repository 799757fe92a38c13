//! The queue, worked by keyboard.

use super::{LATER, NOW, Review, WALKS, file_of, fits, import, shows};
use crate::support::{Installation, Reply, Server, listing};

#[test]
fn every_kind_of_trouble_is_settled_by_keyboard() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("walks", &server.page("/walks", listing(&WALKS)), "");
    installation.site("talks", &server.reply("/talks", Reply::status(404)), "");
    installation.crawl(NOW).exits(1);
    server.page("/walks", listing(&WALKS[..2]));
    installation.crawl(LATER).exits(1);
    let fair = server.page(
        "/fair",
        listing(&[
            ("2 August 2031", "Hay Fair"),
            ("5 August 2031", "Horse Fair"),
            ("7 August 2031", "Goose Fair"),
        ]),
    );
    installation.site("fairs", &fair, "max_pages = 0");
    import(
        &installation,
        &[
            "anchor | 2031-07-10T20:00 | Open Mic | The Anchor",
            "guide | 2031-07-10T20:00 | Open Mic | Sailmakers Loft",
            "hall | 2031-07-11T19:00 | Marlowe Quartet | Quay Hall",
        ],
    );
    let quartet = &installation.query("SELECT id FROM events WHERE title LIKE 'Marlowe%'").concat();
    installation.run(&["edit", quartet, "--place", "The Quay", "--now", NOW]).succeeds();
    import(&installation, &["hall | 2031-07-11T19:00 | Marlowe Quartet | Corn Exchange"]);

    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/");
    let kinds = "[...document.querySelectorAll('.item h2 .health')].map(it => it.innerText)";
    assert_eq!(browser.read(kinds), "held,bad-file,failing,nearly merged,overtaken");
    let queue = browser.text("main");
    for cause in ["Owl Prowl", "max_pages = 0", "Not Found", "Sailmakers Loft", "Corn Exchange"] {
        assert!(queue.contains(cause), "{cause:?} is not in {queue}");
    }
    fits(browser, "queue");

    browser.press("y");
    shows(browser, ".item.done", "walks lists 2 events");
    browser.press("e");
    shows(browser, "h1", "The file of fairs");
    fits(browser, "file");
    browser.fill("textarea", &format!("url = {fair:?}\nmax_pages = -1"));
    browser.click("button", "save and crawl");
    shows(browser, "#notice", "expected a whole number from 1 up");
    browser.fill("textarea", &format!("url = {fair:?}\ndelay = '0s'"));
    browser.click("button", "save and crawl");
    shows(browser, "#notice", "Saved. fairs lists 3 events");
    assert!(file_of(&installation, "fairs").contains("delay"));

    // Back in the queue: the failing site is passed over, and the pair is answered twice.
    let mics = || installation.query("SELECT count(*) FROM events WHERE title = 'Open Mic'");
    browser.press("j");
    browser.press("y");
    shows(browser, ".item.done", "They are one event");
    assert_eq!(mics(), ["1"]);
    browser.press("u");
    shows(browser, "#notice", "Undone");
    assert_eq!(mics(), ["2"]);
    ["j", "n", "n"].into_iter().for_each(|key| browser.press(key));
    shows(browser, "#left", "1");
    browser.evaluate("scrollTo(0, 0)");
    browser.screenshot("queue-done");
    assert_eq!(
        installation.query(&format!("SELECT place FROM events WHERE id = {quartet}")),
        ["The Quay"]
    );

    server.page("/talks", listing(&WALKS[5..]));
    ["k", "c"].into_iter().for_each(|key| browser.press(key));
    shows(browser, "#left", "0");
    assert!(review.get("/").contains("The queue is empty"));
    assert_eq!(mics(), ["2"]);
}

#[test]
fn a_hold_that_the_person_has_not_seen_is_not_accepted() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("walks", &server.page("/", listing(&WALKS)), "");
    installation.crawl(NOW).succeeds();
    server.page("/", listing(&WALKS[..2]));
    installation.crawl(LATER).exits(1);
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/");
    server.page("/", "<title>Down for maintenance</title><p>Back soon</p>");
    installation.crawl(LATER).exits(1);
    browser.press("y");
    shows(browser, ".item", "no longer held for that");
    assert_eq!(installation.query("SELECT health, listed FROM site_health"), ["held|8"]);
}

#[test]
fn fifty_sites_take_fifty_keys() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.page("/", listing(&WALKS));
    (0..50).for_each(|n| drop(installation.site(&format!("walks-{n}"), &url, "")));
    installation.crawl(NOW).succeeds();
    server.page("/", listing(&WALKS[..2]));
    installation.crawl(LATER).exits(1);
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/");
    (0..50).for_each(|_| browser.press("y"));
    browser.wait_for("document.querySelectorAll('.item.done').length == 50");
    assert_eq!(installation.query("SELECT DISTINCT health, listed FROM site_health"), ["ok|2"]);
}

#[test]
fn an_unsure_site_is_confirmed_in_the_queue_or_by_saving_it() {
    let (installation, server) = (Installation::new(), Server::start());
    for (site, events) in [("early", &WALKS[..4]), ("late", &WALKS[4..])] {
        // Markup within JSON may be any part of a page, so it is never read for sure.
        let answer = serde_json::json!({ "html": listing(events) }).to_string();
        installation.site(site, &server.page(&format!("/{site}"), answer), "");
    }
    installation.crawl(NOW).exits(1);
    let file = file_of(&installation, "late");
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/");
    let item = browser.text(".item");
    assert!(
        ["unsure", "not stored: 4 events", "Bat Walk"].iter().all(|it| item.contains(it)),
        "{item}"
    );
    fits(browser, "unsure");
    assert_eq!(installation.query("SELECT count(*) FROM events"), ["0"]);

    browser.press("y");
    shows(browser, ".item.done", "early lists 4 events");
    browser.press("n");
    shows(browser, "#events", "Unsure");
    browser.press("y");
    shows(browser, "main", "The queue is empty");
    let healths = installation.query("SELECT site, health, listed FROM site_health ORDER BY 1");
    assert_eq!(healths, ["early|ok|4", "late|ok|4"]);
    assert_eq!(file_of(&installation, "late"), file);
}
