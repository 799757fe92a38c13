//! Tells a page's dialect from its own dates.

use jiff::{civil::Date, tz::TimeZone};

use super::{
    Dialect,
    grammar::Chain,
    languages::{Languages, Order},
    tokens::{self, Token},
    words::{COMMON_WORDS, DateWords, kind::*},
};

/// Evidence that a page needs before a language that it does not declare comes into play. A full
/// name beside a number gives 2, and an abbreviation 1.
const ENOUGH_EVIDENCE: u32 = 3;
/// A long page is judged by a sample of this size, in stretches, if that holds ample evidence.
const SAMPLE_BYTES: usize = 2000;
const STRETCH_BYTES: usize = 250;
const MOST_CHAINS: usize = 40;
const AMPLE_EVIDENCE: u32 = 16;
/// Where English puts the month first, by the start of the zone's name.
const MONTH_FIRST_ZONES: [&str; 11] = [
    "America/",
    "US/",
    "Canada/",
    "Pacific/Honolulu",
    "Pacific/Guam",
    "Asia/Manila",
    "Asia/Tokyo",
    "Asia/Seoul",
    "Asia/Shanghai",
    "Asia/Taipei",
    "Japan",
];

impl Dialect {
    /// `language` is a tag such as `de` or `en-GB`. The text outranks it, since many pages
    /// declare the default of their software.
    pub fn of_page(text: &str, language: Option<&str>, zone: &TimeZone) -> Self {
        let declared = language.and_then(Languages::tagged);
        let is_phrase = !text.trim().contains('\n');
        let local = zone.iana_name().and_then(Languages::of_zone);
        let enough = if is_phrase { 1 } else { ENOUGH_EVIDENCE };
        let sample = sample(text);
        let clues_by = |words, languages| {
            let judge = |text: &str| {
                let mut clues = DialectClues::default();
                tokens::each_passage_by(words, text, languages, |tokens| clues.add(tokens));
                (clues.languages(declared, local, enough), clues)
            };
            // Only the whole page can overturn the language that was expected.
            let expected = declared.or(local).unwrap_or(Languages::ENGLISH);
            let sampled = sample.as_deref().map(judge);
            let settled =
                sampled.filter(|((_, main), clues)| *main == expected && clues.are_ample());
            settled.unwrap_or_else(|| judge(text))
        };
        let ((languages, main), clues) = match clues_by(&COMMON_WORDS, Languages::ALL) {
            // With its small words known, the Polish "do" is no longer a German Thursday.
            ((found, _), _) if !found.are_common() => {
                clues_by(DateWords::of(found), found.with(Languages::COMMON))
            }
            first => first,
        };
        let is_english = main == Languages::ENGLISH;
        let usual = if is_english { clues.english_order(language, zone) } else { main.order() };
        let margin = if is_phrase { 0 } else { 1 };
        let order = match usual {
            Order::MonthDay if clues.day_first > clues.month_first + margin => Order::DayMonth,
            Order::DayMonth if clues.month_first > clues.day_first + margin => Order::MonthDay,
            _ => usual,
        };
        Self { languages, order, is_english, memo: None }
    }

    /// Whether a text has no date in another language, or in another order.
    pub(super) fn explains(&self, text: &str) -> bool {
        let mut clues = DialectClues::default();
        tokens::each_passage_by(&COMMON_WORDS, text, Languages::ALL, |tokens| clues.add(tokens));
        let contrary = match self.order {
            Order::MonthDay => clues.day_first,
            Order::DayMonth => clues.month_first,
            Order::YearMonthDay => 0,
        };
        contrary == 0 && clues.words.iter().all(|(of, _)| of.meets(self.languages))
    }
}

