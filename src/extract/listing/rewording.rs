//! Whether new words would be read as the old ones were. When in doubt, they would not.

use jiff::tz::TimeZone;

use super::{
    TextRole,
    discover::PROSE_LINE,
    fields::{LONGEST_CODE, LONGEST_TITLE, SHORTEST_DESCRIPTION},
    repeats::are_one_title,
    status::take_status,
    survey::extent_of,
    vocabulary::{Senses, WORDS, is_letter},
};
use crate::{folding::folded, when::Dialect};

/// A text of another length may be another kind of text.
const MOST_GROWTH: usize = 32;

/// Everything that discovery heeds in a text, apart from dates, is in its known words, its
/// figures, its marks and its length.
pub fn reads_alike<'a>(
    old: &'a str,
    new: &'a str,
    role: TextRole,
    language: Option<&str>,
    zone: &TimeZone,
) -> bool {
    let traits = |text: &'a str| {
        let extent = extent_of(text);
        let may_describe = matches!(role, TextRole::Unused | TextRole::Description);
        let length = [
            extent > LONGEST_CODE,
            extent > LONGEST_TITLE,
            may_describe && extent >= SHORTEST_DESCRIPTION,
        ];
        let known: Vec<Senses> = WORDS.find(text).map(|word| word.senses).collect();
        let dates = Dialect::of_page(text, language, zone).find(text);
        // A short title may hold a date, if all stays as it was up to there.
        let last = dates.iter().rfind(|date| date.has_day() || date.has_time());
        let (dated, rest) = text.split_at_checked(last.map_or(0, |date| date.span.end))?;
        let may_be_dated = role == TextRole::Title && extent <= PROSE_LINE;
        let may_refute = known.iter().any(|senses| senses.has(Senses::NOT_EVENT));
        ((dated.is_empty() || may_be_dated) && !may_refute).then(|| {
            let words = (known, WORDS.covers(rest, Senses::ANY), take_status(text).0 == text);
            (length, words, dated, dates.len(), marks(text))
        })
    };
    old.len().abs_diff(new.len()) <= MOST_GROWTH
        && traits(old).is_some_and(|old| Some(old) == traits(new))
}

/// A text's figures and punctuation, and whether it ends in one. A remark in brackets at its end is no mark.
fn marks(text: &str) -> (String, bool) {
    let remark = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
    let is_mark = |c: &char| *c != ' ' && !is_letter(*c);
    let is_open_to_remark = |text: &str| {
        !text.ends_with(['.', '!', '?', '。', '！', '…', ':', '：'])
            && text.matches('(').count() == text.matches(')').count()
    };
    let plain = remark
        .filter(|(rest, remark)| is_open_to_remark(rest) && !remark.contains(|c| is_mark(&c)));
    let text = plain.map_or(text, |(rest, _)| rest);
    (text.chars().filter(is_mark).collect(), text.ends_with(|c| is_mark(&c)))
}

/// Whether a new title stands to another of its day as the old one did.
pub fn keeps_apart(old: &str, new: &str, other: &str) -> bool {
    let [old, new, other] = [old, new, other].map(folded);
    are_one_title(&old, &other) == are_one_title(&new, &other) && (old == other) == (new == other)
}
