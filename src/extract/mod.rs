//! A source to records: picks the reader for its kind, and finishes what that finds.

mod dateless;
mod finish;
mod html;
mod reconcile;

pub use dateless::keep_dateless;
use url::Url;

pub use crate::source::{
    Appearance, Context, Error, Kind, Options, Reading, RecordFilter, Searched, Source, Undated,
    WrittenFilter, tomorrow,
};
use crate::{feed, paging, recurring};

/// Reads a source of any kind. The kind is told from its content.
pub fn read(source: Source<'_>, context: Context<'_>) -> Result<Reading, Error> {
    let feed = match context.options.has_no_source {
        true => Some(Reading::default()),
        false => {
            feed::read(source, context, &|page| html::read(page, context).ok().map(|it| it.0))?
        }
    };
    let (mut reading, base) = match feed {
        Some(reading) => (reading, source.url.clone()),
        None => html::read(source, context)?,
    };
    paging::stop_at_horizon(&mut reading, context);
    finish::finish(&mut reading, &base, context.options);
    // A feed whose every entry is bad must not pass for one that has been emptied.
    let has_entries = reading.records.len() + reading.undated.len() + reading.filtered_out > 0
        || reading.dateless.iter().any(dateless::is_remarked);
    match reading.warnings.first().filter(|_| reading.kind != Kind::Html && !has_entries) {
        Some(first) => Err(Error::Malformed {
            kind: reading.kind,
            why: format!("none of its events could be read: {first}"),
        }),
        None => Ok(with_stated(reading, &base, context)),
    }
}

/// Adds the events that the site's file states.
fn with_stated(mut reading: Reading, base: &Url, context: Context<'_>) -> Reading {
    for stated in context.options.recurring.iter().flatten() {
        let mut own = Reading { records: recurring::stated(stated, context), ..Reading::default() };
        finish::finish(&mut own, base, context.options);
        reading.records.append(&mut own.records);
        reading.reread_at = reading.reread_at.or(context.tomorrow());
    }
    reading
}
