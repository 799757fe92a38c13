//! Records that say that nothing is on: closed days and holidays.

use super::Chosen;
use crate::{
    listing::{
        anchor::Anchor,
        pieces::Piece,
        survey::{Survey, link_around},
        vocabulary::{Found, Senses, WORDS},
    },
    when::Mention,
};

impl<'a> Chosen<'_, 'a> {
    /// The piece that says so, if the record is no event.
    pub(super) fn day_off(&self, survey: &Survey) -> Option<&'a Piece> {
        let anchor = self.extent.anchor;
        let is_closed =
            |piece: &&Piece| is_closure(survey, piece) && !is_of_other_day(survey, anchor, piece);
        let is_empty = |title: &Piece| {
            self.times.is_empty()
                && !is_of_other_day(survey, anchor, title)
                && (is_holiday(survey, &self.parts, title) || is_denial(survey, title))
        };
        let outage = self.parts.iter().copied().take(2).find(|it| is_outage(survey, anchor, it));
        outage.or_else(|| match self.title.filter(|_| self.has_own_title) {
            Some(title) => Some(title).filter(|title| is_closed(title) || is_empty(title)),
            None => self.parts.first().copied().filter(is_closed),
        })
    }
}

/// "Closed", or "No seminar (spring break)" with its reason.
fn is_closure(survey: &Survey, piece: &Piece) -> bool {
    let (closing, text) = (Senses::CLOSURE | Senses::NOT_EVENT, piece.text(survey));
    let says =
        |text, senses| WORDS.wholly(text, closing | Senses::HOLIDAY | Senses::FILLER).has(senses);
    let first = || {
        text.split(['(', '（', '–', '—', ':', '：', ',']).flat_map(|part| part.split(" - ")).next()
    };
    piece.traits(survey).words.has(closing)
        && (says(text, closing) || first().is_some_and(|part| says(part, Senses::CLOSURE)))
}

/// The date is in a sentence that says that the venue is closed: "We reopen on 9 June."
fn is_outage(survey: &Survey, anchor: &Anchor, part: &Piece) -> bool {
    let words = part.traits(survey).words;
    (words.has(Senses::OUTAGE) && !part.traits(survey).is_furniture
        || words.has(Senses::CLOSURE) && words.has(Senses::POLITE))
        && !words.has(Senses::EVENT)
        && part.line == anchor.line
        && (part.span.end + 1 >= anchor.span.start && part.span.start < anchor.span.start
            || part.span.start == anchor.span.end
            || words.has(Senses::POLITE))
}

/// "(rescheduled from May 26)", or "No meeting in August" on a line below July's.
fn is_of_other_day(survey: &Survey, anchor: &Anchor, piece: &Piece) -> bool {
    let line = &survey.lines[piece.line].span;
    let names_other =
        |mention: &Mention| mention.has_month() && !anchor.span.contains(&mention.span.start);
    let start = if piece.line == anchor.line { piece.span.start } else { line.start };
    (piece.line != anchor.line || !piece.traits(survey).words.has(Senses::CLOSURE))
        && survey.mentions_in(&(start..line.end)).iter().any(names_other)
}

/// "Pas de marché", in plain text. "No Exit" is a play.
fn is_denial(survey: &Survey, title: &Piece) -> bool {
    let text = title.text(survey);
    let is_negation = |word: &Found| word.span.start == 0 && word.senses.has(Senses::NEGATION);
    title.traits(survey).words.has(Senses::NEGATION)
        && link_around(survey.node_at(title.span.start)).is_none()
        && WORDS.find(text).find(is_negation).is_some_and(|negation| {
            let denied = text[negation.span.end..].trim_start();
            denied.starts_with(char::is_lowercase) && denied.split(' ').count() <= 3
                || WORDS.wholly(denied, Senses::EVENT).has(Senses::EVENT)
        })
}

/// A holiday's name with no page of its own, or a holiday on which the venue is closed.
fn is_holiday(survey: &Survey, parts: &[&Piece], title: &Piece) -> bool {
    title.is_only(survey, Senses::HOLIDAY)
        && (link_around(survey.node_at(title.span.start)).is_none()
            || parts.iter().any(|part| is_closure(survey, part)))
}
