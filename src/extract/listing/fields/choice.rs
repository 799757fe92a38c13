//! Chooses each record's title and place. A piece is judged by its own evidence and by that of
//! the pieces in the same slot of the list's other records.

use rustc_hash::FxHashMap;

use super::{Piece, place::has_address};
use crate::extract::listing::{
    evidence::{Case, OfPlace, OfTitle},
    lesson::Lesson,
    list::Member,
    look::Looks,
    survey::{Prominence, extent_of},
    vocabulary::{Senses, WORDS},
};

const LONGEST_TITLE: usize = 140;
/// Only a score above this, which takes a label or markup, outranks an earlier place.
const SURE_PLACE: f32 = 3.5;

/// Indices among a record's pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::extract::listing) struct Choice {
    pub title: Option<usize>,
    pub place: Option<usize>,
}

#[derive(Default)]
struct Slot<'a> {
    count: usize,
    first_text: &'a str,
    varies: bool,
    teaches_title: bool,
    teaches_place: bool,
    resemblance: f32,
    title_total: f32,
    place_total: f32,
    places: usize,
    known_titles: usize,
    known_places: usize,
}

pub(in crate::extract::listing) fn choose(
    records: &mut [Member],
    lessons: &[Lesson],
    looks: &Looks,
) {
    let mut slots: FxHashMap<u64, Slot> = FxHashMap::default();
    for Member { draft, pieces, .. } in &*records {
        let lessons = lessons.iter().filter(|lesson| lesson.is_of(draft));
        let taught = |likeness: fn(&Lesson, &str) -> f32| {
            let best = |lesson| {
                let alike = pieces.iter().map(|piece| (likeness(lesson, piece.text), piece.slot));
                alike.filter(|(likeness, _)| *likeness > 0.0).min_by(|a, b| b.0.total_cmp(&a.0))
            };
            lessons.clone().find_map(best).map(|(_, slot)| slot)
        };
        let (title, place) = (taught(Lesson::title_likeness), taught(Lesson::place_likeness));
        for piece in pieces.iter().filter(|piece| !piece.is_furniture) {
            let slot = slots
                .entry(piece.slot)
                .or_insert(Slot { first_text: piece.text, ..Slot::default() });
            slot.count += 1;
            slot.known_titles += usize::from(looks.title.knows(piece.text));
            slot.known_places += usize::from(looks.place.knows(piece.text));
            slot.places += usize::from(place_case(piece).score() > 0.0);
            slot.varies |= slot.first_text != piece.text;
            slot.teaches_title |= title == Some(piece.slot);
            slot.teaches_place |= place == Some(piece.slot) && place != title;
            slot.resemblance += looks.title.resemblance(piece.text);
        }
    }
    let resemblance = |slot: &Slot| slot.resemblance / records.len() as f32;
    let most = |count: fn(&Slot) -> usize| slots.values().map(count).fold(1, usize::max);
    let (known_titles, known_places) =
        (most(|slot| slot.known_titles), most(|slot| slot.known_places));
    let most_alike = slots.values().map(resemblance).fold(Looks::ALIKE, f32::max);
    let scores: Vec<Vec<(usize, f32, f32)>> = records
        .iter()
        .map(|Member { draft, pieces, .. }| {
            let candidates = pieces.iter().enumerate().filter(|(_, piece)| !piece.is_furniture);
            let greatest = candidates
                .clone()
                .filter(|(_, piece)| piece.line != draft.anchor.line)
                .map(|(_, piece)| piece.prominence)
                .max();
            let scored = candidates.enumerate().filter_map(|(rank, (index, piece))| {
                let slot = slots.get_mut(&piece.slot)?;
                let mut place = place_case(piece);
                place.note(OfPlace::Taught, slot.teaches_place);
                place.note(OfPlace::Known, slot.known_places == known_places);
                let next = pieces.get(index + 1).filter(|next| next.line <= piece.line + 1);
                place.note(
                    OfPlace::BeforeAddress,
                    next.is_some_and(|next| {
                        next.text.starts_with(char::is_numeric) && has_address(next.text)
                    }) && piece.prominence == Prominence::Plain
                        && !piece.words.has(Senses::EVENT)
                        && !piece.markup.has(Senses::TITLE_LABEL)
                        && !piece.label.has(Senses::TITLE_LABEL)
                        && piece.text.len() < 60,
                );
                let mut title = title_case(piece, place.score() > 0.0);
                place.note(
                    OfPlace::AmongPlaces,
                    slot.places >= 2 && slot.places * 5 >= slot.count * 2 && place.score() <= 0.0,
                );
                title.note(OfTitle::BesideDate, piece.line == draft.anchor.line);
                title.note(OfTitle::Taught, slot.teaches_title);
                title.note(OfTitle::Known, slot.known_titles == known_titles);
                title.note(
                    OfTitle::Foremost,
                    piece.prominence > Prominence::Bold && Some(piece.prominence) == greatest,
                );
                title.note(OfTitle::LooksKnown, resemblance(slot) >= most_alike);
                title.note(OfTitle::WasPlace, place.has(OfPlace::Known) && slot.known_titles == 0);
                title.note(OfTitle::First, rank == 0);
                title.note(OfTitle::Constant, !slot.varies && slot.count >= 3);
                title.note(OfTitle::Rare, slot.count * 3 < records.len());
                slot.title_total += title.score();
                slot.place_total += place.score();
                Some((index, title.score(), place.score()))
            });
            scored.collect()
        })
        .collect();
    for (Member { pieces, choice, .. }, scores) in records.iter_mut().zip(scores) {
        let blended = scores.iter().filter_map(|&(index, title, place)| {
            let slot = slots.get(&pieces[index].slot)?;
            let blend = |own: f32, total: f32| 0.4 * own + 0.6 * total / slot.count as f32;
            Some((index, blend(title, slot.title_total), blend(place, slot.place_total)))
        });
        let titles = blended.clone().filter(|(_, title, place)| title > place);
        let title = best(titles.map(|(index, title, _)| (index, title)));
        let others = blended.filter(|(index, ..)| Some(*index) != title);
        // Of a building, its room and its street, the first is the place's name.
        let places = others.filter(|(.., place)| *place > 0.0);
        let place = best(places.map(|(index, _, place)| (index, place.max(SURE_PLACE))));
        *choice = Choice { title, place };
    }
}

