//! Cuts a line where one statement ends and the next begins.

use super::place::reads_as_place;
use crate::{
    extract::listing::{
        discover::Draft,
        survey::{Prominence, Span, Survey, is_inline},
        vocabulary::{Found, Senses, WORDS},
    },
    hedge::Node,
};

const SEPARATORS: &[char] = &[
    '-', '–', '—', '|', '｜', ',', '、', ';', ':', '：', '/', '／', '·', '•', '・', '@', '＠', '*',
    '■', '●', '◆', '▼', '▶', '»', '›', '>', '＞', '¶', '\u{200b}',
];
/// Where a title may end and a place, a label or a mere link begin. The first few always cut.
const JOINTS: [&str; 14] =
    [" | ", " @ ", "＠", "／", " / ", " - ", " – ", " — ", " -- ", " at ", ", ", " (", "(", "（"];
const FIRM_JOINTS: usize = 3;
const BRACKETS: [(char, char); 5] =
    [('(', ')'), ('（', '）'), ('[', ']'), ('【', '】'), ('〔', '〕')];

pub(super) fn cuts(survey: &Survey, draft: &Draft, line: usize, span: Span) -> Vec<Span> {
    let is_heading = survey.prominence(line) > Prominence::Bold;
    let mut parts = Vec::new();
    for part in at_elements(survey, &span, is_heading) {
        for part in without_dates(survey, draft, &part) {
            at_joints(
                survey,
                part,
                line == draft.anchor.line && !is_heading,
                is_heading,
                &mut parts,
            );
        }
    }
    parts
}

fn at_elements(survey: &Survey, line: &Span, is_heading: bool) -> Vec<Span> {
    let nodes = survey.nodes_of(line);
    if nodes.len() == 1 {
        return vec![line.clone()];
    }
    let is_break = |at: usize| {
        let (before, after) = (survey.slice(&(line.start..at)), survey.slice(&(at..line.end)));
        let touches_date = !survey.mentions_in(&(at.saturating_sub(2)..at + 2)).is_empty();
        let is_bare =
            |offset| survey.node_at(offset).parent().is_none_or(|parent| !is_inline(parent));
        before.trim_end().ends_with(SEPARATORS)
            || after.trim_start().starts_with(SEPARATORS)
            || after.trim_start().starts_with(BRACKETS.map(|pair| pair.0))
            || before.is_empty()
            || after.is_empty()
            || touches_date
            || !is_bare(at - 1) && !is_bare(at + usize::from(after.starts_with(' ')))
    };
    let roles = Senses::LABEL | Senses::SUBTITLE | Senses::HIDDEN;
    // Names in a row make one title, though each has its own link.
    let is_in_row = |own: &Span| {
        let (before, after) =
            (survey.slice(&(line.start..own.start)), survey.slice(&(own.end..line.end)));
        let joins = [", ", " + ", " & ", " / ", "、", ": "];
        let is_link =
            |at: usize| survey.node_at(at).parent().is_some_and(|parent| parent.name() == "a");
        joins.iter().any(|join| {
            before.ends_with(join) && is_link(own.start.saturating_sub(join.len() + 1))
                || after.starts_with(join) && is_link(own.end + join.len())
        })
    };
    let stands_apart = |node: &Node| {
        let own = node.span();
        let is_named = node.name() != "span" || node.attribute("class").is_some();
        survey.markup(*node).has(roles)
            || is_named
                && (WORDS
                    .wholly(node.text(), Senses::FURNITURE)
                    .has(Senses::BADGE | Senses::STATUS))
            || is_named
                && !is_heading
                && (!is_in_row(&own)
                    || WORDS.wholly(node.text(), Senses::FURNITURE).has(Senses::FURNITURE))
                && is_break(own.start)
                && (is_break(own.end) || own.start == line.start && own.len() >= 8)
    };
    let first = survey.hedge.node(nodes.start);
    let inside = first.lineage().take(6).chain(nodes.map(|id| survey.hedge.node(id)));
    let elements = inside.filter(|node| {
        let own = node.span();
        !node.is_text()
            && !own.is_empty()
            && own != *line
            && line.start <= own.start
            && own.end <= line.end
    });
    let mut edges: Vec<usize> = elements
        .filter(stands_apart)
        .flat_map(|node| [node.span().start, node.span().end])
        .collect();
    edges.extend([line.start, line.end]);
    edges.sort_unstable();
    edges.windows(2).map(|pair| pair[0]..pair[1]).filter(|part| !part.is_empty()).collect()
}

