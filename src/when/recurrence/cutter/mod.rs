//! Cuts a text into pieces. Times and full dates come from the grammar of dates. Weekdays, months
//! and numbers mean other things here, and are read afresh.

mod numbers;
mod short_weekdays;

use std::ops::Range;

use super::{
    cues::{CUES, cue::*},
    pieces::{PieceForm, RulePiece},
};
use crate::when::{
    Dialect,
    atom::AtomValue,
    grammar::{Parser, SpannedAtom},
    letters::{fold, is_spaced_letter},
    tokens::{self, TokenForm},
    words::{DateWords, Kinds, Sense, kind},
};

/// The cues that the words of dates already supply.
const SHARED: [(Kinds, Kinds); 7] = [
    (kind::LASTING, LASTING),
    (kind::TO, TO),
    (kind::AND, AND),
    (kind::ENDING, UNTIL),
    (kind::UNTIL, UNTIL_AFTER),
    (kind::ORDINAL, ORDINAL),
    (kind::OF | kind::FILLER | kind::ROLE | kind::OCLOCK | kind::ZONE | kind::LASTING, SMALL),
];

pub(super) fn cut(text: &str, dialect: &Dialect) -> Vec<RulePiece> {
    let mut cutter = RuleCutter { text, dialect, pieces: Vec::new() };
    let mut atoms = dates_and_times(text, dialect).into_iter().peekable();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        while atoms.next_if(|(span, _)| span.start < at).is_some() {}
        at = match atoms.next_if(|(span, _)| span.start == at) {
            Some((span, item)) => cutter.add_read(span, item),
            None if fold(c) == ' ' => at + c.len_utf8(),
            None => cutter.add_next(at, c),
        };
    }
    short_weekdays::settle(&mut cutter.pieces);
    cutter.pieces
}

/// What the grammar of dates is sure of.
fn dates_and_times(text: &str, dialect: &Dialect) -> Vec<(Range<usize>, PieceForm)> {
    let mut atoms = Vec::new();
    tokens::each_passage(text, dialect.languages, |tokens| {
        atoms.extend(Parser::new(text, tokens, dialect, false).into_atoms());
    });
    let has_day = |one: &SpannedAtom| one.atom.date().is_some_and(|parts| parts.day.is_some());
    let runs = atoms.chunk_by(|one, next| has_day(one) && has_day(next) && next.adjoins);
    let item = |run: &[SpannedAtom]| match run[0].atom.date() {
        None if matches!(run[0].atom.value, AtomValue::Label(_)) => None,
        None => Some(PieceForm::Time(run[0].atom)),
        Some(_) if has_day(&run[0]) => {
            let has_month =
                run.iter().any(|one| one.atom.date().is_some_and(|at| at.month.is_some()));
            has_month.then(|| PieceForm::Dates(run.iter().map(|one| one.atom).collect()))
        }
        Some(parts) => parts.year.map(|year| match parts.month {
            Some(month) => PieceForm::Month(month, Some(year)),
            None => PieceForm::Year(year),
        }),
    };
    runs.filter_map(|run| Some((run[0].span.start..run.last()?.span.end, item(run)?))).collect()
}

struct RuleCutter<'a> {
    text: &'a str,
    dialect: &'a Dialect,
    pieces: Vec<RulePiece>,
}

