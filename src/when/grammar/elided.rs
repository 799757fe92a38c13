//! Bare numbers that borrow their meaning from a neighbour: the 14 of "14-18 March", the 15 of
//! "5/14,15", the 6 of "6-8 pm".

use super::{Neighbour, Parsed, Parser, links::link_of};
use crate::when::{
    atom::{AtomLink, AtomValue, ClockTime, PartialDate},
    languages::Order,
    tokens::TokenForm,
    words::kind::*,
};

/// How many bare numbers may wait for the month that ends their list.
const LONGEST_LIST: usize = 16;

impl Parser<'_> {
    pub(super) fn elided(&self, at: usize, context: Neighbour) -> Parsed<AtomValue> {
        self.at(at).small()?;
        let date = |(parts, next)| (AtomValue::Date(parts), next);
        let time = |(clock, next)| (AtomValue::Time(clock), next);
        None.or_else(|| self.bare_time(at, context).map(time))
            .or_else(|| self.leading_part(at).map(date))
            .or_else(|| self.trailing_part(at, context).map(date))
    }

    /// Whether a figure opens a range or a pair of times: "6-8 pm", "19.30 bis 21 Uhr".
    pub(super) fn leads_to_time(&self, at: usize) -> bool {
        self.figure(at).is_some_and(|(figure, next)| {
            let link = self.at(next);
            let is_linked = link_of(link) == AtomLink::To || link.is(AND) || link.is_mark("&");
            let end_at = if link.is(AT) { next } else { next + 1 };
            // In "Ward 5 - 6:00 pm" and "Fri 14 - 20:00" the dash only parts two things.
            let is_separator = link.is_mark("-")
                && !link.glued
                && next == at + 1
                && self.at(end_at + 1).is_mark(":")
                && (self.before(at).form == TokenForm::Prose || self.before(at).is(ANY_WEEKDAY));
            let is_too_late = figure.hour > 12 && self.at(end_at + 1).is(AM | PM);
            is_linked
                && !is_separator
                && !is_too_late
                && figure.hour <= 24
                && self.time(end_at).is_some()
        })
    }

    fn bare_time(&self, at: usize, context: Neighbour) -> Parsed<ClockTime> {
        let (figure, next) = self.figure(at)?;
        if !self.is_free(at, next) || self.runs_on(next, "./,") || figure.hour > 24 {
            return None;
        }
        let has_minutes = next > at + 1;
        let ends_phrase =
            self.at(next).form != TokenForm::Prose && !self.at(next).is(ANY_MONTH | ORDINAL | OF);
        let is_round = has_minutes && figure.minute % 5 == 0;
        let is_supported = match context.before {
            Some(AtomValue::Time(_)) if context.link == AtomLink::To => has_minutes || ends_phrase,
            Some(AtomValue::Time(_)) => is_round,
            Some(AtomValue::Label(_)) => {
                has_minutes || (ends_phrase && self.dialect.is_english && figure.hour <= 12)
            }
            Some(AtomValue::Date(before)) if before.has_day() || before.weekday.is_some() => {
                let is_introduced = self.before(at).is_mark("@")
                    || self.spelling(at - 1).eq_ignore_ascii_case("at");
                (has_minutes && self.dialect.order != Order::YearMonthDay)
                    || (is_introduced && !self.at(next).is_wording())
            }
            _ if self.before(at).is(MEET) => is_round,
            _ => is_round && self.at(at).in_bare_line && self.dialect.order == Order::DayMonth,
        };
        let clock = self.clock(figure, 0)?;
        (is_supported || self.leads_to_time(at)).then_some((clock, next))
    }

    /// A day or month whose list ends in a full one.
    fn leading_part(&self, at: usize) -> Parsed<PartialDate> {
        if self.is_labelled(at) {
            return None;
        }
        let item = |at| self.bare_day(at).map(|(parts, next)| self.with_weekday(parts, next));
        let (parts, next) = item(at)?;
        let (mut link_at, mut number) = (next, parts.day);
        for _ in 0..LONGEST_LIST {
            let link = link_of(self.at(link_at));
            if link == AtomLink::None {
                return None;
            }
            let item_at = self.skip_word(self.skip_word(link_at + 1, AND), OF);
            if self.with_unit(item_at, MONTH_UNIT).is_some() {
                let is_month =
                    self.with_unit(item_at + 2, DAY_UNIT).is_none() && link != AtomLink::Slash;
                return Some((PartialDate::of_month(None, parts.day?).filter(|_| is_month)?, next));
            }
            let is_day_first = self.day_first(item_at, false).is_some()
                || self.with_unit(item_at, DAY_UNIT).is_some()
                || (self.dialect.order == Order::DayMonth && self.at(item_at).digits() <= 2);
            if is_day_first
                && let Some((last, _)) = self.date(item_at, Neighbour::NONE)
                && last.day.is_some()
                && (last.month.is_some() || self.at(item_at + 1).is(DAY_UNIT))
            {
                // "30 - 2 May" crosses a month; "Session 12 - 3 May" is no range.
                let crosses = link == AtomLink::To && number >= Some(25) && last.day <= Some(7);
                return (number < last.day || crosses).then_some((parts, next));
            }
            let (later, after) = item(item_at)?;
            (link_at, number) = (after, later.day);
        }
        None
    }

    /// A day or month that goes on from a full one.
    fn trailing_part(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        let before = context.date_before().filter(|_| match context.link {
            AtomLink::Slash => self.at(at).glued && self.before(at - 2).is(ANY_MONTH),
            link => matches!(link, AtomLink::To | AtomLink::And),
        })?;
        let (parts, next) = self.bare_day(at).filter(|(_, next)| !self.is_counted(*next))?;
        if !before.has_day() {
            let is_month = before.month.is_some()
                && self.before(at - 1).is(MONTH_UNIT)
                && !self.at(next).is_wording();
            return Some((PartialDate::of_month(None, parts.day?).filter(|_| is_month)?, next));
        }
        let (parts, next) = self.with_weekday(parts, next);
        let (year, next) = self.optional_year(next);
        let link = self.before(at);
        // "May 5, 12 Main Street" and "May 1 - 2nd Quarter" go on to other things.
        let is_tight = (self.at(at).glued && link.glued) || link.is(TO | AND) || link.is_mark("&");
        let ends_phrase =
            !self.at(next).is_wording() || self.at(next).is(FILLER | AND | AT | UNTIL | OF);
        let year_is_past =
            before.year.is_some() && year.is_none() && self.before(at - 1).year().is_some();
        let is_day = parts.weekday.is_some()
            || (parts.day > before.day
                && !year_is_past
                && (is_tight || ends_phrase || year.is_some()));
        (is_day && !self.runs_on(next, "/")).then_some((PartialDate { year, ..parts }, next))
    }
}
