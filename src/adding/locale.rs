//! A new site's language and zone, as far as its page shows them.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use url::Url;

use crate::extract::Reading;

/// A value, and the words that say where it came from.
pub struct Guess<T> {
    pub value: T,
    pub reason: String,
}

pub fn language(reading: &Reading) -> Option<Guess<String>> {
    let text = text_of(reading);
    let is_written_in = |script: std::ops::RangeInclusive<char>| {
        50 * text.chars().filter(|c| script.contains(c)).count() > text.chars().count()
    };
    // Templates often declare English whatever is written in them.
    let (value, reason) = if is_written_in('ぁ'..='ヺ') {
        ("ja".into(), "the page's script")
    } else if is_written_in('가'..='힣') {
        ("ko".into(), "the page's script")
    } else {
        let is_tag =
            |tag: &&str| tag.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let declared =
            reading.language.as_deref().map(str::trim).filter(|tag| (2..=12).contains(&tag.len()));
        // "en-US" is the default of much software, and would put a British site's months first.
        let meant = |tag| if str::eq_ignore_ascii_case(tag, "en-US") { "en" } else { tag };
        (meant(declared.filter(is_tag)?).into(), "the page's own declaration")
    };
    Some(Guess { value, reason: reason.into() })
}

pub fn zone(reading: &Reading, url: &Url, language: Option<&str>) -> Option<Guess<TimeZone>> {
    if let Some(zone) =
        reading.zone.as_ref().filter(|zone| zone.iana_name().is_some_and(|name| name.contains('/')))
    {
        return Some(Guess { value: zone.clone(), reason: "the feed's own zone".into() });
    }
    let language = language.unwrap_or_default().to_ascii_lowercase();
    let mut subtags = language.split(['-', '_']);
    let (spoken, region) = (subtags.next().unwrap_or_default(), subtags.next_back());
    let domain = url.domain().and_then(|domain| domain.rsplit('.').next()).unwrap_or_default();
    let by_language = match region {
        Some(region) => format!(".{region}"),
        None => spoken.to_owned(),
    };
    let signs = [
        (format!(".{domain}"), format!("the .{domain} domain")),
        (
            commonest_sign(&text_of(reading)).unwrap_or_default(),
            "the page's times and addresses".into(),
        ),
        (by_language, format!("the language {language}")),
    ];
    signs.into_iter().find_map(|(sign, reason)| {
        Some(Guess { value: crate::zones::get(zone_of(&sign)?).ok()?, reason })
    })
}

/// A zone as people write it: "JST", "Central Time", "Tokyo". "EST" has summer time too.
pub(super) fn zone_called(name: &str) -> Option<TimeZone> {
    let name = name.to_uppercase();
    let short = name.trim_end_matches(" TIME").trim_end_matches(" STANDARD");
    let city = format!("/{}", short.replace(' ', "_"));
    let by_city = || crate::zones::names().find(|own| own.to_uppercase().ends_with(&city));
    crate::zones::get(&zone_of(short).map(String::from).or_else(by_city)?).ok()
}

fn text_of(reading: &Reading) -> String {
    let records =
        reading.records.iter().flat_map(|record| [Some(&record.title), record.place.as_ref()]);
    records.flatten().fold(reading.hedge.text().to_owned(), |text, more| text + "\n" + more)
}

fn zone_of(sign: &str) -> Option<&'static str> {
    let lines = include_str!("../../data/zones.txt").lines().filter(|line| !line.starts_with('#'));
    let mut lists = lines.filter_map(|line| line.split_once(": "));
    lists.find(|(_, signs)| signs.split(", ").any(|own| own == sign)).map(|(zone, _)| zone)
}

/// "IL" before a postal code, or "CDT" after a time.
fn commonest_sign(text: &str) -> Option<String> {
    let words: Vec<_> = text
        .split([' ', '\n', ',', '(', ')'])
        .filter(|word| !word.is_empty())
        .chain([""])
        .collect();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for [before, word, after] in words.array_windows() {
        if !(2..=4).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_uppercase()) {
            continue;
        }
        let is_postal = matches!(
            after.as_bytes(),
            [b'0'..=b'9', _, _, b'0'..=b'9', ..] | [b'A'..=b'Z', b'0'..=b'9', b'A'..=b'Z', ..]
        );
        let clock = before.to_ascii_lowercase().replace('.', "");
        let is_time = clock.contains(':') || clock.ends_with("am") || clock.ends_with("pm");
        if is_postal || is_time {
            *counts
                .entry(if is_postal { format!("#{word}") } else { (*word).to_owned() })
                .or_default() += 1;
        }
    }
    counts
        .into_iter()
        .filter(|(sign, _)| zone_of(sign).is_some())
        .max_by_key(|(_, count)| *count)
        .map(|(sign, _)| sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_zone_exists() {
        for line in
            include_str!("../../data/zones.txt").lines().filter(|line| !line.starts_with('#'))
        {
            assert!(crate::zones::get(line.split_once(": ").unwrap().0).is_ok(), "{line}");
        }
    }

    #[test]
    fn only_a_region_that_was_chosen_is_kept() {
        for (declared, assumed) in [("en-us", "en"), ("en-GB", "en-GB")] {
            let reading = Reading { language: Some(declared.into()), ..Reading::default() };
            assert_eq!(language(&reading).unwrap().value, assumed);
        }
    }

    #[test]
    fn ct_is_a_state_before_a_zip_code_and_a_zone_after_a_time() {
        let zone = |text| commonest_sign(text).and_then(|sign| zone_of(&sign));
        assert_eq!(zone("1 Elm Street, Hartford, CT 06103"), Some("America/New_York"));
        assert_eq!(zone("Starts at 7 p.m. CT"), Some("America/Chicago"));
        assert_eq!(zone("JOIN IN OR WATCH"), None);
    }
}
