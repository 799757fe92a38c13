//! A year, month, weekday or marked day on its own.

use super::{Neighbour, Parsed, Parser, links::link_of};
use crate::when::{
    atom::{AtomLink, PartialDate, Year},
    languages::Order,
    tokens::TokenForm,
    words::kind::*,
};

impl Parser<'_> {
    pub(super) fn lone_part(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        if self.before(at).form == TokenForm::LineEnd
            && let Some((year, next)) = self.broken_year(at)
        {
            return Some((PartialDate::of_year(Year::Full(year)), next));
        }
        match self.at(at) {
            token if token.digits() > 2 => self.lone_year(at, context),
            token if token.digits() > 0 => self.marked_day(at),
            token if token.is(ANY_MONTH) => self.lone_month(at, context),
            _ => self.lone_weekday(at),
        }
    }

    fn lone_year(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        let (year, next) = (self.at(at).year()?, at + 1);
        let is_in_figure = self.before(at).digits() >= 3
            || (self.after_figure(at) > next && self.at(next + 1).year().is_none());
        // In "July 23 (2028 budget)" the year is the title's.
        let begins_title = context.date_before().is_some_and(|before| before.has_day())
            && self.at(next).form == TokenForm::Prose;
        let is_year = self.is_free(at, next) && !is_in_figure && !begins_title;
        is_year.then_some((PartialDate::of_year(Year::Full(year)), next))
    }

    fn lone_month(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        let (token, (month, next)) = (self.at(at), self.month_name(at)?);
        // "February 30" is a mistake, not February.
        if token.is(MONTH) && self.bare_day(next).is_some() && !self.is_counted(next + 1) {
            return None;
        }
        let is_linked = (context.date_before().is_some() && context.link != AtomLink::None)
            || (link_of(self.at(next)) != AtomLink::None && self.at(next + 1).is(ANY_MONTH));
        // "You may", "May we", "May I", but "May Events" and "the end of May".
        let heads_clause = self.at(next).form == TokenForm::Prose
            && (self.is_lower_case(next) || self.spelling(next).starts_with("I "));
        let is_verb = token.is(DOUBTFUL)
            && (self.is_lower_case(at) || (heads_clause && !self.before(at).is(OF | TO)));
        let is_month = token.in_bare_line || is_linked || (token.is(MONTH) && !is_verb);
        Some((PartialDate::of_month(None, month).filter(|_| is_month)?, next))
    }

    fn lone_weekday(&self, at: usize) -> Parsed<PartialDate> {
        let token = self.at(at);
        let parts = PartialDate { weekday: Some(token.sense.weekday), ..PartialDate::default() };
        if token.is(WEEKDAY) {
            return Some((parts, at + 1));
        }
        let is_bracketed = self.before(at).is_mark("(") && self.weekday_after(at - 1).is_some();
        // The 月 of 前の月 and the 日 of 土日祝.
        let is_in_word = (token.glued
            && (self.before(at).is_number() || self.before(at).is_wording()))
            || (self.at(at + 1).glued && self.at(at + 1).is_wording());
        let stands_alone = token.in_bare_line && !token.is(TO | DIGIT) && !is_in_word;
        (token.is(SHORT_WEEKDAY) && (is_bracketed || stands_alone))
            .then_some((parts, self.skip_dot(at + 1)))
    }

    /// "14th", "14 Fri" or 14(金), but not "14th Street" or "2nd Friday".
    fn marked_day(&self, at: usize) -> Parsed<PartialDate> {
        let (parts, next) = self.bare_day(at).filter(|_| !self.is_labelled(at))?;
        let is_ordinal = self.at(at + 1).is(ORDINAL);
        let counts_weeks = next > at + 1 && parts.day <= Some(5) && self.at(next).is(ANY_WEEKDAY);
        let (parts, after_weekday) = self.with_weekday(parts, next);
        if parts.weekday.is_some() {
            let heads_date = self.at(next).is(ANY_WEEKDAY)
                && self.date(next, Neighbour::NONE).is_some_and(|(date, _)| date.month.is_some());
            let in_prose = self.at(next).is(WEEKDAY) && self.before(at).form == TokenForm::Prose;
            return (!counts_weeks && !heads_date && !in_prose).then_some((parts, after_weekday));
        }
        // In Japan, "1st 19:30" is the evening's first set.
        if is_ordinal
            && self.spelling(at + 1).is_ascii()
            && self.dialect.order == Order::YearMonthDay
        {
            return None;
        }
        let ends_phrase = self.at(at).in_bare_line
            && !self.at(next).is(COUNTER | AND)
            && !self.at(next).is_mark("&,")
            || (self.before(at).is(OF)
                && (!self.at(next).is_wording() || self.at(next).is(FILLER)));
        (is_ordinal && ends_phrase).then_some((parts, next))
    }
}
