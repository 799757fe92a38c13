//! Cuts a text into the pieces that a recurrence is made of. Times and full dates come from the
//! grammar of dates; weekdays, months and numbers mean other things here, and are read afresh.

use std::ops::Range;

use super::cues::{CUES, cue::*};
use crate::when::{
    Dialect,
    atom::{Atom, Clock, Face, HOUR, Link, Value, Year},
    grammar::{Located, Reader},
    languages::Order,
    letters::{fold, is_spaced_letter},
    tokens::{self, Form},
    words::{Kinds, Sense, Words, kind},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Item {
    /// From the lowest bit for Monday.
    Weekdays(u8),
    /// "Sat" or 水, until its neighbours show it to be a weekday.
    ShortWeekday(u8),
    Month(i8, Option<Year>),
    Year(Year),
    /// "Last" is -1.
    Number(i16),
    /// A time of day or a duration.
    Time(Atom),
    /// One date, or a range or a list of them.
    Dates(Vec<Atom>),
    Cue,
    Prose,
    /// The end of a sentence or a line.
    Stop,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub span: Range<usize>,
    pub item: Item,
    pub cues: Kinds,
    /// The number that its cue has in the lists.
    pub value: i16,
}

impl Piece {
    pub fn is(&self, cues: Kinds) -> bool {
        self.cues & cues != 0
    }

    pub fn is_weekday(&self) -> bool {
        matches!(self.item, Item::Weekdays(_))
    }

    pub fn is_time(&self) -> bool {
        matches!(self.item, Item::Time(_))
    }

    pub fn number(&self) -> Option<i16> {
        if let Item::Number(number) = self.item { Some(number) } else { None }
    }
}

/// The cues that the words of dates already supply.
const SHARED: [(Kinds, Kinds); 6] = [
    (kind::TO, TO),
    (kind::AND, AND),
    (kind::ENDING, UNTIL),
    (kind::UNTIL, UNTIL_AFTER),
    (kind::ORDINAL, ORDINAL),
    (kind::OF | kind::FILLER | kind::ROLE | kind::OCLOCK | kind::ZONE | kind::LASTING, SMALL),
];

pub(super) fn cut(text: &str, dialect: &Dialect) -> Vec<Piece> {
    let mut cutter = Cutter { text, dialect, pieces: Vec::new() };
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
    cutter.settle_short_weekdays();
    cutter.pieces
}

/// What the grammar of dates is sure of.
fn dates_and_times(text: &str, dialect: &Dialect) -> Vec<(Range<usize>, Item)> {
    let mut atoms = Vec::new();
    tokens::each_passage(text, dialect.languages, |tokens| {
        atoms.extend(Reader::new(text, tokens, dialect, false).into_atoms());
    });
    let has_day = |one: &Located| one.atom.date().is_some_and(|parts| parts.day.is_some());
    let runs = atoms.chunk_by(|one, next| has_day(one) && has_day(next) && next.adjoins);
    let item = |run: &[Located]| match run[0].atom.date() {
        None if matches!(run[0].atom.value, Value::Label(_)) => None,
        None => Some(Item::Time(run[0].atom)),
        Some(_) if has_day(&run[0]) => {
            let has_month =
                run.iter().any(|one| one.atom.date().is_some_and(|at| at.month.is_some()));
            has_month.then(|| Item::Dates(run.iter().map(|one| one.atom).collect()))
        }
        Some(parts) => parts.year.map(|year| match parts.month {
            Some(month) => Item::Month(month, Some(year)),
            None => Item::Year(year),
        }),
    };
    runs.filter_map(|run| Some((run[0].span.start..run.last()?.span.end, item(run)?))).collect()
}

struct Cutter<'a> {
    text: &'a str,
    dialect: &'a Dialect,
    pieces: Vec<Piece>,
}

