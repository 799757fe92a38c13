//! Cuts a line where one statement ends and the next begins.

use super::{
    inline::at_elements,
    place::reads_as_place,
    prose::{announcement, first_stop},
    speaker::after_speaker,
};
use crate::extract::listing::{
    discover::Draft,
    survey::{Prominence, Span, Survey},
    vocabulary::{Found, Senses, WORDS, is_letter, is_spaced_letter},
};

/// Longer text is prose, and is left whole.
const LONGEST_CUT: usize = 300;
const SHORTEST_STATEMENT: usize = 7;
const MOST_DATES: usize = 40;
pub(super) const SEPARATORS: &[char] = &[
    '-', '–', '—', '|', '｜', ',', '、', ';', ':', '：', '/', '／', '·', '•', '・', '@', '＠', '*',
    '■', '●', '◆', '▼', '▽', '▶', '»', '›', '>', '＞', '¶', '\u{200b}',
];
/// Where a title may end and a place, a label or a mere link begin. The first few always cut.
const JOINTS: [&str; 23] = [
    " | ", " @ ", "＠", " · ", "▽", "▼", "／", " / ", " - ", " – ", " — ", " -- ", " at ",
    " in the ", " im ", " in der ", " en el ", " en la ", ", ", " (", "(", "（", " [",
];
const FIRM_JOINTS: usize = 6;
pub(super) const BRACKETS: [(char, char); 5] =
    [('(', ')'), ('（', '）'), ('[', ']'), ('【', '】'), ('〔', '〕')];

pub(super) fn cuts(survey: &Survey, draft: &Draft, line: usize, span: Span) -> Vec<Span> {
    let is_heading = survey.prominence(line) > Prominence::Bold;
    let mut parts = Vec::new();
    for part in at_elements(survey, &span, is_heading) {
        for part in without_dates(survey, draft, &part) {
            let is_date_line = line == draft.anchor.line && !is_heading;
            match is_date_line.then(|| announcement(survey, &part)).flatten() {
                Some(named) => parts.extend(named),
                None => at_joints(survey, part, is_date_line, is_heading, &mut parts),
            }
        }
    }
    parts
}

/// Takes out the record's date, and other dates and times unless they are part of a phrase.
fn without_dates(survey: &Survey, draft: &Draft, part: &Span) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut from = part.start;
    for mention in survey.mentions_in(part).iter().take(MOST_DATES) {
        let (before, after) = (from..mention.span.start, mention.span.end..part.end);
        let is_word = |span: &Span| has_words(survey.slice(span));
        let is_own = mention.span.start < draft.anchor.span.end
            && draft.anchor.span.start < mention.span.end;
        let is_in_phrase = || {
            let is_date = mention.has_day() && (mention.has_month() || mention.has_weekday());
            let is_joined = survey.slice(&after).starts_with(char::is_alphabetic)
                || survey.slice(&before).ends_with(char::is_alphabetic);
            match is_date && !is_joined {
                true => is_word(&before) && is_word(&after),
                false => is_word(&before) || is_word(&after),
            }
        };
        if !is_own && !mention.has_time() && is_in_phrase() {
            continue;
        }
        // The last word of "Good Friday 7pm" or "Film Show 7pm" is the title's as well.
        let shares_word = !mention.has_day()
            && (mention.has_weekday() || mention.span.end > part.end)
            && !survey.slice(&before).trim_end().ends_with(SEPARATORS)
            && is_word(&before);
        let digits = survey.slice(&mention.span).find(char::is_numeric).filter(|_| shares_word);
        parts.push(from..(mention.span.start + digits.unwrap_or(0)).clamp(from, part.end));
        let tag = rest_of_tag(survey.slice(&before), survey.slice(&after));
        let lent = if is_word(&after) {
            lent_word(survey.slice(&mention.span), survey.slice(&after))
        } else {
            0
        };
        from = (mention.span.end + tag - lent).clamp(from, part.end);
    }
    parts.push(from..part.end);
    parts
}

/// The length of a time's last word, where it opens a title too: "20:00 Concierto de primavera".
fn lent_word(time: &str, after: &str) -> usize {
    let word = time.rsplit(' ').next().filter(|_| after.starts_with(' ')).unwrap_or_default();
    if WORDS.senses(word).has(Senses::EVENT) && after[1..].starts_with(is_letter) {
        word.len()
    } else {
        0
    }
}

