//! What a text about one event says of it, and how strongly.

use std::ops::Range;

use crate::{
    assemble::term::Field,
    listing::vocabulary::{Senses, WORDS},
    when::{Dialect, Mention},
};

/// The weight of each kind of evidence.
pub(super) mod weight {
    /// A value of the right form: a date, a time, or a name with "Hall" or "会館" in it.
    pub const FORM: i32 = 1;
    /// A label says what the value is.
    pub const LABELLED: i32 = 4;
    /// A class name says so. Authors reuse class names more loosely than labels.
    pub const CLASSED: i32 = 2;
    /// Events have a time of day, and most other dates do not.
    pub const TIMED: i32 = 2;
    /// When and where are stated together.
    pub const BESIDE_DATE: i32 = 1;
    /// It is not the same on all the site's pages, so it is not the template's.
    pub const VARIES: i32 = 1;
    /// It stands where the site's other pages have this field.
    pub const BOUND: i32 = 3;
    /// It is within a link, which leads to another event.
    pub const LINKED: i32 = -2;
    /// What a time, place or price needs to be believed.
    pub const ENOUGH: i32 = 2;
}

const LONGEST_VALUE: usize = 200;
const LONGEST_BARE_PLACE: usize = 80;
const LINES_BESIDE: usize = 3;
/// How far on either side of a date a word such as "Deadline" reaches, in characters.
const REACH: (usize, usize) = (24, 6);

#[derive(Clone, Debug)]
pub(super) struct Clue {
    pub(super) field: Field,
    pub(super) span: Range<usize>,
    pub(super) score: i32,
}

/// The strongest, and the first of equals.
pub(super) fn best<'a>(clues: &'a [Clue], field: &Field) -> Option<&'a Clue> {
    let least = if *field == Field::Date { weight::FORM } else { weight::ENOUGH };
    clues
        .iter()
        .filter(|clue| clue.field == *field && clue.score >= least)
        .min_by_key(|clue| -clue.score)
}

pub(super) fn clues(text: &str, dialect: &Dialect) -> Vec<Clue> {
    let mentions = dialect.find(text);
    let (mut found, mut dated_lines) = (Vec::new(), Vec::new());
    let (mut start, mut pending) = (0, Senses::NONE);
    for (number, line) in text.split('\n').enumerate() {
        let (own, value) = labelled(line);
        let span = start + line.len() - value.len()..start + line.len();
        start += line.len() + 1;
        let label = if own == Senses::NONE { pending } else { own };
        if value.trim().is_empty() {
            pending = label;
            continue;
        }
        pending = Senses::NONE;
        let first = mentions.partition_point(|mention| mention.span.end <= span.start);
        let within =
            &mentions[first..mentions.partition_point(|mention| mention.span.start < span.end)];
        let is_labelled = |senses| if label.has(senses) { weight::LABELLED } else { 0 };
        let mut add = |field, span, score| found.push((number, Clue { field, span, score }));
        let is_stated = |mention: &&Mention| {
            (mention.has_day() && mention.has_month() || mention.has_time())
                && !is_of_something_else(text, &span, mention)
        };
        let stated: Vec<_> = within.iter().filter(is_stated).collect();
        if let (Some(first), Some(last)) = (stated.first(), stated.last())
            && !label.has(Senses::POSTING | Senses::NOT_EVENT | Senses::ENDING | Senses::NEWS)
        {
            let score = weight::FORM + is_labelled(Senses::DATE_LABEL | Senses::TIME_LABEL);
            let has_time = stated.iter().any(|mention| mention.has_time());
            if stated.iter().any(|mention| mention.has_day()) {
                // Dates that are far apart in a sentence are not one statement.
                let joined =
                    stated.array_windows().find(|[one, next]| next.span.start > one.span.end + 24);
                let end = joined.map_or(last.span.end, |[one, _]| one.span.end);
                add(
                    Field::Date,
                    first.span.start..end,
                    score + if has_time { weight::TIMED } else { 0 },
                );
                dated_lines.push(number);
            } else {
                let doors = if stated.iter().all(|mention| mention.is_doors())
                    || label.has(Senses::DOORS)
                {
                    weight::FORM
                } else {
                    0
                };
                add(Field::Time, span.clone(), score - doors);
            }
        }
        if label.has(Senses::PLACE_LABEL) && value.len() <= LONGEST_VALUE && stated.is_empty() {
            add(Field::Place, span, weight::LABELLED);
        } else if label.has(Senses::PRICE_LABEL)
            && value.len() <= LONGEST_VALUE
            && within.is_empty()
        {
            add(Field::Price, span, weight::LABELLED);
        } else if label == Senses::NONE && is_place_name(value) && within.is_empty() {
            add(Field::Place, span, weight::FORM);
        }
    }
    let scored = found.into_iter().map(|(line, mut clue)| {
        let nearest = dated_lines.partition_point(|dated| dated + LINES_BESIDE < line);
        if clue.field != Field::Date
            && dated_lines.get(nearest).is_some_and(|dated| *dated <= line + 1)
        {
            clue.score += weight::BESIDE_DATE;
        }
        clue
    });
    scored.collect()
}

