//! The fields that a feed can state.

use schemars::JsonSchema;
use serde::Deserialize;

/// What a key, column or element holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Id,
    Title,
    /// A date, with or without a time, or Unix time.
    StartsAt,
    /// The time, where it is apart from the date.
    StartTime,
    EndsAt,
    EndTime,
    /// In ISO 8601, such as "PT90M", where there is no end.
    Duration,
    /// When the doors open, which stands for a start that is not given.
    Doors,
    Year,
    Month,
    Day,
    /// The start's hour, as a number.
    Hour,
    Minute,
    /// "AM" or "PM".
    Meridiem,
    AllDay,
    /// The zone of times that have no offset.
    Timezone,
    /// iCalendar's RRULE, RDATE and EXDATE lines.
    Repeats,
    /// The id of the repeating event of which this is a changed occurrence.
    Series,
    /// When that occurrence was to start.
    Replaces,
    Place,
    Address,
    City,
    Region,
    Postcode,
    Latitude,
    Longitude,
    Url,
    Description,
    Image,
    Price,
    Currency,
    Status,
    /// True or false.
    Cancelled,
    /// True or false.
    SoldOut,
    /// True for an event that is to be left out.
    Deleted,
    Note,
    Tags,
    /// A table of further links, by their labels.
    Links,
    /// A table of further fields, by their names.
    Extra,
}

impl Slot {
    /// What says when an event is.
    pub const TIMES: [Self; 4] = [Self::StartsAt, Self::StartTime, Self::EndsAt, Self::EndTime];

    pub fn is_of_venue(self) -> bool {
        (Self::Address..=Self::Longitude).contains(&self)
    }

    pub fn is_flag(self) -> bool {
        matches!(self, Self::AllDay | Self::Cancelled | Self::SoldOut | Self::Deleted)
    }
}

/// A lower rank is more trusted.
pub type Rank = u16;
/// The site's file, or the description of its platform, says so.
pub const MAPPED: Rank = 0;
/// From here up, a name such as "date" could as well date a post.
pub const VAGUE: Rank = 1000;
