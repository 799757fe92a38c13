//! A page with some of its texts left blank, to tell without parsing that only those have changed.

use memchr::{memchr, memchr_iter, memrchr};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Charset, Shown, flatten::is_blank};

/// No text this long is made a blank.
const LONGEST_BLANK: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Form {
    charset: Charset,
    /// A hash of everything but the blanks.
    print: u64,
    /// The number of bytes before each blank, from the one before.
    gaps: Vec<usize>,
}

impl Form {
    /// Makes a blank of each text between two tags that `choose` names, and gives their names.
    pub fn of<T>(
        shown: &Shown,
        charset: Charset,
        mut choose: impl FnMut(&str) -> Option<T>,
    ) -> Option<(Self, Vec<T>)> {
        let bytes = Some(shown.bytes()).filter(|_| charset.0.is_ascii_compatible())?;
        let (mut form, mut names) = (Self { charset, print: 0, gaps: Vec::new() }, Vec::new());
        let (mut print, mut printed, mut tag) = (Xxh3Default::new(), 0, 0);
        for end in memchr_iter(b'<', bytes) {
            let start = memrchr(b'>', &bytes[tag..end]).map_or(end, |at| tag + at + 1);
            tag = end;
            let text = bytes[start..end].trim_ascii();
            let is_candidate = (1..LONGEST_BLANK).contains(&text.len());
            if let Some(name) = is_candidate.then(|| form.read(text, &mut choose)).flatten() {
                let start = end - bytes[start..end].trim_ascii_start().len();
                print.update(&bytes[printed..start]);
                form.gaps.push(start - printed);
                printed = start + text.len();
                names.push(name);
            }
        }
        print.update(&bytes[printed..]);
        Some((Self { print: print.digest(), ..form }, names))
    }

    /// What a page has in each blank, if it is otherwise the same.
    pub fn filled(&self, shown: &Shown) -> Option<Vec<String>> {
        let (mut rest, mut print, mut blanks) = (shown.bytes(), Xxh3Default::new(), Vec::new());
        for &gap in &self.gaps {
            let (printed, after) = rest.split_at_checked(gap)?;
            print.update(printed);
            let blank;
            (blank, rest) = after.split_at(after[..memchr(b'<', after)?].trim_ascii_end().len());
            blanks.push(blank);
        }
        print.update(rest);
        let texts = blanks.iter().map(|blank| self.read(blank, |text| Some(text.to_owned())));
        (print.digest() == self.print).then(|| texts.collect())?
    }

    /// Passes on a text as a hedge would have it. One with rare white space is left to the parser.
    fn read<T>(&self, bytes: &[u8], take: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let decoded = self.charset.0.decode_without_bom_handling_and_without_replacement(bytes)?;
        let text = htmlize::unescape(decoded);
        let is_plain = |c: char| c == ' ' || !is_blank(c);
        if text.starts_with(is_blank) || text.ends_with(is_blank) {
            None
        } else if text.chars().all(is_plain) && !text.contains("  ") {
            take(&text)
        } else {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            text.chars().all(is_plain).then(|| take(&text))?
        }
    }
}
