//! What was found in the passages of a page, kept for its next version, so that only the dates that
//! have changed are parsed.
//!
//! A passage's mentions depend on its text and its dialect alone, so those that are found under a
//! hash of the two are what parsing would give.

use std::{
    hash::BuildHasher,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64_with_seed};

use super::{Dialect, Mention, Part, grammar::Parser, tokens::Passages};

/// A passage of more lines than this is parsed each time.
const MOST_LINES: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DateMemo {
    /// The page's dialect, and a hash of what was known besides its text when that was told.
    dialect: Option<(Dialect, u64)>,
    passages: FxHashMap<u64, Passage>,
    /// How many lines the longest of them has.
    most_lines: usize,
    /// How many passages were parsed, since they were not in the last memo.
    #[serde(skip)]
    pub parsed: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Passage {
    /// Their spans count from the passage's start.
    mentions: Vec<Mention>,
    #[serde(skip)]
    is_on_page: bool,
}

pub(super) type Shared = Arc<Mutex<DateMemo>>;

impl Dialect {
    /// The dialect of a page, which will look its passages up in the memo of the page's last
    /// version. It stays as it was unless the new text speaks against it, so that "3/4" does not
    /// change its month when "25/3" leaves the page.
    pub fn of_next_version(
        text: &str,
        language: Option<&str>,
        zone: &TimeZone,
        mut memo: DateMemo,
    ) -> Self {
        let setting =
            Xxh3DefaultBuilder.hash_one((env!("CARGO_PKG_VERSION"), language, zone.iana_name()));

        let kept = memo.dialect.take().filter(|(_, its)| *its == setting).map(|(kept, _)| kept);
        let kept = kept.filter(|kept| {
            let new = memo.new_text(kept, text);
            2 * new.len() <= text.len() && kept.explains(&new)
        });
        let dialect = kept.unwrap_or_else(|| Self::of_page(text, language, zone));
        memo.dialect = Some((dialect.clone(), setting));
        Self { memo: Some(Arc::new(Mutex::new(memo))), ..dialect }
    }

    /// What it has found so far, for the page's next version.
    pub fn take_memo(&self) -> DateMemo {
        let mut memo = self.memo().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default();
        memo.passages.retain(|_, passage| std::mem::take(&mut passage.is_on_page));
        memo
    }

    pub(super) fn memo(&self) -> Option<MutexGuard<'_, DateMemo>> {
        Some(self.memo.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `part` is what a text is known to be, if anything.
    fn seed(&self, part: Option<Part>) -> u64 {
        rustc_hash::FxBuildHasher.hash_one((self.languages, self.order, self.is_english, part))
    }
}

impl DateMemo {
    pub(super) fn find(&mut self, dialect: &Dialect, text: &str) -> Vec<Mention> {
        let mut found = Vec::new();
        self.each_passage(dialect, text, |span, passage, _| {
            passage.is_on_page = true;
            let placed = passage.mentions.iter().map(|mention| Mention {
                span: span.start + mention.span.start..span.start + mention.span.end,
                atoms: mention.atoms.clone(),
            });
            found.extend(placed);
        });
        found
    }

    pub(super) fn read_as(&mut self, dialect: &Dialect, part: Part, text: &str) -> Option<Mention> {
        let key = xxh3_64_with_seed(text.as_bytes(), dialect.seed(Some(part)));
        let passage = self.passages.entry(key).or_insert_with(|| {
            self.parsed += 1;
            Passage { mentions: Vec::from_iter(dialect.parse_as(part, text)), is_on_page: true }
        });
        passage.is_on_page = true;
        passage.mentions.first().cloned()
    }

    fn new_text(&mut self, dialect: &Dialect, text: &str) -> String {
        let mut new = String::new();
        self.each_passage(dialect, text, |span, _, is_new| {
            new.push_str(if is_new { &text[span] } else { "" });
        });
        new
    }

    /// Gives each passage of a text with its span, and whether it had to be parsed.
    fn each_passage(
        &mut self,
        dialect: &Dialect,
        text: &str,
        mut visit: impl FnMut(std::ops::Range<usize>, &mut Passage, bool),
    ) {
        let (mut passages, mut at) = (Passages::in_languages(dialect.languages), 0);
        // Only parsing tells where a passage ends, so there is a key for each line that it may end with.
        let keys = |text| {
            let lines = str::split_inclusive(text, '\n');
            lines.scan((0, dialect.seed(None)), |(length, key), line| {
                (*length, *key) = (*length + line.len(), xxh3_64_with_seed(line.as_bytes(), *key));
                Some((*length, *key))
            })
        };
        while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
            if let Some(length) = passages.plain_line(rest) {
                at += length;
                continue;
            }
            let mut known = keys(rest).take(self.most_lines);
            if let Some((length, key)) = known.find(|(_, key)| self.passages.contains_key(key))
                && let Some(passage) = self.passages.get_mut(&key)
            {
                visit(at..at + length, passage, false);
                at += length;
                continue;
            }
            let mut passage = Passage { mentions: Vec::new(), is_on_page: false };
            let length = passages.read(rest, 0, &mut |tokens| {
                Parser::new(rest, tokens, dialect, false).read_into(&mut passage.mentions);
            });
            visit(at..at + length, &mut passage, true);
            self.parsed += 1;
            // One that runs to the end of its text might go on in another, unless it has no line end.
            let is_whole = length < rest.len() || !rest.ends_with('\n');
            let last = keys(&rest[..length]).zip(1..).take(MOST_LINES).last();
            if let Some(((_, key), lines)) = last.filter(|((end, _), _)| is_whole && *end == length)
            {
                self.most_lines = self.most_lines.max(lines);
                self.passages.insert(key, passage);
            }
            at += length;
        }
    }
}
