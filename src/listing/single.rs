//! A text about one event, such as its own page or an item of a news feed. It is read as a list
//! of one record, so the same model chooses its fields.

use super::{
    Prepared,
    anchor::{self, Anchor},
    common::stated_time,
    cut::Extent,
    fields::Mark,
    learn,
    pieces::{Grain, Piece, Pieces},
    survey::{Span, Survey, link_around},
    vocabulary::Senses,
};
use crate::{
    assemble::term::{Field, Term},
    hedge::{Builder, Gap, Hedge},
    when::Dialect,
};

/// The record is taken to be so many lines before and after its date.
const LINES_BEFORE: usize = 8;
const LINES_AFTER: usize = 20;
/// A text's first dates are considered, and no more.
const MOST_DATES: usize = 60;
const LONGEST_PLACE: usize = 200;

/// What a text says of its event.
#[derive(Default)]
pub struct SingleEvent {
    /// Its date, time, place, price and description, where it has them.
    pub terms: Vec<Term>,
    /// A label such as "When:" says that the date is an event's.
    pub is_date_labelled: bool,
    /// The text's other dates that could be the event's, the likeliest first.
    pub other_dates: Vec<Term>,
    /// The day on which the text says that it was written.
    pub posted: Option<Term>,
}

impl SingleEvent {
    /// `title` is where the page names the event.
    pub fn on_page(hedge: &Hedge, title: &Span, dialect: &Dialect, this_year: i16) -> Self {
        let survey = &Survey::of(hedge, dialect, this_year);
        let (anchors, pieces) = (anchor::anchors(survey), Pieces::new(survey));
        let prepared = Prepared::new(survey, &anchors, &pieces);
        let term = |anchor: &Anchor| survey.term(Field::Date, anchor.span.clone());
        let dates = likely_dates(&prepared, title);
        let posted =
            anchors.iter().find(|it| it.label.has(Senses::POSTING) && it.mention.has_year());
        let mut event = Self {
            terms: dates.first().map(|date| terms(&prepared, date, title)).unwrap_or_default(),
            is_date_labelled: dates.first().is_some_and(|date| is_labelled(date)),
            other_dates: dates.iter().skip(1).map(|date| term(date)).collect(),
            posted: posted.map(term),
        };
        event.add_labelled(&prepared, dates.first().is_some_and(|date| date.mention.has_time()));
        event
    }

    /// The first line is the title.
    pub fn in_text(text: &str, dialect: &Dialect, this_year: i16) -> Self {
        let mut builder = Builder::default();
        builder.open("div", []);
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        for (at, line) in lines.enumerate() {
            builder.open(if at == 0 { "h2" } else { "p" }, []);
            builder.gap(Gap::Line);
            builder.text(line);
            builder.close();
        }
        let hedge = builder.finish();
        match hedge.nodes().find(|node| node.is_text()) {
            Some(title) => Self::on_page(&hedge, &title.span(), dialect, this_year),
            None => Self::default(),
        }
    }

    pub fn get(&self, field: &Field) -> Option<&Term> {
        self.terms.iter().find(|term| term.field == *field)
    }

    /// A date with its time, as one expression, unless it gives its start itself.
    pub fn with_time(date: &Term, time: Option<&Term>, dialect: &Dialect) -> String {
        let has_start = dialect.find(&date.text).iter().any(|it| it.has_time() && !it.is_doors());
        match time.filter(|_| !has_start) {
            Some(time) => format!("{} {}", date.text, time.text),
            None => date.text.clone(),
        }
    }

