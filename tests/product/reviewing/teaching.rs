//! Teaching a site by clicking on its page.

use serde_json::json;

use super::{NOW, Review, WALKS, file_of, fits, shows};
use crate::{
    documents::files::{Sheet, pdf},
    support::{Browser, Installation, Server, listing},
};

/// The promoter, the act, the day, the time and the room.
const CONCERTS: [[&str; 5]; 6] = [
    ["Harbour Folk Club presents", "The Saltmarsh Trio", "Saturday 12 July", "7.30pm", "Main Hall"],
    [
        "Quickthorn Jazz Society presents",
        "Ida Brandt Quintet",
        "Friday 18 July",
        "8pm",
        "Cellar Bar",
    ],
    ["Friends of the Quay present", "Songs for a Low Tide", "Sunday 20 July", "3pm", "Courtyard"],
    ["Lantern Touring presents", "Copper Kettle Band", "Saturday 26 July", "7.30pm", "Main Hall"],
    ["New Music Network presents", "Three Cellos", "Thursday 31 July", "6pm", "Sail Loft"],
    ["County Youth Music presents", "Summer Showcase", "Saturday 2 August", "2pm", "Main Hall"],
];

/// Its headings name the promoters, and so are taken for the titles.
fn concerts() -> String {
    let cards = CONCERTS.map(|[promoter, act, day, time, room]| {
        format!(
            "<article class='card'><h3 class='title'>{promoter}</h3><p class='line'>{act}</p>\
             <p><span class='day'>{day}</span> at <span class='hour'>{time}</span></p>\
             <p class='where'>{room}</p></article>"
        )
    });
    format!(
        "<!doctype html><html lang='en-GB'><title>What's on at Quay Hall</title>\
         <nav><a href='/'>Home</a> <a href='/visit'>Your visit</a> <a href='/hire'>Hire</a></nav>\
         <main><h1>What’s on at Quay Hall</h1>{}</main>",
        cards.concat()
    )
}

fn pick(browser: &Browser, text: &str, field: &str, value: &str) {
    browser.click("#page mark, #page [data-at]:not(:has(mark))", text);
    browser
        .wait_for(&format!("corrections.elements.{field}.value == {value:?} && !events.ariaBusy"));
}

/// Drags the mouse over some words of the page.
fn select(browser: &Browser, words: &str) {
    let ends = browser.evaluate(&format!(
        "{{ const texts = document.createTreeWalker(page, NodeFilter.SHOW_TEXT), words = {words:?};
            while (!texts.nextNode().data.includes(words));
            const range = new Range(), at = texts.currentNode.data.indexOf(words);
            range.setStart(texts.currentNode, at), range.setEnd(texts.currentNode, at + words.length);
            const box = range.getBoundingClientRect(), y = box.y + box.height / 2;
            [[box.left + 1, y], [box.right - 1, y]] }}"
    ));
    browser.drag(&ends[0], &ends[1]);
}

#[test]
fn a_misread_page_is_taught_with_four_clicks() {
    let (installation, server) = (Installation::new(), Server::start());
    let url = server.page("/", concerts());
    installation.site("quay-hall", &url, "# Ask for a feed.\ntimezone = 'Europe/London'");
    installation.crawl(NOW);
    installation.run(&["accept", "quay-hall", "--now", NOW]);
    let events = || installation.query("SELECT id, title FROM events ORDER BY starts_at");
    assert_eq!(events()[0], "1|Harbour Folk Club presents");

    let review = Review::start(&installation, &["quay-hall"]);
    let browser = &Browser::start();
    browser.open(review.url.as_str());
    pick(browser, "The Saltmarsh Trio", "title", "The Saltmarsh Trio");
    pick(browser, "Saturday 12 July", "date", "2031-07-12");
    shows(browser, "#events", "Three Cellos");
    if browser.read("corrections.elements.time.value").is_empty() {
        pick(browser, "7.30pm", "time", "19:30");
    }
    pick(browser, "Main Hall", "place", "Main Hall");
    fits(browser, "teach");
    assert_eq!(events()[0], "1|Harbour Folk Club presents", "nothing is stored before saving");
    browser.press("y");
    shows(browser, "#notice", "Saved. quay-hall lists 6 events");

    let acts = (1..).zip(CONCERTS).map(|(id, concert)| format!("{id}|{}", concert[1]));
    assert_eq!(events(), acts.collect::<Vec<_>>());
    let example = "[[example]]\ntitle = \"The Saltmarsh Trio\"\nstarts_at = \"2031-07-12T19:30\"\nplace = \"Main Hall\"\n";
    let file = file_of(&installation, "quay-hall");
    assert!(file.contains("# Ask for a feed.\n") && file.ends_with(example), "{file}");
}

