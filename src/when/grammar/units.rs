//! Dates and durations whose numbers carry units: 令和9年3月5日, 3월 5일, 6ヶ月間.

use super::{Neighbour, Parsed, Parser};
use crate::when::{
    atom::{AtomLink, AtomValue, HOUR, Length, PartialDate, Year},
    languages::Order,
    words::{Kinds, kind::*},
};

/// The Japanese fiscal year is named after the April in which it begins.
const APRIL: i8 = 4;

/// Taiwan counts from 1912, and mostly leaves the era's name out.
pub(super) fn taiwanese(number: i16) -> Option<Year> {
    (100..130).contains(&number).then_some(Year::Full(number + 1911))
}

impl Parser<'_> {
    pub(super) fn date_in_units(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        if let Some(read) = self.era_date_in_digits(at) {
            return Some(read);
        }
        let (year, after_year) =
            self.year_with_unit(at).map_or((None, at), |(year, next)| (Some(year), next));
        let Some((month, after_month)) = self.with_unit(after_year, MONTH_UNIT) else {
            return match year {
                // 3年 alone is a length of time or a school year.
                Some(Year::Short { .. }) => None,
                Some(year) => Some((PartialDate::of_year(year), after_year)),
                None => self.day_with_unit(at, context),
            };
        };
        let bare_day = || {
            let day = self.at(after_month).small()?;
            let next = after_month + 1;
            let is_day = self.weekday_after(next).is_some()
                || (self.at(next).is_mark("-~,·")
                    && self.with_unit(next + 1, MONTH_UNIT).is_none());
            (is_day && !self.leads_to_time(after_month)).then_some((day, next))
        };
        match self.with_unit(after_month, DAY_UNIT).or_else(bare_day) {
            Some((day, next)) => Some((PartialDate::of(year, month, day)?, next)),
            None => Some((PartialDate::of_month(year, month)?, after_month)),
        }
    }

    pub(super) fn with_unit(&self, at: usize, unit: Kinds) -> Parsed<i8> {
        let number = self.at(at).number().filter(|_| self.at(at + 1).is(unit))?;
        Some((number.try_into().ok()?, at + 2))
    }

    fn day_with_unit(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        let (day, next) = self.with_unit(at, DAY_UNIT)?;
        let is_supported = context.date_before().is_some() || self.weekday_after(next).is_some();
        // 一日 is mostly "all day", and "5 日本" has no unit at all.
        let is_plain =
            self.at(at).digits() > 0 && (self.at(at + 1).glued || self.at(at).in_bare_line);
        let is_day = is_supported || (is_plain && self.is_free(at, next));
        is_day.then_some((PartialDate { trails_month: true, ..PartialDate::of_day(day)? }, next))
    }

    /// 令和9, or R9.
    fn era_year(&self, at: usize) -> Parsed<i16> {
        let era = Some(self.at(at)).filter(|era| era.is(ERA))?;
        let number_at = self.skip_dot(at + 1);
        let number = self.at(number_at).number().filter(|number| (1..200).contains(number))?;
        let is_letter = era.end - era.start <= 3;
        let is_era = !is_letter || (self.at(number_at).glued && !self.is_lower_case(at));
        is_era.then_some((era.sense.value + number - 1, number_at + 1))
    }

    /// H28.4.1
    fn era_date_in_digits(&self, at: usize) -> Parsed<PartialDate> {
        let (year, next) = self.era_year(at)?;
        if !self.runs_on(next, "./") || !self.runs_on(next + 2, "./") {
            return None;
        }
        let (month, day) = (self.at(next + 1).small()?, self.at(next + 3).small()?);
        Some((PartialDate::of(Some(Year::Full(year)), month, day)?, next + 4))
    }

    fn year_with_unit(&self, at: usize) -> Parsed<Year> {
        if self.at(at).is(FISCAL_PREFIX) {
            return self.fiscal_year(at + 1);
        }
        let era = self.era_year(at);
        let (number, after_number) = era.or_else(|| Some((self.at(at).number()?, at + 1)))?;
        let unit_at = self.after_same_year(after_number);
        let unit = self.at(unit_at);
        if !unit.is(YEAR_UNIT | FISCAL_UNIT) {
            let stands_alone = era.is_some() && self.at(at).in_bare_line;
            return stands_alone.then_some((Year::Full(number), after_number));
        }
        let year = match number {
            1868..2100 if unit.is(FISCAL_UNIT) => {
                Year::Straddling { year: number, first_month: APRIL }
            }
            1868..2100 => Year::Full(number),
            1..100 => Year::Short { digits: number, maybe_era: true },
            _ if self.at(unit_at + 2).is(MONTH_UNIT) => taiwanese(number)?,
            _ => return None,
        };
        Some((year, self.after_same_year(unit_at + 1)))
    }

    /// Passes the year's other name, as in 2027(令和9)年 or 令和9年(2027年).
    fn after_same_year(&self, at: usize) -> usize {
        if !self.at(at).is_mark("(") {
            return at;
        }
        let other = self.era_year(at + 1).or_else(|| Some((self.at(at + 1).year()?, at + 2)));
        let close = other.map(|(_, next)| self.skip_word(next, YEAR_UNIT | FISCAL_UNIT));
        close.filter(|&close| self.at(close).is_mark(")")).map_or(at, |close| close + 1)
    }

    fn fiscal_year(&self, at: usize) -> Parsed<Year> {
        let token = self.at(at);
        let year = token.year().or(token.small().map(|digits| 2000 + i16::from(digits)))?;
        Some(match self.dialect.order {
            _ if self.runs_on(at + 1, "-/") => (Year::season(year), at + 3),
            Order::YearMonthDay => (Year::Straddling { year, first_month: APRIL }, at + 1),
            // Elsewhere it is named after the year in which it ends.
            _ => (Year::season(year - 1), at + 1),
        })
    }

    /// A duration after its start: 3月から6ヶ月間, "7 pm for 2 hours".
    pub(super) fn length(&self, at: usize, context: Neighbour) -> Parsed<AtomValue> {
        let (count, unit) = (i32::from(self.at(at).number()?), self.at(at + 1));
        let is_introduced = self.before(at).is(LASTING)
            || (context.link == AtomLink::To && !self.before(at).is_mark("-"));
        if !unit.is(LENGTH) || !is_introduced || count == 0 {
            return None;
        }
        let (length, next) = match context.before? {
            AtomValue::Time(_) if unit.is(HOURS_LONG) => {
                let (minutes, next) = self.minutes_after_unit(at + 2).unwrap_or((0, at + 2));
                (Length::Minutes(count * HOUR + i32::from(minutes)), next)
            }
            AtomValue::Time(_) if unit.is(MINUTES_LONG) => (Length::Minutes(count), at + 2),
            _ if unit.is(DAYS_LONG) => (Length::Days(count), at + 2),
            _ if unit.is(WEEKS_LONG) => (Length::Days(count * 7), at + 2),
            _ if unit.is(MONTHS_LONG) => (Length::Months(count), at + 2),
            _ if unit.is(YEARS_LONG) => (Length::Months(count * 12), at + 2),
            _ => return None,
        };
        // 2時間程度 is a guess, not an end.
        (!self.at(next).is(COUNTER)).then_some((AtomValue::Length(length), next))
    }
}
