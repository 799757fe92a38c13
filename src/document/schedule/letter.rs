//! The head of a letter or a memo, which would hide what it announces.

use super::month::{has_whole_date, is_dated};
use crate::{
    document::{
        blocks::Block,
        text::{TextLine, usual_size},
    },
    folding::folded,
    mapping::names::lists,
    when::Dialect,
};

/// How many lines a letterhead, an address and a greeting may take.
const HEAD_LINES: usize = 20;
const SUBJECT_LINES: usize = 6;
const LONGEST_GREETING: usize = 60;

/// The day on which it was written goes to its foot, and its subject becomes its title.
pub(super) fn rewrite(mut blocks: Vec<Block>, dialect: &Dialect) -> Vec<Block> {
    let lines = || blocks.iter().flat_map(Block::lines);
    let head: Vec<_> = lines().take(HEAD_LINES).map(TextLine::text).collect();
    // "From" and "To" may also be an event's hours.
    let is_person =
        |text: &&String| value_of("person", text).is_some_and(|it| dialect.find(it).is_empty());
    let mut form: Vec<_> = head.iter().filter(is_person).collect();
    let is_day = |text: &str| {
        matches!(&dialect.find(text)[..], [date] if has_whole_date(date) && date.has_year()
            && !date.has_time() && !date.is_range() && date.span.len() == text.trim().len())
    };
    let (written, subject) = if form.len() > 1 {
        let written = head.iter().find(|text| value_of("date", text).is_some_and(is_day));
        (written, head.iter().find(|text| value_of("subject", text).is_some()))
    } else if let Some(greeting) = head.iter().position(|text| is_greeting(text)) {
        form.clear();
        // A flyer may name a guest in the same way, but sets its own date large.
        let body = usual_size(lines());
        let mut above = lines().zip(&head[..greeting]);
        let written = above.find(|(line, text)| line.size() <= body && is_day(text));
        let mut below = head[greeting..].iter().take(SUBJECT_LINES);
        (written.map(|(_, text)| text), below.find(|text| ends_as("subject end", text)))
    } else {
        return blocks;
    };
    let written =
        written.filter(|_| lines().filter(|line| is_dated(&line.text(), dialect)).nth(1).is_some());
    form.extend(written.into_iter().chain(subject));
    form.extend(head.iter().filter(|text| subject.is_some() && is_word("form", text)));
    // Each is taken out once, since an event may be on the day of writing.
    let mut is_kept = |line: &TextLine| {
        let at = form.iter().position(|text| **text == line.text());
        at.map(|at| form.remove(at)).is_none()
    };
    blocks.retain_mut(|block| match block {
        Block::Heading(_, line) => is_kept(line),
        Block::Paragraph(lines) => {
            lines.retain(&mut is_kept);
            !lines.is_empty()
        }
        _ => true,
    });
    let plain = |key, text: &String| TextLine::plain(value_of(key, text).unwrap_or(text));
    let title = subject.map(|text| Block::Heading(1, plain("subject", text)));
    let foot = written.map(|text| Block::Footer(vec![plain("date", text)]));
    title.into_iter().chain(blocks).chain(foot).collect()
}

fn words(key: &str) -> impl Iterator<Item = String> {
    let all = lists(include_str!("../../../data/letter-words.txt"));
    all.filter(move |(own, _)| *own == key).flat_map(|(_, words)| words).map(folded)
}

fn is_word(key: &str, text: &str) -> bool {
    let text = folded(text);
    words(key).any(|word| word == text)
}

/// What follows a label of one kind.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (label, value) = text.split_once([':', '：'])?;
    Some(value.trim()).filter(|value| !value.is_empty() && is_word(key, label))
}

fn ends_as(key: &str, text: &str) -> bool {
    let text = folded(text);
    words(key).any(|word| text.ends_with(&word))
}

fn is_greeting(text: &str) -> bool {
    let plain = folded(text);
    text.len() <= LONGEST_GREETING
        && (ends_as("greeting end", text)
            || text.ends_with([',', ':']) && words("greeting").any(|word| plain.starts_with(&word)))
}