    /// A time or a place that has a label counts wherever it stands.
    fn add_labelled(&mut self, prepared: &Prepared, date_has_time: bool) {
        let survey = prepared.survey;
        let labelled = |label| {
            let is_labelled =
                move |&line: &usize| (survey.senses(line) | survey.outer_senses(line)).has(label);
            let lines = (0..survey.lines.len()).filter(is_labelled);
            lines.filter(|&line| !is_apart(survey, survey.lines[line].span.start))
        };
        if !date_has_time && self.get(&Field::Time).is_none() {
            let mut lines = labelled(Senses::TIME_LABEL);
            self.terms.extend(lines.find_map(|line| stated_time(survey, line, true, &[])));
        }
        let lines = labelled(Senses::PLACE_LABEL).map(|line| &survey.lines[line].span);
        let place = lines.flat_map(|line| prepared.pieces.within(survey, line)).find(|piece| {
            piece.grain == Grain::Statement
                && piece.label.has(Senses::PLACE_LABEL)
                && piece.span.len() <= LONGEST_PLACE
                && !piece.traits(survey).is_furniture
        });
        let is_chosen = |place: &&Piece| {
            let chosen = self.get(&Field::Place).map(|term| &term.span);
            chosen.is_some_and(|it| it.start <= place.span.start && place.span.end <= it.end)
        };
        if let Some(place) = place.filter(|place| !is_chosen(place)) {
            self.terms.retain(|term| term.field != Field::Place);
            self.terms.push(survey.term(Field::Place, place.span.clone()));
        }
    }
}

fn is_labelled(date: &Anchor) -> bool {
    date.label.has(Senses::DATE_LABEL | Senses::TIME_LABEL)
}

fn is_apart(survey: &Survey, offset: usize) -> bool {
    survey.region(survey.node_at(offset)).has(Senses::NAVIGATION | Senses::FOOTER)
}

/// The model's likeliest first. One that follows the title closely gains, and a link loses, since
/// it leads to another event.
fn likely_dates<'a>(prepared: &Prepared<'a>, title: &Span) -> Vec<&'a Anchor<'a>> {
    let (survey, title_line) = (prepared.survey, prepared.survey.line_at(title.start));
    let may_be_its_day = |date: &&Anchor| {
        let is_aside = survey.region(date.node).has(Senses::ASIDE) && !is_labelled(date);
        let is_post = (date.label | date.markup(survey)).has(Senses::POSTING);
        date.mention.has_month()
            && !date.label.has(Senses::NOT_EVENT | Senses::ENDING)
            && (is_labelled(date) && !date.label.has(Senses::POSTING) || !is_post)
            && !is_aside
            && !is_apart(survey, date.span.start)
    };
    let merit = |date: &Anchor| {
        let distance = date.line.abs_diff(title_line) as f32;
        let faults = [date.line < title_line, link_around(date.node).is_some(), !is_labelled(date)];
        prepared.score(date) - distance.ln_1p() / 2.0 - faults.map(f32::from).iter().sum::<f32>()
    };
    let mut dates = Vec::from_iter(prepared.anchors.iter().filter(may_be_its_day).take(MOST_DATES));
    dates.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    dates
}

/// Cuts a record around a date, learns its pattern, and reads it.
fn terms<'a>(prepared: &Prepared<'a>, date: &'a Anchor<'a>, title: &Span) -> Vec<Term> {
    let (survey, title_line) = (prepared.survey, prepared.survey.line_at(title.start));
    let first = date.line.saturating_sub(LINES_BEFORE).max(title_line.min(date.line));
    let following = (date.line..survey.lines.len()).take(LINES_AFTER);
    let last =
        following.take_while(|&line| !is_apart(survey, survey.lines[line].span.start)).last();
    let span = survey.lines[first].span.start..survey.lines[last.unwrap_or(date.line)].span.end;
    let shared = Vec::from_iter((!span.contains(&title.start)).then(|| title.clone()));
    let extent = Extent { anchor: date, span, shared };
    let list = learn::list_of_one(prepared, &extent);
    let (fit, marks) = list.mark(prepared, &extent, Some(title));
    let mut entry = list.entry(prepared, extent, 0, fit, marks);
    // With no other records to show what the column is, a doubtful place is not taken.
    entry.marks.retain(|(mark, _)| *mark != Mark::WeakPlace);
    entry.terms(survey).into_iter().next().unwrap_or_default()
}
