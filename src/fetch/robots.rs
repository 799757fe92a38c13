//! robots.txt, by RFC 9309, with the customary Crawl-delay.

use std::{fmt::Write, time::Duration};

use url::{Position, Url};

/// The name that robots.txt knows this crawler by.
pub(super) const PRODUCT: &str = "hedgerow";

/// RFC 9309 asks that at least 500 KiB be read.
pub(super) const MAX_BYTES: usize = 512 << 10;

const LONGEST_CRAWL_DELAY: Duration = Duration::from_secs(24 * 3600);

/// What one robots.txt says to this crawler. The default allows everything.
#[derive(Clone, Debug, Default)]
pub(super) struct Robots {
    /// A rule a line: `+` to allow or `-` to disallow, then its pattern. Rules are kept for many
    /// hosts, and one text is a fraction of the size of a list.
    rules: String,
    pub(super) crawl_delay: Duration,
}

impl Robots {
    pub(super) fn parse(file: &[u8]) -> Self {
        let mut lines = file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(file).split(is_line_end);
        if file.len() >= MAX_BYTES {
            // Half a rule would cover more than the whole one.
            lines.next_back();
        }
        let (mut ours, mut anyones) = (None::<Self>, Self::default());
        let (mut names_us, mut names_anyone, mut has_rules) = (false, false, false);
        for (key, value) in lines.filter_map(record) {
            if key.eq_ignore_ascii_case(b"user-agent") {
                if std::mem::take(&mut has_rules) {
                    (names_us, names_anyone) = (false, false);
                }
                let token = value.split(|&c| !c.is_ascii_alphabetic() && c != b'_' && c != b'-');
                names_anyone |= value == b"*";
                if token.take(1).any(|token| token.eq_ignore_ascii_case(PRODUCT.as_bytes())) {
                    names_us = true;
                    ours.get_or_insert_default();
                }
                continue;
            }
            // Other records, Crawl-delay among them, must not end a run of user-agent lines.
            has_rules |= sign_of(key).is_some();
            if let Some(ours) = ours.as_mut().filter(|_| names_us) {
                ours.add(key, value);
            } else if names_anyone {
                anyones.add(key, value);
            }
        }
        let mut robots = ours.unwrap_or(anyones);
        robots.rules.shrink_to_fit();
        robots
    }

    fn add(&mut self, key: &[u8], value: &[u8]) {
        if let Some(sign) = sign_of(key).filter(|_| !value.is_empty()) {
            let (pattern, end) = value.strip_suffix(b"$").map_or((value, ""), |rest| (rest, "$"));
            let pieces: Vec<_> = pattern.split(|&c| c == b'*').map(canonical).collect();
            let _ = writeln!(self.rules, "{sign}{}{end}", pieces.join("*"));
        } else if key.eq_ignore_ascii_case(b"crawl-delay")
            && let Ok(seconds) = String::from_utf8_lossy(value).parse()
            && let Ok(delay) = Duration::try_from_secs_f64(seconds)
        {
            self.crawl_delay = self.crawl_delay.max(delay.min(LONGEST_CRAWL_DELAY));
        }
    }

    /// The longest pattern that matches decides, and Allow wins a tie.
    pub(super) fn allows(&self, url: &Url) -> bool {
        if self.rules.is_empty() || url.path() == "/robots.txt" {
            return true;
        }
        let path = canonical(url[Position::BeforePath..Position::AfterQuery].as_bytes());
        let rules = self.rules.lines().filter_map(|rule| rule.split_at_checked(1));
        let matching = rules.filter(|(_, pattern)| matches(pattern, &path));
        matching.map(|(sign, pattern)| (pattern.len(), sign == "+")).max().is_none_or(|rule| rule.1)
    }

