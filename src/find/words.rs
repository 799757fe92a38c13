//! The words of `data/link-words.txt`, and how to look for them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::folding::levelled;

static LISTS: LazyLock<FxHashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut lists = FxHashMap::<_, Vec<_>>::default();
    let lines = include_str!("../../data/link-words.txt").lines();
    for (name, words) in
        lines.filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(": "))
    {
        lists.entry(name).or_default().extend(words.split(", ").map(pattern));
    }
    lists
});

fn pattern(word: &str) -> String {
    let spelled = SpacedText::of(word).0;
    let is_unspaced = word.chars().any(|c| c >= '\u{2e80}');
    let start = usize::from(is_unspaced || word.starts_with('*'));
    let end = spelled.len() - usize::from(is_unspaced || word.ends_with('*'));
    spelled[start..end].to_owned()
}

/// A text in one spelling, with one space on each side of every word and number.
pub(super) struct SpacedText(String);

impl SpacedText {
    pub fn of(text: &str) -> Self {
        let mut apart = String::new();
        let mut last = ' ';
        // An address runs its words together, as in "MeetingDates2027".
        for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
            if last.is_lowercase() && c.is_uppercase() || last.is_numeric() != c.is_numeric() {
                apart.push(' ');
            }
            apart.push(c);
            last = c;
        }
        let levelled = levelled(&apart);
        let words = levelled.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(format!(" {} ", words.collect::<Vec<_>>().join(" ")))
    }

    pub fn has(&self, list: &str) -> bool {
        self.share(list).is_some()
    }

    /// How much of the text, from 0 to 1, is its longest word of the list.
    pub fn share(&self, list: &str) -> Option<f64> {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
        let found = LISTS.get(list)?.iter().filter(|word| self.0.contains(*word));
        Some(found.map(|word| letters(word)).max()? as f64 / letters(&self.0) as f64)
    }

    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.0.split(' ').filter(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    }
}
