//! How much speaks for a column as each field, by its name and by its values.

use std::cell::OnceCell;

use super::{
    tables::{Column, DataTable},
    values::{self, ValueShares},
};
use crate::{
    feed::records,
    folding::folded,
    mapping::{
        Rank, Slot, VAGUE,
        names::{self, KeySenses, Meaning},
    },
    source::Context,
};

pub(super) mod weight {
    /// The site's file says so, with a mapping or an example.
    pub const TOLD: f32 = 12.0;
    /// The whole name is in the list of usual ones.
    pub const USUAL_NAME: f32 = 4.5;
    /// A word of the name says it: "start", "title".
    pub const WORD: f32 = 3.0;
    /// "date" or "name", which much else has too.
    pub const VAGUE_WORD: f32 = 2.0;
    /// The name also has "event", "meeting" or the like.
    pub const OF_EVENT: f32 = 1.0;
    /// It is part of something else, such as an organiser or a picture.
    pub const ASIDE: f32 = -5.0;
    /// Enough for a start with its hour to beat a better-named day.
    pub const TIMED: f32 = 1.8;
    /// It is within an object that the event only has, such as its `season`.
    pub const INNER: f32 = -3.0;
    /// Every row has the same date, while another column's dates differ.
    pub const CONSTANT: f32 = -3.0;
    /// Its times have seconds, as those of an edit do.
    pub const STAMPS: f32 = -4.0;
    /// It is said to be local, which leaves no doubt about its clock.
    pub const LOCAL: f32 = 0.8;
    /// For a column that few rows have.
    pub const SPARSE: f32 = -2.5;
}

/// A column's values must be this much of one kind.
const MOSTLY: f32 = 0.5;

pub(super) struct Evidence<'t> {
    pub column: &'t Column<'t>,
    /// What the last of its keys usually mean.
    pub usual: Option<Meaning>,
    /// The keys before those, which lead to the object that it belongs to.
    pub within: &'t [&'t str],
    /// The keys that name it, which are its table's where its own say nothing.
    naming: &'t [&'t str],
    rows: usize,
    context: Context<'t>,
    senses: OnceCell<(KeySenses, KeySenses)>,
    values: OnceCell<ValueShares>,
}

impl<'t> Evidence<'t> {
    pub fn of(column: &'t Column<'t>, table: &'t DataTable<'t>, context: Context<'t>) -> Self {
        let keys = &column.keys[..];
        // `summary.text` is a summary.
        let last = keys.len().saturating_sub(1);
        let is_padded = last > 0 && KeySenses::of(keys[last]).has(KeySenses::FILLER);
        let usual = usual(keys).or_else(|| usual(&keys[..last]).filter(|_| is_padded));
        let first = usual.map_or(last - usize::from(is_padded), |(first, _)| first);
        let is_nameless = usual.is_none()
            && last == 0
            && keys.iter().all(|key| KeySenses::of(key).has(KeySenses::FILLER));
        Self {
            column,
            usual: usual.map(|(_, meaning)| meaning),
            within: &keys[..first],
            naming: if is_nameless {
                &table.keys[table.keys.len().saturating_sub(1)..]
            } else {
                &keys[first..]
            },
            rows: table.rows.len(),
            context,
            senses: OnceCell::new(),
            values: OnceCell::new(),
        }
    }

    pub fn values(&self) -> &ValueShares {
        self.values.get_or_init(|| ValueShares::of(self.column, self.rows, self.context))
    }

    /// Those of its own name, and those of the nearest key around it that says anything.
    fn senses(&self) -> (KeySenses, KeySenses) {
        *self.senses.get_or_init(|| {
            let own =
                self.naming.iter().fold(KeySenses::default(), |all, key| all | KeySenses::of(key));
            let mut around = self.within.iter().rev().map(|key| KeySenses::of(key));
            (own, around.find(|senses| !senses.has(KeySenses::FILLER)).unwrap_or_default())
        })
    }

    pub fn has(&self, any: KeySenses) -> bool {
        let (own, around) = self.senses();
        (own | around).has(any)
    }

    pub fn usual_rank(&self, wanted: Slot) -> Option<Rank> {
        match self.usual {
            Some(Meaning::Field(slot, rank)) if slot == wanted => Some(rank),
            _ => None,
        }
    }

