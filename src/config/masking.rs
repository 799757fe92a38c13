//! Hides the secrets in a line of a file that an error quotes.
//!
//! The line may not parse, so secrets are known by their look.

use std::sync::LazyLock;

use regex::Regex;

use crate::fetch::is_secret_name;

/// A name, as a key or a URL's parameter, and then its value up to where it seems to end.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"^([\w-]+)["']?(?:[ \t]*[=:]?[ \t]*["']+([^"']*)|=([^&"'\s]*)|[ \t]*[=:][ \t]*([^,}"']*))"#,
    )
    .expect("a valid expression")
});

/// A URL's password, a webhook's path, and any long run of letters with digits among them.
static SUSPECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"://[^/:\s]*:([^\s"']+)@|(?i:hook).*?//[^/\s]+/([^\s"']+)|([A-Za-z0-9_+]{16,})"#)
        .expect("a valid expression")
});

/// The parts of a line that may be secrets. A `${VARIABLE}` is none.
pub(super) fn secrets_in(line: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let words = line.char_indices().filter(|(at, _)| !line[..*at].ends_with(is_in_word));
    let named = words
        .map(|(at, _)| &line[at..])
        .filter(|rest| rest.split(|c| !is_in_word(c)).next().is_some_and(is_secret_name))
        .filter_map(|rest| Some(ASSIGNMENT.captures(rest)?.iter().flatten().last()?.as_str()));
    let suspect = SUSPECT.captures_iter(line).filter_map(|found| {
        let key = found.get(3).filter(|run| run.as_str().contains(char::is_numeric));
        Some(found.get(1).or(found.get(2)).or(key)?.as_str())
    });
    let secrets = named.take(MOST_SECRETS).chain(suspect.take(MOST_SECRETS)).map(str::trim);
    secrets.filter(|secret| secret.len() > 2 && !secret.contains("${")).collect()
}

/// For each kind, so that a huge line is quick to mask.
const MOST_SECRETS: usize = 32;

/// Has as many bytes as the text, so that positions in it still hold.
pub(super) fn masked(text: &str, secrets: &[&str]) -> String {
    let mask = |text: String, secret: &&str| text.replace(secret, &"*".repeat(secret.len()));
    secrets.iter().fold(text.to_owned(), mask)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_however_the_line_is_broken() {
        for line in [
            r#"url = "https://example.org/feed?a=1&api_key=sesame&b=2"#,
            r#"url = https://ann:sesame@example.org/"#,
            r#"url = "https://example.org/private-sesame0123456789/basic.ics" oops"#,
            r#"headers = { Authorization = "Bearer sesame", Accept = 1 }"#,
            r#"headers = "Authorization: Bearer sesame""#,
            r#"Cookie "session=sesame""#,
            r#"X-Api-Key: sesame"#,
            r#"webhook = "https://example.org/sesame"#,
        ] {
            let shown = masked(line, &secrets_in(line));
            assert!(!shown.contains("sesame") && shown.len() == line.len(), "{shown}");
        }
    }

    #[test]
    fn other_lines_are_shown_whole() {
        for line in [
            r#"url = "https://example.org/whats-on?year=2031&token=${TOKEN}"#,
            r#"timezone = "America/Argentina/Buenos_Aire""#,
            r#"include = ["Monkey Puzzle", "星空観察会"]]"#,
        ] {
            assert_eq!(masked(line, &secrets_in(line)), line);
        }
    }
}
