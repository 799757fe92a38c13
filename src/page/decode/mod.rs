//! Bytes to text.

mod declared;

use std::borrow::Cow;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::Error;

/// Sites cut excerpts in the middle of a character. The wrong encoding fails far more often than
/// once in this many characters outside ASCII.
const CHARACTERS_PER_FAULT: usize = 50;

/// An encoding, named by any of its WHATWG labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "&str")]
pub struct Charset(pub(super) &'static Encoding);

impl Charset {
    /// The one that an XML document's declaration names.
    pub fn of_xml(bytes: &[u8]) -> Option<Self> {
        declared::in_xml(bytes).map(Self)
    }
}

impl std::str::FromStr for Charset {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(|| {
            format!(
                "{label:?} is not an encoding; give one such as \"utf-8\", \"shift_jis\", \
                 \"euc-jp\" or \"windows-1252\""
            )
        })
    }
}

impl From<Charset> for &str {
    fn from(charset: Charset) -> Self {
        charset.0.name()
    }
}

impl TryFrom<String> for Charset {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        label.parse()
    }
}

pub(super) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    encoding: &'static Encoding,
    has_faults: bool,
}

impl<'a> Decoded<'a> {
    /// Decodes by the first of: a byte order mark, the site's `encoding`, the HTTP header's
    /// `charset`, a `<meta>` tag, an XML declaration, UTF-8.
    pub fn new(bytes: &'a [u8], charset: Option<&str>, encoding: Option<Charset>) -> Self {
        let given = encoding.or_else(|| charset?.parse().ok()).map(|charset| charset.0);
        let encoding =
            given.or_else(|| declared::in_html(bytes)).or_else(|| declared::in_xml(bytes));
        let encoding = encoding.unwrap_or(encoding_rs::UTF_8);
        let (text, encoding, has_faults) = encoding.decode(bytes);
        Self { text, encoding, has_faults }
    }

    pub fn charset(&self) -> Charset {
        Charset(self.encoding)
    }

    /// Refuses the text if the part of it that is used is garbled.
    pub fn check(&self, used: &str) -> Result<(), Error> {
        let faults = if self.has_faults { used.matches('\u{fffd}').count() } else { 0 };
        let characters = || used.chars().filter(|c| !c.is_ascii()).count();
        match faults > 0 && faults * CHARACTERS_PER_FAULT > characters() {
            true => Err(Error::Encoding(self.encoding.name())),
            false => Ok(()),
        }
    }
}
