//! A pattern reads a record by marking it: which stretch of its text is which field.

use serde::{Deserialize, Serialize};

use crate::{
    hedge::Node,
    listing::{
        anchor::Anchor,
        cut::Extent,
        pieces::{
            Piece, trimmed, with_both_quotes, without_ending, without_lead_in, without_stop,
            without_words,
        },
        survey::{Prominence, Span, Survey, cell_of, leads_somewhere, link_around, width_of},
        vocabulary::{Senses, WORDS, has_address, has_money, is_figure, is_letter},
    },
    when::Mention,
};

const SHORTEST_DESCRIPTION: usize = 40;
const LONGEST_PLACE: usize = 55;
const LONGEST_PRICE: usize = 120;
const LONGEST_LABEL: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::listing) enum Mark {
    Title,
    /// A title that is not in the record, but in a heading above it.
    Heading,
    Place,
    /// A place that the model doubts, so that one which the page states for all is better.
    WeakPlace,
    /// One for each showing.
    Start,
    Price,
    Description,
    /// A link that only says "more".
    Button,
    /// A link to an agenda, minutes or tickets.
    Link,
    Category,
    /// Words such as "Cancelled" or "Sold out".
    Remark,
    /// Words that say that nothing is on that day.
    DayOff,
}

/// The pieces of a record that its pattern has chosen.
pub(in crate::listing) struct Chosen<'c, 'a> {
    pub extent: &'c Extent<'a>,
    pub title: Option<&'a Piece>,
    pub has_own_title: bool,
    pub place: Option<&'a Piece>,
    pub is_place_weak: bool,
    pub times: Vec<&'a Mention>,
    /// The pieces that do not overlap, and together cover its lines.
    pub parts: Vec<&'a Piece>,
}

impl<'a> Chosen<'_, 'a> {
    pub fn marks(&self, survey: &Survey<'a>) -> Vec<(Mark, Span)> {
        let mut marks = Vec::with_capacity(8);
        let last_price = self.title.and_then(|title| price_at_end(survey, &title.span));
        marks.extend(self.title.map(|title| match self.has_own_title {
            true => {
                let span = own_title(survey, title, last_price.as_ref());
                (Mark::Title, with_its_subject(survey, self.extent.anchor, span))
            }
            false => (Mark::Heading, title_in_heading(survey, title)),
        }));
        let kind = if self.is_place_weak { Mark::WeakPlace } else { Mark::Place };
        marks.extend(self.place.map(|place| (kind, whole_place(survey, self.others(), place))));
        marks.extend(self.times.iter().map(|time| (Mark::Start, time.span.clone())));
        let price = self.others().find(|piece| is_price(survey, piece));
        marks.extend(price.map(|it| it.span.clone()).or(last_price).map(|it| (Mark::Price, it)));
        let mut others = self.others().filter(|it| price.is_none_or(|price| price.span != it.span));
        let description = others.find_map(|piece| description(survey, self, piece));
        marks.extend(description.map(|span| (Mark::Description, span)));
        let mut add = |mark, piece: &Piece| marks.push((mark, piece.span.clone()));
        self.parts.iter().find(|it| is_button(survey, it)).inspect(|it| add(Mark::Button, it));
        self.remarks(survey).for_each(|remark| add(Mark::Remark, remark));
        self.day_off(survey).inspect(|notice| add(Mark::DayOff, notice));
        for part in self.others().filter(|part| part.span.len() <= LONGEST_LABEL) {
            let traits = part.traits(survey);
            if traits.words.has(Senses::DOCUMENT | Senses::TICKETS) && is_link(survey, part) {
                add(Mark::Link, part);
            } else if (traits.markup | part.label).has(Senses::CATEGORY) && !traits.is_furniture {
                add(Mark::Category, part);
            }
        }
        marks
    }

    /// Its parts that are neither its title nor its place.
    fn others(&self) -> impl Iterator<Item = &'a Piece> + Clone {
        let is_free = |part: &&Piece| {
            [self.title, self.place].iter().flatten().all(|field| !field.overlaps(part))
        };
        self.parts.iter().copied().filter(is_free)
    }

    fn remarks(&self, survey: &Survey) -> impl Iterator<Item = &'a Piece> {
        self.parts.iter().copied().filter(move |part| {
            part.traits(survey).words.has(Senses::STATUS | Senses::NOTE)
                && !is_of_other_date(survey, self.extent.anchor, part)
        })
    }
}

