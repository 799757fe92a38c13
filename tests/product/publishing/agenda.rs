//! Using the agenda in Chromium: its form, its frame on another site, and its phone layout.

use serde_json::json;

use super::{NOW, id_of, import, towns};
use crate::support::{Browser, Daemon, Installation};

const PHONE: (u32, u32) = (360, 640);

struct Reader {
    browser: Browser,
    daemon: Daemon,
    installation: Installation,
}

impl Reader {
    fn of(installation: Installation, (width, height): (u32, u32)) -> Self {
        let (daemon, browser) = (installation.daemon(&["--now", NOW]), Browser::start());
        browser.resize(width, height);
        Self { browser, daemon, installation }
    }

    fn open(&self, path: &str) -> String {
        self.browser.open(&format!("http://{}{path}", self.daemon.address));
        self.browser.text("body")
    }

    /// Clicks a link or a button, and gives the text of the page that it leads to.
    fn follow(&self, selector: &str, text: &str) -> String {
        self.browser.evaluate("window.isOld = true");
        self.browser.click(selector, text);
        self.browser.wait_for("!window.isOld && document.readyState == 'complete'");
        self.browser.text("body")
    }

    fn set(&self, field: &str, value: &str) {
        self.browser
            .evaluate(&format!("document.querySelector('[name={field}]').value = {value:?}"));
    }

    fn href(&self, text: &str) -> String {
        self.browser.read(&format!("[...document.links].find(a => a.text.includes({text:?})).href"))
    }

    fn is_in_view(&self, element: &str) -> bool {
        let is_on_top = format!(
            "(it => {{ const box = it.getClientRects()[0];
                const top = document.elementFromPoint(box.left + 2, box.top + 2);
                return box.right <= innerWidth && box.bottom <= innerHeight && !top?.closest('h2') && !!top
            }})({element})"
        );
        self.browser.evaluate(&is_on_top) == true
    }
}

/// The towns, with a late night, a whole day, and two events on each of 40 days.
fn busy_towns() -> Installation {
    let installation = towns();
    let mut records = vec![
        json!({"title": "Late Set", "starts_at": "2027-07-16T22:00", "ends_at": "2027-07-17T02:00",
            "place": "(Upstairs) The Anchor", "tags": ["Music", "a", "b", "c", "d", "fifth"]}),
        json!({"title": "Open Gardens", "starts_at": "2027-07-24T00:00", "ends_at": "2027-07-24T23:59"}),
    ];
    for n in 0..80 {
        let day = jiff::civil::date(2027, 7, 1) + jiff::Span::new().days(n / 2);
        records.push(
            json!({"title": format!("Class {n}"), "starts_at": format!("{day}T2{}:00", n % 2)}),
        );
    }
    records.iter_mut().for_each(|record| record["site"] = "guide".into());
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    import(&installation, &lines, "Europe/London", NOW);
    installation
}

#[test]
fn typed_dates_replace_the_shortcut_and_a_mistyped_one_returns_the_form() {
    let reader = Reader::of(towns(), (900, 700));
    reader.open("/?when=weekend");
    reader.browser.click("summary", "More filters");
    reader.set("from", "2027-12-01");
    reader.set("to", "2027-12-31");
    let found = reader.follow("button", "Show events");
    assert!(found.contains("Winter Fair") && !found.contains("River Regatta"), "{found}");
    assert!(reader.href("Subscribe").ends_with("events.ics?from=2027-12-01&to=2027-12-31"));
    reader.browser.screenshot("agenda-chips");

    reader.open("/?lang=ja&q=fair");
    reader.browser.click("summary", "絞り込み");
    reader.set("from", "20277-12-01");
    assert!(
        reader.follow("button", "この条件").contains("「20277-12-01」は日付として読み取れません")
    );
    reader.browser.screenshot("agenda-mistake");
    reader.set("from", "2027-12-01");
    assert!(reader.follow("button", "この条件").contains("Winter Fair"));
}

