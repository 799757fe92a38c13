//! An expression as it is written, before it is given a year and a zone.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    atom::{
        Atom, AtomLink, AtomValue, ClockTime, HALF_DAY, HOUR, PartialDate, TimeRole, TimeStanding,
        Year,
    },
    hours, plan,
    unresolved::DatePlan,
};

/// One expression, which may be partial.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mention {
    /// Its bytes in the text.
    pub span: Range<usize>,
    pub(super) atoms: SmallVec<[Atom; 2]>,
}

impl Mention {
    /// A day of the month: with its month, or marked as a day, as in 17日 or "Fri 14".
    pub fn has_day(&self) -> bool {
        self.dates().any(|parts| parts.has_day())
    }

    pub fn has_month(&self) -> bool {
        self.dates().any(|parts| parts.month.is_some())
    }

    pub fn has_year(&self) -> bool {
        self.dates().any(|parts| parts.year.is_some())
    }

    pub fn has_weekday(&self) -> bool {
        self.dates().any(|parts| parts.weekday.is_some())
    }

    pub fn has_time(&self) -> bool {
        self.clocks().next().is_some()
    }

    /// Its start depends on the day of reading: "Tonight" or "Now – 30 June", but not
    /// "Today, 5 March".
    pub fn is_relative(&self) -> bool {
        self.dates().any(|parts| parts.is_relative())
            && self.plans().iter().any(|plan| plan.first.is_relative())
    }

    /// Counts "today" and "tomorrow" from this day, in place of the day of reading.
    pub fn count_from(&mut self, today: jiff::civil::Date) {
        for atom in &mut self.atoms {
            if let AtomValue::Date(parts) = &mut atom.value {
                *parts = parts.counted_from(today);
            }
        }
    }

    /// A word such as "matinee" or 夜の部 comes before its time.
    pub fn is_showing(&self) -> bool {
        let mut values = self.atoms.iter().map(|atom| &atom.value);
        values.any(
            |value| matches!(value, AtomValue::Time(it) if it.standing == TimeStanding::Showing),
        )
    }

    /// Its time is when the doors open, and it gives no start.
    pub fn is_doors(&self) -> bool {
        self.clocks().next().is_some_and(|first| first.role == Some(TimeRole::Doors))
            && self.clocks().all(|clock| clock.role != Some(TimeRole::Start))
    }

    /// The time of its doors, in minutes after midnight.
    pub fn doors(&self) -> Option<i32> {
        Some(self.clocks().find(|clock| clock.role == Some(TimeRole::Doors))?.minutes)
    }

    /// It runs over several days, months or years. Hours within a day are no range.
    pub fn is_range(&self) -> bool {
        self.atoms.len() > 1 && self.plans().iter().any(DatePlan::is_range)
    }

    /// Whether it is a range of days that includes this one, in whatever year.
    pub fn runs_through(&self, month: i8, day: i8) -> bool {
        let includes = |plan: &DatePlan| {
            let last = plan.last?;
            let from = (plan.first.month.or(last.month)?, plan.first.day?);
            let (to, asked) = ((last.month.or(plan.first.month)?, last.day?), (month, day));
            Some(if from <= to {
                (from..=to).contains(&asked)
            } else {
                from <= asked || asked <= to
            })
        };
        self.atoms.len() > 1 && self.plans().iter().any(|plan| includes(plan) == Some(true))
    }

    /// How many occurrences it lists: one for a range, and at least one.
    pub fn occurrences(&self) -> usize {
        if self.atoms.len() > 1 { self.plans().len().max(1) } else { 1 }
    }

    /// The month, where it is stated, and the day on which each of its occurrences starts.
    pub fn days(&self) -> impl Iterator<Item = (Option<i8>, i8)> {
        // Most mentions have one date, and need no plan.
        let only = if let [Atom { value: AtomValue::Date(only), .. }] = self.atoms[..] {
            Some(only)
        } else {
            None
        };
        let plans = if only.is_some() { Vec::new() } else { self.plans() };
        only.into_iter()
            .chain(plans.into_iter().map(|plan| plan.first))
            .filter_map(|first| Some((first.month, first.day?)))
    }

    /// The start of each of its showings, in minutes after midnight.
    pub fn starts(&self) -> Vec<i32> {
        if !self.has_time() {
            return Vec::new();
        }
        let showings = hours::showings(&self.only_times().atoms).into_iter();
        showings.filter_map(|hours| Some(hours.start?.minutes)).collect()
    }

    pub fn without_times(&self) -> Self {
        self.keeping(|atom| !atom.is_of_time())
    }

    pub fn only_times(&self) -> Self {
        let mut times = self.keeping(Atom::is_of_time);
        times.atoms.iter_mut().take(1).for_each(|first| first.link = AtomLink::None);
        times
    }

    /// The same, where each of its times is known to be a showing.
    pub fn as_showings(&self) -> Self {
        let mut listed = self.clone();
        let times = listed.atoms.iter_mut().filter(|atom| atom.clock().is_some());
        times.skip(1).for_each(|atom| atom.link = AtomLink::And);
        listed
    }

    fn keeping(&self, keep: impl Fn(&Atom) -> bool) -> Self {
        Self { span: self.span.clone(), atoms: self.atoms.iter().copied().filter(keep).collect() }
    }

    /// Its month, if it names one whole month and nothing more.
    pub fn whole_month(&self) -> Option<i8> {
        let [atom] = &self.atoms[..] else { return None };
        atom.date().filter(|date| !date.has_day())?.month
    }

    /// The first year that it states.
    pub fn year(&self) -> Option<i16> {
        self.dates().find_map(|parts| Some(parts.year?.of_month(parts.month.unwrap_or(12))))
    }

    /// Whether one of its times could be this one, given that "7:30" may mean the evening.
    pub fn may_be_at(&self, time: jiff::civil::Time) -> bool {
        let minutes = i32::from(time.hour()) * HOUR + i32::from(time.minute());
        self.clocks().any(|clock| (clock.minutes - minutes) % HALF_DAY == 0)
    }

    /// The year that it gives to the entries under it, and the month that it names in that year.
    pub(super) fn heading(&self) -> Option<(Year, Option<i8>)> {
        let mut dates = self.dates().filter_map(|parts| Some((parts.year?, parts.month)));
        Some(match (dates.next()?, dates.next()) {
            ((Year::Full(year), None), Some((Year::Full(next), None))) if next == year + 1 => {
                (Year::season(year), None)
            }
            (first, _) => first,
        })
    }

    pub(super) fn dates(&self) -> impl Iterator<Item = PartialDate> {
        self.atoms.iter().filter_map(Atom::date)
    }

    fn clocks(&self) -> impl Iterator<Item = ClockTime> {
        self.atoms.iter().filter_map(Atom::clock)
    }

    fn plans(&self) -> Vec<DatePlan> {
        plan::of_atoms(&self.atoms)
    }
}
