//! Matching patterns (Miyake et al., section 3.2).

use std::ops::Range as Span;

use regex::Regex;

use super::{
    super::{
        fold::Folding,
        pattern::{AttributeValue, Condition, MatchingPattern, PatternItem, Subpattern, Tag},
        stream::is_void_name,
    },
    cursor::{Cursor, ParseResult, mistake},
};

const MOST_ITEMS: usize = 200;
const ITEMS: &str = "a pattern is made of tags such as <TD>, \"quoted text\" and /regexes/";

/// The variables that a pattern's attributes have, such as `@X` in `<A HREF=@X>`.
pub(super) type Variables = Vec<(String, Span<usize>)>;

/// Items up to a variable, a range's identifier or a closing bracket.
pub(super) fn pattern(
    cursor: &mut Cursor<'_>,
    variables: &mut Variables,
) -> ParseResult<MatchingPattern> {
    let mut parser = PatternParser { pattern: MatchingPattern::default(), variables };
    parser.pattern.whole = parser.sequence(cursor)?;
    Ok(parser.pattern)
}

struct PatternParser<'a> {
    pattern: MatchingPattern,
    variables: &'a mut Variables,
}

impl PatternParser<'_> {
    fn sequence(&mut self, cursor: &mut Cursor<'_>) -> ParseResult<Subpattern> {
        let mut sequence = self.repeated(cursor)?;
        loop {
            cursor.eat(',');
            if matches!(cursor.peek(), None | Some(')' | ']' | '|' | '@' | '#')) {
                return Ok(sequence);
            }
            let next = self.repeated(cursor)?;
            sequence = self.pattern.then(sequence, next);
        }
    }

    fn repeated(&mut self, cursor: &mut Cursor<'_>) -> ParseResult<Subpattern> {
        let mut part = self.single(cursor)?;
        while let Some(mark @ ('?' | '*' | '+')) = cursor.peek() {
            cursor.step();
            part.is_optional |= mark != '+';
            if mark != '?' {
                self.pattern.link(&part, &part);
            }
        }
        Ok(part)
    }

    fn single(&mut self, cursor: &mut Cursor<'_>) -> ParseResult<Subpattern> {
        if let Some(opener @ ('(' | '[')) = cursor.peek() {
            cursor.step();
            let mut choice = cursor.nested(|cursor| self.sequence(cursor))?;
            while cursor.eat('|') {
                choice = choice.or(cursor.nested(|cursor| self.sequence(cursor))?);
            }
            cursor.expect(if opener == '(' { ')' } else { ']' }, "close the group before this")?;
            return Ok(choice);
        }
        if self.pattern.steps.len() == MOST_ITEMS {
            let message = format!("the pattern has more than {MOST_ITEMS} items");
            return Err(mistake(
                cursor.at..cursor.at,
                message,
                "join choices of text in one regex",
            ));
        }
        let item = if cursor.eat('<') {
            PatternItem::Tag(self.tag(cursor)?)
        } else if let Some(needle) = cursor.needle(cursor.leniency.text)? {
            PatternItem::Text(needle)
        } else {
            let mut before = cursor.clone();
            match cursor.word().0.to_uppercase().as_str() {
                "START" => PatternItem::Start,
                "END" => PatternItem::End,
                _ => return Err(before.expected("a pattern", ITEMS)),
            }
        };
        Ok(self.pattern.add(item))
    }

    /// What follows `<`.
    fn tag(&mut self, cursor: &mut Cursor<'_>) -> ParseResult<Tag> {
        if cursor.here() == Some('!') {
            return Err(cursor.expected(
                "a tag's name",
                "a page's comments are removed before rules run; use a tag or text beside the comment",
            ));
        }
        let is_end = cursor.here() == Some('/') && cursor.eat('/');
        let start = cursor.at;
        let mut tag = Tag { is_end, name: name(cursor, "a tag's name")?, ..Tag::default() };
        if is_end && is_void_name(&tag.name) {
            let name = tag.name.to_uppercase();
            return Err(mistake(
                start..cursor.at,
                format!("<{name}> has no end tag"),
                format!("write <{name}>"),
            ));
        }
        loop {
            if cursor.eat('(') {
                let start = cursor.at;
                let ordinal = usize::try_from(cursor.number()?)
                    .ok()
                    .filter(|nth| (1..=1_000_000).contains(nth));
                let wrong =
                    || mistake(start..cursor.at, "there is no such ordinal", "the first tag is 1");
                tag.ordinal = Some(ordinal.ok_or_else(wrong)?);
                cursor.expect(')', "an ordinal is written <TD(2)>")?;
            } else if !is_end && cursor.peek().is_some_and(|c| c == '^' || c.is_alphabetic()) {
                self.condition(cursor, &mut tag)?;
            } else {
                cursor.eat('/');
                return cursor.expect('>', "close the tag").map(|()| tag);
            }
        }
    }

    fn condition(&mut self, cursor: &mut Cursor<'_>, tag: &mut Tag) -> ParseResult<()> {
        let is_negated = cursor.eat('^');
        let attribute = name(cursor, "an attribute's name")?;
        let mut value = AttributeValue::Any;
        if cursor.eat('=') {
            // A colour such as #FF0000 is no comment.
            cursor.take_while(char::is_whitespace);
            if cursor.here() == Some('@') {
                self.variables.push(cursor.signed('@', "a variable", "write one such as @X")?);
                tag.taken = Some(attribute.clone());
            } else {
                value = self::value(cursor)?;
            }
        }
        tag.conditions.push(Condition { attribute, value, is_negated });
        Ok(())
    }
}

