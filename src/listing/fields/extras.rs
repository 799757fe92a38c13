//! A record's lesser fields, which their form or their markup gives away: the price, description,
//! status, note, links, picture and categories.

use super::Entry;
use crate::{
    assemble::term::{Field, Term},
    event::{Record, Status},
    hedge::Node,
    listing::{
        pieces::Piece,
        status::{Markers, is_notice},
        survey::{Span, Survey, extent_of, is_struck, link_around},
        vocabulary::{Senses, WORDS, is_figure},
    },
    page::picture_of,
};

const SHORTEST_DESCRIPTION: usize = 40;
const LONGEST_PRICE: usize = 120;
const LONGEST_LABEL: usize = 60;
const MOST_LINKS: usize = 8;

pub(super) fn terms<'a>(survey: &Survey<'a>, entry: &Entry<'a>) -> Vec<Term> {
    let price = entry.others().find(|piece| is_price(survey, piece));
    let mut others =
        entry.others().filter(|piece| price.is_none_or(|price| price.span != piece.span));
    let description = others.find_map(|piece| description(survey, entry, piece));
    let attribute = |field, node: Node, text: &str| Term {
        field,
        text: text.to_owned(),
        node: node.id(),
        span: node.span(),
    };
    let pictures = entry.draft.elements(survey).filter(|node| node.name() == "img");
    let terms = [
        price.map(|price| survey.term(Field::Price, price.span.clone())),
        description.map(|span| survey.term(Field::Description, span)),
        link(survey, entry)
            .and_then(|link| Some(attribute(Field::Url, link, link.attribute("href")?))),
        pictures.filter(|node| is_large(*node)).find_map(|node| {
            let source = picture_of(node)
                .filter(|url| ![".svg", ".gif", "icon"].iter().any(|part| url.contains(part)));
            Some(attribute(Field::Image, node, source?))
        }),
    ];
    terms.into_iter().flatten().collect()
}

impl<'a> Entry<'a> {
    /// Adds what no term carries.
    pub fn complete(&self, survey: &Survey<'a>, record: &mut Record) {
        // "No meeting in August" may follow July's meeting.
        let names_a_month = |part: &Piece| {
            let mentions = survey.mentions_in(&survey.lines[part.line].span);
            mentions.first().is_some_and(|it| it.has_month() && !it.has_day())
        };
        let remarks = self.parts.iter().filter(|part| {
            part.traits(survey).words.has(Senses::STATUS | Senses::NOTE)
                && (part.line == self.draft.anchor.line || !names_a_month(part))
        });
        for part in remarks {
            let (text, words) = (part.text(survey), part.traits(survey).words);
            let markers = Markers::of(text);
            let status = if is_notice(text) { Markers::status_of(words) } else { markers.status };
            if record.status == Status::Scheduled && !words.has(Senses::CONDITION) {
                record.status = status;
            }
            let is_note =
                words.has(Senses::NOTE) && WORDS.covers(text, Senses::NOTE | Senses::FURNITURE);
            record.note =
                record.note.take().or(if is_note { Some(text.to_owned()) } else { markers.note });
        }
        let anchor = self.draft.anchor;
        let is_given_up = |title: &Piece| {
            is_struck(survey.node_at(title.span.start)) || title.line != anchor.line
        };
        if record.status == Status::Scheduled
            && is_struck(anchor.node)
            && self.title.is_none_or(is_given_up)
        {
            record.status = Status::Cancelled;
        }
        for part in self.others().filter(|part| part.span.len() <= LONGEST_LABEL) {
            let (text, traits) = (part.text(survey), part.traits(survey));
            let link = link_around(survey.node_at(part.span.start)).filter(leads_somewhere);
            let address = link
                .and_then(|link| link.attribute("href"))
                .filter(|url| Some(*url) != record.url.as_deref());
            if let Some(url) =
                address.filter(|_| traits.words.has(Senses::DOCUMENT | Senses::TICKETS))
            {
                if record.links.len() < MOST_LINKS
                    && record.links.iter().all(|link| link.url != url)
                {
                    record
                        .links
                        .push(crate::event::Link { label: text.to_owned(), url: url.to_owned() });
                }
            } else if (traits.markup | part.label).has(Senses::CATEGORY) && !traits.is_furniture {
                let tags = text.split([',', '、']).map(|tag| tag.trim().to_owned());
                record.tags.extend(tags.filter(|tag| !tag.is_empty()));
            }
        }
    }
}

