//! The languages whose dates can be read. Each has the names of its months and weekdays from the
//! GNU C Library's locales, and its other words in a file of `data/languages`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub(super) struct DateLanguage {
    pub code: &'static str,
    file: &'static str,
    pub locales: &'static [Names],
}

/// A locale's names, from January and from Sunday.
pub(super) struct Names {
    /// As they stand in a date, which in Polish or Greek is the genitive.
    pub months: &'static [&'static str],
    /// As they stand alone, where that differs.
    pub lone_months: Option<&'static [&'static str]>,
    pub short_months: &'static [&'static str],
    pub lone_short_months: Option<&'static [&'static str]>,
    pub weekdays: &'static [&'static str],
    pub short_weekdays: &'static [&'static str],
}

macro_rules! languages {
    ($($code:literal $($locale:ident)*),* $(,)?) => {
        [$(DateLanguage {
            code: $code,
            file: include_str!(concat!("../../data/languages/", $code, ".txt")),
            locales: &[$({
                use pure_rust_locales::$locale::LC_TIME as time;
                Names {
                    months: time::MON,
                    lone_months: time::ALT_MON,
                    short_months: time::ABMON,
                    lone_short_months: time::AB_ALT_MON,
                    weekdays: time::DAY,
                    short_weekdays: time::ABDAY,
                }
            }),*],
        }),*]
    };
}

/// Japanese, Chinese and Korean number their months, so they need no locale.
static LANGUAGES: [DateLanguage; 42] = languages![
    "en" en_US, "ja", "zh", "ko", "de" de_DE de_AT, "fr" fr_FR, "es" es_ES, "it" it_IT,
    "nl" nl_NL, "pt" pt_PT, "da" da_DK, "no" nb_NO, "sv" sv_SE, "fi" fi_FI, "is" is_IS,
    // `Languages::COMMON` ends here.
    "pl" pl_PL, "cs" cs_CZ, "sk" sk_SK, "sl" sl_SI, "hr" hr_HR, "ru" ru_RU, "uk" uk_UA,
    "bg" bg_BG, "sr" sr_RS sr_RS_latin, "el" el_GR, "tr" tr_TR, "hu" hu_HU, "ro" ro_RO,
    "lt" lt_LT, "lv" lv_LV, "et" et_EE, "ca" ca_ES, "eu" eu_ES, "gl" gl_ES, "cy" cy_GB,
    "ga" ga_IE, "id" id_ID, "vi" vi_VN, "th" th_TH, "he" he_IL, "ar" ar_EG ar_SY, "hi" hi_IN,
];

impl DateLanguage {
    /// Each line of its file, as a key and a list.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        entries(self.file)
    }

    /// The items of every line with one key.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &'static str> {
        let lines = self.entries().filter(move |(other, _)| *other == key);
        lines.flat_map(|(_, list)| list.split(',')).map(str::trim)
    }
}

pub(super) fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'))
}

/// What the files say besides their words.
#[derive(Default)]
struct Conventions {
    orders: Vec<Order>,
    spoken: Vec<(&'static str, Languages)>,
    books: Vec<(&'static str, Languages)>,
    years_ahead: Vec<(i16, Languages)>,
}

static FACTS: LazyLock<Conventions> = LazyLock::new(|| {
    let mut facts = Conventions::default();
    for (bit, language) in Languages::ALL.members() {
        for (key, list) in language.entries() {
            let items = list.split(',').map(|item| (item.trim(), bit));
            match (key, list.trim()) {
                ("order", "day") => facts.orders.push(Order::DayMonth),
                ("order", "month") => facts.orders.push(Order::MonthDay),
                ("order", _) => facts.orders.push(Order::YearMonthDay),
                ("zones", _) => facts.spoken.extend(items),
                ("books", _) => facts.books.extend(items),
                ("years ahead", years) => {
                    facts.years_ahead.extend(years.parse().map(|years| (years, bit)))
                }
                _ => {}
            }
        }
    }
    facts
});

/// A set of languages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Languages(u64);

impl Languages {
    pub const ENGLISH: Self = Self(1);
    /// Every page is searched for all the words of these. The others have so many short words
    /// between them that any prose would show some, so only their months are looked for.
    pub const COMMON: Self = Self((1 << 15) - 1);
    pub const ALL: Self = Self((1 << LANGUAGES.len()) - 1);

    /// The language of a tag such as `de-AT`.
    pub fn tagged(tag: &str) -> Option<Self> {
        let code = tag.trim().split(['-', '_']).next()?.to_ascii_lowercase();
        let code = if matches!(&*code, "nb" | "nn") { "no" } else { &code };
        Self::ALL.members().find(|(_, language)| language.code == code).map(|(bit, _)| bit)
    }

    /// The language most spoken in a zone, where that is not English.
    pub fn of_zone(name: &str) -> Option<Self> {
        FACTS.spoken.iter().find(|(zone, _)| *zone == name).map(|(_, language)| *language)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn are_common(self) -> bool {
        self.0 & !Self::COMMON.0 == 0
    }

    /// The common ones, or if there are none, the first.
    pub fn likeliest(self) -> Self {
        match self.0 & Self::COMMON.0 {
            0 => self.each().next().unwrap_or_default(),
            common => Self(common),
        }
    }

    /// The set in 16 bits: one for each common language, and one for all the others.
    pub fn summary(self) -> u16 {
        (self.0 & Self::COMMON.0) as u16 | u16::from(!self.are_common()) << 15
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        self.members().map(|(bit, _)| bit)
    }

    pub fn members(self) -> impl Iterator<Item = (Self, &'static DateLanguage)> {
        let all = LANGUAGES.iter().enumerate().map(|(index, one)| (Self(1 << index), one));
        all.filter(move |(bit, _)| bit.meets(self))
    }

    /// The usual order of the first of these languages.
    pub fn order(self) -> Order {
        FACTS.orders.get(self.0.trailing_zeros() as usize).copied().unwrap_or(Order::MonthDay)
    }

    /// The books of scripture, whose verses are written like times.
    pub fn books(self) -> impl Iterator<Item = &'static str> {
        FACTS.books.iter().filter(move |(_, of)| of.meets(self)).map(|(book, _)| *book)
    }

    /// How far their own count of years is ahead: 543 for the Thai calendar.
    pub fn years_ahead(self) -> Option<i16> {
        FACTS.years_ahead.iter().find(|(_, of)| of.meets(self)).map(|(years, _)| *years)
    }
}

/// The codes of the languages whose dates can be read.
pub fn language_codes() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|language| language.code)
}

/// Whether a tag such as `de-AT` names one of those languages.
pub fn reads_language(tag: &str) -> bool {
    Languages::tagged(tag).is_some()
}

/// Which part of a date in digits comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Order {
    DayMonth,
    MonthDay,
    YearMonthDay,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_an_order_and_real_zones() {
        assert_eq!(FACTS.orders.len(), LANGUAGES.len());
        for (zone, _) in &FACTS.spoken {
            assert!(jiff::tz::TimeZone::get(zone).is_ok(), "{zone}");
        }
    }
}
