use serde_json::{Value, json};

use super::{LONDON, NOW, crawled, read};
use crate::support::{Installation, Server, listing};

const SHOWS: [(&str, &str); 4] = [
    ("10 March 2031, 7.30pm", "Harbour Jazz Night"),
    ("12 March 2031, 10am", "Seed Swap"),
    ("14 March 2031", "Lantern Walk"),
    ("16 March 2031, 2pm", "Repair Cafe"),
];

fn with_markup(page: &str, markup: &Value) -> String {
    format!("{page}<script type=\"application/ld+json\">{markup}</script>")
}

fn event(name: &str, start: &str) -> Value {
    json!({"@type": "MusicEvent", "name": name, "startDate": start, "location": {"name": "Barn"}})
}

#[test]
fn markup_stands_in_for_a_page_that_shows_nothing() {
    let markup = json!({"@graph": [
        {"@type": "Place", "@id": "#hall", "name": "Quay Hall"},
        {"@type": "NewsArticle", "name": "New roof", "datePublished": "2031-02-03"},
        {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": {
            "@type": ["Thing", "TheaterEvent"], "name": "The Lighthouse",
            "startDate": "2031-03-10T19:30", "location": {"@id": "#hall"},
        }}]},
    ]});
    let page = with_markup("<div id=app></div>", &markup);
    assert_eq!(crawled(page, ""), ["2031-03-10T19:30:00+00:00|The Lighthouse|Quay Hall"]);
}

#[test]
fn markup_for_a_few_events_completes_them_and_loses_no_other() {
    let mut walk = event("Lantern Walk", "2031-03-14T18:00:00Z");
    walk["eventStatus"] = "https://schema.org/EventCancelled".into();
    let page =
        with_markup(&listing(&SHOWS), &json!([walk, event("Last Year's Gala", "2030-05-01")]));
    assert_eq!(
        read(page, "", "starts_at place status"),
        [
            "2031-03-10T19:30:00+00:00||scheduled",
            "2031-03-12T10:00:00+00:00||scheduled",
            "2031-03-14T18:00:00+00:00|Barn|cancelled",
            "2031-03-16T14:00:00+00:00||scheduled",
        ]
    );
}

#[test]
fn times_that_are_placeholders_or_contradict_the_page_are_not_used() {
    let shown = read(listing(&SHOWS), "", "starts_at title");
    for hours in [[12; 4], [20, 11, 19, 15]] {
        let days = SHOWS.iter().zip([10, 12, 14, 16]).zip(hours);
        let markup = days
            .map(|(((_, title), day), hour)| event(title, &format!("2031-03-{day}T{hour}:00:00Z")));
        assert_eq!(
            read(with_markup(&listing(&SHOWS), &markup.collect()), "", "starts_at title"),
            shown
        );
    }
}

#[test]
fn a_title_that_the_markup_completes_stays_so_from_crawl_to_crawl() {
    let (home, server) = (Installation::new(), Server::start());
    home.site("club", &server.url("/"), LONDON);
    let bills =
        [("Owl", "Tin Roof"), ("Ada", "Low Tide"), ("Elm", "Night Bus"), ("Fen", "Old Rope")];
    for count in [3, 4] {
        let rows = bills.iter().take(count).zip(10..).map(|((first, second), day)| {
            format!(
                "<tr itemscope itemtype=https://schema.org/Event><td itemprop=startDate>2031-03-{day}\
                 <td itemprop=name><a href=/{day}>{first}</a>, <a href=/b>{second}</a>"
            )
        });
        server.page("/", format!("<h1>Concerts</h1><table>{}</table>", rows.collect::<String>()));
        home.crawl(NOW).succeeds().says("accepted");
        let titles = bills.iter().take(count).map(|(first, second)| format!("{first}, {second}"));
        assert_eq!(
            home.query("SELECT title FROM events ORDER BY starts_at"),
            titles.collect::<Vec<_>>()
        );
    }
}

#[test]
fn microdata_is_read_like_json_ld() {
    let page = r#"<div itemscope itemtype="https://schema.org/Event">
        <p itemprop="location" itemscope itemtype="https://schema.org/Place"><i itemprop="name">Barn</i></p>
        <h2 itemprop="name">Ceilidh</h2><meta itemprop="startDate" content="2031-03-14T20:00"></div>"#;
    assert_eq!(crawled(page, ""), ["2031-03-14T20:00:00+00:00|Ceilidh|Barn"]);
}

/// Some fields of the events of a page that has only markup.
#[track_caller]
fn marked(markup: Value, names: &str) -> Vec<String> {
    let rows = read(with_markup("<div id=app></div>", &markup), "", names);
    rows.iter().map(|row| row.replace(":00+00:00", "")).collect()
}