/// Lines from all parts of a long text, and the first with dates in digits, since few of those
/// show their order.
fn sample(text: &str) -> Option<String> {
    let one_in = Some(text.len() / SAMPLE_BYTES).filter(|parts| *parts >= 2)?;
    let is_chain =
        |it: &[u8]| b"./-".contains(&it[1]) && it[0].is_ascii_digit() && it[2].is_ascii_digit();
    let (mut offset, mut chains) = (0, 0);
    let is_taken = |line: &&str| {
        let stretch = offset / STRETCH_BYTES;
        offset += line.len();
        stretch.is_multiple_of(one_in)
            || chains < MOST_CHAINS && line.as_bytes().windows(3).any(is_chain) && {
                chains += 1;
                true
            }
    };
    Some(text.split_inclusive('\n').filter(is_taken).collect())
}

/// What a page's own dates show.
#[derive(Default)]
struct DialectClues {
    /// The weight of the words that belong to each set of languages.
    words: Vec<(Languages, u32)>,
    /// Dates in digits that can be read in one order only.
    day_first: u32,
    month_first: u32,
    /// How many more dates are written "5 March" than "March 5".
    named_day_first: i32,
}

impl DialectClues {
    fn are_ample(&self) -> bool {
        let words: u32 = self.words.iter().map(|(_, weight)| weight).sum();
        words + self.day_first + self.month_first >= AMPLE_EVIDENCE
    }

    fn add(&mut self, tokens: &[Token]) {
        let edge = Token::line_end(0);
        let token_at = |index: usize| tokens.get(index).unwrap_or(&edge);
        for (at, token) in tokens.iter().enumerate() {
            let before = |count| token_at(at.wrapping_sub(count));
            if token.digits() > 0 {
                // The second date of "3/15-3/19" is no tail of the first.
                let ends_range = before(1).is_mark("-") && token_at(at + 1).is_mark("/");
                let is_tail =
                    token.glued && before(1).is_mark("./-") && before(2).is_number() && !ends_range;
                if !is_tail && let Some(chain) = Chain::at(tokens, at) {
                    let after =
                        token_at(chain.next + usize::from(token_at(chain.next).is_mark("(")));
                    let near = [before(1), before(2), after]
                        .into_iter()
                        .find(|token| token.is(ANY_WEEKDAY));
                    self.add_chain(
                        &chain,
                        near.map(|token| token.sense.weekday),
                        token_at(chain.next),
                    );
                }
                continue;
            }
            if !token.is(ANY_MONTH | ANY_WEEKDAY | SIGN | ERA | OCLOCK | HOUR_UNIT | ROLE) {
                continue;
            }
            let is_between = |token: &Token| token.is_mark(".,(") || token.is(OF | ORDINAL);
            let number_before = before(1 + usize::from(is_between(before(1))));
            let after_at = at + 1 + usize::from(is_between(token_at(at + 1)));
            let (follows, precedes) = (number_before.is_number(), token_at(after_at).is_number());
            if token.is(ANY_MONTH) {
                self.named_day_first += i32::from(number_before.small().is_some())
                    - i32::from(token_at(after_at).small().is_some());
            }
            let heads_date = token_at(after_at + 1).is(ANY_MONTH)
                || Chain::at(tokens, after_at).is_some_and(|chain| chain.separator != '-');
            // "Food Mart 7" is not Turkish, where the day comes first.
            let of = token.sense.languages;
            let is_misplaced =
                !of.meets(Languages::COMMON) && !follows && of.order() == Order::DayMonth;
            let weight = match () {
                _ if is_misplaced => continue,
                _ if token.is(SIGN) || (token.is(WEEKDAY) && token.in_bare_line) => 1,
                _ if token.is(MONTH | WEEKDAY | MONTH_UNIT) && (follows || precedes) => 2,
                _ if token.is(OCLOCK) && follows => 1,
                _ if token.is(HOUR_UNIT | DAY_UNIT)
                    && !token.is(COUNTER)
                    && follows
                    && token.glued =>
                {
                    1
                }
                _ if token.is(ROLE)
                    && token_at(after_at + usize::from(token_at(after_at).is_mark(":")))
                        .is_number() =>
                {
                    1
                }
                _ if token.is(SHORT_MONTH) && follows && !token_at(at + 1).is(OF) => 1,
                _ if token.is(SHORT_WEEKDAY)
                    && !token.is(TO)
                    && (heads_date || (follows && before(1).is_mark("("))) =>
                {
                    1
                }
                _ if token.is(ERA)
                    && precedes
                    && !token.is(HOUR_UNIT)
                    && token.end - token.start > 3 =>
                {
                    2
                }
                _ => continue,
            };
            match self.words.iter_mut().find(|(languages, _)| *languages == token.sense.languages) {
                Some((_, total)) => *total += weight,
                None => self.words.push((token.sense.languages, weight)),
            }
        }
    }

