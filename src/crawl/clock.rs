//! The one clock, which `--now` can fix.

use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

use crate::when::Moment;

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    fixed: Option<Moment>,
}

impl From<Option<Moment>> for Clock {
    fn from(fixed: Option<Moment>) -> Self {
        Self { fixed }
    }
}

impl Clock {
    /// The present in a zone. A clock fixed at a date shows the start of that day there.
    pub fn now_in(self, zone: &TimeZone) -> ZonedDateTime {
        let fixed = self.fixed.and_then(|moment| match moment {
            Moment::Day(date) => {
                date.to_zoned_datetime(zone.clone()).ok().map(|day| day.timestamp())
            }
            Moment::At(..) => moment.instant(),
        });
        fixed.unwrap_or_else(Timestamp::now).to_zoned_datetime(zone.clone())
    }

    pub fn now(self) -> Timestamp {
        self.now_in(&TimeZone::UTC).timestamp()
    }
}
