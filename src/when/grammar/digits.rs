//! Dates in digits: 2027-03-05, 5.3.27, 3/5.

use super::{Neighbour, Parsed, Parser, links::link_of, units::taiwanese};
use crate::when::{
    atom::{AtomLink, PartialDate, Year},
    languages::Order,
    tokens::{Token, TokenForm},
    words::kind::*,
};

/// Two or three numbers with one separator.
pub(in crate::when) struct Chain<'a> {
    first: &'a Token,
    second: &'a Token,
    third: Option<&'a Token>,
    pub separator: char,
    pub next: usize,
}

impl<'a> Chain<'a> {
    /// `None` if the numbers go on, as in a phone number.
    pub fn at(tokens: &'a [Token], at: usize) -> Option<Self> {
        let first = tokens.get(at).filter(|first| first.digits() > 0)?;
        let TokenForm::Mark(separator @ ('.' | '/' | '-' | '·' | '_')) = tokens.get(at + 1)?.form
        else {
            return None;
        };
        let linked = |at: usize| {
            let (mark, number) = (tokens.get(at)?, tokens.get(at + 1)?);
            (mark.form == TokenForm::Mark(separator) && number.digits() > 0)
                .then_some((number, mark.glued && number.glued))
        };
        let (second, is_tight) = linked(at + 1)?;
        let is_hour = tokens.get(at + 5).is_some_and(|mark| mark.glued && mark.is_mark(":"))
            && tokens.get(at + 6).is_some_and(|minutes| minutes.glued && minutes.digits() == 2);
        // Spaces, as in "5. 3. 2027", need a full year to show that this is one date.
        let third = linked(at + 3).filter(|&(third, tight)| {
            let has_year = first.year().or(third.year()).is_some() && separator != '-';
            (tight && is_tight && !(is_hour && third.digits() <= 2 && first.digits() <= 2))
                || (has_year && (!is_tight || third.year().is_some()))
        });
        let third = third.map(|(third, _)| third);
        let next = at + if third.is_some() { 5 } else { 3 };
        let goes_on = third.is_some() && linked(next).is_some_and(|(_, tight)| tight);
        let is_iso = first.year().is_some();
        // The last dot of "Fr 05. 19.30" is a time's.
        let is_spaced_pair = separator == '.'
            && tokens.get(next).is_some_and(|dot| dot.is_mark("."))
            && !linked(next).is_some_and(|(_, tight)| tight);
        // 14・15 is a list, and so is 7・14・21日.
        if separator == '·' {
            let is_padded = [Some(first), Some(second), third]
                .iter()
                .all(|part| part.is_some_and(|part| part.digits() >= 2));
            let stands_alone = tokens
                .get(next)
                .is_none_or(|after| !after.glued || after.form == TokenForm::LineEnd);
            let follows_word = first.glued && at > 0 && tokens[at - 1].form != TokenForm::LineEnd;
            (is_padded && stands_alone && is_tight && !follows_word).then_some(())?;
        }
        // A file's name has a whole date, as in "Agenda_2027_03_05".
        if separator == '_' {
            third.and_then(|third| first.year().or(third.year()))?;
        }
        // An editor may split "Tues. 9/21" into two elements, which leaves a space.
        let is_split = separator == '/'
            && tokens[at + 1].glued
            && tokens[at.saturating_sub(2)..at].iter().any(|token| token.is(ANY_WEEKDAY));
        let holds =
            is_split || is_tight || third.is_some() || is_spaced_pair || is_iso && separator != '-';
        (holds && (is_iso || !goes_on)).then_some(Self { first, second, third, separator, next })
    }

    pub fn is_pair(&self) -> bool {
        self.third.is_none()
    }

