//! Numbers: ordinals, months, days, and times that have no mark of their own.

use std::ops::Range;

use super::RuleCutter;
use crate::when::{
    atom::{Atom, AtomLink, AtomValue, ClockTime, Face, HOUR},
    languages::Order,
    letters::fold,
    recurrence::{
        cues::cue::*,
        pieces::{PieceForm, RulePiece},
    },
    words::kind,
};

impl RuleCutter<'_> {
    /// With what marks it as an ordinal, a month or a day: "2nd", "2.", 第2, 8月, 15日.
    pub(super) fn add_number(&mut self, span: Range<usize>, number: i16) -> usize {
        let (date, cue, end) = self.word(span.end);
        if self.last_is(NUMBERED) {
            let start = self.pieces.pop().map_or(span.start, |prefix| prefix.span.start);
            return self.push(start..span.end, PieceForm::Number(number), NTH, 0);
        }
        if let Some(end) = self.add_bare_time(span.clone(), number) {
            return end;
        }
        let has_dot =
            self.text[span.end..].starts_with('.') && self.dialect.order == Order::DayMonth;
        let (item, cues, end) = match number {
            1..=12 if date.kinds & kind::MONTH_UNIT != 0 => {
                (PieceForm::Month(number as i8, None), 0, end)
            }
            1..=31 if date.kinds & kind::DAY_UNIT != 0 => (PieceForm::Number(number), DAY, end),
            1..=31 if cue.kinds & ORDINAL != 0 => (PieceForm::Number(number), NTH, end),
            1..=31 if has_dot => (PieceForm::Number(number), NTH, span.end + 1),
            1..=31 => (PieceForm::Number(number), 0, span.end),
            _ => (PieceForm::Prose, 0, span.end),
        };
        self.push(span.start..end, item, cues, 0)
    }

    /// "At 7" and "19.30", which the grammar of dates takes only beside a date.
    fn add_bare_time(&mut self, span: Range<usize>, hour: i16) -> Option<usize> {
        let rest = &self.text[span.end..];
        let minutes = rest.strip_prefix('.').and_then(|rest| rest.get(..2)?.parse::<u8>().ok());
        let minutes = minutes.filter(|minutes| *minutes < 60 && minutes % 5 == 0);
        let end = span.end + if minutes.is_some() { 3 } else { 0 };
        let after = self.text[end..].trim_start();
        let mut before = self.pieces.iter().rev();
        let (last, earlier) = (before.next()?, before.next());
        let closes = last.is(TO) && earlier.is_some_and(RulePiece::is_time);
        let opens = last.is_weekday() && after.starts_with(|c| fold(c) == '-');
        let stands_alone = !after.starts_with(char::is_alphanumeric)
            || self.word(self.text.len() - after.len()).1.kinds & (SMALL | EVERY | TO) != 0;
        let is_price =
            self.text[..span.start].trim_end().ends_with(['$', '£', '€']) || after.starts_with('€');
        let is_time = minutes.is_some() || (stands_alone && (last.is(AT) || opens || closes));
        if hour > 24 || !is_time || is_price {
            return None;
        }
        let face =
            if self.dialect.is_english && hour <= 12 { Face::OpenTwelve } else { Face::Open };
        let clock = ClockTime::new(i32::from(hour) * HOUR + i32::from(minutes.unwrap_or(0)), face);
        let atom = Atom {
            link: if closes { AtomLink::To } else { AtomLink::None },
            value: AtomValue::Time(clock),
        };
        Some(self.push(span.start..end, PieceForm::Time(atom), 0, 0))
    }
}
