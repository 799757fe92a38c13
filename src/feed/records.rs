//! Drafts to records.

use super::{clock, dating, draft::Draft, limits::Room, order, repeats};
use crate::{
    event::{Coordinates, Record, Status},
    folding::is_kana_or_kanji,
    listing::{
        take_status,
        vocabulary::{Senses, WORDS},
    },
    mapping::Slot,
    source::{Clock, text},
    source::{Context, Kind, Reading, Undated},
};

/// Adds each draft to the reading: as records, as a link to follow for its date, or as a warning.
pub(super) fn add(
    mut drafts: Vec<Draft>,
    context: Context<'_>,
    reading: &mut Reading,
) -> Result<(), String> {
    let mut room = Room::default();
    let shown = || clock::is_shown_as_local(&drafts, context).then_some(Clock::Local);
    if let Some(clock) = context.options.clock.or_else(shown) {
        drafts.iter_mut().for_each(|draft| clock.correct(draft));
    } else if reading.unsure.is_none() {
        reading.unsure = clock::doubt(&drafts, context.now.time_zone());
    }
    let drafts = &drafts[..];
    let language = context.options.language.as_deref();
    let settled = language
        .filter(|tag| tag.contains(['-', '_']))
        .or_else(|| order::shown_by_months(drafts))
        .or(language);
    let mut dated = dating::occurrences(drafts, settled, context);
    let doubt = order::doubt(drafts, &dated).filter(|_| settled.is_none());
    let has_date: Vec<_> = dated.iter().map(|own| !own.is_empty()).collect();
    repeats::expand(drafts, &mut dated, context, reading)?;
    for ((draft, occurrences), has_date) in drafts.iter().zip(dated).zip(has_date) {
        let draft = &*draft.shortened_for(occurrences.len());
        let line = |slot| draft.get(slot).and_then(text::line);
        let (title, marked) = take_status(&line(Slot::Title).unwrap_or_default());
        let written = draft.get(Slot::StartsAt).or(draft.get(Slot::StartTime));
        let position =
            draft.position.as_ref().map(|position| format!("{position}: ")).unwrap_or_default();
        let Some(first) = occurrences.first() else {
            match (written, draft.get(Slot::Url)) {
                _ if title.is_empty() || has_date => {}
                (None, Some(url)) => reading.undated.push(Undated { title, url: url.to_owned() }),
                (None, None) => {
                    reading.warnings.push(format!("{position}skipped {title:?}: it has no date"))
                }
                (Some(date), _) => {
                    reading
                        .warnings
                        .push(format!("{position}skipped {title:?}: {date:?} is not a date"));
                }
            }
            continue;
        };
        let price = line(Slot::Price).map(|price| match draft.get(Slot::Currency) {
            Some(currency) if price.parse::<f64>().is_ok() => format!("{price} {currency}"),
            _ => price,
        });
        let record = Record {
            source_id: draft.get(Slot::Id).map(String::from),
            place: draft.get(Slot::Place).and_then(text::address).or_else(|| address(draft)),
            address: address(draft),
            coordinates: coordinates(draft),
            note: line(Slot::Note)
                .or_else(|| draft.is_set(Slot::SoldOut).then(|| "Sold out".into())),
            links: draft.links.clone(),
            extra: draft.extra.clone(),
            url: draft.get(Slot::Url).map(String::from),
            description: draft.get(Slot::Description).and_then(text::paragraphs),
            image: draft.get(Slot::Image).map(String::from),
            price,
            status: status(draft).unwrap_or(marked),
            tags: draft.tags.iter().filter_map(|tag| text::line(tag)).collect(),
            ..Record::new(title, first.starts_at)
        };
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
    // The first warning is given as the cause if no event is left, which this one never is.
    if reading.records.iter().any(|record| !record.title.is_empty()) {
        // A spreadsheet is in its owner's order, but a program may write any.
        if reading.kind == Kind::Json {
            reading.unsure = reading.unsure.take().or_else(|| doubt.clone());
        }
        reading.warnings.splice(..0, doubt);
    }
    reading.zone = reading.zone.take().or_else(|| drafts.iter().find_map(dating::own_zone));
    Ok(())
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
    let name = draft.get(Slot::Status)?.rsplit(['/', ':']).next()?;
    let senses = WORDS.senses(name.trim_start_matches("Event"));
    if senses.has(Senses::CANCELLED) {
        return Some(Status::Cancelled);
    }
    // schema.org's rescheduled event has its new date, so it takes place as listed.
    (senses.has(Senses::POSTPONED) && name != "EventRescheduled").then_some(Status::Postponed)
}
