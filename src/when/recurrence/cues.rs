//! The words of `data/recurrence`. They have a trie of their own, since only a text that may hold
//! a recurrence needs them.

use std::sync::LazyLock;

use crate::when::{
    languages::{Languages, entries},
    words::{DateWords, Kinds, kinds, split_key},
};

macro_rules! files {
    ($($code:literal)*) => {
        [$(($code, include_str!(concat!("../../../data/recurrence/", $code, ".txt")))),*]
    };
}

const FILES: [(&str, &str); 8] = files!("en" "ja" "de" "fr" "es" "it" "nl" "pt");

pub(super) fn language_codes() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(code, _)| *code)
}

/// Each job, with its key in the files. `data/recurrence/en.txt` says what they mean.
pub(super) mod cue {
    super::kinds! {
        EVERY "every"  WEEKLY "weekly"  MONTHLY "monthly"  WEEK "week"  MONTH "month"  DAY "day"
        HABITUAL "habitual"  DAYS "days"  EVERY_WEEKS "every weeks"  EVERY_MONTHS "every months"
        OTHER "other"  WEEK_PARITY "week parity"  MONTHS "months"  LASTING "lasting"  ENDING_IN "ending in"
        NTH "nth"  LAST "last"  RECENT "recent"  LAST_DAY "last day"  ORDINAL "ordinal"  NUMBERED "numbered"
        COUNT "count"  AFTER "after"  BEFORE "before"
        FROM "from"  UNTIL "until"  UNTIL_AFTER "until after"  AT "at"
        TO "to"  AND "and"  SMALL "small"  OF "of"  OPEN "("  CLOSE ")"
        EXCEPT "except"  EXCEPTED "excepted"  NO "no"  CONDITION "condition"
        HOLIDAYS "holidays"  YEAR_END "year end"  VAGUE "vague"  SOME "some"
        MORNING "morning"  EVENING "evening"  PRELUDE "prelude"
    }
}

pub(super) static CUES: LazyLock<DateWords> = LazyLock::new(|| {
    let mut words = DateWords::new();
    for (code, file) in FILES {
        for (key, list) in entries(file) {
            let (name, first) = split_key(key);
            if let Some((language, kinds)) = Languages::tagged(code).zip(cue::of_key(name)) {
                words.add_list(language, kinds, first.unwrap_or(0), list);
            }
        }
    }
    words
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_known() {
        for (code, file) in FILES {
            for (key, _) in entries(file) {
                assert!(cue::of_key(split_key(key).0).is_some(), "{code}: {key}");
            }
        }
    }
}
