//! What lies between two atoms: a range, an enumeration, filler or prose.

use super::Parser;
use crate::when::{
    atom::AtomLink,
    tokens::{Token, TokenForm},
    words::{Kinds, kind::*},
};

/// Atoms further apart than this many tokens have nothing to do with each other.
const WIDEST_GAP: usize = 10;
const SMALL_WORDS: Kinds = FILLER | OF | HOLIDAY | HALF_DAY | ZONE | LASTING | BETWEEN | OCLOCK;

#[derive(Clone, Copy)]
pub(super) struct AtomGap {
    pub link: AtomLink,
    pub adjoins: bool,
}

impl AtomGap {
    const WIDE: Self = Self { link: AtomLink::None, adjoins: false };
}

pub(super) fn link_of(token: &Token) -> AtomLink {
    match token.form {
        TokenForm::Mark('-' | '~') => AtomLink::To,
        TokenForm::Mark(',' | '&' | '+' | '·') => AtomLink::And,
        TokenForm::Mark('/') => AtomLink::Slash,
        _ if token.is(TO) => AtomLink::To,
        _ if token.is(AND) => AtomLink::And,
        _ => AtomLink::None,
    }
}

impl Parser<'_> {
    pub(super) fn gap_before(&self, at: usize) -> AtomGap {
        let from = self.placed.last().map(|placed| placed.next);
        let Some(from) = from.filter(|from| at - from <= WIDEST_GAP) else { return AtomGap::WIDE };
        let mut gap = AtomGap { link: AtomLink::None, adjoins: true };
        let mut in_brackets = false;
        for index in from..at {
            let token = self.at(index);
            match (link_of(token), token.form) {
                (_, TokenForm::LineEnd) => gap.adjoins = false,
                (_, TokenForm::Mark('(')) => (in_brackets, gap.link) = (true, AtomLink::None),
                (_, TokenForm::Mark(')')) => in_brackets = false,
                // In "18:00 / 夜の部" or "2 pm - Evening" the mark only parts two showings.
                _ if self.names_showing(index) => gap.link = AtomLink::None,
                _ if token.is_number() && self.names_showing(index + 1) => {}
                _ if token.is(MOVED_TO) => gap.link = AtomLink::Instead,
                (AtomLink::To, _) if self.is_bullet(index) || gap.link == AtomLink::Instead => {}
                (AtomLink::To, _) => gap.link = AtomLink::To,
                (AtomLink::None, TokenForm::Mark('.' | ':' | ';' | '|' | '@' | '*' | '_')) => {}
                (AtomLink::None, _) if token.is(SMALL_WORDS) => {}
                (AtomLink::None, _) if self.is_time_designator(index) => {}
                // An aside, as in "1 April (Easter) - 3 April", leaves the link standing.
                (AtomLink::None, _) if in_brackets => gap.adjoins = false,
                (AtomLink::None, _) => return AtomGap::WIDE,
                (link, _) if gap.link == AtomLink::None => gap.link = link,
                _ => {}
            }
        }
        if in_brackets && !gap.adjoins {
            return AtomGap::WIDE;
        }
        // The word before the date, even where a time follows it.
        let date = self.placed.iter().rev().take(3).find(|placed| placed.atom.date().is_some());
        let opening = date
            .filter(|_| gap.link == AtomLink::To && self.time(at).is_none())
            .or(self.placed.last())
            .map(|placed| self.before(placed.first));
        match (opening, gap.link) {
            (Some(word), AtomLink::And) if word.is(BETWEEN) => gap.link = AtomLink::To,
            (Some(word), AtomLink::To) if word.is(MOVED_FROM) => gap.link = AtomLink::Instead,
            _ => {}
        }
        // "De 9 a las 12": one word is both the link and the time's own preposition.
        if self.at(at).is(AT) && self.at(at).is(TO) {
            gap.link = AtomLink::To;
        }
        gap
    }

    fn is_bullet(&self, at: usize) -> bool {
        self.at(at).is_mark("-")
            && self.before(at).form == TokenForm::LineEnd
            && self.at(at + 1).form != TokenForm::LineEnd
    }
}