    /// What a usual name is worth. The list's order settles ties.
    fn as_usual(&self, slot: Slot) -> Option<f32> {
        let rank = self.usual_rank(slot).filter(|rank| *rank < VAGUE)?;
        Some(weight::USUAL_NAME - 0.01 * f32::from(rank))
    }

    /// Whether it belongs to something else than the event. A usual name's own words do not count.
    fn is_aside(&self, senses: KeySenses) -> bool {
        let (own, around) = self.senses();
        // `sales.public.start` is still a sale's.
        let outer = self.within.iter().rev().take(2).any(|key| KeySenses::of(key).has(senses));
        around.has(senses)
            || outer && !(own | around).has(KeySenses::EVENT)
            || self.usual.is_none() && own.has(senses)
    }

    /// Whether it lies below the other's object, under keys that say nothing of dates.
    pub fn is_inner_to(&self, other: &Self) -> bool {
        let dates = KeySenses::DATE
            | KeySenses::START
            | KeySenses::EVENT
            | KeySenses::OCCURRENCE
            | KeySenses::FILLER;
        let between = self.within.strip_prefix(other.within).unwrap_or_default();
        !between.is_empty() && !between.iter().any(|key| KeySenses::of(key).has(dates))
    }

    fn is_other_date(&self) -> bool {
        self.usual == Some(Meaning::Posted) || self.is_aside(KeySenses::OTHER_DATE)
    }

    fn holds_dates(&self) -> bool {
        let values = self.values();
        // Any large number could be Unix time.
        let is_named = self.has(KeySenses::START | KeySenses::END | KeySenses::DATE);
        values.dates >= MOSTLY
            && (values.numbers < MOSTLY || is_named || self.usual_rank(Slot::StartsAt).is_some())
    }

    fn sparseness(&self) -> f32 {
        weight::SPARSE * (1.0 - self.values().filled)
    }

    /// What its name alone says for it as the start.
    pub fn start_name(&self) -> f32 {
        let is_start = self.has(KeySenses::START) && self.usual_rank(Slot::StartsAt).is_none();
        let is_date = self.has(KeySenses::DATE) || self.usual_rank(Slot::StartsAt).is_some();
        let of_event =
            if self.has(KeySenses::EVENT | KeySenses::OCCURRENCE) { weight::OF_EVENT } else { 0.0 };
        // `start_time` is often the whole start. With a date long past, it is a time on a dummy day.
        let is_whole = self.usual_rank(Slot::StartTime).is_some() && self.values().ahead > 0.0;
        let as_time = self.as_usual(Slot::StartTime).filter(|_| is_whole).map(|name| name - 0.4);
        self.as_usual(Slot::StartsAt).or(as_time).unwrap_or(match (is_start, is_date) {
            // `entry_from` may be the start of anything.
            (true, false) if self.senses().0.has(KeySenses::UNKNOWN) => {
                weight::VAGUE_WORD + of_event
            }
            (true, _) => weight::WORD + of_event / 2.0,
            (_, true) => weight::VAGUE_WORD + of_event,
            _ => of_event,
        })
    }

    /// `has_hours` says that another column has the times of day.
    pub fn as_start(&self, has_hours: bool) -> Option<f32> {
        let is_usual = self.as_usual(Slot::StartsAt).is_some();
        let is_end =
            self.has(KeySenses::END) && !is_usual || self.usual_rank(Slot::EndsAt).is_some();
        let is_doors = self.usual_rank(Slot::Doors).is_some();
        if is_end || is_doors || self.is_other_date() {
            return None;
        }
        // A usual name is believed where its values cannot be read, so that each gets its warning.
        let values = self.values();
        if !(self.holds_dates() || is_usual && values.times + values.numbers < MOSTLY) {
            return None;
        }
        let name = self.start_name();
        let stamps = if name < weight::WORD { weight::STAMPS * values.stamps } else { 0.0 };
        let is_aside = self.is_aside(KeySenses::ASIDE | KeySenses::PLACE);
        let form = 0.5 * (values.standard + values.with_year + values.distinct)
            + 3.0 * (values.dates - 1.0);
        let aside = if is_aside { weight::ASIDE } else { 0.0 };
        let timed = weight::TIMED * (2.0 * values.timed).clamp(0.9 * f32::from(has_hours), 1.0);
        Some(name + timed + form + stamps + self.clock_name() + aside + self.sparseness())
    }

