//! The terms of a detail page, each with a score by which the site's pattern can overrule it.

use crate::{
    assemble::term::{Field, Term},
    listing::SingleEvent,
};

/// The weight of each kind of evidence.
pub(super) mod weight {
    /// Any date could be the event's.
    pub const POSSIBLE: i32 = 1;
    /// The model has chosen it, going by its page alone.
    pub const CHOSEN: i32 = 3;
    /// It is not the same on all the site's pages, so it is not the template's.
    pub const VARIES: i32 = 1;
    /// It stands where the site's other pages have this field.
    pub const BOUND: i32 = 3;
}

#[derive(Clone, Debug)]
pub(super) struct Clue {
    pub term: Term,
    pub score: i32,
}

pub(super) fn of(event: &SingleEvent) -> Vec<Clue> {
    let clue = |score| move |term: &Term| Clue { term: term.clone(), score };
    let others = event.other_dates.iter().map(clue(weight::POSSIBLE));
    event.terms.iter().map(clue(weight::CHOSEN)).chain(others).collect()
}

/// The strongest, and the first of equals.
pub(super) fn best<'a>(clues: &'a [Clue], field: &Field) -> Option<&'a Term> {
    let own = clues.iter().filter(|clue| clue.term.field == *field);
    own.min_by_key(|clue| -clue.score).map(|clue| &clue.term)
}
