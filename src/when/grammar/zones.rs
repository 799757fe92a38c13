//! The zone after a time.

use super::{Parsed, Parser};
use crate::when::{
    tokens::TokenForm,
    words::{kind::*, zone_name},
    zone::Zone,
};

impl Parser<'_> {
    /// "PT", "(Eastern Time)", "GMT+2".
    pub(super) fn zone(&self, at: usize) -> Parsed<Zone> {
        let name_at = self.skip_mark(at, "(");
        let number = self.at(name_at).sense.value;
        if !self.at(name_at).is(ZONE) || self.is_ordinary_word(name_at) {
            return None;
        }
        let (zone, next) = match (zone_name(number), self.offset(name_at + 1)) {
            (None, _) => (Zone::Site, name_at + 1),
            // In "14:00 UTC-16:00 UTC" the dash is a range's.
            (Some("UTC" | "Etc/GMT"), Some((offset, next))) if !self.at(next).is(ZONE) => {
                (offset, next)
            }
            _ => (Zone::Named(number), name_at + 1),
        };
        match name_at > at {
            true => self.at(next).is_mark(")").then_some((zone, next + 1)),
            false => Some((zone, next)),
        }
    }

    /// The French "et" and "est", "Mt Vernon", "MT. VERNON" and "Pacific Room".
    fn is_ordinary_word(&self, at: usize) -> bool {
        let (token, spelling) = (self.at(at), self.spelling(at));
        if token.is(DOUBTFUL) {
            return self.at(at + 1).form == TokenForm::Prose || self.at(at + 1).is(LABEL | COUNTER);
        }
        if spelling.len() > 4 || !spelling.is_ascii() {
            return false;
        }
        let is_capitals = |text: &str| !text.contains(char::is_lowercase);
        let heads_name = self.is_glued_mark(at + 1, ".")
            && self.at(at + 2).form == TokenForm::Prose
            && is_capitals(self.spelling(at + 2));
        match self.dialect.is_english {
            true => heads_name || !is_capitals(spelling) && !self.is_lower_case(at),
            false => token.is(AND) || !is_capitals(spelling),
        }
    }

    /// The end of a timestamp: "Z" or "+09:00", after any fraction of a second.
    pub(super) fn timestamp_zone(&self, at: usize) -> Parsed<Zone> {
        let at = if self.runs_on(at, ".") { at + 2 } else { at };
        if self.at(at).glued && self.spelling(at) == "Z" {
            return Some((Zone::Offset(0), at + 1));
        }
        self.offset(at).filter(|(_, next)| self.at(at + 1).digits() == 4 || *next > at + 2)
    }

    fn offset(&self, at: usize) -> Parsed<Zone> {
        let is_signed = self.runs_on(at, "+-") || self.at(at).is_mark("+");
        let number = self.at(at + 1).number().filter(|_| is_signed)?;
        let (minutes, next) = match self.at(at + 1).digits() {
            4 => (number / 100 * 60 + number % 100, at + 2),
            1 | 2 if self.runs_on(at + 2, ":") => {
                (number * 60 + i16::from(self.at(at + 3).small()?), at + 4)
            }
            1 | 2 => (number * 60, at + 2),
            _ => return None,
        };
        let east = if self.at(at).is_mark("-") { -minutes } else { minutes };
        (minutes <= 14 * 60).then_some((Zone::Offset(east), next))
    }
}
