//! Takes marks and small words off the ends of a span.

use crate::listing::{
    survey::{Span, Survey},
    vocabulary::{Found, Senses, WORDS, is_letter},
};

const SEPARATORS: &[char] = &[
    '-', '–', '—', '|', '｜', ',', '、', ';', ':', '：', '/', '／', '·', '•', '・', '@', '＠', '*',
    '_', '■', '●', '◆', '▼', '▽', '▶', '»', '›', '>', '＞', '¶', '\u{200b}', '📍', '📌', '📅',
    '📆', '🗓', '⏰', '🕒', '\u{fe0f}',
];
const BRACKETS: [(char, char); 5] =
    [('(', ')'), ('（', '）'), ('[', ']'), ('【', '】'), ('〔', '〕')];
const QUOTES: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('„', '“'), ('«', '»'), ('「', '」'), ('『', '』'), ('《', '》')];

/// A span without the words of some senses at its end, and the small words that led to them.
pub(in crate::listing) fn without_words(
    survey: &Survey,
    mut span: Span,
    mut senses: Senses,
) -> Span {
    loop {
        let text = survey.slice(&span);
        let is_last = |word: &Found| {
            word.span.end == text.len() && word.span.start > 0 && word.senses.has(senses)
        };
        let Some(last) =
            WORDS.find(text).find(is_last).filter(|word| !word.senses.has(Senses::EVENT))
        else {
            return span;
        };
        span = trimmed(survey, span.start..span.start + last.span.start);
        senses = senses | Senses::SMALL;
    }
}

/// A span without the small words that lead from it to a date, as in "Board meeting on". With a
/// capital, as in "Carry On", they belong to it.
pub(in crate::listing) fn without_lead_in(survey: &Survey, mut span: Span) -> Span {
    while let Some((rest, last)) = survey.slice(&span).rsplit_once(' ')
        && last.starts_with(char::is_lowercase)
        && !ends_in_phrase(survey.slice(&span), rest.len())
        && WORDS.wholly(last, Senses::SMALL | Senses::HELD).has(Senses::SMALL | Senses::HELD)
    {
        span = trimmed(survey, span.start..span.start + rest.len());
    }
    span
}

/// "Rescheduled from" says something else without its last word, which starts after `at`.
fn ends_in_phrase(text: &str, at: usize) -> bool {
    WORDS.find(text).any(|word| word.span.start < at && word.span.end == text.len())
}

/// A span without the particle that joins it to the date before it, as in "6日は市民まつり".
pub(super) fn without_particle(survey: &Survey, span: Span) -> Span {
    let text = survey.slice(&span);
    let start = &text[..text.floor_char_boundary(12)];
    let is_particle = |word: &Found| {
        word.span.start == 0
            && word.senses.has(Senses::AFTER_DATE)
            && !text[word.span.end..].starts_with(|c| matches!(c, 'ぁ'..='ん'))
    };
    let particle = WORDS.find(start).find(is_particle);
    trimmed(survey, span.start + particle.map_or(0, |it| it.span.end)..span.end)
}

/// A title without what only says that it will be held, or what kind of file it links to.
pub(in crate::listing) fn without_ending(survey: &Survey, span: Span) -> Span {
    let text = survey.slice(&span).trim_end_matches(['。', '.']);
    let is_last = |word: &Found| word.senses.has(Senses::PREDICATE) && word.span.end == text.len();
    let predicate = WORDS.find(text).filter(is_last).map(|word| word.span.start).min();
    let predicate = predicate.filter(|&at| !text[at..].starts_with(char::is_uppercase));
    let file = || {
        let bracket = text.rfind(['(', '[', '（']).filter(|_| text.ends_with([')', ']', '）']));
        let start = bracket.or(text.rfind('.').filter(|&dot| !text[dot..].contains(' ')))?;
        WORDS.wholly(&text[start..], Senses::FURNITURE).has(Senses::DOCUMENT).then_some(start)
    };
    let end = predicate.or_else(file).filter(|end| *end > 0);
    end.map_or(span.clone(), |end| trimmed(survey, span.start..span.start + end))
}

