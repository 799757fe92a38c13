//! Cuts a text into numbers, marks and known words, in one pass.

use super::{
    languages::Languages,
    letters::{fold, is_silent, is_spaced_letter},
    words::{COMMON_WORDS, DateWords, Kinds, Sense, kind::*},
};

/// A passage is cut here at the latest, which bounds memory on a text that is all numbers.
const LONGEST_PASSAGE: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenForm {
    /// `digits` is 0 for a number in kanji.
    Number {
        value: u32,
        digits: u8,
    },
    Mark(char),
    Word,
    /// Any run of words that are not in the lists.
    Prose,
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub start: usize,
    pub end: usize,
    pub form: TokenForm,
    pub sense: Sense,
    /// No space parts it from the token before.
    pub glued: bool,
    /// Its line holds no prose.
    pub in_bare_line: bool,
}

impl Token {
    pub fn line_end(at: usize) -> Self {
        let sense = Sense::default();
        Self {
            start: at,
            end: at,
            form: TokenForm::LineEnd,
            sense,
            glued: false,
            in_bare_line: false,
        }
    }

    pub fn is(&self, kinds: Kinds) -> bool {
        self.sense.kinds & kinds != 0
    }

    pub fn is_mark(&self, marks: &str) -> bool {
        matches!(self.form, TokenForm::Mark(mark) if marks.chars().any(|c| c == mark))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.form, TokenForm::Number { .. })
    }

    pub fn is_wording(&self) -> bool {
        matches!(self.form, TokenForm::Word | TokenForm::Prose)
    }

    pub fn digits(&self) -> u8 {
        if let TokenForm::Number { digits, .. } = self.form { digits } else { 0 }
    }

    /// A number of at most four digits, in any script.
    pub fn number(&self) -> Option<i16> {
        match self.form {
            TokenForm::Number { value, digits: 0..=4 } => value.try_into().ok(),
            _ => None,
        }
    }

    /// A number of one or two digits.
    pub fn small(&self) -> Option<i8> {
        match self.form {
            TokenForm::Number { value, digits: 1..=2 } => Some(value as i8),
            _ => None,
        }
    }

    /// Four digits that can be a year.
    pub fn year(&self) -> Option<i16> {
        self.number().filter(|year| self.digits() == 4 && (1900..2100).contains(year))
    }
}

/// Calls `visit` with each passage that may hold an expression. A passage runs on over line ends
/// until a line ends in prose, since a label or a dash can bear on the next line.
pub(super) fn each_passage(text: &str, languages: Languages, visit: impl FnMut(&[Token])) {
    each_passage_by(DateWords::of(languages), text, languages, visit);
}

pub(super) fn each_passage_by(
    words: &DateWords,
    text: &str,
    languages: Languages,
    mut visit: impl FnMut(&[Token]),
) {
    let mut passages = Passages { words, languages, current: Passage::default() };
    let mut at = 0;
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        at = passages
            .plain_line(rest)
            .map_or_else(|| passages.read(text, at, &mut visit), |length| at + length);
    }
}

/// Cuts passages into tokens, one at a time.
pub(super) struct Passages<'w> {
    words: &'w DateWords,
    languages: Languages,
    current: Passage,
}

impl Passages<'_> {
    pub fn in_languages(languages: Languages) -> Self {
        Self { words: DateWords::of(languages), languages, current: Passage::default() }
    }

    /// The length of a text's first line with its end, if it certainly holds no expression.
    pub fn plain_line(&self, text: &str) -> Option<usize> {
        Some(text.len().min(self.words.sieve.plain_line(text, self.languages)? + 1))
    }

    /// Reads the passage that starts at an offset, and gives the end of the line that closes it.
    pub fn read(&mut self, text: &str, mut at: usize, visit: &mut impl FnMut(&[Token])) -> usize {
        let mut glued = false;
        self.current.tokens.reserve(16);
        while let Some(rest) = text.get(at..)
            && let Some(raw) = rest.chars().next()
        {
            let first = fold(raw);
            if first == ' ' {
                (at, glued) = (at + raw.len_utf8(), false);
                continue;
            }
            let (form, sense, length) = match first {
                '\n' => (TokenForm::LineEnd, Sense::default(), 1),
                '0'..='9' => digits(rest),
                _ => wording(self.words, rest, first, raw.len_utf8(), self.languages),
            };
            let (end, ends_line) = (at + length, form == TokenForm::LineEnd);
            if ends_line && self.current.end_line() {
                self.current.flush(visit);
                return end;
            }
            if self.current.tokens.len() >= LONGEST_PASSAGE {
                self.current.flush(visit);
            }
            self.current.push(Token { start: at, end, form, sense, glued, in_bare_line: false });
            if ends_line && let Some(length) = self.plain_line(&text[end..]) {
                self.current.flush(visit);
                return end + length;
            }
            (at, glued) = (end, !ends_line);
        }
        self.current.end_line();
        self.current.flush(visit);
        text.len()
    }
}

