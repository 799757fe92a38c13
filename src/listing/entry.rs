//! A record as its pattern has marked it, and the terms that its marks come to.

use rustc_hash::FxHashMap;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    anchor::{Anchor, counts_through, is_calendar},
    cut::Extent,
    fields::{Mark, date_terms, time_term},
    stats::share,
    status::{Markers, is_notice},
    survey::{Span, Survey, is_struck, leads_somewhere},
    vocabulary::{Senses, WORDS},
};
use crate::{
    assemble::term::{Field, Term},
    event::{Link, Record, Status},
    hedge::Node,
    page::picture_of,
    when::Mention,
};

const MOST_LINKS: usize = 8;

pub(super) struct Entry<'a> {
    pub extent: Extent<'a>,
    /// The place of its list in the layout, and how well it fits that list's hedge.
    pub list: usize,
    pub fit: f32,
    pub marks: Vec<(Mark, Span)>,
    /// A date beside its own that is no event: its last day.
    pub end: Option<&'a Anchor<'a>>,
}

impl<'a> Entry<'a> {
    fn all(&self, wanted: &[Mark]) -> impl Iterator<Item = &Span> {
        self.marks.iter().filter(|(mark, _)| wanted.contains(mark)).map(|(_, span)| span)
    }

    pub fn get(&self, wanted: Mark) -> Option<&Span> {
        self.marks.iter().find(|(mark, _)| *mark == wanted).map(|(_, span)| span)
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.get(mark).is_some()
    }

    pub fn title(&self) -> Option<&Span> {
        self.get(Mark::Title).or(self.get(Mark::Heading))
    }

    /// A hash of the label that heads its title's column in a table.
    pub fn title_heading(&self, survey: &Survey) -> Option<u64> {
        let heading = survey.column_heading(survey.node_at(self.get(Mark::Title)?.start))?.text();
        WORDS
            .wholly(heading, Senses::LABEL | Senses::EVENT)
            .has(Senses::LABEL | Senses::EVENT)
            .then(|| xxh3_64(heading.as_bytes()))
    }

    fn place(&self) -> Option<&Span> {
        self.get(Mark::Place).or(self.get(Mark::WeakPlace))
    }