    /// Of two columns with one instant, the local one is safer to read.
    fn clock_name(&self) -> f32 {
        match (self.senses().0.has(KeySenses::LOCAL), self.has(KeySenses::UTC)) {
            (true, _) => weight::LOCAL,
            (_, true) => -0.3,
            _ => 0.0,
        }
    }

    /// As the title that has the date in it, such as "Council, March 10".
    pub fn as_dated_title(&self) -> Option<f32> {
        self.as_usual(Slot::Title).filter(|_| values::mention_days(self.column, self.context))
    }

    /// As the name of the home or the away team.
    pub fn as_side(&self, side: KeySenses) -> Option<f32> {
        let is_side = self.column.keys.iter().any(|key| KeySenses::of(key).has(side));
        let is_name = is_side && !self.has(KeySenses::PLACE | KeySenses::ASIDE);
        (is_name && self.values().worded >= MOSTLY).then(|| 1.0 + self.title_name())
    }

    pub fn as_end(&self) -> Option<f32> {
        let is_end =
            self.has(KeySenses::END) && !self.is_other_date() && !self.is_aside(KeySenses::ASIDE);
        (is_end && self.holds_dates()).then(|| 1.0 + self.values().timed + self.values().standard)
    }

    /// As the start's or the end's time, apart from its date.
    pub fn as_time(&self, slot: Slot) -> Option<f32> {
        let is_end = self.has(KeySenses::END) || self.usual_rank(Slot::EndTime).is_some();
        if is_end != (slot == Slot::EndTime)
            || self.is_other_date()
            || self.is_aside(KeySenses::ASIDE)
        {
            return None;
        }
        let (values, usual) = (self.values(), self.as_usual(slot));
        let is_other = self.usual_rank(Slot::Duration).or(self.usual_rank(Slot::Doors)).is_some();
        let is_time = values.times >= MOSTLY || usual.is_some() && values.dates < MOSTLY;
        let word = if self.has(KeySenses::START) {
            weight::WORD
        } else if self.has(KeySenses::DATE) {
            weight::VAGUE_WORD
        } else {
            0.5
        };
        (is_time && !is_other).then(|| usual.unwrap_or(word) + values.filled + self.clock_name())
    }

    /// Whether it may be the start's time as a number, such as the minutes since midnight.
    pub fn may_count_time(&self) -> bool {
        let is_named = self.senses().0.has(KeySenses::START) && !self.has(KeySenses::ASIDE)
            || self.usual_rank(Slot::StartTime).is_some();
        // A smaller number is a part of a date, and a larger one is more than a day's seconds.
        let is_count = |text: &str| matches!(text.parse::<u32>(), Ok(60..1971 | 2100..86_400));
        is_named && self.column.cells.iter().any(|(_, text)| is_count(text))
    }

    /// What its name alone says for it as the title.
    pub fn title_name(&self) -> f32 {
        let (own, _) = self.senses();
        let words = [
            (KeySenses::KIND, weight::VAGUE_WORD - 1.0),
            (KeySenses::TITLE, weight::WORD),
            (KeySenses::NAME, weight::VAGUE_WORD + 0.5),
            (KeySenses::BODY, weight::VAGUE_WORD - 0.5),
        ];
        // A short description is what some systems have for a title.
        let least = if self.usual_rank(Slot::Description).is_some() { 1.2 } else { 0.0 };
        let word =
            words.iter().find(|(sense, _)| own.has(*sense)).map_or(least, |(_, worth)| *worth);
        let is_of_body = own.has(KeySenses::BODY) && own.has(KeySenses::NAME | KeySenses::TITLE);
        let of_event = weight::OF_EVENT
            * f32::from(own.has(KeySenses::EVENT)).max(0.6 * f32::from(is_of_body));
        // `strEvent` is the event itself.
        let is_event = own == KeySenses::EVENT;
        self.as_usual(Slot::Title).unwrap_or(if is_event { weight::WORD } else { word + of_event })
    }

