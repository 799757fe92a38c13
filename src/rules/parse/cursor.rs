//! Reads the words and marks of rules. Outside quotes, full-width forms are as good as narrow.

use std::ops::Range as Span;

use super::super::{Leniency, Mistake, fold::Folding, search::Needle};
use crate::typos::closest;

const DEEPEST: usize = 32;

pub(super) type ParseResult<T> = Result<T, Mistake>;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    pub leniency: Leniency,
    depth: usize,
}

pub(super) fn mistake(
    span: Span<usize>,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Mistake {
    Mistake { span, message: message.into(), hint: hint.into() }
}

/// Suggests the nearest of some names, or else lists them.
pub(super) fn choices(word: &str, names: &[&str]) -> String {
    match closest(word, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("write one of {}", names.join(", ")),
    }
}

fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '、' => ',',
        '“' | '”' => '"',
        _ => character,
    }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, leniency: Leniency) -> Self {
        Self { text, at: 0, leniency, depth: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The very next character.
    pub fn here(&self) -> Option<char> {
        self.rest().chars().next().map(narrow)
    }

    pub fn step(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    /// Takes the very next character.
    pub fn next_as_written(&mut self) -> &'a str {
        let start = self.at;
        self.step();
        &self.text[start..self.at]
    }

    /// The next character after space and comments.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(|c| c.is_whitespace() || c == '\u{feff}');
            let mut next = self.rest().chars().map(narrow);
            match (next.next(), next.next()) {
                (Some('/'), Some('/')) => self.skip_line(),
                (Some('#'), second) if !second.is_some_and(char::is_alphanumeric) => {
                    self.skip_line()
                }
                (first, _) => return first,
            }
        }
    }

    pub fn skip_line(&mut self) {
        self.take_while(|c| c != '\n' && c != '\r');
    }

    pub fn eat(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.step();
        }
        is_next
    }

    pub fn expect(&mut self, mark: char, hint: &str) -> ParseResult<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"), hint)) }
    }

    pub fn expected(&mut self, what: &str, hint: &str) -> Mistake {
        let Some(found) = self.peek() else {
            let end = self.text.trim_end().len();
            return mistake(end..end, format!("expected {what}, but the rules end"), hint);
        };
        let (word, span) = self.clone().word();
        let (found, span) = match word.is_empty() {
            true => (
                found.escape_debug().to_string(),
                self.at..self.text.ceil_char_boundary(self.at + 1),
            ),
            false => (word, span),
        };
        mistake(span, format!("expected {what}, but found `{found}`"), hint)
    }

    /// The text as it is written.
    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !is_wanted(narrow(c))).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// A name or a number, which is empty if none is next.
    pub fn word(&mut self) -> (String, Span<usize>) {
        self.peek();
        let start = self.at;
        let word = self.take_while(|c| c.is_alphanumeric() || c == '_');
        (word.chars().map(narrow).collect(), start..self.at)
    }

    /// One of some names, in any case, by its place among them.
    pub fn one_of(&mut self, what: &str, names: &[&str]) -> ParseResult<usize> {
        let mut before = self.clone();
        let (word, _) = self.word();
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(&word));
        place.ok_or_else(|| before.expected(what, &choices(&word, names)))
    }

    /// A word after a sign, such as `#001` or `@X`, with the sign.
    pub fn signed(
        &mut self,
        sign: char,
        what: &str,
        hint: &str,
    ) -> ParseResult<(String, Span<usize>)> {
        let mut before = self.clone();
        self.peek();
        let start = self.at;
        match self.eat(sign).then(|| self.word().0).filter(|word| !word.is_empty()) {
            Some(word) => Ok((format!("{sign}{}", word.to_uppercase()), start..self.at)),
            None => Err(before.expected(what, hint)),
        }
    }

    pub fn number(&mut self) -> ParseResult<i64> {
        let mut before = self.clone();
        let sign = if self.eat('-') { -1 } else { 1 };
        let number = self.word().0.parse::<i64>();
        number
            .map(|number| sign * number)
            .map_err(|_| before.expected("a number", "write a whole number in digits"))
    }

    /// Text up to the mark that it opens with. `\` makes that mark part of it.
    pub fn enclosed(&mut self) -> ParseResult<String> {
        let start = self.at;
        let (mark, written) = (self.here(), self.rest().chars().next());
        self.step();
        let opening = start..self.at;
        let mut text = String::new();
        let mut characters = self.rest().chars().take_while(|c| *c != '\n');
        // Within narrow marks, their wide and curly forms are text.
        let closes = |c: char| Some(c) == mark || written != mark && Some(narrow(c)) == mark;
        while let Some(character) = characters.next() {
            self.step();
            if closes(character) {
                return Ok(text);
            } else if character != '\\' {
                text.push(character);
            } else if let Some(escaped) = characters.next() {
                self.step();
                match escaped {
                    _ if closes(escaped) => text.push(escaped),
                    'n' if mark != Some('/') => text.push('\n'),
                    '\\' if mark != Some('/') => text.push('\\'),
                    _ => text.extend(['\\', escaped]),
                }
            }
        }
        let mark = mark.unwrap_or('"');
        Err(mistake(
            opening,
            format!("this `{mark}` is never closed"),
            format!("add `{mark}` on the same line"),
        ))
    }

    /// Quoted text or a regex, if one is next.
    pub fn needle(&mut self, folding: Folding) -> ParseResult<Option<Needle>> {
        let Some(mark @ ('"' | '\'' | '/')) = self.peek() else { return Ok(None) };
        let start = self.at;
        let text = self.enclosed()?;
        let wrong = |message: String, hint| mistake(start..self.at, message, hint);
        match mark {
            '/' => Needle::regex(&text, folding).map(Some).map_err(|why| {
                wrong(
                    format!("the regex is wrong: {why}"),
                    "write `\\` before a mark that is meant as text",
                )
            }),
            _ if text.is_empty() => Err(wrong(
                "the text is empty".into(),
                "write START or END for the edge of the range",
            )),
            _ => Ok(Some(Needle::text(&text, folding))),
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth == DEEPEST {
            let message = format!("brackets are nested more than {DEEPEST} deep");
            return Err(mistake(self.at..self.at, message, "split the rule in two"));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    pub fn lines_between(&self, start: usize) -> usize {
        self.text[start..self.at].matches('\n').count()
    }
}