#[test]
fn part_of_a_line_is_selected_and_a_bare_day_takes_its_month_from_the_heading() {
    let (installation, server) = (Installation::new(), Server::start());
    let page = "<html lang=ja><title>催し</title><h2>2031年8月</h2><table>\
        <tr><td>3<td>午後7時<td>講座 星空観察会 申込不要<tr><td>9<td>午前10時<td>講座 昆虫教室 要申込\
        <tr><td>21<td>午後2時<td>公演 人形劇 申込不要</table>";
    installation.site("公民館", &server.page("/", page), "timezone = 'Asia/Tokyo'");
    let review = Review::start(&installation, &["公民館"]);
    let browser = &Browser::start();
    browser.open(review.url.as_str());
    select(browser, "昆虫教室");
    browser.wait_for("corrections.elements.title.value == '昆虫教室'");
    pick(browser, "9", "date", "2031-08-09");
    pick(browser, "午前10時", "time", "10:00");
    fits(browser, "teach-ja");

    server.page(
        "/",
        listing(&[("3 August 2031", "<span class=w>Bat</span> <span class=w>Walk</span>")]),
    );
    browser.open(review.url.as_str());
    pick(browser, "Walk", "title", "Bat Walk");
}

#[test]
fn clicked_texts_are_read_as_dates_and_times() {
    let (installation, server) = (Installation::new(), Server::start());
    installation.site("walks", &server.page("/", listing(&WALKS)), "timezone = 'Europe/London'");
    let review = Review::start(&installation, &[]);
    review.get("/sites/walks/teach");
    for ([field, before, text, after], date, time) in [
        (["date", "", "Sat 12 July, 7-9pm", ""], json!("2031-07-12"), json!("19:00")),
        (["date", "Tickets\nSEP\n", "14", "\nBat Walk"], json!("2031-09-14"), json!(null)),
        (["date", "Walks\n", "14", "\nOct\n"], json!("2031-10-14"), json!(null)),
        (
            ["date", "March 2032\nA long walk by the river\n", "Fri 5", ""],
            json!("2032-03-05"),
            json!(null),
        ),
        (["date", "", "20310712T183000Z", ""], json!("2031-07-12"), json!("19:30")),
        (["date", "", "1941647400", ""], json!("2031-07-12"), json!("19:30")),
        (["time", "", "Doors 7pm, show 8pm", ""], json!(null), json!("20:00")),
        (["time", "", "１４：３０〜", ""], json!(null), json!("14:30")),
    ] {
        let fields = [
            ("draft", "1"),
            ("field", field),
            ("before", before),
            ("text", text),
            ("after", after),
        ];
        assert_eq!(
            review.post("/teach/date", &fields).1,
            json!({ "date": date, "time": time }),
            "{text}"
        );
    }
    assert_eq!(
        review.post("/teach/date", &[("draft", "1"), ("field", "date"), ("text", "Bats")]).0,
        400
    );
}

#[test]
fn a_part_of_the_page_or_a_title_is_marked_as_no_event() {
    let (installation, server) = (Installation::new(), Server::start());
    let closures =
        listing(&[("4 August 2031", "Car Park Works"), ("6 August 2031", "Path Repairs")]);
    let closures = &closures[closures.find("<ul>").unwrap()..closures.find("</body>").unwrap()];
    let page = listing(&WALKS).replace("</body>", &format!("<div id='works'>{closures}</div>"));
    installation.site("walks", &server.page("/", page), "");
    installation.crawl(NOW).succeeds();
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/sites/walks/teach");
    for (title, way, left) in
        [("Path Repairs", "#works", "8 events"), ("Owl Prowl", "this title", "7 events")]
    {
        let place = browser.read(&format!("[...events.querySelectorAll('li')].findIndex(it => it.innerText.includes('{title}')) + 1"));
        browser.click(&format!(".read li:nth-child({place}) summary"), "Not an event");
        browser.screenshot("no-event");
        browser.click("details[open] button", way);
        shows(browser, "#events h2", left);
    }
    browser.click("button", "Save and crawl");
    shows(browser, "#notice", "walks lists 7 events");
    let file = file_of(&installation, "walks");
    assert!(file.contains("drop = [\"#works\"]\nexclude = [\"/^Owl Prowl$/\"]\n"), "{file}");
}

