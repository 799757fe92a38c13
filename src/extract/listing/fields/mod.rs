//! Which part of a record is which field.

mod cases;
mod choice;
mod cutting;
mod date;
mod inline;
mod label;
mod piece;
mod place;
mod prose;
mod speaker;
mod time;

pub(super) use self::{
    choice::{Candidate, Choice, candidates, choose},
    cutting::{trimmed, without_words},
    piece::{Piece, is_ordinal, pieces},
    place::{has_address, place_in_sentence},
    time::{speaks_in_general, stated_time},
};
use super::{
    discover::Draft,
    lesson::Lesson,
    list::Member,
    survey::{Prominence, Span, Survey, extent_of},
    vocabulary::Senses,
};
use crate::{
    extract::term::{Field, Term},
    hedge::Node,
};

pub(super) const SHORTEST_DESCRIPTION: usize = 40;

/// All the terms of one record, given its title and place.
pub(super) fn terms(survey: &Survey, member: &Member, lessons: &[Lesson]) -> Vec<Term> {
    let Member { draft, pieces, choice, .. } = member;
    let title = member.title();
    let others = || {
        let is_free =
            |(index, _): &(usize, &Piece)| ![choice.title, choice.place].contains(&Some(*index));
        pieces.iter().enumerate().filter(is_free).map(|(_, piece)| piece)
    };
    let price = others().find(|piece| piece.is_price());
    let is_price = |piece: &Piece| price.is_some_and(|price| price.span == piece.span);
    let description = others()
        .filter(|piece| !is_price(piece))
        .find_map(|piece| description(survey, member, piece));
    let mut terms = date::terms(survey, draft, lessons);
    terms.extend(title.map(|title| survey.term(Field::Title, title_span(survey, title))));
    terms.extend(choice.place.map(|index| {
        survey.term(Field::Place, place::whole_place(survey, pieces, index, choice.title))
    }));
    terms.extend(price.map(|price| survey.term(Field::Price, price.span.clone())));
    terms.extend(description.map(|span| survey.term(Field::Description, span)));
    terms.extend(status(survey, draft, title, others()));
    terms.extend(
        link(survey, draft, title, pieces).and_then(|link| attribute(Field::Url, link, "href")),
    );
    terms.extend(image(survey, draft));
    terms
}

/// The description that a piece begins. Prose goes on to the end of its line, dates and all.
fn description(survey: &Survey, member: &Member, piece: &Piece) -> Option<Span> {
    let line = &survey.lines[piece.line].span;
    let is_called_so = (piece.label | piece.markup).has(Senses::DESCRIPTION_LABEL);
    let is_other = piece.is_furniture
        || member.title().is_some_and(|title| title.text == piece.text)
        || piece.markup.has(Senses::HIDDEN)
        || piece.label.has(Senses::LABEL) && !is_called_so;
    let mut fields = [member.choice.title, member.choice.place].into_iter().flatten();
    let has_line = piece.line != member.draft.anchor.line
        && line.end <= member.draft.span.end
        && fields.all(|field| member.pieces[field].line != piece.line);
    let is_prose = is_called_so || survey.slice(line).ends_with(['.', '!', '?', '。', '！', '…']);
    let span = match (has_line && is_prose, piece.label.has(Senses::LABEL)) {
        (true, true) => piece.span.start..line.end,
        (true, false) => line.clone(),
        (false, _) => piece.span.clone(),
    };
    (!is_other && (is_called_so || extent_of(survey.slice(&span)) >= SHORTEST_DESCRIPTION))
        .then_some(span)
}

/// "Agenda for the Finance Committee" is a link to the meeting of the "Finance Committee".
pub(super) fn title_span(survey: &Survey, title: &Piece) -> Span {
    let names_paper = title.words.has(Senses::DOCUMENT)
        && title.words.has(Senses::EVENT)
        && title.prominence <= Prominence::Bold;
    if names_paper {
        without_words(survey, title.span.clone(), Senses::DOCUMENT)
    } else {
        title.span.clone()
    }
}

/// A short notice anywhere in the record, or a date or title that is struck out.
fn status<'a>(
    survey: &Survey,
    draft: &Draft,
    title: Option<&Piece>,
    mut others: impl Iterator<Item = &'a Piece<'a>>,
) -> Option<Term> {
    let is_struck = |node: Node| {
        node.lineage().take(5).any(|node| matches!(node.name(), "s" | "del" | "strike"))
    };
    let notice = others
        .find(|piece| piece.words.has(Senses::STATUS) && super::status::is_notice(piece.text));
    if let Some(notice) = notice {
        return Some(survey.term(Field::Status, notice.span.clone()));
    }
    (is_struck(draft.anchor.node)
        && title.is_none_or(|title| is_struck(title.node) || title.line != draft.anchor.line))
    .then(|| Term {
        text: "cancelled".into(),
        ..survey.term(Field::Status, draft.anchor.span.clone())
    })
}

/// The link on the title, else on the date, else one that only says "more".
fn link<'a>(
    survey: &Survey<'a>,
    draft: &Draft<'a>,
    title: Option<&Piece<'a>>,
    pieces: &[Piece<'a>],
) -> Option<Node<'a>> {
    let leads_somewhere = |node: &Node| {
        node.attribute("href").is_some_and(|href| {
            !href.is_empty()
                && !["#", "javascript:", "mailto:", "tel:"]
                    .iter()
                    .any(|start| href.starts_with(start))
        })
    };
    let around = |node: Node<'a>| node.lineage().find(leads_somewhere);
    let plain = pieces.iter().filter(|piece| piece.is_furniture && !piece.words.has(Senses::BADGE));
    (title.and_then(|title| around(title.node)))
        .or_else(|| around(draft.anchor.node))
        .or_else(|| plain.clone().find_map(|piece| around(piece.node)))
        .or_else(|| {
            elements(survey, draft).find(|node| node.text().is_empty() && leads_somewhere(node))
        })
}

fn image(survey: &Survey, draft: &Draft) -> Option<Term> {
    const SMALLEST_PICTURE: u32 = 64;
    let is_picture = |url: &str| {
        !url.is_empty() && !["data:", ".svg", ".gif", "icon"].iter().any(|part| url.contains(part))
    };
    let is_large = |node: &Node| {
        node.attribute("width")
            .and_then(|width| width.parse().ok())
            .is_none_or(|width: u32| width >= SMALLEST_PICTURE)
    };
    elements(survey, draft).filter(|node| node.name() == "img").filter(is_large).find_map(|node| {
        let sources = ["data-src", "src"].map(|name| attribute(Field::Image, node, name));
        sources.into_iter().flatten().find(|term| is_picture(&term.text))
    })
}

fn elements<'a>(survey: &Survey<'a>, draft: &Draft<'a>) -> impl Iterator<Item = Node<'a>> {
    let (texts, hedge) = (survey.nodes_of(&draft.span), survey.hedge);
    let item = draft.item.subtree();
    (item.start.min(texts.start)..item.end.max(texts.end)).map(move |id| hedge.node(id))
}

fn attribute(field: Field, node: Node<'_>, name: &str) -> Option<Term> {
    Some(Term { field, text: node.attribute(name)?.to_owned(), node: node.id(), span: node.span() })
}
