//! Reads the tokens of a passage as atoms, and groups the atoms into mentions.
//!
//! A form that can only be a date ("5 March", "2027-03-05") is taken anywhere. A form that is
//! often something else ("3.5", "14", "Sun") needs support from what stands around it.

mod days;
mod digits;
mod elided;
mod grouping;
mod links;
mod lone;
mod roles;
mod times;
mod units;
mod zones;

pub(super) use digits::Chain;
use links::AtomGap;

use super::{
    Dialect, Mention,
    atom::{Atom, AtomLink, AtomValue, PartialDate},
    tokens::{self, Token, TokenForm},
    words::{Kinds, kind::*},
};

/// Besides a number, an atom begins with one of these.
const OPENERS: Kinds = ANY_MONTH
    | ANY_WEEKDAY
    | ERA
    | FISCAL_PREFIX
    | NAMED_DAY
    | RELATIVE
    | NOW
    | NAMED_HOUR
    | HALF_DAY
    | AT
    | ROLE;

/// What was read, and the index of the token after it.
type Parsed<T> = Option<(T, usize)>;

/// An atom with its tokens.
#[derive(Clone, Copy)]
struct PlacedAtom {
    atom: Atom,
    first: usize,
    next: usize,
    /// Only marks and small words part it from the atom before, on one line.
    adjoins: bool,
}

/// An atom with its bytes.
pub(super) struct SpannedAtom {
    pub atom: Atom,
    pub span: std::ops::Range<usize>,
    pub adjoins: bool,
}

impl Dialect {
    /// Every expression in a text, in order. None crosses a line.
    pub fn find(&self, text: &str) -> Vec<Mention> {
        self.memo().map_or_else(|| self.scan(text, false), |mut memo| memo.find(self, text))
    }

    pub(super) fn scan(&self, text: &str, expects_date: bool) -> Vec<Mention> {
        let mut mentions = Vec::new();
        tokens::each_passage(text, self.languages, |tokens| {
            Parser::new(text, tokens, self, expects_date).read_into(&mut mentions);
        });
        mentions
    }
}

pub(super) struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    dialect: &'a Dialect,
    /// The text is known to be about a date, so "tomorrow" is one.
    expects_date: bool,
    edge: Token,
    placed: Vec<PlacedAtom>,
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        tokens: &'a [Token],
        dialect: &'a Dialect,
        expects_date: bool,
    ) -> Self {
        Self { text, tokens, dialect, expects_date, edge: Token::line_end(0), placed: Vec::new() }
    }

    pub fn read_into(mut self, mentions: &mut Vec<Mention>) {
        self.place_atoms();
        self.group_into(mentions);
    }

    /// The atoms one by one, for a grammar that groups them otherwise.
    pub fn into_atoms(mut self) -> Vec<SpannedAtom> {
        self.place_atoms();
        let locate = |&PlacedAtom { atom, first, next, adjoins }: &PlacedAtom| SpannedAtom {
            atom,
            span: self.at(first).start..self.before(next).end,
            adjoins,
        };
        self.placed.iter().map(locate).collect()
    }

    fn place_atoms(&mut self) {
        let mut at = 0;
        while let Some(token) = self.tokens.get(at) {
            if !token.is_number() && !token.is(OPENERS) {
                at += 1;
                continue;
            }
            if self.numbers_a_set(at) {
                at += 2;
                continue;
            }
            let gap = self.gap_before(at);
            match self.atom(at, gap) {
                Some((value, next)) => {
                    let atom = Atom { link: gap.link, value };
                    self.placed.push(PlacedAtom { atom, first: at, next, adjoins: gap.adjoins });
                    at = next;
                }
                None => at = self.after_figure(at),
            }
        }
        self.give_roles();
        self.mark_showings();
    }

    fn atom(&self, at: usize, gap: AtomGap) -> Parsed<AtomValue> {
        let time = |(clock, next)| (AtomValue::Time(clock), next);
        let date = |(parts, next)| (AtomValue::Date(parts), next);
        let before = self.placed.last().filter(|_| gap.adjoins).map(|placed| placed.atom.value);
        let context = Neighbour { before, link: gap.link };
        None.or_else(|| self.length(at, context))
            .or_else(|| self.time(at).map(time))
            .or_else(|| self.date(at, context).map(date))
            .or_else(|| self.elided(at, context))
            .or_else(|| self.lone_part(at, context).map(date))
            .or_else(|| self.label(at))
    }

    /// The token at an index; a line end beyond the passage.
    fn at(&self, index: usize) -> &Token {
        self.tokens.get(index).unwrap_or(&self.edge)
    }

    fn before(&self, index: usize) -> &Token {
        self.at(index.wrapping_sub(1))
    }

    fn skip_word(&self, at: usize, kinds: Kinds) -> usize {
        at + usize::from(self.at(at).is(kinds))
    }

    fn skip_mark(&self, at: usize, marks: &str) -> usize {
        at + usize::from(self.at(at).is_mark(marks))
    }

    fn is_glued_mark(&self, at: usize, marks: &str) -> bool {
        self.at(at).glued && self.at(at).is_mark(marks)
    }

    fn skip_dot(&self, at: usize) -> usize {
        at + usize::from(self.is_glued_mark(at, "."))
    }

    fn spelling(&self, at: usize) -> &str {
        let token = self.at(at);
        self.text.get(token.start..token.end).unwrap_or_default()
    }

    fn is_lower_case(&self, at: usize) -> bool {
        self.spelling(at).starts_with(char::is_lowercase)
    }

    /// Whether a mark and more digits follow with no space, as in "3.14" or "1,000".
    fn runs_on(&self, next: usize, marks: &str) -> bool {
        self.is_glued_mark(next, marks) && self.at(next + 1).glued && self.at(next + 1).digits() > 0
    }

    /// Passes a whole phone number or decimal, whose tail is no date either.
    fn after_figure(&self, at: usize) -> usize {
        let mut next = at + 1;
        while self.at(at).digits() > 0 && self.runs_on(next, ".-/:") {
            next += 2;
        }
        next
    }

    /// Whether a number names or prices something: "Room 12", "#12", "$12", "A12".
    fn is_labelled(&self, at: usize) -> bool {
        let before = self.before(at);
        let is_code = self.at(at).glued
            && before.form == TokenForm::Prose
            && self.spelling(at - 1).ends_with(|c: char| c.is_ascii_alphabetic());
        is_code
            || before.is(LABEL)
            || (before.is(CURRENCY) && !self.before(at - 1).is_number())
            || before.is_mark("#$€£¥₩₹₺₪©§№+")
            || (before.is_mark(".:") && self.before(at - 1).is(LABEL))
    }

    /// Whether the number before `next` counts something: "12 km", "12%", 12人.
    fn is_counted(&self, next: usize) -> bool {
        let token = self.at(next);
        token.is(COUNTER)
            || (token.is(CURRENCY) && !self.at(next + 1).is_number())
            || token.is_mark("%€")
            || (token.is(LENGTH) && (token.glued || !token.is(FILLER)))
    }

    /// Whether a number could only be what its place suggests.
    fn is_free(&self, at: usize, next: usize) -> bool {
        !self.is_labelled(at) && !self.is_counted(next)
    }
}

/// The atom that adjoins the one being read, and the link between them.
#[derive(Clone, Copy)]
struct Neighbour {
    before: Option<AtomValue>,
    link: AtomLink,
}

impl Neighbour {
    const NONE: Self = Self { before: None, link: AtomLink::None };

    fn date_before(self) -> Option<PartialDate> {
        if let Some(AtomValue::Date(parts)) = self.before { Some(parts) } else { None }
    }
}
