//! Refuses an `[[example]]` whose start cannot be read, which would otherwise just be ignored.

use jiff::fmt::temporal::Pieces;
use serde::Deserialize;

/// A site's examples, read for their starts alone, so that a fault is shown on its own line.
#[derive(Deserialize)]
pub(super) struct Examples {
    #[serde(default, rename = "example")]
    _all: Vec<ExampleStart>,
}

#[derive(Deserialize)]
struct ExampleStart {
    #[serde(rename = "starts_at")]
    _start: CheckedStart,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct CheckedStart;

impl TryFrom<String> for CheckedStart {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Pieces::parse(text.trim()).map(|_| Self).map_err(|_| {
            format!("{text:?} is not a start; write it as \"2027-07-17\" or \"2027-07-17T19:00\"")
        })
    }
}
