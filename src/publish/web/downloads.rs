//! `/events.ics` and the other exports, with the agenda's filters.

use axum::http::header;

use super::{
    reply::{Failure, Reply},
    visit::Visit,
};
use crate::{config::ExportFormat, publish::export};

const USUAL_PAGE: usize = 100;
const LONGEST_PAGE: usize = 1000;

pub(super) fn media_type(format: ExportFormat) -> &'static str {
    match format {
        ExportFormat::Ics => "text/calendar; charset=utf-8",
        ExportFormat::Csv => "text/csv; charset=utf-8",
        ExportFormat::Json => "application/json; charset=utf-8",
        ExportFormat::Jsonl => "application/jsonl; charset=utf-8",
        ExportFormat::Atom => "application/atom+xml; charset=utf-8",
        ExportFormat::Geojson => "application/geo+json; charset=utf-8",
        ExportFormat::Markdown => "text/markdown; charset=utf-8",
        ExportFormat::Html => "text/html; charset=utf-8",
    }
}

pub(super) fn whole(visit: &Visit, format: ExportFormat) -> Result<Reply, Failure> {
    let asked = visit.asked;
    let search = visit.search(&asked.filter)?;
    // A feed is sorted in memory.
    let most = if format == ExportFormat::Atom { LONGEST_PAGE } else { usize::MAX };
    let limit = asked.limit.map(|limit| limit.min(most));
    Reply::written(media_type(format), |out| {
        export::write(out, format, visit.connection, &search, &asked.settings.web, limit)
    })
}

pub(super) fn json_page(visit: &Visit) -> Result<Reply, Failure> {
    let asked = visit.asked;
    let search = visit.search(&asked.filter)?;
    let length = asked.limit.map_or(USUAL_PAGE, |limit| limit.min(LONGEST_PAGE));
    let (events, next) = search.page_and_next(asked.after, length)?;
    let next = next.map(|after| asked.link_after(Some(after)));
    let reply = Reply::written(media_type(ExportFormat::Json), |out| {
        export::write_json(out, &search, events.into_iter().map(Ok), next.as_deref())
    })?;
    Ok(match next {
        Some(next) => reply.with(header::LINK, format!("<{next}>; rel=\"next\"")),
        None => reply,
    })
}
