//! Passes over plain prose, which is most of a page, without looking up its words.

use super::languages::Languages;

const SLOTS: usize = 1 << 13;

pub(super) struct Sieve {
    /// For each hash of a run of ASCII letters, the languages with a word that contains such a run.
    slots: Box<[SieveSlot]>,
    /// A bit for each character that begins a word.
    initials: Box<[u64; 1 << 10]>,
}

#[derive(Clone, Copy, Default)]
struct SieveSlot {
    /// As `Languages::summary` gives them, which keeps the table in the fastest cache.
    any: u16,
    /// Only words that can be an expression with no digit beside them.
    anchors: u16,
}

impl Default for Sieve {
    fn default() -> Self {
        Self { slots: vec![SieveSlot::default(); SLOTS].into(), initials: Box::new([0; _]) }
    }
}

fn hash(so_far: usize, letter: u8) -> usize {
    so_far.wrapping_mul(37).wrapping_add(usize::from(letter | 0x20))
}

impl Sieve {
    pub fn add(&mut self, folded: impl Iterator<Item = char>, of: Languages, is_anchor: bool) {
        let (mut folded, mut run) = (folded.peekable(), None);
        if let Some(&first) = folded.peek() {
            self.initials[first as u16 as usize / 64] |= 1 << (first as u32 % 64);
        }
        for c in folded.chain([' ']) {
            if c.is_ascii_alphabetic() {
                run = Some(hash(run.unwrap_or(0), c as u8));
            } else if let Some(run) = run.take() {
                let slot = &mut self.slots[run % SLOTS];
                slot.any |= of.summary();
                slot.anchors |= if is_anchor { of.summary() } else { 0 };
            }
        }
    }

    /// The length of the words with which a text begins, as far as they are certainly in no list.
    #[inline]
    pub fn prose(&self, text: &str, languages: Languages) -> usize {
        let (bytes, languages) = (text.as_bytes(), languages.summary());
        let (mut at, mut end) = (0, 0);
        loop {
            let (start, mut word) = (at, 0);
            while let Some(&letter) = bytes.get(at).filter(|byte| byte.is_ascii_alphabetic()) {
                (at, word) = (at + 1, hash(word, letter));
            }
            let is_whole = at > start && bytes.get(at).is_none_or(u8::is_ascii);
            if !is_whole || self.slots[word % SLOTS].any & languages != 0 {
                break;
            }
            end = at;
            at += usize::from(bytes.get(at) == Some(&b' '));
        }
        // Kana and kanji need no folding.
        let is_unknown = |c: char| {
            matches!(c, '\u{3041}'..='\u{30fa}' | '\u{3400}'..='\u{9fff}')
                && self.initials[c as usize / 64] >> (c as u32 % 64) & 1 == 0
        };
        if end > 0 { end } else { text.len() - text.trim_start_matches(is_unknown).len() }
    }

    /// The length of a text's first line, if it certainly holds prose and no expression.
    pub fn plain_line(&self, text: &str, languages: Languages) -> Option<usize> {
        let (bytes, languages) = (text.as_bytes(), languages.summary());
        let (mut at, mut has_prose) = (0, false);
        loop {
            let (start, mut word) = (at, 0);
            while let Some(&letter) = bytes.get(at).filter(|byte| byte.is_ascii_alphabetic()) {
                (at, word) = (at + 1, hash(word, letter));
            }
            if at > start {
                let slot = self.slots[word % SLOTS];
                if slot.anchors & languages != 0 {
                    return None;
                }
                has_prose |= slot.any & languages == 0;
            }
            match bytes.get(at) {
                None | Some(b'\n') => return has_prose.then_some(at),
                Some(b'0'..=b'9' | 0x80..) => return None,
                _ => at += 1,
            }
        }
    }
}
