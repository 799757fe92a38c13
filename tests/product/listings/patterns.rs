//! A stored pattern reads later pages, and gives way when it no longer holds.

use hedgerow::{
    event::Record,
    extract::{self, Context, Options, Source},
    hedge::CommonPattern,
    listing::{Example, Pattern, ReadHow},
};

/// A site as the crawler sees it: each page is read with what the last one left.
#[derive(Default)]
struct Site {
    options: Options,
    pattern: Option<Pattern>,
    known: Vec<Record>,
    unsure: Option<String>,
}

impl Site {
    fn read(&mut self, page: &str) -> ReadHow {
        let (url, now) =
            ("https://example.org/".parse().unwrap(), "2027-03-01T00:00Z[UTC]".parse().unwrap());
        let source = Source { bytes: page.as_bytes(), charset: None, url: &url };
        let context = Context {
            pattern: self.pattern.as_ref(),
            known: &self.known,
            ..Context::new(&self.options, &now)
        };
        let reading = extract::read(source, context).unwrap();
        let listing = reading.listing.unwrap();
        if let Some((pattern, _)) = listing.learned {
            self.pattern = serde_json::from_str(&serde_json::to_string(&pattern).unwrap()).unwrap();
        }
        (self.known, self.unsure) = (reading.records, reading.unsure);
        listing.method
    }

    fn titles(&self) -> Vec<&str> {
        self.known.iter().map(|record| record.title.as_str()).collect()
    }
}

/// Fills `{day}`, `{talk}` and `{room}` in a row for each talk.
fn page(row: &str, talks: [&str; 3]) -> String {
    let rows = talks.iter().zip(["Newton", "Euler", "Newton"]).zip([4, 11, 18]).map(
        |((talk, room), day)| {
            row.replace("{day}", &format!("{day} March 2027, 4pm"))
                .replace("{talk}", talk)
                .replace("{room}", room)
        },
    );
    format!("<table>{}</table>", rows.collect::<String>())
}

const SPRING: [&str; 3] =
    ["Knots and their shadows", "Counting lattice paths", "Primes in short intervals"];
const LATER: [&str; 3] =
    ["Shadows of random knots", "Paths in the hypercube", "Counting short cycles"];
const ROOM_FIRST: &str = "<tr><td>{day}<td><b>{room}</b><td>{talk}";

fn taught_site() -> Site {
    let mut site = Site::default();
    let (title, place) = (Some(SPRING[0].into()), Some("Newton".into()));
    site.options.examples = vec![Example { title, starts_at: "2027-03-04".into(), place }];
    assert_eq!(site.read(&page(ROOM_FIRST, SPRING)), ReadHow::Discovered);
    assert_eq!(site.titles(), SPRING);
    site
}

#[test]
fn the_pattern_keeps_what_an_example_taught_once_the_example_is_gone() {
    let mut site = taught_site();
    (site.options.examples, site.known) = (Vec::new(), Vec::new());
    assert_eq!(site.read(&page(ROOM_FIRST, LATER)), ReadHow::Matched);
    assert_eq!(site.titles(), LATER);
    assert_eq!(site.known[1].place.as_deref(), Some("Euler"));
}

#[test]
fn an_added_column_widens_the_pattern() {
    let mut site = taught_site();
    let row = format!("{ROOM_FIRST}<td><a href=/slides>Slides</a>");
    assert_eq!(site.read(&page(&row, LATER)), ReadHow::Widened);
    assert_eq!(site.titles(), LATER);
    assert_eq!(site.read(&page(&row, SPRING)), ReadHow::Matched);
}

#[test]
fn swapped_columns_are_noticed_although_the_pattern_still_matches() {
    let mut site = Site::default();
    site.options.examples = taught_site().options.examples;
    site.read(&page("<tr><td>{day}<td>{talk}<td>{room}", SPRING));
    site.options.examples.clear();
    assert_eq!(site.read(&page("<tr><td>{day}<td>{room}<td>{talk}", LATER)), ReadHow::Relearned);
    assert_eq!(site.titles(), LATER);
}

#[test]
fn a_redesign_with_no_event_in_common_is_read_by_the_look_of_earlier_values() {
    let mut site = taught_site();
    site.options.examples.clear();
    let cards = page("<section><h4>{room}</h4><p>{talk}</p><p>{day}</p></section>", LATER)
        .replace("table", "main");
    assert_eq!(site.read(&cards), ReadHow::Relearned);
    assert_eq!(site.titles(), LATER);
}

#[test]
fn records_nested_to_uneven_depths_are_learned_in_good_time() {
    let nested = |depth: usize, text: &str| {
        let open: String = (0..depth).map(|level| format!("<span class=s{level}>")).collect();
        format!("{open}{text}{}", "</span>".repeat(depth))
    };
    let row = |day: usize| {
        let parts = [
            nested(30 - 2 * day, &format!("{day} May 2027")),
            nested(2 * day, "Agenda"),
            nested(20 + day, ""),
        ];
        format!("<li>{}", nested(day % 3, &parts[..=day % 3].concat()))
    };
    let mut site = Site::default();
    let page = format!("<h1>Board</h1><ul>{}</ul>", (1..=12).map(row).collect::<String>());
    site.read(&page);
    assert_eq!(site.read(&page), ReadHow::Matched);
    assert_eq!(site.known.len(), 12);
}

