//! What a word can say about the text that it stands in.

/// A set of senses, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Senses(u64);

macro_rules! senses {
    ($($(#[$doc:meta])* $sense:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($sense,)* }

        impl Senses {
            $($(#[$doc])* pub const $sense: Self = Self(1 << Bit::$sense as u32);)*

            /// The name of a single sense.
            pub fn name(self) -> &'static str {
                [$($name,)*].get(self.0.trailing_zeros() as usize).copied().unwrap_or_default()
            }

            pub(super) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$sense),)*
                    _ => None,
                }
            }
        }
    };
}

senses! {
    /// Labels the date of a post or an edit.
    POSTING = "posting",
    /// Labels a deadline, a sale, a closed day or a date given up.
    NOT_EVENT = "not-event",
    ENDING = "ending",
    DOORS = "doors",
    /// Heads a list of things other than events.
    NEWS = "news",
    /// A document or recording that belongs to an event.
    DOCUMENT = "document",
    /// A document that is dated but belongs to no event.
    REPORT = "report",
    EVENT = "event",
    /// Heads a list without naming what is in it.
    LISTING = "listing",
    /// Says when or where the events of a list take place.
    HELD = "held",
    TITLE_LABEL = "title-label",
    SUBTITLE = "subtitle",
    PLACE_LABEL = "place-label",
    TIME_LABEL = "time-label",
    DATE_LABEL = "date-label",
    PRICE_LABEL = "price-label",
    DESCRIPTION_LABEL = "description-label",
    OTHER_LABEL = "other-label",
    /// Part of a place's name.
    PLACE = "place",
    /// Part of an address, after a house number.
    STREET = "street",
    /// Leads from a date to a place.
    AT = "at",
    /// Says nothing of which event this is: "Read more".
    FILLER = "filler",
    /// Articles, particles and units.
    SMALL = "small",
    /// Seldom found outside a full sentence.
    SENTENCE = "sentence",
    BADGE = "badge",
    CANCELLED = "cancelled",
    POSTPONED = "postponed",
    /// Makes a cancellation a possibility or a thing of the past.
    CONDITION = "condition",
    NAVIGATION = "navigation",
    ASIDE = "aside",
    FOOTER = "footer",
    HIDDEN = "hidden",
    /// Heads a section without being a heading element.
    HEADER = "header",
    /// Leads from a date given up to the new one.
    MOVED = "moved",
    /// Stands where a title or a place is still to come.
    UNKNOWN = "unknown",
    /// Counts the events of a series: "Vol. 3", "Day 2".
    ORDINAL = "ordinal",
    /// Stands in a day's place to say that nothing is on, or nothing for the public.
    CLOSURE = "closure",
    /// Opens "no seminar" or "pas de marché".
    NEGATION = "negation",
    /// Goes with a person's name: an honorific, or where they work.
    HONORIFIC = "honorific",
    AFFILIATION = "affiliation",
    /// Heads a list of talks, or stands in one.
    TALKS = "talks",
    /// Heads a column of a table of people, whose dates are their terms of office.
    ROSTER = "roster",
    /// Says when a venue is open, which is no event.
    HOURS = "hours",
    /// Marks a tab or a filter: "tomorrow".
    CONTROL = "control",
    /// Says that the site or the venue is out of service.
    OUTAGE = "outage",
    /// Names a day, not an event.
    HOLIDAY = "holiday",
    /// Stands between the two sides of a match.
    VERSUS = "versus",
    /// Heads a column of bare month numbers.
    MONTH_LABEL = "month-label",
    /// May part a title from what follows it, as "with" does, or a start from its end.
    JOINT = "joint",
    /// A remark on an event that readers should see: "Sold out".
    NOTE = "note",
    /// Labels or marks up a kind of event.
    CATEGORY = "category",
    /// On a link to buy or to book.
    TICKETS = "tickets",
    CURRENCY = "currency",
    /// Follows a place, as Japanese particles do.
    AFTER_PLACE = "after-place",
    /// Follows a label that is a sentence's topic: "会場は…".
    TOPIC = "topic",
    /// Follows a date, and is no part of the title after it.
    AFTER_DATE = "after-date",
    /// Says that what it follows will be held.
    PREDICATE = "predicate",
    /// Stands in a cell for what the cell above says.
    DITTO = "ditto",
    /// Labels a time before the event itself.
    REFRESHMENTS = "refreshments",
    /// Ends a polite sentence.
    POLITE = "polite",
    /// Labels a length or a distance, which may look like a time.
    MEASURE = "measure",
    /// Heads a column of bare day numbers, or counts a day: "Day 2".
    DAY_LABEL = "day-label",
    /// A weekday's one-letter name that means nothing else.
    WEEKDAY = "weekday",
    /// The words within this phrase lack their usual senses: "closed session".
    IDIOM = "idiom",
}

impl Senses {
    pub const NONE: Self = Self(0);
    pub const STATUS: Self = Self::CANCELLED.or(Self::POSTPONED);
    pub const LABEL: Self = (Self::TITLE_LABEL.or(Self::PLACE_LABEL).or(Self::TIME_LABEL))
        .or(Self::DATE_LABEL.or(Self::PRICE_LABEL).or(Self::DESCRIPTION_LABEL))
        .or(Self::OTHER_LABEL);
    /// Words that say nothing of which event this is, and so cannot make a title: "Read more".
    pub const FURNITURE: Self =
        Self::FILLER.or(Self::SMALL).or(Self::DOCUMENT).or(Self::BADGE).or(Self::STATUS);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether any of the other's senses is among these.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Senses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}