fn has_words(text: &str) -> bool {
    text.len() > LONGEST_CUT
        || text.contains(is_letter) && !WORDS.covers(text, Senses::FURNITURE | Senses::LABEL)
}

/// The length of what follows a date in a tag such as "【3/27開催】".
fn rest_of_tag(before: &str, after: &str) -> usize {
    let end = after[..after.floor_char_boundary(15)].find('】').filter(|_| before.ends_with('【'));
    end.filter(|&end| WORDS.wholly(&after[..end], Senses::HELD).has(Senses::HELD)).unwrap_or(0)
}

fn at_joints(
    survey: &Survey,
    mut part: Span,
    is_date_line: bool,
    is_heading: bool,
    parts: &mut Vec<Span>,
) {
    while part.len() <= LONGEST_CUT && !part.is_empty() {
        let text = survey.slice(&part);
        let marks = text.char_indices().filter(|&(at, c)| may_open_joint(c, &text[at..]));
        let mut joints = marks.filter_map(|(at, _)| {
            Some((at, JOINTS.iter().position(|joint| text[at..].starts_with(joint))?))
        });
        let is_cut = |&(at, joint): &(usize, usize)| {
            let (left, right) = (&text[..at], &text[at + JOINTS[joint].len()..]);
            let is_firm = !is_heading && joint < FIRM_JOINTS;
            let is_mere_link =
                || WORDS.wholly(right, Senses::FURNITURE).has(Senses::DOCUMENT | Senses::FILLER);
            left.contains(is_letter)
                && (is_firm
                    || is_mere_link()
                    || is_date_line && leads_to_place(left, JOINTS[joint], right))
        };
        let joint = joints.find(is_cut).map(|(at, _)| at);
        let stop = is_date_line.then(|| first_stop(survey, &part)).flatten();
        let Some(at) =
            [joint, stop, next_label(text), after_speaker(text)].into_iter().flatten().min()
        else {
            break;
        };
        parts.push(part.start..part.start + at);
        part.start += at;
    }
    parts.push(part);
}

/// Passes over letters, and over the spaces before most words.
fn may_open_joint(first: char, text: &str) -> bool {
    match text.as_bytes() {
        [b' ', next, ..] if next.is_ascii_alphanumeric() => b"aie".contains(next),
        _ => !first.is_ascii_digit() && !is_letter(first),
    }
}

/// A comma or a bracket is as often within an English name, so it takes an event before it.
fn leads_to_place(left: &str, joint: &str, right: &str) -> bool {
    let is_weak = (joint == ", " || joint.ends_with('(')) && left.is_ascii();
    reads_as_place(right)
        && !reads_as_place(left)
        && (!is_weak || WORDS.senses(left).has(Senses::EVENT))
}

/// Where a label such as "Venue:" or "【対象】" starts, after some other statement.
pub(super) fn next_label(text: &str) -> Option<usize> {
    // A line's first mark closes its own label, unless much comes before it.
    if text.rfind([':', '：', '】']).is_none_or(|mark| mark < SHORTEST_STATEMENT) {
        return None;
    }
    let labels = WORDS.find(text).filter_map(|word| {
        let (before, after) = (&text[..word.span.start], &text[word.span.end..]);
        // "Guest Speaker: Ann Lee" is one statement.
        let is_cutting = word.senses.has(Senses::PLACE_LABEL | Senses::PRICE_LABEL)
            || word.senses.has(Senses::LABEL | Senses::NOT_EVENT)
                && !text[word.span.clone()].starts_with(is_spaced_letter);
        let start = match before.strip_suffix('【') {
            Some(before) => after.starts_with('】').then_some(before.len())?,
            None => (before.ends_with([' ', '、', '／', '）', '。'])
                && after.starts_with([':', '：']))
            .then_some(before.len())?,
        };
        (is_cutting && !WORDS.covers(before, Senses::LABEL)).then_some(start)
    });
    labels.min()
}

/// A span without the words of some senses at its end, and the small words that led to them.
pub(in crate::extract::listing) fn without_words(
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

/// A span without the separators at its ends, and without brackets that are loose or around it all.
pub(in crate::extract::listing) fn trimmed(survey: &Survey, mut span: Span) -> Span {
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