    fn add_chain(&mut self, chain: &Chain, weekday: Option<i8>, after: &Token) {
        // Other pairs are too often prices, times or "24/7".
        let is_date = !chain.is_pair()
            || (chain.separator == '/' && weekday.is_some())
            || (chain.separator == '.' && chain.is_padded() && after.glued && after.is_mark("."))
            || (chain.separator == '/'
                && chain.read(Order::DayMonth).is_none_or(|parts| parts.day != Some(24)));
        if !is_date {
            return;
        }
        let fits = |order| {
            chain.read(order).map(|mut parts| {
                parts.weekday = weekday;
                let date = || Date::new(parts.year?.of_month(1), parts.month?, parts.day?).ok();
                date().is_none_or(|date| parts.agrees_with(date))
            })
        };
        // Being a date at all counts first, then having the right weekday.
        let weight = if chain.is_pair() { 1 } else { 2 };
        match fits(Order::DayMonth).cmp(&fits(Order::MonthDay)) {
            std::cmp::Ordering::Greater => self.day_first += weight,
            std::cmp::Ordering::Less => self.month_first += weight,
            std::cmp::Ordering::Equal => {}
        }
    }

    /// The languages in play, and the main one. English and the zone's language always are;
    /// others are added while they explain enough words that those in play do not.
    fn languages(
        &self,
        declared: Option<Languages>,
        local: Option<Languages>,
        enough: u32,
    ) -> (Languages, Languages) {
        let weight = |language: Languages, known: Languages| -> u32 {
            let words = self.words.iter().filter(|(of, _)| of.meets(language) && !of.meets(known));
            words.map(|(_, weight)| weight).sum()
        };
        let outweighs = |one, other| weight(one, other) > weight(other, one);
        let mut main = declared.or(local).unwrap_or(Languages::ENGLISH);
        if let Some(local) = local {
            main = match declared {
                None if outweighs(Languages::ENGLISH, local) => Languages::ENGLISH,
                _ if outweighs(local, main) => local,
                _ => main,
            };
        }
        let mut in_play = main.with(Languages::ENGLISH).with(local.unwrap_or_default());
        loop {
            let most =
                Languages::ALL.each().map(|language| weight(language, in_play)).max().unwrap_or(0);
            if most < enough {
                return (in_play, main);
            }
            let best = Languages::ALL.each().filter(|&language| weight(language, in_play) == most);
            let best = best.fold(Languages::default(), Languages::with).likeliest();
            if outweighs(best, main) {
                main = best;
            }
            in_play = in_play.with(best);
        }
    }

    fn english_order(&self, language: Option<&str>, zone: &TimeZone) -> Order {
        let region = language.and_then(|tag| tag.split(['-', '_']).nth(1));
        let place = zone
            .iana_name()
            .filter(|name| name.contains('/') && !name.starts_with("Etc/") || *name == "Japan");
        let is_month_first = match (place, region) {
            (Some(name), _) => MONTH_FIRST_ZONES.iter().any(|start| name.starts_with(start)),
            _ if self.named_day_first != 0 => self.named_day_first < 0,
            (None, Some(region)) => ["us", "ca", "ph"].contains(&&*region.to_ascii_lowercase()),
            (None, None) => true,
        };
        if is_month_first { Order::MonthDay } else { Order::DayMonth }
    }
}
