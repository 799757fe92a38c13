//! An event as a list shows it, in the reader's language.

use jiff::{SignedDuration, Timestamp};

use super::visit::Visit;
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
    /// Its days and times, for where no heading gives its day.
    pub span: String,
    pub place: Option<String>,
    pub note: Option<String>,
    pub price: Option<String>,
    pub excerpt: Option<String>,
    pub status: &'static str,
    pub flag: Option<&'static str>,
    /// Each with its link.
    pub tags: Vec<(String, Option<String>)>,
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
        let [start, end] = event.times();
        // Tags are alternatives, so a link to another would widen what the webmaster has chosen.
        let tag = |tag: &String| {
            let tagged = Filter { tag: vec![tag.clone()], ..asked.base.clone() };
            (tag.clone(), asked.base.tag.is_empty().then(|| asked.link("", &tagged)))
        };
        let this_year = visit.today().year();
        let is_near = [event.first_day, event.last_day].iter().all(|day| day.year() == this_year);
        let format = if is_near { words.weekday_and_day_format } else { words.day_and_year_format };
        let mut sites: Vec<_> = event.sources.iter().map(|it| it.site_name.as_str()).collect();
        sites.sort_unstable();
        sites.dedup();
        sites.truncate(MOST_SITES);
        Self {
            href: asked.plain_link(&format!("events/{}", event.id)),
            title: event.title.clone(),
            language: if words::language_of(event) == Language::Ja { "ja" } else { "" },
            starts_at: event.starts_at.to_string(),
            start: start.map(|time| words.clock(time)),
            end: end
                .filter(|&end| !event.is_long() && Some(end) != start)
                .map(|it| words.clock(it)),
            zone: zone(event).filter(|_| start.is_some() && visit.known.zones.len() > 1),
            is_all_day: event.is_all_day(),
            until: event.is_long().then(|| fill(words.until, words.date(format, event.last_day))),
            span: words.span(format, event),
            sites: sites.join(words.comma),
            place: event.whereabouts().map(String::from),
            price: event.price.clone(),
            note: event.note.clone(),
            excerpt: event.description.as_deref().map(excerpt),
            status: event.status.name(),
            flag: words.status(event.status),
            tags: event.tags.iter().map(tag).collect(),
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

pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
