//! A page with some of its texts left blank, to tell without parsing that only those have changed.

use std::borrow::Cow;

use encoding_rs::UTF_8;
use memchr::{memchr, memchr2_iter};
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
    /// Makes a blank of each text between two tags that `choose` wants.
    pub fn of(
        shown: &Shown,
        charset: Charset,
        mut choose: impl FnMut(&str) -> bool,
    ) -> Option<Self> {
        let bytes = Some(shown.bytes()).filter(|_| charset.0.is_ascii_compatible())?;
        let mut form = Self { charset, print: 0, gaps: Vec::new() };
        let (mut print, mut printed, mut start) = (Xxh3Default::new(), 0, None);
        for at in memchr2_iter(b'<', b'>', bytes) {
            if bytes[at] == b'>' {
                start = Some(at + 1);
                continue;
            }
            let run = start.take().map(|start| bytes[start..at].trim_ascii_start());
            let Some(run) = run.filter(|run| (1..LONGEST_BLANK).contains(&run.len())) else {
                continue;
            };
            let (start, text) = (at - run.len(), run.trim_ascii_end());
            if form.read(text).is_some_and(|text| choose(&text)) {
                print.update(&bytes[printed..start]);
                form.gaps.push(start - printed);
                printed = start + text.len();
            }
        }
        print.update(&bytes[printed..]);
        Some(Self { print: print.digest(), ..form })
    }

    /// What a page has in each blank, if it is otherwise the same. Most will hold what is `usual`.
    pub fn filled<'a>(
        &self,
        shown: &'a Shown,
        usual: impl Fn(usize) -> Option<&'a str>,
    ) -> Option<Vec<Cow<'a, str>>> {
        let (mut rest, mut print) = (shown.bytes(), Xxh3Default::new());
        let mut blanks = Vec::with_capacity(self.gaps.len());
        for &gap in &self.gaps {
            let (printed, after) = rest.split_at_checked(gap)?;
            print.update(printed);
            let blank;
            (blank, rest) = after.split_at(after[..memchr(b'<', after)?].trim_ascii_end().len());
            blanks.push(blank);
        }
        print.update(rest);
        let text = |(index, blank): (usize, &'a [u8])| {
            let is_literal = self.charset.0 == UTF_8 && !blank.contains(&b'&');
            let usual = usual(index).filter(|usual| usual.as_bytes() == blank && is_literal);
            usual.map(Cow::from).or_else(|| self.read(blank))
        };
        (print.digest() == self.print)
            .then(|| blanks.into_iter().enumerate().map(text).collect())?
    }

    /// A text as a hedge would have it. One with rare white space is left to the parser.
    fn read<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
        let decoded = self.charset.0.decode_without_bom_handling_and_without_replacement(bytes)?;
        let text = htmlize::unescape(decoded);
        let is_plain = |text: &str| {
            let mut follows_space = true;
            let is_in_place = |c| match std::mem::replace(&mut follows_space, c == ' ') {
                false if c == ' ' => true,
                _ => !is_blank(c),
            };
            text.chars().all(is_in_place) && !follows_space
        };
        if is_plain(&text) {
            return Some(text);
        }
        let has_gap_at_end = text.starts_with(is_blank) || text.ends_with(is_blank);
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        (!has_gap_at_end && is_plain(&text)).then_some(text.into())
    }
}
