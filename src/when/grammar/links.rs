//! What lies between two atoms: a range, an enumeration, filler or prose.

use super::Reader;
use crate::when::{
    atom::Link,
    tokens::{Form, Token},
    words::{Kinds, kind::*},
};

/// Atoms further apart than this many tokens have nothing to do with each other.
const WIDEST_GAP: usize = 10;
const SMALL_WORDS: Kinds = FILLER | OF | HOLIDAY | HALF_DAY | ZONE | LASTING | BETWEEN | OCLOCK;

#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub link: Link,
    pub adjoins: bool,
}

impl Gap {
    const WIDE: Self = Self { link: Link::None, adjoins: false };
}

pub(super) fn link_of(token: &Token) -> Link {
    match token.form {
        Form::Mark('-' | '~') => Link::To,
        Form::Mark(',' | '&' | '+' | '·') => Link::And,
        Form::Mark('/') => Link::Slash,
        _ if token.is(TO) => Link::To,
        _ if token.is(AND) => Link::And,
        _ => Link::None,
    }
}

impl Reader<'_> {
    pub(super) fn gap_before(&self, at: usize) -> Gap {
        let from = self.placed.last().map(|placed| placed.next);
        let Some(from) = from.filter(|from| at - from <= WIDEST_GAP) else { return Gap::WIDE };
        let mut gap = Gap { link: Link::None, adjoins: true };
        let mut in_brackets = false;
        for index in from..at {
            let token = self.at(index);
            match (link_of(token), token.form) {
                (_, Form::LineEnd) => gap.adjoins = false,
                (_, Form::Mark('(')) => (in_brackets, gap.link) = (true, Link::None),
                (_, Form::Mark(')')) => in_brackets = false,
                // In "18:00 / 夜の部" or "2 pm - Evening" the mark only parts two showings.
                _ if token.is(SHOWING) => gap.link = Link::None,
                _ if token.is_number() && self.at(index + 1).is(SHOWING) => {}
                _ if token.is(MOVED_TO) => gap.link = Link::Instead,
                (Link::To, _) if self.is_bullet(index) || gap.link == Link::Instead => {}
                (Link::To, _) => gap.link = Link::To,
                (Link::None, Form::Mark('.' | ':' | ';' | '|' | '@' | '*' | '_')) => {}
                (Link::None, _) if token.is(SMALL_WORDS) => {}
                (Link::None, _) if self.is_time_designator(index) => {}
                // An aside, as in "1 April (Easter) - 3 April", leaves the link standing.
                (Link::None, _) if in_brackets => gap.adjoins = false,
                (Link::None, _) => return Gap::WIDE,
                (link, _) if gap.link == Link::None => gap.link = link,
                _ => {}
            }
        }
        if in_brackets && !gap.adjoins {
            return Gap::WIDE;
        }
        // The word before the date, even where a time follows it.
        let date = self.placed.iter().rev().take(3).find(|placed| placed.atom.date().is_some());
        let opening = date
            .filter(|_| gap.link == Link::To && self.time(at).is_none())
            .or(self.placed.last())
            .map(|placed| self.before(placed.first));
        match (opening, gap.link) {
            (Some(word), Link::And) if word.is(BETWEEN) => gap.link = Link::To,
            (Some(word), Link::To) if word.is(MOVED_FROM) => gap.link = Link::Instead,
            _ => {}
        }
        // "De 9 a las 12": one word is both the link and the time's own preposition.
        if self.at(at).is(AT) && self.at(at).is(TO) {
            gap.link = Link::To;
        }
        gap
    }

    fn is_bullet(&self, at: usize) -> bool {
        self.at(at).is_mark("-")
            && self.before(at).form == Form::LineEnd
            && self.at(at + 1).form != Form::LineEnd
    }
}
