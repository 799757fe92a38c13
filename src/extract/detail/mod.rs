//! Detail pages: each is about one event, and has what the listing leaves out.

mod clues;
mod facts;
mod survey;
mod template;
mod undated;

pub(super) use clues::stated_in;
pub use facts::{Facts, complete};
pub use template::Template;
pub(super) use undated::undated;
use url::Url;

use self::clues::{Clue, best, weight, with_time};
use super::{
    Context, Source,
    feed::{schema_org, text::folded},
    finish::absolute,
    listing::take_status,
    reconcile::are_alike,
    term::Field,
};
use crate::{
    event::{Record, Status},
    hedge::Hedge,
    page,
    when::{self, Clues, Dialect, Entry, Occurrence},
};

/// A page that shows the title that it was linked by.
pub struct Detail {
    hedge: Hedge,
    dialect: Dialect,
    clues: Vec<Clue>,
    /// From the heading: "CANCELLED: …".
    status: Status,
    /// Its schema.org events of that title.
    marked: Vec<Record>,
}

/// Whether a link is worth fetching as a page, by its ending.
pub fn is_page(url: &Url) -> bool {
    let files = [
        "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "zip", "ics", "jpg", "jpeg", "png",
        "gif", "mp3", "mp4",
    ];
    let ending = url.path().rsplit_once('.').map_or("", |(_, ending)| ending);
    !files.iter().any(|file| file.eq_ignore_ascii_case(ending))
}

impl Detail {
    /// None for what is not a page about this event, such as a notice of maintenance.
    pub fn read(source: Source<'_>, title: &str, context: Context<'_>) -> Option<Self> {
        let page = page::read(source.bytes, source.charset, &context.options.page)
            .ok()
            .filter(|page| !page.cut_off)?;
        let language = context.options.language.as_deref().or(page.language.as_deref());
        let dialect = Dialect::of_page(page.hedge.text(), language, context.now.time_zone());
        let mut marked = schema_org::read(&page, context);
        marked.retain(|record| are_alike(&folded(&record.title), &folded(title)));
        for record in &mut marked {
            record.image = record
                .image
                .take()
                .and_then(|image| absolute(&image, source.url))
                .map(String::from);
        }
        let heading = survey::heading(&page.hedge, title);
        let clues = heading.map(|heading| survey::survey(heading, &dialect)).unwrap_or_default();
        let status = heading.map(|heading| take_status(heading.text()).1);
        let status = status.or(marked.first().map(|record| record.status))?;
        Some(Self { hedge: page.hedge, dialect, clues, status, marked })
    }

    fn facts(&self, clues: &[Clue], context: Context<'_>) -> Facts {
        let value = |field| Some(&self.hedge.text()[best(clues, &field)?.span.clone()]);
        let resolve = |text: &str| {
            let entry = Entry { own: self.dialect.find(text), ..Entry::default() };
            when::resolve(&[entry], &Clues { now: context.now, url: None })
                .pop()
                .unwrap_or_default()
        };
        let time = value(Field::Time);
        let shown = value(Field::Date)
            .map(|date| resolve(&with_time(date, time, &self.dialect)))
            .unwrap_or_default();
        let hours = time.filter(|_| shown.is_empty()).and_then(|time| {
            let Occurrence { starts_at, ends_at, .. } =
                *resolve(&format!("{} {time}", context.now.date())).first()?;
            Some((starts_at.time()?, ends_at.and_then(|end| end.time())))
        });
        let mut dates: Vec<_> = shown.iter().map(|one| (one.starts_at, one.ends_at)).collect();
        // Nothing is posted in the future, and a post's date has no label and no hour.
        let is_sure = best(clues, &Field::Date)
            .is_some_and(|clue| clue.score > weight::LABELLED + weight::BOUND);
        let is_event = is_sure
            || dates
                .iter()
                .any(|(start, _)| start.date() > context.now.date() || start.time().is_some());
        let mark = self
            .marked
            .iter()
            .find(|mark| dates.iter().any(|(start, _)| start.date() == mark.starts_at.date()));
        match (&mut dates[..], mark) {
            ([only], Some(mark)) if only.0.time().is_none() && only.1.is_none() => {
                *only = (mark.starts_at, mark.ends_at)
            }
            (_, None) if !is_event && !self.marked.is_empty() => {
                dates = self.marked.iter().map(|mark| (mark.starts_at, mark.ends_at)).collect();
            }
            _ => {}
        }
        let mark = mark.or(self.marked.first());
        let or_marked = |field, marked: fn(&Record) -> &Option<String>| {
            value(field).map(String::from).or_else(|| marked(mark?).clone())
        };
        Facts {
            is_event: is_event || mark.is_some(),
            year_inferred: mark.is_none() && shown.iter().any(|one| one.year_inferred),
            dates: dates
                .into_iter()
                .map(|(start, end)| (start, end.filter(|end| !end.is_before(start))))
                .collect(),
            hours,
            place: or_marked(Field::Place, |mark| &mark.place),
            price: or_marked(Field::Price, |mark| &mark.price),
            description: or_marked(Field::Description, |mark| &mark.description),
            image: mark.and_then(|mark| mark.image.clone()),
            status: mark
                .map(|mark| mark.status)
                .filter(|_| self.status == Status::Scheduled)
                .unwrap_or(self.status),
        }
    }
}

/// Each page's facts, and a new template if most of the pages no longer fit the site's.
pub fn read(
    pages: &[Detail],
    template: Option<&Template>,
    context: Context<'_>,
) -> (Vec<Facts>, Option<Template>) {
    let weigh = |template: Option<&Template>| -> Vec<_> {
        pages.iter().map(|page| template?.weigh(&page.hedge, &page.clues)).collect()
    };
    let mut weighed = weigh(template);
    let strays = pages.iter().zip(&weighed).filter(|(_, weighed)| weighed.is_none());
    let strays: Vec<_> = strays.map(|(page, _)| (&page.hedge, page.clues.as_slice())).collect();
    let learned =
        (strays.len() > 1 && 2 * strays.len() > pages.len()).then(|| Template::learn(&strays));
    if learned.is_some() {
        weighed = weighed
            .into_iter()
            .zip(weigh(learned.as_ref()))
            .map(|(old, new)| old.or(new))
            .collect();
    }
    let facts = pages
        .iter()
        .zip(weighed)
        .map(|(page, clues)| page.facts(clues.as_deref().unwrap_or(&page.clues), context));
    (facts.collect(), learned)
}
