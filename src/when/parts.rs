//! Texts that are known to be one part of a date, such as a rule's `MONTH` or a grid's cell.

use super::{
    Dialect, Mention,
    atom::{Atom, AtomLink, AtomValue, ClockTime, Face, HOUR, Length, PartialDate, Year},
    languages::{Languages, Order},
    plan,
    tokens::{self, Token},
    unresolved::DatePlan,
    words::kind::*,
};

/// A range is not listed beyond this many items.
const LONGEST_EXPANSION: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Year,
    Month,
    Day,
    Time,
}

impl Part {
    fn is_in(self, mention: &Mention) -> bool {
        match self {
            Self::Year => mention.has_year(),
            Self::Month => mention.has_month(),
            Self::Day => mention.has_day(),
            Self::Time => mention.has_time(),
        }
    }

    /// What a token is, given that it is this part.
    fn value_of(self, token: &Token) -> Option<AtomValue> {
        let number = token.number();
        let small = number.and_then(|number| i8::try_from(number).ok());
        let parts = match self {
            Self::Year => PartialDate::of_year(match number? {
                digits @ 1..100 => Year::Short { digits, maybe_era: true },
                year @ 1868..2100 => Year::Full(year),
                _ => return None,
            }),
            Self::Month if token.is(ANY_MONTH) => {
                PartialDate::of_month(None, token.sense.value as i8)?
            }
            Self::Month => PartialDate::of_month(None, small?)?,
            Self::Day => PartialDate::of_day(small?)?,
            Self::Time => {
                let number = i32::from(number?);
                let (hour, minute) =
                    if token.digits() > 2 { (number / 100, number % 100) } else { (number, 0) };
                let clock = ClockTime::new(hour * HOUR + minute, Face::TwentyFour);
                return (hour < 30 && minute < 60).then_some(AtomValue::Time(clock));
            }
        };
        Some(AtomValue::Date(parts))
    }
}

impl Dialect {
    /// Reads a text that is known to be one part of a date, such as "17", "July", "H28" or "3～6".
    pub fn read_as(&self, part: Part, text: &str) -> Option<Mention> {
        self.memo()
            .map_or_else(|| self.parse_as(part, text), |mut memo| memo.read_as(self, part, text))
    }

    pub(super) fn parse_as(&self, part: Part, text: &str) -> Option<Mention> {
        let found = |dialect: &Self| {
            dialect.scan(text, true).into_iter().find(|mention| part.is_in(mention))
        };
        // A part on its own may be too short to show its language, or that "19.30" is a time.
        let order = if part == Part::Time { Order::DayMonth } else { self.order };
        let widest =
            Self { languages: self.languages.with(Languages::COMMON), order, memo: None, ..*self };
        let listed = self.bare_list(part, text);
        if listed.as_ref().is_some_and(|list| list.span.len() == text.trim().len()) {
            return listed;
        }
        found(self).or_else(|| found(&widest)).or(listed)
    }

    /// The first numbers of a text, with the links between them.
    fn bare_list(&self, part: Part, text: &str) -> Option<Mention> {
        let (mut atoms, mut span) = (Vec::new(), None::<std::ops::Range<usize>>);
        tokens::each_passage(text, self.languages, |tokens| {
            let mut link = Some(AtomLink::None).filter(|_| atoms.is_empty());
            for (at, token) in tokens.iter().enumerate() {
                let is_counted = tokens.get(at + 1).is_some_and(|unit| unit.is(LENGTH));
                match (part.value_of(token), link) {
                    (Some(value), Some(tie)) if !is_counted => {
                        atoms.push(Atom { link: tie, value });
                        span.get_or_insert(token.start..token.end).end = token.end;
                        link = None;
                    }
                    _ if atoms.is_empty() && !token.is_number() => {}
                    _ if token.is_mark("-~") || token.is(TO) => link = Some(AtomLink::To),
                    _ if token.is_mark(",·&") || token.is(AND) => link = Some(AtomLink::And),
                    _ => break,
                }
            }
        });
        Some(Mention { span: span?, atoms: atoms.into() })
    }

    /// Every year, month or day that a text covers: 3, 4, 5 and 6 for the months of 3～6月.
    pub fn expand(&self, part: Part, text: &str) -> Vec<i16> {
        let plans = self.read_as(part, text).map(|mention| plan::of_atoms(&mention.atoms));
        let mut numbers: Vec<i16> = plans
            .iter()
            .flatten()
            .flat_map(|plan| covered(part, plan))
            .take(LONGEST_EXPANSION)
            .collect();
        numbers.dedup();
        numbers
    }
}

fn covered(part: Part, plan: &DatePlan) -> Vec<i16> {
    let number = |parts: PartialDate| match part {
        Part::Year => parts.year.map(|year| year.of_month(parts.month.unwrap_or(12))),
        Part::Month => parts.month.map(i16::from),
        Part::Day => parts.day.map(i16::from),
        Part::Time => None,
    };
    let Some(first) = number(plan.first) else { return Vec::new() };
    let days_in_month = || {
        let year =
            plan.first.year.map_or(2001, |year| year.of_month(plan.first.month.unwrap_or(1)));
        Some(jiff::civil::Date::new(year, plan.first.month?, 1).ok()?.days_in_month().into())
    };
    let cycle = match part {
        Part::Month => 12,
        Part::Day => days_in_month().unwrap_or(31).max(first),
        _ => i16::MAX,
    };
    let count = match (part, plan.length, plan.last.and_then(number)) {
        (Part::Month, Some(Length::Months(count)), _)
        | (Part::Day, Some(Length::Days(count)), _) => count,
        (Part::Year, Some(Length::Months(count)), _) => count / 12,
        (Part::Year, _, Some(last)) => i32::from(last - first) + 1,
        (_, _, Some(last)) => i32::from((last - first).rem_euclid(cycle)) + 1,
        _ => 1,
    };
    (0..count.clamp(1, LONGEST_EXPANSION as i32) as i16)
        .map(|step| (first - 1 + step) % cycle + 1)
        .collect()
}