fn best(scores: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    let believed = scores.filter(|(_, score)| *score > 0.0);
    believed.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index)
}

fn is_sentence(piece: &Piece) -> bool {
    let text = piece.text;
    extent_of(text) > LONGEST_TITLE
        || text.ends_with(['。', '…'])
        || (text.ends_with('.')
            || piece.words.has(Senses::SENTENCE) && piece.prominence == Prominence::Plain)
            && text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() >= 4
}

fn title_case(piece: &Piece, is_place: bool) -> Case<OfTitle> {
    let holders = || piece.node.lineage().take(5);
    let is_link = holders().any(|node| {
        node.attribute("href").is_some() && node.text().len() <= 2 * piece.text.len() + 30
    });
    let is_bold = piece.prominence == Prominence::Bold
        || holders().any(|node| matches!(node.name(), "b" | "strong"));
    let others =
        Senses::PLACE_LABEL | Senses::PRICE_LABEL | Senses::DESCRIPTION_LABEL | Senses::OTHER_LABEL;
    let letters = piece.text.chars().filter(|c| c.is_alphabetic()).count();
    let digits = piece.text.chars().filter(|c| c.is_numeric()).count();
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
    case.note(OfTitle::EventWords, piece.words.has(Senses::EVENT));
    case.note(OfTitle::Subtitle, piece.markup.has(Senses::SUBTITLE));
    case.note(OfTitle::Hidden, piece.markup.has(Senses::HIDDEN));
    case.note(OfTitle::Sentence, is_sentence(piece));
    case.note(OfTitle::Name, piece.words == Senses::NONE && is_name(piece.text));
    case.note(OfTitle::Unknown, is_unknown(piece));
    case.note(OfTitle::Code, digits * 2 >= letters || extent_of(piece.text) <= 2);
    case.note(OfTitle::Document, is_paper);
    case.note(OfTitle::OtherMarkup, piece.markup.has(others));
    case.note(OfTitle::Place, is_place);
    case.note(OfTitle::OtherLabel, piece.label.has(others));
    case.note(
        OfTitle::Contact,
        piece.is_price()
            || piece.text.contains("://")
            || piece.text.starts_with("www.")
            || is_email(piece.text),
    );
    case
}

fn is_unknown(piece: &Piece) -> bool {
    piece.words.has(Senses::UNKNOWN)
        && WORDS.wholly(piece.text, Senses::UNKNOWN | Senses::LABEL).has(Senses::UNKNOWN)
}

/// Two or three capitalised words, perhaps with an affiliation in brackets.
fn is_name(text: &str) -> bool {
    let words = text.split(" (").next().unwrap_or(text).split(' ');
    let is_capitalised = |word: &str| {
        word.starts_with(char::is_uppercase)
            && (word.len() <= 2 || word.ends_with(char::is_lowercase))
    };
    (2..=3).contains(&words.clone().count()) && words.clone().all(is_capitalised)
}

fn is_email(text: &str) -> bool {
    text.split(' ').any(|word| {
        word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'))
    })
}

fn place_case(piece: &Piece) -> Case<OfPlace> {
    let is_labelled = piece.label.has(Senses::PLACE_LABEL);
    let mut case = Case::new();
    case.note(OfPlace::Any, true);
    case.note(OfPlace::Unknown, is_unknown(piece));
    case.note(OfPlace::Labelled, is_labelled);
    case.note(OfPlace::Markup, piece.markup.has(Senses::PLACE_LABEL));
    case.note(OfPlace::AfterAt, piece.follows_at);
    case.note(OfPlace::PlaceWords, piece.words.has(Senses::PLACE));
    case.note(OfPlace::Address, has_address(piece.text));
    case.note(OfPlace::EventWords, piece.words.has(Senses::EVENT) && !ends_in_place(piece.text));
    case.note(OfPlace::Hidden, piece.markup.has(Senses::HIDDEN));
    case.note(OfPlace::Document, piece.words.has(Senses::DOCUMENT));
    case.note(OfPlace::Sentence, is_sentence(piece));
    case.note(
        OfPlace::OtherLabel,
        !is_labelled
            && piece.label.has(Senses::OTHER_LABEL | Senses::TITLE_LABEL | Senses::PRICE_LABEL),
    );
    case
}

/// The last noun says what a phrase is: "Council Chambers" is a place, "Library Board" is not.
fn ends_in_place(text: &str) -> bool {
    let nouns = WORDS.find(text).filter(|word| word.senses.has(Senses::PLACE | Senses::EVENT));
    nouns.last().is_some_and(|word| word.senses.has(Senses::PLACE))
}