#[test]
fn an_embedded_agenda_keeps_the_webmasters_filter_and_opens_on_events() {
    let reader = Reader::of(busy_towns(), PHONE);
    let is_music = |page: String| page.contains("Café Concert") && !page.contains("Winter Fair");
    assert!(is_music(reader.open("/?embed=1&tag=music")));
    assert!(reader.is_in_view("document.querySelector('h3 a')"));
    reader.browser.screenshot("agenda-embedded");

    reader.follow("h3 a", "Café Concert");
    assert!(is_music(reader.follow("nav a", "Agenda")));
    reader.set("q", "late");
    assert!(!reader.follow("button", "Search").contains("Café Concert"));
    assert!(is_music(reader.follow("a", "Clear filters")));

    reader.open("/?embed=1");
    reader.follow("a.tag", "Music");
    assert!(reader.follow("a", "Clear filters").contains("River Regatta"));
    assert!(reader.open("/?embed=0").contains("What’s on"));
    assert_eq!(reader.browser.read("document.body.className"), "");
}

#[test]
fn each_event_shows_its_day_its_time_and_all_its_tags() {
    let reader = Reader::of(busy_towns(), (900, 900));
    reader.open("/?when=weekend&lang=en-GB");
    let running = reader.browser.text(".running");
    assert!(running.contains("Fri 16 Jul 22:00 – 02:00"), "{running}");
    assert!(running.contains("Tue 1 Jun – Tue 31 Aug"), "{running}");
    reader.browser.screenshot("agenda-weekend");

    assert!(reader.follow("h3 a", "Late Set").contains("fifth"));
    let at_venue = reader.follow("dd a", "The Anchor");
    assert!(at_venue.contains("Late Set") && !at_venue.contains("River Regatta"));

    let id = id_of(&reader.installation, "Open Gardens");
    let page = reader.open(&format!("/events/{id}"));
    assert!(page.contains("Sat 24 July 2027 All day") && !page.contains("23:59"), "{page}");
    let file = reader.daemon.get(&format!("/events/{id}/event.ics")).1;
    assert!(file.contains("DTSTART;VALUE=DATE:20270724\r\nDTEND;VALUE=DATE:20270725"));
    assert!(!file.contains("X-WR-CALNAME") && !file.contains("REFRESH-INTERVAL"));
}

#[test]
fn a_month_keeps_to_itself_and_leads_to_today() {
    let reader = Reader::of(busy_towns(), PHONE);
    reader.open("/month?when=2027-12");
    assert!(reader.href("CSV").ends_with("events.csv?when=2027-12"));
    reader.set("q", "fair");
    assert!(reader.follow("button", "Search").contains("December 2027"));
    assert!(reader.follow("a", "Clear filters").contains("December 2027"));
    reader.browser.screenshot("month-phone");

    reader.follow("a", "Today");
    assert!(reader.is_in_view("document.querySelector('[aria-current=date]')"));
    assert_eq!(reader.browser.text("[aria-current=date] b"), "14");
    // The first event of the 15th is in Tokyo, where that day has begun.
    reader.open("/?from=2027-07-15");
    assert!(reader.browser.text(".day h2").contains("Tomorrow"));
}

#[test]
fn a_later_page_leads_back_and_the_focus_stays_in_view() {
    let reader = Reader::of(busy_towns(), PHONE);
    let first = reader.open("/?limit=9");
    reader.browser.screenshot("agenda-phone");
    let second = reader.follow("a", "More events");
    reader.follow("a", "More events");
    assert_eq!(reader.follow("a", "Earlier events"), second);
    assert_eq!(reader.follow("a", "Earlier events"), first);

    reader.open("/?when=week");
    let tab_back = || {
        for kind in ["keyDown", "keyUp"] {
            let shift_tab =
                json!({"type": kind, "key": "Tab", "windowsVirtualKeyCode": 9, "modifiers": 8});
            reader.browser.call("Input.dispatchKeyEvent", shift_tab);
        }
    };
    for is_forward in [true, false] {
        for _ in 0..32 + usize::from(is_forward) {
            if is_forward {
                reader.browser.press("Tab")
            } else {
                tab_back()
            }
            let focused = reader.browser.read("document.activeElement.innerText");
            assert!(reader.is_in_view("document.activeElement"), "{focused} is out of view");
        }
    }
}

#[test]
fn a_japanese_feed_is_readable_in_a_browser() {
    let reader = Reader::of(towns(), (900, 700));
    assert!(reader.open("/events.atom?site=ikegaki").contains("夏の星空観察会"));
}
