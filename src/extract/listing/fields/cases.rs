//! The evidence that a piece is a title or a place, as far as its own record shows it.

use super::{
    Piece,
    place::{ends_in_place, has_address},
    speaker::{is_name, is_speaker},
};
use crate::extract::listing::{
    evidence::{Case, OfPlace, OfTitle},
    survey::{Prominence, cell_of, extent_of},
    vocabulary::{Senses, WORDS, is_figure, is_letter},
};

pub(in crate::extract::listing) const LONGEST_CODE: usize = 2;
pub(in crate::extract::listing) const LONGEST_TITLE: usize = 140;
const LONGEST_PLACE_NAME: usize = 60;

fn is_sentence(piece: &Piece) -> bool {
    let text = piece.text;
    extent_of(text) > LONGEST_TITLE
        || text.ends_with(['。', '…'])
        || (text.ends_with('.')
            || piece.words.has(Senses::SENTENCE) && piece.prominence == Prominence::Plain)
            && text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() >= 4
}

pub(super) fn title_case(piece: &Piece) -> Case<OfTitle> {
    let holders = || piece.node.lineage().take(5);
    let is_link = holders().any(|node| {
        node.attribute("href").is_some() && node.text().len() <= 2 * piece.text.len() + 30
    });
    let is_bold = piece.prominence == Prominence::Bold
        || holders().any(|node| matches!(node.name(), "b" | "strong"));
    let others =
        Senses::PLACE_LABEL | Senses::PRICE_LABEL | Senses::DESCRIPTION_LABEL | Senses::OTHER_LABEL;
    let letters = piece.text.chars().filter(|&c| is_letter(c)).count();
    let digits = piece.text.chars().filter(|&c| is_figure(c)).count();
    let is_paper = (piece.words | piece.label).has(Senses::DOCUMENT)
        || piece.words.has(Senses::REPORT) && !piece.words.has(Senses::EVENT);
    let mut case = Case::new();
    case.note(OfTitle::Says, true);
    case.note(
        OfTitle::Labelled,
        piece.label.has(Senses::TITLE_LABEL)
            && !piece.label.has(others | Senses::DATE_LABEL | Senses::DOCUMENT),
    );
    case.note(OfTitle::Heading, piece.prominence > Prominence::Bold);
    case.note(
        OfTitle::Markup,
        piece.markup.has(Senses::TITLE_LABEL) && !piece.markup.has(Senses::SUBTITLE | others),
    );
    case.note(OfTitle::Link, is_link && !is_paper);
    case.note(OfTitle::Bold, is_bold);
    case.note(OfTitle::Opponent, names_opponent(piece));
    case.note(
        OfTitle::Uncapitalised,
        piece.text.starts_with(char::is_lowercase)
            && piece.words.has(Senses::EVENT)
            && !piece.text.contains(char::is_uppercase)
            && piece.text.is_ascii(),
    );
    case.note(OfTitle::Remark, piece.is_remark);
    case.note(
        OfTitle::Quoted,
        piece.text.starts_with(['"', '“', '„', '«', '「', '『'])
            && piece.text.ends_with(['"', '”', '“', '»', '」', '』']),
    );
    case.note(OfTitle::EventWords, piece.words.has(Senses::EVENT));
    case.note(OfTitle::Subtitle, piece.markup.has(Senses::SUBTITLE));
    case.note(OfTitle::Hidden, piece.markup.has(Senses::HIDDEN));
    case.note(OfTitle::Sentence, is_sentence(piece));
    case.note(OfTitle::Name, piece.words == Senses::NONE && is_name(piece.text));
    case.note(OfTitle::Unknown, is_unknown(piece));
    case.note(OfTitle::Code, digits * 2 >= letters || extent_of(piece.text) <= LONGEST_CODE);
    case.note(OfTitle::Document, is_paper);
    case.note(OfTitle::OtherMarkup, piece.markup.has(others));
    case.note(OfTitle::Holiday, piece.is_holiday());
    case.note(OfTitle::OtherLabel, piece.label.has(others));
    case.note(OfTitle::Contact, piece.is_price() || is_web_address(piece.text));
    case
}

/// A capital V alone is a numeral.
fn names_opponent(piece: &Piece) -> bool {
    let is_versus =
        |word: &str| word != "V" && WORDS.wholly(word, Senses::VERSUS).has(Senses::VERSUS);
    piece.words.has(Senses::VERSUS) && piece.text.split(' ').any(is_versus)
}

fn is_unknown(piece: &Piece) -> bool {
    piece.words.has(Senses::UNKNOWN)
        && WORDS.wholly(piece.text, Senses::UNKNOWN | Senses::LABEL).has(Senses::UNKNOWN)
}

fn is_web_address(text: &str) -> bool {
    let is_email = |word: &str| {
        word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'))
    };
    text.contains("://")
        || text.starts_with("www.")
        || text.contains('@') && text.split(' ').any(is_email)
}

/// Whether two pieces are lines of one element that is labelled as the place.
pub(super) fn shares_place_label(first: &Piece, next: &Piece) -> bool {
    [first, next].iter().all(|piece| piece.label.has(Senses::PLACE_LABEL) && !piece.is_furniture)
        && first.node.parent() == next.node.parent()
}

/// Whether a piece could be the name of the place whose address comes next.
pub(super) fn is_before_address(piece: &Piece, next: &Piece) -> bool {
    let is_title = piece.prominence > Prominence::Plain
        || piece.words.has(Senses::EVENT)
        || (piece.markup | piece.label).has(Senses::TITLE_LABEL);
    let is_address = || next.text.starts_with(char::is_numeric) && has_address(next.text);
    next.line <= piece.line + 1
        && !is_title
        && piece.text.len() < LONGEST_PLACE_NAME
        && is_address()
}

pub(super) fn place_case(piece: &Piece) -> Case<OfPlace> {
    let is_labelled = piece.label.has(Senses::PLACE_LABEL);
    // A title's cell may give its place on a later line.
    let opens_cell = || {
        cell_of(piece.node)
            .and_then(|cell| {
                cell.text().find('\n').map(|end| piece.span.start < cell.span().start + end)
            })
            .unwrap_or(true)
    };
    let mut case = Case::new();
    case.note(OfPlace::Any, true);
    case.note(OfPlace::Speaker, is_speaker(piece) && is_name(piece.text) && !is_labelled);
    case.note(OfPlace::Unknown, is_unknown(piece));
    case.note(OfPlace::Labelled, is_labelled);
    case.note(OfPlace::Markup, piece.markup.has(Senses::PLACE_LABEL));
    case.note(OfPlace::AfterAt, piece.follows_at);
    case.note(OfPlace::PlaceWords, piece.words.has(Senses::PLACE));
    case.note(OfPlace::Address, piece.words.has(Senses::STREET) && has_address(piece.text));
    case.note(
        OfPlace::Uncapitalised,
        piece.text.starts_with(char::is_lowercase)
            && !piece.text.contains(' ')
            && !piece.follows_at,
    );
    case.note(OfPlace::EventWords, piece.words.has(Senses::EVENT) && !ends_in_place(piece.text));
    case.note(OfPlace::Hidden, piece.markup.has(Senses::HIDDEN));
    case.note(OfPlace::Document, piece.words.has(Senses::DOCUMENT));
    case.note(OfPlace::Sentence, is_sentence(piece));
    case.note(
        OfPlace::OtherLabel,
        !is_labelled
            && (piece.label.has(Senses::OTHER_LABEL | Senses::PRICE_LABEL)
                || piece.label.has(Senses::TITLE_LABEL) && opens_cell()),
    );
    case
}