#[test]
fn a_url_is_added_and_none_of_its_markup_runs() {
    let (installation, server) = (Installation::new(), Server::start());
    let page = listing(&WALKS)
        .replace("Bat Walk", "&lt;img src=/text onerror=ran()&gt; Walk")
        .replace(
            "<h1>",
            "<script src=/script></script><img src=/image><h1 onclick='ran()' style='color:red'>",
        )
        .replace("Owl Prowl", "<a href='javascript:ran()'>Owl Prowl</a>");
    let url = server.page("/walks", page);
    installation.write("hedgerow.toml", "[defaults]\ndelay = '0s'\nmax_pages = 1");
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/");
    browser.click("main a", "Add a site");
    shows(browser, "h1", "Add a site");
    fits(browser, "add");
    browser.fill("[name=url]", &url);
    browser.press("Enter");
    shows(browser, "#events", "<img src=/text onerror=ran()> Walk");
    let foreign =
        "document.querySelectorAll('.teach :is(img, script, [onclick], [style]), #page a')";
    assert_eq!(browser.evaluate(&format!("{foreign}.length")), 0);
    assert!(installation.path("sites").read_dir().unwrap().next().is_none());

    browser.click("button", "Add the site");
    shows(browser, "#notice", "lists 8 events");
    assert!(file_of(&installation, "127-0-0-1").starts_with(&format!("url = {url:?}\n")));
    assert_eq!(server.paths(), ["/walks", "/walks"]);
}

#[test]
fn a_feed_is_taught_by_clicking_its_values() {
    let (installation, server) = (Installation::new(), Server::start());
    let shows_of_july = (12..).zip(CONCERTS).map(|(day, [promoter, act, _, _, room])| {
        json!({ "title": promoter, "act": act, "in": room, "start": format!("2031-07-{day}T18:30:00Z") })
    });
    let url = server.page("/", json!({ "shows": Vec::from_iter(shows_of_july) }).to_string());
    installation.site("quay-hall", &url, "timezone = 'Europe/London'");
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/sites/quay-hall/teach");
    shows(browser, "#events", "Lantern Touring presents");
    pick(browser, "The Saltmarsh Trio", "title", "The Saltmarsh Trio");
    pick(browser, "2031-07-12T18:30:00Z", "time", "19:30");
    pick(browser, "Main Hall", "place", "Main Hall");
    fits(browser, "teach-feed");
    browser.press("y");
    shows(browser, "#notice", "lists 6 events");
    let second = installation.query("SELECT title, starts_at, place FROM events WHERE id = 2");
    assert_eq!(second, ["Ida Brandt Quintet|2031-07-13T19:30:00+01:00|Cellar Bar"]);
}

#[test]
fn each_kind_of_feed_is_laid_out_to_be_clicked() {
    let (installation, server) = (Installation::new(), Server::start());
    let review = Review::start(&installation, &[]);
    for (feed, value) in [
        ("title;start\n\"Quiz; hard\";2031-08-03\n", "Quiz; hard"),
        (
            "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Qu\n iz\\, hard\nDTSTART:20310803\nEND:VEVENT\nEND:VCALENDAR\n",
            "Quiz, hard",
        ),
        ("<rss><channel><item><title>Quiz night</title></item></channel></rss>", "Quiz night"),
        (r#"{"unread": [{"a": "Quiz <b>"}]}"#, "Quiz &#60;b&#62;"),
    ] {
        installation.site("pub", &server.page("/", feed), "max_pages = 1");
        let page = review.get("/sites/pub/teach");
        let outline = page.split("<form").next().unwrap();
        assert!(outline.contains(&format!(">{value}</bdi>")), "{page}");
    }
}

#[test]
fn a_pdf_is_taught_like_a_page() {
    let (installation, server) = (Installation::new(), Server::start());
    let rows = CONCERTS.map(|[promoter, act, day, ..]| format!("{day} 2031|{promoter}|{act}"));
    let rows = [&["Date|Event|With"], &rows.each_ref().map(String::as_str)[..]].concat();
    let sheet =
        Sheet::default().sized(18, 50, 100, "Concerts").rows(&[50, 220, 440], 140, 16, &rows);
    installation.site("quay-hall", &server.page("/", pdf(&[sheet])), "");
    let review = Review::start(&installation, &[]);
    let browser = &review.browse("/sites/quay-hall/teach");
    shows(browser, "#events", "Lantern Touring presents");
    pick(browser, "Three Cellos", "title", "Three Cellos");
    pick(browser, "31 July", "date", "2031-07-31");
    browser.press("y");
    shows(browser, "#notice", "lists 6 events");
    let titles = installation.query("SELECT title FROM events ORDER BY starts_at");
    assert_eq!(titles, CONCERTS.map(|concert| concert[1]));
}
