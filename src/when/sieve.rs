//! Passes over lines of plain prose, which are most of a page, without cutting them into tokens.

use super::languages::Languages;

const SLOTS: usize = 1 << 13;

/// For each hash of a run of ASCII letters, the languages with a word that contains such a run.
pub(super) struct Sieve(Box<[SieveSlot]>);

#[derive(Clone, Copy, Default)]
struct SieveSlot {
    /// As `Languages::summary` gives them, which keeps the table in the fastest cache.
    any: u16,
    /// Only words that can be an expression with no digit beside them.
    anchors: u16,
}

impl Default for Sieve {
    fn default() -> Self {
        Self(vec![SieveSlot::default(); SLOTS].into())
    }
}

fn hash(so_far: usize, letter: u8) -> usize {
    so_far.wrapping_mul(37).wrapping_add(usize::from(letter | 0x20))
}

impl Sieve {
    pub fn add(&mut self, folded: impl Iterator<Item = char>, of: Languages, is_anchor: bool) {
        let mut run = None;
        for c in folded.chain([' ']) {
            if c.is_ascii_alphabetic() {
                run = Some(hash(run.unwrap_or(0), c as u8));
            } else if let Some(run) = run.take() {
                let slot = &mut self.0[run % SLOTS];
                slot.any |= of.summary();
                slot.anchors |= if is_anchor { of.summary() } else { 0 };
            }
        }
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
                let slot = self.0[word % SLOTS];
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