    pub fn as_title(&self) -> Option<f32> {
        let values = self.values();
        let (is_usual, name) = (self.usual_rank(Slot::Title).is_some(), self.title_name());
        let is_other_field =
            !is_usual && self.usual.is_some() && self.usual_rank(Slot::Description).is_none();
        // "1984" is a title, if it is called one and is not the number of each row's event.
        let is_called_one = is_usual
            && self.senses().0.has(KeySenses::TITLE | KeySenses::NAME)
            && values.dates < MOSTLY;
        if is_other_field
            || (if is_usual { values.phrases } else { values.worded }) < MOSTLY && !is_called_one
        {
            return None;
        }
        let others = KeySenses::ASIDE
            | KeySenses::PLACE
            | KeySenses::ADDRESS
            | KeySenses::LINK
            | KeySenses::OTHER_DATE;
        let aside = if self.is_aside(others) { weight::ASIDE } else { 0.0 };
        // One board's meetings may all have one title, but a text that varies is the likelier.
        let variety = if is_usual { 1.0 } else { values.distinct };
        let form = variety + 0.5 * values.worded + (values.phrases - 1.0) + self.sparseness();
        // Where nothing else could be the title, a `groupName` may be, though doubtfully.
        let last_resort = if !is_usual && name >= weight::VAGUE_WORD { 0.1 } else { f32::MIN };
        Some((name + form + aside).max(last_resort))
    }

    /// As a place or an address that has no usual name.
    pub fn as_place(&self, sense: KeySenses) -> Option<f32> {
        let is_other = self.has(KeySenses::ASIDE | KeySenses::LINK | KeySenses::OTHER_DATE)
            || sense == KeySenses::PLACE && self.has(KeySenses::ADDRESS);
        let (own, _) = self.senses();
        let is_named =
            own.has(sense) || self.has(sense) && own.has(KeySenses::NAME | KeySenses::TITLE);
        (is_named && !is_other && self.values().worded >= MOSTLY).then(|| {
            self.values().filled
                + if own.has(KeySenses::NAME | KeySenses::TITLE) { 1.0 } else { 0.0 }
        })
    }

    /// As a status that says of some event that it is off. A sale has a status too.
    pub fn as_status(&self) -> Option<f32> {
        let keys = || self.column.keys.iter().map(|key| KeySenses::of(key));
        let is_other = |key: KeySenses| {
            key.has(KeySenses::OTHER_DATE)
                || !key.has(KeySenses::STATUS) && key.has(KeySenses::ASIDE | KeySenses::PLACE)
        };
        let is_status = keys().any(|key| key.has(KeySenses::STATUS)) && !keys().any(is_other);
        let mut texts = self.column.cells.iter().map(|(_, text)| text);
        (is_status && texts.any(|text| records::status_named(text).is_some()))
            .then(|| 1.0 + f32::from(self.usual_rank(Slot::Status).is_some()))
    }

    /// As a link to the event's own page that has no usual name.
    pub fn as_url(&self) -> Option<f32> {
        let is_other = self.has(KeySenses::ASIDE | KeySenses::PLACE | KeySenses::OTHER_DATE)
            || self.usual.is_some();
        let values = (self.has(KeySenses::LINK) && !is_other).then(|| self.values())?;
        let of_event = if self.has(KeySenses::EVENT) { weight::OF_EVENT } else { 0.0 };
        (values.links >= MOSTLY && values.filled >= 0.8 && values.distinct >= MOSTLY)
            .then_some(1.0 + of_event)
    }
}

/// Quick enough to ask of all the data in a page.
pub(super) fn has_usual_name(column: &Column<'_>) -> bool {
    let keys = &column.keys[..];
    let padded = || {
        keys.split_last().and_then(|(last, rest)| {
            usual(rest).filter(|_| KeySenses::of(last).has(KeySenses::FILLER))
        })
    };
    usual(keys).or_else(padded).is_some()
}

/// The meaning of the longest ending of the keys that has one, and where that ending begins.
fn usual(keys: &[&str]) -> Option<(usize, Meaning)> {
    let first = keys.len().saturating_sub(4);
    let names: Vec<_> = keys[first..].iter().map(|key| folded(key)).collect();
    (0..names.len()).find_map(|skipped| {
        let meaning = names::meaning(&names[skipped..].concat());
        Some((first + skipped, meaning.filter(|meaning| *meaning != Meaning::Wrapper)?))
    })
}
