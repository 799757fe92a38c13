//! The text of rules to [`Rules`].

mod cursor;
mod expression;
mod pattern;

use std::ops::Range as Span;

use self::{
    cursor::{Cursor, ParseResult, choices, mistake},
    expression::expression,
    pattern::{Variables, pattern},
};
use super::{
    Leniency, RangeRule, RecordRule, Rules, TermRule, field_named, pattern::MatchingPattern,
};
use crate::{assemble::term::Role, page::TagName};

const MOST_RULES: usize = 1000;
const RANGE: &str = "a range is written event(<TR>, #001, </TR>)";
const TERM: &str = "a term is written term((<TD>, @X, </TD>, #001), (EVENT, @X))";
const RECORD: &str = "a record is written record((EVENT, DAY), (EVENT.CSV))";
const DISTINGUISH: &str = "it is written distinguish(TEXT, CASE, WIDTH)";

pub(super) fn rules(text: &str) -> ParseResult<Rules> {
    let rules = RulesParser::read(text, Leniency::default())?;
    // Delimiters are folded as they are read, and `distinguish` may come after them.
    if rules.leniency == Leniency::default() {
        Ok(rules)
    } else {
        RulesParser::read(text, rules.leniency)
    }
}

struct RulesParser<'a> {
    cursor: Cursor<'a>,
    rules: Rules,
    line: usize,
    /// The ranges and terms that rules refer to, which may be declared later.
    used_ranges: Vec<(String, Span<usize>)>,
    used_terms: Vec<(String, Span<usize>)>,
    term_names: Vec<String>,
}

impl<'a> RulesParser<'a> {
    fn read(text: &'a str, leniency: Leniency) -> ParseResult<Rules> {
        let mut parser = Self {
            cursor: Cursor::new(text, leniency),
            rules: Rules::default(),
            line: 1,
            used_ranges: Vec::new(),
            used_terms: Vec::new(),
            term_names: Vec::new(),
        };
        let (mut counted, mut count) = (0, 0);
        while let Some(next) = parser.cursor.peek() {
            parser.line += parser.cursor.lines_between(counted);
            counted = parser.cursor.at;
            match next {
                '#' => parser.cursor.skip_line(),
                ';' | ',' => parser.cursor.step(),
                _ if count == MOST_RULES => {
                    let message = format!("there are more than {MOST_RULES} rules");
                    return Err(mistake(
                        counted..counted,
                        message,
                        "give each site rules of its own",
                    ));
                }
                _ => {
                    parser.rule()?;
                    count += 1;
                }
            }
        }
        parser.finish()
    }

    fn rule(&mut self) -> ParseResult<()> {
        let names = ["event", "common", "term", "record", "distinguish", "keep", "unwrap"];
        let name = names[self.cursor.one_of("a rule", &names)?];
        self.cursor.expect('(', &format!("write {name}(…)"))?;
        match name {
            "event" => self.range(Role::Event),
            "common" => self.range(Role::Common),
            "term" => self.term(),
            "record" => self.record(),
            "distinguish" => self.distinguish(),
            "keep" => self.tags().map(|tags| self.rules.kept_tags.extend(tags)),
            _ => self.tags().map(|tags| self.rules.unwrapped_tags.extend(tags)),
        }
    }

    /// A pattern, whose tags the page then keeps.
    fn pattern(&mut self, variables: &mut Variables) -> ParseResult<MatchingPattern> {
        let pattern = pattern(&mut self.cursor, variables)?;
        for name in names_in(&pattern) {
            if !self.rules.kept_tags.contains(&name) {
                self.rules.kept_tags.push(name);
            }
        }
        Ok(pattern)
    }

    fn range_id(&mut self, hint: &str) -> ParseResult<(String, Span<usize>)> {
        self.cursor.signed('#', "a range's identifier, such as #001", hint)
    }

    fn range(&mut self, role: Role) -> ParseResult<()> {
        let mut variables = Vec::new();
        let opening = self.pattern(&mut variables)?;
        let (id, _) = self.range_id(RANGE)?;
        self.cursor.eat(',');
        let closing = self.pattern(&mut variables)?;
        if let Some((_, span)) = variables.pop() {
            return Err(mistake(span, "a range has no variable", "take the attribute in a term"));
        }
        self.rules.ranges.push(RangeRule { line: self.line, role, id, opening, closing });
        self.cursor.expect(')', RANGE)
    }

    /// The paper's grammar has `term((pattern, @X, pattern, #1), (…))`, and its examples leave out
    /// the second `(`. To tell them apart, see whether a `@` or `#` comes before that bracket closes.
    fn term(&mut self) -> ParseResult<()> {
        let mut ahead = self.cursor.clone();
        let is_bracketed = ahead.eat('(') && {
            pattern(&mut ahead, &mut Vec::new())?;
            matches!(ahead.peek(), Some('@' | '#'))
        };
        if is_bracketed {
            self.cursor.eat('(');
        }
        let mut variables = Vec::new();
        let opening = self.pattern(&mut variables)?;
        let mut closing = None;
        if variables.is_empty() || self.cursor.peek() == Some('@') {
            variables.push(self.cursor.signed('@', "a variable, such as @X", TERM)?);
            self.cursor.eat(',');
            closing = Some(self.pattern(&mut variables)?);
        }
        let variable = &variables[0].0;
        if let Some((_, span)) =
            variables[1..].iter().find(|(name, _)| name != variable || closing.is_some())
        {
            return Err(mistake(
                span.clone(),
                "a term has only one variable",
                "write a second term for this one",
            ));
        }
        let (range, span) = self.range_id(TERM)?;
        self.used_ranges.push((range.clone(), span));
        self.cursor.expect(')', TERM)?;
        self.cursor.eat(',');
        self.cursor.expect('(', TERM)?;
        let (name, _) = self.term_name(TERM)?;
        self.cursor.eat(',');
        let value = expression(&mut self.cursor, variable)?;
        let mut checks = Vec::new();
        while self.cursor.eat(',') {
            checks.push(expression(&mut self.cursor, variable)?);
        }
        self.cursor.expect(')', TERM)?;
        // Some of the paper's examples leave the last bracket off.
        self.cursor.eat(')');
        let field = field_named(&name);
        self.term_names.push(name);
        self.rules.terms.push(TermRule {
            line: self.line,
            range,
            opening,
            closing,
            field,
            value,
            checks,
        });
        Ok(())
    }

