//! Text as weighted words, the same however it was typed.

use std::{borrow::Cow, ops::Range};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    lexicon::{LEXICON, WordKind},
    spelling::{is_unspaced, singular},
};

/// Longer text is prose in the wrong field, and its start says enough.
const MOST_WORDS: usize = 48;

/// The signs that end the name of the main act.
const LEAD_ENDS: [char; 16] =
    [':', '-', '–', '—', '|', '+', '&', ',', '/', '(', '•', '「', '」', '『', '』', '〜'];

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub hash: u64,
    pub kind: WordKind,
    /// How much the word says: 1 for a rare one.
    pub weight: f32,
    span: Range<usize>,
    /// A bit for each letter used, to rule out most comparisons of spelling.
    letters: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    /// The words with nothing between them, so that "story time" holds "storytime".
    joined: String,
    letters: u64,
    /// A bit for each word's hash, to rule out most searches.
    hashes: u128,
    pub list: Vec<Word>,
    /// Where the main act's name begins in `list`, and where it ends if anything follows it.
    lead: (usize, Option<usize>),
    pub is_retimed: bool,
}

impl Words {
    /// Splits folded text.
    pub fn of(text: &str) -> Self {
        let mut words = Self {
            joined: String::with_capacity(text.len()),
            list: Vec::with_capacity(8),
            ..Self::default()
        };
        words.add(text);
        words
    }

    pub fn add(&mut self, text: &str) {
        let mut rest = text;
        while self.list.len() < MOST_WORDS {
            let (gap, after) = split_while(rest, |c| !c.is_alphanumeric());
            rest = after;
            if gap.len() > 1 && gap.contains(LEAD_ENDS) {
                self.end_lead();
            }
            let Some(first) = rest.chars().next() else { break };
            rest = if first.is_ascii_digit() {
                self.add_number(rest)
            } else if is_unspaced(first) {
                self.add_unspaced(rest)
            } else {
                self.add_spaced(rest)
            };
        }
    }

