//! A listing page to records.
//!
//! The page is surveyed for lines and dates. Discovery finds which dates are events and how far
//! each record reaches. A stored template, or else the evidence, says which part is which field.
//! Those terms go through the assembler, as a site's rules do, and its rows become records.

mod discover;
mod empty_days;
mod evidence;
mod fields;
mod lesson;
mod list;
mod look;
mod outcome;
mod records;
mod repeats;
mod ruled;
mod status;
mod survey;
mod template;
mod unaided;
mod unshown_dates;
pub(super) mod vocabulary;

pub use self::{
    lesson::Example,
    outcome::{Listing, Method, PassedOver},
    status::take_status,
    template::{Template, Template as Pattern},
};
use self::{
    lesson::Lesson,
    look::{Guidance, Looks},
    survey::Survey,
};
use super::term::Range;
use crate::{event::Record, hedge::Hedge, when::Dialect};

/// What is known besides the page.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub url: &'a url::Url,
    /// The present, in the site's zone.
    pub now: &'a jiff::ZonedDateTime,
    /// The page's title and language.
    pub title: Option<&'a str>,
    pub language: Option<&'a str>,
    pub examples: &'a [Example],
    /// The site's stored pattern, and the records of its last accepted crawl.
    pub template: Option<&'a Template>,
    pub known: &'a [Record],
    /// What the site's rules or selectors found, if it has any.
    pub ruled: Option<&'a [Range]>,
}

/// Days that only attributes give are written into the hedge, which the listing's spans are of.
pub fn read(hedge: &mut Hedge, hints: Hints<'_>) -> (Vec<Record>, Listing) {
    let dialect = Dialect::of_page(hedge.text(), hints.language, hints.now.time_zone());
    let survey = Survey::of(hedge, &dialect, hints.now.year());
    let fuller = hints.ruled.is_none().then(|| unshown_dates::written_out(&survey, hints.now));
    let Some(fuller) = fuller.flatten() else { return read_surveyed(&survey, hints) };
    *hedge = fuller;
    read_surveyed(&Survey::of(hedge, &dialect, hints.now.year()), hints)
}

fn read_surveyed(survey: &Survey, hints: Hints<'_>) -> (Vec<Record>, Listing) {
    let looks = Guidance {
        examples: Looks::of(hints.examples, &[]),
        history: Looks::of(hints.examples, hints.known),
    };
    let mut lessons: Vec<Lesson> = hints.examples.iter().filter_map(Lesson::of).collect();
    let examples = lessons.len();
    let (records, mut listing) = match hints.ruled {
        Some(ruled) => ruled::read(survey, ruled, &hints, &mut lessons, &looks),
        None => {
            let found = unaided::read(survey, &hints, &mut lessons, &looks);
            (found.records, found.listing)
        }
    };
    let titles = records.iter().map(|record| record.title.as_str());
    listing.likeness =
        if hints.known.is_empty() { 1.0 } else { looks.history.title.mean_resemblance(titles) };
    if hints.template.is_none() {
        let complaints = lessons[..examples]
            .iter()
            .filter_map(|lesson| lesson.complaint(&records, hints.now.date()));
        listing.warnings.extend(complaints);
    }
    (records, listing)
}