    /// The day that the numbers name in one order, if there is such a day.
    pub fn read(&self, order: Order) -> Option<PartialDate> {
        let year = |token: &Token| match token.digits() {
            2 => token.number().map(|digits| Year::Short { digits, maybe_era: false }),
            3 if order == Order::YearMonthDay && self.separator != '-' => {
                taiwanese(token.number()?)
            }
            _ => token.year().map(Year::Full),
        };
        let (first, second) = (self.first, self.second.small()?);
        match (order, self.third) {
            (Order::YearMonthDay, Some(third)) => {
                PartialDate::of(Some(year(first)?), second, third.small()?)
            }
            (Order::MonthDay, Some(third)) => {
                PartialDate::of(Some(year(third)?), first.small()?, second)
            }
            (Order::DayMonth, Some(third)) => {
                PartialDate::of(Some(year(third)?), second, first.small()?)
            }
            (Order::DayMonth, None) => PartialDate::of(None, second, first.small()?),
            (_, None) => PartialDate::of(None, first.small()?, second),
        }
    }

    fn read_any(&self, usual: Order) -> Option<PartialDate> {
        let orders = [usual, Order::MonthDay, Order::DayMonth, Order::YearMonthDay];
        orders.into_iter().find_map(|order| self.read(order))
    }

    pub fn is_padded(&self) -> bool {
        self.first.digits() == 2 && self.second.digits() == 2
    }
}