    fn term_name(&mut self, hint: &str) -> ParseResult<(String, Span<usize>)> {
        match self.cursor.word() {
            (name, _) if name.is_empty() => Err(self.cursor.expected("a term's name", hint)),
            named => Ok(named),
        }
    }

    fn record(&mut self) -> ParseResult<()> {
        self.cursor.expect('(', RECORD)?;
        let (mut columns, mut ranges) = (Vec::new(), Vec::new());
        while columns.is_empty() || !self.cursor.eat(')') {
            if self.cursor.peek() == Some('#') {
                let (id, span) = self.range_id(RECORD)?;
                ranges.push(id.clone());
                self.used_ranges.push((id, span));
            } else {
                let (name, span) = self.term_name(RECORD)?;
                columns.push((name.clone(), field_named(&name)));
                self.used_terms.push((name, span));
            }
            self.cursor.eat(',');
        }
        self.cursor.eat(',');
        let is_bracketed = self.cursor.eat('(');
        let file = self.file_name()?;
        self.rules.records.push(RecordRule { file, columns, ranges });
        if is_bracketed {
            self.cursor.expect(')', RECORD)?;
        }
        self.cursor.expect(')', RECORD)
    }

    fn file_name(&mut self) -> ParseResult<String> {
        let is_quoted = matches!(self.cursor.peek(), Some('"' | '\''));
        let start = self.cursor.at;
        let file = match is_quoted {
            true => self.cursor.enclosed()?,
            false => self.cursor.take_while(|c| c != ')' && c != '\n').trim_end().to_owned(),
        };
        let wrong = |message, hint| Err(mistake(start..self.cursor.at, message, hint));
        if file.is_empty() {
            Err(self.cursor.expected("a file's name", RECORD))
        } else if file.starts_with('.')
            || file.contains(|c: char| "/\\:".contains(c) || c.is_control())
        {
            wrong(
                "a file's name cannot hold a folder or begin with a dot",
                "write a name such as EVENT.CSV; --out sets the folder",
            )
        } else if self.rules.records.iter().any(|record| record.file.eq_ignore_ascii_case(&file)) {
            wrong("another record writes this file", "give each record a file of its own")
        } else {
            Ok(file)
        }
    }

    fn distinguish(&mut self) -> ParseResult<()> {
        let leniency = &mut self.rules.leniency;
        let is_text = self.cursor.one_of("TAG or TEXT", &["TAG", "TEXT"])? == 1;
        let (folding, aspects) = match is_text {
            true => (&mut leniency.text, &["WIDTH", "CASE", "SPELLING"][..]),
            false => (&mut leniency.tags, &["WIDTH", "CASE"][..]),
        };
        self.cursor.expect(',', DISTINGUISH)?;
        loop {
            match self.cursor.one_of("what to distinguish", aspects)? {
                0 => folding.width = false,
                1 => folding.case = false,
                _ => leniency.respells = false,
            }
            if !self.cursor.eat(',') {
                return self.cursor.expect(')', DISTINGUISH);
            }
        }
    }

    fn tags(&mut self) -> ParseResult<Vec<TagName>> {
        let start = self.cursor.at;
        let tags = pattern(&mut self.cursor, &mut Vec::new())?;
        if tags.tags().count() < tags.steps.len() {
            return Err(mistake(
                start..self.cursor.at,
                "only tags belong here",
                "write them as <FONT>, <EM>",
            ));
        }
        self.cursor.expect(')', "close the list of tags")?;
        Ok(names_in(&tags).collect())
    }

    fn finish(self) -> ParseResult<Rules> {
        let ids: Vec<&str> = self.rules.ranges.iter().map(|range| &*range.id).collect();
        if ids.is_empty() {
            return Err(mistake(0..0, "the rules have no `event`", RANGE));
        }
        if let Some((id, span)) = self.used_ranges.iter().find(|(id, _)| !ids.contains(&&**id)) {
            let hint = format!("write one of {}", ids.join(", "));
            return Err(mistake(
                span.clone(),
                format!("no `event` or `common` gives the range {id}"),
                hint,
            ));
        }
        let is_given =
            |name: &str| self.rules.terms.iter().any(|term| term.field == field_named(name));
        if let Some((name, span)) = self.used_terms.iter().find(|(name, _)| !is_given(name)) {
            let names: Vec<&str> = self.term_names.iter().map(String::as_str).collect();
            let hint = if names.is_empty() { TERM.to_owned() } else { choices(name, &names) };
            return Err(mistake(span.clone(), format!("no `term` gives {name}"), hint));
        }
        Ok(self.rules)
    }
}

fn names_in(pattern: &MatchingPattern) -> impl Iterator<Item = TagName> {
    pattern.tags().filter_map(|tag| tag.name.clone().try_into().ok())
}