#[test]
fn repeated_widening_cannot_decay_a_pattern_into_matching_anything() {
    const CELLS: usize = 24;
    // The first cells have lost their markup to something else.
    let listing = |changed: usize, other: &str| {
        let cell = |at| match at < changed {
            true => format!("<td><{other}></{other}>"),
            false => format!("<td><p><a class=c{at}><b><img></b></a></p>"),
        };
        let cells: String = (0..CELLS).map(cell).collect();
        page(&format!("<tr><td>{{day}}<td>{{talk}}{cells}"), SPRING)
    };
    let specificity = |site: &Site| {
        let stored =
            serde_json::to_value(&site.pattern).unwrap()["layouts"][0]["lists"][0]["hedge"].take();
        serde_json::from_value::<CommonPattern>(stored).unwrap().specificity()
    };
    let (mut site, mut widenings) = (Site::default(), 0);
    site.read(&listing(0, "ul"));
    for changed in 1..=CELLS {
        let (page, mut fresh) = (listing(changed, "ul"), Site::default());
        widenings += usize::from(site.read(&page) == ReadHow::Widened);
        assert_eq!(site.titles(), SPRING);
        fresh.read(&page);
        let (kept, whole) = (specificity(&site), specificity(&fresh));
        assert!(kept * 10 >= whole * 6, "{kept} of {whole} after {changed} changes");
    }
    assert!(widenings >= 3, "{widenings}");
    assert_ne!(site.read(&listing(CELLS, "dl")), ReadHow::Matched);
}

#[test]
fn a_redesign_that_parts_a_list_from_its_time_keeps_the_time() {
    let list = "<ul><li>4 March 2027<li>1 April 2027<li>6 May 2027</ul>";
    let statement = "<p>The board meets at 9:00 am.</p>";
    let mut site = Site::default();
    site.read(&format!("<h1>Zoning Board</h1>{statement}{list}"));
    site.read(&format!("<main><h1>Zoning Board</h1>{list}</main><aside>{statement}</aside>"));
    let hours = site.known.iter().map(|record| record.starts_at.time().map(|time| time.hour()));
    assert_eq!(hours.collect::<Vec<_>>(), [Some(9); 3]);
}

/// Meetings that have nothing in common with those of another `season`, under these headings.
fn meetings(headings: &[&str], season: usize) -> String {
    let names = [
        [
            ("City Council", "Council Chambers"),
            ("Parks Board", "Heron Lodge"),
            ("Budget Workshop", "Room B"),
        ],
        [
            ("Airport Authority", "Government Center"),
            ("Drain Board", "Elm Annex"),
            ("Housing Task Force", "Safety Building"),
        ],
    ];
    let rows = names[season].iter().zip([9, 16, 23]).map(|((name, room), day)| {
        let cells = headings.iter().map(|heading| match *heading {
            "Date" => format!("<td>{} {day}, 2027", ["March", "September"][season]),
            "Meeting" => format!("<td>{name}"),
            "Location" => format!("<td>{room}"),
            _ => "<td>Regular".to_owned(),
        });
        format!("<tr>{}", cells.collect::<String>())
    });
    format!("<table><tr><th>{}{}</table>", headings.join("<th>"), rows.collect::<String>())
}

#[test]
fn titles_follow_their_heading_to_another_column_though_no_event_is_known() {
    for later in [&["Date", "Location", "Meeting"][..], &["Date", "Type", "Meeting", "Location"]] {
        let mut site = Site::default();
        site.read(&meetings(&["Date", "Meeting", "Location"], 0));
        site.read(&meetings(later, 1));
        assert_eq!(site.titles(), ["Airport Authority", "Drain Board", "Housing Task Force"]);
    }
}

#[test]
fn a_redesign_is_not_held_for_an_example_whose_event_has_changed_its_room() {
    let mut site = taught_site();
    let cards = SPRING.iter().zip([4, 11, 18]).map(|(talk, day)| {
        format!("<div><h3>{talk}</h3><p>{day} March 2027, 4pm<p>Venue: Gauss Hall</div>")
    });
    assert_eq!(site.read(&cards.collect::<String>()), ReadHow::Relearned);
    assert_eq!((site.titles(), site.unsure.as_deref()), (SPRING.to_vec(), None));
}

#[test]
fn speakers_that_take_the_place_of_the_titles_are_noticed() {
    let list = |rows: [[&str; 2]; 3], month: &str| {
        let rows = rows.iter().zip([4, 11, 18]).map(|([first, second], day)| {
            format!("<div><div>{day} {month} 2027</div><div><p>{first}<p>{second}</div></div>")
        });
        format!("<h1>Algebra Seminar</h1>{}", rows.collect::<String>())
    };
    let speakers = ["Daniel Orme", "Weiling Xu", "Anna Sedge"];
    let mut site = Site::default();
    site.read(&list([0, 1, 2].map(|at| [speakers[at], SPRING[at]]), "March"));
    assert_eq!(site.titles(), SPRING);
    let autumn = ["Orbifold quantum K-theory", "Tilting modules of rank two", "Quivers with loops"];
    site.read(&list([0, 1, 2].map(|at| [autumn[at], speakers[at]]), "October"));
    assert_eq!(site.titles(), autumn);
}

#[test]
fn records_whose_titles_no_column_holds_do_not_fall_back_on_the_heading() {
    let mut site = Site::default();
    let list = |row: &str| format!("<h1>Number Theory Seminar</h1>{}", page(row, SPRING));
    site.read(&list("<tr><td>{day}<td>{talk}"));
    site.read(&list("<tr><td>{day} - {talk}<td>"));
    assert_eq!(site.titles(), SPRING);
}
