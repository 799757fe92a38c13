//! The score of pairing an item with a symbol: the paper's `k` and `l`, or the extended evidence.

use super::{
    Options, Scoring,
    align::Purpose,
    item::{Item, Text},
    summary::{Head, overlap},
    symbol::Symbol,
    words::{self, Looks},
};

/// The paper's scores are scaled, so that the costs of gaps and stray nodes only break ties.
const PLAIN_SCALE: i64 = 1 << 20;

/// The same name in the same place is usually the same part.
const NAME: i64 = 10;
/// Authors name the parts of a template by class. Having no class on either side counts half.
const CLASSES: i64 = 16;
/// An id names one part of a page.
const ID: i64 = 30;
/// A link to the same address is the same link.
const ATTRIBUTES: i64 = 4;
/// Any text may be another value of the same variable. Each trait of its look adds one.
const TEXT: i64 = 6;
/// Texts that begin alike often have the same label.
const FIRST_WORD: i64 = 16;
/// Texts that end alike often have the same unit.
const LAST_WORD: i64 = 6;
/// The same text is probably a constant of the template.
const SAME_TEXT: i64 = 20;
/// The cost of a missing or changed landmark. It outweighs the rest of a small row, so that an
/// optional "Price" row does not take a "Weight" row's value.
pub(super) const LANDMARK: i64 = 120;
/// Pairing a bare text with a wrapped one earns this many times less than pairing like with like.
pub(super) const REWRAPPING: i64 = 3;

/// The cost of a stretch that goes unpaired. Lists grow at their end, so there it costs nothing.
const GAP: i64 = 10;

/// The cost of a gap between siblings, and that of a gap after the last.
pub(super) fn gaps(options: Options, purpose: Purpose) -> (i64, i64) {
    match purpose {
        _ if options.is_extended() => (GAP, 0),
        Purpose::Learning => (1, 1),
        Purpose::Matching | Purpose::ExactMatching => (0, 0),
    }
}

/// The score of a node paired with itself.
pub(super) fn best(head: &Head, options: Options) -> i64 {
    match (options.is_extended(), head.is_text()) {
        (false, true) => Scoring::K * PLAIN_SCALE,
        (false, false) => options.scoring.l() * PLAIN_SCALE,
        (true, true) => TEXT + i64::from(words::TRAITS) + of_words(head, head),
        (true, false) => of_elements(head, head, options),
    }
}

/// For two elements of one name, leaving out their children.
pub(super) fn of_elements(one: &Head, other: &Head, options: Options) -> i64 {
    if !options.is_extended() {
        return best(one, options);
    }
    let classes = if one.classes | other.classes == 0 { CLASSES / 2 } else { CLASSES };
    NAME + overlap(one.classes, other.classes, classes)
        + if_shared(one.id.into(), other.id.into(), ID)
        + if_shared(one.content, other.content, ATTRIBUTES)
}

pub(super) fn of_texts(text: &Text, head: &Head, other: &Head) -> i64 {
    let looks = text.looks.unwrap_or(Looks::of(head.look));
    TEXT + i64::from(looks.agreement(other.look)) + of_words(head, other)
}

fn of_words(one: &Head, other: &Head) -> i64 {
    if_shared(one.first_word.into(), other.first_word.into(), FIRST_WORD)
        + if_shared(one.last_word.into(), other.last_word.into(), LAST_WORD)
        + if_shared(one.content, other.content, SAME_TEXT)
}

fn if_shared(one: u64, other: u64, score: i64) -> i64 {
    if one != 0 && one == other { score } else { 0 }
}

/// Guesses the score of two elements' children from their summaries, in constant time.
pub(super) fn estimate(item: &Item, symbol: &Symbol<'_>, options: Options) -> i64 {
    let (one, other) = (&item.summary, &symbol.summary);
    let most = (one.best - best(&item.head, options)).min(other.best - best(&symbol.head, options));
    (overlap(one.shapes, other.shapes, most) + overlap(one.words, other.words, 2 * most)) / 3
}