    fn starts<'s>(&self, survey: &'s Survey) -> impl Iterator<Item = &'s Mention> {
        self.all(&[Mark::Start]).filter_map(|span| survey.mentions_in(span).first())
    }

    /// The terms of each of its showings. The first of each is its day.
    pub fn terms(&self, survey: &Survey<'a>) -> Vec<Vec<Term>> {
        let mut terms = date_terms(survey, &self.extent, self.end, self.has(Mark::Start));
        let date = terms[0].span.clone();
        let texts = [
            (Field::Title, self.title()),
            (Field::Place, self.place()),
            (Field::Price, self.get(Mark::Price)),
            (Field::Description, self.get(Mark::Description)),
        ];
        terms.extend(
            texts.into_iter().filter_map(|(field, span)| Some(survey.term(field, span?.clone()))),
        );
        let link = self.link(survey).and_then(|link| Some((link, link.attribute("href")?)));
        for (field, found) in [(Field::Url, link), (Field::Image, self.picture(survey))] {
            terms.extend(found.map(|(node, text)| Term {
                field,
                text: text.to_owned(),
                node: node.id(),
                span: node.span(),
            }));
        }
        if !self.has(Mark::Start) {
            return vec![terms];
        }
        let showings = std::iter::repeat_n(terms, self.starts(survey).count());
        let showing = |(mut terms, start): (Vec<Term>, &Mention)| {
            let is_apart = !date.contains(&start.span.start);
            terms.extend(is_apart.then(|| time_term(survey, &self.extent, start)));
            terms
        };
        showings.zip(self.starts(survey)).map(showing).collect()
    }

    /// The link on the title, else on the date, else on a button or a picture.
    fn link(&self, survey: &Survey<'a>) -> Option<Node<'a>> {
        let around = |span: &Span| survey.node_at(span.start).lineage().find(leads_somewhere);
        let spans = [self.get(Mark::Title), Some(&self.extent.anchor.span), self.get(Mark::Button)];
        spans.into_iter().flatten().find_map(around).or_else(|| {
            self.extent.elements(survey).find(|it| it.text().is_empty() && leads_somewhere(it))
        })
    }

    /// The first picture that is no icon.
    fn picture(&self, survey: &Survey<'a>) -> Option<(Node<'a>, &'a str)> {
        const SMALLEST_WIDTH: u32 = 64;
        let pictures = self.extent.elements(survey).filter(|node| node.name() == "img");
        pictures.filter_map(|node| Some((node, picture_of(node)?))).find(|(node, url)| {
            let width = node.attribute("width").and_then(|width| width.parse::<u32>().ok());
            width.is_none_or(|width| width >= SMALLEST_WIDTH)
                && ![".svg", ".gif", "icon"].iter().any(|part| url.contains(part))
        })
    }

    /// Adds what no term carries: the status, note, further links and categories.
    pub fn complete(&self, survey: &Survey<'a>, record: &mut Record) {
        for text in self.all(&[Mark::Remark]).map(|span| survey.slice(span)) {
            let (words, markers) = (WORDS.senses(text), Markers::of(text));
            let status = if is_notice(text) { Markers::status_of(words) } else { markers.status };
            if record.status == Status::Scheduled && !words.has(Senses::CONDITION) {
                record.status = status;
            }
            let is_note =
                words.has(Senses::NOTE) && WORDS.covers(text, Senses::NOTE | Senses::FURNITURE);
            let note = if is_note { Some(text.to_owned()) } else { markers.note };
            record.note = record.note.take().or(note);
        }
        if self.has(Mark::Remark) {
            record.place = record.place.take().map(|place| Markers::of(&place).title);
        }
        let anchor = self.extent.anchor;
        let is_given_up = |title: &Span| {
            is_struck(survey.node_at(title.start)) || survey.line_at(title.start) != anchor.line
        };
        if record.status == Status::Scheduled
            && is_struck(anchor.node)
            && self.title().is_none_or(is_given_up)
        {
            record.status = Status::Cancelled;
        }
        for span in self.all(&[Mark::Link]) {
            let link = survey.node_at(span.start).lineage().find(leads_somewhere);
            let url = link.and_then(|link| link.attribute("href")).unwrap_or_default();
            let is_new = record.url.as_deref() != Some(url)
                && record.links.iter().all(|link| link.url != url);
            if is_new && record.links.len() < MOST_LINKS {
                record.links.push(Link { label: survey.slice(span).into(), url: url.into() });
            }
        }
        let tags = self.all(&[Mark::Category]).flat_map(|it| survey.slice(it).split([',', '、']));
        record.tags.extend(tags.map(str::trim).filter(|tag| !tag.is_empty()).map(String::from));
    }

    /// What the fitting tool compares with the labels.
    pub fn for_fitting(&self, survey: &Survey) -> serde_json::Value {
        let [title, place] = [self.title(), self.place()].map(|it| it.map(|it| survey.slice(it)));
        let starts = Vec::from_iter(self.starts(survey).flat_map(Mention::starts));
        let date = self.extent.anchor.for_fitting();
        json!({ "date": date, "title": title, "place": place, "starts": starts })
    }
}

/// Leaves out the days that a list shows although nothing is on, a calendar's blanks among them.
pub(super) fn events<'e, 'a>(all: &'e [Entry<'a>], anchors: &[Anchor]) -> Vec<&'e Entry<'a>> {
    const SHORTEST_DIARY: i8 = 5;
    let has_titles = share(all, |entry| entry.has(Mark::Title)) > 0.5;
    let mut calendars = FxHashMap::default();
    let mut is_blank = |entry: &Entry| {
        let anchor = entry.extent.anchor;
        let counts_days = || {
            let days = anchors.iter().filter(|it| it.path == anchor.path);
            is_calendar(days.clone()) || has_titles && counts_through(days, SHORTEST_DIARY)
        };
        !entry.has(Mark::Title)
            && (anchor.is_bare_number()
                || !entry.has(Mark::Start)
                    && *calendars.entry(anchor.path).or_insert_with(counts_days))
    };
    all.iter().filter(|entry| !entry.has(Mark::DayOff) && !is_blank(entry)).collect()
}
