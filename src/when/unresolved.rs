//! Occurrences that may still lack their month or their year.

use super::{
    atom::{Length, PartialDate, Year},
    hours::Hours,
};

/// One occurrence as written. It may still lack its year or its month.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DatePlan {
    pub first: PartialDate,
    pub last: Option<PartialDate>,
    pub length: Option<Length>,
    pub hours: Hours,
}

impl DatePlan {
    pub fn is_range(&self) -> bool {
        self.length.is_some()
            || self.last.is_some_and(|last| {
                let day =
                    |parts: PartialDate| (parts.year, parts.month, parts.day, parts.from_today);
                day(last) != day(self.first)
            })
    }
}

/// An occurrence on its way to a date.
pub(super) struct Pending {
    pub entry: usize,
    pub plan: DatePlan,
    /// A year from outside the entry, which weekdays and order can overrule.
    pub heading: Option<Year>,
    /// The heading itself was inferred from the day of reading.
    pub is_guessed: bool,
    pub borrows_month: bool,
}

impl Pending {
    pub fn month(&self) -> i8 {
        self.plan.first.month.unwrap_or(1)
    }
}
