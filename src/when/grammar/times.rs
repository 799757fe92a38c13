//! Times of day.

use super::{Parsed, Parser, links::link_of};
use crate::when::{
    atom::{AtomLink, ClockTime, Face, HOUR},
    languages::Order,
    tokens::TokenForm,
    words::{Kinds, kind::*},
    zone::Zone,
};

/// Late shows are listed up to 29:59, under the day before.
const LAST_HOUR: i8 = 29;

const FIRST_LIKELY_HOUR: i8 = 6;

/// An hour and minutes as written.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub hour: i8,
    pub minute: i8,
    pub is_padded: bool,
    /// It has a colon or a unit, so it can only be a time.
    pub is_marked: bool,
    pub has_unit: bool,
}

fn in_zone(clock: ClockTime, next: usize, zone: Parsed<Zone>) -> (ClockTime, usize) {
    zone.map_or((clock, next), |(zone, next)| (ClockTime { zone: Some(zone), ..clock }, next))
}

impl Parser<'_> {
    /// A time that needs no support from its neighbours.
    pub(super) fn time(&self, at: usize) -> Parsed<ClockTime> {
        let is_introduced = self.at(at).is(AT);
        let at = if is_introduced { self.skip_mark(at + 1, ".:") } else { at };
        let token = self.at(at);
        if token.is(NAMED_HOUR) {
            return self.named_hour(at);
        }
        // The German "am" heads a date, not a time.
        let leading = if token.is(FILLER) { 0 } else { token.sense.kinds & HALF_DAY };
        let is_introduced = is_introduced || leading != 0;
        let figure_at = at + usize::from(leading != 0);
        let (figure, next) = self.figure(figure_at).filter(|_| !self.before(at).is_mark("$€£¥"))?;
        let has_oclock = self.at(next).is(OCLOCK)
            || (self.at(next).is(HOUR_UNIT) && !self.at(next + 1).is_number());
        let next = next + usize::from(has_oclock);
        let (half, next) = self.half_day_after(figure_at, figure, next).unwrap_or((0, next));
        let is_time = match figure.is_marked {
            _ if has_oclock || half != 0 => true,
            true => is_introduced || !self.may_be_duration(figure_at, figure),
            false => {
                is_introduced
                    && self.at(figure_at).digits() > 0
                    && !self.is_counted(next)
                    && !self.goes_on_as_date(next)
            }
        };
        let clock =
            self.clock(figure, if half == 0 { leading } else { half }).filter(|_| is_time)?;
        if token.glued && self.is_time_designator(at.wrapping_sub(1)) {
            let clock = ClockTime { face: Face::TwentyFour, ..clock };
            return Some(in_zone(clock, next, self.timestamp_zone(next)));
        }
        Some(in_zone(clock, next, self.zone(next)))
    }

    /// "Noon", but not the band "Midnight Oil".
    fn named_hour(&self, at: usize) -> Parsed<ClockTime> {
        let is_introduced = self.before(at).is_mark("-~@,") || self.before(at).is(TO | FILLER);
        let is_name = self.at(at + 1).form == TokenForm::Prose && !self.is_lower_case(at);
        let clock = ClockTime::new(i32::from(self.at(at).sense.value) * HOUR, Face::Said);
        // "Orchestre Minuit"
        let ends_name = self.before(at).form == TokenForm::Prose
            && !self.is_lower_case(at)
            && self
                .spelling(at - 1)
                .rsplit(' ')
                .next()
                .is_some_and(|word| word.starts_with(char::is_uppercase))
            && self.at(at + 1).form == TokenForm::LineEnd;
        (is_introduced || !is_name && !ends_name).then(|| in_zone(clock, at + 1, self.zone(at + 1)))
    }

    /// "1h30" and 一時 ("for a while") are times only next to a date or another time.
    fn may_be_duration(&self, at: usize, figure: Figure) -> bool {
        let is_short = figure.hour < FIRST_LIKELY_HOUR
            && !figure.is_padded
            && self.spelling(at + 1).is_ascii();
        figure.has_unit
            && (is_short || self.at(at).digits() == 0)
            && self.placed.last().is_none_or(|last| last.next + 1 < at)
    }

    fn goes_on_as_date(&self, next: usize) -> bool {
        self.at(next).is(ANY_MONTH | DAY_UNIT | MONTH_UNIT | ORDINAL | OF)
            || self.runs_on(next, "./")
    }

    /// The T of 2027-03-05T19:00.
    pub(super) fn is_time_designator(&self, at: usize) -> bool {
        self.at(at).glued && self.spelling(at) == "T" && self.before(at).is_number()
    }

    /// "John 5:16" or "5:16-24", but not "Elton John 7:30".
    fn is_verse(&self, at: usize) -> bool {
        let (Some(chapter), Some(verse @ 10..)) = (self.at(at).small(), self.at(at + 2).small())
        else {
            return false;
        };
        let is_passage = self.runs_on(at + 3, "-")
            && self.at(at + 4).small() > Some(verse)
            && !self.runs_on(at + 5, ":.");
        let is_round = verse % 15 == 0 || (verse % 5 == 0 && chapter > 12);
        let follows_book = || {
            let before = self.text.get(..self.at(at).start).unwrap_or_default();
            let before = before.trim_end_matches([' ', '.', '\u{a0}']);
            self.dialect.languages.books().any(|book| before.ends_with(book))
        };
        (is_passage && verse % 5 != 0) || ((is_passage || !is_round) && follows_book())
    }

    pub(super) fn figure(&self, at: usize) -> Parsed<Figure> {
        let token = self.at(at);
        let number = token.number()?;
        let is_padded = token.digits() == 2 && number < 10;
        let has_unit = self.at(at + 1).is(HOUR_UNIT);
        let figure = |minute, is_marked, next| {
            Some((
                Figure { hour: number.try_into().ok()?, minute, is_padded, is_marked, has_unit },
                next,
            ))
        };
        if token.digits() > 2 {
            // "730pm", "kl. 1900", "1900 hrs"
            let (hour, minute) = ((number / 100) as i8, (number % 100) as i8);
            let is_military = self.at(at + 1).is(OCLOCK)
                || self.before(at).is(AT)
                || self.before(at.wrapping_sub(1)).is(AT) && self.before(at).is_mark(".");
            let is_glued =
                token.year().is_none() && self.at(at + 1).glued && self.at(at + 1).is(AM | PM);
            let is_time = (minute % 15 == 0 && is_military && !(2001..2030).contains(&number))
                || (minute % 5 == 0 && is_glued);
            return is_time.then_some((
                Figure { hour, minute, is_padded, is_marked: false, has_unit },
                at + 1,
            ));
        }
        let (mark, minutes) = (self.at(at + 1), self.at(at + 2));
        if has_unit {
            let (minute, next) = self.minutes_after_unit(at + 2).unwrap_or((0, at + 2));
            return figure(minute, true, next);
        }
        if mark.is_mark(":") && token.digits() > 0 {
            // Typing slips, "3:oo pm", "3:0 pm", "3: 00 pm" and "3:pm", show by their "pm".
            let is_said = self.at(at + 3).is(AM | PM);
            let is_exact = minutes.digits() == 2
                && minutes.glued == mark.glued
                && (mark.glued || !self.is_hour_after_day(at + 2));
            let is_slip =
                minutes.digits() == 2 || minutes.small() == Some(0) || minutes.is(NAMED_MINUTES);
            if !is_said && self.is_verse(at) {
                return None;
            }
            if is_exact || (is_slip && is_said) {
                let has_seconds = self.runs_on(at + 3, ":") && self.at(at + 4).digits() == 2;
                let next = at + if has_seconds { 5 } else { 3 };
                return figure(minutes.small().unwrap_or(0), true, next);
            }
            if minutes.glued && minutes.is(AM | PM) {
                return figure(0, false, at + 2);
            }
        }
        let separators = if self.may_have_comma(at) { ".," } else { "." };
        if self.runs_on(at + 1, separators) && minutes.digits() == 2 {
            return figure(minutes.small()?, false, at + 3);
        }
        // "20 heures 30"
        let is_round =
            minutes.digits() == 2 && minutes.small().is_some_and(|minute| minute % 15 == 0);
        if mark.is(OCLOCK) && is_round && self.at(at + 3).form == TokenForm::LineEnd {
            return figure(minutes.small()?, true, at + 3);
        }
        figure(0, false, at + 1)
    }

    /// The 20 of "mercredi 10 : 20h30", whose colon only leads to the time.
    fn is_hour_after_day(&self, at: usize) -> bool {
        let has_unit = self.at(at + 1).is(HOUR_UNIT) && matches!(self.at(at).small(), Some(1..24));
        self.runs_on(at + 1, ":")
            || has_unit && (self.at(at + 2).is_number() || self.before(at - 2).is(ANY_WEEKDAY))
    }

    /// "a las 19,30", "19,30 h" or "19,30 a 21,00 h", but not the length "1,50 h".
    fn may_have_comma(&self, at: usize) -> bool {
        let has_unit = |at: usize| self.at(at + 3).is(HOUR_UNIT | OCLOCK);
        let opens_range = link_of(self.at(at + 3)) == AtomLink::To
            && self.runs_on(at + 5, ",")
            && has_unit(at + 4);
        self.before(at).is(AT)
            || self.at(at).small() >= Some(FIRST_LIKELY_HOUR) && (has_unit(at) || opens_range)
    }

    /// The 30 of "20h30", 7時30分 or 7時半.
    pub(super) fn minutes_after_unit(&self, at: usize) -> Parsed<i8> {
        let token = self.at(at);
        if token.is(NAMED_MINUTES) {
            return Some((token.sense.value as i8, at + 1));
        }
        self.with_unit(at, MINUTE_UNIT).or_else(|| {
            let is_minutes = token.digits() == 2
                && (token.glued || !self.before(at).glued)
                && !self.at(at + 1).is(HOUR_UNIT | ANY_MONTH | MONTH_UNIT | DAY_UNIT);
            Some((token.small().filter(|_| is_minutes)?, at + 1))
        })
    }

    fn half_day_after(&self, figure_at: usize, figure: Figure, at: usize) -> Parsed<Kinds> {
        let token = self.at(at);
        if token.is(NAMED_HOUR) && figure.hour == 12 {
            return Some((if token.sense.value == 0 { AM } else { PM }, at + 1));
        }
        if token.is(AM_LETTER | PM_LETTER) {
            // "10a", but not "Room 10a", "Hauptstr. 2a" or "10 a day".
            let follows_abbreviation = self.is_glued_mark(figure_at.wrapping_sub(1), ".")
                && self.before(figure_at - 1).form == TokenForm::Prose;
            let is_half = token.glued
                && figure.hour <= 12
                && (figure.is_marked
                    || (self.is_lower_case(at)
                        && !self.is_labelled(figure_at)
                        && !follows_abbreviation
                        && self.dialect.is_english));
            return is_half.then_some((if token.is(AM_LETTER) { AM } else { PM }, at + 1));
        }
        // 午後 comes before its time, and the German "am" before a place or a day.
        let is_prefix = self.spelling(at).starts_with(|c| ('\u{2e80}'..'\u{ff00}').contains(&c));
        let is_preposition = token.is(FILLER) && (figure.hour > 12 || self.before(at).is(OCLOCK));
        (token.is(HALF_DAY) && !is_prefix && !is_preposition)
            .then_some((token.sense.kinds & HALF_DAY, at + 1))
    }

    pub(super) fn clock(&self, figure: Figure, half: Kinds) -> Option<ClockTime> {
        let Figure { hour, minute, .. } = figure;
        if hour > LAST_HOUR || minute > 59 {
            return None;
        }
        let (hour, face) = match hour {
            13.. => (hour, Face::TwentyFour),
            _ if half & AM != 0 => (hour % 12, Face::Said),
            _ if half & PM != 0 => (hour % 12 + 12, Face::Said),
            0..=4 | 12 if half & NIGHT != 0 => (hour % 12 + 24, Face::Said),
            _ if half & NIGHT != 0 => (hour + 12, Face::Said),
            0..=5 if half & MIDDAY != 0 => (hour + 12, Face::Said),
            _ if half != 0 => (hour, Face::Said),
            _ if hour == 0 || figure.is_padded => (hour, Face::TwentyFour),
            _ if self.dialect.is_english => (hour, Face::OpenTwelve),
            // The small hours would be written 25時 or 深夜1時.
            ..=5 if self.dialect.order == Order::YearMonthDay && figure.has_unit => {
                (hour, Face::OpenTwelve)
            }
            _ => (hour, Face::Open),
        };
        Some(ClockTime::new(i32::from(hour) * HOUR + i32::from(minute), face))
    }
}
