//! The words that say what a rule on a page is about, from `data/recurrence/pages.txt`.

use std::sync::LazyLock;

use regex::Regex;

const FILE: &str = include_str!("../../data/recurrence/pages.txt");

/// Each is compiled when it is first used, which is only after a rule has been found.
macro_rules! lists {
    ($($name:ident $key:literal)*) => {
        $(pub(super) static $name: LazyLock<Regex> = LazyLock::new(|| list($key));)*
    };
}

lists! {
    EVENT "event"  SCHEDULE "schedule"  HOURS "hours"  NO_EVENT "no event"  IDIOM "idiom"
    VERB "verb"  SENTENCE "sentence"  GENERIC "generic"  SMALL "small"
    PLACE_LABEL "place label"  PLACE_LEAD "place lead"  PLACE_NOUN "place noun"
}

fn list(key: &str) -> Regex {
    let lines = FILE.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
    let mut words: Vec<&str> = lines.flat_map(|line| line.split(", ")).collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    let pattern = |word: &&str| {
        // Japanese has no spaces, so its words have no edges.
        let edge = |c: Option<char>| match c {
            Some('*') => "[a-zäöüßé]*",
            // A Unicode word boundary would keep the regex from its fast engine.
            Some(c) if c.is_ascii_alphanumeric() => r"(?-u:\b)",
            _ => "",
        };
        if let Some(ending) = word.strip_suffix('$') {
            return format!("{}$", regex::escape(ending));
        }
        let (first, last) = (word.chars().next(), word.chars().next_back());
        format!("{}{}{}", edge(first), regex::escape(word.trim_matches('*')), edge(last))
    };
    let any = words.iter().map(pattern).collect::<Vec<_>>().join("|");
    Regex::new(&format!("(?i){any}")).expect("escaped words make a valid expression")
}

/// Whether a text has a word of a list, other than within an idiom such as "open mic".
pub(super) fn has(list: &Regex, text: &str) -> bool {
    list.is_match(text) && list.is_match(&IDIOM.replace_all(text, " "))
}
