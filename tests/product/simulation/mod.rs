//! Daily crawls of sites that change and misbehave, checked each day against their own truth.
//!
//! `SIMULATION_DAYS` and `SIMULATION_SEED` give a longer or another run, and `SIMULATION_SITE` runs
//! one site, by its place from 0. `--nocapture` shows the figures.

mod diary;
mod layouts;

use std::collections::BTreeSet;

use jiff::{ToSpan, civil::Date};

use self::{
    diary::{Diary, Dice, Event},
    layouts::Layout,
};
use crate::support::{Installation, Server};

const FIRST_DAY: Date = Date::constant(2033, 2, 1);
const EVENTS_A_PAGE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Habit {
    Plain,
    /// It lists only the next ten events.
    NextTen,
    /// On 40% of days, it serves a copy that is one to five days old.
    Cached,
    /// It has several pages, and for days at a time the last is empty.
    Paged,
    /// On some days it is a table.
    TwoTemplates,
}

const SITES: [(&str, Layout, Habit); 12] = [
    ("Corn Exchange", Layout::Cards, Habit::Plain),
    ("Drill Hall", Layout::Table, Habit::Plain),
    ("Tithe Barn", Layout::List, Habit::NextTen),
    ("Pump Room", Layout::Calendar, Habit::NextTen),
    ("Old Gaol", Layout::Cards, Habit::Cached),
    ("Boat House", Layout::Calendar, Habit::Cached),
    ("Guildhall", Layout::List, Habit::Paged),
    ("Maltings", Layout::Cards, Habit::TwoTemplates),
    ("Ikegaki Hall", Layout::Japanese, Habit::NextTen),
    ("Midori Hall", Layout::Japanese, Habit::Cached),
    ("Moot Hall", Layout::Csv, Habit::Plain),
    ("Custom House", Layout::Json, Habit::NextTen),
];

struct Site {
    venue: &'static str,
    layout: Layout,
    habit: Habit,
    dice: Dice,
    diary: Diary,
    /// What it listed on each day so far.
    versions: Vec<Vec<Event>>,
    /// Today's pages, to show if a check fails.
    pages: String,
    empty_days_left: usize,
    /// The days on which it served all that it listed.
    truthful_days: Vec<Date>,
    wrongly_withdrawn: BTreeSet<usize>,
    /// The events that were taken off in plain sight, and those of them that lingered.
    taken_off: BTreeSet<usize>,
    withdrawn_late: BTreeSet<usize>,
}

impl Site {
    fn name(&self) -> String {
        self.venue.to_lowercase().replace(' ', "-")
    }

    /// Lets a day pass, and gives the events that are on today's pages.
    fn serve(&mut self, server: &Server, today: Date) -> Vec<Event> {
        self.diary.pass_a_day(today, &mut self.dice);
        self.versions.push(self.diary.listed(today));
        let is_stale = self.habit == Habit::Cached && self.dice.chance(40);
        let age = if is_stale { 1 + self.dice.below(5) } else { 0 };
        let mut shown = self.versions[self.versions.len().saturating_sub(1 + age)].clone();
        if self.habit == Habit::NextTen {
            shown.truncate(10);
        }
        let is_table = self.habit == Habit::TwoTemplates && self.dice.chance(50);
        let layout = if is_table { Layout::Table } else { self.layout };
        let size = if self.habit == Habit::Paged { EVENTS_A_PAGE } else { usize::MAX };
        let mut pages: Vec<_> = shown.chunks(size).collect();
        self.empty_days_left = match self.empty_days_left {
            0 if pages.len() > 1 && self.dice.chance(10) => 1 + self.dice.below(4),
            days => days.saturating_sub(1),
        };
        if let [_, .., last] = &mut pages[..]
            && self.empty_days_left > 0
        {
            *last = &[];
        }
        let name = self.name();
        let path = |page: usize| format!("/{name}?page={page}");
        self.pages.clear();
        for (page, events) in (1..).zip(&pages) {
            let next = (page < pages.len()).then(|| path(page + 1));
            let text = layout.page(events, self.venue, next);
            self.pages += &format!("{text}\n");
            server.page(&path(page), text);
        }
        self.truthful_days.extend((!is_stale && self.empty_days_left == 0).then_some(today));
        pages.concat()
    }