/// A remark may be about a rain date, or stand in a line or a row that another day or month opens.
fn is_of_other_date(survey: &Survey, anchor: &Anchor, remark: &Piece) -> bool {
    let line = &survey.lines[remark.line].span;
    let before = survey.mentions_in(&(line.start..remark.span.start)).last();
    let is_other = |date: &&Mention| {
        (date.has_day() || date.has_month())
            && !date.days().next().is_some_and(|(month, day)| anchor.falls_on(month, day))
    };
    if before.filter(is_other).is_some_and(|it| survey.lead_in(&it.span).has(Senses::NOT_EVENT)) {
        return true;
    }
    let row = cell_of(survey.node_at(remark.span.start)).and_then(Node::parent).map(Node::span);
    [Some(line.clone()), row].into_iter().flatten().any(|span| {
        let first = survey.mentions_in(&span).first().filter(is_other);
        !span.contains(&anchor.span.start)
            && first.is_some_and(|it| it.span.start == span.start || span == *line && !it.has_day())
    })
}

fn is_link(survey: &Survey, piece: &Piece) -> bool {
    link_around(survey.node_at(piece.span.start)).is_some_and(|link| leads_somewhere(&link))
}

fn is_button(survey: &Survey, part: &Piece) -> bool {
    let traits = part.traits(survey);
    traits.is_furniture && !traits.words.has(Senses::BADGE) && is_link(survey, part)
}

/// "Agenda for the Finance Committee" is a link to the meeting of the "Finance Committee".
fn own_title(survey: &Survey, title: &Piece, price: Option<&Span>) -> Span {
    let span = price.map_or(title.span.clone(), |it| trimmed(survey, title.span.start..it.start));
    let (words, span) = (title.traits(survey).words, with_both_quotes(survey, span));
    let has_ending = words.has(Senses::PREDICATE | Senses::DOCUMENT);
    let span = if has_ending { without_ending(survey, span) } else { span };
    let names_document = words.has(Senses::DOCUMENT)
        && words.has(Senses::EVENT)
        && survey.prominence(title.line) <= Prominence::Bold;
    if names_document { without_words(survey, span, Senses::DOCUMENT) } else { span }
}

/// A title with the day that it is about: "Remembering January 6", or "3月11日を忘れない". That day
/// is in the title's own text, with no mark between them, and is not the day of the event.
fn with_its_subject(survey: &Survey, anchor: &Anchor, title: Span) -> Span {
    let line = survey.whole_lines(&title);
    let text = survey.node_at(title.start).span();
    let is_subject = |day: &&Mention| {
        let between = survey.slice(&(title.end.min(day.span.end)..title.start.max(day.span.start)));
        // Japanese joins the two with a particle.
        let is_object = survey.text[day.span.end..].starts_with('を');
        let is_own_day = day.days().any(|(month, day)| anchor.falls_on(month, day));
        let is_joined = match day.span.start < title.start {
            true => {
                !between.contains(' ')
                    && survey.text[day.span.end..].starts_with(|c| matches!(c, 'ぁ'..='ん'))
            }
            false => {
                day.span.end == line.end.min(text.end)
                    && between.chars().all(|c| c == ' ' || is_letter(c))
            }
        };
        day.has_day()
            && !day.has_time()
            && survey.slice(&day.span).contains(is_letter)
            && !anchor.span.contains(&day.span.start)
            && (is_object || !is_own_day)
            && is_joined
            && WORDS.covers(between, Senses::SMALL)
    };
    let before = survey.mentions_in(&(line.start.max(text.start)..title.start)).last();
    let after = survey.mentions_in(&(title.end..line.end)).first();
    let start =
        before.filter(is_subject).map_or(title.start, |day| day.span.start.min(title.start));
    start..after.filter(is_subject).map_or(title.end, |day| day.span.end.max(title.end))
}

/// The amount that closes "Pete Marsh £10", but not "Gigs for £5" or "Win £100".
fn price_at_end(survey: &Survey, title: &Span) -> Option<Span> {
    let (name, amount) = survey.slice(title).rsplit_once(' ')?;
    let word = name.rsplit_once(' ').map_or(name, |(_, last)| last);
    let is_verb = word == name && name.is_ascii();
    (has_money(amount) && amount.matches(is_letter).count() <= 1)
        .then(|| title.end - amount.len()..title.end)
        .filter(|_| !is_verb && !word.starts_with(char::is_lowercase))
}

