//! One spelling for dates, so that a site's rules need only one. It is that of Japanese, as in the
//! paper that the rules come from.

use std::{ops::Range, sync::LazyLock};

use super::{
    Dialect,
    languages::Languages,
    tokens::{self, TokenForm},
    words::kind::*,
};

const LANGUAGE: &str = "ja";

/// The first spelling that the language's file has of each.
struct Spellings {
    weekdays: Vec<&'static str>,
    short_weekdays: Vec<&'static str>,
    month: String,
    day: String,
}

static SPELLINGS: LazyLock<Spellings> = LazyLock::new(|| {
    let firsts = |key| -> Vec<_> {
        let languages = Languages::tagged(LANGUAGE).unwrap_or_default().members();
        let line = languages.flat_map(|(_, it)| it.entries()).find(|(own, _)| *own == key);
        let numbers = line.into_iter().flat_map(|(_, list)| list.split('|'));
        numbers.filter_map(|words| Some(words.split(',').next()?.trim())).collect()
    };
    Spellings {
        weekdays: firsts("weekdays"),
        short_weekdays: firsts("short weekdays"),
        month: firsts("month unit").concat(),
        day: firsts("day unit").concat(),
    }
});

/// Whether [`normalise`] writes this letter.
pub fn is_in_respellings(c: char) -> bool {
    SPELLINGS.weekdays.iter().any(|weekday| weekday.contains(c))
}

/// The number in kanji with which a text begins.
pub fn number_in_words(text: &str) -> Option<i64> {
    let mut found = None;
    tokens::each_passage(text, Languages::tagged(LANGUAGE)?, |tokens| {
        let value = |form| {
            if let TokenForm::Number { value, digits: 0 } = form { Some(value) } else { None }
        };
        found = found.or(tokens.first().filter(|it| it.start == 0).and_then(|it| value(it.form)));
    });
    found.map(i64::from)
}

/// Brings other spellings to one form: July to 7月, Friday to 金曜日, 大晦日 to 12月31日.
pub fn normalise(text: &str) -> String {
    let (mut normal, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, spelling) in respellings(text) {
        normal += text.get(copied..span.start).unwrap_or_default();
        normal += &spelling;
        copied = span.end;
    }
    normal + text.get(copied..).unwrap_or_default()
}

/// What [`normalise`] replaces, in order, and with what.
pub fn respellings(text: &str) -> Vec<(Range<usize>, String)> {
    let Spellings { weekdays, short_weekdays, month, day } = &*SPELLINGS;
    let dialect = Dialect::of_page(text, Some(LANGUAGE), &jiff::tz::TimeZone::UTC);
    let dialect = Dialect { is_english: true, ..dialect };
    let mut spans = dialect.scan(text, true).into_iter().map(|mention| mention.span).peekable();
    let mut respellings = Vec::new();
    tokens::each_passage(text, dialect.languages, |tokens| {
        for token in tokens {
            while spans.next_if(|span| span.end <= token.start).is_some() {}
            if !spans.peek().is_some_and(|span| span.contains(&token.start)) {
                continue;
            }
            let value = token.sense.value;
            let is_latin = text
                .get(token.start..)
                .is_some_and(|rest| rest.starts_with(|c| !('\u{2e80}'..'\u{ff00}').contains(&c)));
            let names = if token.is(WEEKDAY) { weekdays } else { short_weekdays };
            let weekday =
                names.get((token.sense.weekday as usize).wrapping_sub(1)).filter(|_| is_latin);
            let spelling = match (token.form, weekday) {
                _ if token.is(ANY_MONTH) => format!("{value}{month}"),
                _ if token.is(NAMED_DAY) => format!("{}{month}{}{day}", value / 100, value % 100),
                (TokenForm::Number { value, digits: 0 }, _) => value.to_string(),

                (_, Some(weekday)) => (*weekday).to_owned(),
                _ => continue,
            };
            respellings.push((token.start..token.end, spelling));
        }
    });
    respellings
}