    /// Times and dates repeat what the start says, so only other numbers are words.
    fn add_number<'a>(&mut self, text: &'a str) -> &'a str {
        let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
        if rest
            .strip_prefix([':', '/'])
            .is_some_and(|on| on.starts_with(|c: char| c.is_ascii_digit()))
        {
            return split_while(rest, |c| c.is_ascii_digit() || matches!(c, ':' | '/')).1;
        }
        let (unit, after_unit) = match rest.chars().next().filter(|&c| is_unspaced(c)) {
            Some(sign) => rest.split_at(sign.len_utf8()),
            None => split_while(rest.trim_start(), |c| c.is_ascii_alphabetic()),
        };
        if LEXICON.markers.time_units.iter().any(|known| known == unit) {
            return after_unit;
        }
        let is_year = digits.len() == 4 && digits.starts_with("20");
        let kind = if is_year { WordKind::YEAR } else { WordKind::Label };
        self.push(digits.strip_prefix('0').filter(|n| !n.is_empty()).unwrap_or(digits), kind);
        let is_ending = LEXICON.markers.number_endings.iter().any(|ending| ending == unit)
            && rest.starts_with(unit);
        if is_ending { after_unit } else { rest }
    }

    fn add_spaced<'a>(&mut self, text: &'a str) -> &'a str {
        let is_letter = |c: char| c.is_alphanumeric() && !c.is_ascii_digit() && !is_unspaced(c);
        let (word, mut rest) = split_while(text, is_letter);
        let mut word = Cow::Borrowed(word);
        // "Lennie's" and "W.I.T.C.H." are one word each.
        let is_initial = word.len() == 1;
        while let Some(on) =
            rest.strip_prefix(|c| matches!(c, '\'' | '’') || is_initial && c == '.')
        {
            let (more, after) = split_while(on, is_letter);
            if more.is_empty() || rest.starts_with('.') && more.len() > 1 {
                break;
            }
            word.to_mut().push_str(more);
            rest = after;
        }
        let (word, rest) = LEXICON.phrase(&word, rest).unwrap_or((singular(&word), rest));
        let (word, listed) = LEXICON.look_up(word);
        let is_label = word.len() == 1 || word.starts_with(|c: char| c.is_ascii_digit());
        // "Group A" ends in a label; "A Quiet Night" starts with an article.
        let is_last = !rest.trim_start().starts_with(is_letter);
        let kind = match listed {
            Some(_) if is_label && is_last => WordKind::Label,
            Some(kind) => kind,
            None if is_label => WordKind::Label,
            None => WordKind::Rare,
        };
        self.push(word, kind);
        rest
    }

    /// Takes out the listed words, and reads what lies between them as overlapping pairs.
    fn add_unspaced<'a>(&mut self, text: &'a str) -> &'a str {
        let (mut run, rest) = split_while(text, is_unspaced);
        let mut unknown = Vec::new();
        let (markers, mut is_counting) = (&LEXICON.markers, false);
        while let Some(first) = run.chars().next() {
            let (numeral, after) = split_while(run, |c| markers.numerals.contains(&c));
            if !numeral.is_empty() && (is_counting || after.starts_with(&markers.counters[..])) {
                self.add_pairs(&mut unknown);
                self.push(&value_of(numeral).to_string(), WordKind::Label);
                run = after;
            } else if let Some(word) = LEXICON.word_at(run) {
                self.add_pairs(&mut unknown);
                let (usual, kind) = LEXICON.look_up(word);
                self.push(usual, kind.unwrap_or(WordKind::Common));
                run = run.strip_prefix(word).unwrap_or_default();
            } else {
                unknown.push(first);
                run = run.strip_prefix(first).unwrap_or_default();
            }
            is_counting = markers.before_count.contains(&first);
        }
        self.add_pairs(&mut unknown);
        rest
    }

    fn add_pairs(&mut self, characters: &mut Vec<char>) {
        let mut start = self.joined.len();
        self.joined.extend(characters.iter());
        for pair in characters.windows(characters.len().clamp(1, 2)) {
            // Two kanji are about a word; a word in kana takes several pairs.
            let kanji = pair.iter().filter(|&&c| c >= '\u{3400}').count();
            let length: usize = pair.iter().map(|c| c.len_utf8()).sum();
            self.note(start..start + length, WordKind::Rare, [0.35, 0.5, 0.8][kanji.min(2)]);
            start += pair.first().map_or(0, |c| c.len_utf8());
        }
        characters.clear();
    }

    fn push(&mut self, word: &str, kind: WordKind) {
        let weight = match kind {
            WordKind::Filler => return,
            WordKind::Billing => return self.end_lead(),
            WordKind::Presenter => return self.lead = (self.list.len(), None),
            WordKind::Retimed => return self.is_retimed = true,
            WordKind::Rare if word.len() > 2 => 1.0,
            WordKind::Rare | WordKind::Label => 0.5,
            _ => 0.35,
        };
        let start = self.joined.len();
        self.joined.push_str(word);
        self.note(start..self.joined.len(), kind, weight);
    }

    fn note(&mut self, span: Range<usize>, kind: WordKind, weight: f32) {
        let text = self.joined.get(span.clone()).unwrap_or_default();
        let letters = text.bytes().fold(0, |letters, byte| letters | 1 << (byte % 64));
        self.letters |= letters;
        let hash = xxh3_64(text.as_bytes());
        self.hashes |= 1 << (hash % 128);
        self.list.push(Word { hash, kind, weight, span, letters });
    }

    fn end_lead(&mut self) {
        if self.lead.1.is_none() && self.list.len() > self.lead.0 {
            self.lead.1 = Some(self.list.len());
        }
    }

    /// The main act: "Ada Quartet" in "Quay Arts presents Ada Quartet: Tidelines, with Orrin Vale".
    pub fn lead(&self) -> &[Word] {
        self.list.get(self.lead.0..self.lead.1.unwrap_or(self.list.len())).unwrap_or_default()
    }

    pub fn joined(&self) -> &str {
        &self.joined
    }

    pub fn text(&self, word: &Word) -> &str {
        self.joined.get(word.span.clone()).unwrap_or_default()
    }

    pub fn has(&self, word: &Word) -> bool {
        self.hashes & 1 << (word.hash % 128) != 0
            && self.list.iter().any(|own| own.hash == word.hash)
    }

    /// Whether a word of `source` is here, perhaps run together with another or mistyped.
    pub fn echoes(&self, word: &Word, source: &Self) -> bool {
        if self.has(word) {
            return true;
        }
        let missing_letters = (word.letters & !self.letters).count_ones();
        if word.span.len() < 4 || word.kind == WordKind::Label || missing_letters > 1 {
            return false;
        }
        let text = source.text(word);
        let is_slip_of = |own: &Word| {
            (own.letters ^ word.letters).count_ones() <= 2
                && own.span.len().max(text.len()) >= 6
                && own.span.len().abs_diff(text.len()) <= 1
                && (own.kind == WordKind::Rare || word.kind == WordKind::Rare)
                && text.is_ascii()
                && strsim::osa_distance(self.text(own), text) == 1
        };
        missing_letters == 0 && self.joined.contains(text) || self.list.iter().any(is_slip_of)
    }
}

/// Whether each side has a label, or a word of one set of alternatives, that the other lacks.
pub(super) fn contrast(these: &[Word], those: &[Word]) -> bool {
    let lacks = |words: &[Word], word: &Word| words.iter().all(|own| own.hash != word.hash);
    these.iter().any(|word| {
        matches!(word.kind, WordKind::Label | WordKind::Contrast(_))
            && lacks(those, word)
            && those.iter().any(|other| other.kind == word.kind && lacks(these, other))
    })
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

/// The value of a kanji numeral below a hundred.
fn value_of(numeral: &str) -> usize {
    numeral.chars().take(3).fold(0, |value, c| {
        match LEXICON.markers.numerals.iter().position(|&n| n == c) {
            Some(0) => value.max(1) * 10,
            digit => value + digit.unwrap_or(0),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::merge::spelling::plain;

    fn split(text: &str) -> String {
        let words = Words::of(&plain(text));
        words.list.iter().map(|word| words.text(word)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn spelling_that_carries_no_meaning_is_removed() {
        assert_eq!(split("Rhythm &amp;amp; Brass at Zoë’s Theatre"), "rhythm brass zoe theater");
        assert_eq!(split("The Third O.W.L. Walk, 7:30 pm"), "3 owl walk");
        assert_eq!(split("3rd OWL walks 7pm"), "3 owl walk");
    }

    #[test]
    fn japanese_is_the_same_in_any_width_kana_or_numeral() {
        assert_eq!(split("第十二回【ｼﾞｬｽﾞ】の夕べ"), "12 じゃず 夕べ");
        assert_eq!(split("第１２回　ジャズの夕べ"), "12 じゃず 夕べ");
        assert_eq!(split("星空観察会"), "星空 観察 会");
    }
}