/// "2027 Library Board Meeting Schedule" heads each "Library Board Meeting".
fn title_in_heading(survey: &Survey, heading: &Piece) -> Span {
    let Span { start, end } = heading.span;
    let period = survey.mentions_in(&heading.span).first();
    let period = period.filter(|it| it.span.start == start && it.span.end < end);
    let rest = trimmed(survey, period.map_or(start, |period| period.span.end)..end);
    with_both_quotes(survey, without_words(survey, rest, Senses::LISTING | Senses::DOCUMENT))
}

/// A place with its name, where only its room or its street has been chosen.
fn whole_place<'a>(
    survey: &Survey,
    others: impl Iterator<Item = &'a Piece> + Clone,
    place: &'a Piece,
) -> Span {
    // Calendar plugins mark up both a venue's name and its address as the place, side by side.
    let is_marked = |piece: &Piece| piece.traits(survey).markup.has(Senses::PLACE_LABEL);
    let is_its_name = |name: &&Piece| {
        name.line == place.line
            && name.span.end + 1 == place.span.start
            && is_marked(name)
            && is_marked(place)
            && !name.traits(survey).is_furniture
    };
    let place = others.clone().find(is_its_name).unwrap_or(place);
    let goes_on = |name: &Piece, rest: &Piece| {
        let shared =
            survey.node_at(name.span.start).common_ancestor(survey.node_at(rest.span.start));
        rest.line == name.line + 1
            && rest.span.start <= name.span.end + 2
            && shared.is_some_and(|shared| shared.name() != "tr")
            && width_of(survey.slice(&(name.span.start..rest.span.end))) <= LONGEST_PLACE
    };
    let may_be_its_name = |name: &&Piece| {
        let is_labelled = name.label.has(Senses::PLACE_LABEL);
        let is_street =
            || place.text(survey).starts_with(is_figure) && has_address(place.text(survey));
        let is_plain = || !name.label.has(Senses::LABEL) && !name.traits(survey).is_furniture;
        goes_on(name, place) && (is_labelled || is_street() && is_plain())
    };
    let before = others.clone().find(may_be_its_name);
    let mut span = before.unwrap_or(place).span.start..place.span.end;
    let text = survey.slice(&span);
    let at = WORDS.at(text, 0, Senses::AT).filter(|at| at.end < text.len());
    span.start += at.filter(|_| text.starts_with(char::is_lowercase)).map_or(0, |at| at.end);
    let span = without_lead_in(survey, without_ending(survey, trimmed(survey, span)));
    let leads_to_deadline = survey.senses(place.line).has(Senses::NOT_EVENT);
    let span =
        if leads_to_deadline { without_words(survey, span, Senses::NOT_EVENT) } else { span };
    with_both_quotes(survey, without_stop(survey, span))
}

fn is_price(survey: &Survey, piece: &Piece) -> bool {
    let (text, traits) = (piece.text(survey), piece.traits(survey));
    let is_called_so = (piece.label | traits.markup).has(Senses::PRICE_LABEL);
    let is_amount = || text.contains(is_figure) || traits.words.has(Senses::BADGE);
    text.len() < LONGEST_PRICE
        && (is_called_so && is_amount() || has_money(text))
        && !text.contains("://")
}

/// The description that a piece begins. Prose goes on to the end of its line, dates and all.
fn description(survey: &Survey, chosen: &Chosen, piece: &Piece) -> Option<Span> {
    let (line, traits) = (&survey.lines[piece.line].span, piece.traits(survey));
    let is_called_so = (piece.label | traits.markup).has(Senses::DESCRIPTION_LABEL);
    let is_other = traits.is_furniture
        || chosen.title.is_some_and(|title| title.text(survey) == piece.text(survey))
        || traits.markup.has(Senses::HIDDEN)
        || piece.label.has(Senses::LABEL) && !is_called_so;
    let has_line = piece.line != chosen.extent.anchor.line
        && line.end <= chosen.extent.span.end
        && [chosen.title, chosen.place].iter().flatten().all(|field| field.line != piece.line);
    let is_prose = is_called_so || survey.slice(line).ends_with(['.', '!', '?', '。', '！', '…']);
    let span = match (has_line && is_prose, piece.label.has(Senses::LABEL)) {
        (true, true) => piece.span.start..line.end,
        (true, false) => line.clone(),
        (false, _) => piece.span.clone(),
    };
    (!is_other && (is_called_so || width_of(survey.slice(&span)) >= SHORTEST_DESCRIPTION))
        .then_some(span)
}
