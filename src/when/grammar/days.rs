//! Dates with the names of months and weekdays.

use super::{Neighbour, Parsed, Parser, links::link_of};
use crate::when::{
    atom::{AtomLink, PartialDate, Year},
    languages::Order,
    tokens::TokenForm,
    words::kind::*,
};

impl Parser<'_> {
    /// A date in any form, with its weekday before or after it.
    pub(super) fn date(&self, at: usize, context: Neighbour) -> Parsed<PartialDate> {
        let prefix = self.weekday_before(at);
        if let Some((weekday, next)) = prefix
            && let Some((parts, next)) = self.plain_date(next, Neighbour::NONE, true)
            && parts.has_day()
        {
            let next = self
                .weekday_after(next)
                .filter(|(again, _)| *again == weekday)
                .map_or(next, |(_, next)| next);
            return Some((PartialDate { weekday: Some(weekday), ..parts }, next));
        }
        if let Some((parts, next)) = self.plain_date(at, context, false) {
            return Some(if parts.has_day() {
                self.with_weekday(parts, next)
            } else {
                (parts, next)
            });
        }
        let (weekday, day_at) = prefix?;
        let (parts, next) = self.bare_day(day_at)?;
        // "Mon - Fri 9 - 5" gives hours, and "so 3 more" nothing.
        let ends_week =
            context.date_before().is_some_and(|before| before.month.is_none() && !before.has_day());
        let in_prose = self.at(next).form == TokenForm::Prose
            && (self.is_lower_case(next) || self.is_lower_case(at));
        let is_day =
            !ends_week && !in_prose && !self.is_counted(next) && !self.leads_to_time(day_at);
        is_day.then_some((PartialDate { weekday: Some(weekday), ..parts }, next))
    }

    fn plain_date(&self, at: usize, context: Neighbour, has_weekday: bool) -> Parsed<PartialDate> {
        let token = self.at(at);
        if token.is(ANY_MONTH) {
            return self.month_first(at);
        }
        if token.is(NAMED_DAY) {
            let value = token.sense.value;
            let parts = PartialDate::of(None, (value / 100) as i8, (value % 100) as i8)?;
            // 大晦日ライブ is a title.
            return (self.at(at + 1).form != TokenForm::Prose || self.expects_date)
                .then_some((parts, at + 1));
        }
        if token.is(RELATIVE | NOW) {
            let parts =
                PartialDate { from_today: Some(token.sense.value as i8), ..PartialDate::default() };
            return self.names_day(at).then_some((parts, at + 1));
        }
        if self.time(at).is_some() {
            return None;
        }
        None.or_else(|| self.date_in_units(at, context))
            .or_else(|| self.day_first(at, has_weekday))
            .or_else(|| self.date_in_digits(at, context, has_weekday))
            .or_else(|| self.year_first(at))
    }

    /// Whether "today" or "now" dates something, as opposed to "Book today" or "Today we open".
    fn names_day(&self, at: usize) -> bool {
        let (token, before, after) = (self.at(at), self.before(at), self.at(at + 1));
        let starts_date = |at: usize| {
            let at = self.skip_word(at, OF);
            !self.at(at).is(RELATIVE | NOW)
                && self.date(at, Neighbour::NONE).is_some_and(|(parts, _)| parts.has_day())
        };
        let opens_phrase = !before.is_wording() || before.is(TO | AND | FILLER | ANY_WEEKDAY);
        if link_of(after) == AtomLink::To && starts_date(at + 2) {
            return opens_phrase;
        }
        let time_at = self.skip_word(self.skip_mark(at + 1, ",:-|·@("), FILLER);
        let has_time = self.time(time_at).is_some() || self.time(at + 1).is_some();
        // 本日は and 明日の begin a sentence.
        let stands_alone = token.in_bare_line && !(after.glued && after.is(FILLER));
        token.is(RELATIVE)
            && (self.expects_date && token.in_bare_line
                || opens_phrase && (has_time || stands_alone))
    }

    /// "14", "14th" or "14.", unless it begins a time or a longer figure.
    pub(super) fn bare_day(&self, at: usize) -> Parsed<PartialDate> {
        let parts = PartialDate::of_day(self.at(at).small()?)?;
        let is_figure = self.runs_on(at + 1, ".:") && self.at(at + 2).year().is_none();
        if is_figure || self.time(at).is_some() {
            return None;
        }
        let suffix = self.at(at + 1);
        let has_suffix =
            suffix.is(ORDINAL) && (suffix.glued || !self.spelling(at + 1).starts_with('S'));
        Some((parts, if has_suffix { at + 2 } else { self.skip_ordinal_dot(at + 1) }))
    }

    fn skip_ordinal_dot(&self, at: usize) -> usize {
        if self.dialect.order == Order::DayMonth || self.at(at + 1).is(ANY_MONTH) {
            self.skip_dot(at)
        } else {
            at
        }
    }

    pub(super) fn month_name(&self, at: usize) -> Parsed<i8> {
        let token = Some(self.at(at)).filter(|token| token.is(ANY_MONTH))?;
        let is_short = token.is(SHORT_MONTH) || self.at(at + 2).is_number();
        Some((token.sense.value as i8, if is_short { self.skip_dot(at + 1) } else { at + 1 }))
    }

    /// "March 5, 2027" or "March 2027".
    fn month_first(&self, at: usize) -> Parsed<PartialDate> {
        let (month, after_month) = self.month_name(at)?;
        let day_at = match self.runs_on(after_month, "-/") {
            true => after_month + 1,
            false => self.skip_word(self.skip_mark(after_month, ","), OF),
        };
        if let Some((parts, after_day)) = self.bare_day(day_at)
            && (!self.runs_on(day_at + 1, "/") || self.is_pair_of_days(day_at, month))
            && !self.is_verb(at, after_day)
            && (!self.before(day_at).is_mark(",") || self.year_after(after_day).is_some())
        {
            let (year, next) = self.optional_year(after_day);
            return Some((PartialDate::of(year, month, parts.day?)?, next));
        }
        let (year, next) = self.year_after(after_month)?;
        Some((PartialDate::of_month(Some(year), month)?, next))
    }

    /// The 8/9 of "May 8/9" or "8/9 May".
    pub(super) fn is_pair_of_days(&self, at: usize, month: i8) -> bool {
        let (first, second) = (self.at(at).small(), self.at(at + 2).small());
        first != Some(month) && first < second && !self.runs_on(at + 3, "/")
    }

    /// "5 March 2027", "5th of March", "05-Mar-27".
    pub(super) fn day_first(&self, at: usize, has_weekday: bool) -> Parsed<PartialDate> {
        let (parts, after_day) = self.bare_day(at)?;
        let is_hyphenated = self.is_glued_mark(after_day, "-/") && self.at(after_day + 1).glued;
        // A calendar leaf may read "19 Sun Dec".
        let is_leaf = after_day == at + 1
            && self.at(after_day).is(ANY_WEEKDAY)
            && !self.at(after_day).is(ANY_MONTH | TO)
            && self.at(after_day + 1).is(ANY_MONTH)
            && self.at(after_day + 2).small().is_none_or(|_| self.time(after_day + 2).is_some());
        let month_at = match is_hyphenated || is_leaf {
            true => after_day + 1,
            false => self.skip_word(after_day, OF),
        };
        let (month, after_month) = self.month_name(month_at)?;
        let year_at = after_month + usize::from(is_hyphenated && self.runs_on(after_month, "-/"));
        if self.at(year_at).digits() == 2
            && (year_at > after_month || self.is_short_year(year_at, has_weekday))
        {
            let year = Year::Short { digits: self.at(year_at).number()?, maybe_era: false };
            return Some((PartialDate::of(Some(year), month, parts.day?)?, year_at + 1));
        }
        // In "District 5 March 12" the month belongs to the second number.
        let is_taken = self.month_first(month_at).is_some_and(|(other, _)| {
            let is_usual =
                self.dialect.order == Order::MonthDay && !self.leads_to_time(after_month);
            other.has_day() && (other.year.is_some() || is_usual)
        });
        let is_name = self.is_labelled(at) && self.dialect.order == Order::MonthDay;
        if is_taken || is_name || self.is_verb(month_at, after_month) {
            return None;
        }
        let (year, next) = self.optional_year(after_month);
        // Japanese headings give the month twice: "07 July".
        let is_month_twice = self.dialect.order == Order::YearMonthDay
            && parts.day == Some(month)
            && !has_weekday
            && after_day == at + 1
            && self.weekday_after(next).is_none();
        Some((
            if is_month_twice {
                PartialDate::of_month(year, month)
            } else {
                PartialDate::of(year, month, parts.day?)
            }?,
            next,
        ))
    }

    /// The 27 of "Sat 8 May 27", which could also be a day or an hour.
    fn is_short_year(&self, at: usize, has_weekday: bool) -> bool {
        let goes_on = self.at(at + 1).is_wording()
            || self.runs_on(at + 1, ".:/")
            || self.at(at + 2).is_number() && self.time(at + 2).is_none();
        (20..40).contains(&self.at(at).small().unwrap_or(0))
            && (has_weekday || self.at(at).in_bare_line)
            && !goes_on
            && !self.leads_to_time(at)
    }

    /// "2027-Mar-05" or "2027 March".
    fn year_first(&self, at: usize) -> Parsed<PartialDate> {
        let year = Some(Year::Full(self.at(at).year()?));
        let month_at = at + 1 + usize::from(self.is_glued_mark(at + 1, "-/."));
        let (month, next) = self.month_name(month_at)?;
        match self.month_first(month_at) {
            Some((parts, next)) => {
                parts.year.is_none().then_some((PartialDate { year, ..parts }, next))
            }
            None if self.is_verb(month_at, next) => None,
            None => Some((PartialDate::of_month(year, month)?, next)),
        }
    }

    /// "5 may be", "we march 5 miles".
    fn is_verb(&self, month_at: usize, next: usize) -> bool {
        self.at(month_at).is(DOUBTFUL)
            && self.is_lower_case(month_at)
            && (self.at(next).form == TokenForm::Prose || self.is_counted(next))
            && self.dialect.is_english
    }

    pub(super) fn optional_year(&self, at: usize) -> (Option<Year>, usize) {
        self.year_after(at).map_or((None, at), |(year, next)| (Some(year), next))
    }

    fn year_after(&self, at: usize) -> Parsed<Year> {
        let year_at = match self.runs_on(at, "-/") {
            true => at + 1,
            false => self.skip_word(self.skip_mark(self.skip_dot(at), ","), OF),
        };
        if self.at(year_at).is_mark("'") && self.at(year_at + 1).digits() == 2 {
            let digits = self.at(year_at + 1).number()?;
            return Some((Year::Short { digits, maybe_era: false }, year_at + 2));
        }
        if let Some((year, next)) = self.broken_year(year_at) {
            return Some((Year::Full(year), next));
        }
        let in_own_calendar = || {
            let year = self.at(year_at).number()? - self.dialect.languages.years_ahead()?;
            (2000..2100).contains(&year).then_some(year)
        };
        let year = self.at(year_at).year().or_else(in_own_calendar);
        let year = year.filter(|_| self.time(year_at).is_none())?;
        let begins_date = self.runs_on(year_at + 1, "-/.") && self.runs_on(year_at + 3, "-/.");
        (!begins_date).then_some((Year::Full(year), year_at + 1))
    }

    /// "20 27" at the end of a line: editors split a year into two elements when it is retyped.
    pub(super) fn broken_year(&self, at: usize) -> Parsed<i16> {
        let (head, tail) = (self.at(at), self.at(at + 1));
        let year = match (head.number()?, tail.digits()) {
            (20, 2) => 2000 + tail.number()?,
            (head @ 200..205, 1) => head * 10 + tail.number()?,
            _ => return None,
        };
        (year < 2050 && self.at(at + 2).form == TokenForm::LineEnd).then_some((year, at + 2))
    }

    /// A weekday, and where the date that it heads would begin.
    fn weekday_before(&self, at: usize) -> Parsed<i8> {
        let token = Some(self.at(at)).filter(|token| token.is(ANY_WEEKDAY))?;
        // The 日 of 開催日 is no Sunday.
        let ends_word = token.glued && self.before(at).is_wording();
        if !token.is(WEEKDAY) && (ends_word || token.is(DAY_UNIT | MONTH_UNIT | DIGIT)) {
            return None;
        }
        let next = self.skip_mark(self.skip_dot(at + 1), ",-|·/:");
        let next = if self.at(next).is(OF) { self.skip_dot(next + 1) } else { next };
        Some((token.sense.weekday, next))
    }

    pub(super) fn with_weekday(&self, parts: PartialDate, at: usize) -> (PartialDate, usize) {
        match self.weekday_after(at) {
            Some((weekday, next)) => (PartialDate { weekday: Some(weekday), ..parts }, next),
            None => (parts, at),
        }
    }

    /// "(Fri)", ".Fri.", " Friday", (月・祝).
    pub(super) fn weekday_after(&self, at: usize) -> Parsed<i8> {
        let at = self.skip_dot(at);
        if self.at(at).is_mark("(") {
            let mut weekday = None;
            for inner in at + 1..at + 7 {
                let token = self.at(inner);
                match weekday {
                    Some(weekday) if token.is_mark(")") => return Some((weekday, inner + 1)),
                    None if token.is(ANY_WEEKDAY) => weekday = Some(token.sense.weekday),
                    _ if token.is(HOLIDAY) || token.is_mark("·/,.") => {}
                    _ => return None,
                }
            }
            return None;
        }
        let token =
            Some(self.at(at)).filter(|token| token.is(ANY_WEEKDAY) && !token.is_number())?;
        if token.is(WEEKDAY) {
            return Some((token.sense.weekday, at + 1));
        }
        let after = self.at(at + 1);
        // 水族館, "Sun Ra", and the Finnish Thursday in "5 May to 7 May".
        let begins_words =
            after.form == TokenForm::Prose && (after.glued || self.is_lower_case(at));
        let is_other = token.is(TO | ANY_MONTH)
            || (token.glued && token.is(DAY_UNIT | MONTH_UNIT) && self.before(at).is_number());
        let is_name = after.form == TokenForm::Prose
            && self.spelling(at).contains(char::is_lowercase)
            && self.dialect.order != Order::YearMonthDay;
        let next = self.skip_word(self.skip_dot(at + 1), HOLIDAY);
        (!begins_words && !is_other && !is_name).then_some((token.sense.weekday, next))
    }
}