#[test]
fn parts_take_from_their_whole_what_they_do_not_say() {
    let mut run = event("The Tide", "2031-03-12");
    run["eventStatus"] = json!({"@id": "schema:EventCancelled"});
    run["subEvent"] = json!([{"startDate": "2031-03-12T19:30"}, {"@id": "#late"}]);
    run["@id"] = "#run".into();
    let late = json!({"@type": "Event", "@id": "#late", "startDate": "2031-03-13T21:00", "location": "Yard", "eventStatus": "EventScheduled"});
    let talk = json!({"@type": "Event", "name": "Talk", "startDate": "2031-03-14T10:00", "superEvent": {"@id": "#run"}});
    assert_eq!(
        marked(json!([late, run, talk]), "starts_at title place status"),
        [
            "2031-03-12T19:30|The Tide|Barn|cancelled",
            "2031-03-13T21:00|The Tide|Yard|scheduled",
            "2031-03-14T10:00|Talk|Barn|cancelled"
        ]
    );
    let microdata = "<div itemscope itemtype=https://schema.org/Event><meta itemprop=name content=Tide><meta itemprop=location content=Barn>\
        <p itemprop=subEvent itemscope itemtype=https://schema.org/Event><meta itemprop=startDate content=2031-03-12></p>\
        <p itemprop=subEvent itemscope itemtype=https://schema.org/Event><meta itemprop=startDate content=2031-03-13></p></div>";
    assert_eq!(
        read(microdata, "", "starts_at title place"),
        ["2031-03-12|Tide|Barn", "2031-03-13|Tide|Barn"]
    );
}

#[test]
fn a_schedule_gives_its_occurrences() {
    let starts = |schedule: Value| {
        marked(
            json!({"@type": "Event", "name": "Tai Chi", "eventSchedule": schedule}),
            "starts_at ends_at",
        )
    };
    assert_eq!(
        starts(
            json!({"startDate": "2031-03-01", "endDate": "2031-03-19", "repeatFrequency": "P1W", "byDay": "https://schema.org/Wednesday",
            "startTime": "19:00:00", "endTime": "20:00:00", "exceptDate": "2031-03-12"})
        ),
        ["2031-03-05T19:00|2031-03-05T20:00", "2031-03-19T19:00|2031-03-19T20:00"]
    );
    assert_eq!(
        starts(
            json!({"startDate": "2031-01-01", "repeatFrequency": "P1M", "byDay": "Tuesday", "byMonthWeek": [2], "repeatCount": 2,
            "startTime": "18:00", "duration": "PT90M", "scheduleTimezone": "Europe/Paris"})
        ),
        ["2031-01-14T17:00|2031-01-14T18:30", "2031-02-11T17:00|2031-02-11T18:30"]
    );
}

#[test]
fn every_form_of_location_is_read() {
    let address = json!({"@type": "PostalAddress", "streetAddress": "3 Dock Road", "addressLocality": "Moss", "postalCode": "M1"});
    let online =
        json!({"@type": "VirtualLocation", "name": "Stream", "url": "https://example.org/live"});
    for (location, expected) in [
        (json!("Barn"), "Barn||"),
        (json!(address), "3 Dock Road, Moss, M1|3 Dock Road, Moss, M1|"),
        (json!({"address": "3 Dock Road"}), "3 Dock Road|3 Dock Road|"),
        (
            json!([online, {"name": {"@value": "Barn"}, "address": address, "geo": {"latitude": "51.5", "longitude": 1}}]),
            r#"Barn|3 Dock Road, Moss, M1|{"latitude":51.5,"longitude":1.0}"#,
        ),
    ] {
        let event = json!({"@type": "Event", "name": "Talk", "startDate": "2031-03-12", "location": location});
        assert_eq!(marked(event, "place address coordinates"), [expected]);
    }
}

#[test]
fn markup_in_comments_refers_to_other_scripts_and_gives_doors_and_tickets() {
    let event = json!({"@type": "Event", "name": "Gig", "startDate": "2031-03-12", "doorTime": "19:00", "location": {"@id": "#barn"},
        "offers": [{"url": "https://example.org/buy", "availability": "https://schema.org/SoldOut"}]});
    let place = with_markup("", &json!({"@id": "#barn", "name": "Barn"}));
    for (open, close) in
        [("<!--", "-->"), ("//<![CDATA[\n", "\n//]]>"), ("/* <![CDATA[ */", ";/* ]]> */")]
    {
        let page = format!("{place}<script type=application/ld+json>{open}{event}{close}</script>");
        assert_eq!(
            read(page, "", "starts_at is_doors place note links"),
            [
                r#"2031-03-12T19:00:00+00:00|true|Barn|Sold out|[{"label":"Tickets","url":"https://example.org/buy"}]"#
            ]
        );
    }
}

#[test]
fn a_schedule_with_no_end_moves_its_horizon_though_the_page_stays_the_same() {
    let (home, server) = (Installation::new(), Server::start());
    let schedule = json!({"startDate": "2031-03-01", "byDay": "Tuesday", "startTime": "19:00"});
    let markup = json!({"@type": "Event", "name": "Choir", "eventSchedule": schedule});
    let url = server.page("/", format!("<script type=application/ld+json>{markup}</script>"));
    home.site("hall", &url, "timezone = 'UTC'\nhorizon = '30d'");
    for (day, last) in [("2031-03-01", "2031-03-25"), ("2031-03-10", "2031-04-08")] {
        home.crawl(day).succeeds();
        assert_eq!(home.query("SELECT max(substr(starts_at, 1, 10)) FROM events"), [last]);
    }
}
