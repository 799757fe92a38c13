//! Whether some words can be the name of something.

use super::words::{GENERIC, PLACE_LABEL, SENTENCE, SMALL};

pub(super) const LONGEST_NAME: usize = 90;

pub(super) fn is_mark(c: char) -> bool {
    !c.is_alphanumeric() && !"()（）「」『』\"'“”".contains(c)
}

/// A text as a name, unless it is a sentence, a time, or only words such as "Our meetings".
pub(super) fn name_in(text: &str) -> Option<String> {
    let mut name = text.trim_matches(is_mark);
    while let Some(small) = SMALL.find(name).last().filter(|word| word.end == name.len()) {
        name = name[..small.start].trim_matches(is_mark);
    }
    let plain = without_asides(name);
    let rest = SMALL.split(&GENERIC.split(&plain).concat()).concat();
    let is_name = rest.chars().filter(|c| c.is_alphabetic()).count() > 1
        && name.chars().count() <= LONGEST_NAME
        && !name.contains(['：', '。', '、'])
        && !name.contains(": ")
        && !SENTENCE.is_in(name)
        && !PLACE_LABEL.is_all_of(name);
    is_name.then(|| name.to_owned())
}

/// A text without what it has in brackets.
pub(super) fn without_asides(text: &str) -> String {
    let mut depth = 0usize;
    let is_outside = |c: &char| {
        let was_outside = depth == 0;
        match c {
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    };
    text.chars().filter(is_outside).collect()
}