impl Cutter<'_> {
    fn push(&mut self, span: Range<usize>, item: Item, cues: Kinds, value: i16) -> usize {
        let end = span.end;
        match self.pieces.last_mut() {
            // Japanese has no spaces, so a run of its letters counts as one word.
            Some(last)
                if (&last.item, &item, last.span.end)
                    == (&Item::Prose, &Item::Prose, span.start) =>
            {
                last.span.end = end
            }
            _ => self.pieces.push(Piece { span, item, cues, value }),
        }
        end
    }

    fn last_is(&self, cues: Kinds) -> bool {
        self.pieces.last().is_some_and(|last| last.is(cues))
    }

    /// The longest word at an offset: what it means in dates, what it means here, and its end.
    fn word(&self, at: usize) -> (Sense, Sense, usize) {
        let languages = self.dialect.languages;
        let found = [Words::of(languages), &CUES]
            .map(|words| words.longest(&self.text[at..], languages).unwrap_or_default());
        let longest = found[0].1.max(found[1].1);
        let [date, mut cue] =
            found.map(|(sense, length)| if length == longest { sense } else { Sense::default() });
        for (kinds, shared) in SHARED {
            cue.kinds |= if date.kinds & kinds != 0 { shared } else { 0 };
        }
        (date, cue, at + longest)
    }

    fn add_read(&mut self, span: Range<usize>, item: Item) -> usize {
        // In "every Thursday, 9 Jan – 12 Mar" the weekday is the rule's as well.
        let (date, cue, end) = self.word(span.start);
        if date.kinds & kind::ANY_WEEKDAY != 0
            && (cue.kinds & HABITUAL != 0
                || self.last_is(EVERY | WEEKLY | OTHER | NTH | EVERY_WEEKS))
        {
            self.push(span.start..end, Item::Weekdays(1 << (date.weekday - 1)), cue.kinds, 0);
        }
        // "7 p.m." has taken the sentence's full stop.
        let has_day = || {
            let mut sentence = self.pieces.iter().rev().take_while(|one| one.item != Item::Stop);
            sentence.any(Piece::is_weekday)
        };
        let stops =
            self.text[span.clone()].ends_with('.') && self.opens_sentence(span.end) && has_day();
        let end = self.push(span, item, 0, 0);
        if stops { self.push(end..end, Item::Stop, 0, 0) } else { end }
    }

    fn opens_sentence(&self, at: usize) -> bool {
        let rest = self.text[at..].trim_start_matches([' ', '*', '\u{a0}']);
        let start = self.text.len() - rest.len();
        start > at
            && rest.starts_with(char::is_uppercase)
            && self.word(start).0.kinds & (kind::ANY_WEEKDAY | kind::ANY_MONTH) == 0
    }

    fn add_next(&mut self, at: usize, c: char) -> usize {
        let (date, cue, end) = self.word(at);
        let is_capital = !c.is_lowercase();
        let is_verb = date.kinds & kind::DOUBTFUL != 0 && !is_capital && self.dialect.is_english;
        let follows_nth = self.last_is(NTH | EVERY);
        let item = match () {
            _ if end == at => return self.add_unknown(at, c),
            _ if date.kinds & kind::DIGIT != 0 => return self.add_number(at..end, date.value),
            _ if cue.kinds & DAYS != 0 => Item::Weekdays(cue.value as u8),
            _ if date.kinds & kind::WEEKDAY != 0 => Item::Weekdays(1 << (date.weekday - 1)),
            _ if cue.kinds & (NTH | COUNT) != 0 => Item::Number(cue.value),
            _ if cue.kinds & LAST != 0 => {
                return self.push(at..end, Item::Number(-cue.value), cue.kinds | NTH, 0);
            }
            _ if cue.kinds & LAST_DAY != 0 => {
                return self.push(at..end, Item::Number(-1), DAY | MONTH, 0);
            }
            _ if date.kinds & kind::ANY_MONTH != 0
                && !is_verb
                && !(follows_nth && date.weekday > 0) =>
            {
                Item::Month(date.value as i8, None)
            }
            _ if date.weekday > 0 && (cue.kinds & !SMALL == 0 || !c.is_ascii()) => {
                Item::ShortWeekday(1 << (date.weekday - 1))
            }
            _ if cue.kinds & !ORDINAL != 0 => Item::Cue,
            _ => Item::Prose,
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
                let (Form::Number { value, .. }, _, length) = tokens::digits(rest) else {
                    return end;
                };
                return self.add_number(at..at + length, value.try_into().unwrap_or(i16::MAX));
            }
            '\n' | '。' | '!' | '?' | '※' => (Item::Stop, 0),
            '.' if self.opens_sentence(end) && !self.follows_abbreviation() => (Item::Stop, 0),
            ',' | ';' | '&' | '+' | '/' | '·' => (Item::Cue, AND),
            '-' | '~' => (Item::Cue, TO),
            '(' => (Item::Cue, OPEN),
            ')' => (Item::Cue, CLOSE),
            '@' => (Item::Cue, SMALL | AT),
            letter if is_spaced_letter(letter) => {
                end = at + rest.find(|c| !is_spaced_letter(fold(c))).unwrap_or(rest.len());
                (Item::Prose, 0)
            }
            other if other.is_alphabetic() => (Item::Prose, 0),
            _ => (Item::Cue, SMALL),
        };
        self.push(at..end, item, cues, 0)
    }

    /// "St." or "W."
    fn follows_abbreviation(&self) -> bool {
        let word = self.pieces.last().map_or("", |last| &self.text[last.span.clone()]);
        word.len() <= 2 && word.starts_with(char::is_uppercase)
    }

    /// With what marks it as an ordinal, a month or a day: "2nd", "2.", 第2, 8月, 15日.
    fn add_number(&mut self, span: Range<usize>, number: i16) -> usize {
        let (date, cue, end) = self.word(span.end);
        if self.last_is(NUMBERED) {
            let start = self.pieces.pop().map_or(span.start, |prefix| prefix.span.start);
            return self.push(start..span.end, Item::Number(number), NTH, 0);
        }
        if let Some(end) = self.add_bare_time(span.clone(), number) {
            return end;
        }
        let has_dot =
            self.text[span.end..].starts_with('.') && self.dialect.order == Order::DayMonth;
        let (item, cues, end) = match number {
            1..=12 if date.kinds & kind::MONTH_UNIT != 0 => {
                (Item::Month(number as i8, None), 0, end)
            }
            1..=31 if date.kinds & kind::DAY_UNIT != 0 => (Item::Number(number), DAY, end),
            1..=31 if cue.kinds & ORDINAL != 0 => (Item::Number(number), NTH, end),
            1..=31 if has_dot => (Item::Number(number), NTH, span.end + 1),
            1..=31 => (Item::Number(number), 0, span.end),
            _ => (Item::Prose, 0, span.end),
        };
        self.push(span.start..end, item, cues, 0)
    }

    /// "At 7" and "19.30", which the grammar of dates takes only beside a date.
    fn add_bare_time(&mut self, span: Range<usize>, hour: i16) -> Option<usize> {
        let rest = &self.text[span.end..];
        let minutes = rest.strip_prefix('.').and_then(|rest| rest.get(..2)?.parse::<u8>().ok());
        let minutes = minutes.filter(|minutes| *minutes < 60 && minutes % 5 == 0);
        let end = span.end + if minutes.is_some() { 3 } else { 0 };
        let after = self.text[end..].trim_start();
        let mut before = self.pieces.iter().rev();
        let (last, earlier) = (before.next()?, before.next());
        let closes = last.is(TO) && earlier.is_some_and(Piece::is_time);
        let opens = last.is_weekday() && after.starts_with(|c| fold(c) == '-');
        let stands_alone = !after.starts_with(char::is_alphanumeric)
            || self.word(self.text.len() - after.len()).1.kinds & (SMALL | EVERY | TO) != 0;
        let is_price =
            self.text[..span.start].trim_end().ends_with(['$', '£', '€']) || after.starts_with('€');
        let is_time = minutes.is_some() || (stands_alone && (last.is(AT) || opens || closes));
        if hour > 24 || !is_time || is_price {
            return None;
        }
        let face =
            if self.dialect.is_english && hour <= 12 { Face::OpenTwelve } else { Face::Open };
        let clock = Clock::new(i32::from(hour) * HOUR + i32::from(minutes.unwrap_or(0)), face);
        let atom =
            Atom { link: if closes { Link::To } else { Link::None }, value: Value::Time(clock) };
        Some(self.push(span.start..end, Item::Time(atom), 0, 0))
    }

    /// "So" and 日 are weekdays only after "every", or beside another weekday or a time.
    fn settle_short_weekdays(&mut self) {
        for at in 0..self.pieces.len() {
            let Item::ShortWeekday(day) = self.pieces[at].item else { continue };
            let is_joint = |piece: &&Piece| {
                piece.item == Item::Cue && piece.is(AND | TO | SMALL | OPEN | CLOSE)
            };
            let (before, after) = (self.pieces[..at].last(), self.pieces.get(at + 1));
            let is_glued_word = |piece: &Piece| {
                let own = &self.pieces[at].span;
                piece.item == Item::Prose
                    && (piece.span.start == own.end || piece.span.end == own.start)
            };
            let earlier = self.pieces[..at].iter().rev().take(4).find(|piece| !is_joint(piece));
            let later = self.pieces[at + 1..].iter().take(4).find(|piece| !is_joint(piece));
            let is_day = earlier.is_some_and(Piece::is_weekday)
                && before.is_some_and(|one| one.is(AND | TO) || one.is_weekday())
                || !before.into_iter().chain(after).any(is_glued_word)
                    && (earlier.is_some_and(|one| {
                        one.is(EVERY | WEEKLY | OTHER | NTH | WEEK | EVERY_WEEKS)
                            || one.number().is_some()
                                && before
                                    .is_some_and(|last| last.span.end == self.pieces[at].span.start)
                    }) || later.is_some_and(|one| {
                        matches!(
                            one.item,
                            Item::Weekdays(_) | Item::ShortWeekday(_) | Item::Time(_)
                        )
                    }));
            self.pieces[at].item = if is_day { Item::Weekdays(day) } else { Item::Prose };
        }
    }
}
