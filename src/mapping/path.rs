//! A JSONPath in a file.

use serde::Deserialize;
use serde_json::Value;
use serde_json_path::JsonPath;

use super::value::one_or_many;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Path(pub JsonPath);

impl Path {
    /// What it finds, with each list that it finds taken apart.
    pub fn find<'a>(&self, value: &'a Value) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.0.query(value).into_iter().flat_map(one_or_many)
    }
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const LONGEST: usize = 500;
        // The parser takes exponential time over filters within filters.
        if text.len() > LONGEST || text.matches(['?', '(']).count() > 8 {
            return Err("the JSONPath is too long or has too many filters".into());
        }
        JsonPath::parse(text.trim())
            .map(Self)
            .map_err(|error| format!("{text:?} is not a JSONPath such as \"$.events[*]\": {error}"))
    }
}