fn is_price(survey: &Survey, piece: &Piece) -> bool {
    let (text, traits) = (piece.text(survey), piece.traits(survey));
    let is_called_so = (piece.label | traits.markup).has(Senses::PRICE_LABEL);
    let is_amount = || text.contains(is_figure) || traits.words.has(Senses::BADGE);
    text.len() < LONGEST_PRICE
        && (is_called_so && is_amount() || has_money(text))
        && !text.contains("://")
}

/// A currency next to a figure, as it is not in "Ke$ha".
pub(in crate::listing) fn has_money(text: &str) -> bool {
    let is_sign = |c: char| {
        matches!(c, '$' | '£' | '¥' | '￥' | '円' | '元' | '원' | '\u{20a0}'..='\u{20bf}')
    };
    let is_by_figure = |span: Span| {
        text[..span.start].trim_end_matches([' ', ',', '.', '-', '–']).ends_with(is_figure)
            || !text[span.clone()].starts_with(['円', '元'])
                && text[span.end..].trim_start_matches([' ', '.']).starts_with(is_figure)
    };
    text.contains(is_figure)
        && (text.match_indices(is_sign).any(|(at, sign)| is_by_figure(at..at + sign.len()))
            || WORDS
                .find(text)
                .any(|word| word.senses.has(Senses::CURRENCY) && is_by_figure(word.span)))
}

/// The description that a piece begins. Prose goes on to the end of its line, dates and all.
fn description(survey: &Survey, entry: &Entry, piece: &Piece) -> Option<Span> {
    let (line, traits) = (&survey.lines[piece.line].span, piece.traits(survey));
    let is_called_so = (piece.label | traits.markup).has(Senses::DESCRIPTION_LABEL);
    let is_other = traits.is_furniture
        || entry.title.is_some_and(|title| title.text(survey) == piece.text(survey))
        || traits.markup.has(Senses::HIDDEN)
        || piece.label.has(Senses::LABEL) && !is_called_so;
    let has_line = piece.line != entry.draft.anchor.line
        && line.end <= entry.draft.span.end
        && [entry.title, entry.place].iter().flatten().all(|field| field.line != piece.line);
    let is_prose = is_called_so || survey.slice(line).ends_with(['.', '!', '?', '。', '！', '…']);
    let span = match (has_line && is_prose, piece.label.has(Senses::LABEL)) {
        (true, true) => piece.span.start..line.end,
        (true, false) => line.clone(),
        (false, _) => piece.span.clone(),
    };
    (!is_other && (is_called_so || extent_of(survey.slice(&span)) >= SHORTEST_DESCRIPTION))
        .then_some(span)
}

fn leads_somewhere(node: &Node) -> bool {
    let stays = |href: &str| {
        ["#", "javascript:", "mailto:", "tel:"].iter().any(|start| href.starts_with(start))
    };
    node.attribute("href").is_some_and(|href| !href.is_empty() && !stays(href))
}

/// The link on the title, else on the date, else one that only says "more".
fn link<'a>(survey: &Survey<'a>, entry: &Entry<'a>) -> Option<Node<'a>> {
    let around = |piece: &Piece| survey.node_at(piece.span.start).lineage().find(leads_somewhere);
    let is_plain = |part: &&Piece| {
        part.traits(survey).is_furniture && !part.traits(survey).words.has(Senses::BADGE)
    };
    (entry.own_title().and_then(around))
        .or_else(|| entry.draft.anchor.node.lineage().find(leads_somewhere))
        .or_else(|| entry.parts.iter().copied().filter(is_plain).find_map(around))
        .or_else(|| {
            entry
                .draft
                .elements(survey)
                .find(|node| node.text().is_empty() && leads_somewhere(node))
        })
}

fn is_large(picture: Node) -> bool {
    const SMALLEST_WIDTH: u32 = 64;
    picture
        .attribute("width")
        .and_then(|width| width.parse().ok())
        .is_none_or(|width: u32| width >= SMALLEST_WIDTH)
}
