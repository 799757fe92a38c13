//! Ranges and enumerations of dates (Miyake et al., section 4).

use std::cell::OnceCell;

use jiff::{ToSpan, ZonedDateTime, civil::Date, tz::TimeZone};

use super::fold::Folding;
use crate::{
    assemble::term::{Field, Term},
    hedge::Hedge,
    when::{self, Dialect, Mention, Part},
};

/// No term stands for more rows than this.
pub(super) const MOST_VALUES: usize = 400;
/// No list of dates is longer, in bytes.
const LONGEST_LIST: usize = 2000;

pub(super) struct PageDates<'a> {
    hedge: &'a Hedge,
    dialect: OnceCell<Dialect>,
    mentions: OnceCell<Vec<Mention>>,
}

impl<'a> PageDates<'a> {
    pub fn new(hedge: &'a Hedge) -> Self {
        Self { hedge, dialect: OnceCell::new(), mentions: OnceCell::new() }
    }

    fn dialect(&self) -> &Dialect {
        self.dialect.get_or_init(|| Dialect::of_page(self.hedge.text(), None, &TimeZone::UTC))
    }

    /// A year, month or day that is part of a range or a list takes in all of it: the 3 before
    /// 月 in 3月から6ヶ月間 means six months.
    pub fn widen(&self, term: &mut Term) {
        let Some(part) = part_of(&term.field) else { return };
        let mentions = self.mentions.get_or_init(|| self.dialect().find(self.hedge.text()));
        let begun = mentions.partition_point(|mention| mention.span.start < term.span.end);
        let Some(mention) = mentions[..begun].last() else { return };
        let is_finest = match part {
            Part::Day => mention.has_day(),
            Part::Month => !mention.has_day(),
            _ => !mention.has_day() && !mention.has_month(),
        };
        let is_plural = mention.is_range() || mention.occurrences() > 1;
        let span = mention.span.clone();
        if !(is_finest && is_plural && term.span.end <= span.end && span.len() <= LONGEST_LIST) {
            return;
        }
        let text = &self.hedge.text()[span.clone()];
        let has_several = |part| self.dialect().expand(part, text).len() > 1;
        if let Some(node) = self.hedge.node_at(span.start)
            && (has_several(part) || part == Part::Day && has_several(Part::Month))
        {
            *term =
                Term { field: term.field.clone(), text: text.to_owned(), node: node.id(), span };
        }
    }

    /// What a term stands for in a table: numbers for a year, month or day, and otherwise itself.
    pub fn values(&self, term: &Term) -> Vec<String> {
        let number = || Folding::WIDTH.fold(&term.text).parse::<u32>().ok();
        let values = match part_of(&term.field) {
            Some(part) => match number() {
                Some(number) => vec![number.to_string()],
                None => {
                    self.dialect().expand(part, &term.text).iter().map(i16::to_string).collect()
                }
            },
            None if term.field == Field::Date && term.text.contains(is_kanji) => {
                vec![when::normalise(&term.text)]
            }
            None => Vec::new(),
        };
        if values.is_empty() { vec![term.text.clone()] } else { values }
    }

    /// Each day of a text that names its own months, and whether it names its year.
    pub fn days(&self, text: &str, now: &ZonedDateTime) -> Option<(Vec<Date>, bool)> {
        let mentions = self.dialect().find(text);
        let mention = mentions.iter().find(|mention| mention.has_day() && mention.has_month())?;
        let occurrences = when::read(text, None, now).into_iter().flat_map(|occurrence| {
            let first = occurrence.starts_at.date();
            let last = occurrence.ends_at.map_or(first, when::Moment::date);
            first.series(1.day()).take_while(move |day| *day <= last)
        });
        let mut days: Vec<Date> = occurrences.take(MOST_VALUES).collect();
        days.dedup();
        (!days.is_empty()).then_some((days, mention.has_year()))
    }
}

fn part_of(field: &Field) -> Option<Part> {
    match field {
        Field::Year => Some(Part::Year),
        Field::Month => Some(Part::Month),
        Field::Day => Some(Part::Day),
        _ => None,
    }
}

pub(super) fn is_kanji(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '々' | '〆' | '〇' | '\u{20000}'..='\u{3ffff}')
}
