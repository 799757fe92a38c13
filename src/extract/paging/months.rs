//! The month that an address names.

use jiff::civil::Date;
use url::{Position, Url};

/// The first day of the month in `/2027/03/`, `?ym=202703` or `?month=3&year=2027`.
pub(super) fn month_in(url: &Url) -> Option<Date> {
    let first_of = |year: &str, month: &str| {
        let year = year.parse().ok().filter(|year| (2000..2100).contains(year))?;
        Date::new(year, month.parse().ok()?, 1).ok()
    };
    let parameter = |names: &[&str]| {
        let mut pairs = url.query_pairs();
        pairs.find(|(name, _)| names.iter().any(|end| is_named(name, end))).map(|(_, value)| value)
    };
    let year = parameter(&["year", "y", "yr", "yy", "nen"]);
    let month = parameter(&["month", "m", "mo", "mon", "mm", "tsuki"]);
    if let Some(found) = year.zip(month).and_then(|(year, month)| first_of(&year, &month)) {
        return Some(found);
    }
    let address = url[Position::BeforePath..Position::AfterQuery].replace("%2F", "/");
    let mut pieces = address.split(|c: char| !c.is_ascii_digit()).peekable();
    while let Some(digits) = pieces.next() {
        let found = match digits.len() {
            4 => pieces.peek().and_then(|month| first_of(digits, month)),
            6 | 8 => first_of(&digits[..4], &digits[4..6]),
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// `month`, `cal_month` and `cal[month]` all name the month.
fn is_named(parameter: &str, name: &str) -> bool {
    let last = parameter.trim_end_matches(']').rsplit(['_', '-', '[', '.']).next();
    last.is_some_and(|last| last.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_forms_and_no_id() {
        let month = |rest| month_in(&format!("https://example.org/{rest}").parse().unwrap());
        for rest in ["2027/03/", "c/2027-3", "?ym=202703", "?d=20270301", "?m=3&cal_year=2027"] {
            assert_eq!(month(rest), Some(Date::constant(2027, 3, 1)), "{rest}");
        }
        for rest in ["2027/?page=3", "?id=202799", "page/2/"] {
            assert_eq!(month(rest), None, "{rest}");
        }
    }
}
