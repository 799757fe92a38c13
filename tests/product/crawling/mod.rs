//! Sites that change, break and recover, crawled by the real binary.

mod absences;
mod alerts;
mod by_pattern;
mod commands;
mod edits;
mod holds;
mod pages;
mod patterns;
mod redesigns;
mod renaming;
mod shortcuts;
mod teaching;

use crate::support::{Installation, Output, Reply, Server};

/// A day of May 2032, a title and a place. An outing's link is made from its day.
pub type Outing<'a> = (u8, &'a str, &'a str);

pub const OUTINGS: [Outing<'static>; 8] = [
    (10, "Dawn Chorus Walk", "North Hide"),
    (12, "Pond Dipping for Families", "Visitor Centre"),
    (14, "Moth Trapping Evening", "Visitor Centre"),
    (17, "Scything for Beginners", "Long Meadow"),
    (19, "Orchid Count", "Long Meadow"),
    (22, "Bats by the River", "North Hide"),
    (25, "Willow Weaving Class", "Visitor Centre"),
    (28, "Glow-worm Survey", "Long Meadow"),
];

pub fn frame(title: &str, content: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><head><title>{title} - Fenside Reserve</title></head>\
         <body><nav><a href=\"/\">Fenside Reserve</a> <a href=\"/visit\">Visit</a></nav>\
         <h1>{title}</h1>{content}<footer>A registered charity</footer></body></html>"
    )
}

pub fn cards(outings: &[Outing]) -> String {
    let card = |(day, title, place): &Outing| {
        format!(
            "<div class=\"outing\"><h2><a href=\"/outings/{day}\">{title}</a></h2>\
             <p class=\"when\">{day} May 2032, 6pm</p><p class=\"where\">Location: {place}</p></div>\n"
        )
    };
    outings.iter().map(card).collect()
}

pub fn diary(outings: &[Outing]) -> String {
    frame("Diary", &format!("<section>{}</section>", cards(outings)))
}

/// The same diary after a redesign.
pub fn table(outings: &[Outing]) -> String {
    let row = |(day, title, place): &Outing| {
        format!("<tr><td>2032-05-{day} 18:00</td><td>{title}</td><td>{place}</td></tr>")
    };
    let rows: String = outings.iter().map(row).collect();
    frame(
        "Diary",
        &format!("<table><tr><th>Date</th><th>Event</th><th>Venue</th></tr>{rows}</table>"),
    )
}

/// One site, `reserve`, whose page can be swapped between crawls.
pub struct Reserve {
    pub home: Installation,
    pub server: Server,
}

impl Reserve {
    pub fn new(settings: &str) -> Self {
        let (home, server) = (Installation::new(), Server::start());
        home.site("reserve", &server.url("/diary"), settings);
        Self { home, server }
    }

    /// With all of [`OUTINGS`] crawled on the first of May.
    pub fn crawled() -> Self {
        let reserve = Self::new("");
        assert_eq!(reserve.verdict(1, &diary(&OUTINGS)), "accepted");
        assert_eq!(
            reserve.home.query("SELECT title FROM events ORDER BY starts_at"),
            OUTINGS.map(|o| o.1)
        );
        reserve
    }

    pub fn crawl_on(&self, day: u8) -> Output {
        self.run_on(day, &["crawl", "--format", "jsonl"])
    }

    pub fn run_on(&self, day: u8, arguments: &[&str]) -> Output {
        self.home.run(&[arguments, &["--now", &format!("2032-05-{day:02}")]].concat())
    }

    pub fn answer(&self, day: u8, reply: Reply) -> Output {
        self.server.reply("/diary", reply);
        self.crawl_on(day)
    }

    pub fn verdict(&self, day: u8, page: &str) -> String {
        verdict_of(self.answer(day, Reply::ok(page)))
    }

    pub fn events(&self) -> Vec<String> {
        self.home.query("SELECT id, title, starts_at, place, status FROM events ORDER BY id")
    }

    pub fn titles(&self, condition: &str) -> Vec<String> {
        self.home
            .query(&format!("SELECT title FROM sightings WHERE {condition} ORDER BY starts_at"))
    }
}

/// The verdict of a crawl of one site, which its exit status must agree with.
#[track_caller]
pub fn verdict_of(output: Output) -> String {
    let verdict =
        output.json_lines().first().map(|line| line["verdict"].as_str().unwrap().to_owned());
    let verdict = verdict.unwrap_or_else(|| panic!("{output:?}"));
    output.exits(i32::from(verdict == "held" || verdict == "failed"));
    verdict
}
