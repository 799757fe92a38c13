//! One detail page, from its bytes to its facts.

use jiff::{ZonedDateTime, tz::Offset};
use url::Url;

use super::{
    Facts,
    clues::{self, Clue, best},
};
use crate::{
    assemble::term::Field,
    event::{Record, Status},
    feed::schema_org,
    folding::{are_alike, folded},
    hedge::{Hedge, Node},
    listing::{Markers, SingleEvent},
    page,
    source::links::absolute,
    source::{Context, Source},
    when::{self, Clues, Dialect, Moment, Occurrence, RecordDate},
};

/// A page that shows the title that it was linked by.
pub struct DetailPage {
    pub(super) hedge: Hedge,
    pub(super) clues: Vec<Clue>,
    event: SingleEvent,
    url: Url,
    dialect: Dialect,
    /// From the heading: "CANCELLED: …".
    status: Status,
    /// Its schema.org events of that title.
    marked: Vec<Record>,
}

impl DetailPage {
    /// None for what is not a page about this event, such as a notice of maintenance.
    pub fn read(source: Source<'_>, title: &str, context: Context<'_>) -> Option<Self> {
        let page =
            page::read(source.bytes, source.charset, &context.options.page.for_linked_pages())
                .ok()?;
        let language = context.options.language.as_deref().or(page.language.as_deref());
        let dialect = Dialect::of_page(page.hedge.text(), language, context.now.time_zone());
        let mut marked = schema_org::read(&page, context).records;
        marked.retain(|record| are_alike(&folded(&record.title), &folded(title)));
        let heading = heading(&page.hedge, title);
        let event = heading.map_or_else(SingleEvent::default, |heading| {
            SingleEvent::on_page(&page.hedge, &heading.span(), &dialect, context.now.year())
        });
        let clues = clues::of(&event);
        let status = heading.map(|heading| Markers::of(heading.text()).status);
        let status = status.or(marked.first().map(|record| record.status))?;
        Some(Self {
            hedge: page.hedge,
            clues,
            event,
            url: source.url.clone(),
            dialect,
            status,
            marked,
        })
    }

    /// `clues` are the page's own, as the pattern has weighed them.
    pub(super) fn facts(&self, clues: &[Clue], now: &ZonedDateTime) -> Facts {
        let (date, time) = (best(clues, &Field::Date), best(clues, &Field::Time));
        let is_labelled = self.event.is_date_labelled && date == self.event.get(&Field::Date);
        let date = date.map(|date| SingleEvent::with_time(date, time, &self.dialect));
        let shown = date.map(|date| self.dates(&date, now)).unwrap_or_default();
        let hours = time.filter(|_| shown.is_empty()).and_then(|time| {
            let today = *self.resolve(&format!("{} {}", now.date(), time.text), now).first()?;
            Some((today.starts_at.time()?, today.ends_at.and_then(Moment::time)))
        });
        let is_event =
            shown.iter().any(|one| is_labelled && !is_timestamp(one) || is_no_posting(one, now));

        let is_shown =
            |mark: &&Record| shown.iter().any(|one| one.starts_at.date() == mark.starts_at.date());
        let agreeing = self.marked.iter().find(is_shown);
        let marked = |mark: &Record| (mark.starts_at, mark.ends_at);
        let mut dates: Vec<_> = match (&shown[..], agreeing) {
            ([Occurrence { starts_at: Moment::Day(_), ends_at: None, .. }], Some(mark))
                if !is_noon_utc(mark.starts_at) =>
            {
                vec![marked(mark)]
            }
            (_, None) if !is_event && !self.marked.is_empty() => {
                self.marked.iter().map(marked).collect()
            }
            _ => shown.iter().map(|one| (one.starts_at, one.ends_at)).collect(),
        };
        for (start, end) in &mut dates {
            end.take_if(|end| end.is_before(*start));
        }

        let mark = agreeing.or(self.marked.first());
        let or_marked = |field, marked: fn(&Record) -> &Option<String>| {
            best(clues, &field).map(|term| term.text.clone()).or_else(|| marked(mark?).clone())
        };
        Facts {
            dates,
            is_event: is_event || mark.is_some(),
            year_inferred: mark.is_none() && shown.iter().any(|one| one.year_inferred),
            hours,
            place: or_marked(Field::Place, |mark| &mark.place),
            price: or_marked(Field::Price, |mark| &mark.price),
            description: or_marked(Field::Description, |mark| &mark.description),
            image: mark.and_then(|mark| Some(absolute(mark.image.as_ref()?, &self.url)?.into())),
            status: match (self.status, mark) {
                (Status::Scheduled, Some(mark)) => mark.status,
                (shown, _) => shown,
            },
        }
    }

    /// A date with no year is read as on the day that the page was written, if it says.
    fn dates(&self, text: &str, now: &ZonedDateTime) -> Vec<Occurrence> {
        let dates = self.resolve(text, now);
        let written = dates.iter().any(|one| one.year_inferred).then(|| {
            let posted = &self.event.posted.as_ref()?.text;
            now.with().date(self.resolve(posted, now).first()?.starts_at.date()).build().ok()
        });
        written.flatten().map_or(dates, |written| self.resolve(text, &written))
    }

    fn resolve(&self, text: &str, now: &ZonedDateTime) -> Vec<Occurrence> {
        let entry = RecordDate { own: self.dialect.find(text), ..RecordDate::default() };
        let clues = Clues { now, url: Some(self.url.as_str()) };
        when::resolve(&[entry], &clues).pop().unwrap_or_default()
    }
}

/// A date in the future, or with a round time, is an event's and not the post's.
fn is_no_posting(date: &Occurrence, now: &ZonedDateTime) -> bool {
    let is_ahead = !date.year_inferred && date.starts_at.date() > now.date();
    is_ahead || date.starts_at.time().is_some() && !is_timestamp(date)
}

/// A time that is no multiple of five minutes is a timestamp.
fn is_timestamp(date: &Occurrence) -> bool {
    date.starts_at.time().is_some_and(|time| time.minute() % 5 != 0)
}

/// Some software writes noon UTC for an event that has no time.
fn is_noon_utc(moment: Moment) -> bool {
    let utc = moment.instant().map(|instant| Offset::UTC.to_datetime(instant));
    utc.is_some_and(|utc| (utc.hour(), utc.minute()) == (12, 0))
}

/// The line that shows a title, if the page has one. Without it, the page is about something else.
fn heading<'a>(hedge: &'a Hedge, title: &str) -> Option<Node<'a>> {
    let title = folded(title);
    let shows = |node: &Node| {
        let shown = folded(node.text());
        3 * shown.len() >= title.len() && are_alike(&shown, &title)
    };
    let short = hedge.nodes().filter(|node| node.text().len() <= 400);
    let mut headings =
        short.clone().filter(|node| matches!(node.name(), "h1" | "h2" | "h3" | "h4"));
    headings.find(shows).or_else(|| {
        short
            .filter(|node| node.is_text() && !node.lineage().any(|it| it.name() == "a"))
            .find(shows)
    })
}