#[derive(Default)]
struct Passage {
    tokens: Vec<Token>,
    line_start: usize,
    line_has_prose: bool,
    has_anchor: bool,
}

impl Passage {
    #[inline]
    fn push(&mut self, token: Token) {
        match (token.form, self.tokens.last_mut()) {
            (TokenForm::Prose, Some(last)) if last.form == TokenForm::Prose => {
                return last.end = token.end;
            }
            (TokenForm::Prose, _) => self.line_has_prose = true,
            _ => self.has_anchor |= token.is_number() || token.is(ANCHORS | SIGN),
        }
        self.tokens.push(token);
    }

    /// Whether the passage ends with the line.
    fn end_line(&mut self) -> bool {
        if !std::mem::take(&mut self.line_has_prose) {
            self.tokens
                .iter_mut()
                .skip(self.line_start)
                .for_each(|token| token.in_bare_line = true);
        }
        self.line_start = self.tokens.len();
        self.tokens.last().is_none_or(|last| last.form == TokenForm::Prose)
    }

    fn flush(&mut self, visit: &mut impl FnMut(&[Token])) {
        if std::mem::take(&mut self.has_anchor) {
            visit(&self.tokens);
        }
        self.tokens.clear();
        self.line_start = 0;
    }
}

pub(super) fn digits(text: &str) -> (TokenForm, Sense, usize) {
    let (mut value, mut digits, mut length) = (0u32, 0u8, 0);
    for c in text.chars() {
        let Some(digit) = fold(c).to_digit(10) else { break };
        value = value.saturating_mul(10).saturating_add(digit);
        digits = digits.saturating_add(1);
        length += c.len_utf8();
    }
    (TokenForm::Number { value, digits }, Sense::default(), length)
}

#[inline]
fn wording(
    words: &DateWords,
    text: &str,
    first: char,
    width: usize,
    languages: Languages,
) -> (TokenForm, Sense, usize) {
    if let length @ 1.. = words.sieve.prose(text, languages) {
        return (TokenForm::Prose, Sense::default(), length);
    }
    match words.longest(text, languages) {
        Some((sense, length)) if sense.kinds & DIGIT != 0 => kanji(text, sense, length, languages),
        Some((sense, length)) => (TokenForm::Word, sense, length),
        None if is_spaced_letter(first) => {
            let ascii = text.bytes().take_while(u8::is_ascii_alphabetic).count();
            let rest = text.get(ascii..).unwrap_or_default().chars();
            let rest = rest.take_while(|&c| is_spaced_letter(fold(c)) || is_silent(c));
            (TokenForm::Prose, Sense::default(), ascii + rest.map(char::len_utf8).sum::<usize>())
        }
        None if ('\u{3041}'..='\u{d7af}').contains(&first) => {
            (TokenForm::Prose, Sense::default(), width)
        }
        None => (TokenForm::Mark(first), Sense::default(), width),
    }
}

/// Reads both 二十五 and 二〇二七.
fn kanji(
    text: &str,
    first: Sense,
    width: usize,
    languages: Languages,
) -> (TokenForm, Sense, usize) {
    let (mut tens, mut units, mut length) = (0u32, 0u32, 0);
    while let Some((sense, width)) =
        text.get(length..).and_then(|rest| COMMON_WORDS.longest(rest, languages))
        && sense.kinds & DIGIT != 0
    {
        match sense.value as u32 {
            digit @ 0..10 => units = units.saturating_mul(10).saturating_add(digit),
            ten => (tens, units) = (ten.saturating_mul(units.max(1)), 0),
        }
        length += width;
    }
    let sense = if length == width { first } else { Sense::default() };
    (TokenForm::Number { value: tens.saturating_add(units), digits: 0 }, sense, length)
}
