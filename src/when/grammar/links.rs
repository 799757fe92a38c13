//! What lies between two atoms: a range, an enumeration, filler or prose.

use super::Parser;
use crate::when::{
    atom::Joiner,
    tokens::{Token, TokenKind},
    words::{Kinds, kind::*},
};

/// Atoms further apart than this many tokens have nothing to do with each other.
const WIDEST_GAP: usize = 10;
const SMALL_WORDS: Kinds = FILLER | OF | HOLIDAY | HALF_DAY | ZONE | LASTING | BETWEEN | OCLOCK;

#[derive(Clone, Copy)]
pub(super) struct Between {
    pub link: Joiner,
    pub adjoins: bool,
}

impl Between {
    const WIDE: Self = Self { link: Joiner::None, adjoins: false };
}

pub(super) fn link_of(token: &Token) -> Joiner {
    match token.form {
        TokenKind::Mark('-' | '~') => Joiner::To,
        TokenKind::Mark(',' | '&' | '+' | '·') => Joiner::And,
        TokenKind::Mark('/') => Joiner::Slash,
        _ if token.is(TO) => Joiner::To,
        _ if token.is(AND) => Joiner::And,
        _ => Joiner::None,
    }
}

impl Parser<'_> {
    pub(super) fn gap_before(&self, at: usize) -> Between {
        let from = self.placed.last().map(|placed| placed.next);
        let Some(from) = from.filter(|from| at - from <= WIDEST_GAP) else { return Between::WIDE };
        let mut gap = Between { link: Joiner::None, adjoins: true };
        let mut in_brackets = false;
        for index in from..at {
            let token = self.at(index);
            match (link_of(token), token.form) {
                (_, TokenKind::LineEnd) => gap.adjoins = false,
                (_, TokenKind::Mark('(')) => (in_brackets, gap.link) = (true, Joiner::None),
                (_, TokenKind::Mark(')')) => in_brackets = false,
                // In "18:00 / 夜の部" or "2 pm - Evening" the mark only parts two showings.
                _ if token.is(SHOWING) => gap.link = Joiner::None,
                _ if token.is_number() && self.at(index + 1).is(SHOWING) => {}
                _ if token.is(MOVED_TO) => gap.link = Joiner::Instead,
                (Joiner::To, _) if self.is_bullet(index) || gap.link == Joiner::Instead => {}
                (Joiner::To, _) => gap.link = Joiner::To,
                (Joiner::None, TokenKind::Mark('.' | ':' | ';' | '|' | '@' | '*' | '_')) => {}
                (Joiner::None, _) if token.is(SMALL_WORDS) => {}
                (Joiner::None, _) if self.is_time_designator(index) => {}
                // An aside, as in "1 April (Easter) - 3 April", leaves the link standing.
                (Joiner::None, _) if in_brackets => gap.adjoins = false,
                (Joiner::None, _) => return Between::WIDE,
                (link, _) if gap.link == Joiner::None => gap.link = link,
                _ => {}
            }
        }
        if in_brackets && !gap.adjoins {
            return Between::WIDE;
        }
        // The word before the date, even where a time follows it.
        let date = self.placed.iter().rev().take(3).find(|placed| placed.atom.date().is_some());
        let opening = date
            .filter(|_| gap.link == Joiner::To && self.time(at).is_none())
            .or(self.placed.last())
            .map(|placed| self.before(placed.first));
        match (opening, gap.link) {
            (Some(word), Joiner::And) if word.is(BETWEEN) => gap.link = Joiner::To,
            (Some(word), Joiner::To) if word.is(MOVED_FROM) => gap.link = Joiner::Instead,
            _ => {}
        }
        // "De 9 a las 12": one word is both the link and the time's own preposition.
        if self.at(at).is(AT) && self.at(at).is(TO) {
            gap.link = Joiner::To;
        }
        gap
    }

    fn is_bullet(&self, at: usize) -> bool {
        self.at(at).is_mark("-")
            && self.before(at).form == TokenKind::LineEnd
            && self.at(at + 1).form != TokenKind::LineEnd
    }
}
