//! Which part of a record is which field.

mod candidates;
mod date;
mod extras;
mod place;
mod prose;
mod role;
mod time;

use serde_json::json;

pub(super) use self::{
    candidates::{Candidate, Candidates},
    extras::has_money,
    place::{ends_in_place, has_address, place_in_sentence},
    role::{ByRole, Role, Scores},
    time::{stated_times, times},
};
use super::{
    anchor::Anchor,
    cut::Draft,
    pieces::{Piece, trimmed, without_words},
    survey::{Prominence, Span, Survey},
    vocabulary::Senses,
};
use crate::{
    assemble::term::{Field, Term},
    when::Mention,
};

/// A record as its pattern has read it.
pub(super) struct Entry<'a> {
    pub draft: Draft<'a>,
    /// The place of its list in the layout, and how well it fits that list's hedge.
    pub list: usize,
    pub fit: f32,
    pub title: Option<&'a Piece>,
    /// The title is in the record, not in a heading above it.
    pub has_own_title: bool,
    pub place: Option<&'a Piece>,
    /// The model doubts the place, so one that the page states for all its records is better.
    pub is_place_weak: bool,
    /// A date beside its own that is no event: its last day.
    pub end: Option<&'a Anchor<'a>>,
    /// One for each showing.
    pub times: Vec<&'a Mention>,
    /// The pieces that divide its lines between them.
    pub parts: Vec<&'a Piece>,
}

impl<'a> Entry<'a> {
    /// The terms of each of its showings.
    pub fn terms(&self, survey: &Survey<'a>) -> Vec<Vec<Term>> {
        let mut terms = date::terms(survey, &self.draft, self.end);
        let date = terms[0].span.clone();
        terms.extend(
            self.title.map(|title| survey.term(Field::Title, self.title_span(survey, title))),
        );
        terms.extend(
            self.place
                .map(|piece| survey.term(Field::Place, place::whole_place(survey, self, piece))),
        );
        terms.extend(extras::terms(survey, self));
        let showing = |start: &&Mention| {
            let time =
                (!date.contains(&start.span.start)).then(|| time::term(survey, &self.draft, start));
            terms.iter().cloned().chain(time).collect()
        };
        if self.times.is_empty() { vec![terms] } else { self.times.iter().map(showing).collect() }
    }

    pub fn own_title(&self) -> Option<&'a Piece> {
        self.title.filter(|_| self.has_own_title)
    }

    /// Its parts that are neither its title nor its place.
    fn others(&self) -> impl Iterator<Item = &'a Piece> + Clone {
        let is_free = |part: &&Piece| {
            [self.title, self.place].iter().flatten().all(|field| !field.overlaps(part))
        };
        self.parts.iter().copied().filter(is_free)
    }

    /// "Agenda for the Finance Committee" is a link to the meeting of the "Finance Committee", and
    /// "2027 Library Board Meeting Schedule" heads each "Library Board Meeting".
    fn title_span(&self, survey: &Survey, title: &Piece) -> Span {
        let mut span = title.span.clone();
        if !self.has_own_title {
            let period = survey
                .mentions_in(&span)
                .first()
                .filter(|it| it.span.start == span.start && it.span.end < span.end);
            span.start = period.map_or(span.start, |period| period.span.end);
            return without_words(
                survey,
                trimmed(survey, span),
                Senses::LISTING | Senses::DOCUMENT,
            );
        }
        let words = title.traits(survey).words;
        let names_paper = words.has(Senses::DOCUMENT)
            && words.has(Senses::EVENT)
            && survey.prominence(title.line) <= Prominence::Bold;
        if names_paper { without_words(survey, span, Senses::DOCUMENT) } else { span }
    }

    /// What the fitting tool compares with the labels.
    pub fn meaning(&self, survey: &Survey) -> serde_json::Value {
        let [title, place] =
            [self.title, self.place].map(|piece| piece.map(|piece| piece.text(survey)));
        let starts = Vec::from_iter(self.times.iter().flat_map(|time| time.starts()));
        json!({ "date": self.draft.anchor.meaning(), "title": title, "place": place, "starts": starts })
    }
}
