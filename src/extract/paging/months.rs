//! The month that an address names.

use jiff::civil::Date;
use url::{Position, Url};

/// The first day of the month in `/2027/03/`, `?ym=202703` or `?month=3&year=2027`.
pub(super) fn month_in(url: &Url) -> Option<Date> {
    let first_of = |year: &str, month: &str| {
        let year = year.parse().ok().filter(|year| (2000..2100).contains(year))?;
        Date::new(year, month.parse().ok()?, 1).ok()
    };
    let pairs = || url.query_pairs().take(30);
    let mut months = pairs().filter(|(name, _)| names_the_month(name));
    let found = months.find_map(|(_, month)| pairs().find_map(|(_, year)| first_of(&year, &month)));
    if found.is_some() {
        return found;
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

/// `m`, `mm`, `mo`, `cal_month` or `cal[month]`.
fn names_the_month(parameter: &str) -> bool {
    let name = parameter.trim_end_matches(']').to_ascii_lowercase();
    let last = name.rsplit(['_', '-', '[', '.']).next().unwrap_or_default();
    last == "m"
        || ["mm", "mo", "mon", "month", "monat", "tsuki"].iter().any(|end| last.ends_with(end))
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
