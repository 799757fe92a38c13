//! Time zones by name.

use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, de};

use crate::{typos::closest, zones};

pub fn zone_named(name: &str) -> Result<TimeZone, String> {
    // IANA has zones of these names, which are an hour off all summer for most who write them.
    for (short, city, unchanging) in [("EST", "New_York", "Panama"), ("MST", "Denver", "Phoenix")] {
        if name.trim().eq_ignore_ascii_case(short) {
            return Err(format!(
                "{name:?} does not say whether clocks change in summer; write \"America/{city}\" if they do, or \"America/{unchanging}\""
            ));
        }
    }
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
