//! The zone that a time names for itself: "3 pm PT", "15:00 UTC+2".

use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Zone {
    /// "Local time", or a name with several meanings.
    Site,
    /// Minutes east of UTC.
    Offset(i16),
    /// A place's clock, by its place in `Words::zones`. People write "EST" all year round, so an
    /// abbreviation does not fix the offset.
    Named(i16),
}

/// Days in January and July 2026.
const SEASONS: [Timestamp; 2] =
    [Timestamp::constant(1_768_000_000, 0), Timestamp::constant(1_784_000_000, 0)];

impl Zone {
    pub fn clock(self, site: &TimeZone) -> Option<TimeZone> {
        match self {
            Self::Site => Some(site.clone()),
            Self::Offset(minutes) => {
                Offset::from_seconds(i32::from(minutes) * 60).ok().map(TimeZone::fixed)
            }
            Self::Named(number) => {
                let name = super::words::zone_name(number)?;
                let named = crate::zones::get(name).ok()?;
                let is_own = name != "UTC" && is_other_name(&named, site);
                Some(if is_own { site.clone() } else { named })
            }
        }
    }
}

/// A site means its own clock by "MT" in Arizona, "GMT" in London and "CST" in Shanghai.
fn is_other_name(named: &TimeZone, site: &TimeZone) -> bool {
    let standard = |zone: &TimeZone| SEASONS.map(|day| zone.to_offset(day)).into_iter().min();
    let shares_letters =
        |day| named.to_offset_info(day).abbreviation() == site.to_offset_info(day).abbreviation();
    // UTC is no place, so nobody there writes "BST" for it.
    (standard(named) == standard(site) && site.iana_name().is_some_and(|name| name != "UTC"))
        || SEASONS.into_iter().any(shares_letters)
}
