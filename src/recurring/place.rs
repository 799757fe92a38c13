//! Where a rule's events take place.

use super::{
    lines::Lines,
    names::{LONGEST_NAME, is_mark, name_in},
    statements::RuleStatement,
    title::NEAR,
    words::{EVENT, GENERIC, PLACE_END, PLACE_LABEL, PLACE_LEAD, PLACE_NOUN, SENTENCE},
};
use crate::{
    listing::vocabulary::{Senses, WORDS},
    when::Dialect,
};

/// The bytes of a word before a label, as in "Meeting location" or 相談場所.
const LONGEST_QUALIFIER: usize = 9;

/// "… at Quay Hall" in the sentence, a line nearby with a label such as "Venue", or else a next
/// sentence such as "Meetings are held at Quay Hall".
pub(super) fn of(statement: &RuleStatement, lines: &Lines) -> Option<String> {
    let RuleStatement { line, phrase, after, recurrence, .. } = statement;
    let is_in_section = |line: &usize| !lines.begins_section(*line);
    let below = (line + 1..lines.count()).take(NEAR).take_while(is_in_section);
    let above = (0..*line).rev().take(NEAR).take_while(is_in_section);
    let mut near: Vec<usize> = std::iter::once(*line).chain(below).chain(above).collect();
    near.sort_by_key(|other| other.abs_diff(*line));
    let next_sentence = || {
        let rest = lines.text(*line).get(recurrence.sentence.end..)?.trim_start_matches(is_mark);
        let lead = PLACE_LEAD.find(rest).next().filter(|lead| lead.start <= LONGEST_NAME / 2)?;
        EVENT
            .is_in(&rest[..lead.start])
            .then(|| &rest[..rest.floor_char_boundary(2 * LONGEST_NAME)])
    };
    None.or_else(|| in_sentence(&format!("{phrase}{after}"), lines.dialect))
        .or_else(|| in_row(lines, *line))
        .or_else(|| {
            Some(after.trim_matches(is_mark).into()).filter(|it: &String| {
                name_in(it).is_some() && is_place(it) && !it.starts_with(char::is_lowercase)
            })
        })
        .or_else(|| near.into_iter().find_map(|line| labelled(lines, line)))
        .or_else(|| in_sentence(next_sentence()?, lines.dialect))
        .or_else(|| before_particle(after))
}

/// Whether a name is that of a hall or a school, and not of what is on there.
pub(super) fn is_place(name: &str) -> bool {
    let last = name
        .rsplit(' ')
        .find(|word| word.len() > 1 && !word.contains(char::is_numeric))
        .unwrap_or(name);
    (WORDS.senses(last).has(Senses::PLACE) || PLACE_NOUN.is_in(last)) && !EVENT.is_in(name)
}

/// 市民センターで練習しています
fn before_particle(text: &str) -> Option<String> {
    let is_break = |c: char| is_mark(c) || ('ぁ'..='ん').contains(&c) && c != 'の';
    let mut names =
        PLACE_END.find(text).filter_map(|end| text[..end.start].rsplit(is_break).next());
    names.find(|name| is_place(name)).map(String::from)
}

fn in_row(lines: &Lines, line: usize) -> Option<String> {
    let is_headed =
        |cell: &usize| lines.column_heading(*cell).is_some_and(|it| PLACE_LABEL.is_in(it));
    lines.entry_row(line)?.find(is_headed).map(|cell| lines.text(cell).to_owned())
}

fn in_sentence(text: &str, dialect: &Dialect) -> Option<String> {
    PLACE_LEAD.find(text).find_map(|lead| {
        let name = capitalised(text[lead.end..].trim_start())?;
        let is_date = dialect.find(&name).first().is_some_and(|date| date.span.start == 0);
        let is_generic = GENERIC.is_all_of(&name);
        (!is_date && !is_generic).then_some(name)
    })
}

/// The name that a text begins with: "St. Anne's Church of Peace", "12 Quay Street".
fn capitalised(text: &str) -> Option<String> {
    let is_capital = |word: &str| word.starts_with(char::is_uppercase);
    let is_joint = |word: &str| matches!(word, "of" | "and" | "&");
    let mut words: Vec<&str> = Vec::new();
    for written in text.split_whitespace() {
        let is_initial = written.len() <= 3 && is_capital(written) && written.ends_with('.');
        let word =
            if is_initial { written } else { written.trim_end_matches([',', ';', '.', ')', '!']) };
        let is_noun = !words.is_empty() && PLACE_NOUN.is_in(word);
        if !(is_capital(word)
            || is_joint(word)
            || is_noun
            || word.starts_with(|c: char| c.is_ascii_digit()))
        {
            break;
        }
        words.push(word);
        if word != written {
            break;
        }
    }
    while words.pop_if(|word| is_joint(word)).is_some() {}
    words.iter().any(|word| is_capital(word)).then(|| words.join(" "))
}

fn labelled(lines: &Lines, line: usize) -> Option<String> {
    let text = lines.text(line).trim_start_matches(is_mark);
    let label = PLACE_LABEL.find(text).next().filter(|label| label.start <= LONGEST_QUALIFIER)?;
    let rest = &text[label.end..];
    // Japanese pages part a label from its value by a space alone.
    let is_label = matches!(rest, "" | "?")
        || rest.trim_start().starts_with([':', '：', '】'])
        || (!text[label].is_ascii() && rest.starts_with([' ', '　']));
    let place = match rest.trim_start_matches(is_mark) {
        "" if lines.entry_row(line).is_none() => lines.text(line + 1),
        place => place,
    };
    let is_name = !SENTENCE.is_in(place) && (1..=2 * LONGEST_NAME).contains(&place.len());
    (is_label && is_name).then(|| place.to_owned())
}