fn name(cursor: &mut Cursor<'_>, what: &str) -> ParseResult<String> {
    if !cursor.peek().is_some_and(|c| c.is_ascii_alphabetic()) {
        return Err(cursor.expected(what, "a tag is written <TD>, <TD CLASS=\"date\"> or </TD>"));
    }
    let name =
        Folding::ALL.fold(cursor.take_while(|c| c.is_ascii_alphanumeric() || "-_:".contains(c)));
    if cursor.here() == Some('*') {
        return Err(cursor.expected(
            "the whole name",
            "`*` works only in values; choose among tags with [<TD>|<TH>]",
        ));
    }
    Ok(name)
}

/// An attribute's value, quoted or not, in which `*` is anything and `[a|b]` is a choice.
fn value(cursor: &mut Cursor<'_>) -> ParseResult<AttributeValue> {
    let start = cursor.at;
    let mut written = String::new();
    let mut is_in_choice = false;
    while let Some(next) =
        cursor.here().filter(|&c| c != '>' && (is_in_choice || !c.is_whitespace()))
    {
        if matches!(next, '"' | '\'') {
            written += &cursor.enclosed()?;
        } else if next == '(' && !is_in_choice {
            break;
        } else {
            is_in_choice = next == '[' || is_in_choice && next != ']';
            written += cursor.next_as_written();
        }
    }
    if cursor.at == start {
        return Err(cursor.expected("a value", "write one after `=`, or leave `=` out"));
    }
    let folding = cursor.leniency.tags;
    if written == "*" {
        return Ok(AttributeValue::Any);
    } else if !written.contains(['*', '[']) {
        return Ok(AttributeValue::Exactly(folding.fold(&written)));
    }
    let mut source = String::new();
    let mut depth = 0;
    for piece in written.split_inclusive(['*', '[', '|', ']']) {
        let text = piece.strip_suffix(['*', '[', '|', ']']).unwrap_or(piece);
        source += &regex::escape(&folding.fold(if depth > 0 { text.trim() } else { text }));
        let (translated, change) = match &piece[text.len()..] {
            "*" => (".*", 0),
            "[" => ("(?:", 1),
            "]" => (")", -1),
            "|" if depth == 0 => (r"\|", 0),
            mark => (mark, 0),
        };
        source += translated;
        depth += change;
    }
    Regex::new(&format!("(?s)^(?:{source})$")).map(AttributeValue::Like).map_err(|_| {
        mistake(
            start..cursor.at,
            "the value's brackets do not pair up",
            "a choice is written [a|b]",
        )
    })
}
