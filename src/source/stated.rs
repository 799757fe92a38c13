//! A recurring event that a site's file states by hand.

use jiff::{Timestamp, tz::TimeZone};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::when;

/// An event that repeats by a rule.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Recurring")]
pub struct Stated {
    pub title: String,
    /// Its days and time in words, such as "second Tuesdays at 7pm, except July".
    #[schemars(with = "String")]
    pub when: Phrase,
    pub place: Option<String>,
    pub url: Option<String>,
    pub description: Option<String>,
    pub price: Option<String>,
}

/// Words that are known to give a rule.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Phrase(pub String);

impl TryFrom<String> for Phrase {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // A date with no year is another weekday each year, so the fortnights would slip.
        let read = |second| {
            let now = Timestamp::constant(second, 0).to_zoned_datetime(TimeZone::UTC);
            when::read_recurrences(&text, None, &now)
        };
        let [recurrences, a_year_later] = [1_800_000_000, 1_831_536_000].map(read);
        if recurrences.is_empty() {
            return Err(format!(
                "{text:?} is not a rule; write it like \"every second Tuesday at 7pm\", and try it with `hedgerow date`"
            ));
        }
        if recurrences.iter().chain(&a_year_later).any(when::Recurrence::lacks_anchor) {
            return Err(format!(
                "{text:?} needs one of its days to count from; add it with its year, like \"from 5 January 2027\""
            ));
        }
        Ok(Self(text))
    }
}
