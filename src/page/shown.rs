//! A page without what changes on every request and shows nothing.
//!
//! It does not parse. Whatever it is unsure of it keeps, which at worst costs a full reading.

use memchr::{memchr, memchr_iter, memmem};
use xxhash_rust::xxh3::xxh3_64;

use super::tokens::{is_named, raw_text_end};

/// A page's bytes less its scripts other than JSON, styles, comments, hidden inputs, CSRF tokens
/// and nonces.
pub struct Shown(Vec<u8>);

impl Shown {
    pub fn of(bytes: &[u8]) -> Self {
        let mut kept = Vec::with_capacity(bytes.len());
        let nonce = memmem::Finder::new("nonce=\"");
        let mut add = |mut shown: &[u8]| {
            while let Some(at) = nonce.find(shown) {
                let (before, value) = shown.split_at(at + nonce.needle().len());
                kept.extend_from_slice(before);
                let is_token = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/=-_".contains(byte);
                shown = &value[value.iter().take_while(is_token).count()..];
            }
            kept.extend_from_slice(shown);
        };
        let (mut copied, mut from) = (0, 0);
        while let Some((start, unseen)) = next_unseen(bytes, from) {
            let rest = &bytes[start..];
            let Some(length) = unseen.length(rest) else { break };
            from = start + length;
            // After anything but a tag, this may be text in an attribute's value.
            let follows_tag = matches!(bytes[..start].trim_ascii_end().last(), None | Some(b'>'));
            if follows_tag && unseen.is_noise(&rest[..length]) {
                add(&bytes[copied..start]);
                copied = from;
            }
        }
        add(&bytes[copied..]);
        Self(kept)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn digest(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

#[derive(Clone, Copy)]
enum Unseen {
    Comment,
    Script,
    Style,
    Input,
    Meta,
    Link,
}

fn next_unseen(bytes: &[u8], from: usize) -> Option<(usize, Unseen)> {
    memchr_iter(b'<', &bytes[from..]).find_map(|at| {
        let tag = &bytes[from + at + 1..];
        let (name, unseen) = match [tag.first()? | 0x20, tag.get(1)? | 0x20] {
            [b'!', b'-'] => return tag.starts_with(b"!--").then_some((from + at, Unseen::Comment)),
            [b's', b'c'] => ("script", Unseen::Script),
            [b's', b't'] => ("style", Unseen::Style),
            [b'i', b'n'] => ("input", Unseen::Input),
            [b'm', b'e'] => ("meta", Unseen::Meta),
            [b'l', b'i'] => ("link", Unseen::Link),
            _ => return None,
        };
        is_named(tag, name).then_some((from + at, unseen))
    })
}

impl Unseen {
    /// The length of the markup at the start of `rest`, if it ends.
    fn length(self, rest: &[u8]) -> Option<usize> {
        let tag = start_tag(rest)?;
        let end_tag = |name| {
            let at = raw_text_end(rest, name)?;
            Some(at + start_tag(&rest[at..])?.len())
        };
        match self {
            Self::Comment => memchr_iter(b'>', rest)
                .find(|&at| rest[..at].ends_with(b"--") || rest[..at].ends_with(b"--!"))
                .map(|at| at + 1),
            // In SVG, a script or style can close itself.
            Self::Script if !tag.ends_with(b"/>") => end_tag("script"),
            Self::Style if !tag.ends_with(b"/>") => end_tag("style"),
            _ => Some(tag.len()),
        }
    }

    fn is_noise(self, markup: &[u8]) -> bool {
        let tag = start_tag(markup).unwrap_or(markup);
        let has = |word: &str| {
            tag.windows(word.len()).any(|part| {
                part[0] | 0x20 == word.as_bytes()[0] && part.eq_ignore_ascii_case(word.as_bytes())
            })
        };
        match self {
            Self::Comment | Self::Style => true,
            Self::Script => !has("json"),
            Self::Input => has("type=\"hidden\"") || has("type='hidden'") || has("type=hidden"),
            Self::Meta => has("csrf") || has("nonce"),
            Self::Link => has("stylesheet") || has("preload"),
        }
    }
}

fn start_tag(markup: &[u8]) -> Option<&[u8]> {
    memchr(b'>', markup).map(|end| &markup[..=end])
}
