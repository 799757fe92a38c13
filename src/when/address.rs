//! The year and month that a page's address names.

/// `/2027/03/`, `?ym=202703`, `?month=3&year=2027` or `/calendar-2027.html`.
pub(super) fn year_and_month(url: &str) -> Option<(i16, Option<i8>)> {
    let path = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest.trim_start_matches(|c| c != '/' && c != '?'));
    let words: Vec<&str> = path.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let month = |digits: &str| {
        digits.parse().ok().filter(|month| digits.len() <= 2 && (1..=12).contains(month))
    };
    let is_one_of =
        |word: &str, names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    let named_month = words
        .windows(2)
        .find(|pair| is_one_of(pair[0], &["month", "mon", "mo", "m"]))
        .and_then(|pair| month(pair[1]));
    words.iter().enumerate().rev().find_map(|(index, word)| {
        let before = index.checked_sub(1).map_or("", |before| words[before]);
        if is_one_of(before, &["id", "p", "page", "node", "cid", "nid"]) {
            return None;
        }
        let digits = word.trim_matches(|c: char| c.is_ascii_alphabetic());
        let year = digits.get(..4)?.parse().ok().filter(|year| (1990..2100).contains(year))?;
        match digits.len() {
            4 => Some((year, words.get(index + 1).and_then(|next| month(next)).or(named_month))),
            6 | 8 => Some((year, Some(month(digits.get(4..6)?)?))),
            _ => None,
        }
    })
}