impl Parser<'_> {
    pub(super) fn date_in_digits(
        &self,
        at: usize,
        context: Neighbour,
        has_weekday: bool,
    ) -> Parsed<PartialDate> {
        let Some(chain) = Chain::at(self.tokens, at) else { return self.compact_date(at) };
        let read = match chain.third {
            Some(third) => self.triple(at, &chain, third),
            None if chain.first.digits() == 4 || chain.second.digits() == 4 => {
                return self.month_or_season(at, &chain).map(|parts| (parts, chain.next));
            }
            None => self.pair(at, &chain, context, has_weekday),
        };
        let next = if chain.separator == '.' { self.skip_dot(chain.next) } else { chain.next };
        let has_unit = self.at(next).glued && self.at(next).is(DAY_UNIT) && next == chain.next;
        read.map(|parts| (parts, next + usize::from(has_unit)))
    }

    fn triple(&self, at: usize, chain: &Chain, third: &Token) -> Option<PartialDate> {
        let order = self.dialect.order;
        if chain.first.digits() == 4 || third.digits() == 4 {
            return chain.read_any(order);
        }
        if chain.first.digits() == 3 && order != Order::YearMonthDay {
            return None;
        }
        let is_version = chain.separator == '.' && self.is_labelled(at);
        // Japanese addresses end in 1-22-7.
        let is_address = chain.separator == '-'
            && order == Order::YearMonthDay
            && !(chain.is_padded() && third.digits() == 2 && self.at(at).in_bare_line)
            && self.weekday_after(chain.next).is_none();
        chain
            .read_any(order)
            .filter(|_| !is_version && !is_address && !self.at(chain.next).is_mark("%"))
    }

    fn pair(
        &self,
        at: usize,
        chain: &Chain,
        context: Neighbour,
        has_weekday: bool,
    ) -> Option<PartialDate> {
        let (order, next) = (self.dialect.order, chain.next);
        let weekday_follows = self.weekday_after(next).is_some();
        let is_closed = self.is_glued_mark(next, ".");
        match chain.separator {
            // With a hyphen, most are ranges, but not the Dutch "ma 03-05" or the Chinese "05-03".
            '-' => chain.read(order).filter(|_| {
                let follows_weekday = has_weekday && chain.is_padded() && !self.leads_to_time(at);
                let is_alone = order == Order::YearMonthDay
                    && chain.is_padded()
                    && self.at(at).in_bare_line
                    && context.before.is_none()
                    && self.time(at + 2).is_none();
                order != Order::MonthDay && (weekday_follows || follows_weekday || is_alone)
            }),
            // "Sat 20.15" may be a time.
            '.' if has_weekday && !is_closed => {
                let is_odd_time = chain.second.small().is_some_and(|minute| minute % 5 != 0);
                chain.read(order).filter(|_| is_odd_time || !self.leads_to_time(at))
            }
            '/' if self
                .month_name(next)
                .is_some_and(|(month, _)| self.is_pair_of_days(at, month)) =>
            {
                None
            }
            _ if has_weekday || weekday_follows => chain.read_any(order),
            _ if !self.is_free(at, next) || self.runs_on(next, ":") => None,
            '/' => chain
                .read_any(order)
                .filter(|_| context.date_before().is_some() || !self.is_fraction(at, chain)),
            _ => chain.read(order).filter(|_| self.supports_dotted_pair(at, chain, context)),
        }
    }

    /// "1/2 off", "2 3/4" and "24/7".
    fn is_fraction(&self, at: usize, chain: &Chain) -> bool {
        let in_prose = self.at(chain.next).form == TokenForm::Prose
            && (self.is_lower_case(chain.next) || self.before(at).is(OF));
        match (chain.first.small(), chain.second.small()) {
            (Some(24), Some(7)) => {
                self.dialect.order != Order::DayMonth || !self.at(at).in_bare_line
            }
            (Some(above), Some(below @ 2..=4)) if above < below && chain.second.digits() == 1 => {
                in_prose || self.before(at).is_number()
            }
            _ => false,
        }
    }

    /// Whether "5.14" is a date rather than a decimal or a time.
    fn supports_dotted_pair(&self, at: usize, chain: &Chain, context: Neighbour) -> bool {
        let (order, next, is_alone) = (self.dialect.order, chain.next, self.at(at).in_bare_line);
        let is_usual = match order {
            Order::DayMonth if self.is_glued_mark(next, ".") => true,
            Order::YearMonthDay => {
                is_alone
                    || (self.before(at).form == TokenForm::LineEnd && chain.second.digits() == 2)
            }
            _ => {
                is_alone
                    && (chain.is_padded() || self.expects_date)
                    && context.before.is_none()
                    && !self.leads_to_time(at)
            }
        };
        let follows = context.date_before().is_some_and(|before| match before.month {
            None => before.year.is_some(),
            // After 5.3.2027, whose year is last, comes a time.
            Some(_) => {
                context.link != AtomLink::None
                    && self.follows_dotted_date()
                    && (before.year.is_none()
                        || self.placed.last().is_some_and(|last| {
                            order == Order::YearMonthDay || self.at(last.first).year().is_some()
                        }))
            }
        });
        let leads = link_of(self.at(next)) == AtomLink::To
            && Chain::at(self.tokens, next + 1).is_some_and(|end| !end.is_pair());
        is_usual || follows || leads || self.time(next).is_some()
    }

    fn follows_dotted_date(&self) -> bool {
        let last = self.placed.last().map_or(0..0, |placed| placed.first..placed.next);
        last.into_iter().any(|at| self.at(at).is_number() && self.runs_on(at + 1, "."))
    }

    /// 2027/03, 03/2027, 2026-27 or 2026/2027.
    fn month_or_season(&self, at: usize, chain: &Chain) -> Option<PartialDate> {
        if !self.is_free(at, chain.next) {
            return None;
        }
        let Some(year) = chain.first.year() else {
            let year = chain.second.year().filter(|_| chain.separator != '-')?;
            return PartialDate::of_month(Some(Year::Full(year)), chain.first.small()?);
        };
        let second = chain.second.number()?;
        let is_next_year = second == year + 1
            || (second == (year + 1) % 100 && (second > 12 || chain.separator == '-'));
        if is_next_year {
            return Some(PartialDate::of_year(Year::season(year)));
        }
        // "Ordinance 2019-04" is a serial number.
        let is_serial = chain.separator == '-' && !self.at(at).in_bare_line;
        let goes_on =
            self.runs_on(chain.next, "./") || self.at(chain.next).is(MONTH_UNIT | ANY_MONTH);
        PartialDate::of_month(Some(Year::Full(year)), chain.second.small()?)
            .filter(|_| !is_serial && !goes_on)
    }

    /// 20270305, where a date is expected.
    fn compact_date(&self, at: usize) -> Parsed<PartialDate> {
        let TokenForm::Number { value: value @ 19_000_000..21_000_000, digits: 8 } =
            self.at(at).form
        else {
            return None;
        };
        let year = Year::Full((value / 10_000) as i16);
        let parts = PartialDate::of(Some(year), (value / 100 % 100) as i8, (value % 100) as i8)?;
        (self.expects_date && self.at(at).in_bare_line).then_some((parts, at + 1))
    }
}
