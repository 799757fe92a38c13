//! The year and month that a page's address names.

/// `/2027/03/`, `?ym=202703`, `?month=3&year=2027` or `/calendar-2027.html`.
pub fn year_and_month(url: &str) -> Option<(i16, Option<i8>)> {
    let path = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest.trim_start_matches(|c| c != '/' && c != '?'));
    let path = path.replace("%2F", "/").replace("%5D", "");
    let words = path.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    let month = |digits: &str| {
        digits.parse().ok().filter(|month| digits.len() <= 2 && (1..=12).contains(month))
    };
    let named_month =
        words.windows(2).find_map(|pair| month(pair[1]).filter(|_| names_the_month(pair[0])));
    let mut periods = words.iter().enumerate().filter_map(|(index, word)| {
        let before = index.checked_sub(1).map_or("", |before| words[before]);
        if ["id", "p", "page", "node", "cid", "nid"]
            .iter()
            .any(|id| before.eq_ignore_ascii_case(id))
        {
            return None;
        }
        let digits = word.trim_matches(|c: char| c.is_ascii_alphabetic());
        let (year, rest) = digits.split_at_checked(4)?;
        let year = year.parse().ok().filter(|year| (1990..2100).contains(year))?;
        let month = match (rest.strip_prefix(['m', 'M']), rest.len()) {
            (Some(digits), _) => Some(month(digits)?),
            (_, 0) => named_month.or_else(|| month(words.get(index + 1)?)),
            (_, 2 | 4) => Some(month(&rest[..2])?),
            _ => return None,
        };
        Some((year, month))
    });
    periods.next_back()
}

/// `m`, `mm`, `mo` or `calMonth`.
fn names_the_month(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word == "m"
        || ["mm", "mo", "mon", "month", "monat", "tsuki"].iter().any(|end| word.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_forms_and_no_id() {
        let read = |rest| year_and_month(&format!("https://example.org/{rest}"));
        for rest in [
            "2027/03/",
            "c/2027-3",
            "?ym=202703",
            "?d=20270301",
            "?d=2027%2F03",
            "?m=3&cal_year=2027",
            "?cal%5Byear%5D=2027&cal%5Bmonth%5D=3",
            "y2027m03.html",
        ] {
            assert_eq!(read(rest), Some((2027, Some(3))), "{rest}");
        }
        assert_eq!(read("2027/?page=3"), Some((2027, None)));
        for rest in ["?id=202703", "?n=202799", "page/2/"] {
            assert_eq!(read(rest), None, "{rest}");
        }
    }
}