    fn check(&mut self, home: &Installation, shown: &[Event], today: Date) {
        let rows = home.query(&format!(
            "SELECT s.title, s.starts_at, s.status FROM sightings s JOIN events ON events.id = event_id
             WHERE site = '{}'",
            self.name()
        ));
        let at = format!("{}{} on {today}", self.pages, self.venue);
        let mut stored = vec![None; self.diary.events.len()];
        for row in &rows {
            let event = self.diary.events.iter().find(|event| row.starts_with(&event.name));
            let event = event.unwrap_or_else(|| panic!("{at}: invented {row}"));
            // An event that moved out of sight is rightly withdrawn from its old day.
            if row.ends_with("|withdrawn")
                && event.taken_off_on.is_none()
                && !row.contains(&event.day.to_string())
            {
                continue;
            }
            let twin = stored[event.number].replace(row.as_str());
            assert_eq!(twin, None, "{at}: doubled as {row}");
        }
        let is_truthful = self.truthful_days.contains(&today);
        for event in shown.iter().filter(|_| is_truthful) {
            let status = if event.is_cancelled() { "cancelled" } else { "scheduled" };
            let right =
                format!("{}|{}T{}:00:00+00:00|{status}", event.title, event.day, event.hour);
            assert_eq!(stored[event.number], Some(&*right), "{at}: lost, or out of date");
            self.diary.events[event.number].shown_on = Some(today);
        }
        for (event, row) in self.diary.events.iter().zip(stored) {
            let is_withdrawn = row.is_some_and(|row| row.ends_with("|withdrawn"));
            let Some(day) = event.taken_off_on else {
                if is_withdrawn && self.wrongly_withdrawn.insert(event.number) {
                    println!("{} on {today}: {} is wrongly withdrawn", self.venue, event.title);
                }
                continue;
            };
            // It is judged two days after it went, of those on which the site told the truth.
            let (before, since) =
                self.truthful_days.split_at(self.truthful_days.partition_point(|it| *it < day));
            let was_in_sight = event.shown_on.is_some() && event.shown_on.as_ref() == before.last();
            if was_in_sight && is_truthful && since.len() == 3 && event.day > today {
                self.taken_off.insert(event.number);
                if !is_withdrawn && self.withdrawn_late.insert(event.number) {
                    println!("{} on {today}: {} of {} lingers", self.venue, event.title, event.day);
                }
            }
        }
    }
}

#[test]
fn no_event_is_lost_invented_or_doubled_and_few_are_wrongly_withdrawn() {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u16>().unwrap());
    let (days, seed) =
        (setting("SIMULATION_DAYS").unwrap_or(75), setting("SIMULATION_SEED").unwrap_or(1));
    let (home, server) = (Installation::new(), Server::start());
    let site = |(number, (venue, layout, habit))| {
        let mut dice = Dice::new(seed as u8, number);
        let site = Site {
            diary: Diary::new(FIRST_DAY, layout == Layout::Japanese, &mut dice),
            venue,
            layout,
            habit,
            dice,
            versions: Vec::new(),
            pages: String::new(),
            empty_days_left: 0,
            truthful_days: Vec::new(),
            wrongly_withdrawn: BTreeSet::new(),
            taken_off: BTreeSet::new(),
            withdrawn_late: BTreeSet::new(),
        };
        home.site(
            &site.name(),
            &server.url(&format!("/{}?page=1", site.name())),
            "details = false",
        );
        site
    };
    let mut sites: Vec<_> = (0..)
        .zip(SITES)
        .filter(|(number, _)| {
            setting("SIMULATION_SITE").is_none_or(|only| only == u16::from(*number))
        })
        .map(site)
        .collect();

    for today in FIRST_DAY.series(1.day()).take(days.into()) {
        let shown: Vec<_> = sites.iter_mut().map(|site| site.serve(&server, today)).collect();
        let crawl = home.crawl(&format!("{today}T06:00:00Z"));
        eprint!("{}", crawl.stderr);
        let is_any_broken = sites.iter().any(|site| !site.truthful_days.contains(&today));
        assert!(crawl.code == Some(0) || is_any_broken, "{today}: {crawl:?}");
        sites.iter_mut().zip(shown).for_each(|(site, shown)| site.check(&home, &shown, today));
    }

    let mut totals = [0; 4];
    println!("events, wrongly withdrawn, taken off, withdrawn late");
    for site in &sites {
        let Site { diary, wrongly_withdrawn, taken_off, withdrawn_late, .. } = site;
        let counts =
            [diary.events.len(), wrongly_withdrawn.len(), taken_off.len(), withdrawn_late.len()];
        println!("{counts:?} {:?} {:?}", site.layout, site.habit);
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    let [events, wrongly_withdrawn, taken_off, withdrawn_late] = totals;
    assert!(100 * wrongly_withdrawn < events, "{totals:?}");
    // A list's last event, taken off as another is added, may have been pushed off instead.
    assert!(taken_off > 0 && 30 * withdrawn_late <= taken_off, "{totals:?}");
}
