//! What a term's output says to do with its variable.

use super::{
    super::{
        expression::{Expression, Function, KINDS, Needles, Operator},
        noun,
        search::Needle,
    },
    cursor::{Cursor, ParseResult, mistake},
};

/// From the loosest to the tightest.
const OPERATORS: [&[(char, Operator)]; 3] = [
    &[('&', Operator::Join)],
    &[('+', Operator::Add), ('-', Operator::Subtract)],
    &[('*', Operator::Multiply), ('/', Operator::Divide), ('%', Operator::Remainder)],
];

/// Reads a function's arguments after the first.
type Arguments = fn(&mut Cursor<'_>) -> ParseResult<Function>;

/// Each function by an example of its use.
const FUNCTIONS: [(&str, Arguments); 18] = [
    ("length(@X, 2, 40)", |cursor| bounds(cursor).map(Function::Length)),
    ("between(@X, 1, 31)", |cursor| bounds(cursor).map(Function::Between)),
    ("kind(@X, DIGIT, LETTER)", kinds),
    ("contains(@X, \"a\", \"b\")", |cursor| search(cursor).map(Function::Contains)),
    ("lacks(@X, \"a\", \"b\")", |cursor| search(cursor).map(Function::Lacks)),
    ("before(@X, \":\")", |cursor| search(cursor).map(Function::Before)),
    ("after(@X, \":\")", |cursor| search(cursor).map(Function::After)),
    ("split(@X, \",\")", |cursor| search(cursor).map(Function::Split)),
    ("match(@X, /No\\.(\\d+)/)", |cursor| search(cursor).map(Function::Match)),
    ("replace(@X, \"old\", \"new\")", replacement),
    ("inside(@X)", |_| Ok(Function::Inside)),
    ("outside(@X)", |_| Ok(Function::Outside)),
    ("noun(@X)", |_| Ok(Function::Noun)),
    ("number(@X)", |_| Ok(Function::Number)),
    ("narrow(@X)", |_| Ok(Function::Narrow)),
    ("upper(@X)", |_| Ok(Function::Upper)),
    ("lower(@X)", |_| Ok(Function::Lower)),
    ("respell(@X)", |_| Ok(Function::Respell)),
];

pub(super) fn expression(cursor: &mut Cursor<'_>, variable: &str) -> ParseResult<Expression> {
    cursor.nested(|cursor| chain(cursor, variable, &OPERATORS))
}

fn chain(
    cursor: &mut Cursor<'_>,
    variable: &str,
    levels: &[&[(char, Operator)]],
) -> ParseResult<Expression> {
    let Some((operators, tighter)) = levels.split_first() else { return operand(cursor, variable) };
    let first = chain(cursor, variable, tighter)?;
    let mut rest = Vec::new();
    while let Some((_, operator)) = operators.iter().find(|(mark, _)| cursor.eat(*mark)) {
        rest.push((*operator, chain(cursor, variable, tighter)?));
    }
    Ok(if rest.is_empty() { first } else { Expression::Chain(Box::new(first), rest) })
}

fn operand(cursor: &mut Cursor<'_>, variable: &str) -> ParseResult<Expression> {
    match cursor.peek() {
        Some('@') => match cursor.signed('@', "a variable", &format!("write {variable}"))? {
            (name, _) if name == variable => Ok(Expression::Variable),
            (name, span) => Err(mistake(
                span,
                format!("this term has no {name}"),
                format!("its variable is {variable}"),
            )),
        },
        Some('"' | '\'') => cursor.enclosed().map(Expression::Constant),
        Some('0'..='9' | '-') => Ok(Expression::Constant(cursor.number()?.to_string())),
        Some('(') => {
            cursor.step();
            let inner = expression(cursor, variable)?;
            cursor.expect(')', "close the bracket").map(|()| inner)
        }
        Some(first) if first.is_alphabetic() => call(cursor, variable),
        _ => Err(cursor.expected(
            "a value",
            &format!("write {variable}, or an edit such as {variable} + 1988"),
        )),
    }
}

fn call(cursor: &mut Cursor<'_>, variable: &str) -> ParseResult<Expression> {
    let start = cursor.at;
    let names = FUNCTIONS.map(|(example, _)| example.split('(').next().unwrap_or(example));
    let (example, arguments) = FUNCTIONS[cursor.one_of("a function", &names)?];
    let name = start..cursor.at;
    let hint = format!("it is written {example}");
    cursor.expect('(', &hint)?;
    let text = expression(cursor, variable)?;
    let function = arguments(cursor).map_err(|mut wrong| {
        if wrong.hint.is_empty() {
            wrong.hint.clone_from(&hint);
        }
        wrong
    })?;
    cursor.expect(')', &hint)?;
    if let Some(folder) =
        matches!(function, Function::Noun).then(noun::missing_dictionary).flatten()
    {
        return Err(mistake(
            name,
            format!("`noun` needs the IPADIC dictionary, which is not in {}", folder.display()),
            "install it with `apt install mecab-ipadic`, or set HEDGEROW_IPADIC to the folder of its source files",
        ));
    }
    Ok(Expression::Call(Box::new(text), function))
}

fn bounds(cursor: &mut Cursor<'_>) -> ParseResult<std::ops::RangeInclusive<i64>> {
    cursor.expect(',', "")?;
    cursor.peek();
    let start = cursor.at;
    let least = cursor.number()?;
    cursor.expect(',', "")?;
    let bounds = least..=cursor.number()?;
    match bounds.is_empty() {
        true => Err(mistake(
            start..cursor.at,
            "nothing lies in this range",
            "write the smaller number first",
        )),
        false => Ok(bounds),
    }
}

fn kinds(cursor: &mut Cursor<'_>) -> ParseResult<Function> {
    let names = KINDS.map(|(name, _)| name);
    list(cursor, |cursor| Ok(KINDS[cursor.one_of("a kind of character", &names)?].1))
        .map(Function::Kind)
}

fn search(cursor: &mut Cursor<'_>) -> ParseResult<Needles> {
    Ok(Needles { needles: list(cursor, needle)?, folding: cursor.leniency.text })
}

fn needle(cursor: &mut Cursor<'_>) -> ParseResult<Needle> {
    cursor
        .needle(cursor.leniency.text)?
        .ok_or_else(|| cursor.expected("quoted text or a regex", ""))
}

fn replacement(cursor: &mut Cursor<'_>) -> ParseResult<Function> {
    cursor.expect(',', "")?;
    let search = Needles { needles: vec![needle(cursor)?], folding: cursor.leniency.text };
    cursor.expect(',', "")?;
    match cursor.peek() {
        Some('"' | '\'') => Ok(Function::Replace(search, cursor.enclosed()?)),
        _ => Err(cursor.expected("quoted text", "")),
    }
}

/// One or more arguments, each after a comma.
fn list<T>(
    cursor: &mut Cursor<'_>,
    read: impl Fn(&mut Cursor<'_>) -> ParseResult<T>,
) -> ParseResult<Vec<T>> {
    cursor.expect(',', "")?;
    let mut items = vec![read(cursor)?];
    while cursor.eat(',') {
        items.push(read(cursor)?);
    }
    Ok(items)
}
