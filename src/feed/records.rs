//! Drafts to records.

use super::{
    clock,
    dating::{self, order},
    draft::Draft,
    limits::Room,
    repeats,
};
use crate::{
    event::{Coordinates, Record, Status},
    folding::is_kana_or_kanji,
    listing::{
        Markers,
        vocabulary::{Senses, WORDS},
    },
    mapping::Slot,
    source::{Context, DatelessRow, Kind, Reading, Undated, text},
    when::Moment,
};

/// Adds each draft to the reading: as records, as a link to follow for its date, or as a warning.
pub(super) fn add(
    mut drafts: Vec<Draft>,
    context: Context<'_>,
    reading: &mut Reading,
) -> Result<(), String> {
    let mut room = Room::default();
    drafts.retain(|draft| !draft.is_set(Slot::Deleted));
    let shown = || clock::shown_by_hours(&drafts, context.now.time_zone());
    if let Some(clock) = context.options.clock.or_else(shown) {
        drafts.iter_mut().for_each(|draft| clock.correct(draft));
    } else {
        clock::mark_days(&mut drafts, context.now.time_zone());
        let doubt = || clock::doubt(&drafts, context.now.time_zone());
        reading.unsure = reading.unsure.take().or_else(doubt);
    }
    let drafts = &drafts[..];
    let language = context.options.language.as_deref();
    let settled = language
        .filter(|tag| tag.contains(['-', '_']))
        .or_else(|| order::shown_by_months(drafts))
        .or(language);
    let mut dated = dating::occurrences(drafts, settled, context, reading);
    let doubt = order::doubt(drafts, &dated).filter(|_| settled.is_none());
    let has_date: Vec<_> = dated.iter().map(|own| !own.is_empty()).collect();
    repeats::expand(drafts, &mut dated, context, reading)?;
    for ((draft, occurrences), has_date) in drafts.iter().zip(dated).zip(has_date) {
        let draft = &*draft.shortened_for(occurrences.len());
        let Some(first) = occurrences.first() else {
            if !has_date {
                add_undated(draft, reading);
            }
            continue;
        };
        let record = record(draft, first.starts_at);
        for occurrence in &occurrences {
            room.take_for(&record)?;
            reading.records.push(Record {
                source_id: match (&record.source_id, draft.get(Slot::Repeats)) {
                    (Some(id), Some(_)) => Some(format!("{id}/{}", occurrence.starts_at)),
                    (id, _) => id.clone(),
                },
                is_doors: occurrence.is_doors,
                starts_at: occurrence.starts_at,
                ends_at: occurrence.ends_at,
                year_inferred: occurrence.year_inferred && draft.posted.is_none(),
                ..record.clone()
            });
        }
    }
    // With no events, the first warning is shown as the cause, and the order of a date is none.
    if reading.records.iter().any(|record| !record.title.is_empty()) {
        // A spreadsheet has its owner's order of day and month, but an API may have either.
        if reading.kind == Kind::Json {
            reading.unsure = reading.unsure.take().or_else(|| doubt.clone());
        }
        reading.warnings.splice(..0, doubt);
    }
    reading.zone = reading.zone.take().or_else(|| drafts.iter().find_map(dating::own_zone));
    Ok(())
}

fn markers(draft: &Draft) -> Markers {
    Markers::of(&draft.get(Slot::Title).and_then(text::line).unwrap_or_default())
}

fn add_undated(draft: &Draft, reading: &mut Reading) {
    let title = markers(draft).title;
    let written = draft.get(Slot::StartsAt).or(draft.get(Slot::StartTime));
    let why = match (written, draft.get(Slot::Url)) {
        _ if title.is_empty() => return,
        (None, Some(url)) => return reading.undated.push(Undated { title, url: url.to_owned() }),
        (None, None) => "it has no date".to_owned(),
        (Some(date), _) => format!("{date:?} is not a date"),
    };
    let position = draft.position.as_ref().map(|position| format!("{position}: "));
    let warning = format!("{}skipped {title:?}: {why}", position.unwrap_or_default());
    reading.warnings.push(warning.clone());
    if let Some(written) = written.map(String::from) {
        let [source_id, url] = [Slot::Id, Slot::Url].map(|slot| draft.get(slot).map(String::from));
        reading.dateless.push(DatelessRow { title, written, source_id, url, warning });
    }
}

fn record(draft: &Draft, starts_at: Moment) -> Record {
    let line = |slot| draft.get(slot).and_then(text::line);
    let Markers { title, status: marked, note } = markers(draft);
    let sold_out = || draft.is_set(Slot::SoldOut).then(|| "Sold out".into());
    let price = line(Slot::Price).map(|price| match draft.get(Slot::Currency) {
        Some(currency) if price.parse::<f64>().is_ok() => format!("{price} {currency}"),
        _ => price,
    });
    Record {
        source_id: draft.get(Slot::Id).map(String::from),
        place: draft.get(Slot::Place).and_then(text::address).or_else(|| address(draft)),
        address: address(draft),
        coordinates: coordinates(draft),
        note: line(Slot::Note).or(note).or_else(sold_out),
        links: draft.links.clone(),
        extra: draft.extra.clone(),
        url: draft.get(Slot::Url).map(String::from),
        description: draft.get(Slot::Description).and_then(text::paragraphs),
        image: draft.get(Slot::Image).map(String::from),
        price,
        status: status(draft).unwrap_or(marked),
        tags: draft.tags.iter().filter_map(|tag| text::line(tag)).collect(),
        ..Record::new(title, starts_at)
    }
}

/// The street, with whichever of its town, region and postcode are given apart from it.
fn address(draft: &Draft) -> Option<String> {
    let street = text::address(draft.get(Slot::Address)?)?;
    let part = |slot| draft.get(slot).and_then(text::line).filter(|part| !street.contains(part));
    let Some(city) = part(Slot::City) else { return Some(street) };
    let parts: Vec<_> = match street.contains(is_kana_or_kanji) {
        true => return Some([part(Slot::Region).unwrap_or_default(), city, street].concat()),
        false => [part(Slot::Region), part(Slot::Postcode)].into_iter().flatten().collect(),
    };
    Some(format!("{street}, {city}, {}", parts.join(" ")).trim_end_matches([',', ' ']).to_owned())
}

fn coordinates(draft: &Draft) -> Option<Coordinates> {
    let degrees = |slot| draft.get(slot)?.parse().ok();
    Coordinates::new(degrees(Slot::Latitude)?, degrees(Slot::Longitude)?)
}

fn status(draft: &Draft) -> Option<Status> {
    if draft.is_set(Slot::Cancelled) {
        return Some(Status::Cancelled);
    }
    status_named(draft.get(Slot::Status)?)
}

/// None for a status that lets the event take place.
pub(super) fn status_named(text: &str) -> Option<Status> {
    let name = text.rsplit(['/', ':']).next()?;
    let senses = WORDS.senses(name.trim_start_matches("Event"));
    if senses.has(Senses::CANCELLED) {
        return Some(Status::Cancelled);
    }
    // schema.org's rescheduled event has its new date, so it takes place as listed.
    (senses.has(Senses::POSTPONED) && name != "EventRescheduled").then_some(Status::Postponed)
}
