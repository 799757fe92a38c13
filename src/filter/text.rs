//! What it means for a text to have the words of a query.
//!
//! Case, accents, width and the kind of kana are ignored. In scripts with spaces a word is found by
//! its beginning, so "art" finds "artists" and not "party". In the others it is found anywhere.

use unicode_normalization::char::is_combining_mark;

use crate::folding::levelled;

/// A shorter word is found only whole.
const SHORTEST_PREFIX: usize = 3;
/// The index has this much of a word. Its `prefix` option lists the lengths in between.
const INDEXED_LENGTH: usize = 7;

/// Phrases that must all be present: each run of characters between spaces, or between quotes.
#[derive(Debug, Default)]
pub struct Query {
    phrases: Vec<String>,
    /// A query with no letter or digit is looked for as it is. Beside words, `&` is no condition.
    symbols: Vec<String>,
}

/// What the index must have for an event that a query finds.
pub enum IndexTerm<'a> {
    Whole(&'a str),
    Prefix(&'a str),
}

impl Query {
    pub fn new(text: &str) -> Self {
        let mut query = Self::default();
        for (index, part) in text.split(['"', '“', '”']).enumerate() {
            let is_quoted = index % 2 == 1;
            for phrase in part.split(|c: char| c.is_whitespace() && !is_quoted) {
                query.add(phrase.trim());
            }
        }
        if !query.phrases.is_empty() {
            query.symbols.clear();
        }
        query
    }

    fn add(&mut self, phrase: &str) {
        let folded = fold(phrase);
        let mut words = folded.split_ascii_whitespace();
        let Some(first) = words.next() else {
            return self.symbols.extend((!phrase.is_empty()).then(|| phrase.to_owned()));
        };
        let last = words.next_back().unwrap_or(first);
        let is_open = is_unspaced_run(last) || last.chars().count() >= SHORTEST_PREFIX;
        let folded = if is_unspaced_run(first) { folded.trim_start() } else { &folded };
        self.phrases.push(if is_open { folded.trim_end() } else { folded }.to_owned());
    }

    /// Whether each phrase is in one of the texts. Later texts are read only if need be.
    pub fn is_in<'a>(&self, texts: impl Iterator<Item = &'a str> + Clone) -> bool {
        if !self.symbols.iter().all(|symbol| texts.clone().any(|text| text.contains(symbol))) {
            return false;
        }
        let mut missing: Vec<_> = self.phrases.iter().collect();
        missing.is_empty()
            || texts.map(fold).any(|text| {
                missing.retain(|phrase| !text.contains(*phrase));
                missing.is_empty()
            })
    }

    pub fn terms(&self) -> impl Iterator<Item = IndexTerm<'_>> {
        let words = self.phrases.iter().flat_map(|phrase| phrase.split_ascii_whitespace());
        words.flat_map(|word| match word.chars().count() {
            2.. if is_unspaced_run(word) => runs_of(2, word).map(IndexTerm::Whole).collect(),
            SHORTEST_PREFIX..INDEXED_LENGTH => vec![IndexTerm::Prefix(word)],
            _ => vec![IndexTerm::Whole(beginning(word))],
        })
    }
}

/// What the index holds of some texts: words, and each character and pair where there are none.
pub fn indexed<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let folded: String = texts.map(fold).collect();
    let mut terms = Vec::new();
    for word in folded.split_ascii_whitespace() {
        match is_unspaced_run(word) {
            true => terms.extend(runs_of(1, word).chain(runs_of(2, word))),
            false => terms.push(beginning(word)),
        }
    }
    terms.sort_unstable();
    terms.dedup();
    terms.join(" ")
}

/// The words in one spelling, with a space before and after each.
fn fold(text: &str) -> String {
    let mut words = String::with_capacity(text.len() + 2);
    let mut script = None;
    for c in levelled(text).chars().filter(|c| !matches!(c, '\'' | '’')) {
        let is_letter = c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c);
        let next = is_letter.then(|| is_unspaced(c));
        if is_letter {
            words.extend((next != script).then_some(' '));
            words.push(c);
        }
        script = next;
    }
    words + " "
}

/// Thai and Lao, Japanese and Chinese; and Korean, which joins particles to its words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3005}'..='\u{9fff}' | '\u{ac00}'..='\u{faff}')
        || matches!(c, '\u{20000}'..='\u{3ffff}')
}

fn is_unspaced_run(word: &str) -> bool {
    word.starts_with(is_unspaced)
}

fn beginning(word: &str) -> &str {
    runs_of(INDEXED_LENGTH, word).next().unwrap_or(word)
}

fn runs_of(length: usize, word: &str) -> impl Iterator<Item = &str> {
    let edges = word.char_indices().map(|(at, _)| at).chain([word.len()]);
    edges.clone().zip(edges.skip(length)).map(|(start, end)| &word[start..end])
}
