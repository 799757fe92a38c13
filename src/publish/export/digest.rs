//! A newsletter of the events, day by day, in Markdown or HTML.

use std::io::{self, Write};

use askama::Template;
use rustc_hash::FxHashMap;
use url::Url;

use super::Publisher;
use crate::{
    filter::Days,
    folding::folded,
    publish::{
        links,
        words::{Locale, fill},
    },
    store::query::Event,
};

/// A daily class need not spell out a month of dates.
const MOST_REPEATS: usize = 8;

#[derive(Template)]
#[template(path = "digest.html")]
pub(super) struct Digest {
    words: Locale,
    title: String,
    period: String,
    sections: Vec<Section>,
}

struct Section {
    heading: String,
    entries: Vec<DigestItem>,
}

struct DigestItem {
    title: String,
    link: Option<Url>,
    /// Its hours, place, price and note.
    facts: String,
    links: Vec<(String, Url)>,
    /// The later dates of its series.
    repeats: Option<String>,
}

impl Digest {
    pub fn new(events: &[Event], days: Days, publisher: &Publisher) -> Self {
        let words = Locale::for_events(events, publisher.web);
        let name = |day| words.day_at(day, None);
        let all = series(events);
        let sections = all.chunk_by(|a, b| {
            let [a, b] = [a, b].map(|series| series[0].first_day);
            a == b || a.max(b) < days.first
        });
        let section = |all: &[Vec<&Event>]| {
            let day = all[0][0].first_day;
            Section {
                heading: if day < days.first { words.running.to_owned() } else { name(day) },
                entries: all
                    .iter()
                    .map(|series| DigestItem::new(series, words, publisher))
                    .collect(),
            }
        };
        let first = events.iter().map(|event| event.first_day).min().unwrap_or(days.first);
        let last = events.iter().map(|event| event.first_day).max().unwrap_or(first);
        let mut period = vec![
            name(if days.first == Days::ALL.first { first } else { days.first }),
            name(if days.last == Days::ALL.last { last.max(days.first) } else { days.last }),
        ];
        period.dedup();
        Self {
            words,
            title: publisher.web.title.as_deref().unwrap_or(words.title).to_owned(),
            period: period.join(words.dash),
            sections: sections.map(section).collect(),
        }
    }

    pub fn write_html(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_into(out).and_then(|()| writeln!(out))
    }

    pub fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "# {}\n\n{}", escaped(&self.title), self.period)?;
        for Section { heading, entries } in &self.sections {
            writeln!(out, "\n## {heading}\n")?;
            for DigestItem { title, link, facts, links, repeats } in entries {
                let title = link.as_ref().map_or_else(|| escaped(title), |url| linked(title, url));
                let facts = (!facts.is_empty()).then(|| escaped(facts));
                let links = links.iter().map(|(label, url)| linked(label, url));
                let parts = [format!("**{title}**")].into_iter().chain(facts).chain(links);
                writeln!(
                    out,
                    "- {}",
                    parts.chain(repeats.clone()).collect::<Vec<_>>().join(" · ")
                )?;
            }
        }
        if self.sections.is_empty() {
            writeln!(out, "\n{}", self.words.nothing)?;
        }
        Ok(())
    }
}

/// The events of one title, place and status together, in the order of each series' first.
fn series(events: &[Event]) -> Vec<Vec<&Event>> {
    let (mut all, mut known) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for event in events {
        let place = event.venue_id.ok_or_else(|| event.place.as_deref().map(folded));
        let at = *known.entry((folded(&event.title), place, event.status)).or_insert(all.len());
        match all.get_mut(at) {
            Some(series) => series.push(event),
            None => all.push(vec![event]),
        }
    }
    all
}

impl DigestItem {
    fn new(series: &[&Event], words: Locale, publisher: &Publisher) -> Self {
        let (event, later) = (series[0], &series[1..]);
        let place = event.venue.as_ref().map(|venue| venue.name.clone()).or(event.place.clone());
        let facts = [words.hours(event), place, event.price.clone(), event.note.clone()];
        let date =
            |it: &&Event| words.moment(words.weekday_and_day_format, it.first_day, it.times()[0]);
        let mut dates: Vec<_> = later.iter().take(MOST_REPEATS).map(date).collect();
        dates.extend((later.len() > MOST_REPEATS).then(|| "…".to_owned()));
        Self {
            title: words.headline(event),
            link: publisher.link(event),
            facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            links: links::labelled(event).collect(),
            repeats: (!dates.is_empty()).then(|| fill(words.also, dates.join(words.comma))),
        }
    }
}

fn linked(text: &str, url: &Url) -> String {
    let address = url.as_str().replace('(', "%28").replace(')', "%29").replace('\\', "%5C");
    format!("[{}]({address})", escaped(text))
}

/// Text on one line that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => escaped += "&lt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '&' | '~' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(if c.is_control() { ' ' } else { c }),
        }
    }
    escaped
}
