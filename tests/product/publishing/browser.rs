//! The pages in Chromium: on a phone, by keyboard, and with scripts off.

use super::{NOW, add_awkward, towns};
use crate::support::Browser;

fn follow(browser: &Browser, text: &str, ending: &str) -> String {
    browser.tab_to(text);
    browser.press("Enter");
    browser.arrive(ending)
}

#[test]
fn a_reader_finds_an_event_with_the_keyboard_alone() {
    let installation = towns();
    add_awkward(&installation);
    let daemon = installation.daemon(&["--now", NOW]);
    let browser = &Browser::start();
    browser.resize(320, 640);
    browser.turn_scripts_off();
    browser.open(&format!("http://{}/", daemon.address));

    let agenda = browser.arrive("/");
    assert!(agenda.contains("Still on") && agenda.contains("<script>alert(\"x\")</script>"));
    assert_eq!(browser.evaluate("document.scripts.length"), 0);
    let band = "getComputedStyle(document.querySelector('header')).backgroundColor";
    assert_eq!(browser.read(band), "rgb(31, 77, 58)", "the policy lets the styles in");

    let weekend = follow(browser, "This weekend", "?when=weekend");
    assert!(weekend.contains("夏の星空観察会") && !weekend.contains("Winter Fair"));
    browser.tab_to("Search");
    browser.fill("[name=q]", "river");
    browser.press("Enter");
    let found = browser.arrive("&status=");
    assert!(found.contains("River Regatta") && !found.contains("夏の星空観察会"));
    let subscription = browser.read("document.querySelector('footer .button').href");
    assert_eq!(
        subscription,
        format!("webcal://{}/events.ics?q=river&when=weekend", daemon.address)
    );

    let address = format!("/events/{}", super::id_of(&installation, "River"));
    let event = follow(browser, "River Regatta", &address);
    assert!(event.contains("Sat 17 July 2027 2:00 pm – 5:00 pm") && event.contains("council"));
    let event = follow(browser, "日本語", "?lang=ja");
    assert!(event.contains("2027年7月17日（土） 14:00〜17:00"));
    assert!(follow(browser, "カレンダー", "/month?lang=ja").contains("東京の写真展"));
    assert!(follow(browser, "次の月", "when=2027-08&lang=ja").contains("Maps of the Marsh"));
    assert!(follow(browser, "サイト", "/sites?lang=ja").contains("5 sites"));
}
