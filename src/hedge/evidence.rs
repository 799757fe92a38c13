//! The score of pairing two nodes: the paper's `k` and `l` (its table 3), or in the extended method
//! the sum of the evidence that they are the same part of a template.

use super::{
    Options, Scoring,
    head::{Head, overlap},
    words::{self, TraitRange},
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
/// Any text may be another value of the same variable. Each trait that they share adds one.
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

/// For two texts. `seen` is what the first one's variable has held so far.
pub(super) fn of_texts(seen: Option<TraitRange>, head: &Head, other: &Head) -> i64 {
    let seen = seen.unwrap_or(TraitRange::of(head.traits));
    TEXT + i64::from(seen.agreement(other.traits)) + of_words(head, other)
}

fn of_words(one: &Head, other: &Head) -> i64 {
    if_shared(one.first_word.into(), other.first_word.into(), FIRST_WORD)
        + if_shared(one.last_word.into(), other.last_word.into(), LAST_WORD)
        + if_shared(one.content, other.content, SAME_TEXT)
}

fn if_shared(one: u64, other: u64, score: i64) -> i64 {
    if one != 0 && one == other { score } else { 0 }
}
