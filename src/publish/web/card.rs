//! An event, in the words of a list.

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, Time, time},
};

use super::{frame::Link, visit::Visit};
use crate::{
    config::Language,
    filter::Filter,
    publish::words::{self, fill},
    store::query::Event,
    when::Moment,
};

/// Characters of the description; the page clips them to what fits.
const LONGEST_EXCERPT: usize = 240;
const MOST_SITES: usize = 3;
const MOST_TAGS: usize = 4;

pub(super) struct Card {
    pub href: String,
    pub title: String,
    /// Empty where it is not known. Japanese needs its own glyphs and line breaks.
    pub language: &'static str,
    pub starts_at: String,
    pub start: Option<String>,
    pub end: Option<String>,
    /// Given where the sites are in more than one zone.
    pub zone: Option<String>,
    pub is_all_day: bool,
    pub until: Option<String>,
    pub place: Option<String>,
    pub price: Option<String>,
    pub excerpt: Option<String>,
    pub status: &'static str,
    pub flag: Option<&'static str>,
    pub tags: Vec<Link>,
    pub sites: String,
    pub confirmation: Option<Confirmation>,
}

pub(super) struct Confirmation {
    pub at: Timestamp,
    pub text: String,
    pub is_stale: bool,
}

impl Card {
    pub fn new(visit: &Visit, event: &Event) -> Self {
        let (asked, words) = (visit.asked, visit.asked.words);
        let (start, end) = (event.starts_at.time(), event.ends_at.and_then(Moment::time));
        // This is how many calendars write a whole day.
        let is_all_day = start == Some(Time::MIN)
            && event.ends_at != Some(event.starts_at)
            && end.is_some_and(|end| end == Time::MIN || end >= time(23, 59, 0, 0));
        let (start, end) = if is_all_day { (None, None) } else { (start, end) };
        let tag = |tag: &String| {
            Link::new(tag, asked.link("", &Filter { tag: vec![tag.clone()], ..Filter::default() }))
        };
        Self {
            href: asked.link(&format!("events/{}", event.id), &Filter::default()),
            title: event.title.clone(),
            language: if words::language_of(event) == Language::Ja { "ja" } else { "" },
            starts_at: event.starts_at.to_string(),
            start: start.map(words::clock),
            end: end.filter(|&end| !event.is_long() && Some(end) != start).map(words::clock),
            zone: zone(event).filter(|_| start.is_some() && visit.known.zones.len() > 1),
            is_all_day,
            until: event.is_long().then(|| fill(words.until, short_day(visit, event.last_day))),
            sites: event.sites().into_iter().take(MOST_SITES).collect::<Vec<_>>().join(", "),
            place: event.place.clone(),
            price: event.price.clone(),
            excerpt: event.description.as_deref().map(excerpt),
            status: event.status.name(),
            flag: words.status(event.status),
            tags: event.tags.iter().take(MOST_TAGS).map(tag).collect(),
            confirmation: event.confirmed_at.map(|at| Confirmation::new(visit, event, at)),
        }
    }
}

impl Confirmation {
    pub fn new(visit: &Visit, event: &Event, at: Timestamp) -> Self {
        let (words, web) = (visit.asked.words, &visit.asked.settings.web);
        let age = at.duration_until(visit.now());
        let is_stale = age > SignedDuration::from_hours(24 * i64::from(web.stale_after_days))
            && event.last_day >= visit.today_in(&event.zone());
        let phrase = if is_stale { words.stale } else { words.confirmed };
        Self { at, text: fill(phrase, words.ago(age)), is_stale }
    }
}

/// A source may give its time with another offset than its site's zone has.
fn zone(event: &Event) -> Option<String> {
    let Moment::At(_, offset) = event.starts_at else { return None };
    let local = event.starts_at.instant()?.to_zoned_datetime(event.zone());
    Some(match offset.seconds() {
        _ if offset == local.offset() => local.strftime("%Z").to_string(),
        0 => "UTC".to_owned(),
        _ => format!("UTC{offset}"),
    })
}

fn short_day(visit: &Visit, day: Date) -> String {
    let words = visit.asked.words;
    let is_near = day.year() == visit.today().year();
    words.date(if is_near { words.short_day_format } else { words.day_and_year_format }, day)
}

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