/// A line's label, and the rest of it: "Venue: …", "【会場】…", "■日時 …", or a label alone.
fn labelled(line: &str) -> (Senses, &str) {
    let labels = Senses::LABEL
        | Senses::POSTING
        | Senses::NOT_EVENT
        | Senses::ENDING
        | Senses::DOORS
        | Senses::NEWS;
    let marks = [':', '：', '】', ']', '］', '＞', '》', '／', '\u{3000}', ' '];
    let ends = line
        .char_indices()
        .take(30)
        .filter(|(at, c)| marks.contains(c) && (*c != ' ' || !line[..*at].is_ascii()));
    let ends = ends.map(|(at, _)| at).take(3).collect::<Vec<_>>();
    let split = std::iter::once(line.len()).chain(ends.into_iter().rev()).find_map(|end| {
        let (label, rest) = line.split_at(end);
        let senses = WORDS.wholly(label, labels);
        let is_label = senses != Senses::NONE && !label.contains(char::is_numeric);
        is_label.then(|| (senses, rest.trim_start_matches(marks)))
    });
    split.unwrap_or((Senses::NONE, line))
}

/// Whether the words beside a date make it a deadline, a sale or a posting.
fn is_of_something_else(text: &str, line: &Range<usize>, mention: &Mention) -> bool {
    let before = text.get(line.start..mention.span.start).unwrap_or_default();
    let after = text.get(mention.span.end..line.end).unwrap_or_default();
    let from =
        before.char_indices().rev().take(REACH.0).take_while(|(_, c)| !"。;!".contains(*c)).last();
    let to = after.char_indices().find(|(at, c)| c.is_ascii_alphanumeric() || *at >= 3 * REACH.1);
    let near = [
        &before[from.map_or(before.len(), |(at, _)| at)..],
        &after[..to.map_or(after.len(), |(at, _)| at)],
    ];
    near.iter().any(|words| WORDS.senses(words).has(Senses::POSTING | Senses::NOT_EVENT))
}

/// The first date that a text gives as its own: "Updated 3 February 2031".
pub(super) fn posted<'a>(text: &'a str, dialect: &Dialect) -> Option<&'a str> {
    let mut dates = dialect.find(text).into_iter().filter(|date| date.has_year() && date.has_day());
    let is_posting = |date: &Mention| {
        let label = text[..date.span.start].trim_end().rsplit('\n').next().unwrap_or_default();
        WORDS.wholly(label, Senses::POSTING) != Senses::NONE
    };
    dates.find(is_posting).map(|date| &text[date.span])
}

fn is_place_name(line: &str) -> bool {
    line.len() <= LONGEST_BARE_PLACE
        && !line.ends_with(['.', '。', '!', '！', '?'])
        && WORDS.senses(line).has(Senses::PLACE)
}

/// The date and the place that a short text about an event states.
pub(crate) struct Stated {
    pub(crate) date: Option<String>,
    pub(crate) place: Option<String>,
}

pub(crate) fn stated_in(text: &str, dialect: &Dialect) -> Stated {
    let clues = clues(text, dialect);
    let value = |field| Some(&text[best(&clues, &field)?.span.clone()]);
    let place = best(&clues, &Field::Place).filter(|clue| clue.score >= weight::LABELLED);
    Stated {
        date: value(Field::Date).map(|date| with_time(date, value(Field::Time), dialect)),
        place: place.map(|clue| text[clue.span.clone()].to_owned()),
    }
}

pub(super) fn with_time(date: &str, time: Option<&str>, dialect: &Dialect) -> String {
    let lacks_start = |_: &&str| {
        !dialect.find(date).iter().any(|mention| mention.has_time() && !mention.is_doors())
    };
    time.filter(lacks_start).map_or_else(|| date.to_owned(), |time| format!("{date} {time}"))
}