    pub(super) fn bytes(&self) -> usize {
        self.rules.len()
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn record(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut parts = line.split(|&c| c == b'#').next()?.splitn(2, |&c| c == b':');
    Some((parts.next()?.trim_ascii(), parts.next()?.trim_ascii()))
}

fn sign_of(key: &[u8]) -> Option<char> {
    let signs = [("allow", '+'), ("disallow", '-')];
    signs.iter().find(|(name, _)| key.eq_ignore_ascii_case(name.as_bytes())).map(|sign| sign.1)
}

/// One spelling for all the ways to percent-encode a path. Only `/` and `?` mean something else
/// when encoded, and then only before the query. `*` and `$` come out encoded, which leaves them
/// free to be a pattern's wildcards.
fn canonical(mut text: &[u8]) -> String {
    let mut spelled = String::with_capacity(text.len());
    let mut in_query = false;
    while let [first, rest @ ..] = text {
        let digit = |at: usize| char::from(*rest.get(at)?).to_digit(16);
        let escaped = digit(0).zip(digit(1)).filter(|_| *first == b'%');
        let byte = escaped.map_or(*first, |(high, low)| (high * 16 + low) as u8);
        text = &rest[if escaped.is_some() { 2 } else { 0 }..];
        let is_delimiter = matches!(byte, b'/' | b'?');
        if is_delimiter && (escaped.is_none() || in_query) {
            in_query |= byte == b'?';
            spelled.push(byte.into());
        } else if byte.is_ascii_graphic() && !is_delimiter && !b"*$%".contains(&byte) {
            spelled.push(byte.into());
        } else {
            let _ = write!(spelled, "%{byte:02X}");
        }
    }
    spelled
}

/// Taking each piece at its first place is always right, so no pattern can cause backtracking.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, to_the_end) = pattern.strip_suffix('$').map_or((pattern, false), |p| (p, true));
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| path.strip_prefix(first)) else {
        return false;
    };
    let rest = match to_the_end.then(|| pieces.next_back()) {
        None => Some(rest),
        Some(None) => return rest.is_empty(),
        Some(Some(last)) => rest.strip_suffix(last),
    };
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(file: &str, path: &str) -> bool {
        Robots::parse(file.as_bytes()).allows(&format!("http://a.test{path}").parse().unwrap())
    }

    #[test]
    fn patterns_match_paths_in_any_spelling() {
        for (pattern, path, matches) in [
            ("/events", "/events/2027?page=2", true),
            ("/events", "/Events", false),
            ("/events$", "/events", true),
            ("/events$", "/events/", false),
            ("*.ics$", "/a.ics/b.ics", true),
            ("/*.ics$", "/a.ics?x", false),
            ("/a*a$", "/a", false),
            ("/*?*sort=", "/list?a=1&sort=up", true),
            ("/催し", "/%e5%82%ac%e3%81%97/1", true),
            ("/%E5%82%AC", "/催し", true),
            ("/%68all", "/hall", true),
            ("/~hall", "/%7Ehall", true),
            ("/a/b", "/a%2Fb", false),
            ("/go?to=https://b.test", "/go?to=https%3A%2F%2Fb.test", true),
            ("/star-%2A", "/star-*", true),
            ("/star-%2A", "/star-x", false),
            ("/cost-%24", "/cost-$", true),
            ("/100%", "/100%", true),
            ("", "/", false),
            ("/", "/robots.txt", false),
        ] {
            let file = format!("User-agent: *\nDisallow: {pattern}");
            assert_eq!(allows(&file, path), !matches, "{pattern} on {path}");
        }
    }

    #[test]
    fn the_longest_rule_wins_and_allow_wins_a_tie() {
        let file = "User-agent: *\nAllow: /a\nDisallow: /a/b\nDisallow: /c\nAllow: /c\nDisallow: /";
        assert_eq!(
            ["/a", "/a/b", "/c", "/d"].map(|path| allows(file, path)),
            [true, false, true, false]
        );
    }

    #[test]
    fn our_groups_are_joined_and_replace_the_general_one() {
        let file = "\u{feff}USER-AGENT : HedgeRow/1.0 # us\r\n\r\nSitemap: /map\rUser-agent: other\r\
            disallow:/a\nUser-agent: *\nDisallow: /b\nUser-agent: hedgerow\nDisallow: /c # too\n\
            User-agent: hedgerow-images\nDisallow: /d";
        assert_eq!(
            ["/a", "/b", "/c", "/d"].map(|path| allows(file, path)),
            [false, true, false, true]
        );
        assert!(allows("User-agent: *\nDisallow: /\nUser-agent: hedgerow", "/"));
        assert!(allows("Disallow: /\nUser-agent: other\nDisallow: /", "/"));
    }

    #[test]
    fn reads_the_crawl_delay_of_our_group() {
        let delay = |text: &str| {
            let file = format!("User-agent: a\nCrawl-delay: 9\nAllow: /\nUser-agent: *\n{text}");
            Robots::parse(file.as_bytes()).crawl_delay.as_millis()
        };
        assert_eq!(delay("Crawl-delay: 2.5"), 2500);
        assert_eq!(
            ["", "Crawl-delay: -1", "Crawl-delay: NaN", "Crawl-delay: soon"].map(delay),
            [0; 4]
        );
    }

    #[test]
    fn a_rule_cut_by_the_size_limit_is_dropped() {
        let (head, tail) = ("User-agent: *\nDisallow: /a\n#", "\nDisallow: /");
        let file = format!("{head}{}{tail}", "-".repeat(MAX_BYTES - head.len() - tail.len()));
        assert!(!allows(&file, "/a") && allows(&file, "/b"));
    }
}
