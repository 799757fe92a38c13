//! A record's date, from all the places where the record states a part of it.

use jiff::fmt::temporal::Pieces;

use crate::{
    assemble::term::{Field, Term},
    listing::{
        anchor::Anchor,
        cut::Extent,
        survey::{Span, Survey},
        vocabulary::Senses,
    },
    when::Mention,
};

/// The date's terms, beginning with the one that gives the day.
pub(in crate::listing) fn terms<'a>(
    survey: &Survey<'a>,
    extent: &Extent<'a>,
    end: Option<&Anchor>,
    has_start: bool,
) -> Vec<Term> {
    let anchor = extent.anchor;
    let own = survey.mentions_in(&anchor.span);
    let mentions = || extent.spans().flat_map(|span| survey.mentions_in(span)).take(100);
    let fullness =
        |mention: &Mention| (mention.has_month(), mention.has_year(), mention.is_range());
    // A card often gives its date twice: in a box, and in full.
    let is_partial =
        anchor.days.len() == 1 && own.first().is_some_and(|own| !own.has_time() && !own.is_range());
    let fuller = mentions().filter(|mention| {
        is_partial
            && own.first().is_some_and(|own| fullness(mention) > fullness(own))
            && restates(survey, anchor, mention)
    });
    let fullest = fuller.min_by_key(|mention| std::cmp::Reverse(fullness(mention)));
    // A month grid repeats a run of days in each of its cells, with the whole run beside it.
    let is_its_run = |run: &&Mention| {
        let (month, day) = anchor.days[0];
        month.is_some_and(|month| run.runs_through(month, day))
            && survey.is_only(&survey.whole_lines(&run.span), Senses::SMALL | Senses::DATE_LABEL)
            && !survey.outer_senses(survey.line_at(run.span.start)).has(Senses::NOT_EVENT)
    };
    let run = (is_partial && !has_start).then(|| mentions().find(is_its_run)).flatten();
    let span = run.or(fullest).map_or(anchor.span.clone(), |mention| mention.span.clone());
    let stated = survey.mentions_in(&span);
    let is_number = survey.slice(&span).bytes().all(|byte| byte.is_ascii_digit());
    let mut date = survey.term(if is_number { Field::Day } else { Field::Date }, span.clone());
    let is_end = |mention: &&Mention| {
        mention.has_day()
            && mention.span.start >= span.end
            && (survey.is_unmarked_end(mention)
                || end.is_some_and(|end| end.span == mention.span)
                || survey.outer_senses(survey.line_at(mention.span.start)).has(Senses::ENDING)
                || is_classed_as_end(survey, &span, mention))
    };
    if let Some(end) = mentions().find(is_end).filter(|_| !stated.iter().any(Mention::is_range)) {
        date.text = format!("{} - {}", date.text, survey.slice(&end.span));
    }

    let mut terms = Vec::with_capacity(8);
    terms.push(date);
    let alone = |wanted: fn(&Mention) -> bool, field| {
        let is_alone = |mention: &&Mention| {
            let line = survey.whole_lines(&mention.span);
            let goes_on_from_date = mention.span.start == line.start
                && survey.line_at(line.start) == anchor.line + 1
                && survey.slice(&(mention.span.end..line.end)).starts_with(',');
            goes_on_from_date || survey.is_only(&line, Senses::SMALL)
        };
        let mention =
            mentions().filter(|mention| !mention.has_day() && wanted(mention)).find(is_alone)?;
        Some(survey.term(field, mention.span.clone()))
    };
    if !stated.iter().any(Mention::has_month) {
        terms.extend(
            alone(Mention::has_month, Field::Month)
                .or_else(|| machine_date(survey, extent, Field::Month)),
        );
    }
    if !stated.iter().any(Mention::has_year) {
        terms.extend(
            alone(Mention::has_year, Field::Year)
                .or_else(|| year_of_sentence(survey, anchor))
                .or_else(|| machine_date(survey, extent, Field::Year)),
        );
    }
    if !has_start && !stated.iter().any(Mention::has_time) {
        terms.extend(machine_time(survey, anchor));
    }
    terms
}

/// The year of "In 2027 the board will meet on 8 February".
fn year_of_sentence(survey: &Survey, anchor: &Anchor) -> Option<Term> {
    if anchor.opens_line || !survey.senses(anchor.line).has(Senses::HELD) {
        return None;
    }
    let before = survey.sentence_around(&anchor.span).start..anchor.span.start;
    let year = survey.mentions_in(&before).iter().rfind(|it| it.has_year())?;
    let is_current = year.year().is_some_and(|year| (year - survey.this_year).abs() <= 1);
    (is_current && !year.has_month()).then(|| survey.term(Field::Year, year.span.clone()))
}

/// It directly follows the start, and only its markup says what it is.
fn is_classed_as_end(survey: &Survey, start: &Span, day: &Mention) -> bool {
    let is_end = |span: &Span| {
        survey.markup_around(survey.node_at(span.start), span.len()).has(Senses::ENDING)
    };
    day.span.start <= start.end + 1
        && survey.slice(start) != survey.slice(&day.span)
        && is_end(&day.span)
        && !is_end(start)
}

fn restates(survey: &Survey, anchor: &Anchor, mention: &Mention) -> bool {
    mention.days().next().is_some_and(|(month, day)| anchor.falls_on(month, day))
        && !survey.lead_in(&mention.span).has(Senses::POSTING | Senses::NOT_EVENT)
}

/// The time in the `datetime` attribute around a date. One in UTC is not used, since sites often
/// write that for their own zone, and nor are midnight and noon, which they write for no time.
fn machine_time(survey: &Survey, anchor: &Anchor) -> Option<Term> {
    let value = anchor.node.lineage().take(4).find_map(|node| node.attribute("datetime"))?;
    let pieces = Pieces::parse(value).ok()?;
    let (date, time) = (pieces.date(), pieces.time()?);
    let is_start = anchor.falls_on(Some(date.month()), date.day())
        && pieces.to_numeric_offset().is_none_or(|offset| !offset.is_zero())
        && (time.hour() % 12, time.minute()) != (0, 0)
        && (time.minute() % 5, time.second()) == (0, 0);
    let text = time.strftime("%H:%M").to_string();
    is_start.then(|| Term { text, ..survey.term(Field::Time, anchor.span.clone()) })
}

/// The year or month of a `datetime` attribute that names the record's day.
fn machine_date<'a>(survey: &Survey<'a>, extent: &Extent<'a>, field: Field) -> Option<Term> {
    extent.elements(survey).chain(extent.anchor.node.lineage().take(4)).find_map(|node| {
        let value = node.attribute("datetime").or(node.attribute("content"))?;
        let date: jiff::civil::Date = value.get(..10)?.parse().ok()?;
        let text =
            if field == Field::Year { date.year().to_string() } else { date.month().to_string() };
        let term = Term {
            field: field.clone(),
            text,
            node: extent.anchor.node.id(),
            span: extent.anchor.span.clone(),
        };
        extent.anchor.falls_on(Some(date.month()), date.day()).then_some(term)
    })
}