/// Takes out the record's date, and other dates and times unless they are part of a phrase.
fn without_dates(survey: &Survey, draft: &Draft, part: &Span) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut from = part.start;
    for mention in survey.mentions_in(part) {
        let before = survey.slice(&(from..mention.span.start));
        let after = survey.slice(&(mention.span.end..part.end));
        let is_word =
            |text: &str| WORDS.letters_besides(text, Senses::FURNITURE | Senses::LABEL) > 0;
        let is_joined =
            after.starts_with(char::is_alphabetic) || before.ends_with(char::is_alphabetic);
        let is_own = mention.span.start < draft.anchor.span.end
            && draft.anchor.span.start < mention.span.end;
        let is_date = mention.has_day() && (mention.has_month() || mention.has_weekday());
        if is_own
            || mention.has_time()
            || !is_word(before) && !is_word(after)
            || is_date && !is_joined && !(is_word(before) && is_word(after))
        {
            // The last word of "Good Friday 7pm" or "Film Show 7pm" is the title's as well.
            let shares_word = !mention.has_day()
                && is_word(before)
                && !before.trim_end().ends_with(SEPARATORS)
                && (mention.has_weekday() || mention.span.end > part.end);
            let digits = survey.slice(&mention.span).find(char::is_numeric).filter(|_| shares_word);
            parts.push(from..(mention.span.start + digits.unwrap_or(0)).clamp(from, part.end));
            from = mention.span.end.min(part.end);
        }
    }
    parts.push(from..part.end);
    parts
}

fn at_joints(
    survey: &Survey,
    mut part: Span,
    is_date_line: bool,
    is_heading: bool,
    parts: &mut Vec<Span>,
) {
    const LONGEST_CUT: usize = 300;
    while part.len() <= LONGEST_CUT && !part.is_empty() {
        let text = survey.slice(&part);
        let joints =
            text.char_indices().filter(|(_, c)| !c.is_alphanumeric()).filter_map(|(at, _)| {
                Some((at, JOINTS.iter().position(|joint| text[at..].starts_with(joint))?))
            });
        let is_cut = |&(at, joint): &(usize, usize)| {
            let (left, right) = (&text[..at], &text[at + JOINTS[joint].len()..]);
            let is_furniture =
                |text| WORDS.wholly(text, Senses::FURNITURE).has(Senses::DOCUMENT | Senses::FILLER);
            left.contains(char::is_alphabetic)
                && (is_furniture(right)
                    || !is_heading && joint < FIRM_JOINTS
                    || is_date_line
                        && reads_as_place(right)
                        && !reads_as_place(left)
                        && WORDS.senses(left).has(Senses::EVENT).max(
                            JOINTS[joint] != ", " && !JOINTS[joint].ends_with('(')
                                || !left.is_ascii(),
                        ))
        };
        let label = WORDS.find(text).find(|word| {
            word.senses.has(Senses::PLACE_LABEL | Senses::PRICE_LABEL)
                && text[..word.span.start].ends_with([' ', '\u{3000}'])
                && text[word.span.end..].starts_with([':', '：'])
                && WORDS.letters_besides(&text[..word.span.start], Senses::LABEL) > 0
        });
        let Some(at) =
            joints.clone().find(is_cut).map(|cut| cut.0).or(label.map(|label| label.span.start))
        else {
            break;
        };
        parts.push(part.start..part.start + at);
        part.start += at;
    }
    parts.push(part);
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
        let last = WORDS.find(text).find(is_last);
        let Some(last) =
            last.filter(|word| !WORDS.senses(&text[word.span.clone()]).has(Senses::EVENT))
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
        let mut text = whole.trim_start_matches(|c| is_edge(c) || c == '.');
        let mut start = span.start + whole.len() - text.len();
        text = text.trim_end_matches(is_edge);
        for (open, close) in BRACKETS {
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
