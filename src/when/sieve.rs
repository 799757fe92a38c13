//! Passes over lines of plain prose, which are most of a page, without cutting them into tokens.

use super::words::Languages;

const SLOTS: usize = 1 << 13;

/// For each hash of a run of ASCII letters, the languages with a word that contains such a run.
pub(super) struct Sieve(Box<[Slot]>);

#[derive(Clone, Copy, Default)]
struct Slot {
    any: Languages,
    /// Only words that can be an expression with no digit beside them.
    anchors: Languages,
}

impl Default for Sieve {
    fn default() -> Self {
        Self(vec![Slot::default(); SLOTS].into())
    }
}

fn hash(so_far: usize, letter: u8) -> usize {
    so_far.wrapping_mul(37).wrapping_add(usize::from(letter | 0x20))
}

impl Sieve {
    pub fn add(&mut self, folded: &str, languages: Languages, is_anchor: bool) {
        for run in folded.split(|c: char| !c.is_ascii_alphabetic()).filter(|run| !run.is_empty()) {
            let slot = &mut self.0[run.bytes().fold(0, hash) % SLOTS];
            slot.any = slot.any.with(languages);
            if is_anchor {
                slot.anchors = slot.anchors.with(languages);
            }
        }
    }

    /// The length of a text's first line, if it certainly holds prose and no expression.
    pub fn plain_line(&self, text: &str, languages: Languages) -> Option<usize> {
        let bytes = text.as_bytes();
        let (mut at, mut has_prose) = (0, false);
        loop {
            let (start, mut word) = (at, 0);
            while let Some(&letter) = bytes.get(at).filter(|byte| byte.is_ascii_alphabetic()) {
                (at, word) = (at + 1, hash(word, letter));
            }
            if at > start {
                let slot = self.0[word % SLOTS];
                if slot.anchors.meets(languages) {
                    return None;
                }
                has_prose |= !slot.any.meets(languages);
            }
            match bytes.get(at) {
                None | Some(b'\n') => return has_prose.then_some(at),
                Some(b'0'..=b'9' | 0x80..) => return None,
                _ => at += 1,
            }
        }
    }
}
