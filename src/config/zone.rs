//! Time zones by name.

use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, de};

use crate::{typos::closest, zones};

pub fn zone_named(name: &str) -> Result<TimeZone, String> {
    zones::get(name.trim()).map_err(|_| {
        let help = match closest(&name.replace(' ', "_"), zones::names()) {
            Some(meant) => format!("did you mean \"{meant}\"?"),
            None => "name a region and city, such as \"Asia/Tokyo\" or \"America/Chicago\"".into(),
        };
        format!("unknown time zone {name:?}; {help}")
    })
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<TimeZone>, D::Error> {
    zone_named(&String::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}