/// A span without the separators at its ends, and without brackets that are loose or around it all.
pub(in crate::listing) fn trimmed(survey: &Survey, mut span: Span) -> Span {
    let is_edge = |c: char| c.is_whitespace() || SEPARATORS.contains(&c);
    loop {
        let whole = survey.slice(&span);
        let is_content = |c: char| is_letter(c) || c.is_ascii_digit();
        if whole.starts_with(is_content) && whole.ends_with(is_content) {
            return span;
        }
        let mut text = whole.trim_start_matches(|c| is_edge(c) || c == '.');
        let mut start = span.start + whole.len() - text.len();
        let is_quoted = text.contains('«');
        text = text.trim_end_matches(|c| is_edge(c) && !(is_quoted && c == '»'));
        text = text.strip_suffix(" ~").unwrap_or(text);
        if let Some(rest) = text.strip_prefix("~ ") {
            (start, text) = (start + 2, rest);
        }
        if text.matches('"').count() == 1 {
            text = text.strip_suffix('"').unwrap_or(text);
        }
        let is_bracket = |c| BRACKETS.iter().any(|&(open, close)| c == open || c == close);
        let has_bracket = text.starts_with(is_bracket) || text.ends_with(is_bracket);
        for (open, close) in BRACKETS.into_iter().filter(|_| has_bracket) {
            let (opened, closed) = (text.matches(open).count(), text.matches(close).count());
            let is_around =
                opened == 1 && closed == 1 && text.starts_with(open) && text.ends_with(close);
            if is_around || text.ends_with(open) || closed > opened && text.ends_with(close) {
                text = text.strip_suffix([open, close]).unwrap_or(text);
            }
            if let Some(rest) = text
                .strip_prefix([open, close])
                .filter(|_| is_around || text.starts_with(close) || opened > closed)
            {
                start += text.len() - rest.len();
                text = rest;
            }
        }
        if text.len() == whole.len() || whole.len() > 1000 {
            return start..start + text.len();
        }
        span = start..start + text.len();
    }
}

/// A full stop ends a sentence, and is no part of a name, unless it may end an abbreviation.
pub(in crate::listing) fn without_stop(survey: &Survey, span: Span) -> Span {
    const LONGEST_ABBREVIATION: usize = 4;
    let word =
        survey.slice(&span).strip_suffix('.').and_then(|rest| rest.rsplit([' ', '.']).next());
    let is_stop = word.is_some_and(|word| {
        word.len() > LONGEST_ABBREVIATION
            || word.ends_with(char::is_numeric)
            || word.len() == LONGEST_ABBREVIATION && WORDS.senses(word).has(Senses::PLACE)
    });
    span.start..span.end - usize::from(is_stop)
}

/// A quotation with its marks, if it was cut at one of them or has a line to itself.
pub(in crate::listing) fn with_both_quotes(survey: &Survey, mut span: Span) -> Span {
    let (text, line) = (survey.slice(&span), survey.whole_lines(&span));
    let is_all = |&(open, close): &(char, char)| {
        survey.slice(&line).strip_prefix(open).and_then(|it| it.strip_suffix(close)) == Some(text)
    };
    if QUOTES.iter().any(is_all) {
        return line;
    }
    for (open, close) in QUOTES.into_iter().filter(|&marks| is_unpaired(text, marks)) {
        if survey.text[span.end..].starts_with(close) {
            span.end += close.len_utf8();
        } else if survey.text[..span.start].ends_with(open) {
            span.start -= open.len_utf8();
        }
    }
    span
}

fn is_unpaired(text: &str, (open, close): (char, char)) -> bool {
    text.matches([open, close]).count() % 2 == 1
}
