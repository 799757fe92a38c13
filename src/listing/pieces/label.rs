//! The label that says what a piece is.

use crate::listing::{
    survey::Survey,
    vocabulary::{Senses, WORDS, is_spaced_letter},
};

const LONGEST_LABEL: usize = 30;
const SHORTEST_STATEMENT: usize = 7;

/// "Meeting" alone heads titles; in "Meeting information" it does not.
pub(super) fn label_senses(survey: &Survey, line: usize) -> Senses {
    let senses = survey.outer_senses(line);
    let naming = Senses::TITLE_LABEL | Senses::EVENT;
    match survey.outer_label(line).filter(|_| senses.has(Senses::TITLE_LABEL)) {
        Some(label) => {
            senses.without(Senses::TITLE_LABEL) | WORDS.wholly(survey.slice(&label), naming)
        }

        None => senses,
    }
}

/// The senses and the length of a label such as "Venue:" or "【会場】" at the start of a text.
pub(super) fn leading_label(text: &str, raw: &str) -> Option<(Senses, usize)> {
    let head = &text[..text.floor_char_boundary(LONGEST_LABEL)];
    let first_mark = head.char_indices().find(|(_, c)| matches!(c, ':' | '：' | '】' | ']'));
    let Some((at, mark)) = first_mark else { return label_before_space(head) };
    let is_bracket = matches!(mark, '】' | ']');
    if names_kind_of_event(&head[..at]) {
        return None;
    }
    let senses = WORDS.wholly(&head[..at], Senses::LABEL | Senses::FILLER).within(Senses::LABEL);
    // In Japanese and Chinese, any short word before a colon is a label.
    let is_short_word = mark == '：'
        && (2..=4).contains(&head[..at].chars().count())
        && !head[..at].contains(|c: char| c.is_ascii() || c.is_numeric())
        && !WORDS.senses(&head[..at]).has(Senses::EVENT);
    let senses = if senses == Senses::NONE && is_short_word { Senses::OTHER_LABEL } else { senses };
    (senses.has(Senses::LABEL) && (!is_bracket || raw.contains(['【', '['])))
        .then_some((senses, at + mark.len_utf8()))
}

/// "Author Talk:" is the first half of a title, where "Event:" and "Talk title:" are labels.
fn names_kind_of_event(text: &str) -> bool {
    let last = text.rsplit(' ').next().unwrap_or_default();
    let senses = WORDS.senses(last);
    text.is_ascii() && senses.has(Senses::EVENT) && !senses.has(Senses::FILLER | Senses::TIME_LABEL)
}

/// Japanese sets a label off with a space alone, and may space it out: "場 所 中央公民館".
fn label_before_space(text: &str) -> Option<(Senses, usize)> {
    let mut ends =
        text.match_indices(' ').take(2).filter(|_| text.starts_with(|c| c >= '\u{3040}'));
    ends.find_map(|(end, _)| {
        let senses = WORDS.wholly(&text[..end], Senses::LABEL);
        senses.without(Senses::TITLE_LABEL).has(Senses::LABEL).then_some((senses, end + 1))
    })
}

/// Where a label such as "Venue:" or "【対象】" starts, after some other statement.
pub(in crate::listing) fn next_label(text: &str) -> Option<usize> {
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
