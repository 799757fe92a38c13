//! People's names, which in a list of talks stand where a title might.

use super::Piece;
use crate::{
    extract::listing::{
        survey::extent_of,
        vocabulary::{Found, Senses, WORDS},
    },
    folding::is_kana_or_kanji,
};

const LONGEST_NAME: usize = 32;

/// A name with an honorific, or with an affiliation in brackets.
pub(super) fn is_speaker(piece: &Piece) -> bool {
    if !piece.words.has(Senses::HONORIFIC | Senses::AFFILIATION) || piece.words.has(Senses::EVENT) {
        return false;
    }
    let (name, affiliation) = piece.text.split_once(['(', '（']).unwrap_or((piece.text, ""));
    let name = name.trim_end();
    let is_at_edge = |word: &Found| word.span.start == 0 || word.span.end == name.len();
    let has_honorific =
        WORDS.find(name).any(|word| word.senses.has(Senses::HONORIFIC) && is_at_edge(&word));
    let is_short = extent_of(name) <= LONGEST_NAME
        && !name.split(' ').any(|word| word.starts_with(char::is_lowercase));
    is_short
        && (has_honorific || is_name(name) && WORDS.senses(affiliation).has(Senses::AFFILIATION))
}

/// Two or three capitalised words, perhaps with an affiliation in brackets.
pub(super) fn is_name(text: &str) -> bool {
    let words = text.split(" (").next().unwrap_or(text).split(' ');
    let is_capitalised = |word: &str| {
        word.starts_with(char::is_uppercase)
            && (word.len() <= 2 || word.ends_with(char::is_lowercase))
    };
    (2..=3).contains(&words.clone().count()) && words.clone().all(is_capitalised)
}

/// Whether a text opens with what may be a person's name, up to any affiliation or second name.
/// Many titles do too, so it takes a whole column of them to tell.
pub(super) fn may_name_person(text: &str) -> bool {
    let name = text.split(['(', '（', ',', '、', '/', '／', '&']).next().unwrap_or(text);
    let second =
        [" and ", " et ", " und ", " en ", " y ", " e "].iter().find_map(|and| name.find(and));
    let name = name[..second.unwrap_or(name.len())].trim_end();
    let is_japanese = || {
        let is_set_off = name.contains(' ') || name.len() < text.len();
        let letters = name.chars().filter(|&c| c != ' ');
        is_set_off
            && (2..=7).contains(&letters.clone().count())
            && letters.clone().all(|c| is_kana_or_kanji(c) || c == '々')
    };
    (is_name(name) || is_japanese()) && !WORDS.senses(name).has(Senses::EVENT | Senses::PLACE)
}

/// Where the talk starts in "Ann Lee (Leeds): Random knots".
pub(super) fn after_speaker(text: &str) -> Option<usize> {
    let end = text.find(')')? + 1;
    let (speaker, talk) = text.split_at(end);
    let is_parted =
        [", ", ": ", " - ", " – ", " — ", ". "].iter().any(|joint| talk.starts_with(joint));
    let is_speaker = || {
        speaker.contains(" (")
            && may_name_person(speaker.trim_start_matches([' ', ':', ',', '-', '–']))
    };
    (is_parted && is_speaker() && !talk.ends_with(')')).then_some(end)
}
