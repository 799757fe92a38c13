//! The places within a statement where one field might end and another begin.

use serde::{Deserialize, Serialize};

use crate::{
    hedge::Node,
    listing::{
        survey::{Span, Survey},
        vocabulary::{Senses, WORDS},
    },
};

/// Of more joints than this, the first few and the last count.
const MOST_JOINTS: usize = 5;
const LONGEST_SEARCHED: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::listing) enum Joint {
    /// The end of a line, a date or a label.
    Edge,
    Element,
    /// A month, a year or a weekday.
    Period,
    Dash,
    Slash,
    Colon,
    Comma,
    Stop,
    Space,
    Quote,
    OpeningBracket,
    ClosingBracket,
    /// "with", or "を開催".
    Word,
    /// "at", or "@".
    At,
}

#[derive(Clone)]
pub(super) struct Segment {
    pub span: Span,
    pub opener: Joint,
    pub closer: Joint,
}

/// Each segment between two neighbouring joints, with `true`, and from each joint to either end.
pub(super) fn parted(whole: &Segment, joints: &[(Span, Joint)]) -> Vec<(Segment, bool)> {
    let mut stretches = Vec::with_capacity(3 * joints.len());
    for (at, (joint, kind)) in joints.iter().enumerate() {
        let head = Segment { span: whole.span.start..joint.start, closer: *kind, ..*whole };
        let tail = Segment { span: joint.end..whole.span.end, opener: *kind, ..*whole };
        stretches.extend([(head, at == 0), (tail, at + 1 == joints.len())]);
        if let Some((next, closer)) = joints.get(at + 1) {
            stretches.push((
                Segment {
                    span: joint.end..next.start.max(joint.end),
                    opener: *kind,
                    closer: *closer,
                },
                true,
            ));
        }
    }
    stretches
}

/// Where one text node ends and the next begins.
pub(super) fn element_joints(survey: &Survey, span: &Span) -> Vec<(Span, Joint)> {
    const MOST: usize = 8;
    let nodes = survey.nodes_of(span).skip(1).map(|id| survey.hedge.node(id));
    let starts = nodes.filter(|node| node.is_text() && !goes_on_in_bold(survey, *node));
    let starts = starts.map(|text| text.span().start);
    starts.filter(|at| span.contains(at)).take(MOST).map(|at| (at..at, Joint::Element)).collect()
}

/// An editor may split one bold name in two: `<b>Board </b><b>Meeting</b>`.
fn goes_on_in_bold<'a>(survey: &Survey<'a>, text: Node<'a>) -> bool {
    let bold = |text: Node<'a>| {
        let is_plain =
            |it: &Node| matches!(it.name(), "b" | "strong") && it.attributes().count() == 0;
        text.parent().filter(is_plain)
    };
    let before = || bold(survey.node_at(text.span().start.checked_sub(1)?));
    bold(text).zip(before()).is_some_and(|(own, before)| before.subtree().end == own.id())
}

pub(super) fn phrase_joints(survey: &Survey, span: &Span) -> Vec<(Span, Joint)> {
    let text = survey.slice(span);
    let text = &text[..text.floor_char_boundary(LONGEST_SEARCHED)];
    let marks = text.char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric());
    let mut joints: Vec<(Span, Joint)> = marks
        .filter_map(|(at, c)| {
            let end = at + c.len_utf8();
            Some((at..end, of_mark(&text[..at], c, &text[end..])?))
        })
        .collect();
    for word in WORDS.find(text) {
        // Japanese says "at" after the place.
        if word.senses.has(Senses::PLACE) && !text.is_ascii() {
            let particle = WORDS.at(text, word.span.end, Senses::AFTER_PLACE);
            joints.extend(particle.map(|particle| (particle, Joint::Word)));
        }
        if !word.senses.has(Senses::AT | Senses::JOINT) {
            continue;
        }
        joints.push((word.span, if word.senses.has(Senses::AT) { Joint::At } else { Joint::Word }));
    }
    joints
        .iter_mut()
        .for_each(|(joint, _)| *joint = span.start + joint.start..span.start + joint.end);
    let periods = survey.mentions_in(span).iter().map(|period| &period.span);
    let at_edges = periods.filter(|it| (it.start <= span.start) != (it.end >= span.end));
    joints
        .extend(at_edges.map(|it| (it.start.max(span.start)..it.end.min(span.end), Joint::Period)));
    joints.sort_by_key(|(joint, _)| joint.start);
    // Marks in a row are one joint, of the most telling kind.
    joints.dedup_by(|(next, next_kind), (joint, kind)| {
        let are_one = survey.slice(&(joint.end..next.start)).trim().is_empty();
        if are_one {
            (joint.end, *kind) = (joint.end.max(next.end), Joint::max(*kind, *next_kind));
        }
        are_one
    });
    if joints.len() > MOST_JOINTS {
        joints.drain(MOST_JOINTS - 1..joints.len() - 1);
    }
    joints
}

fn of_mark(before: &str, mark: char, after: &str) -> Option<Joint> {
    let is_wide = |c: char| c >= '\u{2e80}' && !('\u{ac00}'..='\u{d7af}').contains(&c);
    let is_spaced = before.ends_with(' ') || after.starts_with(' ');
    Some(match mark {
        '@' if before.is_empty() || is_spaced || before.ends_with(is_wide) => Joint::At,
        '＠' => Joint::At,
        '-' | '–' | '—' | '~' | '～' | '〜' if is_spaced => Joint::Dash,
        '/' | '+' | '|' if is_spaced || before.ends_with(is_wide) => Joint::Slash,
        '／' => Joint::Slash,
        ':' if is_spaced || before.ends_with(is_wide) => Joint::Colon,
        '：' => Joint::Colon,
        ',' | ';' if is_spaced => Joint::Comma,
        '、' | '，' => Joint::Comma,
        '.' | '!' | '?' if is_spaced && before.rsplit([' ', '.']).next()?.len() > 2 => Joint::Stop,
        '。' if !after.is_empty() => Joint::Stop,
        ' ' if before.ends_with(is_wide) && after.starts_with(is_wide) => Joint::Space,
        '「' | '」' | '『' | '』' | '“' | '”' | '„' | '"' | '«' | '»' | '《' | '》' => {
            Joint::Quote
        }
        '(' | '（' | '[' | '【' | '〔' | '＜' => Joint::OpeningBracket,
        ')' | '）' | ']' | '】' | '〕' | '＞' if !after.is_empty() => Joint::ClosingBracket,
        _ => return None,
    })
}