impl RuleCutter<'_> {
    fn push(&mut self, span: Range<usize>, item: PieceForm, cues: Kinds, value: i16) -> usize {
        let end = span.end;
        match self.pieces.last_mut() {
            // Japanese has no spaces, so a run of its letters counts as one word.
            Some(last)
                if (&last.form, &item, last.span.end)
                    == (&PieceForm::Prose, &PieceForm::Prose, span.start) =>
            {
                last.span.end = end
            }
            _ => self.pieces.push(RulePiece { span, form: item, cues, value }),
        }
        end
    }

    fn last_is(&self, cues: Kinds) -> bool {
        self.pieces.last().is_some_and(|last| last.is(cues))
    }

    /// The longest word at an offset: what it means in dates, what it means here, and its end.
    fn word(&self, at: usize) -> (Sense, Sense, usize) {
        let languages = self.dialect.languages;
        let found = [DateWords::of(languages), &CUES]
            .map(|words| words.longest(&self.text[at..], languages).unwrap_or_default());
        let longest = found[0].1.max(found[1].1);
        let [date, mut cue] =
            found.map(|(sense, length)| if length == longest { sense } else { Sense::default() });
        for (kinds, shared) in SHARED {
            cue.kinds |= if date.kinds & kinds != 0 { shared } else { 0 };
        }
        (date, cue, at + longest)
    }

    fn add_read(&mut self, span: Range<usize>, item: PieceForm) -> usize {
        // In "every Thursday, 9 Jan – 12 Mar" the weekday is the rule's as well.
        let (date, cue, end) = self.word(span.start);
        if date.kinds & kind::ANY_WEEKDAY != 0
            && (cue.kinds & HABITUAL != 0
                || self.last_is(EVERY | WEEKLY | OTHER | NTH | EVERY_WEEKS))
        {
            self.push(span.start..end, PieceForm::Weekdays(1 << (date.weekday - 1)), cue.kinds, 0);
        }
        // "7 p.m." has taken the sentence's full stop.
        let has_day = || {
            let mut sentence =
                self.pieces.iter().rev().take_while(|one| one.form != PieceForm::Stop);
            sentence.any(RulePiece::is_weekday)
        };
        let stops = self.text[span.clone()].ends_with('.')
            && self.capital_after(span.end).is_some_and(|next| {
                self.word(next).0.kinds & (kind::ANY_WEEKDAY | kind::ANY_MONTH) == 0
            })
            && has_day();
        let end = self.push(span, item, 0, 0);
        if stops { self.push(end..end, PieceForm::Stop, 0, 0) } else { end }
    }

    /// Where the next word begins, if a space and a capital or a price follow.
    fn capital_after(&self, at: usize) -> Option<usize> {
        let rest = self.text[at..].trim_start_matches([' ', '*', '\u{a0}']);
        let start = self.text.len() - rest.len();
        (start > at && rest.starts_with(|c: char| c.is_uppercase() || "$£€".contains(c)))
            .then_some(start)
    }

    fn add_next(&mut self, at: usize, c: char) -> usize {
        let (date, cue, end) = self.word(at);
        let is_capital = !c.is_lowercase();
        let is_verb = date.kinds & kind::DOUBTFUL != 0 && !is_capital && self.dialect.is_english;
        let follows_nth = self.last_is(NTH | EVERY);
        let item = match () {
            _ if end == at => return self.add_unknown(at, c),
            _ if date.kinds & kind::DIGIT != 0 => return self.add_number(at..end, date.value),
            _ if cue.kinds & DAYS != 0 => PieceForm::Weekdays(cue.value as u8),
            _ if date.kinds & kind::WEEKDAY != 0 => PieceForm::Weekdays(1 << (date.weekday - 1)),
            _ if cue.kinds & (NTH | COUNT) != 0 => PieceForm::Number(cue.value),
            _ if cue.kinds & LAST != 0 => {
                return self.push(at..end, PieceForm::Number(-cue.value), cue.kinds | NTH, 0);
            }
            _ if cue.kinds & LAST_DAY != 0 => {
                return self.push(at..end, PieceForm::Number(-1), DAY | MONTH, 0);
            }
            _ if date.kinds & kind::ANY_MONTH != 0
                && !is_verb
                && !(follows_nth && date.weekday > 0) =>
            {
                PieceForm::Month(date.value as i8, None)
            }
            _ if date.weekday > 0 && (cue.kinds & !SMALL == 0 || !c.is_ascii()) => {
                PieceForm::ShortWeekday(1 << (date.weekday - 1))
            }
            _ if cue.kinds & !ORDINAL != 0 => PieceForm::Cue,
            _ => PieceForm::Prose,
        };
        // The dot of "Sept." ends no sentence.
        let is_short = date.kinds & (kind::SHORT_MONTH | kind::SHORT_WEEKDAY) != 0;
        let end = end + usize::from(is_short && self.text[end..].starts_with('.'));
        self.push(at..end, item, cue.kinds, cue.value)
    }

    fn add_unknown(&mut self, at: usize, c: char) -> usize {
        let (rest, mut end) = (&self.text[at..], at + c.len_utf8());
        let (item, cues) = match fold(c) {
            '0'..='9' => {
                let (TokenForm::Number { value, .. }, _, length) = tokens::digits(rest) else {
                    return end;
                };
                return self.add_number(at..at + length, value.try_into().unwrap_or(i16::MAX));
            }
            '\n' | '。' | '!' | '?' | '※' => (PieceForm::Stop, 0),
            '.' if self.capital_after(end).is_some() && !self.follows_abbreviation() => {
                (PieceForm::Stop, 0)
            }
            ',' | ';' | '&' | '+' | '/' | '·' => (PieceForm::Cue, AND),
            '-' | '~' => (PieceForm::Cue, TO),
            '(' => (PieceForm::Cue, OPEN),
            ')' => (PieceForm::Cue, CLOSE),
            '@' => (PieceForm::Cue, SMALL | AT),
            letter if is_spaced_letter(letter) => {
                end = at + rest.find(|c| !is_spaced_letter(fold(c))).unwrap_or(rest.len());
                (PieceForm::Prose, 0)
            }
            other if other.is_alphabetic() => (PieceForm::Prose, 0),
            _ => (PieceForm::Cue, SMALL),
        };
        self.push(at..end, item, cues, 0)
    }

    /// "St." or "W."
    fn follows_abbreviation(&self) -> bool {
        let word = self.pieces.last().map_or("", |last| &self.text[last.span.clone()]);
        word.len() <= 2 && word.starts_with(char::is_uppercase)
    }
}
